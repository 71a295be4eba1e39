"""Send results to standard output or a file, and notes and progress to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from perceptext.engine.files import replacing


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


def write_all(pieces: Iterable[str], path: str | None = None) -> None:
    """Write UTF-8, passing on each piece at once, since a program may be waiting for it."""
    with output(path) as file:
        for piece in pieces:
            file.write(piece.encode("utf-8", "backslashreplace"))
            file.flush()


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object] | None]:
    """On a terminal, yield a function to call with the share of the work that is done."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(desc=title, total=1.0, bar_format=layout, leave=False) as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)
