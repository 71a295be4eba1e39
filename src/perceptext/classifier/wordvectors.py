"""Let English words that mean much the same share what is learned of each.

In training, a text has one more feature for each dimension of the bundled vectors: the sum of its
words' values there. That is linear, so afterwards the weights of those dimensions are folded into
each word's own, and a word that training never met gets a row too. A finished model needs no
vectors, and is no slower for them.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import cython

from perceptext.classifier.features import Features, Vectorizer
from perceptext.classifier.terms import Terms
from perceptext.engine import modelfile
from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.learner import Example
from perceptext.engine.weights import ShortWeights
from perceptext.models import bundled_path

if not cython.compiled:
    from perceptext.engine.hashing import mix

NAME = "english-vectors"
_MOST_BORROWED_CELLS = 1 << 21
_SALT = 0x452821E638D01377


class WordVectors:
    """The word with `keys[i]` has the `width` cells from `i * width` on, times `scales[i]`.

    The commonest words come first.
    """

    def __init__(self, stored: modelfile.ModelFile) -> None:
        self.keys, self.width = stored.array("keys", "Q"), stored.setting("width", int)
        self.cells = stored.array("cells", "b", len(self.keys) * self.width)
        self.scales = stored.array("scales", "f", len(self.keys))

    def dimensions(self) -> list[int]:
        """Return the key of each dimension's feature."""
        return [mix(_SALT + at) for at in range(self.width)]


@cache
def english() -> Any:
    return WordVectors(modelfile.load(bundled_path(NAME), "word vectors"))


class Embedder:
    """Sums the vectors of texts' words. `rows` are those of the dimensions."""

    def __init__(self, features: Features) -> None:
        self._vectors = english()
        self.width, self.met, self.missed = self._vectors.width, 0, 0
        self.rows, self._words = zeros("i", self.width), zeros("i", features.index.size)
        at: cython.Py_ssize_t
        for at, key in enumerate(self._vectors.dimensions()):
            self.rows[at] = features.index.find(key)
        for at in range(len(self._vectors.keys)):
            self._words[features.index.find(self._vectors.keys[at])] = at + 1

    def embed(self, text: Vectorizer, out: cython.float[::1], to: cython.Py_ssize_t) -> cython.void:
        """Add the text last read to `width` numbers from `to` on."""
        scale: cython.double = text.term_scale()
        at: cython.Py_ssize_t
        lane: cython.Py_ssize_t
        for at in range(text.known_words):
            row: cython.int = text.known.rows[at]
            word: cython.Py_ssize_t = self._words[row] - 1
            self.met += word >= 0
            self.missed += word < 0
            if word >= 0:
                size: cython.double = (
                    scale * text.known.values[at] * _gain(text.features, row, self._vectors, word)
                )
                for lane in range(self.width):
                    out[to + lane] += size * self._vectors.cells[word * self.width + lane]


def fold(features: Features, weights: ShortWeights, texts: list[Any] | None = None) -> None:
    """Move the dimensions' weights into the words', in place. With `texts`, only into theirs."""
    vectors: WordVectors = english()
    vector: Example = Example()
    only: Index = None if texts is None else _words_of(texts, features)  # type: ignore[assignment]
    for key in vectors.dimensions():
        vector.add(features.index.find(key), 0)
    scores: cython.double[::1] = zeros("d", weights.stride)
    borrowed: cython.Py_ssize_t = _MOST_BORROWED_CELLS // weights.stride
    scale: cython.double = features.schema.vector_scale * weights.unit
    weights.reserve(features.index.size + min(borrowed, len(vectors.keys)), 0)
    word: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for word in range(len(vectors.keys)):
        known: cython.bint = features.index.find(vectors.keys[word])
        if (known or word < borrowed) and (only is None or only.find(vectors.keys[word])):
            row: cython.int = features.admit(vectors.keys[word], 0)
            for at in range(vectors.width):
                vector.values[at] = vectors.cells[word * vectors.width + at]
            weights.score(vector, scores)
            weights.add_row(row, scores, scale * _gain(features, row, vectors, word))
    for at in range(vectors.width):
        weights.put_row(vector.rows[at], scores, 0)


@cython.cfunc
def _words_of(texts: list[Any], features: Features) -> Index:
    terms: Terms = Terms(features.schema.unmasked)
    words: Index = Index()
    at: cython.Py_ssize_t
    for text in texts:
        terms.take(text)
        for at in range(terms.words):
            words.add(terms.keys[at])
    return words


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _gain(
    features: Features, row: cython.int, vectors: WordVectors, word: cython.Py_ssize_t
) -> cython.double:
    """A vector's length is its own importance, so this takes the model's out of a word's value."""
    return vectors.scales[word] / (features.importances[row] or features.importances[0])
