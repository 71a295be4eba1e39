"""Stream a file or standard input as bytes or text, whether or not it is compressed.

A stream yields `None` before it waits on a pipe or a terminal, so that its reader can answer what
it has so far.
"""

import os
import select
import stat
import sys
from collections.abc import Generator, Iterator
from contextlib import nullcontext
from io import BufferedReader

from perceptext.engine.files import StrPath
from perceptext.errors import DataError
from perceptext.formats.encoding import Blocks, Notify, choose_encoding, decode
lazy from perceptext.formats.compressed import expand

BLOCK_BYTES = 1 << 18
_BZIP2 = (b"BZh%d" % level for level in range(1, 10))
_COMPRESSED = (*_BZIP2, b"\x1f\x8b", b"\xfd7zXZ\0", b"PK\3\4", b"\x28\xb5\x2f\xfd")
# A program that writes whole buffers is only slow. One that writes less is waiting for an answer.
_BUFFER_BYTES = 4096
_SLOW_SECONDS = 0.2
_WAITING_SECONDS = 0.002


def name_of(path: StrPath) -> str:
    name = os.fspath(path)
    return "standard input" if name == "-" else name


def suffixes_of(name: str) -> set[str]:
    return set(os.path.basename(name).lower().split(".")[1:])


def read_chunks(
    path: StrPath,
    encoding: str | None = None,
    notify: Notify | None = None,
    *,
    stalls: bool = True,
    size: int = 0,
) -> Iterator[str | None]:
    """Yield the text of a file, or of standard input for "-", with its line ends untouched."""
    name = name_of(path)
    encoding, blocks = choose_encoding(read_blocks(path, stalls, size), name, encoding, notify)
    yield from decode(blocks, name, encoding)


def read_blocks(path: StrPath, stalls: bool, size: int = 0) -> Generator[bytes | None]:
    size = size or BLOCK_BYTES
    try:
        with nullcontext(_stdin()) if os.fspath(path) == "-" else open(path, "rb") as file:
            start = file.peek(8)
            if start.startswith(_COMPRESSED):
                yield from expand(file, name_of(path), size)
            elif start:  # Else a terminal would need a second Ctrl-D.
                yield from _plain_blocks(file, stalls, size)
    except OSError as error:
        reason = error.strerror or error
        raise DataError(f"Cannot read {name_of(path)}: {reason}. Check the path.") from error


def _stdin() -> BufferedReader:
    if sys.stdin is None:
        raise DataError("Standard input is closed. Name a file instead.")
    return sys.stdin.buffer  # type: ignore[return-value]


def _plain_blocks(file: BufferedReader, stalls: bool, size: int) -> Blocks:
    if not stalls or stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        yield from iter(lambda: file.read(size), b"")
        return
    held = bytearray()
    while block := file.read1(size):
        held += block
        stalled = _stalls(file, len(block))
        if stalled or len(held) >= size:
            yield bytes(held)
            held.clear()
        if stalled:
            yield None
    if held:
        yield bytes(held)


def _stalls(file: BufferedReader, last_read: int) -> bool:
    if sys.platform == "win32":  # There, `select` takes only sockets.
        return last_read % _BUFFER_BYTES != 0
    patience = _SLOW_SECONDS if last_read >= _BUFFER_BYTES else _WAITING_SECONDS
    return not select.select([file], [], [], patience)[0]
