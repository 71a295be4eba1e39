"""Stream the labelled data that `train` and `evaluate` name, as the models take it."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from perceptext.cli import options
from perceptext.cli.console import counted, note
from perceptext.text import NOT_GIVEN, Label, printable
lazy import perceptext
lazy from perceptext.classifier.base import TextModel
lazy from perceptext.formats.labelled import LabelledFiles, Layout, Rows
lazy from perceptext.formats.request import Request
lazy from perceptext.formats.tagged import Sentence, TaggedFiles
lazy from perceptext.tagger.model import Tagger

_MOST_LISTED = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_encoding(parser)
    options.add_table_options(parser, labelled=True)
    options.add_tagged_options(parser)


def sentences(args: argparse.Namespace, model: Tagger | None) -> Iterator[Sentence]:
    """Return a tagger's examples, from the columns that suit `model` if one is given.

    A new model must split raw text as its examples were split, so this may set `args.tokenizer`.
    """
    files = TaggedFiles(_request(args, model), note, None if model else args.tokenizer)
    examples = files.read(args.files)
    first = list(islice(examples, 1))
    args.tokenizer = files.exports.tokenizer
    return counted(chain(first, examples), "words")


def _request(args: argparse.Namespace, model: Tagger | None) -> Request:
    options.refuse(args, ("label_column",), "is for classifiers. For a tagger, use --tag-column")
    options.refuse(args, options.LABELLED_OPTIONS, "is for classifiers, not taggers")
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


def labelled_files(args: argparse.Namespace, model: TextModel | None) -> LabelledFiles:
    """Return the reader of a classifier's examples, to suit `model` if one is given."""
    options.refuse(args, options.TAGGED_OPTIONS, "is for taggers, not classifiers")
    if model and model.KIND == "classifier":
        reason = "cannot go with this model, which gives a text one label. Train a new one"
        options.refuse(args, ("multi_label", "label_separator"), reason)
    if args.label_separator == "":
        args.usage_error("--label-separator cannot be empty")
    known, columns = (model.labels, model.text_columns) if model else ((), ())
    hints = options.table_hints(args, columns)._replace(label_columns=args.label_column or ())
    several = model.KIND != "classifier" if model else wants_several(args)
    if len(hints.label_columns) > 1 and not several:
        args.usage_error("--label-column can be repeated only with --multi-label")
    layout = Layout(several, args.label_separator, getattr(args, "weight_column", None))
    return LabelledFiles(hints, note, known, args.keep_label or (), layout)


def wants_several(args: argparse.Namespace) -> bool:
    return bool(args.multi_label or args.label_separator)


def classifier_class(args: argparse.Namespace) -> type[TextModel]:
    return perceptext.MultiLabelClassifier if wants_several(args) else perceptext.Classifier


def batches(files: LabelledFiles, args: argparse.Namespace) -> Iterator[Rows]:
    return counted(files.batches(args.files), "texts", lambda rows: len(rows.texts))


def pairs(batches: Iterator[Rows]) -> Iterator[tuple[str, Any]]:
    return chain.from_iterable(zip(rows.texts, rows.labels, strict=True) for rows in batches)


def weights(batches: Iterator[Rows]) -> Iterator[float]:
    return chain.from_iterable(rows.weights or () for rows in batches)


def with_tags_counted(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    counts = Counter[str]()
    for sentence in sentences:
        counts.update(map(itemgetter(-1), sentence))
        yield sentence
    del counts[NOT_GIVEN]
    _note_counts(counts, f"{counts.total():,} words", "tag")


def with_labels_counted(batches: Iterator[Rows]) -> Iterator[Rows]:
    counts, texts = Counter[Label](), 0
    for rows in batches:
        several = rows.labels and isinstance(rows.labels[0], list)
        counts.update(chain.from_iterable(rows.labels) if several else rows.labels)
        texts += len(rows.texts)
        yield rows
    _note_counts(counts, f"{texts:,} text{'s' * (texts != 1)}", "label")


def _note_counts(counts: Counter[Any], amount: str, name: str) -> None:
    width = len(f"{max(counts.values(), default=0):,}")
    plural = "" if len(counts) == 1 else "s"
    rows = [f"  {count:{width},}  {printable(label)}" for label, count in counts.most_common()]
    if len(rows) > _MOST_LISTED:
        rows[_MOST_LISTED // 2 : -_MOST_LISTED // 2] = ["  ..."]
    note("\n".join([f"Read {amount} with {len(counts):,} {name}{plural}:", *rows]))
