"""Teach a `Learner` from blocks of examples, in memory, from disk or on a cluster."""

from array import array
from collections import Counter
from math import ceil, exp, log

import cython

from perceptext.classifier.features import Features
from perceptext.classifier.inputs import Labels, Lesson
from perceptext.classifier.vectors import Vectors
from perceptext.engine.arrays import zeros
from perceptext.engine.learner import Example, Learner
from perceptext.engine.random import Random
from perceptext.engine.sparse import MOST_DENSE_LABELS
from perceptext.engine.weights import ShortWeights, short_weights
from perceptext.errors import ModelFileError
from perceptext.text import Label

if not cython.compiled:
    from perceptext.engine.updates import judge_each, widen_margin

# The share of each correction that is made. It is low for lists of labels, which are seldom whole.
_RATE, _RATE_FOR_SEVERAL = 0.8, 0.12
_CELLS_AT_ONCE = 1 << 14  # Examples times labels between two chances for Ctrl-C to land.
# Weights are saved as whole multiples of a unit that leaves `learn` room to make them larger.
_LEVELS = 1 << 14
_FINEST = 2.0**-11
# A model of so many features is quicker without those below such a weight, and as good.
_PRUNING, _PRUNING_FOR_SEVERAL = (1 << 17, 0.02), (1 << 15, 0.035)
_WEAK_CELL = 0.01
_MOST_NATS = 3.4  # So an example has at most 30 visits a pass.
_NO_MERITS = zeros("d", 0)


@cython.final
@cython.cclass
class Prepared:
    """A block of examples. The labels of number `i` are `truths[bounds[i]:bounds[i + 1]]`.

    A heavy example is among the `visits` of each pass several times, and a light one has a `share`
    of a visit. Weights count only among examples of the same labels; see `calibrating.tilt`.
    """

    vectors = cython.declare(Vectors, visibility="readonly")
    truths: cython.int[::1]
    bounds: cython.int[::1]
    visits: cython.int[::1]
    shares: cython.double[::1]
    norms: cython.double[::1]

    def __init__(self, features: Features, labels: list[Label], lessons: list[Lesson]) -> None:
        self.vectors = Vectors(features, [lesson[0] for lesson in lessons])
        numbers = {label: number for number, label in enumerate(labels)}
        self.truths = array("i", [numbers[label] for lesson in lessons for label in lesson[1]])
        self.bounds, self.shares = zeros("i", len(lessons) + 1), zeros("d", len(lessons))
        counts = Counter([lesson[1] for lesson in lessons])
        totals: dict[Labels, float] = dict.fromkeys(counts, 0.0)
        for _, truth, weight in lessons:
            totals[truth] += log(weight)
        visits = array("i")
        at: cython.Py_ssize_t
        for at, (_, truth, weight) in enumerate(lessons):
            self.bounds[at + 1] = self.bounds[at] + len(truth)
            weight = round(exp(min(log(weight) - totals[truth] / counts[truth], _MOST_NATS)), 6)
            times = 1 if weight < 1.001 else ceil(weight - 0.001)
            self.shares[at] = weight / times
            visits.extend([at] * times)
        self.visits = visits
        self.measure(features)

    def measure(self, features: Features) -> None:
        """Note each vector's squared length, or 1 if that is more.

        Shared fragments make a vector longer, and a step that ignored it would overshoot.
        """
        self.norms = zeros("d", self.vectors.count)
        sums: cython.float[::1] = zeros("f", features.index.size)
        example: Example = Example()
        text: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for text in range(self.vectors.count):
            norm: cython.double = 0
            if features.fragments or self.vectors.vector_scale:
                self.vectors.fill(example, text)
                for at in range(example.size):
                    sums[example.rows[at]] += example.values[at]
                for at in range(example.size):
                    value: cython.double = sums[example.rows[at]]
                    norm += value * value
                    sums[example.rows[at]] = 0
            self.norms[text] = max(norm, 1.0)


class ClassifierTrainer:
    """The `Trainer` for lessons. Its features are fixed at the start."""

    def __init__(
        self,
        features: Features,
        labels: list[Label],
        several: bool,
        start: ShortWeights | None = None,
        margin: float = 1.0,
    ) -> None:
        self.features, self.labels, self.several, self.margin = features, labels, several, margin
        self.index, self.room = features.index, features.index.size
        self.learner = Learner(self.room, len(labels), sparse=len(labels) > MOST_DENSE_LABELS)
        if start is not None:
            start.copy_to(self.learner)

    def begin(self, epoch: int) -> None:
        pass

    def prepare(self, lessons: list[Lesson]) -> Prepared:
        return Prepared(self.features, self.labels, lessons)

    def teach(
        self, prepared: Prepared, epoch: int, random: Random, merits: object = _NO_MERITS
    ) -> None:
        """`merits` (doubles) is given, for each visit, one over the rank that a true label had."""
        if self.learner.rows < self.features.index.size or self.learner.labels < len(self.labels):
            raise ModelFileError("The checkpoint does not fit this corpus. Delete it.")
        order = random.order(len(prepared.visits))
        size = _CELLS_AT_ONCE // len(self.labels)
        for start in range(0, len(order), size):
            some = order[start : start + size]
            _teach(self.learner, prepared, some, self.several, self.margin, merits)
            self.learner.check()

    def freeze(self) -> tuple[Features, ShortWeights]:
        """Return the averaged weights so far, ready to predict with, and their features."""
        sparse = self.learner.sparse is not None
        most, weak = _PRUNING_FOR_SEVERAL if self.several else _PRUNING
        large = self.index.size - self.features.borrowed() > most
        least = _WEAK_CELL if sparse else weak if large else 0
        weights = short_weights(sparse).freeze(self.index, self.learner, _LEVELS, least, _FINEST)
        return self.features.select(weights.index), weights


def _teach(
    learner: Learner,
    block: Prepared,
    order: cython.int[::1],
    several: cython.bint,
    margin: cython.double,
    merits: cython.double[::1],
) -> None:
    example: Example = Example()
    wanted: cython.uchar[::1] = zeros("B", learner.labels)
    rate: cython.double = _RATE_FOR_SEVERAL if several else _RATE
    ranking: cython.bint = len(merits) > 0
    visit: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for visit in range(order.shape[0]):
            text: cython.int = block.visits[order[visit]]
            share: cython.double = rate * block.shares[text]
            block.vectors.fill(example, text)
            learner.score(example)
            if ranking:
                merits[learner.steps % merits.shape[0]] = _merit(learner, block, text)
            if several:
                for at in range(block.bounds[text], block.bounds[text + 1]):
                    wanted[block.truths[at]] = 1
                judge_each(learner, example, wanted, share, block.norms[text])
                for at in range(block.bounds[text], block.bounds[text + 1]):
                    wanted[block.truths[at]] = 0
            else:
                widen_margin(learner, example, block.truths[text], margin, share, block.norms[text])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _merit(learner: Learner, block: Prepared, text: cython.int) -> cython.double:
    merit: cython.double = 0
    at: cython.Py_ssize_t
    label: cython.Py_ssize_t
    for at in range(block.bounds[text], block.bounds[text + 1]):
        rank: cython.double = 0
        for label in range(learner.labels):
            rank += learner.scores[label] >= learner.scores[block.truths[at]]
        merit = max(merit, 1 / rank)
    return merit
