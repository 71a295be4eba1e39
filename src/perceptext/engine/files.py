"""Replace a file all at once, so that a crash or Ctrl-C leaves the old one whole."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

type StrPath = str | os.PathLike[str]

_MOST_LINKS = 40


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a file that becomes `path` if the block ends well, with the old file's permissions."""
    if is_stream(path):
        descriptor = descriptor_of(path)  # Opening it by name would empty the file behind it.
        with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    draft = os.path.join(folder, f".perceptext-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename in (draft, None):
            error.filename = os.fspath(path)
        raise
    _sync_folder(folder)


def is_stream(path: StrPath) -> bool:
    """Know a pipe, a device or an open descriptor, which is written to and never replaced."""
    return descriptor_of(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def descriptor_of(path: StrPath) -> int | None:
    """Return the descriptor that a name such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _sync_folder(folder: str) -> None:
    with suppress(OSError):  # Windows and some network file systems cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
