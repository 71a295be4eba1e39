"""Share a model between threads, and spread batches of work over them.

Ctrl-C can land between any two lines of Python, but in compiled code only where that calls Python
or waits. So every lock here is taken and given back in one compiled frame, and a worker that was
stopped halfway is dropped. That also rules out `concurrent.futures`, whose locks are in Python.
"""

import os
import sys
from _queue import SimpleQueue
from _thread import RLock, allocate_lock, start_new_thread
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from time import sleep
from typing import Any, SupportsIndex, TypeVar

import cython

from perceptext.errors import DataError

if not cython.compiled:
    from _thread import get_ident as PyThread_get_thread_ident

T = TypeVar("T")
R = TypeVar("R")

# Each thread has its own cache, and past this many they mostly wait for the GIL.
_MOST_BY_DEFAULT = 8
_POLL_SECONDS = 5e-5
_forks = cython.declare(cython.long, 0)
_unforked = RLock()  # A fork waits for this, or its child could get a state that is half changed.


def _count_fork() -> None:
    global _forks
    _forks += 1
    _unforked.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_unforked.acquire, after_in_parent=_unforked.release)
    os.register_at_fork(after_in_child=_count_fork)


class Worker:
    """One thread's scratch space, and its cache of what it has worked out from a model's state."""

    def __init__(self, state: Any) -> None:
        raise NotImplementedError

    def is_bloated(self) -> cython.bint:
        """Say whether a huge input has left buffers that are not worth keeping."""
        return False

    def refresh(self) -> None:
        """Forget what was worked out, as the state has been changed in place."""


class Pool:
    """Holds a model's state, and lends the workers that `make(state)` gives to one call at a time.

    Those who only read take no lock. Those who learn take turns, and either `replace` the state,
    which disturbs nobody, or `change` it while the readers wait.
    """

    def __init__(self, make: Callable[[Any], Worker], state: object) -> None:
        self._make = make
        self._current: tuple[object, list[Worker]] = state, []  # With its idle workers.
        self._reset()

    @property
    def state(self) -> Any:
        return self._current[0]

    def run(self, work: Callable[[Any, Any, Any], R], batch: object, option: object = None) -> R:
        """Return `work(worker, batch, option)`."""
        if self._forks != _forks:
            self._reset()
        thread: object = PyThread_get_thread_ident()
        readers: list[object] = self._readers
        readers.append(thread)  # Before looking, so that one who starts a change sees us.
        if self._changing:
            readers.remove(thread)
            self._refuse_reentry()
            with self._gate:
                readers.append(thread)
        try:
            return self._lend(work, batch, option)
        finally:
            readers.remove(thread)

    def map(
        self,
        work: Callable[[Any, T, Any], R],
        batches: Iterable[T | None],
        option: object = None,
        threads: SupportsIndex | None = None,
    ) -> Iterator[R]:
        """Yield `run(work, batch, option)` for each batch, as `ordered_map` does."""
        return ordered_map(lambda batch: self.run(work, batch, option), batches, threads)

    def replace(self, learn: Callable[[Any], object]) -> None:
        """Make `learn(state)` the state. If that fails, nothing has changed."""
        self._in_turn(self._replace, learn)

    def change(self, learn: Callable[[Any, Any, Any], object], lesson: object) -> None:
        """Call `learn(worker, lesson, None)`, which may change the state, with no reader at work.

        It must refresh its own worker, and leave the state sound wherever it can be interrupted.
        """
        self._in_turn(self._change, (learn, lesson))

    def _in_turn(self, work: Any, argument: object) -> cython.void:
        if self._forks != _forks:
            self._reset()
        self._refuse_reentry()
        with self._turn:
            self._learner = PyThread_get_thread_ident()
            try:
                work(argument)
            finally:
                self._learner = 0

    def _replace(self, learn: Callable[[Any], object]) -> None:
        self._current = learn(self.state), []

    def _change(self, job: Any) -> None:
        with self._gate:
            self._changing = True
            try:
                while self._readers:
                    sleep(_POLL_SECONDS)
                state, idle = self._current
                own, others = idle[:1], idle[1:]
                self._current = state, own
                try:
                    with _unforked:
                        self._lend(job[0], job[1], None)
                finally:
                    self._current = state, []
                for worker in others:
                    worker.refresh()
                self._current = state, own + others
            finally:
                self._changing = False

    def _lend(self, work: Any, batch: object, option: object) -> Any:
        idle: list[Any]
        state, idle = self._current
        worker: Worker
        try:
            worker = idle.pop()
        except IndexError:
            worker = self._make(state)
        result = work(worker, batch, option)
        if not worker.is_bloated():
            idle.append(worker)
        return result

    def _refuse_reentry(self) -> cython.void:
        """A thread would wait for itself, or its inner lesson would be lost to the outer one."""
        thread: object = PyThread_get_thread_ident()
        if self._learner == thread or thread in self._readers:
            raise DataError(
                "This model is at work further up in the same thread, such as behind a progress "
                "function or a signal handler. Make this call once that has returned."
            )

    def _reset(self) -> cython.void:
        """After a fork, the threads that held locks or workers are gone."""
        self._turn, self._gate = allocate_lock(), allocate_lock()
        self._readers: list[object] = []  # A thread's id for each worker that is lent.
        self._learner, self._changing = 0, False
        self._forks: int = _forks


def thread_count(threads: SupportsIndex | None = None) -> int:
    """Return `threads`, or else PERCEPTEXT_THREADS, or else the cores that we may run on."""
    asked = os.environ.get("PERCEPTEXT_THREADS") or None if threads is None else threads
    if asked is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, _MOST_BY_DEFAULT)
    if not str(asked).isdecimal() or int(str(asked)) < 1:
        raise DataError(f"The number of threads must be a whole number from 1 up, not {asked!r}.")
    return int(str(asked))


def ordered_map(
    work: Callable[[T], R], batches: Iterable[T | None], threads: SupportsIndex | None = None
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
            yield from _in_threads(work, chain([batch], batches), count)


def _in_threads(work: Callable[[T], R], batches: Iterator[T | None], count: int) -> Iterator[R]:
    jobs: SimpleQueue[Any] = SimpleQueue()
    ended: SimpleQueue[None] = SimpleQueue()
    pending: deque[SimpleQueue[Any]] = deque()  # A queue for each batch's outcome.
    started, forks = 0, _forks
    try:
        while True:
            try:
                batch = next(batches)
            except Exception as error:  # What was read before it comes out, as on one thread.
                fault = error
                break
            if batch is not None:
                outcome: SimpleQueue[Any] = SimpleQueue()
                pending.append(outcome)
                jobs.put((batch, outcome))
                if started < count:
                    start_new_thread(_serve, (work, jobs, ended))
                    started += 1
            while len(pending) > (0 if batch is None else 2 * count):
                yield _result(pending.popleft())
        while pending:
            yield _result(pending.popleft())
        if not isinstance(fault, StopIteration):
            raise fault
    finally:
        jobs.put(None)
        for _ in range(started if forks == _forks and not sys.is_finalizing() else 0):
            ended.get()


def _serve(work: Callable[[T], R], jobs: Any, ended: Any) -> None:
    while (job := jobs.get()) is not None:
        try:
            job[1].put((work(job[0]), None))
        except BaseException as error:
            job[1].put((None, error))
    jobs.put(None)  # For the next thread.
    ended.put(None)


def _result(outcome: Any) -> Any:
    result, error = outcome.get()
    if error is not None:
        raise error
    return result
