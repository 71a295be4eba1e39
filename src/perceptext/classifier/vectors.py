"""Hold the vectors of many texts, to learn from. A word's fragments are stored only once."""

from typing import Any

import cython

from perceptext.classifier.features import Features, Vectorizer
from perceptext.classifier.wordvectors import Embedder
from perceptext.engine.arrays import grown, zeros
from perceptext.engine.learner import Example
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.classifier.terms import BIAS


class Vectors:
    """`_rows` and `_values` hold terms from `_bounds[2 * i]`, then words from `_bounds[2 * i + 1]`.

    A word's row is its entry in `_ends`, which holds where its `_fragments` end.
    A fragment is its row, then 8 bits of importance. Each text also has `_sums` of its words'
    vectors, if the schema has a scale for those.
    """

    def __init__(self, features: Features, texts: list[Any]) -> None:
        """Take texts or bags."""
        self.count = self._size = 0
        self._vectorizer = Vectorizer(features)
        cells = sum([len(text) // (3 if type(text) is str else 16) for text in texts])
        self._rows, self._values = zeros("i", cells), zeros("f", cells)
        self._fragments, self._ends = zeros("I", 1024), zeros("i", 256)
        self._bounds = zeros("q", 2 * len(texts) + 1)
        self._bias, self.vector_scale = features.index.find(BIAS), features.schema.vector_scale
        self.embedder: Any = Embedder(features) if self.vector_scale else None
        self._sums = zeros("f", 0 if self.embedder is None else len(texts) * self.embedder.width)
        for text in texts:
            self._add(self._vectorizer.terms.take(text))

    def _add(self, texts: Texts) -> cython.int:
        new: cython.Py_ssize_t
        self._vectorizer.weigh()
        self._reserve(self._size + self._vectorizer.known.size + self._vectorizer.words)
        self._add_terms()
        self._bounds[2 * self.count + 1] = self._size
        for new in range(self._vectorizer.new):
            self._keep_word(texts, self._vectorizer.new_words[new])
        self._add_words()
        self._bounds[2 * self.count + 2] = self._size
        if self.embedder is not None:
            self.embedder.embed(self._vectorizer, self._sums, self.count * self.embedder.width)
        self.count += 1
        return 0

    def vector_mass(self) -> float:
        """Return the squared lengths of all the sums of word vectors, before scaling."""
        mass: cython.double = 0
        at: cython.Py_ssize_t
        for at in range(len(self._sums)):
            size: cython.double = self._sums[at]
            mass += size * size
        return mass

    def _reserve(self, size: cython.Py_ssize_t) -> cython.int:
        if size > self._values.shape[0]:
            with cython.gil:
                self._rows, self._values = grown(self._rows, size), grown(self._values, size)
        return 0

    def _add_terms(self) -> cython.void:
        scale: cython.double = self._vectorizer.term_scale()
        at: cython.Py_ssize_t
        for at in range(self._vectorizer.known.size):
            self._rows[self._size + at] = self._vectorizer.known.rows[at]
            self._values[self._size + at] = scale * self._vectorizer.known.values[at]
        self._size += self._vectorizer.known.size

    def _keep_word(self, texts: Texts, word: cython.Py_ssize_t) -> cython.int:
        entry: cython.int = self._vectorizer.split_word(texts, word)
        start: cython.Py_ssize_t = self._ends[entry - 1]
        stop: cython.Py_ssize_t = start + self._vectorizer.fragments.size
        if stop > self._fragments.shape[0]:
            with cython.gil:
                self._fragments = grown(self._fragments, stop)
        if entry == self._ends.shape[0]:
            with cython.gil:
                self._ends = grown(self._ends, entry + 1)
        at: cython.Py_ssize_t
        for at in range(stop - start):
            row: cython.uint = self._vectorizer.fragments.rows[at]
            self._fragments[start + at] = row << 8 | self._vectorizer.features.importances[row]
        self._ends[entry] = stop
        return 0

    def _add_words(self) -> cython.void:
        self._vectorizer.weigh_words()
        scale: cython.double = self._vectorizer.fragment_scale()
        at: cython.Py_ssize_t
        for at in range(self._vectorizer.words):
            self._rows[self._size + at] = self._vectorizer.entries[at]
            self._values[self._size + at] = scale
        self._size += self._vectorizer.words

    def fill(self, example: Example, text: cython.Py_ssize_t) -> cython.int:
        """Make `example` a text's vector. A row may be in it more than once."""
        start: cython.Py_ssize_t = self._bounds[2 * text]
        size: cython.Py_ssize_t = self._bounds[2 * text + 1] - start
        word: cython.Py_ssize_t
        at: cython.Py_ssize_t
        example.reserve(size)
        for at in range(size):
            example.rows[at], example.values[at] = self._rows[start + at], self._values[start + at]
        for word in range(self._bounds[2 * text + 1], self._bounds[2 * text + 2]):
            start = self._ends[self._rows[word] - 1]
            count: cython.Py_ssize_t = self._ends[self._rows[word]] - start
            scale: cython.double = self._values[word]
            if size + count > example.rows.shape[0]:
                example.reserve(size + count)
            for at in range(count):
                example.rows[size + at] = self._fragments[start + at] >> 8
                example.values[size + at] = scale * (self._fragments[start + at] & 255)
            size += count
        example.size = size
        if self._bias:
            example.add(self._bias, self._vectorizer.features.bias)
        if self.vector_scale:
            example.reserve(example.size + self.embedder.width)
            self._add_dimensions(example, text)
        return 0

    def _add_dimensions(self, example: Example, text: cython.Py_ssize_t) -> cython.void:
        width: cython.Py_ssize_t = self.embedder.width
        size: cython.Py_ssize_t = example.size
        at: cython.Py_ssize_t
        for at in range(width):
            example.rows[size + at] = self.embedder.rows[at]
            example.values[size + at] = self.vector_scale * self._sums[text * width + at]
        example.size += width
