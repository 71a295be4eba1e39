"""Write the rows of a table, with columns added, as text, CSV or JSON Lines."""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from operator import contains
from typing import Any, TypeAlias

from perceptext.errors import DataError
from perceptext.formats.cells import decimals, join_rows
from perceptext.formats.names import plain
from perceptext.formats.records import left_open, spelled_in_json
from perceptext.formats.table import Batch, Table

Added: TypeAlias = dict[str, type]  # The name and type of each new column. A float is a share.
Answered: TypeAlias = Iterable[tuple[Batch, list[list[Any]]]]  # Rows, and their new columns.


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
    for _, columns in answered:
        yield _woven(gaps, _spelled(added, columns, _on_one_line))


def as_csv(table: Table, added: Added, answered: Answered, separator: str) -> Iterator[str]:
    names = table.columns if any(table.columns) else table.keys()
    yield join_rows([[name] for name in [*names, *added]], separator)
    for batch, columns in answered:
        check_columns(table, batch)
        own = map(batch.column, range(len(names)))
        yield join_rows([*own, *_spelled(added, columns, str)], separator)


def as_jsonl(table: Table, added: Added, answered: Answered) -> Iterator[str]:
    keys = [] if table.format == "jsonl" else table.keys()
    labels = [f", {_in_json(key)}: " for key in [*keys, *added]]
    gaps = [*(["{" + labels[0][2:]] if keys else ["", labels[0][2:]]), *labels[1:], "}\n"]
    for batch, columns in answered:
        own = [spelled_in_json(batch.column(at)) for at in range(len(keys))]
        new = _spelled(added, columns, _in_json)
        text = _woven(gaps, [*(own or [_opened_objects(table, batch, added)]), *new])
        if not text.isascii():  # Many programs take these for line ends.
            for char in "\x85\u2028\u2029":
                text = text.replace(char, f"\\u{ord(char):04x}") if char in text else text
        yield text


def check_columns(table: Table, batch: Batch) -> None:
    """Refuse to lose a value of JSON whose key came too late to be given a column."""
    if table.format == "jsonl":
        late = set().union(*batch.source.objects).difference(table.columns)
        _refuse_keys(table, batch, late, "Write --format jsonl, or give the first row that key.")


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
        else:
            spellings = {value: spell(value) for value in set(column)}
            spelled.append(list(map(spellings.__getitem__, column)))
    return spelled


def _in_json(value: Any) -> str:
    return spelled_in_json([value])[0]


def _on_one_line(label: Any) -> str:
    return str(label) if str(label).isprintable() else repr(label)


def _woven(gaps: list[str], columns: list[list[str]]) -> str:
    """Join each row's values, with the gaps before, between and after them."""
    period = len(gaps) + len(columns)
    parts = [part for gap in gaps for part in (gap, "")][:period] * len(columns[0])
    for at, column in enumerate(columns):
        parts[2 * at + 1 :: period] = column
    return "".join(parts)
