"""Teach a tagger's weights.

Plain tags are learned a word at a time, after the tags that the model itself chose. BIO tags are
learned a sentence at a time, from the path that the lattice prefers when mistakes get a head start.
"""

from typing import Any

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.training import most_rows

if cython.compiled:
    from cython.cimports.perceptext.engine.index import Index
    from cython.cimports.perceptext.engine.learner import Example, Learner
    from cython.cimports.perceptext.engine.random import Random, mix
    from cython.cimports.perceptext.engine.rules import on_mistake, rival_within
    from cython.cimports.perceptext.tagger.block import Block
    from cython.cimports.perceptext.tagger.features import Features
    from cython.cimports.perceptext.tagger.lattice import Lattice
else:
    from perceptext.engine.index import Index
    from perceptext.engine.learner import Example, Learner
    from perceptext.engine.random import Random, mix
    from perceptext.engine.rules import on_mistake, rival_within
    from perceptext.tagger.block import Block
    from perceptext.tagger.features import Features
    from perceptext.tagger.lattice import Lattice

# In steps of 1 for each feature, which move the gap between two labels by about 100.
WORD_MARGIN = cython.declare(cython.double, 40)
PATH_MARGIN = cython.declare(cython.double, 20)
FULL_STEP_LOSS = cython.declare(cython.double, 100)
_SENTENCES_PER_SLICE = 256


@cython.final
@cython.cclass
class TaggerTrainer:
    """The engine's `Trainer` for `(fold, sentence)` examples. It goes on from a `State`."""

    index = cython.declare(Index, visibility="public")
    learner = cython.declare(Learner, visibility="public")
    _rate: cython.double
    _state: Any
    _counts: Any
    _example: Example
    _max_rows: cython.Py_ssize_t
    _noise: cython.ulonglong  # Decides which features this pass drops.
    _lattice: Lattice
    _path: cython.int[::1]
    _scores: cython.double[::1]

    def __init__(self, state: Any, counts: Any, rate: cython.double) -> None:
        self._state, self._counts, self._rate = state, counts, rate
        labels = len(state.tagset.tags)
        self.index, self.learner = state.table.thaw()
        self.learner.reserve(1, labels)
        self._max_rows = self.index.size + most_rows(labels)
        self._example = Example()
        self._lattice = Lattice(state.tagset.openers) if state.tagset.is_bio else None
        self._path, self._scores = zeros("i", 0), zeros("d", labels)

    def prepare(self, examples: list[Any]) -> Block:
        return Block(self._state, self._counts, examples)

    def teach(self, block: Block, epoch: int, random: Random) -> None:
        self._example.reserve(block.features.count)
        self._noise = random.bits()
        if self._lattice is not None and len(self._path) < len(block.truths):
            self._path = grown(self._path, len(block.truths))
        order: cython.int[::1] = random.order(len(block.bounds) - 1)
        at: cython.Py_ssize_t
        first: cython.Py_ssize_t
        for first in range(0, len(order), _SENTENCES_PER_SLICE):
            last: cython.Py_ssize_t = min(first + _SENTENCES_PER_SLICE, len(order))
            with cython.nogil:
                for at in range(first, last):
                    start: cython.Py_ssize_t = block.bounds[order[at]]
                    stop: cython.Py_ssize_t = block.bounds[order[at] + 1] - 4
                    if self._lattice is None:
                        self._teach_words(block, start, stop)
                    else:
                        self._search(block, start, stop)
                        self._correct_path(block, start, stop)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _teach_words(
        self, block: Block, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.int:
        last: cython.int = -1
        before_last: cython.int = -1
        at: cython.Py_ssize_t
        for at in range(start, stop):
            block.features.focus(block.entries, at)
            block.features.remember(last, before_last)
            self._look_up(block.features, at, block.features.count)
            self.learner.score(self._example)
            truth: cython.int = block.truths[at]
            rival: cython.int = rival_within(self.learner, truth, WORD_MARGIN)
            lead: cython.double = self.learner.scores[truth] - self.learner.scores[rival]
            before_last, last = last, rival if lead < 0 else truth
            if rival != truth:
                self._admit(block.features)
            # A near miss gets a small step.
            step: cython.double = self._rate * (0.05 + (WORD_MARGIN - lead) / FULL_STEP_LOSS)
            on_mistake(self.learner, self._example, truth, rival, min(step, 1.0))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _search(
        self, block: Block, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.int:
        """Find the best path, with the margin taken from each true label."""
        self._lattice.start(stop - start)
        at: cython.Py_ssize_t
        slot: cython.Py_ssize_t
        label: cython.Py_ssize_t
        for at in range(start, stop):
            block.features.focus(block.entries, at)
            self._look_up(block.features, at, block.features.count - block.features.history_count)
            self.learner.score(self._example)
            for label in range(self.learner.labels):
                self._scores[label] = self.learner.scores[label]
            self._scores[block.truths[at]] -= PATH_MARGIN
            for slot in range(self._lattice.size):
                block.features.remember(self._lattice.label(slot, 1), self._lattice.label(slot, 2))
                self._example.size = block.features.with_history(0)
                self.index.find_all(block.features.keys, self._example.rows, self._example.size)
                self.learner.score(self._example)
                for label in range(self.learner.labels):
                    self.learner.scores[label] += self._scores[label]
                self._lattice.offer(slot, self.learner.scores)
            self._lattice.advance()
        self._lattice.trace(self._path, start)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _correct_path(
        self, block: Block, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.int:
        """Move towards the true path and away from the found one, wherever their features differ."""
        self.learner.steps += 1
        wrong: cython.Py_ssize_t = start - 3  # The last token with the wrong label.
        at: cython.Py_ssize_t
        for at in range(start, stop):
            wrong = at if self._path[at] != block.truths[at] else wrong
            if at - wrong <= 2:
                self._move(block, block.truths, start, at, self._rate)
                self._move(block, self._path, start, at, -self._rate)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _move(
        self,
        block: Block,
        path: cython.int[::1],
        start: cython.Py_ssize_t,
        at: cython.Py_ssize_t,
        amount: cython.double,
    ) -> cython.int:
        block.features.focus(block.entries, at)
        block.features.remember(
            path[at - 1] if at > start else -1, path[at - 2] if at > start + 1 else -1
        )
        self._look_up(block.features, at, block.features.count)
        self._admit(block.features)
        self.learner.move(self._example, path[at], amount)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _look_up(
        self, features: Features, token: cython.Py_ssize_t, count: cython.Py_ssize_t
    ) -> cython.void:
        """Make the example from the token's first `count` features.

        One in 16 is dropped at random, so that the rest learn to do without them.
        """
        features.every()
        size: cython.Py_ssize_t = 0
        bits: cython.ulonglong = 0
        at: cython.Py_ssize_t
        for at in range(count):
            bits = bits >> 4 if at & 15 else mix(self._noise ^ token << 12 ^ at)
            key: cython.ulonglong = features.keys[at]
            features.keys[size] = key
            self._example.values[at] = 1
            size += (key != 0) & (bits & 15 != 0)
        self.index.find_all(features.keys, self._example.rows, size)
        self._example.size = size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _admit(self, features: Features) -> cython.int:
        """Give rows to the example's new features. Only those in an update ever need one."""
        size: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(self._example.size):
            row: cython.int = self._example.rows[at]
            if not row and self.index.size < self._max_rows:
                row = self.index.add(features.keys[at])
            self._example.rows[size] = row
            size += row != 0
        self._example.size = size
        return self.learner.reserve(self.index.size, 0)
