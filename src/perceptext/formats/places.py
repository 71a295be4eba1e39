"""Tell where a labelled text is, as the program that its owner edits it in would."""

from collections.abc import Iterable
from itertools import accumulate
from operator import sub
from typing import Any

from perceptext.formats.labelled import Rows, only
from perceptext.formats.table import Table


class Places:
    """Where each usable row is. A CSV file's are its rows in a spreadsheet, and not its lines."""

    def __init__(self) -> None:
        self.rows: list[tuple[str, str, Any]] = []  # A table's name, a unit, and the number.
        self.from_spreadsheet, self.separator = False, ","  # As a table of them should be.
        self._table: Table | None = None
        self._extra = 0  # Line breaks in the table's earlier cells.
        self._crowded, self._items = False, 0

    def add(self, rows: Rows) -> None:
        table, lines, unit = rows.table, rows.batch.lines, rows.table.unit
        self.from_spreadsheet |= table.from_spreadsheet
        self.separator = ";" if table.separator == ";" else self.separator
        if table is not self._table:
            self._table, self._extra, self._items = table, _breaks(table.columns), 0
            self._crowded = len(set(lines)) == 1 < len(lines)
        if self._crowded:  # As in JSON on one line.
            lines, unit = range(self._items + 1, self._items + len(lines) + 1), "item"
            self._items += len(lines)
        elif table.format == "csv":
            cells = zip(*map(rows.batch.column, range(len(table.columns))), strict=True)
            *before, self._extra = accumulate(map(_breaks, cells), initial=self._extra)
            lines, unit = list(map(sub, lines, before)), "row"
        self.rows += [(table.name, unit, line) for line in only(lines, rows.kept)]

    def name(self, number: int) -> str:
        table, unit, row = self.rows[number]
        alone = self.rows[0][0] == self.rows[-1][0]
        return f"{unit.capitalize()} {row}" if alone else f"{table}, {unit} {row}"


def _breaks(cells: Iterable[str]) -> int:
    return "".join(cells).count("\n")
