"""Give each word two keys for the tags that a layer is chosen from.

The `coarse` one is that of the first tag, and the `fine` one is of them all.
"""

from collections.abc import Iterable
from zlib import crc32

import cython

from perceptext.engine.arrays import zeros

if not cython.compiled:
    from perceptext.engine.choices import both


def tag_key(tag: str) -> int:
    return both(crc32(tag.encode(errors="replace")), len(tag))


def keys_of(tags: Iterable[str]) -> tuple[int, int]:
    """Return the two keys of one word."""
    coarse = fine = 0
    for key in map(tag_key, tags):
        coarse, fine = coarse or key, both(fine, key) if fine else key
    return coarse, fine


class Basis:
    """The keys of a batch of words."""

    def __init__(self) -> None:
        self.coarse, self.fine = zeros("Q", 64), zeros("Q", 64)

    def start(self, count: cython.Py_ssize_t) -> cython.void:
        if count > len(self.coarse):
            self.coarse, self.fine = zeros("Q", count), zeros("Q", count)
        self._count = count
        word: cython.Py_ssize_t
        for word in range(count):
            self.coarse[word] = self.fine[word] = 0

    def add(self, labels: cython.int[::1], keys: cython.ulonglong[::1]) -> cython.void:
        """Add a layer: each word's label, and each label's `tag_key`."""
        word: cython.Py_ssize_t
        with cython.nogil:
            for word in range(self._count):
                key: cython.ulonglong = keys[labels[word]]
                self.coarse[word] = self.coarse[word] or key
                self.fine[word] = both(self.fine[word], key) if self.fine[word] else key
