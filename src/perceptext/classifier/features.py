"""Give the features of a text their values.

A text's vector has three parts: its terms, the fragments of its words, and a bias. Each of the
first two has a fixed length, and within it a feature's value is its salience (see
`statistics`) times an emphasis that grows with the log of its count. The fragments of different words
are measured as if they were all distinct. That makes a word's fragments a vector of their own,
whose scores can be worked out once and kept.

A part's squared length before scaling is its mass. Unknown features add to the mass, so a text
that is mostly new gets low scores.
"""

from __future__ import annotations

import math
from typing import Any

import cython

from perceptext.engine.arrays import grown, zeros

if cython.compiled:
    from cython.cimports.libc.math import sqrt
    from cython.cimports.perceptext.classifier.terms import BIAS, Terms
    from cython.cimports.perceptext.engine.index import Index
    from cython.cimports.perceptext.engine.learner import Example
    from cython.cimports.perceptext.text.texts import Texts
else:
    from math import sqrt

    from perceptext.classifier.terms import BIAS, Terms
    from perceptext.engine.index import Index
    from perceptext.engine.learner import Example
    from perceptext.text.texts import Texts

BIAS_SIZE = 0.1
BIAS_VALUE = BIAS_SIZE
TERM_SHARE = cython.declare(cython.double, 0.6)
FRAGMENT_SHARE = cython.declare(cython.double, 0.4)
PAIR_EMPHASIS = cython.declare(cython.double, 0.7)  # In models of long texts, where pairs abound.

# Rounded, so that the last bit of the machine's `log` does not matter.
EMPHASES = cython.declare(cython.double[::1], zeros("d", 256))
for _count in range(1, 256):
    EMPHASES[_count] = round(1 + math.log(_count), 3)


@cython.final
@cython.cclass
class Features:
    """The features that a model knows. `saliences[0]` is the salience of all that it does not."""

    def __init__(self, index: Index, saliences: Any, fragments: cython.bint) -> None:
        self.index, self.saliences, self.fragments = index, saliences, fragments

    @staticmethod
    def empty(fragments: cython.bint) -> Features:
        features: Features = Features(Index(), zeros("B", 1), fragments)
        features.saliences[0] = 1
        features.admit(BIAS, 1)
        return features

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def admit(self, key: cython.ulonglong, salience: cython.int) -> cython.int:
        """Return the key's row, giving it one, and that salience, if it is new."""
        size: cython.int = self.index.size
        if size >= len(self.saliences):
            self.saliences = grown(self.saliences, size + 1)
        self.saliences[size] = salience
        return self.index.add(key)

    def copy(self) -> Features:
        saliences = memoryview(bytearray(self.saliences))
        return Features(Index.of(self.index.keys()), saliences, self.fragments)

    def select(self, index: Index) -> Features:
        """Return the same features, as numbered by another index."""
        saliences: cython.uchar[::1] = zeros("B", index.size)
        row: cython.int
        for row in range(index.size):
            saliences[row] = self.saliences[self.index.find(index.key(row)) if row else 0]
        return Features(index, saliences, self.fragments)


@cython.final
@cython.cclass
class Reader:
    """Read texts with one set of features, before scaling. One thread uses an instance."""

    def __init__(self, features: Features) -> None:
        self.features, self.terms = features, Terms()
        self.known, self.fragments = Example(), Example()
        self.fragments.reserve(len(self.terms.fragments))

    @cython.ccall
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read(self, texts: Texts, text: cython.Py_ssize_t) -> cython.int:
        """Put the text's known terms in `known`. The first `words` terms have fragments."""
        self.terms.read(texts, text)
        self.words = self.terms.distinct_words if self.features.fragments else 0
        self.known.reserve(self.terms.size)
        self.features.index.find_all(self.terms.keys, self.known.rows, self.terms.size)
        mass: cython.double = 0
        known_mass: cython.double = 0
        size: cython.Py_ssize_t = 0
        term: cython.Py_ssize_t
        for term in range(self.terms.size):
            row: cython.int = self.known.rows[term]
            value: cython.double = self.emphasis(term) * self.features.saliences[row]
            self.known.rows[size], self.known.values[size] = row, value
            size += row != 0
            mass += value * value
            known_mass += value * value * (row != 0)
        self.known.size, self.mass, self.known_mass = size, mass, known_mass
        return 0

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def split_word(self, term: cython.Py_ssize_t) -> cython.void:
        """Put the known fragments of one of the text's words in `fragments`, without emphasis."""
        count: cython.Py_ssize_t = self.terms.split_word(term)
        self.features.index.find_all(self.terms.fragments, self.fragments.rows, count)
        mass: cython.int = 0
        known_mass: cython.int = 0
        size: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(count):
            row: cython.int = self.fragments.rows[at]
            value: cython.int = self.features.saliences[row]
            self.fragments.rows[size], self.fragments.values[size] = row, value
            size += row != 0
            mass += value * value
            known_mass += value * value * (row != 0)
        self.fragments.size, self.fragment_mass, self.known_fragment_mass = size, mass, known_mass

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def emphasis(self, term: cython.Py_ssize_t) -> cython.double:
        damped: cython.bint = term >= self.terms.distinct_words and not self.features.fragments
        return EMPHASES[min(self.terms.counts[term], 255)] * (PAIR_EMPHASIS if damped else 1)


@cython.ccall
@cython.nogil
@cython.exceptval(check=False)
def term_scale(mass: cython.double) -> cython.double:
    return sqrt(TERM_SHARE / mass) if mass else 0


@cython.ccall
@cython.nogil
@cython.exceptval(check=False)
def fragment_scale(mass: cython.double) -> cython.double:
    return sqrt(FRAGMENT_SHARE / mass) if mass else 0
