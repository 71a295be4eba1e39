"""Read labelled texts from any kind of table. A row that cannot be used is reported."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, TypeAlias

from perceptext.engine.files import StrPath
from perceptext.engine.modelfile import MAX_LABELS
from perceptext.errors import DataError
from perceptext.formats import roles
from perceptext.formats.encoding import Notify
from perceptext.formats.labels import Spellings
from perceptext.formats.sources import open_table
from perceptext.formats.table import Batch, Hints, Table, as_text
from perceptext.formats.texts import TextColumns

Examples: TypeAlias = tuple[list[str], list[Any]]  # Texts, and their labels.

_PLACES_SHOWN = 5


def read_labelled(
    path: StrPath,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    notify: Notify | None = None,
) -> Iterator[tuple[str, str]]:
    """Yield `(text, label)` for each row. Without `notify`, a skipped row gives a warning."""
    hints = Hints(text_columns=[text_column] if text_column else [], label_column=label_column)
    for texts, labels in read_examples([path], hints._replace(encoding=encoding), notify):
        yield from zip(texts, labels, strict=True)


def read_examples(
    paths: Iterable[StrPath], hints: Hints, notify: Notify | None, known: Iterable[Any] = ()
) -> Iterator[Examples]:
    """Yield the rows of the files in batches. A spelling of a `known` label becomes that label."""
    tell = notify or (lambda _: None)
    spellings = Spellings(tell, known)
    for path in paths:
        with open_table(path, hints, tell, live=False) as table:
            skipped = _Skipped(table)
            yield from _examples(table, hints, tell, spellings, skipped)
            for message in skipped.messages():
                (notify or warnings.warn)(message)


def _examples(
    table: Table, hints: Hints, notify: Notify, spellings: Spellings, skipped: "_Skipped"
) -> Iterator[Examples]:
    if not table.columns:
        raise DataError(f"{table.name} is empty. Name a file of labelled texts.")
    text_columns, label = _columns(table, hints, notify, spellings)
    header = table.columns[text_columns.columns[-1]], table.columns[label]
    found = False
    for batch in filter(None, table.batches):
        texts, labels = text_columns.of(batch), _labels(table, batch, label)
        texts, labels = skipped.without(batch, texts, labels, header)
        labels = spellings.merge(labels)
        if len(spellings) > MAX_LABELS:
            raise DataError(
                f"{table.name}: column {table.title(label)} passes the limit of {MAX_LABELS:,} "
                "different labels. If it is the wrong column, use --label-column."
            )
        if texts:
            found = True
            yield texts, labels
    if not found:
        raise DataError(
            f"{table.name} has no row with both a text and a label. "
            + ("Give each label a subfolder." if table.format == "folder" else "Add some.")
        )


def _columns(
    table: Table, hints: Hints, notify: Notify, spellings: Spellings
) -> tuple[TextColumns, int]:
    if len(table.columns) < 2:
        raise DataError(
            f"{table.name} has only one column. Give each row a text and a label, separated by "
            "a comma, a semicolon or a tab."
        )
    named = hints.label_column
    taken = [] if named is None else [roles.named_column(table, named, "--label-column")]
    texts = TextColumns(table, hints.text_columns, notify, taken)
    used = [*texts.columns, *texts.spill]
    label = taken[0] if taken else roles.label_column(table, used, spellings.known)
    if label in texts.columns:
        raise DataError(f"{table.name}: column {table.title(label)} cannot be text and label too.")
    if table.format not in ("fasttext", "folder"):
        notify(f"{table.name}: texts from {texts}, labels from column {table.title(label)}.")
    return texts, label


def _labels(table: Table, batch: Batch, column: int) -> list[str]:
    values = batch.column(column)
    if set(map(type, values)) <= {str}:
        return values
    labels = []
    for value, line in zip(values, batch.lines, strict=True):
        if isinstance(value, list | dict):
            if len(value) > 1 or isinstance(value, dict):
                raise DataError(
                    f"{table.place(line)} has several labels: {as_text(value)[:100]}. "
                    "A classifier gives each text one label, so keep one."
                )
            value = value[0] if value else None
        labels.append(as_text(value))
    return labels


class _Skipped:
    """Leaves out the rows that cannot be used, and keeps count of them."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._counts: dict[str, int] = {}
        self._places: dict[str, list[str]] = {}

    def without(
        self, batch: Batch, texts: list[str], labels: list[str], header: Sequence[str]
    ) -> Examples:
        distinct = set(labels)
        sound = all(map(str.strip, distinct)) and header[1] not in distinct
        if sound and all(texts) and not any(map(str.isspace, texts)):
            return texts, labels
        rows = zip(texts, labels, batch.lines, strict=True)
        kept = [self._keeps(text, label, line, header) for text, label, line in rows]
        return list(compress(texts, kept)), list(compress(labels, kept))

    def _keeps(self, text: str, label: str, line: object, header: Sequence[str]) -> bool:
        if not label.strip():
            reason = "with no label"
        elif not text.strip():
            reason = "with no text"
        elif (text, label) == header:
            reason = "repeating the header"
        else:
            return True
        self._counts[reason] = self._counts.get(reason, 0) + 1
        if self._counts[reason] <= _PLACES_SHOWN:
            self._places.setdefault(reason, []).append(str(line))
        return False

    def messages(self) -> Iterator[str]:
        for reason, count in self._counts.items():
            places = ", ".join(self._places[reason]) + (", ..." if count > _PLACES_SHOWN else "")
            plural = "s" if count > 1 else ""
            yield (
                f"{self._table.name}: skipped {count:,} row{plural} {reason} "
                f"({self._table.unit}{plural} {places})."
            )
