"""Give the features of a text their values.

A text's vector has three parts: its terms, the fragments of its words, and a bias. Each of the
first two has a fixed length. Within it a feature's value is its importance (see `statistics`), for
a term times an emphasis that grows with the log of its count. Each distinct word adds its fragments
once, and they are measured as if no other word shared them. That makes a word's fragments a vector
of their own, whose scores can be worked out once and kept.

A part's squared length before scaling is its mass. Unknown features add to the mass, so a text
that is mostly new gets low scores. A word that is only borrowed from the word vectors has weights,
but counts as unknown: its importance is stored as 0.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import cython

from perceptext.classifier.terms import Terms
from perceptext.engine.arrays import grown, zeros
from perceptext.engine.index import Cache, Index
from perceptext.engine.learner import Example
from perceptext.engine.modelfile import ModelFile
from perceptext.text.texts import Texts

if not cython.compiled:
    from math import sqrt

    from perceptext.classifier.terms import BIAS, SPLIT_WORDS

# Emphases are in sixteenths, so that values are whole numbers, small enough for `ShortWeights`.
EMPHASES = cython.declare(cython.int[::1], zeros("i", 256))
_count = cython.declare(cython.int)
for _count in range(1, 256):
    EMPHASES[_count] = round(16 + 16 * math.log(_count))


class Schema(NamedTuple):
    """How a text becomes a vector. A model's file holds its own, so `current` may change freely."""

    fragments: bool
    composed: bool  # Whether texts are read in NFC.
    unmasked: bool  # Whether look-alikes are read as the letters that they stand for.
    term_share: float  # Of the squared length.
    fragment_share: float
    bias: float
    pair_emphasis: int  # In sixteenths.
    familiar: float  # A text of which this share is known is trusted in full.
    vector_scale: float  # For the word vectors in training. Answers never depend on it.

    @staticmethod
    def version_1(fragments: bool) -> Schema:
        """Files of that version have no schema, so this must never change."""
        return Schema(fragments, False, False, 0.6, 0.4, 0.1, 16 if fragments else 11, 0.3, 0.0)

    @staticmethod
    def current(fragments: bool) -> Schema:
        return Schema.version_1(fragments)._replace(composed=True, unmasked=True, familiar=0.2)

    @staticmethod
    def read(stored: ModelFile) -> Schema:
        if stored.version == 1:
            return Schema.version_1(stored.setting("fragments", bool))
        schema = Schema(**stored.record("schema", Schema.current(True)._asdict()))
        shares = schema.term_share, schema.fragment_share, schema.bias, schema.familiar
        sound = all(1e-6 < share <= 1 for share in shares) and 0 < schema.pair_emphasis <= 16
        stored.require(sound and 0 <= schema.vector_scale < 1e6, "the schema")
        return schema


class Features:
    """The features that a model knows. `importances[0]` serves for all that it does not."""

    def __init__(self, index: Index, importances: Any, schema: Schema) -> None:
        self.index, self.importances, self.schema = index, importances, schema
        self.fragments, self.bias = schema.fragments, schema.bias

    @staticmethod
    def empty(schema: Schema) -> Features:
        features: Features = Features(Index(), zeros("B", 1), schema)
        features.importances[0] = 1
        features.admit(BIAS, 1)
        return features

    def admit(self, key: cython.ulonglong, importance: cython.int) -> cython.int:
        """Return the key's row, giving it one, and that importance, if it is new.

        A borrowed word keeps the importance that its weights were made for.
        """
        size: cython.int = self.index.size
        if size >= len(self.importances):
            self.importances = grown(self.importances, size + 1)
        self.importances[size] = importance
        row: cython.int = self.index.add(key)
        if importance and not self.importances[row]:
            self.importances[row] = self.importances[0]
        return row

    def borrowed(self) -> int:
        return memoryview(self.importances)[: self.index.size].tobytes().count(0)

    def changed(self, **changes: Any) -> Features:
        """Return the same features, under a schema with these changes."""
        return Features(self.index, self.importances, self.schema._replace(**changes))

    def copy(self) -> Features:
        return _unpickled(*self.__reduce__()[1])

    def select(self, index: Index) -> Features:
        """Return the same features, as numbered by another index."""
        importances: cython.uchar[::1] = zeros("B", index.size)
        row: cython.int
        for row in range(index.size):
            importances[row] = self.importances[self.index.find(index.key(row)) if row else 0]
        return Features(index, importances, self.schema)

    def __reduce__(self) -> tuple[Any, ...]:
        importances = memoryview(self.importances)[: self.index.size].tobytes()
        return _unpickled, (self.index.keys().tobytes(), importances, self.schema)


