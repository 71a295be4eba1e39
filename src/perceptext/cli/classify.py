"""Label a text, each line of standard input, or each row of a file.

A table keeps its rows and columns, and gains a label and a probability. With a multi-label model
it gains lists of them, joined by |.

Examples:
  perceptext classify "You have won a free cruise"
  tail -f chat.log | perceptext classify -m topics.model --threshold 0.8
  perceptext classify -m tickets.model -i new.xlsx -o sorted.csv --top 3
  perceptext classify -m tickets.model -i new.csv --precision 95%
"""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from perceptext.classifier.base import TextModel
from perceptext.classifier.model import unless_unsure
from perceptext.cli import options, outputs
from perceptext.cli.console import counted, note
from perceptext.cli.options import MODEL_HELP
from perceptext.engine.pool import ordered_map
from perceptext.formats import writers
from perceptext.formats.table import Batch, Hints, Table
lazy from perceptext.formats import sources
lazy from perceptext.formats.parquet import write_parquet
lazy from perceptext.formats.roles import TextColumns

type Rows = tuple[Table, Batch, list[str]]  # With the text of each.

_DEFAULT_NOTE = (
    "Using the bundled model sms-spam, which was trained on English text messages (the SMS Spam "
    "Collection). For other texts, train a model and name it with -m."
)
_FORMAT_OF_SUFFIX = {
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
}
_FORMAT_OF_TABLE = {"lines": "text", "fasttext": "text", "jsonl": "jsonl"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="?", metavar="TEXT", help="one text (default: the lines of standard input)")
    options.add_inputs(parser, "a table, a folder or lines")
    add("-m", "--model", help=f"{MODEL_HELP} (default: sms-spam)")
    options.add_output(parser)
    add("--format", choices=("text", "csv", "jsonl"), help="(default: as -o or the input suggests)")
    add("--top", type=options.positive, metavar="K", help="give the K likeliest labels")
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--threshold",
        type=options.probability,
        metavar="P",
        help='below P, answer "unsure"; with several labels, give those that reach P',
    )
    options.add_precision(either, "use the threshold that gave this precision on held-out texts")
    options.add_threads(parser)
    options.add_encoding(parser)
    options.add_table_options(parser, labelled=False)


def run(args: argparse.Namespace) -> None:
    if args.text is not None:
        table_options = ("input", "text_column", "header", "sheet", "encoding")
        options.refuse(args, table_options, "cannot go with a TEXT")
        options.check_text(args)
    outputs.check_suffix(args.output, ".csv, .jsonl or .parquet")
    if outputs.suffix(args.output) == ".parquet":
        options.refuse(args, ("format",), "cannot go with a .parquet file")
    paths = [] if args.text is not None else args.input or ["-"]
    outputs.check(args.output, [args.model])
    outputs.check(args.output, paths, kept=True)  # Whether it is, each one's table will tell.
    model = options.load_classifier(args.model or "sms-spam")
    if args.model is None:
        note(_DEFAULT_NOTE)
    if args.precision:
        args.threshold = model.threshold_for(args.precision)
        note(f"The threshold for {args.precision * 100:g}% precision is {args.threshold:g}.")
    hints = options.table_hints(args, model.text_columns)
    tables = _tables(paths, hints, args)
    first = Table("", "csv", [], [], iter(()))
    for first in tables:
        if first.columns:  # An empty file has none to give the output.
            break
    # The first table's columns are chosen now, so that an error comes before any output.
    later = chain.from_iterable(_with_texts(table, model, hints) for table in tables)
    rows = chain(_with_texts(first, model, hints), later)
    top = args.top and min(args.top, len(model.labels))
    added = writers.free_names(first, _new_columns(model, top, args.threshold))
    answered = ordered_map(partial(_answer, model, top, args.threshold), rows, args.threads)
    if not (outputs.is_stdout(args.output) and sys.stdout.isatty()):
        answered = counted(answered, "texts", lambda answer: len(answer[1].lines))
    _write(first, added, answered, args)


