"""Choose the examples that training holds back, with all their near copies.

A copy that stayed behind would give the answer away. So some candidates are drawn by a hash of
their text, which every shard can agree on. Each brings its group: the examples that are like it.
Whole groups are held back, and one example of each is scored.

Texts are compared by their shingles: runs of three words, with any number counting as any other.
Two are near copies if the longer has most of the shingles of the shorter, as a reply has of what
it quotes. Shingles that many candidates share, such as those of a disclaimer, are left out.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.engine.hashing import ALL_BITS, FACTOR, mix
    from perceptext.text.chars import DIGIT, FOLDED, INVISIBLE, LETTER, MARK, TRAITS, UNSPACED

LARGEST_GROUP = 100  # A text with more copies than this is a formula, which new data has too.
_MOST_HELD_FOR_EACH = 10  # That is scored.
_MOST_SHARING = 125  # Candidates with one shingle. This keeps the time linear.
_COMPARED = cython.declare(cython.Py_ssize_t, 10_000)  # Characters, from the start of a text.
_SKETCHED = cython.declare(cython.Py_ssize_t, 128)  # Of more shingles, a candidate has a sample.
_FEW = cython.declare(cython.Py_ssize_t, 4)  # Fewer shingles must be most of the longer text's.


class HoldOut(NamedTuple):
    """Candidates in the order of their lots, and the places of those that are `chosen`."""

    lots: tuple[int, ...] = ()
    sketches: tuple[bytes, ...] = ()
    chosen: tuple[int, ...] = ()

    @staticmethod
    def among(candidates: Iterable[tuple[int, bytes]]) -> HoldOut:
        """Of candidates that differ only in their numbers, one stands for all."""
        by_lot = dict(sorted(candidates))
        lots = {sketch[:8]: lot for lot, sketch in reversed(by_lot.items())}.values()
        return HoldOut(tuple(sorted(lots)), tuple(map(by_lot.__getitem__, sorted(lots))))

    def choosing(self, wanted: int, examples: int, sizes: list[int]) -> HoldOut:
        """Choose that many groups, no two alike, or as many as a corpus of that size can spare."""
        matcher: Matcher = Matcher(self)
        room = min(examples // 4, _MOST_HELD_FOR_EACH * wanted)
        chosen: set[int] = set()
        for number, size in enumerate(sizes):
            fits = size <= min(room, LARGEST_GROUP) and len(chosen) < wanted
            if fits and chosen.isdisjoint(matcher.like(self.sketches[number])):
                chosen.add(number)
                room -= size
        return self._replace(chosen=tuple(sorted(chosen)))

    def scored(self, held: Iterable[str], seed: int) -> list[int]:
        """Return the place of each chosen candidate among the texts that were held back."""
        places = {lot(text, seed): at for at, text in enumerate(held)}
        return [places[self.lots[number]] for number in self.chosen]


def lot(text: str, seed: object) -> int:
    """Draw a number below 2**32 by a text's content alone."""
    checksum: cython.ulonglong = crc32(text[:: len(text) // 512 + 1].encode(errors="replace"))
    salt: cython.ulonglong = seed & 0xFFFFFFFF  # type: ignore[operator]
    return mix(salt << 32 | checksum) >> 32


@cython.final
@cython.cclass
class Matcher:
    """Finds the candidates that a text is a near copy of.

    A sketch is the key of a whole text, a stride, and one in so many of its shingles. The
    candidates that have the key of row `r` are `_owners[_starts[r]:_stops[r]]`; a common key has
    none.
    """

    _texts: Texts
    _keys: cython.ulonglong[::1]
    _index: Index
    _rows: cython.int[::1]
    _counts: cython.int[::1]  # Of the candidates that have each row.
    _seen: cython.longlong[::1]  # The last query that had each row.
    _starts: cython.int[::1]
    _stops: cython.int[::1]
    _owners: cython.int[::1]
    _sizes: cython.int[::1]
    _strides: cython.int[::1]
    _shared: cython.int[::1]
    _met: cython.int[::1]
    _common: cython.Py_ssize_t
    _query: cython.longlong
    _by_lot: dict[int, int]

    def __init__(self, holdout: HoldOut) -> None:
        self._texts, self._keys = Texts(), zeros("Q", _COMPARED + 3)
        self._rows, self._query = zeros("i", len(self._keys)), 0
        count, keys = len(holdout.lots), sum(map(len, holdout.sketches)) // 8
        self._by_lot = {lot: number for number, lot in enumerate(holdout.lots)}
        self._index, self._common = Index(), 4 + min(count // 50, _MOST_SHARING)
        self._counts, self._seen = zeros("i", keys + 1), zeros("q", keys + 1)
        self._sizes, self._strides = zeros("i", count), zeros("i", count)
        self._shared, self._met = zeros("i", count), zeros("i", count + 1)
        for sketch in holdout.sketches:
            self._count(self._load(sketch))
        self._list_owners(holdout.sketches)

    def sketch(self, text: str) -> bytes:
        """Sample by the keys, so that texts which share a passage keep the same ones of it."""
        size: cython.Py_ssize_t = self._read(text)
        kept: cython.Py_ssize_t = 2
        at: cython.Py_ssize_t
        self._keys[1] = (size - 2) // _SKETCHED + 1
        for at in range(2, size):
            self._keys[kept] = self._keys[at]
            kept += self._keys[at] <= ALL_BITS // self._keys[1]
        return memoryview(self._keys)[:kept].tobytes()

    def like(self, sketch: bytes) -> list[int]:
        return self._match(self._load(sketch))

    def groups_of(self, text: str, seed: object) -> list[int]:
        found: list[int] = self._match(self._read(text))
        same = self._by_lot.get(lot(text, seed))
        return found if same is None or same in found else [*found, same]

    @cython.cfunc
    def _load(self, sketch: bytes) -> cython.Py_ssize_t:
        memoryview(self._keys).cast("B")[: len(sketch)] = sketch
        return len(sketch) // 8

    @cython.cfunc
    def _read(self, text: str) -> cython.Py_ssize_t:
        """Put a text's sketch in `_keys`, with all its shingles, and return its size."""
        self._texts.clear()
        self._texts.add(text[:_COMPARED])
        size: cython.Py_ssize_t = 2
        word: cython.ulonglong = 0
        flags: cython.uint = 0
        at: cython.Py_ssize_t
        for at in range(self._texts.bounds[1]):
            traits: cython.uint = TRAITS[self._texts.codes[at]]
            if traits & (LETTER | DIGIT | MARK):
                word = (word + (traits & FOLDED)) * FACTOR & ALL_BITS
                flags |= traits
            if flags and (traits & UNSPACED or not traits & (LETTER | DIGIT | MARK | INVISIBLE)):
                self._keys[size] = word << 1 & ALL_BITS | (flags & DIGIT != 0)
                size, word, flags = size + 1, 0, 0
        self._keys[size] = word << 1 & ALL_BITS | (flags & DIGIT != 0)
        return self._shingle(size + (flags != 0))

    @cython.cfunc
    @cython.exceptval(check=False)
    def _shingle(self, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Turn the keys of the words into those of the whole and of the shingles.

        A number has an odd key. In a text of little else, such as a product code, it stays itself.
        """
        whole: cython.ulonglong = 0
        plain: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(2, size):
            plain += not self._keys[at] & 1
        for at in range(2, size):
            self._keys[at] = mix(1 if self._keys[at] & 1 and plain > 2 else self._keys[at])
            whole = (whole + self._keys[at]) * FACTOR & ALL_BITS
        for at in range(2, size - 2):
            pair: cython.ulonglong = self._keys[at] * FACTOR + self._keys[at + 1] & ALL_BITS
            self._keys[at] = pair * FACTOR + self._keys[at + 2] & ALL_BITS
        self._keys[0], self._keys[1] = mix(whole + 1 & ALL_BITS), 1
        return max(size - 2, 2)

    @cython.cfunc
    def _count(self, size: cython.Py_ssize_t) -> cython.void:
        self._query += 1
        at: cython.Py_ssize_t
        for at in range(size):
            row: cython.int = self._index.add(self._keys[at])
            self._counts[row] += self._seen[row] != self._query
            self._seen[row] = self._query

    @cython.cfunc
    def _list_owners(self, sketches: Iterable[bytes]) -> cython.void:
        self._starts, self._stops = zeros("i", self._index.size), zeros("i", self._index.size)
        room: cython.int = 0
        row: cython.int
        for row in range(self._index.size):
            self._starts[row] = self._stops[row] = room
            room += self._counts[row]
        self._owners = zeros("i", room)
        number: cython.int
        at: cython.Py_ssize_t
        for number, sketch in enumerate(sketches):
            self._sizes[number] = self._telling(self._load(sketch))
            self._strides[number] = self._keys[1]
            for at in range(self._sizes[number]):
                row = self._rows[at]
                self._owners[self._stops[row]] = number
                self._stops[row] += self._counts[row] <= self._common

    @cython.cfunc
    @cython.exceptval(check=False)
    def _telling(self, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Put the rows of the keys that are not common in `_rows`; or else that of the whole."""
        self._index.find_all(self._keys, self._rows, size)
        self._query += 1
        kept: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(2, size):
            row: cython.int = self._rows[at]
            if not row or (self._counts[row] <= self._common and self._seen[row] != self._query):
                self._rows[kept], self._seen[row] = row, self._query
                kept += 1
        return kept or 1

    @cython.cfunc
    def _match(self, size: cython.Py_ssize_t) -> list[int]:
        size = self._telling(size)
        met: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        place: cython.Py_ssize_t
        for at in range(size):
            for place in range(self._starts[self._rows[at]], self._stops[self._rows[at]]):
                owner: cython.int = self._owners[place]
                self._met[met] = owner
                met += not self._shared[owner]
                self._shared[owner] += 1
        found = []
        for at in range(met):
            owner = self._met[at]
            stride: cython.Py_ssize_t = self._strides[owner]
            shorter: cython.Py_ssize_t = min(size, self._sizes[owner] * stride)
            longer: cython.Py_ssize_t = max(size, self._sizes[owner] * stride)
            measure: cython.Py_ssize_t = longer if self._shared[owner] < _FEW else shorter
            if 2 * self._shared[owner] * stride > measure:
                found.append(owner)
            self._shared[owner] = 0
        return found
