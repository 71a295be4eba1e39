"""Choose the columns of a table that hold the texts and the labels, by name or by content."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from perceptext.errors import DataError
from perceptext.formats.encoding import Notify
from perceptext.formats.grid import joined
from perceptext.formats.names import HEADING, LABEL, TEXT, plain, rank
from perceptext.formats.table import SAMPLE_ROWS, Batch, Hints, Table, as_texts
from perceptext.text.spacing import unspaced_letter

_LONGEST_LABEL = 100
_LISTED = 12
_MADE_UP = re.compile(r"(column_)?\d+")
_COURTESY = re.compile(r"(?i)(mr|mrs|ms|mx|miss|dr|prof|herr|frau|mme|m|sr|sra)\.?")


class TextColumns:
    """The columns that the user names, or the model remembers, or that seem to hold the text."""

    def __init__(
        self, table: Table, hints: Hints, notify: Notify, taken: Sequence[int] = ()
    ) -> None:
        self._table = table
        self._notify = notify
        names = hints.text_columns or _remembered(table, hints.remembered)
        self._named = [named_column(table, name, "--text-column") for name in names]
        self.columns = self._named or [_text_column(table, taken)]
        self.spill = _spill_columns(table, self.columns[-1])
        if set(self.spill) & {*taken, *self.columns}:
            self.spill = []
        self._told = False

    def add_headings(self, taken: Sequence[int], labels: Collection[str]) -> None:
        """Unless the user chose, put a subject or title first. It may not hold the `labels`."""
        if not self._named:
            headings = _heading_columns(self._table, [*self.columns, *taken], labels)
            self.columns = [*headings, *self.columns]

    def names(self) -> list[str]:
        """Return the names for a model to remember: none unless the file itself gave them all."""
        names = [self._table.columns[at].strip() for at in self.columns]
        given = all(name and not _MADE_UP.fullmatch(name) for name in names)
        return names if given and self._table.has_header else []

    def __str__(self) -> str:
        plural = "s" if len(self.columns) > 1 else ""
        return f"column{plural} " + " and ".join(map(self._table.title, self.columns))

    def of(self, batch: Batch) -> list[str]:
        if batch.overflowing:
            self._check_overflow(batch.overflowing[0])
        parts: list[Any] = [as_texts(batch.column(at)) for at in self.columns]
        spill = [batch.column(at) for at in self.spill]
        if any(map(any, spill)):
            rows = list(zip(parts[-1], *spill, strict=True))
            self._tell(next(n for n, row in zip(batch.lines, rows, strict=True) if any(row[1:])))
            parts[-1] = [joined(row, self._table.separator) for row in rows]
        if len(parts) == 1:
            return parts[0]
        return ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)]

    def _check_overflow(self, line: int) -> None:
        width = len(self._table.columns)
        if width - 1 not in (self.columns[-1], *self.spill):
            raise DataError(
                f"{self._table.place(line)}: this row has more than the table's {width} columns. "
                f"Put quote marks around a cell that holds {self._table.separator!r}."
            )
        self._tell(line)

    def _tell(self, line: int) -> None:
        if not self._told:
            self._told = True
            self._notify(
                f"{self._table.place(line)}: the text runs on into unnamed columns. "
                "It was joined up, here and in any later rows."
            )


def _remembered(table: Table, names: Sequence[str]) -> Sequence[str]:
    """A file with only some of a model's columns would be read in part, and so asks the user."""
    present = set(map(plain, table.columns)) if table.has_header else set()
    missing = [name for name in names if plain(name) not in present]
    if 0 < len(missing) < len(names):
        raise DataError(
            f"The model learned from the columns {' and '.join(map(repr, names))}, but "
            f"{table.name} lacks {missing[0]!r}. Choose with --text-column: "
            f"{listed(table, range(len(table.columns)))}."
        )
    return [] if missing else names


