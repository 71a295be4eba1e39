"""Decide where sentences start, with two binary perceptrons that share one array of weights.

The first reads the words around a gap, and takes a line end for a space, so wrapping a text does
not change its answers. The second is asked about each other line end: did the writer mean it, or
was the line just full? recipes/sentences.py trains both, and must be run again if a feature changes.
"""

from collections.abc import Container
from functools import cache
from typing import Any

import cython

from perceptext.engine import modelfile
from perceptext.engine.arrays import zeros
from perceptext.models import bundled_path

if cython.compiled:
    from cython.cimports.perceptext.text.chars import DIGIT, FOLDED, LETTER, SYMBOL, TRAITS, UPPER
    from cython.cimports.perceptext.text.window import ALNUM
    from cython.cimports.perceptext.text.words import (
        ABBREVIATION,
        EMOTICON,
        GLUED,
        MARGIN,
        NEW_LINE,
        Words,
    )
else:
    from perceptext.text.chars import DIGIT, FOLDED, LETTER, SYMBOL, TRAITS, UPPER
    from perceptext.text.window import ALNUM
    from perceptext.text.words import ABBREVIATION, EMOTICON, GLUED, MARGIN, NEW_LINE, Words

ROWS = 1 << 18
SENTENCE_LIMIT = cython.declare(cython.Py_ssize_t, 1000)  # Words.
ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
FACTOR = cython.declare(cython.ulonglong, 0xD6E8FEB86659FD93)


@cache
def bundled_weights(rules: str) -> Any:
    return modelfile.load(bundled_path("sentences")).array(rules, "B", ROWS).cast("b")


