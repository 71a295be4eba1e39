"""Score a model on labelled data: accuracy, and each label's precision, recall and F1.

The files may be in any format that `perceptext train` reads. An annotator is scored on each layer,
both on the treebank's words and from its raw text.

Examples:
  perceptext evaluate tickets.model test.csv
  perceptext evaluate tickets.model test.csv --report page.html
  perceptext evaluate english test.conllu --json
"""

import argparse
from collections.abc import Collection

from perceptext.cli import examples, options, outputs
from perceptext.cli.console import as_json, note
from perceptext.cli.options import MODEL_HELP
from perceptext.evaluation.result import Evaluation
from perceptext.text import Label

_NAMES_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("files", nargs="+", metavar="FILE", help="test data; - is standard input")
    options.add_json(parser)
    parser.add_argument("--report", metavar="PAGE", help="also write a self-contained HTML page")
    options.add_threads(parser)
    examples.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.report:
        outputs.check(args.report, [args.model, *args.files])
    model = options.load_model(args.model)
    if model.KIND == "annotator":
        options.refuse(args, ("report", *options.READING_OPTIONS), "is not for annotators")
        layers = model.evaluate(*args.files, encoding=args.encoding, threads=args.threads)
        print(as_json(layers.to_dict()) if args.json else layers)
        return
    if model.KIND == "tagger":
        scores = model.evaluate(examples.sentences(args, model), args.threads)
        _note_unknown(scores, model.tags)
    else:
        pairs = examples.pairs(examples.labelled_files(args, model), args)
        scores = model.evaluate(pairs, threads=args.threads)
        _note_unknown(scores, model.labels)
    summary = as_json(scores.to_dict()) if args.json else str(scores)
    if args.report:
        page = scores.report(f"{args.model} on {', '.join(args.files)}")
        outputs.write_all([page], args.report)
        if outputs.is_stdout(args.report):
            note(summary)
            return
        note(f"Wrote the report to {args.report}.")
    print(summary)


def _note_unknown(scores: Evaluation, known: Collection[Label]) -> None:
    """A label that the model cannot give often means the wrong column, or the wrong model."""
    unknown = sorted(
        set(scores.labels) - set(known), key=lambda x: (-scores.labels[x].support, str(x))
    )
    if unknown:
        share = sum(scores.labels[label].support for label in unknown) / scores.count
        listed = ", ".join(map(repr, unknown[:_NAMES_SHOWN]))
        more = ", ..." if len(unknown) > _NAMES_SHOWN else ""
        note(f"{share:.1%} of the data has labels that the model does not know: {listed}{more}")
