"""Read one sheet of an Excel or OpenDocument workbook as a table."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from perceptext.errors import DataError
from perceptext.formats.grid import Rows, table_of
from perceptext.formats.names import TEXT, plain, rank
from perceptext.formats.opening import Notify
from perceptext.formats.table import SAMPLE_ROWS, Hints, Table, as_text


def read_workbook(file: IO[bytes], name: str, hints: Hints, notify: Notify) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = {title: book.get_sheet_by_name(title) for title in _titles(book, name, hints)}
    except (CalamineError, OSError) as error:
        raise DataError(
            f"{name} cannot be read as a workbook ({error}). Save it again as xlsx or CSV."
        ) from None
    title = _choose(sheets, name, hints)
    if len(book.sheet_names) > 1 and hints.sheet is None:
        notify(f"{name}: read the sheet {title!r}. For another, use --sheet.")
    return _table(sheets[title], name, hints, notify)


def _titles(book: CalamineWorkbook, name: str, hints: Hints) -> list[str]:
    if hints.sheet is None:
        sheets = book.sheets_metadata
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    titles = [title for title in book.sheet_names if plain(title) == plain(hints.sheet)]
    if not titles:
        listed = ", ".join(map(repr, book.sheet_names))
        raise DataError(f"{name} has no sheet {hints.sheet!r}. Give --sheet one of: {listed}.")
    return titles


def _choose(sheets: dict[str, CalamineSheet], name: str, hints: Hints) -> str:
    """Take the only sheet with the columns that we need, or else the only one with a table."""
    if not sheets:
        raise DataError(f"{name} has no visible sheet. Name one with --sheet.")
    scores = {title: _score(sheet, hints) for title, sheet in sheets.items()}
    best = [title for title in sheets if scores[title] == max(scores.values())]
    if len(best) > 1 and any(scores[best[0]]):
        listed = ", ".join(map(repr, best))
        raise DataError(
            f"{name}: several sheets could hold the texts. Choose with --sheet: {listed}."
        )
    return best[0]


def _score(sheet: CalamineSheet, hints: Hints) -> tuple[bool, ...]:
    columns = _table(sheet, "", hints, lambda _: None).columns
    asked = set(map(plain, hints.columns))
    named = bool(asked) and asked <= set(map(plain, columns))
    has_text = any(rank(column, TEXT) for column in columns)
    return named, has_text, len(columns) > 1 and sheet.height > 1, bool(columns)


def _table(sheet: CalamineSheet, name: str, hints: Hints, notify: Notify) -> Table:
    empty = Table(name, "workbook", [], [], iter(()), from_spreadsheet=True)
    return table_of(empty, _rows(sheet), hints, notify)


def _rows(sheet: CalamineSheet) -> Iterator[Rows]:
    rows = sheet.iter_rows() if sheet.start else iter(())
    line = 1
    while some := list(islice(rows, SAMPLE_ROWS)):
        cells = [[cell if type(cell) is str else _spelled(cell) for cell in row] for row in some]
        yield Rows(cells, range(line, line + len(cells)))
        line += len(cells)


def _spelled(cell: Any) -> str:
    return str(cell).upper() if isinstance(cell, bool) else as_text(cell)