def named_column(table: Table, name: str, option: str) -> int:
    """Find the column that the user named, or numbered from 1."""
    everything = range(len(table.columns))
    found = [at for at in everything if table.columns[at] == name] or [
        at for at in everything if plain(table.columns[at]) == plain(name)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        numbers = " or ".join(str(at + 1) for at in found[:_LISTED])
        raise DataError(f"{table.name} has several columns {name!r}. Use {option} {numbers}.")
    if name.isdecimal() and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    raise DataError(
        f"{table.name} has no column {name!r}. Give {option} one of: {listed(table, everything)}."
    )


def _text_column(table: Table, taken: Collection[int] = ()) -> int:
    free = [at for at in range(len(table.columns)) if at not in taken]
    headings = _headings(table, free)
    if named := _best_named(table, [at for at in free if at not in headings], TEXT):
        return _only(table, _filled(table, named) or named, "text")
    free = [at for at in free if rank(table.columns[at], LABEL) < 2]
    if len(table.columns) == len(free) == 1:
        return 0
    worded = [at for at in _in_use(table, free) if _has_words(table, at)]
    varied = [at for at in worded if not _repeats(table, at)] or worded
    sizes = {at: _wordiness(table.sample[at]) for at in varied}
    largest = [at for at in varied if 2 * sizes[at] > max(sizes.values())]
    return _only(table, [at for at in largest if at not in headings] or largest, "text")


def _heading_columns(table: Table, taken: Collection[int], known: Collection[str]) -> list[int]:
    """Return the columns, such as Subject, that belong with the text. `known` are no headings."""
    free = [at for at in range(len(table.columns)) if at not in taken]
    return [at for at in _headings(table, free) if not _holds(table, at, known)]


def find_labels(table: Table, taken: Collection[int], known: Collection[str] = ()) -> int:
    """`known` are the labels of a model, which settle a choice that the names leave open."""
    free = [at for at in range(len(table.columns)) if at not in taken]
    named = _best_named(table, free, LABEL)
    fitting = [at for at in _filled(table, free) if _holds(table, at, known)]
    if named:
        return _only(table, [at for at in named if at in fitting] or named, "label")
    short = [
        at
        for at in _in_use(table, free)
        if max(map(len, table.sample[at])) <= _LONGEST_LABEL and not _is_dates(table, at)
    ]
    repeating = [at for at in short if len(set(_values(table, at))) < len(_values(table, at))]
    likely = [at for at in repeating if _repeats(table, at)]
    if len(table.sample[0]) < SAMPLE_ROWS:  # In a longer file, sorted labels may vary only later.
        likely = [at for at in likely if len(set(table.sample[at])) > 1] or likely
    others = [at for at in short if _has_words(table, at) or len(table.columns) == 2]
    return _only(table, fitting or likely or repeating or others, "label")


def _spill_columns(table: Table, text: int) -> list[int]:
    """Return the columns after the text, if all are unnamed and mostly empty: it spills there."""
    after = range(text + 1, len(table.columns))
    spills = all(_is_stray(table, at) for at in after)
    return list(after) if spills and table.format in ("csv", "workbook") else []


def _best_named(table: Table, columns: list[int], role: tuple[set[str], ...]) -> list[int]:
    ranks = {at: rank(table.columns[at], role) for at in columns}
    best = max(ranks.values(), default=0)
    return [at for at in columns if ranks[at] == best > 0]


def _headings(table: Table, columns: list[int]) -> list[int]:
    """In a long file, a heading that is empty at first may be filled in later."""
    named = [at for at in columns if rank(table.columns[at], HEADING)]
    worded = [at for at in named if _has_words(table, at) or not _values(table, at)]
    return [at for at in worded if not _is_personal_title(table, at)]


def _is_personal_title(table: Table, column: int) -> bool:
    values = _values(table, column)
    courtesy = 2 * sum(_COURTESY.fullmatch(value) is not None for value in values) > len(values)
    return courtesy or "job" in plain(table.columns[column])


def _holds(table: Table, column: int, known: Collection[str]) -> bool:
    labels, values = set(map(plain, known)), _values(table, column)
    return bool(labels) and 2 * sum(plain(value) in labels for value in values) > len(values)


def _values(table: Table, column: int) -> list[str]:
    return [value for value in table.sample[column] if value and not value.isspace()]


def _filled(table: Table, columns: list[int]) -> list[int]:
    return [at for at in columns if _values(table, at)]


def _in_use(table: Table, columns: list[int]) -> list[int]:
    return [at for at in _filled(table, columns) if not _is_stray(table, at)]


def _is_stray(table: Table, column: int) -> bool:
    unnamed = not table.columns[column].strip()
    return unnamed and 2 * len(_values(table, column)) <= len(table.sample[column])


def _repeats(table: Table, column: int) -> bool:
    values = _values(table, column)
    return (
        2 * len(set(values)) <= len(values)
        and max(map(len, values)) <= _LONGEST_LABEL
        and (_wordiness(values) < 4 * len(values))
    )


def _has_words(table: Table, column: int) -> bool:
    text = "".join(value[:100] for value in table.sample[column])
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


def _is_dates(table: Table, column: int) -> bool:
    return min(map(len, _values(table, column))) >= 8 and not _has_words(table, column)


def _wordiness(values: list[str]) -> float:
    """Roughly count the gaps between words, also in the scripts that leave them out."""
    text = "".join(value[:1000].strip() for value in values)
    return text.count(" ") + len(unspaced_letter().findall(text)) / 2 + len(text) / 20


def _only(table: Table, candidates: list[int], role: str) -> int:
    if len(candidates) == 1:
        return candidates[0]
    fault = "several columns could hold" if candidates else "no column seems to hold"
    choices = listed(table, candidates or range(len(table.columns)))
    raise DataError(f"{table.name}: {fault} the {role}. Choose with --{role}-column: {choices}.")


def listed(table: Table, columns: Sequence[int]) -> str:
    examples = [
        table.title(at) + "".join(f" (as in {value[:30]!r})" for value in _values(table, at)[:1])
        for at in columns[:_LISTED]
    ]
    return ", ".join(examples) + (", ..." if len(columns) > _LISTED else "")
