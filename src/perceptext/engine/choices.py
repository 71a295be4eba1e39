"""Choose among a few options out of very many values, such as a word's possible tags or lemmas.

A value is made of parts, which are the labels of the weights: the features of a question score all
parts at once, and an option gets the sum of its own. So rare values learn from common ones, and
the cost does not grow with their number. An option may also have features of its own, which count
by their weight for label 0.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple, Self

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.modelfile import Contents, ModelFile
from perceptext.engine.sightings import Sightings
from perceptext.engine.weights import ByteWeights

if not cython.compiled:
    from perceptext.engine.hashing import ALL_BITS, FACTOR

MOST_OPTIONS = 32
MOST_KEYS = 1024  # In a question, with its options'.
MOST_LABELS = 256
MOST_PARTS = 24  # Of a value.
_MOST_OPTIONS = cython.declare(cython.int, MOST_OPTIONS)
_MOST_KEYS = cython.declare(cython.int, MOST_KEYS)
_OWN = cython.declare(cython.ulonglong, 1 << 16)


def both(first: cython.ulonglong, second: cython.ulonglong) -> cython.ulonglong:
    """Return a key for two facts together, in this order."""
    key: cython.ulonglong = _joined(first + 1 & ALL_BITS, second)
    return key ^ key >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _joined(first: cython.ulonglong, second: cython.ulonglong) -> cython.ulonglong:
    """Only the high bits are well mixed, but an `Index` reads no others."""
    key: cython.ulonglong = first * FACTOR & ALL_BITS
    key = (key ^ key >> 29 ^ second) * FACTOR & ALL_BITS
    return (key ^ key >> 32) * FACTOR & ALL_BITS


class Question:
    """After `open`, `offer` the options; then give features, and `close` each group of them.

    The first group is the question's own, and any others belong to the options in turn. Group `g`
    is `keys[bounds[g]:bounds[g + 1]]`. For training, mark the options that are `right`.
    """

    def __init__(self) -> None:
        self.keys, self.bounds = zeros("Q", MOST_KEYS), zeros("i", MOST_OPTIONS + 2)
        self.values, self.scores = zeros("i", MOST_OPTIONS), zeros("i", MOST_OPTIONS)
        self.grounds, self.right = zeros("i", MOST_OPTIONS), zeros("B", MOST_OPTIONS)
        self.open()

    def open(self) -> cython.void:
        self.count = self.groups = self._size = self._serial = 0

    def offer(self, value: cython.int, grounds: cython.int) -> cython.void:
        """Add an option, unless it is there or there is no room. `grounds` are the caller's."""
        option: cython.int
        for option in range(self.count):
            if self.values[option] == value:
                return
        if self.count < _MOST_OPTIONS:
            self.values[self.count], self.grounds[self.count] = value, grounds
            self.scores[self.count] = 0
            self.count += 1

    def add(self, key: cython.ulonglong) -> cython.void:
        if self._size < _MOST_KEYS:
            self.keys[self._size] = key
            self._size += 1

    def cue(self, first: cython.ulonglong, second: cython.ulonglong) -> cython.void:
        """Add the feature of two facts. Its place among the group's cues tells it from others."""
        self._serial += 1
        self.add(_joined(first + self._serial * FACTOR & ALL_BITS, second))

    def turn_to(self, topic: cython.int) -> cython.void:
        """Count the places of cues afresh, so that they are the same whatever came before."""
        self._serial = topic << 8

    def close(self) -> cython.void:
        self.groups += 1
        self.bounds[self.groups], self._serial = self._size, _OWN

    def expect(self, value: cython.int) -> cython.void:
        """Mark this value alone as right."""
        option: cython.int
        for option in range(self.count):
            self.right[option] = self.values[option] == value


class Parts:
    """Those of value `v` are `labels[bounds[v]:bounds[v + 1]]`."""

    def __init__(self, parts: Sequence[Sequence[int]]) -> None:
        self.bounds = zeros("i", len(parts) + 1)
        self.labels = zeros("i", sum(map(len, parts)) + 1)
        at: cython.Py_ssize_t
        for at, stop in enumerate(accumulate(map(len, parts)), 1):
            self.bounds[at] = stop
        for at, label in enumerate(chain.from_iterable(parts)):
            self.labels[at] = label


class Chooser(NamedTuple):
    """All that has been learned about one kind of question.

    `options` has places in `values`. `facts` has whatever the features want to know.
    """

    values: tuple[str, ...]
    parts: list[list[int]]
    options: Sightings
    facts: Sightings
    weights: ByteWeights = ByteWeights(Index(), MOST_LABELS, 1)

    @property
    def labels(self) -> int:
        return max(chain.from_iterable(self.parts), default=0) + 1

    def without(self, fold: int) -> Self:
        return self._replace(options=self.options.without(fold), facts=self.facts.without(fold))

    def stored(self) -> Contents:
        arrays = self.options.arrays("options") | self.facts.arrays("facts")
        return {"values": self.values, "parts": self.parts}, arrays | self.weights.arrays()

    @classmethod
    def read(cls, stored: ModelFile) -> Self:
        values, parts = tuple(stored.distinct("values", str)), stored.setting("parts", list)
        sound = all(map(_are_labels, parts))
        stored.require(sound and 0 < len(values) == len(parts), "the values")
        options = Sightings.read(stored, "options", len(values))
        chooser = cls(values, parts, options, Sightings.read(stored, "facts"))
        return chooser._replace(weights=ByteWeights.read(stored, chooser.labels))


def _are_labels(given: object) -> bool:
    if not isinstance(given, list) or len(given) > MOST_PARTS:
        return False
    return all(type(label) is int and 0 <= label < MOST_LABELS for label in given)


class Judge:
    """One thread's means to answer a chooser's questions."""

    def __init__(self, chooser: Chooser) -> None:
        self._weights, self.parts = chooser.weights, Parts(chooser.parts)
        self._rows, self._sums = zeros("i", MOST_KEYS), zeros("h", self._weights.stride)

    def choose(self, question: Question) -> cython.int:
        """Add to each option's score, and return the best value. Ties go to the first."""
        self._weights.fetch(question.keys, self._rows, question.bounds[question.groups])
        at: cython.Py_ssize_t
        for at in range(self._weights.stride):
            self._sums[at] = 0
        self._weights.add_rows(self._rows, 0, question.bounds[1], self._sums, 0)
        best: cython.int = 0
        option: cython.int
        for option in range(question.count):
            value: cython.int = question.values[option]
            score: cython.int = question.scores[option]
            for at in range(self.parts.bounds[value], self.parts.bounds[value + 1]):
                score += self._sums[self.parts.labels[at]]
            if option + 1 < question.groups:
                at = question.bounds[option + 1]
                score += self._weights.first_total(self._rows, at, question.bounds[option + 2])
            question.scores[option] = score
            best = option if score > question.scores[best] else best
        return question.values[best]