def _unpickled(keys: bytes, importances: bytes, schema: Schema) -> Features:
    return Features(Index.of(memoryview(bytearray(keys)).cast("Q")), bytearray(importances), schema)


class Vectorizer:
    """Read texts with one set of features, before scaling. One thread uses an instance.

    It numbers the words that it meets, up to `capacity` and then from 1 again, so that its owner
    can keep what it works out for each. After `read`, the owner must `split_word` each of
    `new_words[:new]`, and then `weigh_words`. The text's distinct words are `entries[:words]`.
    """

    def __init__(self, features: Features, capacity: cython.int = 2**31 - 1) -> None:
        self.features, self.terms = features, Terms(features.schema.unmasked)
        self._term_share, self._pair_emphasis = (
            features.schema.term_share,
            features.schema.pair_emphasis,
        )
        self._fragment_share = features.schema.fragment_share
        self.known, self.fragments = Example(), Example()
        self.fragments.reserve(len(self.terms.fragments))
        self.entries, self.new_words = zeros("i", SPLIT_WORDS + 1), zeros("i", SPLIT_WORDS)
        self._rows, self._counts = zeros("i", 256), zeros("B", 0)
        self.masses, self._listed = zeros("i", 2048), zeros("B", 1024)
        self._cache = Cache(capacity)
        self.forget()

    def forget(self) -> None:
        """Start afresh, as the features or the owner's weights have changed."""
        self._cache = Cache(self._cache.capacity)
        if len(self._counts) < self.features.index.size:
            self._counts = zeros("B", self.features.index.size * 5 // 4)

    def remember(self, keys: cython.ulonglong[::1], masses: cython.int[::1]) -> None:
        """Have a new vectorizer know these words, as entries from 1 on, with two masses each."""
        self.masses, self._listed = (
            zeros("i", 4 * len(keys) + 2048),
            zeros("B", 2 * len(keys) + 1024),
        )
        at: cython.Py_ssize_t
        for at in range(len(keys)):
            entry: cython.int = self._cache.add(keys[at])
            self.masses[2 * entry], self.masses[2 * entry + 1] = masses[2 * at], masses[2 * at + 1]

    def read(self, texts: Texts, text: cython.Py_ssize_t) -> cython.int:
        """Put the text's known terms in `known`, each once, and list its words."""
        self.terms.read(texts, text)
        return self.weigh()

    def weigh(self) -> cython.int:
        """Do the same for what `terms` has read. The first `known_words` of `known` are words."""
        self._weigh_terms()
        return self._list_words()

    def _weigh_terms(self) -> cython.int:
        if self.terms.size >= self._rows.shape[0]:
            with cython.gil:
                self._rows = zeros("i", 2 * self.terms.size)
        self.known.reserve(self.terms.size + 1)
        self.features.index.find_all(self.terms.keys, self._rows, self.terms.size)
        self.known.size = 0
        unknown: cython.longlong = 256 * self._count(0, self.terms.words)
        words: cython.Py_ssize_t = self.known.size
        self.known_words = words
        pair: cython.int = self._pair_emphasis
        unknown += pair * pair * self._count(self.terms.words, self.terms.size)
        mass: cython.longlong = 0
        borrowed: cython.longlong = 0
        usual: cython.int = self.features.importances[0]
        at: cython.Py_ssize_t
        for at in range(self.known.size):
            row: cython.int = self.known.rows[at]
            emphasis: cython.int = EMPHASES[self._counts[row]] * (16 if at < words else pair)
            own: cython.int = self.features.importances[row]
            value: cython.int = emphasis * (own + usual * (own == 0)) + 128 >> 8
            self.known.values[at], self._counts[row] = value, 0
            mass += value * value
            borrowed += value * value * (own == 0)
        self.known_mass = mass - borrowed
        self.mass = mass + (unknown * usual * usual >> 8)
        return 0

    def _count(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Count some terms, add the first of each to `known`, and return how many are unknown."""
        unknown: cython.Py_ssize_t = 0
        size: cython.Py_ssize_t = self.known.size
        at: cython.Py_ssize_t
        self._counts[0] = 255
        for at in range(start, stop):
            row: cython.int = self._rows[at]
            count: cython.int = self._counts[row]
            self._counts[row], self.known.rows[size] = count + (count < 255), row
            size += count == 0
            unknown += row == 0
        self.known.size = size
        return unknown

    def _list_words(self) -> cython.int:
        words: cython.Py_ssize_t = min(self.terms.words, SPLIT_WORDS) * self.features.fragments
        if self._cache.size + words > self._cache.capacity:
            self._cache.clear()
        if self._cache.size + words > self._listed.shape[0]:
            with cython.gil:
                self.masses = grown(self.masses, 4 * len(self._listed))
                self._listed = zeros("B", 2 * len(self._listed))
        self.words = self.new = 0
        word: cython.Py_ssize_t
        for word in range(words):
            entry: cython.int = self._cache.find(self.terms.keys[word])
            if not entry:
                entry = self._cache.add(self.terms.keys[word])
                self.new_words[self.new] = word
                self.new += 1
            self.entries[self.words] = entry
            self.words += not self._listed[entry]
            self._listed[entry] = 1
        for word in range(self.words):
            self._listed[self.entries[word]] = 0
        return 0

    def split_word(self, texts: Texts, word: cython.Py_ssize_t) -> cython.int:
        """Put a word's distinct known fragments in `fragments`, and return its entry."""
        count: cython.Py_ssize_t = self.terms.split_word(texts, word)
        self.features.index.find_all(self.terms.fragments, self.fragments.rows, count)
        unknown_mass: cython.int = 0
        known_mass: cython.int = 0
        size: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(count):
            row: cython.int = self.fragments.rows[at]
            value: cython.int = self.features.importances[row]
            first: cython.int = self._counts[row] == 0
            self.fragments.rows[size], self.fragments.values[size] = row, value
            self._counts[row] = 255
            size += first
            unknown_mass += value * value * (row == 0)
            known_mass += value * value * first
        for at in range(size):
            self._counts[self.fragments.rows[at]] = 0
        entry: cython.int = self._cache.find(self.terms.keys[word])
        self.fragments.size = size
        self.masses[2 * entry], self.masses[2 * entry + 1] = known_mass + unknown_mass, known_mass
        return entry

    def weigh_words(self) -> cython.void:
        mass: cython.longlong = 0
        known_mass: cython.longlong = 0
        at: cython.Py_ssize_t
        for at in range(self.words):
            mass += self.masses[2 * self.entries[at]]
            known_mass += self.masses[2 * self.entries[at] + 1]
        self.fragment_mass, self.known_fragment_mass = mass, known_mass

    def familiarity(self) -> cython.double:
        """Return the share of the text's squared length that is in features that were learned."""
        terms: cython.double = self.term_scale()
        fragments: cython.double = self.fragment_scale()
        return terms * terms * self.known_mass + fragments * fragments * self.known_fragment_mass

    def term_scale(self) -> cython.double:
        return sqrt(self._term_share / self.mass) if self.mass else 0

    def fragment_scale(self) -> cython.double:
        return sqrt(self._fragment_share / self.fragment_mass) if self.fragment_mass else 0
