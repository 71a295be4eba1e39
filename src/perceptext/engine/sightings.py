"""Remember which values went with each key in training, such as the tags of a word.

In training such a list would be too good, as no key would be new. So the examples lie in folds, and
each is shown only what the other folds saw (jackknifing).
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.index import Index
from perceptext.engine.keymap import KeyMap

if not cython.compiled:
    from perceptext.engine.hashing import mix

if TYPE_CHECKING:
    from perceptext.engine.modelfile import ModelFile

FOLDS = 10
# An entry has a bit for each fold, then a bit for whether its key has more, and then the value.
_MORE = cython.declare(cython.uint, 1 << FOLDS)
_VALUE_SHIFT = cython.declare(cython.int, FOLDS + 1)
VALUES = 1 << 32 - _VALUE_SHIFT
_SPREADS = cython.declare(cython.uchar[1024], [folds.bit_count() for folds in range(1 << FOLDS)])
_MOST_PER_KEY = cython.declare(cython.int, 48)
_RAREST_SHARE = cython.declare(cython.int, 200)  # Of the count of the key's commonest value.


class Sightings:
    """A key's entries come with the commonest value first. The entry 0 stands for none."""

    def __init__(self, firsts: KeyMap | None = None, entries: Any = None) -> None:
        self._firsts = KeyMap() if firsts is None else firsts
        self._entries = zeros("I", 1) if entries is None else entries
        self._shown = _MORE - 1

    def without(self, fold: cython.int) -> Sightings:
        result: Sightings = Sightings(self._firsts, self._entries)
        result._shown ^= 1 << fold
        return result

    def first(self, key: cython.ulonglong) -> cython.int:
        entry: cython.int = self._firsts.get(key)
        return entry if not entry or self._entries[entry] & self._shown else self.after(entry)

    def after(self, entry: cython.int) -> cython.int:
        while self._entries[entry] & _MORE:
            entry += 1
            if self._entries[entry] & self._shown:
                return entry
        return 0

    def value(self, entry: cython.int) -> cython.int:
        return self._entries[entry] >> _VALUE_SHIFT

    def spread(self, entry: cython.int) -> cython.int:
        """Return how many folds saw it, which is a count that one document cannot inflate."""
        return _SPREADS[self._entries[entry] & self._shown]

    def grounds(self, entry: cython.int, source: cython.int, rank: cython.int) -> cython.int:
        """Sum up in one small number where a value was found, how widely, and after how many."""
        return source << 4 | min(self.spread(entry), 7) // 2 << 2 | min(rank, 3)

    def usual(self, key: cython.ulonglong) -> cython.int:
        """Return the key's commonest value plus one, or 0 if it is new."""
        entry: cython.int = self.first(key)
        return self.value(entry) + 1 if entry else 0

    def arrays(self, name: str) -> dict[str, Any]:
        return self._firsts.arrays(name) | {f"{name} entries": memoryview(self._entries)}

    @staticmethod
    def read(stored: ModelFile, name: str, bound: cython.uint = VALUES) -> Sightings:
        """Rebuild them from their `arrays`. The values must be below `bound`."""
        entries: cython.uint[::1] = stored.array(f"{name} entries", "I")
        sound: cython.bint = len(entries) > 0 and not entries[0]
        run: cython.int = 0
        at: cython.Py_ssize_t
        for at in range(1, len(entries)):
            run = run + 1 if entries[at] & _MORE else 0
            sound &= entries[at] >> _VALUE_SHIFT < bound and run < _MOST_PER_KEY
        stored.require(sound and not run, f"the array {name!r}")
        return Sightings(KeyMap.read(stored, name, len(entries)), entries)


class Census:
    """Counts pairs of a key and a value below `VALUES`, and makes `Sightings` of them."""

    def __init__(self) -> None:
        self._pairs = Index()
        self._keys, self._entries, self._counts = zeros("Q", 64), zeros("I", 64), zeros("q", 64)

    def add(
        self, key: cython.ulonglong, value: cython.uint, fold: cython.int, count: cython.int
    ) -> cython.bint:
        """Say whether the pair is new."""
        size: cython.int = self._pairs.size
        row: cython.int = self._pairs.add(mix(key >> 24 << 24 | value))
        if row == len(self._keys):
            self._keys, self._entries = grown(self._keys, 0), grown(self._entries, 0)
            self._counts = grown(self._counts, 0)
        self._keys[row] = key >> 24 << 24
        self._entries[row] |= value << _VALUE_SHIFT | 1 << fold
        self._counts[row] += count
        return row == size

    def sightings(self) -> Sightings:
        """Values that are far rarer than their key's commonest are left out."""
        rows = list(range(1, self._pairs.size))
        rows.sort(key=memoryview(self._counts).__getitem__, reverse=True)
        rows.sort(key=memoryview(self._keys).__getitem__)
        entries: cython.uint[::1] = zeros("I", len(rows) + 1)
        firsts = []
        size: cython.int = 1
        start: cython.int = 0
        top: cython.int = 0
        row: cython.int
        for row in rows:
            if not top or self._keys[row] != self._keys[top]:
                top, start = row, size
                firsts.append((self._keys[row], size))
            elif self._counts[row] * _RAREST_SHARE < self._counts[top]:
                continue
            if size - start < _MOST_PER_KEY:
                entries[size - 1] |= _MORE if size > start else 0
                entries[size] = self._entries[row]
                size += 1
        return Sightings(KeyMap(firsts), array("I", bytes(entries[:size])))
