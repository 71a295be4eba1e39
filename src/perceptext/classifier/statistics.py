"""Count what a corpus holds, in bounded memory, and choose a model's features from the counts.

A feature's importance is its inverse document frequency, times the root of how much it tells about
the label: the divergence of its labels from those of the corpus, shrunk where it is rare.

Copies of an example count once, or its rare words would seem common. One with several labels counts
for each of them.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import cython

from perceptext.classifier.features import Features, Schema
from perceptext.classifier.inputs import Labels, Lesson, label_order
from perceptext.classifier.terms import Terms
from perceptext.engine.arrays import grown, zeros
from perceptext.engine.index import Index
from perceptext.engine.sparse import MOST_DENSE_LABELS
from perceptext.text.texts import Texts

if not cython.compiled:
    from math import log, sqrt

    from perceptext.classifier.terms import SPLIT_WORDS

MOST_COUNTS = 1 << 21  # Over all labels. With more, the rarest features are forgotten.
_MANY_FEATURES = 1 << 17  # From here on, a feature must be seen twice, or with a rare label.
_RARE_LABEL = 20  # Texts.
_TEXTS_AT_ONCE = 256
TOP_COUNT = cython.declare(cython.Py_ssize_t, 0x3FFF)  # Higher counts rank as equal.


def most_features(labels: int) -> int:
    """Return how many features fit in the memory for training, where a weight takes 12 bytes."""
    dense = min(max((1 << 24) // labels, 1 << 17), 1 << 20)
    return dense if labels <= MOST_DENSE_LABELS else 1 << 20


@cython.cfunc
@cython.exceptval(check=False)
def _importance(
    count: cython.double, divergence: cython.double, texts: cython.double
) -> cython.int:
    """Return it in eighths, from 1 to 255."""
    rarity: cython.double = 1 + log((1 + texts) / (1 + min(count, texts)))
    trust: cython.double = count / (count + 2)
    eighths: cython.double = 8 * rarity * sqrt(0.08 + max(divergence, 0.0) * trust * trust)
    return cython.cast(cython.int, min(eighths + 0.5, 255.0))


@cython.final
@cython.cclass
class Counts:
    """A count for each of some features, by row of `index`."""

    index: Index
    counts: cython.longlong[::1]
    last_texts: cython.uint[::1]  # The number of the last text that was counted for each.
    texts: cython.uint

    def __init__(self, expected: cython.Py_ssize_t = 0) -> None:
        self.index, self.counts = Index(expected), zeros("q", expected + 32)
        self.last_texts, self.texts = zeros("I", 32), 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def add(self, key: cython.ulonglong, times: cython.longlong) -> cython.int:
        row: cython.int = self.index.add(key)
        if row == self.counts.shape[0]:
            self.counts = grown(self.counts, row + 1)
        self.counts[row] += times
        return row

    @cython.cfunc
    def commonest(self, most: cython.Py_ssize_t, least: cython.longlong) -> cython.int[::1]:
        """Return the `most` commonest rows among those counted `least` times, in order."""
        spread: cython.int[::1] = zeros("i", TOP_COUNT + 1)
        row: cython.int
        for row in range(1, self.index.size):
            spread[min(self.counts[row], TOP_COUNT)] += 1
        bar: cython.longlong = TOP_COUNT
        room: cython.Py_ssize_t = most  # For the rows that are just at the bar.
        while bar > least and spread[bar] < room:
            room -= spread[bar]
            bar -= 1
        rows: cython.int[::1] = zeros("i", min(most, self.index.size) + 1)
        size: cython.Py_ssize_t = 0
        for row in range(1, self.index.size):
            count: cython.longlong = min(self.counts[row], TOP_COUNT)
            room -= count == bar
            if count > bar or (count == bar and room >= 0):
                rows[size] = row
                size += 1
        return rows[:size]

    def pruned(self, most: cython.Py_ssize_t) -> Counts:
        kept: Counts = Counts(most)
        row: cython.int
        for row in self.commonest(most, 1):
            kept.add(self.index.key(row), self.counts[row])
        return kept

    def add_texts(self, given: list[Any], fragments: cython.bint, terms: Terms) -> None:
        """Count each feature once in each text that has it."""
        word: cython.Py_ssize_t
        for text in given:
            self.texts = self.texts % 0x7FFFFFFF + 1
            texts: Texts = terms.take(text)
            self._add_once(terms.keys, terms.size)
            for word in range(min(terms.words, SPLIT_WORDS) if fragments else 0):
                self._add_once(terms.fragments, terms.split_word(texts, word))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def _add_once(self, keys: cython.ulonglong[::1], size: cython.Py_ssize_t) -> cython.int:
        if self.index.size + size > min(len(self.counts), len(self.last_texts)):
            self.last_texts = grown(self.last_texts, self.index.size + size)
            if len(self.counts) < len(self.last_texts):
                self.counts = grown(self.counts, len(self.last_texts))
        at: cython.Py_ssize_t
        for at in range(size):
            row: cython.int = self.index.add(keys[at])
            self.counts[row] += self.last_texts[row] != self.texts
            self.last_texts[row] = self.texts
        return 0

    def merge(self, other: Counts) -> None:
        row: cython.int
        for row in range(1, other.index.size):
            self.add(other.index.key(row), other.counts[row])

    def __len__(self) -> int:
        return self.index.size - 1

    def __reduce__(self) -> tuple[object, ...]:
        counts = memoryview(self.counts)[: self.index.size]
        return Counts, (), (self.index.keys().tobytes(), counts.tobytes())

    def __setstate__(self, state: tuple[bytes, bytes]) -> None:
        self.index = Index.of(memoryview(bytearray(state[0])).cast("Q"))
        self.counts = memoryview(bytearray(state[1])).cast("q")


class Statistics:
    """How many texts have each label, and each feature with it. They pickle and `merge`.

    A label is in a tuple of its own here, and the empty tuple is for texts that have none.
    """

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.labels: Counter[Labels] = Counter()
        self.weights: Counter[Labels] = Counter()  # The sum of the logs of its texts' weights.
        self.trial: Counter[Any] = Counter()  # What `sharing.trial` found.
        self._counts: dict[Labels, Counts] = defaultdict(Counts)
        self._size = 0

    def add(self, lessons: list[Lesson]) -> None:
        groups: Any = defaultdict(dict)
        for text, labels, weight in lessons:
            for label in (labels,) if len(labels) < 2 else zip(labels):
                groups[label][text] = groups[label].get(text, 0.0) + weight
        self.weights.update({label: sum(map(math.log, x.values())) for label, x in groups.items()})
        terms = Terms(self._schema.unmasked)
        for label, group in groups.items():  # One label's counts stay in the processor's cache.
            self.labels[label] += len(group)
            texts = list(group)
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                some = texts[start : start + _TEXTS_AT_ONCE]
                self._change(label, Counts.add_texts, some, self._schema.fragments, terms)

    def merge(self, other: Statistics) -> None:
        self.labels.update(other.labels)
        self.weights.update(other.weights)
        self.trial.update(other.trial)
        for label, counts in other._counts.items():
            self._change(label, Counts.merge, counts)

    def _change(self, label: Labels, method: Callable[..., None], *arguments: object) -> None:
        self._size -= len(self._counts[label])
        method(self._counts[label], *arguments)
        self._size += len(self._counts[label])
        if self._size > MOST_COUNTS:
            self._prune()

    def _prune(self) -> None:
        """Free half the room, at the cost of the labels that take most."""
        room = MOST_COUNTS // 2
        smallest_first = sorted(self._counts, key=lambda label: len(self._counts[label]))
        for done, label in enumerate(smallest_first):
            share = room // (len(smallest_first) - done)
            if len(self._counts[label]) > share:
                self._counts[label] = self._counts[label].pruned(share)
            room -= len(self._counts[label])
        self._size = MOST_COUNTS // 2 - room

    def extend(
        self, features: Features, room: int, sizes: Mapping[Labels, int], unseen: int = 0
    ) -> None:
        """Add up to `room` of these features to a model whose labels have so many texts in all.

        It has also learned some `unseen` ones, whose labels are not counted.
        """
        texts = sum(sizes.values())
        totals: Counts = Counts(self._size)
        evidence: cython.double[::1] = zeros("d", self._size + 1)
        favoured: cython.uchar[::1] = zeros("B", self._size + 1)
        for label in sorted(self._counts, key=lambda labels: list(map(label_order, labels))):
            rare = sizes[label] < _RARE_LABEL
            _pool(totals, evidence, favoured, self._counts[label], sizes[label] / texts, rare)
        row: cython.int
        for row in range(1, totals.index.size):
            totals.counts[row] += favoured[row]
        least = 1 if len(totals) + features.index.size < _MANY_FEATURES else 2
        corpus: cython.double = texts + unseen
        for row in totals.commonest(max(room, 0), least):
            count: cython.double = totals.counts[row] - favoured[row]
            divergence: cython.double = evidence[row] / count - log(count)
            features.admit(totals.index.key(row), _importance(count, divergence, corpus))
        if not features.borrowed():  # As if seen once, with a label of average frequency.
            features.importances[0] = _importance(1, log(max(len(sizes), 2)), corpus)


def _pool(
    totals: Counts,
    evidence: cython.double[::1],
    favoured: cython.uchar[::1],
    counts: Counts,
    prior: cython.double,
    rare: cython.bint,
) -> None:
    """Add one label's counts to the totals, and its part of each feature's divergence."""
    once: cython.double = log(1 / prior)
    row: cython.int
    for row in range(1, counts.index.size):
        count: cython.longlong = counts.counts[row]
        total: cython.int = totals.add(counts.index.key(row), count)
        evidence[total] += once if count == 1 else count * log(count / prior)
        favoured[total] |= rare
