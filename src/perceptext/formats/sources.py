"""Open a file or folder of texts as a table, telling its format by its contents."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, NamedTuple
lazy import tempfile

from perceptext.engine.files import StrPath
from perceptext.formats import delimited, documents, fasttext, opening
from perceptext.formats.encoding import Blocks, Notify, choose_encoding, decode
from perceptext.formats.grid import table_of
from perceptext.formats.lines import Passage, whole_lines, with_opening
from perceptext.formats.table import Batch, Hints, Table
lazy from perceptext.formats.folder import is_parquet, read_folder, table_parts
lazy from perceptext.formats.parquet import read_parquet, read_parts
lazy from perceptext.formats.workbook import read_workbook

_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1\x15"
_TABLE_SUFFIXES = {"csv", "tsv", "tab"}


class Text(NamedTuple):
    """A text file whose format is yet to be told. `passages` include its `start`."""

    name: str
    encoding: str
    start: Passage
    passages: Iterator[Passage | None]


def open_tables(path: StrPath, hints: Hints, notify: Notify, *, live: bool) -> Iterator[Table]:
    """Yield the table in a file, or in standard input for "-", or the tables of a folder.

    Each is open until the next is asked for. A `live` table is one to be answered: it reports
    stalls, and may be plain lines of text.
    """
    for source in open_sources(path, hints, notify, live=live):
        yield _text_table(source, hints, notify, live) if isinstance(source, Text) else source


def open_sources(
    path: StrPath, hints: Hints, notify: Notify, *, live: bool
) -> Iterator[Table | Text]:
    """Like `open_tables`, but leave a text file as it is."""
    name = os.fspath(path)
    if name == "-" or not os.path.isdir(name):
        yield from _open_file(name, hints, notify, live)
        return
    parts = table_parts(name, notify)
    if not parts:
        yield read_folder(name, hints.encoding, notify)
    elif is_parquet(parts[0]):
        yield read_parts(name, parts)
    else:
        for part in filter(os.path.getsize, parts):
            yield from _open_file(part, hints, notify, live)


def _open_file(path: str, hints: Hints, notify: Notify, live: bool) -> Iterator[Table | Text]:
    name = opening.name_of(path)
    with ExitStack() as stack:
        blocks = opening.read_blocks(path, stalls=live)
        stack.callback(blocks.close)
        first = next(blocks, None) or b""
        everything = chain([first] if first else [], blocks)
        if first.startswith(_WORKBOOKS):
            yield read_workbook(_seekable(path, first, everything, stack), name, hints, notify)
        elif first.startswith(_PARQUET):
            yield read_parquet(_seekable(path, first, everything, stack), name)
        else:
            encoding, data = choose_encoding(everything, name, hints.encoding, notify)
            passages = whole_lines(decode(data, name, encoding), name)
            yield Text(name, encoding, *with_opening(passages))


def read_lines(path: StrPath, encoding: str | None, notify: Notify) -> Table:
    name = opening.name_of(path)
    return _lines_table(whole_lines(opening.read_chunks(path, encoding, notify), name), name)


def _lines_table(blocks: Iterator[Passage | None], name: str) -> Table:
    """Return a table of one column, with a row for every line, even a blank one."""
    return Table(name, "lines", ["text"], [[]], map(_lines_batch, blocks), whole=True)


def _lines_batch(block: Passage | None) -> Batch | None:
    if block is None:
        return None
    lines = block.lines()
    return Batch([lines].__getitem__, range(block.line, block.line + len(lines)))


def _text_table(text: Text, hints: Hints, notify: Notify, live: bool) -> Table:
    name, _, start, blocks = text
    if documents.looks_like_json(start):
        return documents.read_json(start, blocks, name, hints, notify)
    separator, plainly = delimited.find_separator(start)
    if fasttext.looks_like_fasttext(start) and not delimited.opens_with_names(start, separator):
        return fasttext.read_fasttext(start, blocks, name)
    meant = plainly or hints.columns or hints.header or _TABLE_SUFFIXES & opening.suffixes_of(name)
    if live and not (meant or delimited.has_columns(start, separator, hints.remembered)):
        return _lines_table(blocks, name)
    return delimited_table(text, separator, hints, notify)


def delimited_table(text: Text, separator: str, hints: Hints, notify: Notify) -> Table:
    empty = Table(text.name, "csv", [], [], iter(()), separator, text.encoding != "utf-8")
    rows = delimited.read_rows(text.passages, text.name, separator)
    return table_of(empty._replace(whole=True), rows, hints, notify)


def _seekable(path: StrPath, first: bytes, blocks: Blocks, stack: ExitStack) -> IO[bytes]:
    """Return the file itself, or a copy of its contents if it is a pipe or is compressed."""
    if os.fspath(path) != "-" and os.path.isfile(path):
        file = stack.enter_context(open(path, "rb"))  # noqa: SIM115
        if file.read(len(first)) == first:
            file.seek(0)
            return file
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    copy.writelines(filter(None, blocks))
    copy.seek(0)
    return copy
