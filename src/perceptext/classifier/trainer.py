"""Teach a `Learner` from blocks of examples, in memory, from disk or on a cluster."""

from array import array
from typing import TypeAlias

import cython

from perceptext.classifier.features import Features
from perceptext.classifier.inputs import packed
from perceptext.classifier.vectors import Vectors
from perceptext.engine.arrays import zeros
from perceptext.engine.learner import Example, Learner
from perceptext.engine.random import Random
from perceptext.engine.weights import ShortWeights
from perceptext.errors import ModelFileError
from perceptext.text import Label

if not cython.compiled:
    from perceptext.engine.updates import widen_margin

Prepared: TypeAlias = "tuple[Vectors, array[int], memoryview]"  # With truths and squared norms.

RATE = cython.declare(cython.double, 0.8)  # The share of each correction that is made.
_CELLS_AT_ONCE = 1 << 14  # Examples times labels between two chances for Ctrl-C to land.
# Weights are saved as whole multiples of a unit that leaves `learn` room to make them larger.
_LEVELS = 1 << 14
_FINEST = 2.0**-11
_LARGE_MODEL = 1 << 17  # Features. One that large is quicker without its weakest, and as good.
_WEAK = 0.02


class ClassifierTrainer:
    """The `Trainer` for `(text, label)` examples. Its features are fixed at the start."""

    def __init__(
        self,
        features: Features,
        labels: list[Label],
        start: ShortWeights | None = None,
        margin: float = 1.0,
    ) -> None:
        self.features, self.labels, self.margin = features, labels, margin
        self.index, self.learner = features.index, Learner(features.index.size, len(labels))
        self.room = self.index.size
        if start is not None:
            start.copy_to(self.learner)

    def begin(self, epoch: int) -> None:
        pass

    def prepare(self, examples: list[tuple[str, Label]]) -> Prepared:
        vectors = Vectors(self.features, sum([len(text) for text, _ in examples]))
        for texts in packed([text for text, _ in examples]):
            vectors.add(texts)
        numbers = {label: number for number, label in enumerate(self.labels)}
        truths = array("i", [numbers[label] for _, label in examples])
        return vectors, truths, _squared_norms(vectors, self.features)

    def teach(self, prepared: Prepared, epoch: int, random: Random) -> None:
        if self.learner.rows < self.features.index.size or self.learner.labels < len(self.labels):
            raise ModelFileError("The checkpoint does not fit this corpus. Delete it.")
        vectors, truths, norms = prepared
        order = random.order(len(truths))
        size = _CELLS_AT_ONCE // len(self.labels)
        for start in range(0, len(order), size):
            _teach(self.learner, vectors, truths, norms, order[start : start + size], self.margin)

    def freeze(self) -> tuple[Features, ShortWeights]:
        """Return the averaged weights so far, ready to predict with, and their features."""
        least = _WEAK if self.index.size > _LARGE_MODEL else 0
        weights = ShortWeights.freeze(self.index, self.learner, _LEVELS, least, _FINEST)
        return self.features.select(weights.index), weights


def _teach(
    learner: Learner,
    vectors: Vectors,
    truths: cython.int[::1],
    norms: cython.double[::1],
    order: cython.int[::1],
    margin: cython.double,
) -> None:
    example: Example = Example()
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(order.shape[0]):
            vectors.fill(example, order[at])
            learner.score(example)
            widen_margin(learner, example, truths[order[at]], margin, RATE, norms[order[at]])


def _squared_norms(vectors: Vectors, features: Features) -> memoryview:
    """Return each vector's squared length, or 1 if that is more.

    Words that share fragments make a vector longer, and a step that ignored it would overshoot.
    """
    result = zeros("d", vectors.count)
    norms: cython.double[::1] = result
    sums: cython.float[::1] = zeros("f", features.index.size)
    example: Example = Example()
    text: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for text in range(vectors.count):
        norm: cython.double = 0
        if features.fragments:
            vectors.fill(example, text)
            for at in range(example.size):
                sums[example.rows[at]] += example.values[at]
            for at in range(example.size):
                value: cython.double = sums[example.rows[at]]
                norm += value * value
                sums[example.rows[at]] = 0
        norms[text] = max(norm, 1.0)
    return result
