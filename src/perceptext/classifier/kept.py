"""Keep examples as hashes, so that further training can go over them again.

An example is its terms' numbers in ascending order, and its labels. Each distinct word also has the
numbers of its fragments. Nothing is spelled, and the order of the words is gone.
"""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import cython

from perceptext.classifier.features import Schema
from perceptext.classifier.inputs import Lesson
from perceptext.classifier.terms import Terms
from perceptext.engine.arrays import grown, zeros
from perceptext.engine.index import Cache, Index
from perceptext.text import Label
from perceptext.text.texts import Texts

if TYPE_CHECKING:
    from perceptext.engine.modelfile import ModelFile

MOST_CELLS = 500_000  # About 12,000 sentences, or 700 pages.
_LARGEST_SHARE = 20  # An example of more than one in this many cells is not kept.
_OVERHEAD = 6  # Cells for an example's bounds, weight and group.
_MOST_FRAGMENTS = 2004  # Of a word, as `Terms` has room for.
_CODES = {
    "words": "Q",
    "word ends": "I",
    "fragments": "I",
    "keys": "Q",
    "cells": "I",
    "bounds": "I",
    "weights": "d",
    "groups": "I",
}


@cython.final
@cython.cclass
class Kept:
    """From `bounds[3 * i]` on, `cells` has an example's words, other terms and labels, in turn.

    A word's number is its place in `words`, and `word ends` has where its `fragments` end. Other
    terms and fragments are places in `keys`. The first `settled` examples have been through
    training, and `whole` says that the model has learned no others.
    """

    arrays: dict[str, Any]
    settled = cython.declare(cython.Py_ssize_t, visibility="public")
    whole = cython.declare(cython.bint, visibility="public")
    closed = cython.declare(cython.bint, visibility="readonly")  # Its owner wants none kept.
    _words: Cache  # These two number the keys, once there is something to add.
    _keys: Index
    _terms: Terms

    def __init__(self, closed: cython.bint = False) -> None:
        self.closed = closed
        self.arrays = {name: array(code) for name, code in _CODES.items()}
        self.arrays["word ends"].append(0)
        self.arrays["bounds"].append(0)
        self.settled, self.whole = 0, False
        self._words = self._keys = self._terms = None  # type: ignore[assignment]

    def __len__(self) -> int:
        return len(self.arrays["groups"])

    def add(self, lesson: Lesson, numbers: dict[Label, int], group: int, schema: Schema) -> None:
        """Keep an example, as a model with this schema reads it."""
        if self.closed:
            return
        if self._terms is None:
            self._prepare(schema)
        terms: Terms = self._terms
        texts: Texts = terms.take(lesson[0])
        if not _fits(terms):
            self.whole = False
            return
        words = [self._word(texts, at, schema.fragments) for at in range(terms.words)]
        others = [self._key(terms.keys[at]) for at in range(terms.words, terms.size)]
        cells = self.arrays["cells"]
        for part in words, others, [numbers[label] for label in lesson[1]]:
            part.sort()
            cells.fromlist(part)
            self.arrays["bounds"].append(len(cells))
        self.arrays["weights"].append(lesson[2])
        self.arrays["groups"].append(group)

    @cython.cfunc
    def _prepare(self, schema: Schema) -> cython.void:
        self.arrays = {
            name: array(code, self.arrays[name].tobytes()) for name, code in _CODES.items()
        }
        self._words, self._keys = Cache(2**31 - 1), Index(len(self.arrays["keys"]))
        for key in self.arrays["words"]:
            self._words.add(key)
        for key in self.arrays["keys"]:
            self._keys.add(key)
        self._terms = Terms(schema.unmasked)

    @cython.cfunc
    def _word(self, texts: Texts, word: cython.Py_ssize_t, split: cython.bint) -> cython.int:
        terms: Terms = self._terms
        entry: cython.int = self._words.find(terms.keys[word])
        if not entry:
            count: cython.Py_ssize_t = terms.split_word(texts, word) if split else 0
            own = [self._key(terms.fragments[at]) for at in range(count)]
            entry = self._words.add(terms.keys[word])
            fragments = self.arrays["fragments"]
            fragments.fromlist(own)
            self.arrays["words"].append(terms.keys[word])
            self.arrays["word ends"].append(len(fragments))
        return entry - 1

    @cython.cfunc
    def _key(self, key: cython.ulonglong) -> cython.int:
        size: cython.int = self._keys.size
        row: cython.int = self._keys.add(key)
        if row == size:
            self.arrays["keys"].append(self._keys.key(row))
        return row - 1

    def lessons(self, labels: list[Label]) -> list[Lesson]:
        """Return the examples, with a bag for each text."""
        words: cython.ulonglong[::1] = self.arrays["words"]
        keys: cython.ulonglong[::1] = self.arrays["keys"]
        ends: cython.uint[::1] = self.arrays["word ends"]
        fragments: cython.uint[::1] = self.arrays["fragments"]
        cells: cython.uint[::1] = self.arrays["cells"]
        bounds: cython.uint[::1] = self.arrays["bounds"]
        bag: cython.ulonglong[::1] = zeros("Q", 0)
        lessons = []
        number: cython.Py_ssize_t
        at: cython.Py_ssize_t
        piece: cython.Py_ssize_t
        for number, weight in enumerate(self.arrays["weights"]):
            first: cython.Py_ssize_t = bounds[3 * number]
            count: cython.Py_ssize_t = bounds[3 * number + 1] - first
            terms: cython.Py_ssize_t = bounds[3 * number + 2] - first
            size: cython.Py_ssize_t = 3 + terms + count
            for at in range(terms + 1):
                if size + _MOST_FRAGMENTS > len(bag):
                    bag = grown(bag, size + _MOST_FRAGMENTS)
                if at < count:
                    word: cython.Py_ssize_t = cells[first + at]
                    bag[3 + at], bag[3 + terms + at] = (
                        words[word],
                        size << 32 | ends[word + 1] - ends[word],
                    )
                    for piece in range(ends[word], ends[word + 1]):
                        bag[size] = keys[fragments[piece]]
                        size += 1
                elif at < terms:
                    bag[3 + at] = keys[cells[first + at]]
            bag[0], bag[1], bag[2] = self.arrays["groups"][number], count, terms
            truth = [labels[cells[at]] for at in range(first + terms, bounds[3 * number + 3])]
            lessons.append((memoryview(bag)[:size].tobytes(), tuple(truth), weight))
        return lessons

    def latest(self, labels: list[Label], schema: Schema) -> list[Lesson]:
        """Return the `lessons`, less those that one from after training has overruled."""
        lessons, terms = self.lessons(labels), Terms(schema.unmasked)
        recent = {}
        for lesson in lessons[self.settled :]:
            terms.take(lesson[0])
            recent[terms.identity() or lesson[1]] = lesson
        return list(revised(lessons[: self.settled], recent.values(), schema))

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return copies, as an array cannot grow while anything has a view of it."""
        return {"settled": self.settled, "whole": self.whole, "closed": self.closed}, {
            name: values[:] for name, values in self.arrays.items()
        }

    @staticmethod
    def read(stored: ModelFile, labels: int, several: bool) -> Kept:
        kept: Kept = Kept(stored.setting("closed", bool, False))
        kept.arrays = {name: stored.array(name, code) for name, code in _CODES.items()}
        kept.settled, kept.whole = (
            stored.setting("settled", int) % 2**31,
            stored.setting("whole", bool),
        )
        sound = kept.settled <= len(kept) and _is_sound(kept.arrays, labels, several)
        stored.require(sound, "the examples that it keeps")
        return kept


def _is_sound(arrays: dict[str, Any], labels: cython.Py_ssize_t, several: cython.bint) -> bool:
    ends: cython.uint[::1] = arrays["word ends"]
    bounds: cython.uint[::1] = arrays["bounds"]
    cells: cython.uint[::1] = arrays["cells"]
    fragments: cython.uint[::1] = arrays["fragments"]
    weights: cython.double[::1] = arrays["weights"]
    limits = cython.declare(
        cython.Py_ssize_t[3], [len(arrays["words"]), len(arrays["keys"]), labels]
    )
    if not len(bounds) == 3 * len(weights) + 1 == 3 * len(arrays["groups"]) + 1:
        return False
    if len(ends) != limits[0] + 1 or ends[limits[0]] != len(fragments):
        return False
    most: cython.uint = _MOST_FRAGMENTS
    sound: cython.bint = bounds[len(bounds) - 1] == len(cells)
    part: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for at in range(limits[0]):
        sound &= ends[at] <= ends[at + 1] and ends[at + 1] - ends[at] <= most
    for at in range(len(fragments)):
        sound &= fragments[at] < limits[1]
    for part in range(len(bounds) - 1):
        sound &= bounds[part] <= bounds[part + 1] <= len(cells) and 0 < weights[part // 3] < 1e100
        sound &= several or part % 3 != 2 or bounds[part + 1] == bounds[part] + 1
        limit: cython.Py_ssize_t = limits[part % 3]
        for at in range(bounds[part], bounds[part + 1] if sound else 0):
            sound &= cells[at] < limit
    return sound


def _fits(terms: Terms) -> bool:
    return terms.size <= MOST_CELLS // _LARGEST_SHARE


def chosen(lessons: list[Lesson], schema: Schema) -> list[Lesson]:
    """Return as many as there is room for. Labels take turns, so the rare ones are kept whole."""
    sizes = Counter([label for lesson in lessons for label in lesson[1]])
    grouped = defaultdict(list)
    for lesson in lessons:
        grouped[min(lesson[1], key=sizes.__getitem__, default=None)].append(lesson)
    turns = [(turn, each) for queue in grouped.values() for turn, each in enumerate(queue)]
    terms: Terms = Terms(schema.unmasked)
    words: Index = Index()
    room: cython.Py_ssize_t = MOST_CELLS
    taken = []
    at: cython.Py_ssize_t
    for _, lesson in sorted(turns, key=itemgetter(0)):
        texts: Texts = terms.take(lesson[0])
        if _fits(terms):
            room -= terms.size + _OVERHEAD
            for at in range(terms.words if schema.fragments else 0):
                if not words.find(terms.keys[at]):
                    words.add(terms.keys[at])
                    room -= terms.split_word(texts, at)
            if room < 0:
                break
            taken.append(lesson)
    return taken


def revised(old: list[Lesson], new: Iterable[Lesson], schema: Schema) -> Iterator[Lesson]:
    """Yield the new lessons, and then the old ones whose texts did not come again."""
    terms: Terms = Terms(schema.unmasked)
    remaining = defaultdict(list)
    for lesson in old:
        terms.take(lesson[0])
        remaining[terms.identity() or lesson[1]].append(lesson)
    for lesson in new:
        if remaining:
            terms.take(lesson[0])
            remaining.pop(terms.identity(), None)
        yield lesson
    for lessons in remaining.values():
        yield from lessons
