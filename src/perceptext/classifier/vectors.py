"""Hold the vectors of many texts, to learn from. A word's fragments are stored only once."""

import cython

from perceptext.engine.arrays import grown, zeros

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
    from cython.cimports.perceptext.engine.learner import Example
    from cython.cimports.perceptext.engine.random import Random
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
    from perceptext.engine.learner import Example
    from perceptext.engine.random import Random
    from perceptext.text.texts import Texts


@cython.final
@cython.cclass
class Vectors:
    """Text `i` has terms in `_parts` from `_bounds[2 * i]`, and words from `_bounds[2 * i + 1]`.

    A word there is an entry of `_words`, which holds where its `_fragments` end, and their mass.
    """

    def __init__(self, features: Features) -> None:
        self.count = 0
        self._reader, self._entries = Reader(features), Cache(2**31 - 1)
        self._parts, self._fragments, self._words = Example(), Example(), Example()
        self._words.add(0, 0)
        self._bounds = zeros("q", 64)
        self._bias = features.index.find(BIAS)

    def add(self, texts: Texts) -> None:
        if 2 * (self.count + texts.count) >= len(self._bounds):
            self._bounds = grown(self._bounds, 2 * (self.count + texts.count) + 1)
        text: cython.Py_ssize_t
        with cython.nogil:
            for text in range(texts.count):
                self._reader.read(texts, text)
                self._add_terms()
                self._bounds[2 * self.count + 1] = self._parts.size
                self._add_words()
                self._bounds[2 * self.count + 2] = self._parts.size
                self.count += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _add_terms(self) -> cython.int:
        scale: cython.double = term_scale(self._reader.mass)
        at: cython.Py_ssize_t
        for at in range(self._reader.known.size):
            self._parts.add(self._reader.known.rows[at], scale * self._reader.known.values[at])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _add_words(self) -> cython.int:
        start: cython.Py_ssize_t = self._parts.size
        mass: cython.double = 0
        at: cython.Py_ssize_t
        for at in range(self._reader.words):
            entry: cython.int = self._entry(at)
            emphasis: cython.double = self._reader.emphasis(at)
            self._parts.add(entry, emphasis)
            mass += emphasis * emphasis * self._words.values[entry]
        scale: cython.double = fragment_scale(mass)
        for at in range(start, self._parts.size):
            self._parts.values[at] *= scale
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _entry(self, term: cython.Py_ssize_t) -> cython.int:
        entry: cython.int = self._entries.find(self._reader.terms.keys[term])
        if entry:
            return entry
        self._reader.split_word(term)
        at: cython.Py_ssize_t
        for at in range(self._reader.fragments.size):
            self._fragments.add(self._reader.fragments.rows[at], self._reader.fragments.values[at])
        self._words.add(self._fragments.size, self._reader.fragment_mass)
        return self._entries.add(self._reader.terms.keys[term])

    @cython.ccall
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fill(
        self, example: Example, text: cython.Py_ssize_t, random: Random, dropout: cython.int
    ) -> cython.int:
        """Make `example` a text's vector, less `dropout` in 256 of its terms and words."""
        gain: cython.double = 256.0 / (256 - dropout)
        at: cython.Py_ssize_t
        example.clear()
        if self._bias:
            example.add(self._bias, BIAS_VALUE)
        _append(example, self._parts, self._bounds[2 * text], self._bounds[2 * text + 1], 1)
        for at in range(self._bounds[2 * text + 1], self._bounds[2 * text + 2]):
            entry: cython.int = self._parts.rows[at]
            start: cython.int = self._words.rows[entry - 1]
            _append(
                example, self._fragments, start, self._words.rows[entry], self._parts.values[at]
            )
        if dropout:
            _drop(example, random, dropout, gain)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _append(
    example: Example,
    source: Example,
    start: cython.Py_ssize_t,
    stop: cython.Py_ssize_t,
    scale: cython.double,
) -> cython.int:
    size: cython.Py_ssize_t = example.size
    at: cython.Py_ssize_t
    example.reserve(size + stop - start)
    for at in range(stop - start):
        example.rows[size + at] = source.rows[start + at]
        example.values[size + at] = scale * source.values[start + at]
    example.size = size + stop - start
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _drop(
    example: Example, random: Random, dropout: cython.int, gain: cython.double
) -> cython.void:
    size: cython.Py_ssize_t = 0
    bits: cython.ulonglong = 0
    at: cython.Py_ssize_t
    for at in range(example.size):
        bits = bits >> 8 if at & 7 else random.bits()
        example.rows[size], example.values[size] = example.rows[at], gain * example.values[at]
        size += cython.cast(cython.int, bits & 255) >= dropout
    example.size = size
