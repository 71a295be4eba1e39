"""Choose the columns that hold a table's labels, which with several labels may be several."""

import re
from collections.abc import Collection, Sequence
from itertools import compress

from perceptext.errors import DataError
from perceptext.formats.names import LABEL, plain, rank
from perceptext.formats.roles import find_labels
from perceptext.formats.table import Batch, Table, as_text, as_texts

BLANK = "[ ]"  # What an empty cell of several labels is read as.
_ON, _OFF = {"1", "1.0", "true", "yes", "x"}, {"0", "0.0", "false", "no", ""}
_NUMBERED = re.compile(r"[\W_]*\d+\Z")


class LabelColumns:
    """One column; or numbered ones, with a label each; or `flags`, each named for its label."""

    def __init__(
        self,
        table: Table,
        named: list[int],
        used: Collection[int],
        known: Collection[str],
        several: bool,
    ) -> None:
        self._table = table
        free = [at for at in range(len(table.columns)) if at not in used]
        flags = [at for at in named or free if several and self._is_flag(at)]
        others = named or [at for at in free if rank(table.columns[at], LABEL)]
        self.flags = len(flags) > 1 and set(others) <= set(flags)
        if self.flags or named:
            self.columns = named or flags
        else:
            self.columns = (several and self._numbered(free)) or [find_labels(table, used, known)]

    def _is_flag(self, column: int) -> bool:
        values = set(map(plain, self._table.sample[column]))
        return bool(self._table.columns[column].strip()) and {""} != values <= _ON | _OFF

    def _numbered(self, free: Sequence[int]) -> list[int]:
        stems = {at: _NUMBERED.sub("", self._table.columns[at]) for at in free}
        found = [at for at in free if rank(stems[at], LABEL)]
        return found if len(found) > 1 and len({plain(stems[at]) for at in found}) == 1 else []

    def __str__(self) -> str:
        plural = "s" if len(self.columns) > 1 else ""
        return f"column{plural} " + ", ".join(map(self._table.title, self.columns))

    def cells(self, batch: Batch) -> list[str]:
        """Return one cell for each row that spells all its labels."""
        columns = [as_texts(batch.column(at)) for at in self.columns]
        if len(columns) == 1:
            return [cell if cell.strip() else BLANK for cell in columns[0]]
        rows = zip(*columns, strict=True)
        if not self.flags:
            return [as_text([*filter(str.strip, row)] or BLANK) for row in rows]
        names = [self._table.columns[at] for at in self.columns]
        lines = zip(rows, batch.lines, strict=True)
        return [as_text([*compress(names, self._ons(row, line))]) for row, line in lines]

    def _ons(self, row: Sequence[str], line: object) -> list[bool]:
        values = list(map(plain, row))
        for value in set(values) - _ON - _OFF:
            raise DataError(f"{self._table.place(line)}: {value[:20]!r} is no flag. Give 1 or 0.")
        return [value in _ON for value in values]
