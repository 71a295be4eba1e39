"""Teach a tagger's weights.

Plain tags are learned a word at a time, after the tags that the model itself chose. BIO tags are
learned a sentence at a time, from the path that the lattice prefers when mistakes get a head start.
Both take the decoder's short cut, so a word that the single features settle is learned by those.
"""

from array import array
from itertools import chain

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.learner import Example, Learner
from perceptext.engine.pruning import most_rows, prune
from perceptext.engine.random import Random
from perceptext.engine.weights import ByteWeights
from perceptext.tagger.counts import TagCounts
from perceptext.tagger.encoded import Encoded
from perceptext.tagger.inputs import Sentence
from perceptext.tagger.keys import FeatureKeys
from perceptext.tagger.lattice import Lattice
from perceptext.tagger.regimen import Regimen
from perceptext.tagger.state import TaggerState

if not cython.compiled:
    from math import sqrt

    from perceptext.engine.hashing import mix
    from perceptext.engine.updates import on_mistake

RATE = 2.0
MARGIN = cython.declare(cython.double, 40)  # A full step moves a lead by about 100.
FULL_STEP_LOSS = cython.declare(cython.double, 100)
OUTSIDE_RATE = cython.declare(cython.double, 0.3)
NEARLY = cython.declare(cython.double, 0.8)  # Of the safe lead. Averaging may carry it the rest.
LEAST_GAIN = cython.declare(cython.double, 0.05)
_ITEMS_PER_SLICE = 256


