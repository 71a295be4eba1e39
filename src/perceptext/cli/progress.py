"""Show progress on standard error, if it is a terminal and the work takes a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 0.3


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object] | None]:
    """Yield a function to call with the share of the work that is done, or `None`."""
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with _meter(desc=title, total=1.0, bar_format=layout) as show:
        yield show


def counted(items: Iterator[T], unit: str, size: Callable[[Any], int] = len) -> Iterator[T]:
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
            from tqdm import tqdm

            bar = tqdm(initial=done, leave=False, **style)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        if bar is not None:
            bar.close()
