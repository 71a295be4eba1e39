"""Score a model on labelled data: accuracy, and each label's precision, recall and F1.

The files may be in any format that `perceptext train` reads. An annotator is scored on each layer,
both on the treebank's words and from its raw text.

Examples:
  perceptext evaluate tickets.model test.csv
  perceptext evaluate tickets.model test.csv --report page.html
  perceptext evaluate tickets.model test.csv --precision 95%
  perceptext evaluate english test.conllu --json
"""

import argparse
from collections.abc import Collection

from perceptext.cli import examples, options, outputs, summary
from perceptext.cli.console import as_json, note
from perceptext.cli.options import MODEL_HELP
from perceptext.evaluation import thresholds
from perceptext.evaluation.result import Evaluation
from perceptext.text import Label

_NAMES_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("files", nargs="+", metavar="FILE", help="test data; - is standard input")
    summary.add_arguments(parser)
    options.add_threads(parser)
    examples.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.report:
        outputs.check(args.report, [args.model, *args.files])
    model = options.load_model(args.model)
    if model.KIND == "annotator":
        options.refuse(
            args, ("report", "precision", *options.READING_OPTIONS), "is not for annotators"
        )
        layers = model.evaluate(*args.files, encoding=args.encoding, threads=args.threads)
        print(as_json(layers.to_dict()) if args.json else layers)
        return
    if model.KIND == "tagger":
        scores = model.evaluate(examples.sentences(args, model), args.threads)
        _note_unknown(scores, model.tags)
    else:
        batches = examples.batches(examples.labelled_files(args, model), args)
        scores = model.evaluate(examples.pairs(batches), threads=args.threads)
        _note_unknown(scores, model.labels)
    tables = [str(scores), *([] if model.KIND == "tagger" else [thresholds.table(scores)])]
    summary.show(scores, f"{args.model} on {', '.join(args.files)}", tables, {}, args)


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
