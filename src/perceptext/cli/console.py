"""Tell the user things, and show progress, on standard error; keep the standard streams safe."""

import io
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

lazy from tqdm import tqdm

from perceptext.errors import DataError


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    if "tqdm" in sys.modules:  # A bar may be showing, and must make way.
        sys.modules["tqdm"].tqdm.write(message, file=sys.stderr)
    else:
        print(message, file=sys.stderr)


def print_json(value: object) -> None:
    print(as_json(value))


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def prepare_streams() -> None:
    """Write UTF-8. Where a stream was closed, a result is an error and a note is dropped."""
    if sys.stderr is None:  # Else `print` would put the notes among the results.
        sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(_Closed(), write_through=True)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


class _Closed(io.BytesIO):
    def write(self, _data: object) -> NoReturn:
        raise DataError("Standard output is closed. Send it to a file or a pipe.")


_QUIET_SECONDS = 0.3


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object] | None]:
    """Yield a function to call with the share of the work that is done, or `None`."""
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with _meter(desc=title, total=1.0, bar_format=layout) as show:
        yield show


def counted[T](items: Iterator[T], unit: str, size: Callable[[Any], int] = len) -> Iterator[T]:
    """Pass on a stream of unknown length, and show how much of it has gone by."""

    def counting() -> Iterator[T]:
        total = 0
        with _meter(unit=f" {unit}", unit_scale=True) as show:
            for item in items:
                yield item
                total += size(item)
                if show:
                    show(total)

    return counting() if sys.stderr.isatty() else items


@contextmanager
def _meter(**style: Any) -> Iterator[Callable[[float], object] | None]:
    bar: Any = None
    due = time.monotonic() + _QUIET_SECONDS

    def show(done: float) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(done - bar.n)
        elif time.monotonic() >= due:
            bar = tqdm(initial=done, leave=False, **style)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        if bar is not None:
            bar.close()
