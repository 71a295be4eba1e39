"""Stream the labelled data that `train` and `evaluate` name, as the models take it."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import TYPE_CHECKING

from perceptext.cli import options
from perceptext.cli.console import counted, note
from perceptext.text import NOT_GIVEN, Label, printable

if TYPE_CHECKING:
    from perceptext.classifier.model import Classifier
    from perceptext.formats.labelled import LabelledFiles
    from perceptext.formats.request import Request
    from perceptext.formats.tagged import Sentence
    from perceptext.tagger.model import Tagger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_encoding(parser)
    options.add_table_options(parser, labelled=True)
    options.add_tagged_options(parser)


def sentences(args: argparse.Namespace, model: "Tagger | None") -> Iterator["Sentence"]:
    """Return a tagger's examples, from the columns that suit `model` if one is given.

    A new model must split raw text as its examples were split, so this may set `args.tokenizer`.
    """
    from perceptext.formats.tagged import TaggedFiles

    files = TaggedFiles(_request(args, model), note, None if model else args.tokenizer)
    examples = files.read(args.files)
    first = list(islice(examples, 1))
    args.tokenizer = files.exports.tokenizer
    return counted(chain(first, examples), "words")


def _request(args: argparse.Namespace, model: "Tagger | None") -> "Request":
    from perceptext.formats.request import Request

    options.refuse(args, ("label_column",), "is for classifiers. For a tagger, use --tag-column")
    if len(args.text_column or ()) > 1:
        args.usage_error("--text-column can name only one column for a tagger")
    names = [name.strip() for name in args.tag_names.split(",")] if args.tag_names else []
    return Request(
        format=args.format,
        text_column=args.text_column and args.text_column[0],
        tag_column=args.tag_column,
        sentence_column=args.sentence_column,
        extra_columns=[] if args.extra_column == ["none"] else args.extra_column,
        tag_names=names,
        keeps=args.keep_label or (),
        hints=options.table_hints(args, ()),
        model=model,
    )


def labelled_files(args: argparse.Namespace, model: "Classifier | None") -> "LabelledFiles":
    """Return the reader of a classifier's examples, to suit `model` if one is given."""
    from perceptext.formats.labelled import LabelledFiles

    options.refuse(args, options.TAGGED_OPTIONS, "is for taggers, not classifiers")
    known, columns = (model.labels, model.text_columns) if model else ((), ())
    hints = options.table_hints(args, columns)._replace(label_column=args.label_column)
    return LabelledFiles(hints, note, known, args.keep_label or ())


def pairs(files: "LabelledFiles", args: argparse.Namespace) -> Iterator[tuple[str, Label]]:
    return counted(files.read(args.files), "texts", lambda _: 1)


def with_tags_counted(sentences: Iterator["Sentence"]) -> Iterator["Sentence"]:
    counts = Counter[str]()
    for sentence in sentences:
        counts.update(map(itemgetter(-1), sentence))
        yield sentence
    del counts[NOT_GIVEN]
    _note_counts(counts, "words", "tag")


def with_labels_counted(pairs: Iterator[tuple[str, Label]]) -> Iterator[tuple[str, Label]]:
    counts = Counter[Label]()
    for pair in pairs:
        counts[pair[1]] += 1
        yield pair
    _note_counts(counts, "texts", "label")


def _note_counts(counts: Counter[Label], unit: str, name: str) -> None:
    width = len(f"{max(counts.values(), default=0):,}")
    plural = "" if len(counts) == 1 else "s"
    rows = [f"  {count:{width},}  {printable(label)}" for label, count in counts.most_common()]
    note("\n".join([f"Read {counts.total():,} {unit} with {len(counts):,} {name}{plural}:", *rows]))
