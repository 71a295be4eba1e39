"""Spread batches of work over threads, and return the results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from perceptext.errors import DataError

T = TypeVar("T")
R = TypeVar("R")

# Each thread has its own cache, and past this many they mostly wait for the GIL.
_MOST_BY_DEFAULT = 8


def thread_count(threads: int | None = None) -> int:
    """Return `threads`, or else PERCEPTEXT_THREADS, or else the cores that we may run on."""
    asked = os.environ.get("PERCEPTEXT_THREADS") or None if threads is None else threads
    if asked is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, _MOST_BY_DEFAULT)
    if not str(asked).isdecimal() or int(asked) < 1:
        raise DataError(f"The number of threads must be a whole number from 1 up, not {asked!r}.")
    return int(asked)


def ordered_map(
    work: Callable[[T], R], batches: Iterable[T | None], threads: int | None = None
) -> Iterator[R]:
    """Yield `work(batch)` for each batch, reading only a few ahead.

    The first batch runs in the calling thread, so a small input starts no other. A source that is
    about to wait for input yields `None`, and all results so far come out before it is read again.
    """
    count = thread_count(threads)
    batches = iter(batches)
    for batch in batches:
        if batch is not None:
            yield work(batch)
            if count > 1:
                break
    for batch in batches:
        if batch is not None:
            yield from _in_threads(work, batch, batches, count)


def _in_threads(
    work: Callable[[T], R], first: T, rest: Iterator[T | None], count: int
) -> Iterator[R]:
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(count, "perceptext")
    try:
        pending = deque([pool.submit(work, first)])
        while True:
            try:
                batch = next(rest)
            except Exception as error:  # What was read before it comes out, as on one thread.
                fault = error
                break
            if batch is not None:
                pending.append(pool.submit(work, batch))
            while len(pending) > (0 if batch is None else 2 * count):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        if not isinstance(fault, StopIteration):
            raise fault
    finally:
        pool.shutdown(cancel_futures=True)
