"""Map hashed keys to numbers, in arrays that a file can hold as they are, so loading is quick."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any

import cython

from perceptext.engine.arrays import zeros

if TYPE_CHECKING:
    from perceptext.engine.modelfile import ModelFile

UNUSED_BITS = cython.declare(cython.int, 24)  # As in an `Index`, the top 40 bits of a key count.
_MOST_RECENT = 1 << 12
_FULLEST_BUCKET = 64


class KeyMap:
    """A number for each of some keys, and 0 for any other. It never changes once made.

    Keys lie in buckets by their top bits. Bucket `b` is `keys[starts[b]:starts[b + 1]]`, and the
    value of `keys[at]` is `values[at + 1]`.
    """

    def __init__(self, pairs: Iterable[tuple[int, int]] = ()) -> None:
        """A key that comes again takes its later value."""
        known = {key >> UNUSED_BITS << UNUSED_BITS: value for key, value in pairs}
        keys = sorted(known)
        self._arrange(array("Q", keys), array("I", [0, *map(known.__getitem__, keys)]))
        self._recent: Any = None

    def _arrange(self, keys: cython.ulonglong[::1], values: cython.uint[::1]) -> cython.int:
        """Take the arrays, or a copy if they are out of order. Return the fullest bucket's size."""
        count: cython.Py_ssize_t = len(keys)
        self._shift = 64 - max((count // 2).bit_length(), 1)
        self._starts = zeros("i", (1 << 64 - self._shift) + 1)
        self._keys, self._values = keys, values
        ordered: cython.bint = True
        fullest: cython.int = 0
        at: cython.Py_ssize_t
        for at in range(count):
            self._starts[(keys[at] >> self._shift) + 1] += 1
            ordered &= at == 0 or keys[at - 1] >> self._shift <= keys[at] >> self._shift
        for at in range(1, len(self._starts)):
            fullest = max(fullest, self._starts[at])
            self._starts[at] += self._starts[at - 1]
        if not ordered:
            self._keys, self._values = zeros("Q", count), zeros("I", count + 1)
            free: cython.int[::1] = array("i", bytes(self._starts))
            for at in range(count):
                to: cython.int = free[keys[at] >> self._shift]
                self._keys[to], self._values[to + 1] = keys[at], values[at + 1]
                free[keys[at] >> self._shift] += 1
        return fullest

    def __len__(self) -> int:
        return len(self._keys) + len(self._recent or ())

    def get(self, key: cython.ulonglong) -> cython.uint:
        bucket: cython.Py_ssize_t = key >> self._shift
        at: cython.Py_ssize_t
        for at in range(self._starts[bucket], self._starts[bucket + 1]):
            if not (self._keys[at] ^ key) >> UNUSED_BITS:
                return self._values[at + 1]
        return 0 if self._recent is None else self._recent.get(key)

    def items(self) -> Iterable[tuple[int, int]]:
        own = zip(memoryview(self._keys), memoryview(self._values)[1:], strict=True)
        return own if self._recent is None else chain(own, self._recent.items())

    def extended(self, pairs: Iterable[tuple[int, int]]) -> KeyMap:
        """Return this map with the keys that it lacks. A few are kept apart, to copy nothing."""
        new = [pair for pair in pairs if not self.get(pair[0])]
        if not new:
            return self
        recent = new if self._recent is None else [*self._recent.items(), *new]
        if len(recent) > min(_MOST_RECENT, len(self._keys)):
            return KeyMap(chain(self.items(), new))
        result: KeyMap = KeyMap()
        result._keys, result._values = self._keys, self._values
        result._starts, result._shift, result._recent = self._starts, self._shift, KeyMap(recent)
        return result

    def arrays(self, name: str) -> dict[str, memoryview]:
        if self._recent is not None:
            return KeyMap(self.items()).arrays(name)
        return {f"{name} keys": memoryview(self._keys), name: memoryview(self._values)}

    @staticmethod
    def read(stored: ModelFile, name: str, bound: cython.ulonglong = 1 << 32) -> KeyMap:
        """Rebuild a map from its `arrays`. Its values must be below `bound`."""
        result: KeyMap = KeyMap()
        keys = stored.array(f"{name} keys", "Q")
        values: cython.uint[::1] = stored.array(name, "I", len(keys) + 1)
        top: cython.uint = 0
        at: cython.Py_ssize_t
        for at in range(len(values)):
            top = max(top, values[at])
        sound = top < bound and not values[0] and result._arrange(keys, values) <= _FULLEST_BUCKET
        stored.require(sound, f"the array {name!r}")
        return result
