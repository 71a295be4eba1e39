"""Read one sheet of an Excel or OpenDocument workbook as a table."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cache, partial
from itertools import islice
from typing import IO, Any, NamedTuple

import python_calamine as calamine
from python_calamine import CalamineSheet, CalamineWorkbook

from perceptext.errors import DataError
from perceptext.formats.encoding import Notify
from perceptext.formats.grid import Rows, table_of
from perceptext.formats.names import TEXT, plain, rank
from perceptext.formats.table import SAMPLE_ROWS, Hints, Table, as_text

_STYLES = "xl/styles.xml"
_DURATION_STYLE = re.compile(rb'(numFmtId=")46"|(formatCode=")[^"]*\[(?:h+|m+|s+)\][^"]*"', re.I)


class _Sheet(NamedTuple):
    cells: CalamineSheet
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # The corners of each range.
    unstyled: Callable[[], list[list[Any]]]  # Gives the rows with each duration as a number.


def read_workbook(file: IO[bytes], name: str, hints: Hints, notify: Notify) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = {title: _load(book, title, file) for title in _titles(book, name, hints)}
    except (calamine.CalamineError, OSError) as error:
        raise DataError(
            f"{name} cannot be read as a workbook ({error}). Save it again as xlsx or CSV."
        ) from None
    title = _choose(sheets, name, hints)
    if len(book.sheet_names) > 1 and hints.sheet is None:
        notify(f"{name}: read the sheet {title!r}. For another, use --sheet.")
    return _table(sheets[title], name, hints, notify)


def _titles(book: CalamineWorkbook, name: str, hints: Hints) -> list[str]:
    if hints.sheet is None:
        usual = calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible
        return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == usual]
    titles = [title for title in book.sheet_names if plain(title) == plain(hints.sheet)]
    if not titles:
        listed = ", ".join(map(repr, book.sheet_names))
        raise DataError(f"{name} has no sheet {hints.sheet!r}. Give --sheet one of: {listed}.")
    return titles


def _load(book: CalamineWorkbook, title: str, file: IO[bytes]) -> _Sheet:
    unstyled = cache(partial(_without_durations, file, title))
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return _Sheet(book.get_sheet_by_name(title, load_merged_cells=False), [], unstyled)
    return _Sheet(sheet, sheet.merged_cell_ranges, unstyled)


def _without_durations(file: IO[bytes], title: str) -> list[list[Any]]:
    """Calamine cannot give a row that has a number too large for its style, such as [h]:mm."""
    copy = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy, "w") as new:
        new.writestr(_STYLES, _DURATION_STYLE.sub(rb'\1\g<2>0"', old.read(_STYLES)))
        for member in set(old.namelist()) - {_STYLES}:
            new.writestr(member, old.read(member))
    copy.seek(0)
    sheet = CalamineWorkbook.from_filelike(copy).get_sheet_by_name(title, load_merged_cells=False)
    return list(sheet.iter_rows(preserve_errors=True))


def _choose(sheets: dict[str, _Sheet], name: str, hints: Hints) -> str:
    """Take the only sheet with the columns that we need, or else the only one with a table."""
    if not sheets:
        raise DataError(f"{name} has no visible sheet. Name one with --sheet.")
    scores = {title: _score(sheet, name, hints) for title, sheet in sheets.items()}
    best = [title for title in sheets if scores[title] == max(scores.values())]
    if len(best) > 1 and any(scores[best[0]]):
        listed = ", ".join(map(repr, best))
        raise DataError(
            f"{name}: several sheets could hold the texts. Choose with --sheet: {listed}."
        )
    return best[0]


def _score(sheet: _Sheet, name: str, hints: Hints) -> tuple[bool, ...]:
    columns = _table(sheet, name, hints, lambda _: None).columns
    asked = set(map(plain, (*hints.texts, *hints.columns)))
    named = bool(asked) and asked <= set(map(plain, columns))
    has_text = any(rank(column, TEXT) for column in columns)
    return named, has_text, len(columns) > 1 and sheet.cells.height > 1, bool(columns)


def _table(sheet: _Sheet, name: str, hints: Hints, notify: Notify) -> Table:
    empty = Table(name, "workbook", [], [], iter(()), from_spreadsheet=True, unit="row")
    return table_of(empty, _rows(sheet, name), hints, notify)


def _rows(sheet: _Sheet, name: str) -> Iterator[Rows]:
    rows = _filled_down(sheet, name)
    line = 1
    while cells := list(islice(rows, SAMPLE_ROWS)):
        yield Rows(cells, range(line, line + len(cells)))
        line += len(cells)


def _filled_down(sheet: _Sheet, name: str) -> Iterator[list[str]]:
    """Yield the rows. A cell that is merged down several, such as a label, counts in each."""
    if sheet.cells.start is None:
        return
    waiting = sorted(sheet.merged, reverse=True)
    spans: list[tuple[int, int, str]] = []  # Each one's column, last row and value.
    for number, values in enumerate(_values(sheet, name)):
        row = [cell if type(cell) is str else _spelled(cell) for cell in values]
        spans = [span for span in spans if number <= span[1]]
        for column, _, value in spans if any(row) else ():
            row[column] = value
        while waiting and waiting[-1][0][0] <= number:
            (_, left), (bottom, _) = waiting.pop()
            column = left - sheet.cells.start[1]
            if 0 <= column < len(row):
                spans.append((column, bottom, row[column]))
        yield row


def _values(sheet: _Sheet, name: str) -> Iterator[list[Any]]:
    rows: Iterator[list[Any]] = sheet.cells.iter_rows(preserve_errors=True)
    for number in range(sheet.cells.total_height + 1):
        try:
            try:
                values = next(rows)
            except OverflowError:
                values = sheet.unstyled()[number]
        except KeyboardInterrupt, SystemExit, MemoryError:
            raise
        except BaseException as error:  # A panic in calamine is not an Exception.
            raise DataError(
                f"{name}, row {number + 1}: a number is too large for its format of date or time. "
                "Give that cell the format General."
            ) from error
        yield values


def _spelled(cell: object) -> str:
    """Spell a cell as the spreadsheet shows it."""
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        sign = "-" if cell.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{'0' * (seconds < 10)}{seconds:g}"
    return str(cell).upper() if isinstance(cell, bool) else as_text(cell)
