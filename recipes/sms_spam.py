"""Rebuild the bundled SMS spam model, and print its scores: python recipes/sms_spam.py DATA

DATA/messages/sms-spam holds train.csv.xz and test.csv.xz, each with the columns label and text.
The model card gives credit and the licence.
"""

import argparse
from pathlib import Path

from perceptext import Classifier
from perceptext.formats.labelled import read_labelled
from perceptext.models import bundled_path


def columns(path: Path) -> tuple[list[str], list[str]]:
    examples = list(read_labelled(path))
    return [text for text, _ in examples], [label for _, label in examples]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "messages" / "sms-spam"
    Classifier.train(*columns(folder / "train.csv.xz")).save(bundled_path("sms-spam"))
    print(Classifier.sms_spam().evaluate(*columns(folder / "test.csv.xz")))


if __name__ == "__main__":
    main()
