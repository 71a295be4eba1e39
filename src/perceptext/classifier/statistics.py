"""Count what a corpus holds, in bounded memory, and choose a model's features from the counts."""

from __future__ import annotations

from collections import Counter
from typing import Any

import cython

from perceptext.classifier.features import rarity
from perceptext.classifier.inputs import batched, check_label_count
from perceptext.engine.arrays import grown, zeros

if cython.compiled:
    from cython.cimports.perceptext.classifier.features import Features
    from cython.cimports.perceptext.classifier.terms import Terms
    from cython.cimports.perceptext.engine.index import Index
    from cython.cimports.perceptext.text.texts import Texts
else:
    from perceptext.classifier.features import Features
    from perceptext.classifier.terms import Terms
    from perceptext.engine.index import Index
    from perceptext.text.texts import Texts

_MOST_COUNTED = 1 << 21  # Features. With more, the rarest are forgotten.
_LONG_TEXT = 600  # Characters. In longer texts, fragments cost much and add little.


def wants_fragments(texts: int, characters: int) -> bool:
    return characters <= _LONG_TEXT * texts


def most_features(labels: int) -> int:
    """Return how many features fit in the memory for training, where a weight takes 12 bytes."""
    return min(1 << 20, (1 << 24 if labels <= 256 else 1 << 25) // labels)


@cython.final
@cython.cclass
class Statistics:
    """How many texts have each label and each feature. Shards' statistics pickle and `merge`."""

    fragments = cython.declare(cython.bint, visibility="readonly")
    labels = cython.declare(object, visibility="readonly")
    _index: Index
    _counts: cython.longlong[::1]

    def __init__(self, fragments: cython.bint) -> None:
        self.fragments, self.labels = fragments, Counter()
        self._index, self._counts = Index(), zeros("q", 1024)

    def add(self, examples: list[Any]) -> None:
        """Count `(text, label)` pairs."""
        self.labels.update([label for _, label in examples])
        check_label_count(len(self.labels))
        terms: Terms = Terms()
        texts: Texts
        text: cython.Py_ssize_t
        for texts in batched([example[0] for example in examples]):
            for text in range(texts.count):
                terms.read(texts, text)
                self._add_terms(terms)

    @cython.cfunc
    def _add_terms(self, terms: Terms) -> cython.void:
        term: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for term in range(terms.size):
            self._count(terms.keys[term], 1)
        for term in range(terms.distinct_words if self.fragments else 0):
            for at in range(terms.split_word(term)):
                self._count(terms.fragments[at], 1)

    def merge(self, other: Statistics) -> None:
        self.labels.update(other.labels)
        check_label_count(len(self.labels))
        row: cython.int
        for row in range(1, other._index.size):
            self._count(other._index.key(row), other._counts[row])

    @cython.cfunc
    @cython.inline
    def _count(self, key: cython.ulonglong, times: cython.longlong) -> cython.void:
        if self._index.size == self._counts.shape[0]:
            self._make_room()
        self._counts[self._index.add(key)] += times

    @cython.cfunc
    def _make_room(self) -> cython.void:
        if self._index.size < _MOST_COUNTED:
            self._counts = grown(self._counts, self._index.size + 1)
            return
        index: Index = Index(_MOST_COUNTED - 1)
        counts: cython.longlong[::1] = zeros("q", _MOST_COUNTED)
        row: cython.int
        for row in self._commonest(_MOST_COUNTED // 2, 2):
            counts[index.add(self._index.key(row))] = self._counts[row]
        self._index, self._counts = index, counts

    @cython.cfunc
    def _commonest(self, most: cython.Py_ssize_t, least: cython.longlong) -> cython.int[::1]:
        """Return the `most` commonest rows among those counted `least` times, in order."""
        spread: cython.longlong[::1] = zeros("q", 1 << 16)
        row: cython.int
        for row in range(1, self._index.size):
            spread[min(self._counts[row], 0xFFFF)] += 1
        bar: cython.longlong = 0xFFFF
        room: cython.Py_ssize_t = most  # For the rows that are just at the bar.
        while bar > least and spread[bar] < room:
            room -= spread[bar]
            bar -= 1
        rows: cython.int[::1] = zeros("i", min(most, self._index.size))
        size: cython.Py_ssize_t = 0
        for row in range(1, self._index.size):
            count: cython.longlong = min(self._counts[row], 0xFFFF)
            room -= count == bar
            if count > bar or (count == bar and room >= 0):
                rows[size] = row
                size += 1
        return rows[:size]

    def features(self, least: cython.longlong = 0) -> Features:
        """Return the features to train with."""
        texts = self.labels.total()
        features: Features = Features.empty(rarity(1, texts), self.fragments)
        rarities: dict[int, int] = {}
        least = least or (1 if self._index.size < 1 << 19 else 2)
        row: cython.int
        for row in self._commonest(most_features(len(self.labels)), least):
            count = self._counts[row]
            if count not in rarities:
                rarities[count] = rarity(count, texts)
            features.admit(self._index.key(row), rarities[count])
        return features

    def __reduce__(self) -> tuple[Any, ...]:
        counts = memoryview(self._counts)[: self._index.size]
        state = self.labels, self._index.keys().tobytes(), counts.tobytes()
        return Statistics, (self.fragments,), state

    def __setstate__(self, state: tuple[Any, bytes, bytes]) -> None:
        self.labels = state[0]
        self._index = Index.of(memoryview(state[1]).cast("Q"))
        self._counts = memoryview(bytearray(state[2])).cast("q")
