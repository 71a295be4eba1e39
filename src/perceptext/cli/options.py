"""Define the options that several commands share, and load the model that one names."""

import argparse
import os
from collections.abc import Sequence
from functools import partial

import perceptext
from perceptext import models
from perceptext.cli.console import note
from perceptext.engine import modelfile
from perceptext.errors import ModelFileError
lazy from perceptext.annotator.model import Annotator
lazy from perceptext.classifier.model import Classifier
lazy from perceptext.classifier.multilabel import MultiLabelClassifier
lazy from perceptext.formats.table import Hints
lazy from perceptext.tagger.model import Tagger

MODEL_HELP = f"a model file, or a bundled model: {', '.join(models.NAMES)}"
TAGGED_OPTIONS = ("format", "tag_column", "sentence_column", "extra_column", "tag_names")
LABELLED_OPTIONS = ("multi_label", "label_separator", "weight_column", "balanced", "drop_examples")
READING_OPTIONS = (
    *TAGGED_OPTIONS,
    *LABELLED_OPTIONS,
    *("text_column", "label_column", "keep_label", "header", "sheet"),
)
_CLASSES = {
    "tagger": "Tagger",
    "annotator": "Annotator",
    "classifier": "Classifier",
    "multi-label classifier": "MultiLabelClassifier",
}
_DATA_SUFFIXES = {".conllu", ".csv", ".json", ".jsonl", ".parquet", ".tsv", ".txt", ".xlsx"}


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", metavar="NAME", help="the input's encoding, such as cp1252 (default: detect)"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_lines(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lines", action="store_true", help="take each line as one sentence")


def add_layers(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--layers", type=lambda text: text.split(","), metavar="A,B", help=help)


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help="write here, all at once (default: standard output)",
    )


def add_inputs(parser: argparse.ArgumentParser, kinds: str) -> None:
    parser.add_argument(
        "-i",
        "--input",
        action="extend",
        nargs="+",
        metavar="FILE",
        help=f"{kinds}; several are read in turn, and - is standard input",
    )


def check_text(args: argparse.Namespace) -> None:
    """Catch a file's name that was given as the TEXT to work on."""
    text, suffix = args.text, os.path.splitext(args.text)[1]
    if suffix and os.path.isfile(text):
        args.usage_error(f"{text} is a file. To read it, write -i {text}")
    if suffix.lower() in _DATA_SUFFIXES or (text.strip("./\\") and os.path.exists(text)):
        note(f"Took {text!r} as the text itself. To read a file or folder, use -i.")


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads", type=positive, metavar="N", help="use at most N threads (default: one a core)"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def add_table_options(
    parser: argparse.ArgumentParser, *, labelled: bool
) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("tables of texts (by default, found from the contents)")
    group.add_argument(
        "--text-column",
        action="append",
        metavar="COLUMN",
        help="the texts' column, by name or from 1; repeat it to join several",
    )
    if labelled:
        group.add_argument(
            "--label-column", action="append", metavar="COLUMN", help="the labels' column, likewise"
        )
        group.add_argument(
            "--keep-label",
            action="append",
            metavar="LABEL",
            help="take a label such as N/A or - for a real one; may be repeated",
        )
        group.add_argument(
            "--label-separator",
            metavar="SIGN",
            help="what parts a cell's several labels, such as ;",
        )
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns",
    )
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, or a list in JSON")
    return group


def add_learning(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("a classifier")
    add = partial(group.add_argument, action="store_true", default=None)
    add("--multi-label", help="a text may have several labels, or none")
    add("--balanced", help="let every label count the same, however rare")
    return group


def add_precision(parser: argparse._ActionsContainer, help: str) -> None:
    parser.add_argument("--precision", type=_precision, metavar="P", help=help)


def _precision(text: str) -> float:
    """Take 0.95, 95% or 95."""
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = 0
    number /= 100 if number > 1 or text.endswith("%") else 1
    if not 0 < number < 1:
        raise argparse.ArgumentTypeError(
            f"expected a share below 1, such as 0.95 or 95%, not {text!r}"
        )
    return number


def table_hints(args: argparse.Namespace, remembered: Sequence[str]) -> Hints:
    return Hints(args.text_column or (), (), args.header, args.sheet, args.encoding, remembered)


def add_tagged_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("tagged sentences (by default, found from the contents)")
    add = group.add_argument
    add("--format", choices=("conllu", "columns", "slash", "table"), help="the files' format")
    add("--tag-column", metavar="COLUMN", help="a name such as xpos, or a number from 1")
    add("--sentence-column", metavar="COLUMN", help="the column that numbers a table's sentences")
    add(
        "--extra-column",
        action="append",
        metavar="COLUMN",
        help="input beside the word, which raw text lacks; may be repeated, or be none",
    )
    add("--tag-names", metavar="NAMES", help="for tags that are numbers, as in O,B-PER,I-PER")


def refuse(args: argparse.Namespace, names: tuple[str, ...], reason: str) -> None:
    """Stop if one of these options was given, rather than ignore it."""
    for name in names:
        if getattr(args, name, None) is not None:
            args.usage_error(f"--{name.replace('_', '-')} {reason}")


def probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")
    return float(text)


def open_model(name: str, kind: str | None = None) -> modelfile.ModelFile:
    """Read a model's file. A bundled name always means that model: write ./english for a file."""
    if name in models.NAMES:
        stored = modelfile.load(models.bundled_path(name), kind)
    elif os.path.lexists(name):
        stored = modelfile.load(name, kind)
    else:
        raise ModelFileError(f"There is no model {name!r}. Name {MODEL_HELP}.")
    if stored.kind not in _CLASSES:
        raise ModelFileError(
            f"{name} holds a model of the kind '{stored.kind}'. "
            "Name a tagger, an annotator or a classifier."
        )
    return stored


def load_model(name: str) -> Tagger | Annotator | Classifier | MultiLabelClassifier:
    stored = open_model(name)
    return getattr(perceptext, _CLASSES[stored.kind]).from_file(stored)


def load_classifier(name: str) -> Classifier | MultiLabelClassifier:
    stored = open_model(name)
    stored.expect(stored.kind if stored.kind.endswith("classifier") else "classifier")
    return getattr(perceptext, _CLASSES[stored.kind]).from_file(stored)
