"""Stream the labelled data that `train` and `evaluate` name, as the models take it."""

import argparse
from collections.abc import Iterator
from itertools import chain, tee
from operator import itemgetter
from typing import Any

from perceptext.cli import options
from perceptext.cli.console import note
from perceptext.cli.progress import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_encoding(parser)
    options.add_table_options(parser, labelled=True)
    options.add_tagged_options(parser)


def read_examples(args: argparse.Namespace, kind: str, model: Any) -> tuple[Iterator[Any], ...]:
    """Return a tagger's sentences, or a classifier's texts and labels, to suit `model` if given."""
    if kind == "tagger":
        table_options = ("text_column", "label_column", "header", "sheet")
        options.refuse(args, table_options, "is for classifiers, not taggers")
        return (counted(_sentences(args, model), "words"),)
    options.refuse(args, ("format", "tag_column"), "is for taggers, not classifiers")
    return _texts_and_labels(args, model)


def _sentences(args: argparse.Namespace, model: Any) -> Iterator[Any]:
    from perceptext.formats.tagged import read_tagged

    return chain.from_iterable(
        read_tagged(
            path,
            format=args.format,
            tag_column=args.tag_column,
            encoding=args.encoding,
            notify=note,
            model=model,
        )
        for path in args.files
    )


def _texts_and_labels(args: argparse.Namespace, model: Any) -> tuple[Iterator[Any], ...]:
    from perceptext.formats import labelled
    from perceptext.formats.table import Hints

    hints = Hints(args.text_column or (), args.label_column, args.header, args.sheet, args.encoding)
    batches = labelled.read_examples(args.files, hints, note, model.labels if model else ())
    batches = counted(batches, "texts", lambda batch: len(batch[0]))
    # `tee` holds dozens of items, so it is given rows and not batches.
    copies = tee(chain.from_iterable(zip(*batch, strict=True) for batch in batches))
    return tuple(map(itemgetter(at), rows) for at, rows in enumerate(copies))
