"""Number hashed keys in their order of arrival.

An `Index` knows a feature by the top 40 bits of its 64-bit key, so keys must be well mixed there.
That lets a slot hold both key and row in 8 bytes; an unseen feature is taken for one of a million
known ones about once in a million look-ups.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from perceptext.engine.arrays import zeros
from perceptext.errors import DataError

if TYPE_CHECKING:
    from perceptext.engine.modelfile import ModelFile

ROW_BITS = cython.declare(cython.ulonglong, 0xFFFFFF)
KEY_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFF000000)
MAX_ROWS = 1 << 24


class Index:
    """Rows count from 1 in order of arrival. Row 0 stands for every unknown feature.

    `size` counts the rows, row 0 included. Any number of threads may `find`, while none adds.
    """

    def __init__(self, expected: cython.Py_ssize_t = 0) -> None:
        self.size = 1
        self._keys = zeros("Q", 0)  # That of row `r` is at `r - 1`.
        self._make_room(expected + 1)

    @staticmethod
    def of(keys: cython.ulonglong[::1]) -> Index:
        """Return the index whose `keys()` these are. Bad keys leave it with fewer rows.

        They are bad if they repeat, or crowd together so that adding them would take for ever. The
        array is shared, and never written to.
        """
        index: Index = Index(len(keys))
        index._keys = keys
        probes: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(len(keys)):
            slot: cython.Py_ssize_t = index._slot(keys[at])
            probes += (slot - (keys[at] >> index._shift << 2)) & (index._slots.shape[0] - 1)
            if index._slots[slot] or probes > 32 * len(keys):
                index._keys = keys[:at]
                break
            index._place(slot, index.size)
            index.size += 1
        return index

    @staticmethod
    def read(stored: ModelFile, name: str = "keys") -> Index:
        keys = stored.array(name, "Q")
        index: Index = Index.of(keys)
        stored.require(index.size == len(keys) + 1, f"the array {name!r}")
        return index

    def keys(self) -> memoryview:
        """Return the keys of rows 1 and up."""
        return memoryview(self._keys)[: self.size - 1]

    def key(self, row: cython.int) -> cython.ulonglong:
        return self._keys[row - 1] & KEY_BITS

    def find(self, key: cython.ulonglong) -> cython.int:
        return self._find(key)

    def find_all(
        self, keys: cython.ulonglong[::1], rows: cython.int[::1], count: cython.Py_ssize_t
    ) -> cython.void:
        """Find the first `count` keys. Faster than one by one, as the waits for memory overlap.

        A small bitmap of the keys that are present spares most unknown ones the wait.
        """
        at: cython.Py_ssize_t
        first: cython.Py_ssize_t
        likely = cython.declare(cython.Py_ssize_t[256])
        for first in range(0, count, 256):
            size: cython.Py_ssize_t = 0
            for at in range(first, min(first + 256, count)):
                bit: cython.ulonglong = keys[at] >> self._shift - 4
                likely[size], rows[at] = at, 0
                size += self._present[bit >> 6] >> (bit & 63) & 1
            for at in range(size):
                rows[likely[at]] = self._find(keys[likely[at]])

    def _find(self, key: cython.ulonglong) -> cython.int:
        """Look in the key's four slots without a branch; only a full group needs a search."""
        key &= KEY_BITS
        first: cython.Py_ssize_t = key >> self._shift << 2
        last: cython.ulonglong = self._slots[first + 3]
        nearest: cython.ulonglong = min(
            min(self._slots[first] ^ key, self._slots[first + 1] ^ key),
            min(self._slots[first + 2] ^ key, last ^ key),
        )
        if min(nearest >> 24, last):
            return self._slots[self._slot(key)] & ROW_BITS
        return 0 if nearest > ROW_BITS else nearest

    def add(self, key: cython.ulonglong) -> cython.int:
        """Return the key's row, giving it the next one if it is new."""
        slot: cython.Py_ssize_t = self._slot(key)
        if self._slots[slot]:
            return self._slots[slot] & ROW_BITS
        if self.size > self._keys.shape[0]:
            with cython.gil:
                self._make_room(self.size + 1)
            slot = self._slot(key)
        self._keys[self.size - 1] = key & KEY_BITS
        self._place(slot, self.size)
        self.size += 1
        return self.size - 1

    def _slot(self, key: cython.ulonglong) -> cython.Py_ssize_t:
        """Return the slot that holds the key, or else the empty one where it belongs."""
        slot: cython.Py_ssize_t = key >> self._shift << 2
        while self._slots[slot] and (self._slots[slot] ^ key) & KEY_BITS:
            slot = (slot + 1) & (self._slots.shape[0] - 1)
        return slot

    def _place(self, slot: cython.Py_ssize_t, row: cython.int) -> cython.void:
        self._slots[slot] = self.key(row) | row
        bit: cython.ulonglong = self.key(row) >> self._shift - 4
        self._present[bit >> 6] |= cython.cast(cython.ulonglong, 1) << (bit & 63)

    def _make_room(self, rows: cython.Py_ssize_t) -> cython.void:
        """Rebuild the slots so that `rows` fill at most half of them."""
        if rows > MAX_ROWS:
            raise DataError(f"A model holds at most {MAX_ROWS:,} features. Train on less data.")
        bits: cython.int = 6
        while 1 << (bits - 1) < rows:
            bits += 1
        keys, slots = zeros("Q", (1 << (bits - 1)) - 1), zeros("Q", 1 << bits)
        keys[: self.size - 1] = self.keys()
        self._present = zeros("Q", 1 << (bits - 4))
        self._keys, self._slots, self._shift = keys, slots, 66 - bits
        row: cython.int
        for row in range(1, self.size):
            self._place(self._slot(self.key(row)), row)


class Cache:
    """Numbers the keys that one thread has met, so that it can keep what it worked out for each.

    It compares all 64 bits, as an answer must not depend on what came before it. Entries count
    from 1, and `size` is the next. The owner must `clear` it at `capacity`.
    """

    def __init__(self, capacity: cython.int) -> None:
        self.capacity, self.size = capacity, 1
        self._slots = zeros("Q", 2 * 1024)  # A key, then its entry.
        self._mask = 1023

    def find(self, key: cython.ulonglong) -> cython.int:
        """Return the key's entry, or 0."""
        return self._slots[self._slot(key) + 1]

    def add(self, key: cython.ulonglong) -> cython.int:
        """Give the next entry to a key that has none."""
        if 2 * self.size > self._mask:
            with cython.gil:
                self._double()
        slot: cython.Py_ssize_t = self._slot(key)
        self._slots[slot], self._slots[slot + 1] = key, self.size
        self.size += 1
        return self.size - 1

    def clear(self) -> cython.void:
        at: cython.Py_ssize_t
        for at in range(self._slots.shape[0]):
            self._slots[at] = 0
        self.size = 1

    def _slot(self, key: cython.ulonglong) -> cython.Py_ssize_t:
        slot: cython.Py_ssize_t = key & self._mask
        while self._slots[2 * slot] != key and self._slots[2 * slot + 1]:
            slot = (slot + 1) & self._mask
        return 2 * slot

    def _double(self) -> cython.void:
        old: cython.ulonglong[::1] = self._slots
        self._slots = zeros("Q", 2 * len(old))
        self._mask = len(old) - 1
        at: cython.Py_ssize_t
        for at in range(0, len(old), 2):
            if old[at + 1]:
                slot: cython.Py_ssize_t = self._slot(old[at])
                self._slots[slot], self._slots[slot + 1] = old[at], old[at + 1]
