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
from perceptext.cli.options import MODEL_HELP
from perceptext.errors import DataError
from perceptext.evaluation.explanation import Explanation
from perceptext.text.texts import composed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the text to explain")
    parser.add_argument("-m", "--model", required=True, help=MODEL_HELP)
    parser.add_argument("--word", help="with a tagger, explain only this word")
    options.add_lines(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    model = options.load_model(args.model)
    if model.KIND == "annotator":
        raise DataError(f"{args.model} is an annotator, which gives no reasons. Name a tagger.")
    if model.KIND == "tagger":
        explanations = _of_word(model.explain(args.text, lines=args.lines), args.word)
    else:
        options.refuse(args, ("word",), "is for taggers, not classifiers")
        if args.lines:
            args.usage_error("--lines is for taggers, not classifiers")
        if model.KIND == "classifier":
            explanations = [model.explain(args.text)]
        else:
            explanations = [
                model.explain(args.text, x) for x in model.classify(args.text) or [None]
            ]
    if args.json:
        records = list(map(_record, explanations))
        print_json(records[0] if model.KIND == "classifier" else records)
    elif explanations:
        print(*explanations, sep="\n\n")


def _of_word(explanations: list[Explanation], word: str | None) -> list[Explanation]:
    if word is None:
        return explanations
    words = [each.text[slice(*each.focus or ())] for each in explanations]
    pairs = zip(words, explanations, strict=True)
    if chosen := [each for found, each in pairs if _folded(found) == _folded(word)]:
        return chosen
    raise DataError(f"The text has no word {word!r}. Its words are: {' '.join(words[:50])}")


def _folded(word: str) -> str:
    return composed(word).casefold()


def _record(explanation: Explanation) -> dict[str, Any]:
    return {**explanation._asdict(), "reasons": [each._asdict() for each in explanation.reasons]}