def _tables(paths: list[str], hints: Hints, args: argparse.Namespace) -> Iterator[Table]:
    """Yield each input's tables, unless the output would replace it with less than it holds."""
    if not paths:
        batch = Batch([[args.text]].__getitem__, [1])
        yield Table("the text", "lines", ["text"], [[]], iter([batch]))
    format = None
    for path in paths:
        for table in _open(path, hints, args):
            format = format or (_format(table, args) if table.columns else None)
            same_types = format == "parquet" or table.format != "parquet"
            kept = table.whole and same_types and format != "text" and not os.path.isdir(path)
            outputs.check(args.output, [path], kept=kept)
            yield table


def _open(path: str, hints: Hints, args: argparse.Namespace) -> Iterable[Table]:
    if args.input or hints.columns or hints.header or hints.sheet:
        return sources.open_tables(path, hints, note, live=True)
    if sys.stdin and sys.stdin.isatty():
        note("Type a text on each line. Ctrl-D ends.")
    return [sources.read_lines(path, args.encoding, note)]


def _with_texts(table: Table, model: TextModel, hints: Hints) -> Iterator[Rows | None]:
    if table.format == "lines" or not table.columns:
        return (batch and (table, batch, batch.column(0)) for batch in table.batches)
    texts = TextColumns(table, hints, note)
    texts.add_headings((), list(map(str, model.labels)))
    if table.has_header:
        note(f"{table.name}: texts from {texts}.")
    return (batch and (table, batch, texts.of(batch)) for batch in table.batches)


def _new_columns(model: TextModel, top: int | None, threshold: float | None) -> writers.Added:
    several = model.KIND != "classifier"
    kinds = {*map(type, model.labels), *([] if threshold is None or several else [str])}
    kind: Any = kinds.pop() if len(kinds) == 1 else object
    if several:
        return {"labels": list[kind], "probabilities": list[float]}
    columns: writers.Added = {}
    for suffix in ["", *(f"_{rank}" for rank in range(2, (top or 1) + 1))]:
        columns |= {f"label{suffix}": kind, f"probability{suffix}": float}
    return columns


def _answer(
    model: Any, top: int | None, threshold: float | None, rows: Rows
) -> tuple[Table, Batch, list[list[Any]]]:
    """Return the rows, and a column of labels and one of probabilities for each rank."""
    table, batch, texts = rows
    columns: list[list[Any]]
    if model.KIND != "classifier":
        return table, batch, _lists(model, top, threshold, texts)
    if top is None or top == 1:
        columns = list(model.best_many(texts, threads=1))
    else:
        flat = list(chain.from_iterable(chain.from_iterable(model.top_many(texts, top, threads=1))))
        columns = [flat[at :: 2 * top] for at in range(2 * top)]
    if threshold is not None:
        columns[0] = unless_unsure(columns[0], columns[1], threshold)
    return table, batch, columns


def _lists(
    model: Any, top: int | None, threshold: float | None, texts: list[str]
) -> list[list[Any]]:
    """Return a column of lists of labels, and one of their probabilities."""
    if top is None:
        return list(model.best_many(texts, 1, threshold))
    tops = [[x for x in each if x[1] >= (threshold or 0)] for each in model.top_many(texts, top, 1)]
    return [[[pair[side] for pair in each] for each in tops] for side in (0, 1)]


def _write(
    table: Table, added: writers.Added, answered: writers.Answered, args: argparse.Namespace
) -> None:
    format = _format(table, args)
    if format == "parquet":
        with outputs.opened(args.output) as file:
            write_parquet(file, table, added, answered)
        return
    if format == "text":
        pieces = writers.as_lines(added, answered)
    elif format == "jsonl":
        pieces = writers.as_jsonl(added, answered)
    else:
        pieces = writers.as_csv(table, added, answered, _separator(table, args))
        if table.from_spreadsheet and outputs.suffix(
            args.output
        ):  # Without this mark, Excel misreads UTF-8.
            pieces = chain(["\ufeff"], pieces)
    outputs.write_all(pieces, args.output)


def _format(table: Table, args: argparse.Namespace) -> str:
    asked = args.format or _FORMAT_OF_SUFFIX.get(outputs.suffix(args.output))
    return asked or _FORMAT_OF_TABLE.get(table.format, "csv")


def _separator(table: Table, args: argparse.Namespace) -> str:
    """Keep the input's own, which is the one that the user's spreadsheet expects."""
    if outputs.suffix(args.output) == ".tsv":
        return "\t"
    plain = args.format == "csv" or (
        outputs.suffix(args.output) == ".csv" and table.separator != ";"
    )
    return "," if plain else table.separator
