"""Find where a table starts among the first rows of a file, and whether that row is a header."""

import re
from collections import Counter
from statistics import median_low

from perceptext.formats.cells import column_of
from perceptext.formats.names import LABEL, TEXT, is_known, plain, rank
from perceptext.formats.table import Hints

MAX_TITLE_ROWS = 30
_NUMBER = re.compile(r"\s*[+-]?\d[\d.,:/TZ +-]*\s*")  # Dates and times too.
_NAME = re.compile(r"[\w#:./()-]{1,30}( [\w#./()-]{1,30}){0,2}(?<!\.)")
_ENOUGH_ROWS = 20


def find(rows: list[list[str]], hints: Hints) -> tuple[int, bool]:
    """Return the position of the table's first row among `rows`, and whether it is a header."""
    if hints.header is False:
        return 0, False
    asked = {plain(name) for name in hints.columns if not name.isdecimal()}
    heads = rows[:MAX_TITLE_ROWS]
    for at, row in enumerate(heads):
        if asked and asked <= set(map(plain, row)) and len(row) >= min(2, width_of(rows)):
            return at, True
    for at, row in enumerate(heads):
        if _names_both_roles(row) and not _recurs(row, rows[at + 1 :]):
            return at, True
    usual = median_low(map(_filled, rows))
    top = next((at for at, row in enumerate(heads) if not _is_title(row, usual)), 0)
    if usual == 1:  # With one column, only a name tells a title or a header from a text.
        top = next((at for at, row in enumerate(heads[:5]) if _names_text(row)), 0)
    return top, bool(hints.header) or _is_header(rows[top], rows[top + 1 :])


def width_of(rows: list[list[str]], share: float = 0.9) -> int:
    """Return the number of cells that at least that share of the rows reach, remarks aside."""
    widths = sorted(map(len, rows))
    if 3 * widths.count(1) < len(widths):
        widths = widths[widths.count(1) :]
    return widths[int(len(widths) * (1 - share))] if widths else 0


def _is_number(cell: str) -> bool:
    return len(cell) <= 40 and _NUMBER.fullmatch(cell) is not None


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _names_text(row: list[str]) -> bool:
    return any(rank(cell, TEXT) > 1 for cell in row)


def _names_both_roles(row: list[str]) -> bool:
    return _names_text(row) and any(rank(cell, LABEL) > 1 for cell in row)


def _is_title(row: list[str], usual: int) -> bool:
    if len(row) > 1 and _names_text(row):
        return False
    return 2 * _filled(row) <= usual or row[0].rstrip().endswith(":")


def _recurs(row: list[str], below: list[list[str]]) -> bool:
    """Say whether a cell comes again in its column, as a label does and a name does not."""
    below = [other for other in below if other != row]  # Joined files repeat their header.
    return any(
        plain(cell) in {plain(other) for other in column_of(below, at) if len(other) <= 80}
        for at, cell in enumerate(row[:100])
        if cell.strip() and len(cell) <= 80 and rank(cell, TEXT) < 3
    )


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    if len(cells) > 1 and cells == [str(at) for at in range(len(cells))]:
        return True  # What pandas calls columns that have no names.
    if _names_text(row) and len(cells) == 1:
        return True
    if _recurs(row, below) or any(map(_is_number, cells)):
        return False
    if any(map(is_known, cells)):
        return True
    if width_of([row, *below]) < 2:
        return len(row) == 1 and bool(rank(row[0], TEXT)) and " " not in row[0]
    columns = [Counter(filter(None, column_of(below, at))) for at in range(min(len(row), 100))]
    return _look_like_names(cells) or any(
        all(map(_is_number, values)) or (len(below) >= _ENOUGH_ROWS and min(values.values()) > 1)
        for cell, values in zip(row, columns, strict=False)
        if cell.strip() and values
    )


def _look_like_names(cells: list[str]) -> bool:
    """Names are short, and are either single words or all capitalised."""
    styled = all(" " not in cell for cell in cells) or all(cell[0].isupper() for cell in cells)
    return styled and all(map(_NAME.fullmatch, cells))
