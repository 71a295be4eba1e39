"""Read labelled texts from any kind of table. A row that cannot be used is reported."""

import os
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from typing import Any, NamedTuple

from perceptext.engine.files import StrPath
from perceptext.engine.modelfile import MAX_LABELS
from perceptext.errors import DataError
from perceptext.formats.encoding import Notify
from perceptext.formats.labelcolumns import BLANK, LabelColumns
from perceptext.formats.labellists import REMEDY, Splitter, check_single, listed
from perceptext.formats.labels import Placeholders, Skipped, Spellings
from perceptext.formats.names import EXAMPLES, plain
from perceptext.formats.opening import name_of
from perceptext.formats.roles import TextColumns, named_column
from perceptext.formats.sources import open_tables
from perceptext.formats.table import Batch, Hints, Table, as_text, as_texts
from perceptext.text import Label


def read_labelled(
    path: StrPath,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    keep_labels: Iterable[str] = (),
    multi_label: bool = False,
    separator: str | None = None,
    notify: Notify | None = None,
) -> Iterator[tuple[str, Any]]:
    """Yield `(text, label)` for each row. Without `notify`, a skipped row gives a warning.

    A label such as "N/A" counts as none, unless it is among `keep_labels`. With `multi_label` each
    row has a list of labels, and a cell is split at the `separator`, which by default is found.
    """
    hints = Hints(
        [text_column] if text_column else [],
        [label_column] if label_column else [],
        encoding=encoding,
    )
    layout = Layout(multi_label or separator is not None, separator)
    return LabelledFiles(hints, notify, (), keep_labels, layout).read([path])


class Layout(NamedTuple):
    """Whether a row may have several labels, what parts them, and the column of rows' weights."""

    several: bool = False
    separator: str | None = None
    weights: str | None = None


class Rows(NamedTuple):
    """The usable rows of a batch. `kept` says which of its rows they are, or is None for all."""

    table: Table
    batch: Batch
    kept: list[bool] | None
    texts: list[str]
    labels: list[Any]
    weights: list[float] | None


