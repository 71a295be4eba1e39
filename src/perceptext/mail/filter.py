"""The mail filter's public class."""

import os
from _thread import RLock
from _weakref import ReferenceType, ref
from collections.abc import Iterable
from itertools import islice
from typing import Any, Self

from perceptext.engine.learner import Example
from perceptext.errors import DataError, InputTypeError
from perceptext.mail import headers, message, verdict
from perceptext.mail.features import Extractor, unpack
from perceptext.mail.memory import Memory
from perceptext.mail.store import Store, default_directory, digest
from perceptext.mail.verdict import Verdict
lazy from perceptext.evaluation.explanation import Explanation, Reason

_SIGNS = {"spam": 1, "ham": -1}
_LABELS = {1: "spam", -1: "ham", 0: None}
_SHOWN_CHARS = 80
_BATCH = 256
_FITTED_MARGIN = 0.95  # Training aims at 1, and this passes every cut-off.


class MailFilter:
    """Judges messages, and learns from them, with the store in `directory`.

    Inside a `with` block, lessons count at once here, and are on disk when the block has ended.
    While none is open, in any thread, each is on disk when its call returns, which is far slower.
    Threads may share a filter, and any number of processes a store. With `create=False`, a missing
    store reads as empty, and is made by the first lesson.
    """

    def __init__(
        self, directory: str | os.PathLike[str] | None = None, *, create: bool = True
    ) -> None:
        chosen = default_directory() if directory is None else directory
        self.directory = os.path.abspath(os.path.expanduser(chosen))
        self._store = Store(self.directory)
        self._memory = Memory(self._store)
        self._extractor, self._example = Extractor(), Example()
        self._lock = RLock()
        self._open_blocks = 0
        _filters.add(ref(self, _filters.discard))
        if create:
            self._store.create()

    def __repr__(self) -> str:
        return f"MailFilter({self.directory!r})"

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        self.commit()
        return type(self), (self.directory,)

    def __enter__(self) -> Self:
        with self._lock:
            self._open_blocks += 1
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._lock:
            self._open_blocks = max(self._open_blocks - 1, 0)  # A forked child starts at 0.
            if kind is KeyboardInterrupt and not self._open_blocks:
                self._memory.discard()  # Whoever pressed Ctrl-C does not want to wait for training.
            self.close()

    def learn(self, raw: bytes, label: str) -> str | None:
        """Learn a message as "spam" or "ham". Return the label that it had, or None."""
        if label not in ("spam", "ham"):
            raise DataError(f'A message is learned as "spam" or "ham", not as {label!r}.')
        raw = _as_bytes(raw)
        return self._change(raw, _SIGNS[label], self._features(raw))

    def forget(self, raw: bytes) -> str | None:
        """Remove a message's lesson and all its effects. Return the label that it had, or None."""
        return self._change(_as_bytes(raw), 0, b"")

    def check(self, raw: bytes) -> Verdict:
        return self.check_many([raw])[0]

    def check_many(self, messages: Iterable[bytes]) -> list[Verdict]:
        """Judge many messages, faster than `check` would."""
        memory, remaining, verdicts = self._memory, map(_as_bytes, messages), []
        while batch := list(islice(remaining, _BATCH)):
            with self._lock:
                memory.refresh()
                verdicts += verdict.judge(self._margins(batch), memory.ham, memory.spam)
        return verdicts

    def explain(self, raw: bytes, count: int = 15) -> Explanation:
        """Return the header fields, words, links and parts that did most to decide the score.

        Its label is the likelier of "spam" and "ham", even where the verdict is "unsure".
        """
        raw = _as_bytes(raw)
        with self._lock:
            self._memory.refresh()
            contents = message.read(raw, self._store.composes)
            [margin] = self._margins([raw])
            example, weight = self._example, self._memory.learner.weight
            votes = [weight(example.rows[i], 0) * example.values[i] for i in range(example.size)]
            sources = self._extractor.sources(*contents)
        sign, start, reasons = 1 if margin > 0 else -1, 0, []
        if abs(margin - sum(votes)) > 1e-6:
            reasons.append(Reason(f"learned as {_LABELS[sign]}", sign * (margin - sum(votes))))
        for source, stop in sources:
            if vote := sign * sum(votes[start:stop]):
                reasons.append(Reason(_printable(source), vote))
            start = stop
        reasons.sort(key=lambda reason: -abs(reason.weight))
        subject, likelihood = _printable(contents[1][0]), verdict.probability(abs(margin))
        return Explanation(
            subject, _LABELS[sign], likelihood, _LABELS[-sign], tuple(reasons[:count])
        )

    def status(self) -> dict[str, Any]:
        """Describe the store. While every verdict is "unsure", "waiting" says why."""
        with self._lock:
            self._memory.refresh()
            ham, spam = self._memory.ham, self._memory.spam
        low, high = verdict.cutoffs(ham, spam)
        return {
            "store": self.directory,
            "ham": ham,
            "spam": spam,
            "ham_cutoff": low,
            "spam_cutoff": high,
            "waiting": verdict.shortage(ham, spam),
        }

    def commit(self) -> None:
        """Put the lessons so far on disk, without waiting for the end of the `with` block."""
        with self._lock:
            self._memory.commit()

    def close(self) -> None:
        """Commit, and let go of the file. A later call opens it again."""
        with self._lock:
            try:
                self._memory.commit()
                self._memory.discard()
            finally:
                self._store.close()

    def _change(self, raw: bytes, sign: int, packed: bytes) -> str | None:
        key = headers.identity(raw)
        with self._lock:
            before = self._memory.change(key, sign, packed)
            if not self._open_blocks:
                self._memory.commit()
        return _LABELS.get(before)

    def _features(self, raw: bytes) -> bytes:
        with self._lock:
            return self._extractor.pack(*message.read(raw, self._store.composes))

    def _margins(self, batch: list[bytes]) -> list[float]:
        """Score messages. One that was learned keeps its label, even if the weights cannot fit it.

        That happens among near copies with the other label. Identities are slow to compute, so
        digests tell us where to look.
        """
        features = [self._features(raw) for raw in batch]
        margins, digests = list(map(self._margin, features)), list(map(digest, features))
        lookalikes = self._memory.lookalikes(digests)
        for at, raw in enumerate(batch):
            for sign in (1, -1):
                doubtful = (digests[at], sign) in lookalikes and sign * margins[at] < _FITTED_MARGIN
                if doubtful and self._memory.sign(headers.identity(raw)) == sign:
                    margins[at] = sign
        return margins

    def _margin(self, packed: bytes) -> float:
        learner = self._memory.learner
        unpack(packed, self._memory.scales, self._example)
        learner.score(self._example)
        return learner.scores[0]


_filters: set[ReferenceType[MailFilter]] = set()
_paused: list[MailFilter] = []
_forking = RLock()


def _pause() -> None:
    """Fork only between calls, so that the child inherits no open transaction."""
    _forking.acquire()
    for reference in list(_filters):
        if (each := reference()) is not None:
            each._lock.acquire()
            _paused.append(each)


def _resume() -> None:
    while _paused:
        _paused.pop()._lock.release()
    _forking.release()


def _renew() -> None:
    """A connection must not serve two processes, and a child may never end its parent's block."""
    for each in _paused:
        each._open_blocks = 0
        each._store.close()
    _resume()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_pause, after_in_parent=_resume, after_in_child=_renew)


def _as_bytes(raw: object) -> bytes:
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise InputTypeError(
            f"A message is its raw bytes, not {type(raw).__name__}. "
            'Open its file with "rb", or call as_bytes() on an email.message.Message.'
        )
    return bytes(raw)


def _printable(text: str) -> str:
    """Shorten a sender's text, and keep its control characters away from the terminal."""
    shown = " ".join(text[: 4 * _SHOWN_CHARS].split())[:_SHOWN_CHARS]
    return "".join(char if char.isprintable() else "\ufffd" for char in shown)
