"""Score texts with finished weights, without the GIL."""

from typing import Any

import cython

from perceptext.classifier.inputs import fill
from perceptext.engine.arrays import zeros

if cython.compiled:
    from cython.cimports.perceptext.classifier.features import (
        BIAS_VALUE,
        Features,
        Reader,
        fragment_scale,
        term_scale,
    )
    from cython.cimports.perceptext.classifier.terms import BIAS
    from cython.cimports.perceptext.engine.cache import Cache
    from cython.cimports.perceptext.engine.calibration import Curve
    from cython.cimports.perceptext.engine.table import Table
    from cython.cimports.perceptext.text.texts import Texts
else:
    from perceptext.classifier.features import (
        BIAS_VALUE,
        Features,
        Reader,
        fragment_scale,
        term_scale,
    )
    from perceptext.classifier.terms import BIAS
    from perceptext.engine.cache import Cache
    from perceptext.engine.calibration import Curve
    from perceptext.engine.table import Table
    from perceptext.text.texts import Texts

_CACHE_CELLS = 1 << 22
_MOST_WORDS = 1 << 17
FAMILIAR = cython.declare(cython.double, 0.3)  # Texts with this much known are trusted in full.


@cython.final
@cython.cclass
class Scorer:
    """One thread's scratch space, and its cache of the scores of each word's fragments.

    A batch is a `Texts` or a list of checked texts. The owner calls `refresh` whenever the
    table or the features have changed.
    """

    _table: Table
    _reader: Reader
    _texts: Texts
    _curve: Curve
    _bias: cython.int
    _scores: cython.double[::1]
    _sums: cython.double[::1]
    _word_scores: cython.double[::1]
    _cache: Cache
    _cached: cython.float[::1]  # For each entry: its mass, its known mass, then its scores.
    _editions: cython.longlong[::1]  # An entry is stale unless it is of this edition.
    _edition: cython.longlong
    _width: cython.Py_ssize_t

    def __init__(self, features: Features, table: Table, curve: Curve) -> None:
        self._table, self._curve = table, curve
        self._reader, self._texts = Reader(features), Texts()
        self._edition = self._width = 0
        self.refresh()

    def refresh(self) -> None:
        self._edition += 1
        self._bias = self._table.index.find(BIAS)
        width: cython.Py_ssize_t = self._table.stride + 2
        if width != self._width:
            capacity = min(_MOST_WORDS, _CACHE_CELLS // width)
            self._scores, self._sums = zeros("d", width), zeros("d", width)
            self._word_scores = zeros("d", width)
            self._cached, self._editions = zeros("f", capacity * width), zeros("q", capacity)
            self._cache, self._width = Cache(capacity), width

    def best(self, text: str) -> tuple[int, float]:
        """Return the number of one text's label, and its probability."""
        label = self.label(text)
        self._curve.apply(self._scores, self._table.labels)
        return label, self._scores[label]

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def label(self, text: str) -> cython.int:
        """Return the number of one text's label."""
        self._texts.clear()
        self._texts.add(text)
        if len(text) < 1000:  # Waiting to get the GIL back could take far longer than the work.
            self._score(self._texts, 0)
        else:
            with cython.nogil:
                self._score(self._texts, 0)
        return _top(self._scores, self._table.labels)

    def ranked(self, batch: Any, depth: cython.Py_ssize_t, rate: cython.bint) -> tuple[Any, Any]:
        """Return the numbers of each text's best `depth` labels, and their probabilities.

        Both are flat arrays. `depth` is from 1 to the number of labels. Without `rate`, the second
        array holds raw scores.
        """
        texts: Texts = self._filled(batch)
        numbers: cython.int[::1] = zeros("i", texts.count * depth)
        chances: cython.double[::1] = zeros("d", texts.count * depth)
        labels: cython.Py_ssize_t = self._table.labels
        text: cython.Py_ssize_t
        at: cython.Py_ssize_t
        with cython.nogil:
            for text in range(texts.count):
                self._score(texts, text)
                for at in range(labels):
                    self._sums[at] = self._scores[at]
                if rate:
                    self._curve.apply(self._scores, labels)
                for at in range(text * depth, (text + 1) * depth):
                    numbers[at] = _top(self._sums, labels)
                    chances[at], self._sums[numbers[at]] = self._scores[numbers[at]], -1e300
        return numbers.base, chances.base

    def matrix(self, batch: Any, rate: cython.bint) -> Any:
        """Return a row for each text, of each label's probability if `rate`, or else its score."""
        texts: Texts = self._filled(batch)
        labels: cython.Py_ssize_t = self._table.labels
        cells: cython.double[::1] = zeros("d", texts.count * labels)
        text: cython.Py_ssize_t
        label: cython.Py_ssize_t
        with cython.nogil:
            for text in range(texts.count):
                self._score(texts, text)
                if rate:
                    self._curve.apply(self._scores, labels)
                for label in range(labels):
                    cells[text * labels + label] = self._scores[label]
        return cells.base

    @cython.cfunc
    def _filled(self, batch: Any) -> Texts:
        return batch if isinstance(batch, Texts) else fill(self._texts, batch)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _score(self, texts: Texts, text: cython.Py_ssize_t) -> cython.int:
        """Set `_scores`, shrunk by how little of the text is familiar, so nonsense is unsure."""
        self._reader.read(texts, text)
        self._table.score(self._reader.known, self._scores)
        self._sum_words()
        terms: cython.double = term_scale(self._reader.mass)
        fragments: cython.double = fragment_scale(self._sums[0])
        familiarity: cython.double = (
            terms * terms * self._reader.known_mass + fragments * fragments * self._sums[1]
        )
        scale: cython.double = self._table.unit * _trust(familiarity)
        bias: cython.Py_ssize_t = self._bias * self._table.stride
        label: cython.Py_ssize_t
        for label in range(self._table.labels):
            self._scores[label] = scale * (
                terms * self._scores[label]
                + fragments * self._sums[2 + label]
                + BIAS_VALUE * self._table.weights[bias + label]
            )
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _sum_words(self) -> cython.int:
        """Add up the cached rows of the text's words, in `_sums`."""
        width: cython.Py_ssize_t = self._width
        term: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for at in range(width):
            self._sums[at] = 0
        for term in range(self._reader.words):
            start: cython.Py_ssize_t = self._entry(term) * width
            emphasis: cython.double = self._reader.emphasis(term)
            self._sums[0] += emphasis * emphasis * self._cached[start]
            self._sums[1] += emphasis * emphasis * self._cached[start + 1]
            for at in range(2, width):
                self._sums[at] += emphasis * self._cached[start + at]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _entry(self, term: cython.Py_ssize_t) -> cython.int:
        entry: cython.int = self._cache.find(self._reader.terms.keys[term])
        if not entry:
            if self._cache.size == self._cache.capacity:
                self._cache.clear()
            entry = self._cache.add(self._reader.terms.keys[term])
        elif self._editions[entry] == self._edition:
            return entry
        self._reader.split_word(term)
        self._table.score(self._reader.fragments, self._word_scores)
        start: cython.Py_ssize_t = entry * self._width
        self._cached[start] = self._reader.fragment_mass
        self._cached[start + 1] = self._reader.known_fragment_mass
        label: cython.Py_ssize_t
        for label in range(self._width - 2):
            self._cached[start + 2 + label] = self._word_scores[label]
        self._editions[entry] = self._edition
        return entry


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _trust(familiarity: cython.double) -> cython.double:
    """Return the factor for a text's scores. It is never 0, so that the labels keep their order."""
    share: cython.double = min(familiarity / FAMILIAR, 1.0)
    return max(share * share * share, 0.01)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _top(scores: cython.double[::1], labels: cython.Py_ssize_t) -> cython.int:
    """Return the label with the highest score. Ties go to the first."""
    best: cython.int = 0
    top: cython.double = scores[0]
    label: cython.int
    for label in range(1, labels):
        if scores[label] > top:
            best, top = label, scores[label]
    return best
