"""Map hashed words to numbers, in a form that kernels read and model files store."""

from __future__ import annotations

from typing import Any

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.table import read_index

if cython.compiled:
    from cython.cimports.perceptext.engine.index import Index
else:
    from perceptext.engine.index import Index


@cython.final
@cython.cclass
class WordMap:
    """It never changes once made. A word that is absent has the value 0."""

    def __init__(self, values: dict[int, int]) -> None:
        self._index = Index(len(values))
        self._values = zeros("I", len(values) + 1)
        for word, value in sorted(values.items()):  # In this order they load fastest.
            self._values[self._index.add(word)] = value

    def __len__(self) -> int:
        return self._index.size - 1

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def get(self, word: cython.ulonglong) -> cython.uint:
        return self._values[self._index.find(word)]

    def to_dict(self) -> dict[int, int]:
        return dict(zip(self._index.keys(), memoryview(self._values)[1:], strict=False))

    def arrays(self, name: str) -> dict[str, memoryview]:
        values = memoryview(self._values)[: self._index.size]
        return {f"{name} keys": self._index.keys(), name: values}

    @staticmethod
    def read(stored: Any, name: str, bound: cython.ulonglong = 1 << 32) -> WordMap:
        """Rebuild a map from its `arrays` in a `ModelFile`. Its values must be below `bound`."""
        words: WordMap = WordMap({})
        words._index = read_index(stored, f"{name} keys")
        words._values = stored.array(name, "I", words._index.size)
        top: cython.uint = 0
        row: cython.int
        for row in range(words._index.size):
            top = max(top, words._values[row])
        stored.require(top < bound and not words._values[0], f"the array {name!r}")
        return words
