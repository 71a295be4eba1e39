"""Count how often each word has each tag, in each fold of the training data.

A word's usual tags are a strong feature, but too good in training, where no word would be new. So
each sentence is described by the counts of the other folds (jackknifing).

A summary packs up to three tags, each plus one, in `TAG_BITS` bits each: the commonest lowest.
The two bits above them grade the commonest's share.
"""

from __future__ import annotations

from collections.abc import Iterator

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.index import Index

if not cython.compiled:
    from perceptext.engine.hashing import mix
    from perceptext.engine.pruning import bar

TAG_BITS = 10
_TAG_BITS = cython.declare(cython.int, TAG_BITS)
_RAREST_SHARE = cython.declare(cython.int, 20)  # A usual tag has 1/20 of the top tag's count.
MOST_CASES = 2_000_000  # Past this, the rarest words go.

# A case is a word, a fold and a tag. A word's cases form a linked list, with these fields.
FOLD = cython.declare(cython.int, 0)
TAG = cython.declare(cython.int, 1)
COUNT = cython.declare(cython.int, 2)
NEXT = cython.declare(cython.int, 3)


class TagCounts:
    """A word that was met no more than `too_few` times counts as new.

    Counts from different shards can be merged, and can be pickled.
    """

    def __init__(self, too_few: int = 0, *exported: tuple[int, ...]) -> None:
        self._words, self._cases = Index(), Index()
        self._first, self._fields = zeros("i", 64), zeros("i", 64)
        self._sums, self.too_few = zeros("i", 1 << TAG_BITS), too_few
        self._room = MOST_CASES
        for case in exported:
            self.add(case[0], case[1], case[2], case[3])

    def __reduce__(self) -> tuple[object, ...]:
        return TagCounts, (self.too_few, *self._export())

    def merge(self, other: TagCounts) -> None:
        for word, fold, tag, count in other._export():
            self.add(word, fold, tag, count)

    def limit(self, words: int) -> None:
        """Raise `too_few` until at most that many words are known."""
        self.too_few = max(self.too_few, int(bar(self._totals(), words) + 1e-3))

    def summaries(self) -> Iterator[tuple[int, int]]:
        """Yield each known word with its summary over all folds."""
        row: cython.int
        for row in range(1, self._words.size):
            if summary := self._summarise(self._first[row], -1):
                yield self._words.key(row), summary

    def _totals(self) -> cython.double[::1]:
        totals: cython.double[::1] = zeros("d", self._words.size)
        row: cython.int
        for row in range(1, self._words.size):
            case: cython.int = self._first[row]
            while case:
                totals[row] += self._fields[case + COUNT]
                case = self._fields[case + NEXT]
        return totals

    def _drop_rarest(self) -> cython.void:
        """Forget the rarer half of the words. One that is met again starts from nothing."""
        totals: cython.double[::1] = self._totals()
        level: cython.double = bar(totals, self._words.size // 2)
        kept: TagCounts = TagCounts()
        row: cython.int
        for row in range(1, self._words.size):
            case: cython.int = self._first[row] if totals[row] > level else 0
            while case:
                fold, tag = self._fields[case + FOLD], self._fields[case + TAG]
                kept.add(self._words.key(row), fold, tag, self._fields[case + COUNT])
                case = self._fields[case + NEXT]
        self._words, self._cases = kept._words, kept._cases
        self._first, self._fields = kept._first, kept._fields
        self.too_few = max(self.too_few, 1)

    def _export(self) -> list[tuple[int, ...]]:
        cases: list[tuple[int, ...]] = []
        row: cython.int
        for row in range(1, self._words.size):
            case: cython.int = self._first[row]
            while case:
                fields = (self._fields[case + FOLD], self._fields[case + TAG])
                cases.append((self._words.key(row), *fields, self._fields[case + COUNT]))
                case = self._fields[case + NEXT]
        return cases

    def add(
        self, word: cython.ulonglong, fold: cython.int, tag: cython.int, count: cython.int
    ) -> cython.void:
        key: cython.ulonglong = mix(word >> 24 << 24 | fold << _TAG_BITS | tag)
        case: cython.int = 4 * self._cases.find(key)
        if not case:
            if self._cases.size > self._room:
                self._drop_rarest()
            case = 4 * self._cases.add(key)
            row: cython.int = self._words.add(word)
            if case + 4 > len(self._fields):
                self._fields = grown(self._fields, case + 4)
            if row >= len(self._first):
                self._first = grown(self._first, row + 1)
            self._fields[case + FOLD], self._fields[case + TAG] = fold, tag
            self._fields[case + NEXT] = self._first[row]
            self._first[row] = case
        # The cap keeps a sum over the folds within an int.
        self._fields[case + COUNT] = min(self._fields[case + COUNT] + count, 1 << 27)

    def summary(self, word: cython.ulonglong, left_out: cython.int) -> cython.uint:
        """Return the word's usual tags in the folds other than `left_out`, or 0 if it is new."""
        return self._summarise(self._first[self._words.find(word)], left_out)

    def _summarise(self, first: cython.int, left_out: cython.int) -> cython.uint:
        most: cython.int = 0
        total: cython.longlong = 0
        case: cython.int = first
        while case:
            self._sums[self._fields[case + TAG]] = 0
            case = self._fields[case + NEXT]
        case = first
        while case:
            if self._fields[case + FOLD] != left_out:
                self._sums[self._fields[case + TAG]] += self._fields[case + COUNT]
                total += self._fields[case + COUNT]
                most = max(most, self._sums[self._fields[case + TAG]])
            case = self._fields[case + NEXT]
        if total <= self.too_few:
            return 0
        top: cython.uint = self._take_top(first, 0)
        second: cython.int = self._take_top(first, most // _RAREST_SHARE)
        third: cython.int = self._take_top(first, most // _RAREST_SHARE)
        share: cython.double = most / (total + 1.0)  # So that a few cases are never sure.
        grade: cython.uint = (share > 0.65) + (share > 0.88) + (share > 0.98)
        others: cython.uint = max(second, third) | min(second, third) << _TAG_BITS
        return top | others << _TAG_BITS | grade << 3 * _TAG_BITS

    def _take_top(self, first: cython.int, least: cython.int) -> cython.int:
        """Clear the largest sum above `least`, and return its tag plus one; 0 if there is none."""
        best: cython.int = -1
        case: cython.int = first
        while case:
            tag: cython.int = self._fields[case + TAG]
            if self._sums[tag] > least or (self._sums[tag] == least and tag < best):
                best, least = tag, self._sums[tag]
            case = self._fields[case + NEXT]
        if best >= 0:
            self._sums[best] = 0
        return best + 1