class LabelledFiles:
    """A spelling of a `known` label becomes that label.

    Once they are read, `text_columns` has the names of those in the first file that named them.
    """

    def __init__(
        self,
        hints: Hints,
        notify: Notify | None,
        known: Collection[Label] = (),
        keeps: Iterable[str] = (),
        layout: Layout = Layout(),  # noqa: B008
    ) -> None:
        self.text_columns: list[str] = []
        self._hints, self._notify, self._warn = hints, notify or _ignore, notify or warnings.warn
        self._layout, self._whole = layout, [*map(str, known), *keeps]
        self._spellings = Spellings(self._notify, known)
        self._placeholders = Placeholders(self._whole)
        self._places: dict[str, str] = {}  # Where each spelling of a label first is.

    def read(self, paths: Iterable[StrPath]) -> Iterator[tuple[str, Any]]:
        """Yield each text with its label, or its list of them."""
        for rows in self.batches(paths):
            yield from zip(rows.texts, rows.labels, strict=True)

    def batches(self, paths: Iterable[StrPath]) -> Iterator[Rows]:
        for path in paths:
            found = False
            for table in open_tables(path, self._hints, self._notify, live=False):
                for rows in self._batches(table):
                    found = found or bool(rows.texts)
                    yield rows
            if not found:
                raise DataError(
                    f"{name_of(path)} has no row with both a text and a label. "
                    + ("Give each label a subfolder." if os.path.isdir(path) else "Add some.")
                )
        check_single(self._places, self._whole, self._layout.several, self._warn)

    def _batches(self, table: Table) -> Iterator[Rows]:
        if not table.columns:
            raise DataError(f"{table.name} is empty. Name a file of labelled texts.")
        if table.format == "csv" and not table.sample[0]:  # A header alone.
            return
        named = self._layout.weights
        weight = [] if named is None else [named_column(table, named, "--weight-column")]
        columns, source = self._columns(table, weight)
        label, several = source.columns[0], self._layout.several
        names = [table.columns[at] for at in columns.columns]
        header = "\n".join(filter(None, names)), table.columns[label]
        skipped, bare = Skipped(table, self._placeholders), 0
        splitter = Splitter(table, label, self._layout.separator, self._whole, self._notify)
        for batch in filter(None, table.batches):
            if plain(names[-1]) in EXAMPLES:
                batch = _one_text_a_row(batch, columns.columns[-1])
            texts = columns.of(batch)
            cells = source.cells(batch) if several else _labels(table, batch, label)
            kept = skipped.kept(batch, texts, cells, header)
            texts, cells, lines = only(texts, kept), only(cells, kept), only(batch.lines, kept)
            if several:
                lists = self._lists(table, splitter.split(cells, lines), lines)
                labels, bare = splitter.gathered(texts, lists), bare + cells.count(BLANK)
            else:
                labels = self._merged(table, cells, lines)
            if len(self._spellings) > MAX_LABELS:
                remedy = "" if self._layout.several else f" {REMEDY}"
                raise DataError(
                    f"{table.name}: column {table.title(label)} passes the limit of {MAX_LABELS:,} "
                    f"different labels. If it is the wrong column, use --label-column.{remedy}"
                )
            weights = _weights(table, batch, weight[0], kept) if weight else None
            yield Rows(table, batch, kept, texts, labels, weights)
        for message in skipped.messages():
            self._warn(message)
        if bare:
            self._warn(
                f"{table.name}: {bare:,} of the rows have an empty cell for labels, and so count "
                "as texts that have none. If they are not yet labelled, take them out."
            )

    def _merged(self, table: Table, labels: list[str], lines: Iterable[Any]) -> list[Label]:
        if not self._places.keys() >= set(labels):
            for label, line in zip(labels, lines, strict=True):
                if label not in self._places:
                    self._places[label] = table.place(line)
        return self._spellings.merge(labels)

    def _lists(self, table: Table, lists: list[list[str]], lines: Sequence[Any]) -> list[Any]:
        places = (line for each, line in zip(lists, lines, strict=True) for _ in each)
        merged = iter(self._merged(table, [*chain(*lists)], places))
        return [list(dict.fromkeys(islice(merged, len(each)))) for each in lists]

    def _columns(self, table: Table, spoken_for: list[int]) -> tuple[TextColumns, LabelColumns]:
        if len(table.columns) < 2:
            raise DataError(
                f"{table.name} has only one column. Give each row a text and a label, separated by "
                "a comma, a semicolon or a tab."
            )
        taken = [named_column(table, name, "--label-column") for name in self._hints.label_columns]
        texts = TextColumns(table, self._hints, self._notify, taken + spoken_for)
        used = [*texts.columns, *texts.spill, *spoken_for]
        labels = LabelColumns(table, taken, used, self._spellings.known, self._layout.several)
        for label in set(labels.columns).intersection(texts.columns):
            raise DataError(
                f"{table.name}: column {table.title(label)} cannot be text and label too. "
                "Name the texts with --text-column, and the labels with --label-column."
            )
        texts.add_headings(labels.columns, ())
        self.text_columns = self.text_columns or texts.names()
        if table.has_header:
            self._notify(f"{table.name}: texts from {texts}, labels from {labels}.")
        return texts, labels


def _ignore(_: str) -> None:
    pass


def _one_text_a_row(batch: Batch, column: int) -> Batch:
    """Repeat a row for each text in its list, as in a chatbot's file of intents."""
    cells = batch.column(column)
    if list not in set(map(type, cells)):
        return batch
    lists = [cell if cell and isinstance(cell, list) else [cell or None] for cell in cells]
    rows = [at for at, texts in enumerate(lists) for _ in texts]

    def values(index: int) -> list[Any]:
        if index == column:
            return list(chain.from_iterable(lists))
        return list(map(batch.column(index).__getitem__, rows))

    return Batch(values, [batch.lines[at] for at in rows])


def only(values: Any, kept: list[bool] | None) -> Any:
    return values if kept is None else list(compress(values, kept))


def _labels(table: Table, batch: Batch, column: int) -> list[str]:
    values = batch.column(column)
    if set(map(type, values)) <= {str} and all(listed(each) is None for each in set(values)):
        return values
    labels = []
    for value, line in zip(values, batch.lines, strict=True):
        several = listed(value)
        if isinstance(value, dict) if several is None else len(several) > 1:
            shown = as_text(several or value)[:100]
            raise DataError(f"{table.place(line)} has several labels: {shown}. {REMEDY}")
        labels.append(as_text(value if several is None else next(iter(several), None)))
    return labels


def _weights(table: Table, batch: Batch, column: int, kept: list[bool] | None) -> list[float]:
    weights = []
    for cell, line in only(zip(as_texts(batch.column(column)), batch.lines, strict=True), kept):
        try:
            weights.append(float(cell.replace(",", ".") if table.separator == ";" else cell))
        except ValueError:
            weights.append(-1)
        if not 0 <= weights[-1] < 1e30:
            raise DataError(
                f"{table.place(line)}: the weight is {cell[:20]!r}. "
                "Give a number from 0 to 1e30, with no separator for thousands."
            )
    return weights
