"""Decide whether a result may be written where the user asks, and write it there.

Files are compared by identity, so a link, another spelling or a redirected stream hides nothing.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import BinaryIO

from perceptext.cli.console import counted
from perceptext.engine.files import descriptor_of, is_stream, replacing
from perceptext.errors import DataError
lazy from perceptext.formats.folder import files_in

STANDARD = "-"  # Standard input or output, as the place of a file.
_UNWRITABLE = {".xlsx", ".xls", ".ods", ".gz", ".bz2", ".xz", ".zip", ".zst"}
_Identity = tuple[int, int] | str


def is_stdout(path: str) -> bool:
    return path == STANDARD or descriptor_of(path) == 1


def is_streamed(path: str) -> bool:
    return path == STANDARD or is_stream(path)


def opened(path: str) -> AbstractContextManager[BinaryIO]:
    """Return standard output, or a file that takes the place of `path` only if all goes well."""
    return nullcontext(sys.stdout.buffer) if is_stdout(path) else replacing(path)


def write_all(pieces: Iterable[str | bytes], path: str) -> None:
    """Write UTF-8, passing on each piece at once, since a program may be waiting for it."""
    with opened(path) as file:
        for piece in pieces:
            data = memoryview(
                piece.encode("utf-8", "backslashreplace") if isinstance(piece, str) else piece
            )
            while data:  # Under `python -u` there is no buffer, and a write may be partial.
                data = data[file.write(data) or 0 :]
            file.flush()


def write_counted(pieces: Iterator[str | bytes], path: str) -> None:
    """Show how much has been written, unless it goes to the terminal itself."""
    write_all(pieces if is_stdout(path) and sys.stdout.isatty() else counted(pieces, "bytes"), path)


def suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def check_suffix(path: str, writable: str, *others: str) -> None:
    """Refuse a name that promises a format which the command does not write."""
    if suffix(path) in (*_UNWRITABLE, *others):
        raise DataError(f"Cannot write a {suffix(path)} file. Name a {writable}.")


def check(
    path: str, inputs: Iterable[str | None], *, kept: bool = False, binary: bool = False
) -> None:
    """Fail now, rather than after the work, if `path` cannot be written or would cost an input.

    `inputs` are files and folders that the command reads. Where all that they hold is `kept` in
    the result, it may replace one of them, but never be added to one while that is being read.
    """
    harmless = kept and not is_streamed(path)
    if fault := (None if harmless else _loss(path, inputs)) or _obstacle(path, binary):
        name = "to standard output" if path == STANDARD else path
        raise DataError(f"Cannot write {name}: {fault}. Name another file.")


def same_file(path: str, other: str) -> bool:
    identity = _identity(path, 1)
    return identity is not None and identity == _identity(other, 0)


def _loss(path: str, inputs: Iterable[str | None]) -> str | None:
    target = _identity(path, 1)
    for given in filter(None, inputs) if target else ():
        for file in _files_of(given) if isinstance(target, tuple) else [given]:
            if _identity(file, 0) == target:
                alias = "standard input" if file == STANDARD else file
                return "the command also reads it" + ("" if file == path else f", as {alias}")
    return None


def _files_of(path: str) -> Iterator[str]:
    if path == STANDARD or not os.path.isdir(path):
        yield path
    else:
        yield from (os.path.join(path, *parts) for parts in files_in(path))


def _identity(path: str, descriptor: int) -> _Identity | None:
    """Return what tells a file from all others. A terminal or a pipe stores nothing to lose."""
    try:
        status = os.stat(descriptor if path == STANDARD else path)
    except OSError:
        return None if path == STANDARD else os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _obstacle(path: str, binary: bool) -> str | None:
    if is_stdout(path):
        return "it is a terminal, and this is not text" if binary and sys.stdout.isatty() else None
    if os.path.isdir(path) or not os.path.basename(path):
        return "it is a folder"
    if is_stream(path):
        return None
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        return f"there is no folder {os.path.dirname(path)}"
    if os.path.exists(path) and not os.access(path, os.W_OK):
        return "it is read-only"
    with suppress(_Trial), replacing(path):
        raise _Trial
    return None


class _Trial(Exception):
    """Abandons a file that was opened only to see that it could be."""
