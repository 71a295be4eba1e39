"""Make a table out of rows of cells as people lay them out, under titles and with gaps."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from statistics import median_low
from typing import NamedTuple

from perceptext.formats.cells import column_of, is_blank, misfits
from perceptext.formats.encoding import Notify
from perceptext.formats.names import (
    LABEL,
    TEXT,
    WORDS,
    first_named,
    is_known,
    names_words_and_tags,
    plain,
    rank,
)
from perceptext.formats.table import SAMPLE_ROWS, Batch, Hints, Table, sample_of

_SAMPLE_CHARACTERS = 1 << 21
_BATCH_CELLS = 1 << 18


class Rows(NamedTuple):
    cells: list[list[str]]
    lines: Sequence[int]


def table_of(empty: Table, rows: Iterator[Rows | None], hints: Hints, notify: Notify) -> Table:
    """Fill in the columns, the sample and the batches of the table `empty`."""
    opening, rows = _opening(rows)
    filled = [at for at, row in enumerate(opening.cells) if not is_blank(row)][:SAMPLE_ROWS]
    if not filled:
        return empty
    sample = [opening.cells[at] for at in filled]
    top, headed = _find_header(sample, hints)
    if top:
        notify(
            f"{empty.name}: the table starts at {empty.unit} {opening.lines[filled[top]]}. "
            "What is above it was taken for a title."
        )
    body = sample[top + headed :]
    columns = sample[top] if headed else [""] * _width_of(body)
    if headed and empty.format == "csv" and len(columns) < _width_of(body, share=1.0):
        columns = _with_unnamed(columns, body)
    start = filled[top] + headed
    table = empty._replace(columns=columns, whole=empty.whole and not top)
    rest = chain([Rows(opening.cells[start:], opening.lines[start:])], rows)
    first = Batch(partial(column_of, body), range(len(body)))
    return table._replace(sample=sample_of(first, len(columns)), batches=_batches(table, rest))


def _with_unnamed(columns: list[str], body: list[list[str]]) -> list[str]:
    """R names no column for its row numbers, so its header is one cell short on the left."""
    numbered = all(len(row) == len(columns) + 1 and row[0].isdecimal() for row in body)
    return ["", *columns] if numbered and len({row[0] for row in body}) == len(body) else columns


def _opening(rows: Iterator[Rows | None]) -> tuple[Rows, Iterator[Rows | None]]:
    cells: list[list[str]] = []
    lines: list[int] = []
    size = 0
    for some in rows:
        if some is None:
            if cells:
                return Rows(cells, lines), chain([None], rows)
            continue
        for row, line in zip(*some, strict=True):
            if not is_blank(row) or (cells and len(row) == 1):
                cells.append(row)
                lines.append(line)
                size += sum(map(len, row)) + len(row)
        if len(cells) >= SAMPLE_ROWS or size >= _SAMPLE_CHARACTERS:
            break
    return Rows(cells, lines), rows


def _batches(table: Table, rows: Iterator[Rows | None]) -> Iterator[Batch | None]:
    step = max(1, _BATCH_CELLS // len(table.columns))
    for some in rows:
        if some is None:
            yield None
            continue
        for start in range(0, len(some.lines), step):
            yield _batch(table, some.cells[start : start + step], some.lines[start : start + step])


def _batch(table: Table, cells: list[list[str]], lines: Sequence[int]) -> Batch:
    """Drop the blank rows. Cells past the last column join it."""
    width = len(table.columns)
    blank, overflowing = set(), []
    for at in misfits(cells, width):
        row = cells[at]
        if is_blank(row) and not len(row) == width == 1:  # That is an empty text.
            blank.add(at)
        elif not is_blank(row[width:]):
            cells[at] = [*row[: width - 1], joined(row[width - 1 :], table.separator)]
            overflowing.append(lines[at])
    if blank:
        kept = [at for at in range(len(cells)) if at not in blank]
        cells, lines = [cells[at] for at in kept], [lines[at] for at in kept]
    return Batch(partial(column_of, cells), lines, overflowing=overflowing)


def joined(cells: Sequence[str], separator: str) -> str:
    """Put together a text that was split at its separators."""
    stop = len(cells)
    while stop > 1 and not cells[stop - 1]:
        stop -= 1
    return separator.join(cells[:stop])


MAX_TITLE_ROWS = 30
_NUMBER = re.compile(r"\s*[+-]?\d[\d.,:/TZ +-]*\s*")  # Dates and times too.
_NAME = re.compile(r"[\w#:./()-]{1,30}( [\w#./()-]{1,30}){0,2}(?<!\.)")
_SPAN_TAG = re.compile(r"O|[BISU]-[A-Za-z_]+")
_ENOUGH_ROWS = 20


def _find_header(rows: list[list[str]], hints: Hints) -> tuple[int, bool]:
    """Return the position of the table's first row among `rows`, and whether it is a header."""
    if hints.header is False:
        return 0, False
    asked = {plain(name) for name in (*hints.texts, *hints.columns) if not name.isdecimal()}
    heads = rows[:MAX_TITLE_ROWS]
    for at, row in enumerate(heads):
        if asked and asked <= set(map(plain, row)) and len(row) >= min(2, _width_of(rows)):
            return at, True
    for at, row in enumerate(heads):
        if _names_both_roles(row) and not _recurs(row, rows[at + 1 :]):
            return at, True
        if names_words_and_tags(row) and not _is_labelled_word(row, rows[at + 1 :]):
            return at, True
    usual = median_low(map(_filled, rows))
    top = next((at for at, row in enumerate(heads) if not _is_title(row, usual)), 0)
    if usual == 1:  # With one column, only a name tells a title or a header from a text.
        if asked & set(map(plain, rows[0])):
            return 0, True
        top = next((at for at, row in enumerate(heads[:5]) if _names_text(row)), 0)
    return top, bool(hints.header) or _is_header(rows[top], rows[top + 1 :])


def _width_of(rows: list[list[str]], share: float = 0.9) -> int:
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


def _is_labelled_word(row: list[str], below: list[list[str]]) -> bool:
    """Tell the text "form" with the label "pos" from a header. Only a word may come again."""
    others = [cell if first_named([cell], [0], WORDS) is None else "" for cell in row]
    return _recurs(others, [other for other in below if other != row])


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
    if any(map(_SPAN_TAG.fullmatch, cells)):
        return False
    if _width_of([row, *below]) < 2:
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
