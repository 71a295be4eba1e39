"""Send results to standard output or a file, and notes to standard error."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from perceptext.engine.files import replacing
from perceptext.errors import DataError


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    if "tqdm" in sys.modules:  # A bar may be showing, and must make way.
        sys.modules["tqdm"].tqdm.write(message, file=sys.stderr)
    else:
        print(message, file=sys.stderr)


@contextmanager
def output(path: str | None) -> Iterator[BinaryIO]:
    """Yield standard output, or a file that takes the place of `path` only if all goes well."""
    if path in (None, "-"):
        yield sys.stdout.buffer
    else:
        with replacing(str(path)) as file:
            yield file


def write_all(pieces: Iterable[str | bytes], path: str | None = None) -> None:
    """Write UTF-8, passing on each piece at once, since a program may be waiting for it."""
    with output(path) as file:
        for piece in pieces:
            data = memoryview(
                piece.encode("utf-8", "backslashreplace") if isinstance(piece, str) else piece
            )
            while data:  # Under `python -u` there is no buffer, and a write may be partial.
                data = data[file.write(data) or 0 :]
            file.flush()


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def check_output(path: str, inputs: Iterable[str | None] = ()) -> None:
    """Fail now, rather than after the work, if `path` cannot be written or is one of `inputs`."""
    folder = os.path.dirname(os.path.realpath(path))
    if any(same_file(path, other) for other in inputs):
        fault = "the command also reads it"
    elif os.path.isdir(path) or not os.path.basename(path):
        fault = "it is a folder"
    elif not os.path.isdir(folder):
        fault = f"there is no folder {os.path.dirname(path)}"
    elif os.path.exists(path) and not os.access(path, os.W_OK):
        fault = "it is read-only"
    else:
        if os.path.isfile(path) or not os.path.exists(path):
            with suppress(_Trial), replacing(path):
                raise _Trial
        return
    raise DataError(f"Cannot write {path}: {fault}. Name another file.")


class _Trial(Exception):
    """Abandons a file that was opened only to see that it could be."""


def same_file(path: str | None, other: str | None) -> bool:
    if not path or not other:
        return False
    if os.path.exists(path) and os.path.exists(other):
        return os.path.samefile(path, other)
    return os.path.realpath(path) == os.path.realpath(other)
