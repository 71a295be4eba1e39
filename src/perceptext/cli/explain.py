"""Show why a model gave a text its label, or each word its tag.

A positive weight speaks for the answer, and a negative one for the runner-up.

Examples:
  perceptext explain "Claim your free prize now" -m sms-spam
  perceptext explain "They record a record." -m english --word record
"""

import argparse
from typing import Any

from perceptext.cli import options
from perceptext.cli.console import print_json
from perceptext.cli.loading import MODEL_HELP, build_model, open_model
from perceptext.errors import DataError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the text to explain")
    parser.add_argument("-m", "--model", required=True, help=MODEL_HELP)
    parser.add_argument("--word", help="with a tagger, explain only this word")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    stored = open_model(args.model)
    model = build_model(stored)
    if stored.kind == "tagger":
        explanations = _of_word(model.explain(args.text), args.word)
    else:
        options.refuse(args, ("word",), "is for taggers, not classifiers")
        explanations = [model.explain(args.text)]
    if args.json:
        records = list(map(_record, explanations))
        print_json(records if stored.kind == "tagger" else records[0])
    elif explanations:
        print(*explanations, sep="\n\n")


def _of_word(explanations: list[Any], word: str | None) -> list[Any]:
    if word is None:
        return explanations
    words = [each.text[slice(*each.focus)] for each in explanations]
    pairs = zip(words, explanations, strict=True)
    if chosen := [each for found, each in pairs if found.casefold() == word.casefold()]:
        return chosen
    raise DataError(f"The text has no word {word!r}. Its words are: {' '.join(words[:50])}")


def _record(explanation: Any) -> dict[str, Any]:
    return {**explanation._asdict(), "reasons": [each._asdict() for each in explanation.reasons]}
