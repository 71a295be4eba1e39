"""The weights as one process sees them: the store's, plus the lessons that it has yet to commit.

No lock is held between calls. If another process has committed meanwhile, we start again from its
weights and apply our own changes to those, so no lesson is lost on either side.
"""

from perceptext.engine.learner import Learner
from perceptext.mail.features import ROWS, scales_of
from perceptext.mail.store import SCALES, SHARES, WEIGHTS, Store, StoreError, Summary, digest
lazy from perceptext.mail.replay import Replayer

MOST_LESSONS = 100_000
ALWAYS_REBUILT = 5000  # Up to this many lessons, a rebuild is too quick to be worth avoiding.
_SETTLED_SCALES = 4096  # Until a kind has this many lessons, each doubling calls for new scales.
_MOST_UNCOMMITTED = 5000
_MOST_TAUGHT_BY_A_READER = 200  # It holds up writers, and they the readers behind them.


class Memory:
    """Its attributes are current after `refresh`. One thread uses it at a time."""

    def __init__(self, store: Store) -> None:
        self.learner, self.scales = Learner(0, 1), b""
        self.ham = self.spam = 0
        self._store = store
        self._changes: dict[int, tuple[int, bytes]] = {}  # A sign, 0 to forget, and the features.
        self._waiting: list[int] = []  # The changes that the weights have not seen.
        self._lookalikes: set[tuple[int, int]] = set()  # Of the changes.
        self._edition: tuple[int, int] | None = None  # Of the store that the weights are from.
        self._replayer: Replayer | None = None

    def change(self, key: int, sign: int, packed: bytes) -> int:
        """Note a lesson, or with sign 0 its removal. Return the sign that it had."""
        if len(self._changes) >= _MOST_UNCOMMITTED:
            self.commit()
        if key in self._changes:
            before = self._changes[key][0]
            if before == sign:
                return before
            self._edition = None  # Its share was made from features that we now replace.
        else:
            with self._store.reading():
                kept = self._store.sign(key)
                before = kept or self._store.dropped_sign(key)
            if sign and sign == before and not kept:
                return before  # Taking it back would only push out another.
        if sign or before or self._is_full():
            self._changes[key] = sign, packed
            self._waiting.append(key)
            self._lookalikes.add((digest(packed), sign))
        return before

    def sign(self, key: int) -> int:
        if key in self._changes:
            return self._changes[key][0]
        with self._store.reading():
            return self._store.sign(key)

    def lookalikes(self, digests: list[int]) -> set[tuple[int, int]]:
        """Return the digests that some lesson may have, each with that lesson's sign."""
        with self._store.reading():
            stored = self._store.lookalikes(digests)
        return stored | (self._lookalikes & {(d, sign) for d in digests for sign in (1, -1)})

    def refresh(self) -> None:
        waiting = self._waiting
        if len(waiting) > _MOST_TAUGHT_BY_A_READER or not all(self._changes[k][0] for k in waiting):
            self.commit()
        with self._store.reading() as summary:
            if self._edition_of(summary) != self._edition and not self._load(summary):
                raise StoreError(
                    f"{self._store.path} is damaged: its weights fail their checksum. "
                    "Learn any message, and they will be rebuilt."
                )
            if self._waiting:
                self._edition = None  # In case we are interrupted.
                replayer = self._replaying()
                for key in self._assign(replayer):
                    replayer.teach(key)
                self._edition = self._edition_of(summary)
        if self._has_outgrown(summary):
            self.commit()

    def commit(self) -> None:
        """Make the changes durable. If that fails, they are still waiting."""
        if not self._changes:
            return
        with self._store.writing() as summary:
            sound = self._edition_of(summary) == self._edition or self._load(summary)
            self._edition = None
            sound = sound and (not summary.generation or self._store.cached(SHARES) is not None)
            signs = ((key, sign) for key, (sign, _) in self._changes.items())
            changed = [key for key, sign in signs if not sign or sign != self._store.sign(key)]
            if changed or not sound:
                self._train(changed, sound, summary)
                summary = self._write(changed, summary.generation + 1)
        self._changes, self._waiting, self._lookalikes = {}, [], set()
        self._edition = self._edition_of(summary)

    def discard(self) -> None:
        self._changes, self._waiting, self._lookalikes = {}, [], set()
        self._edition = self._replayer = None

    def _edition_of(self, summary: Summary) -> tuple[int, int]:
        return self._store.opening, summary.generation

    def _is_full(self) -> bool:
        """Say whether lessons may have been dropped unrecorded. The scales still owe to those."""
        with self._store.reading() as summary:
            return summary.ham + summary.spam >= MOST_LESSONS

    def _load(self, summary: Summary) -> bool:
        """Start again from the stored weights. Return False if they are damaged."""
        self._edition, self._replayer, self._waiting = None, None, list(self._changes)
        self.learner, self.ham, self.spam = Learner(ROWS, 1, averaged=False), *summary[1:]
        if summary.generation:
            weights, self.scales = self._store.cached(WEIGHTS), self._store.cached(SCALES) or b""
            if weights is None or len(weights) != 4 * ROWS or len(self.scales) != ROWS:
                return False
            self.learner.adopt(memoryview(bytearray(weights)).cast("f"))
        else:
            self.scales = scales_of([])
        self._edition = self._edition_of(summary)
        return True

    def _replaying(self) -> Replayer:
        if self._replayer is None:
            signs, shares = self._store.signs(), self._store.cached(SHARES) or b""
            self._replayer = Replayer(self.learner, self.scales, signs, shares, self._features)
        return self._replayer

    def _features(self, key: int) -> bytes:
        """Return the stored features if there are any, since the weights were made from those."""
        if key in self._changes and not self._store.sign(key):
            return self._changes[key][1]
        return self._store.features(key)

    def _assign(self, replayer: Replayer) -> list[int]:
        """Hand over the waiting changes, and return those that made a difference."""
        assigned = []
        for key in self._waiting:
            before, sign = replayer.signs.get(key, 0), self._changes[key][0]
            if before != sign:
                replayer.assign(key, sign)
                assigned.append(key)
                self.ham += (sign < 0) - (before < 0)
                self.spam += (sign > 0) - (before > 0)
        self._waiting = []
        return assigned

    def _train(self, changed: list[int], sound: bool, stored: Summary) -> None:
        replayer = self._replaying()
        if not sound:
            replayer.shares.clear()  # There are no weights to take them back from.
        assigned = self._assign(replayer)
        # Taking a share back is not forgetting, for the other shares have adapted to it.
        forgets = not all(self._changes[key][0] for key in changed)
        cheap = len(replayer.signs) <= max(ALWAYS_REBUILT, 8 * len(changed))
        if forgets or cheap or not sound or self._has_outgrown(stored):
            replayer.rebuild()
            self.learner, self.scales = replayer.learner, replayer.scales
        else:
            for key in assigned:
                replayer.teach(key)
            replayer.review(changed)

    def _has_outgrown(self, stored: Summary) -> bool:
        return any(
            before < _SETTLED_SCALES and now.bit_length() > before.bit_length()
            for before, now in ((stored.ham, self.ham), (stored.spam, self.spam))
        )

    def _write(self, changed: list[int], generation: int) -> Summary:
        store, replayer = self._store, self._replaying()
        for key in changed:
            sign = self._changes[key][0]
            packed = self._features(key) if sign else b""
            store.remove([key])
            if sign:
                store.add(key, sign, packed)
        surplus = replayer.surplus(MOST_LESSONS)
        store.drop({key: replayer.signs[key] for key in surplus})
        for key in surplus:
            replayer.assign(key, 0)
        self.spam = sum(sign > 0 for sign in replayer.signs.values())
        self.ham = len(replayer.signs) - self.spam
        summary = Summary(generation, self.ham, self.spam)
        weights = self.learner.state(ROWS)["live"].tobytes()
        cache = {WEIGHTS: weights, SCALES: self.scales, SHARES: replayer.packed_shares()}
        store.save(summary, cache)
        return summary
