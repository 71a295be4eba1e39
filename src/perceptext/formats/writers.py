"""Write the rows of a table, with columns added, as text, CSV or JSON Lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from operator import contains
from typing import Any, get_args

from perceptext.errors import DataError
from perceptext.formats.cells import decimals, join_rows
from perceptext.formats.names import plain
from perceptext.formats.records import left_open, spelled_in_json
from perceptext.formats.table import Batch, Table, as_text
from perceptext.text import printable

# The name and type of each new column. A float is a share, and a type may be a `list` of another.
type Added = dict[str, Any]
# Rows, with the table that they come from and their new columns. The first table sets the columns.
type Answered = Iterable[tuple[Table, Batch, list[list[Any]]]]


def free_names(table: Table, added: Added) -> Added:
    """Rename the new columns that would clash with the table's own."""
    taken = set(map(plain, table.columns))
    names = {}
    for name, kind in added.items():
        free, number = name, 1
        while free in taken:
            free = f"predicted_{name}" if number == 1 else f"predicted{number}_{name}"
            number += 1
        names[free] = kind
    return names


def as_lines(added: Added, answered: Answered) -> Iterator[str]:
    """Yield the new columns alone, separated by tabs."""
    gaps = ["", *["\t"] * (len(added) - 1), "\n"]
    for _, _, columns in answered:
        yield _woven(gaps, _spelled(added, columns, printable))


def as_csv(first: Table, added: Added, answered: Answered, separator: str) -> Iterator[str]:
    names = first.columns if any(first.columns) else first.keys()
    yield join_rows([[name] for name in [*names, *added]], separator)
    for table, batch, columns in answered:
        own = own_columns(first, table, batch)
        yield join_rows([*own, *_spelled(added, columns, str)], separator)


def as_jsonl(added: Added, answered: Answered) -> Iterator[str]:
    for table, batch, columns in answered:
        keys = [] if table.format == "jsonl" else table.keys()
        for key in added.keys() & keys:
            raise DataError(f"{table.name} already has a column {key!r}. Name that file first.")
        labels = [f", {_in_json(key)}: " for key in [*keys, *added]]
        gaps = [*(["{" + labels[0][2:]] if keys else ["", labels[0][2:]]), *labels[1:], "}\n"]
        own = [spelled_in_json(batch.column(at)) for at in range(len(keys))]
        new = _spelled(added, columns, _in_json)
        text = _woven(gaps, [*(own or [_opened_objects(table, batch, added)]), *new])
        if not text.isascii():  # Many programs take these for line ends.
            for char in "\x85\u2028\u2029":
                text = text.replace(char, f"\\u{ord(char):04x}") if char in text else text
        yield text


def own_columns(first: Table, table: Table, batch: Batch) -> list[list[Any]]:
    """Return a batch's values under the columns of `first`. Refuse to lose one that has none."""
    if table.format == "jsonl":
        late = set().union(*batch.source.objects).difference(table.columns)
        _refuse_keys(table, batch, late, "Write --format jsonl, or give the first row that key.")
    gap = [None] * len(batch.lines)
    return [gap if at is None else batch.column(at) for at in places(first, table)]


def places(first: Table, table: Table) -> Sequence[int | None]:
    """Return where `table` has each column of `first`."""
    if table.columns == first.columns:
        return range(len(first.columns))
    found = {plain(key): at for at, key in enumerate(table.keys())}
    chosen = [found.pop(plain(key), None) for key in first.keys()]  # noqa: SIM118
    for at in sorted(set(range(len(table.columns))).difference(chosen)):
        raise DataError(
            f"{table.name} has a column {table.title(at)} that {first.name} lacks. "
            "Label it by itself, or write --format jsonl."
        )
    return chosen


def _opened_objects(table: Table, batch: Batch, added: Added) -> list[str]:
    clashes = {key for key in added if any(map(contains, batch.source.objects, repeat(key)))}
    _refuse_keys(table, batch, clashes, "Rename it, or give the first row that key.")
    return left_open(batch.source)


def _refuse_keys(table: Table, batch: Batch, keys: set[str], remedy: str) -> None:
    for record, line in zip(batch.source.objects if keys else (), batch.lines, strict=False):
        for key in keys.intersection(record):
            raise DataError(f"{table.place(line)}: the first rows lack the key {key!r}. {remedy}")


def _spelled(added: Added, columns: list[list[Any]], spell: Callable[[Any], str]) -> list[Any]:
    """Spell the new columns. One that is not of floats has few values, so each is spelled once."""
    spelled = []
    for kind, column in zip(added.values(), columns, strict=True):
        if kind is float:
            spelled.append(decimals(column))
        elif inner := get_args(kind):
            flat = iter(_spelled({"": inner[0]}, [[*chain(*column)]], spell)[0])
            join = _json_list if spell is _in_json else joined
            spelled.append([join(islice(flat, len(values))) for values in column])
        else:
            spellings = {value: spell(value) for value in set(column)}
            spelled.append(list(map(spellings.__getitem__, column)))
    return spelled


def _in_json(value: object) -> str:
    return spelled_in_json([value])[0]


def joined(labels: Iterable[object]) -> str:
    """Spell a list for a cell, so that it is read back as it was."""
    names = list(map(str, labels))
    return as_text(names) if any("|" in name for name in names) else "|".join(names)


def _json_list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _woven(gaps: list[str], columns: list[list[str]]) -> str:
    """Join each row's values, with the gaps before, between and after them."""
    period = len(gaps) + len(columns)
    parts = [part for gap in gaps for part in (gap, "")][:period] * len(columns[0])
    for at, column in enumerate(columns):
        parts[2 * at + 1 :: period] = column
    return "".join(parts)