@cython.final
@cython.cclass
class Sentences:
    """After `mark`, `opens[word]` says whether that one of the `words` starts a sentence."""

    def __init__(self, words: Words, weights: cython.schar[::1]) -> None:
        self.words, self._weights = words, weights
        self.opens = zeros("B", len(words.gaps))
        self._rows = zeros("i", 64)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(self) -> cython.void:
        line: cython.Py_ssize_t = 0
        word: cython.Py_ssize_t
        _open(self, MARGIN)
        for word in range(MARGIN + 1, self.words.end):
            _pass(self, word - 1)
            opens: cython.bint = word - self._first >= SENTENCE_LIMIT
            if _may_open(self.words, word):
                _describe_gap(self, word)
                opens = opens or _score(self) > 0
            if self.words.gaps[word] == NEW_LINE:
                if not opens:
                    _describe_line_end(self, word, line)
                    opens = _score(self) > 0
                line += 1
            self.opens[word] = opens
            if opens:
                _open(self, word)
        self.opens[self.words.end] = True

    def examples(self, block: str, starts: Container[int]) -> list[tuple[int, bool, list[int]]]:
        """List what `mark` would ask if sentences started at these offsets, for training.

        Each question is an offset, whether it is about a line end, and the rows of its features.
        """
        self.words.text.texts.clear()
        self.words.text.texts.add(block[: len(self.opens) - 2 * MARGIN])
        self.words.text.start, self.words.text.stop = 0, self.words.text.texts.bounds[1]
        self.words.scan()
        found, rows = [], memoryview(self._rows)
        word: cython.Py_ssize_t
        line = 0
        _open(self, MARGIN)
        for word in range(MARGIN + 1, self.words.end):
            _pass(self, word - 1)
            offset = self.words.starts[word]
            if _may_open(self.words, word):
                _describe_gap(self, word)
                found.append((offset, False, rows[: self._size].tolist()))
            if self.words.gaps[word] == NEW_LINE:
                _describe_line_end(self, word, line)
                found.append((offset, True, rows[: self._size].tolist()))
                line += 1
            if offset in starts:
                _open(self, word)
        return found


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _open(self: Sentences, word: cython.Py_ssize_t) -> cython.void:
    self._first = word
    self._brackets = self._quotes = self._lowers = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _pass(self: Sentences, word: cython.Py_ssize_t) -> cython.void:
    """Count a word into the open sentence."""
    first: cython.uint = self.words.firsts[word]
    self._lowers += first & (LETTER | UPPER) == LETTER
    if not first & ALNUM:
        self._quotes += first & FOLDED in (ord('"'), 0xAB, 0xBB)
        self._brackets += first & FOLDED in (ord("("), ord("["))
        self._brackets -= first & FOLDED in (ord(")"), ord("]")) and self._brackets > 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _may_open(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Rule out most gaps at a glance."""
    before: cython.uint = words.firsts[word - 1]
    after: cython.uint = words.firsts[word]
    if before & ALNUM and (after & (LETTER | UPPER) == LETTER or not words.english):
        return False
    if words.gaps[word] == GLUED:
        return after & ALNUM != 0 and _is_stop(words, word - 1)
    if before & FOLDED == ord(","):
        return words.english and after & UPPER != 0
    return after & FOLDED not in (ord(","), ord(";"), ord(")"), ord("]"))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_stop(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    char: cython.uint = words.firsts[word] & FOLDED
    return (
        char in (ord("."), ord("!"))
        or char == ord("?")
        or (words.keys[word] == ord("?") * FACTOR & ALL_BITS)
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _shape(words: Words, word: cython.Py_ssize_t) -> cython.ulonglong:
    """Describe a word's case and length, or name its punctuation. Say too if it is glued on."""
    first: cython.uint = words.firsts[word]
    glued: cython.int = words.gaps[word] == GLUED
    if first & SYMBOL or words.kinds[word] & EMOTICON:
        return 2
    if not first & ALNUM:
        return words.keys[word] >> 8 << 1 | glued
    length: cython.Py_ssize_t = words.stops[word] - words.starts[word]
    last: cython.uint = TRAITS[words.text.texts.codes[words.stops[word] - 1]]
    case: cython.int = (first & UPPER != 0) + 2 * (first & DIGIT != 0)
    case += 4 * (last & UPPER != 0) + 8 * (last & DIGIT != 0)
    case += 16 * (first & FOLDED >= 0x590)  # Most scripts from Hebrew on have no capitals.
    size: cython.int = 1 + (length > 1) + (length > 2) + (length > 4) + (length > 20)
    return case << 6 | size << 3 | 4 * (words.kinds[word] & ABBREVIATION != 0) | glued


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _case(words: Words, word: cython.Py_ssize_t) -> cython.ulonglong:
    """A coarser `_shape`."""
    first: cython.uint = words.firsts[word]
    if not first & ALNUM:
        return 1 if first & SYMBOL else words.keys[word] >> 8
    return first & (UPPER | ALNUM) | (first & FOLDED >= 0x590)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scale(count: cython.Py_ssize_t) -> cython.int:
    return min(count, 4) + (count > 6) + (count > 10) + (count > 20)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _pair(one: cython.ulonglong, other: cython.ulonglong) -> cython.ulonglong:
    return ((one ^ one >> 31) * FACTOR + other + 1) & ALL_BITS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _note(self: Sentences, one: cython.ulonglong, other: cython.ulonglong) -> cython.void:
    """Add a feature. Its place in the list tells it from others with the same values."""
    self._rows[self._size] = _pair(_pair(_pair(one, self._size), other), 0) >> 46
    self._size += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _score(self: Sentences) -> cython.int:
    score: cython.int = 0
    at: cython.int
    for at in range(self._size):
        score += self._weights[self._rows[at]]
    return score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _ending(words: Words, word: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the last word before this one, looking past the quotes that follow a full stop."""
    last: cython.Py_ssize_t = word - 1
    while last > word - 3 and words.firsts[last] & FOLDED in (34, 39, 41, 93, 0xBB):
        last -= 1
    return last if _is_stop(words, last) else word - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _describe_gap(self: Sentences, word: cython.Py_ssize_t) -> cython.void:
    last: cython.Py_ssize_t = _ending(self.words, word)
    ending: cython.ulonglong = _case(self.words, last)
    # Each feature is joined to the kind of gap, as a full stop changes what the others mean.
    gap: cython.ulonglong = _is_stop(self.words, last) + 2 * (self.words.firsts[last] & ALNUM != 0)
    gap += 4 * (self.words.gaps[word] == GLUED)
    case: cython.ulonglong = _pair(gap, _case(self.words, word))
    before: cython.ulonglong = _shape(self.words, last - 1)
    after: cython.ulonglong = _shape(self.words, word)
    length: cython.int = _scale(word - self._first)
    state: cython.int = (self._brackets > 0) + 2 * (self._quotes & 1) + 4 * (last < word - 1)
    self._size = 0
    _note(self, gap, 0)
    _note(self, case, 0)
    _note(self, case, _shape(self.words, last))
    _note(self, case, _pair(ending, before))
    _note(self, _pair(gap, ending), before)
    _note(self, _pair(case, ending), _pair(_case(self.words, last - 2), before))
    _note(self, _pair(gap, after), _shape(self.words, word + 1))
    _note(self, _pair(case, ending), _case(self.words, word + 1))
    _note(self, case, _pair(_case(self.words, word + 1), _case(self.words, word + 2)))
    _note(self, case, _pair(length, _scale(self._lowers)))
    _note(self, _pair(gap, ending), _pair(length, before))
    _note(self, _pair(gap, ending), state)
    _note(self, case, _pair(state, _case(self.words, word - 1)))
    _note(self, _pair(case, ending), _case(self.words, self._first))
    _note(self, _pair(gap, length), self.words.keys[self._first])
    _note(self, gap, self.words.keys[last])
    _note(self, case, self.words.keys[last])
    _note(self, gap, self.words.keys[last - 1])
    _note(self, case, _pair(ending, self.words.keys[last - 1]))
    _note(self, gap, _pair(self.words.keys[last - 1], self.words.keys[last]))
    _note(self, case, self.words.keys[word])
    _note(self, _pair(case, before), self.words.keys[word])
    _note(self, _pair(case, ending), self.words.keys[word])
    _note(self, case, self.words.keys[word + 1])
    _note(self, gap, _pair(self.words.keys[word], self.words.keys[word + 1]))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _width(words: Words, line: cython.Py_ssize_t) -> cython.Py_ssize_t:
    if not 0 <= line < words.line_count:
        return 0
    return words.stops[words.lines[line + 1] - 1] - words.starts[words.lines[line]]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _room(words: Words, line: cython.Py_ssize_t, widest: cython.Py_ssize_t) -> cython.int:
    """Rate the room left on a line, from 1 (the next word would not fit) to 5. The last has 0."""
    if not 0 <= line < words.line_count - 1:
        return 0
    first: cython.Py_ssize_t = words.lines[line + 1]
    last: cython.Py_ssize_t = first
    while words.gaps[last + 1] == GLUED:
        last += 1
    room: cython.Py_ssize_t = widest - _width(words, line) - words.stops[last] + words.starts[first]
    return 1 + (room > 0) + (8 * room > widest) + (4 * room > widest) + (2 * room > widest)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _layout(words: Words, line: cython.Py_ssize_t, widest: cython.Py_ssize_t) -> cython.int:
    """Count the nearby lines that are full, and those that are far from it."""
    layout: cython.int = 0
    other: cython.Py_ssize_t
    for other in range(line - 2, line + 3):
        room: cython.int = _room(words, other, widest) if other != line else 0
        layout += (room in (1, 2)) + 8 * (room > 3)
    return layout


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _describe_line_end(
    self: Sentences, word: cython.Py_ssize_t, line: cython.Py_ssize_t
) -> cython.void:
    widest: cython.Py_ssize_t = 0
    other: cython.Py_ssize_t
    for other in range(line - 2, line + 3):
        widest = max(widest, _width(self.words, other))
    page: cython.int = (widest > 20) + (widest > 35) + (widest > 55) + (widest > 68) + (widest > 82)
    page += (widest > 102) + (widest > 135)
    room: cython.int = _room(self.words, line, widest)
    layout: cython.int = _layout(self.words, line, widest)
    last: cython.Py_ssize_t = _ending(self.words, word)
    ending: cython.ulonglong = _case(self.words, last)
    case: cython.ulonglong = _case(self.words, word)
    opening: cython.ulonglong = _case(self.words, self.words.lines[line])
    following: cython.Py_ssize_t = self.words.lines[line + 2]
    stops: cython.int = _is_stop(self.words, _ending(self.words, following))
    stops += 2 * _is_stop(self.words, _ending(self.words, self.words.end))
    whole: cython.int = self._first == self.words.lines[line]
    self._size = 0
    _note(self, 8, 0)
    _note(self, 8 + room, page)
    _note(self, 8 + room, layout)
    _note(self, 8 + room, _pair(layout, page))
    _note(self, 8 + room, _pair(ending, case))
    _note(self, 8 + whole, _pair(room, _scale(word - self.words.lines[line])))
    _note(self, 8 + whole, _pair(opening, case))
    _note(self, 8 + stops, _pair(_case(self.words, self._first), case))
    _note(self, 8 + stops, _pair(ending, case))
    _note(self, 8 + whole, _pair(case, _case(self.words, following)))
    _note(self, 8 + (self._brackets > 0), self._quotes & 1)
    _note(self, _pair(case, 8), _pair(ending, _shape(self.words, last - 1)))
    _note(self, _pair(case, 8), _pair(opening, _case(self.words, word + 1)))
    _note(self, _pair(case, 8), self.words.keys[word])
    _note(self, 8, self.words.keys[word])
    _note(self, 8, self.words.keys[last])
    _note(self, 8, _pair(self.words.keys[last - 1], ending))
    _note(self, 8, _pair(self.words.keys[word], self.words.keys[word + 1]))