@cython.final
@cython.cclass
class TaggerTrainer:
    """The `Trainer` for `(fold, sentence)` examples.

    It learns what to add to the state's weights, which it only reads.
    """

    index = cython.declare(Index, visibility="public")
    learner = cython.declare(Learner, visibility="public")
    room = cython.declare(cython.Py_ssize_t, visibility="readonly")
    counts = cython.declare(TagCounts, visibility="readonly")
    regimen = cython.declare(object, visibility="readonly")
    _state: TaggerState
    _margin: cython.double
    _common: cython.double
    _safe_lead: cython.double
    _example: Example
    _start: ByteWeights
    _start_rows: cython.int[::1]  # The example's rows there.
    _start_scores: cython.short[::1]
    _templates: cython.int[::1]  # The example's features are from these.
    _rates: cython.double[::1]  # For each template.
    _noise: cython.ulonglong  # Decides which features this pass drops.
    _lattice: Lattice
    _searching: cython.bint
    _outside: cython.int
    _path: cython.int[::1]  # The labels last chosen, laid out like the block's truths.
    _settled: cython.uchar[::1]
    _corrected: cython.int[::1]  # The words to review.
    _corrections: cython.Py_ssize_t
    _scores: cython.double[::1]

    def __init__(self, state: TaggerState, counts: TagCounts, regimen: Regimen) -> None:
        self._state, self.counts, self.regimen = state, counts, regimen
        labels, self._common = len(state.tagset.tags), regimen.common
        self.room = max(most_rows(labels), 2 * regimen.features)
        self.index, self.learner = Index(), Learner(self.room if regimen.large else 1, labels)
        self._example, self._scores = Example(), zeros("d", labels)
        self._start, self._start_scores = state.weights, zeros("h", state.weights.stride)
        templates = list(chain(*state.templates()))
        self._example.reserve(len(templates))
        self._start_rows, self._templates = zeros("i", len(templates)), zeros("i", len(templates))
        self._rates = array("d", [RATE * regimen.share(each) for each in templates])
        self._margin = MARGIN / sqrt(regimen.focus)
        self._lattice, self._searching = Lattice(state.tagset.openers), state.tagset.is_bio
        self._safe_lead, self._outside = state.schema.safe_lead, state.outside()

    def begin(self, epoch: int) -> None:
        """Features come and go until the last epoch, in which the heaviest learn to do it all."""
        if epoch and epoch == self.regimen.epochs - 1:
            self.room = self.regimen.features + 1
            if self.index.size > self.room:
                self.learner.settle(self.index.size)
                self.index = prune(self.index, self.learner, self.room - 1)
        elif self.index.size > self.room * 15 // 16:
            self.index = prune(self.index, self.learner, self.room // 2)

    def prepare(self, examples: list[tuple[int, Sentence]]) -> Encoded:
        return Encoded(self._state, self.counts, examples)

    def teach(self, block: Encoded, epoch: int, random: Random) -> None:
        """Make a pass over the sentences, and then review the words that it had to correct.

        Most words are far outside the margin, so reviews teach as much as passes for less.
        """
        self._path, self._corrected = zeros("i", len(block.truths)), zeros("i", len(block.truths))
        self._settled = zeros("B", len(block.truths))
        order = random.order(len(block.bounds) - 1)
        for review in range(1 + self.regimen.reviews):
            self._noise, self._corrections = random.bits(), 0
            for start in range(0, len(order), _ITEMS_PER_SLICE):
                self.begin(epoch)
                self._teach_slice(block, order[start : start + _ITEMS_PER_SLICE], review > 0)
            order = random.order(self._corrections)
            _pick(order, self._corrected)

    def _teach_slice(self, block: Encoded, items: cython.int[::1], review: cython.bint) -> None:
        """The items are sentences or, in a review, single words."""
        at: cython.Py_ssize_t
        with cython.nogil:
            for at in range(items.shape[0]):
                if review:
                    self._teach_word(block, items[at])
                else:
                    self._teach_sentence(block, items[at])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _teach_sentence(self, block: Encoded, number: cython.Py_ssize_t) -> cython.int:
        start: cython.Py_ssize_t = block.bounds[number]
        stop: cython.Py_ssize_t = block.bounds[number + 1] - 4
        self._path[start] = self._path[start + 1] = -1
        if self._searching:
            self._search(block, start, stop)
            return self._correct_path(block, start, stop)
        at: cython.Py_ssize_t
        for at in range(start, stop):
            self._teach_word(block, at)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _teach_word(self, block: Encoded, at: cython.Py_ssize_t) -> cython.int:
        truth: cython.int = block.truths[at + 2]
        self._look_up(block, self._path, at, block.features.single_count)
        best: cython.int = self.learner.best(-1)
        right: cython.bint = best == truth or not block.given[at + 2]
        if self._lead(best, self.learner.best(best)) < self._safe_lead * (1 if right else NEARLY):
            self._look_up(block, self._path, at, block.features.count)
        rival: cython.int = self.learner.best(truth)
        self._path[at + 2] = rival if self._lead(truth, rival) < 0 else truth
        if block.given[at + 2] and self._correct(block.features, truth, rival, 1):
            self._corrected[self._corrections] = at
            self._corrections += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _lead(self, label: cython.int, other: cython.int) -> cython.double:
        return self.learner.scores[label] - self.learner.scores[other]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _correct(
        self, features: FeatureKeys, truth: cython.int, rival: cython.int, rate: cython.double
    ) -> cython.int:
        """Take a step, small for a near miss. Say whether the truth was inside the margin."""
        news: cython.bint = (
            self._start.size > 1 and self._start_scores[rival] > self._start_scores[truth]
        )
        loss: cython.double = (MARGIN if news else self._margin) - self._lead(truth, rival)
        if loss >= 0:
            self._admit(features)
        step: cython.double = rate * min(0.05 + loss / FULL_STEP_LOSS, 1.0)
        on_mistake(self.learner, self._example, truth, rival if loss >= 0 else truth, step)
        return loss >= 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _search(
        self, block: Encoded, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.int:
        """Find the best path, with the margin taken from each true label."""
        self._lattice.start(stop - start)
        at: cython.Py_ssize_t
        for at in range(start, stop):
            self._settled[at] = self._outside >= 0 and self._teach_outside(block, at)
            if self._settled[at]:
                self._lattice.settle(self._outside)
            else:
                self._extend_paths(block, at)
        self._lattice.trace(self._path, start + 2)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _teach_outside(self, block: Encoded, at: cython.Py_ssize_t) -> cython.int:
        """Teach the single features whether a word is in a span. Say if they settle it as O."""
        self._look_up(block, block.truths, at, block.features.single_count)
        rival: cython.int = self.learner.best(self._outside)
        settled: cython.bint = self._lead(self._outside, rival) >= self._safe_lead
        if not block.given[at + 2]:
            return settled
        truth: cython.int = block.truths[at + 2]
        rival = rival if truth == self._outside else self._outside
        self._correct(block.features, truth, rival, OUTSIDE_RATE)
        return settled and truth == self._outside

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _extend_paths(self, block: Encoded, at: cython.Py_ssize_t) -> cython.void:
        self._look_up(block, block.truths, at, block.features.count - block.features.history_count)
        slot: cython.Py_ssize_t
        label: cython.Py_ssize_t
        for label in range(self.learner.labels):
            self._scores[label] = self.learner.scores[label]
        self._scores[block.truths[at + 2]] -= self._margin * block.given[at + 2]
        for slot in range(self._lattice.size):
            block.features.remember(self._lattice.label(slot, 1), self._lattice.label(slot, 2))
            self._score(block.features, block.features.with_history(0))
            for label in range(self.learner.labels):
                self.learner.scores[label] += self._scores[label]
            self._lattice.offer(slot, self.learner.scores)
        self._lattice.advance()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _correct_path(
        self, block: Encoded, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.int:
        """Move from the found path to the true one, wherever their features differ."""
        self.learner.steps += 1
        wrong: cython.Py_ssize_t = start - 3  # The last token with the wrong label.
        at: cython.Py_ssize_t
        for at in range(start, stop):
            if not block.given[at + 2]:
                block.truths[at + 2] = self._path[at + 2]
            wrong = at if self._path[at + 2] != block.truths[at + 2] else wrong
            if at - wrong <= 2 and not self._settled[at]:
                self._move(block, block.truths, at, 1)
                self._move(block, self._path, at, -1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _move(
        self, block: Encoded, path: cython.int[::1], at: cython.Py_ssize_t, amount: cython.double
    ) -> cython.int:
        self._look_up(block, path, at, block.features.count)
        self._admit(block.features)
        self.learner.move(self._example, path[at + 2], amount)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _look_up(
        self,
        block: Encoded,
        path: cython.int[::1],
        token: cython.Py_ssize_t,
        count: cython.Py_ssize_t,
    ) -> cython.void:
        """Score the first `count` features of the word at `token + 2`.

        One in 16 is dropped at random, so that the rest learn to do without them.
        """
        block.features.focus(block.entries, token)
        block.features.remember(path[token + 1], path[token])
        block.features.write(count)
        size: cython.Py_ssize_t = 0
        bits: cython.ulonglong = 0
        at: cython.Py_ssize_t
        for at in range(count):
            bits = bits >> 4 if at & 15 else mix(self._noise ^ token << 12 ^ at)
            key: cython.ulonglong = block.features.keys[at]
            block.features.keys[size] = key
            self._example.values[at], self._templates[size] = 1, at
            size += (key != 0) & (bits & 15 != 0)
        self._score(block.features, size)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _score(self, features: FeatureKeys, size: cython.Py_ssize_t) -> cython.void:
        """Make the first `size` keys the example, and set the learner's scores."""
        self.index.find_all(features.keys, self._example.rows, size)
        self._example.size = size
        self.learner.score(self._example)
        if self._start.size == 1:
            return
        self._start.fetch(features.keys, self._start_rows, size)
        label: cython.Py_ssize_t
        for label in range(self._start.stride):
            self._start_scores[label] = 0
        self._start.add_rows(self._start_rows, 0, size, self._start_scores, 0)
        for label in range(self._start.labels):
            self.learner.scores[label] += self._start_scores[label] * self._start.unit

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _admit(self, features: FeatureKeys) -> cython.int:
        """Give rows to the example's new features. Only those in an update ever need one."""
        size: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(self._example.size):
            row: cython.int = self._example.rows[at]
            if not row and self.index.size < self.room:
                row = self.index.add(features.keys[at])
            self._example.rows[size] = row
            self._example.values[size] = self._gain(at, row) * self._rates[self._templates[at]]
            size += row != 0
        self._example.size = size
        return self.learner.reserve(self.index.size, 0)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _gain(self, at: cython.Py_ssize_t, row: cython.int) -> cython.double:
        """Rare features take larger steps than common ones, which the rest of the language needs.

        Rows are in order of first use, so a high one is a rare feature.
        """
        if self._start.size > 1:
            row = self._start.place(self._start_rows[at]) or self._start.size
        return LEAST_GAIN + sqrt(min(row / self._common, 1.0))


def _pick(places: cython.int[::1], values: cython.int[::1]) -> None:
    """Replace each place by the value that stands there."""
    at: cython.Py_ssize_t
    for at in range(len(places)):
        places[at] = values[places[at]]
