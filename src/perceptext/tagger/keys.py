"""Fill in the templates: turn the atoms around a token into feature keys.

A key is the sum of its atoms, each times a random odd factor that belongs to that part of that
template. So a feature whose atoms are all absent has the key 0, which no model holds.
"""

from itertools import accumulate, chain

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.random import Random
from perceptext.tagger.atoms import Atoms
from perceptext.tagger.schema import REACH, Template

if not cython.compiled:
    from perceptext.engine.hashing import ALL_BITS

SLOTS = cython.declare(cython.Py_ssize_t, 2 * REACH + 1)  # A slot is an offset plus REACH.


class FeatureKeys:
    """Each method that takes a `size` writes `keys` from there on, and returns the new size.

    `keys` has room for the joint features of `window` tokens, and then all those of one more.
    """

    def __init__(self, atoms: Atoms, grouped: list[list[Template]], window: int = 0) -> None:
        templates = list(chain(*grouped))
        self._atoms, self.count = atoms, len(templates)
        self.joint_count, self.history_count = (
            sum(map(len, grouped[SLOTS:])),
            len(grouped[SLOTS + 1]),
        )
        self.single_count = self.count - self.joint_count
        self.keys = zeros("Q", window * self.joint_count + self.count)
        self._bases = zeros("q", SLOTS + 1)  # The last is for the history, which is entry 0.
        self._starts = zeros("i", len(grouped) + 1)
        group: cython.int
        part: cython.int
        for group, stop in enumerate(accumulate(map(len, grouped)), 1):
            self._starts[group] = stop
        self._factors = zeros("Q", 3 * self.count)  # Three parts each; those unused count for 0.
        self._slots, self._places = zeros("i", 3 * self.count), zeros("i", 3 * self.count)
        for number, template in enumerate(templates):
            random = Random(*chain(*[(each.offset, each.id) for each in template]))
            for part, (offset, place, _) in enumerate(template, 3 * number):
                self._factors[part] = random.bits() | 1
                self._slots[part], self._places[part] = offset + REACH, place

    def focus(self, entries: cython.int[::1], at: cython.Py_ssize_t) -> cython.void:
        """Look at the token in the middle of `entries[at : at + SLOTS]`."""
        slot: cython.Py_ssize_t
        for slot in range(5):
            self._bases[slot] = entries[at + slot] * self._atoms.width

    def remember(self, last: cython.int, before_last: cython.int) -> cython.void:
        """Set the two labels before the token; -1 is the start of the sentence."""
        self._atoms.values[0] = last + 2
        self._atoms.values[1] = (before_last + 2) << 16 | last + 2

    def singles(
        self, slot: cython.Py_ssize_t, base: cython.Py_ssize_t, size: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        """Write the features that the atoms from `base` on give in one slot, without a `focus`."""
        template: cython.Py_ssize_t
        for template in range(self._starts[slot], self._starts[slot + 1]):
            atom: cython.ulonglong = self._atoms.values[base + self._places[3 * template]]
            self.keys[size] = atom * self._factors[3 * template] & ALL_BITS
            size += 1
        return size

    def joint(self, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Write the features that read several words or the history; the latter last."""
        return self._combine(self._starts[SLOTS], size)

    def with_history(self, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
        return self._combine(self._starts[SLOTS + 1], size)

    def write(self, count: cython.Py_ssize_t) -> cython.void:
        """Write at least the token's first `count` keys, in the order of the templates."""
        size: cython.Py_ssize_t = 0
        slot: cython.Py_ssize_t
        for slot in range(SLOTS):
            size = self.singles(slot, self._bases[slot], size)
        if count > size:
            self.joint(size)

    def _combine(self, first: cython.Py_ssize_t, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
        template: cython.Py_ssize_t
        for template in range(first, self.count):
            part: cython.Py_ssize_t = 3 * template
            total: cython.ulonglong = self._term(part) + self._term(part + 1) + self._term(part + 2)
            self.keys[size] = total & ALL_BITS
            size += 1
        return size

    def _term(self, part: cython.Py_ssize_t) -> cython.ulonglong:
        atom: cython.Py_ssize_t = self._bases[self._slots[part]] + self._places[part]
        return self._atoms.values[atom] * self._factors[part]
