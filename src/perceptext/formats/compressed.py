"""Expand gzip, bzip2, xz, Zstandard and zip files as streams, up to a limit on their growth."""

import io
import lzma
import zlib
from collections.abc import Iterator
from typing import IO
lazy import bz2
lazy import gzip
lazy import shutil
lazy import tempfile
lazy import zipfile
lazy from compression import zstd

from perceptext.errors import DataError

# Text shrinks about tenfold. Any file may reach FREE_BYTES; a larger one must keep to MAX_RATIO.
FREE_BYTES = 1 << 26
MAX_RATIO = 1000
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


class _Counted(io.RawIOBase):
    """A file that counts the bytes that are read from it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.count = 0

    def read(self, size: int = -1) -> bytes:
        data = self._file.read(size)
        self.count += len(data)
        return data


def expand(file: io.BufferedReader, name: str, block_bytes: int) -> Iterator[bytes]:
    """Yield the contents of a compressed file. A workbook is a zip too, and comes out as it is."""
    try:
        if file.peek(8).startswith(b"PK"):
            yield from _unzip(file, name, block_bytes)
            return
        source = _Counted(file)
        size = 0
        with _opened(file.peek(8), source) as stream:
            while block := stream.read(block_bytes):
                size += len(block)
                check_growth(name, source.count, size)
                yield block
    except (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise _damaged(name, error) from None


def check_growth(name: str, packed: int, expanded: int) -> None:
    if expanded > max(FREE_BYTES, MAX_RATIO * packed):
        raise DataError(
            f"{name} expands to more than {MAX_RATIO:,} times its size, which is the limit. "
            "If you trust it, decompress it first."
        )


def _opened(start: bytes, source: _Counted) -> io.BufferedIOBase:
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(source)
    if start.startswith(b"BZh"):
        return bz2.open(source)
    if start.startswith(b"\xfd7zXZ"):
        return lzma.open(source)  # type: ignore[call-overload]
    return zstd.open(source)


def _unzip(file: io.BufferedReader, name: str, block_bytes: int) -> Iterator[bytes]:
    if not file.seekable():  # A zip's index is at its end.
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            yield from _unzip(copy, name, block_bytes)  # type: ignore[arg-type]
        return
    try:
        archive = zipfile.ZipFile(file)
        members = [
            member
            for member in archive.infolist()
            if not member.filename.endswith("/") and not member.filename.startswith("__MACOSX/")
        ]
        check_growth(name, file.seek(0, io.SEEK_END), sum(each.file_size for each in members))
        names = [member.filename for member in members]
        if _WORKBOOK_PARTS.intersection(names):
            file.seek(0)
            stream: IO[bytes] = file
        elif len(members) == 1:
            stream = archive.open(members[0])
        else:
            raise DataError(
                f"{name} holds {len(names)} files ({', '.join(names[:5])}). "
                "Unzip it, and name the one that you mean."
            )
        yield from iter(lambda: stream.read(block_bytes), b"")
    except DataError:
        raise
    except (zipfile.BadZipFile, RuntimeError, ValueError) as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> DataError:
    return DataError(f"{name} cannot be decompressed ({error}). Get a whole, unencrypted copy.")
