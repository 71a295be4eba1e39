"""Describe a place where a sentence may start, as rows in an array of weights.

Saved taggers hold weights for these features, so none may change; new ones go after the last.
"""

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.words import Words

if not cython.compiled:
    from perceptext.engine.hashing import ALL_BITS, FACTOR
    from perceptext.text.chars import DIGIT, FOLDED, LETTER, SYMBOL, TRAITS, UPPER
    from perceptext.text.window import ABBREVIATION, ALNUM, EMOTICON, FUNCTION_WORD
    from perceptext.text.words import GLUED, MARGIN, NEW_LINE, is_stop

FIRST_LINE_TEMPLATE = cython.declare(cython.int, 64)


class Cues:
    """What has been read of a block so far. The last description is `rows[:size]`."""

    def __init__(self, words: Words) -> None:
        self.words, self.rows = words, zeros("i", FIRST_LINE_TEMPLATE)
        self.size = self.template = self.line = self.evenness = 0
        self.first = self.brackets = self.quotes = self.lowers = 0  # Of the open sentence.


def begin_block(cues: Cues) -> cython.void:
    cues.evenness = 8 * evenness(cues.words) + _scale(max(cues.words.line_count - 1, 0))
    cues.line = -1
    begin_sentence(cues, MARGIN)


def begin_sentence(cues: Cues, word: cython.Py_ssize_t) -> cython.void:
    cues.first = word
    cues.brackets = cues.quotes = cues.lowers = 0


def count_word(cues: Cues, word: cython.Py_ssize_t) -> cython.void:
    """Count a word into its line and the open sentence."""
    cues.line += cues.words.gaps[word] == NEW_LINE
    count_in_sentence(cues, word)


def count_in_sentence(cues: Cues, word: cython.Py_ssize_t) -> cython.void:
    first: cython.uint = cues.words.firsts[word]
    cues.lowers += first & (LETTER | UPPER) == LETTER
    if not first & ALNUM:
        cues.quotes += first & FOLDED in (ord('"'), ord("«"), ord("»"))
        cues.brackets += first & FOLDED in (ord("("), ord("["))
        cues.brackets -= first & FOLDED in (ord(")"), ord("]")) and cues.brackets > 0


def describe_gap(cues: Cues, word: cython.Py_ssize_t) -> cython.void:
    last: cython.Py_ssize_t = last_word(cues.words, word)
    ending: cython.ulonglong = _case(cues.words, last)
    # Each feature is joined to the kind of gap, as a full stop changes what the others mean.
    gap: cython.ulonglong = is_stop(cues.words, last) + 2 * (cues.words.firsts[last] & ALNUM != 0)
    gap += 4 * (cues.words.gaps[word] == GLUED)
    case: cython.ulonglong = _pair(gap, _case(cues.words, word))
    before: cython.ulonglong = _shape(cues.words, last - 1)
    after: cython.ulonglong = _shape(cues.words, word)
    length: cython.int = _scale(word - cues.first)
    state: cython.int = (cues.brackets > 0) + 2 * (cues.quotes & 1) + 4 * (last < word - 1)
    cues.size = cues.template = 0
    _note(cues, gap, 0)
    _note(cues, case, 0)
    _note(cues, case, _shape(cues.words, last))
    _note(cues, case, _pair(ending, before))
    _note(cues, _pair(gap, ending), before)
    _note(cues, _pair(case, ending), _pair(_case(cues.words, last - 2), before))
    _note(cues, _pair(gap, after), _shape(cues.words, word + 1))
    _note(cues, _pair(case, ending), _case(cues.words, word + 1))
    _note(cues, case, _pair(_case(cues.words, word + 1), _case(cues.words, word + 2)))
    _note(cues, case, _pair(length, _scale(cues.lowers)))
    _note(cues, _pair(gap, ending), _pair(length, before))
    _note(cues, _pair(gap, ending), state)
    _note(cues, case, _pair(state, _case(cues.words, word - 1)))
    _note(cues, _pair(case, ending), _case(cues.words, cues.first))
    _note(cues, _pair(gap, length), cues.words.keys[cues.first])
    opener: cython.ulonglong = _pair(case, cues.words.classes[word] & FUNCTION_WORD)
    _note(cues, opener, ending)
    _note(cues, opener, before)
    _note(cues, opener, cues.words.classes[last] & FUNCTION_WORD)
    _note(cues, gap, cues.words.keys[last])
    _note(cues, case, cues.words.keys[last])
    _note(cues, gap, cues.words.keys[last - 1])
    _note(cues, case, _pair(ending, cues.words.keys[last - 1]))
    _note(cues, gap, _pair(cues.words.keys[last - 1], cues.words.keys[last]))
    _note(cues, case, cues.words.keys[word])
    _note(cues, _pair(case, before), cues.words.keys[word])
    _note(cues, _pair(case, ending), cues.words.keys[word])
    _note(cues, case, cues.words.keys[word + 1])
    _note(cues, gap, _pair(cues.words.keys[word], cues.words.keys[word + 1]))


def describe_line_end(cues: Cues, word: cython.Py_ssize_t) -> cython.void:
    line: cython.Py_ssize_t = cues.line
    widest: cython.Py_ssize_t = widest_line(cues.words, line - 2, line + 3)
    page: cython.int = (widest > 20) + (widest > 35) + (widest > 55) + (widest > 68) + (widest > 82)
    page += (widest > 102) + (widest > 135)
    room: cython.int = room_left(cues.words, line, widest)
    layout: cython.int = nearby_fullness(cues.words, line, widest)
    last: cython.Py_ssize_t = last_word(cues.words, word)
    ending: cython.ulonglong = _case(cues.words, last)
    case: cython.ulonglong = _case(cues.words, word)
    opening: cython.ulonglong = _case(cues.words, cues.words.lines[line])
    following: cython.Py_ssize_t = cues.words.lines[line + 2]
    stops: cython.int = is_stop(cues.words, last_word(cues.words, following))
    stops += 2 * is_stop(cues.words, last_word(cues.words, cues.words.end))
    whole: cython.int = cues.first == cues.words.lines[line]
    cues.size, cues.template = 0, FIRST_LINE_TEMPLATE
    _note(cues, 0, 0)
    _note(cues, room, page)
    _note(cues, room, layout)
    _note(cues, room, cues.evenness)
    _note(cues, page, cues.evenness)
    _note(cues, room, _pair(layout, page))
    _note(cues, room, _pair(ending, case))
    _note(cues, _pair(room, page), _pair(ending, case))
    _note(cues, whole, _pair(room, _scale(word - cues.words.lines[line])))
    _note(cues, whole, _pair(opening, case))
    _note(cues, stops, _pair(_case(cues.words, cues.first), case))
    _note(cues, stops, _pair(ending, case))
    _note(cues, whole, _pair(case, _case(cues.words, following)))
    _note(cues, cues.brackets > 0, cues.quotes & 1)
    _note(cues, case, _pair(ending, _shape(cues.words, last - 1)))
    _note(cues, case, _pair(opening, _case(cues.words, word + 1)))
    _note(cues, case, cues.words.keys[word])
    _note(cues, 0, cues.words.keys[word])
    _note(cues, 0, cues.words.keys[last])
    _note(cues, stops, cues.words.keys[last])
    _note(cues, _pair(stops, case), cues.words.classes[last] & FUNCTION_WORD)
    _note(cues, ending, cues.words.keys[last - 1])
    _note(cues, cues.words.keys[word], cues.words.keys[word + 1])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _note(cues: Cues, one: cython.ulonglong, other: cython.ulonglong) -> cython.void:
    """Add a feature. Its place in the list tells it from others with the same values."""
    cues.rows[cues.size] = _pair(_pair(_pair(one, cues.template + cues.size), other), 0) >> 46
    cues.size += 1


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
def _scale(count: cython.Py_ssize_t) -> cython.int:
    return min(count, 4) + (count > 6) + (count > 10) + (count > 20)


def last_word(words: Words, word: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the last word before this one, looking past the quotes that follow a full stop."""
    last: cython.Py_ssize_t = word - 1
    while last > word - 3 and (
        words.firsts[last] & FOLDED in (ord('"'), ord("'"), ord(")"), ord("]"), ord("»"))
    ):
        last -= 1
    return last if is_stop(words, last) else word - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _shape(words: Words, word: cython.Py_ssize_t) -> cython.ulonglong:
    """Describe a word's case and length, or name its punctuation. Say too if it is glued on."""
    first: cython.uint = words.firsts[word]
    glued: cython.int = words.gaps[word] == GLUED
    if first & SYMBOL or words.classes[word] & EMOTICON:
        return 2
    if not first & ALNUM:
        return words.keys[word] >> 8 << 1 | glued
    length: cython.Py_ssize_t = words.stops[word] - words.starts[word]
    last: cython.uint = TRAITS[words.text.texts.codes[words.stops[word] - 1]]
    case: cython.int = (first & UPPER != 0) + 2 * (first & DIGIT != 0)
    case += 4 * (last & UPPER != 0) + 8 * (last & DIGIT != 0)
    case += 16 * (first & FOLDED >= 0x590)  # Most scripts from Hebrew on have no capitals.
    size: cython.int = 1 + (length > 1) + (length > 2) + (length > 4) + (length > 20)
    return case << 6 | size << 3 | 4 * (words.classes[word] & ABBREVIATION != 0) | glued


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


def room_left(words: Words, line: cython.Py_ssize_t, widest: cython.Py_ssize_t) -> cython.int:
    """Rate the room left on a line, from 1 (the next word would not fit) to 5. The last has 0."""
    if not 0 <= line < words.line_count - 1:
        return 0
    first: cython.Py_ssize_t = words.lines[line + 1]
    last: cython.Py_ssize_t = first
    while words.gaps[last + 1] == GLUED:
        last += 1
    room: cython.Py_ssize_t = widest - _width(words, line) - words.stops[last] + words.starts[first]
    return 1 + (room > 0) + (8 * room > widest) + (4 * room > widest) + (2 * room > widest)


def nearby_fullness(words: Words, line: cython.Py_ssize_t, widest: cython.Py_ssize_t) -> cython.int:
    """Count the nearby lines that are full, and those that are far from it."""
    layout: cython.int = 0
    other: cython.Py_ssize_t
    for other in range(line - 2, line + 3):
        room: cython.int = room_left(words, other, widest) if other != line else 0
        layout += (room in (1, 2)) + 8 * (room > 3)
    return layout


def evenness(words: Words) -> cython.int:
    """Return the mean width of all lines but the last, in eighths of the widest."""
    count: cython.Py_ssize_t = words.line_count - 1
    total: cython.Py_ssize_t = 0
    line: cython.Py_ssize_t
    for line in range(count):
        total += _width(words, line)
    return 8 * total // (count * widest_line(words, 0, count)) if total else 0


def widest_line(words: Words, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
    widest: cython.Py_ssize_t = 0
    line: cython.Py_ssize_t
    for line in range(start, stop):
        widest = max(widest, _width(words, line))
    return widest


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _width(words: Words, line: cython.Py_ssize_t) -> cython.Py_ssize_t:
    if not 0 <= line < words.line_count:
        return 0
    return words.stops[words.lines[line + 1] - 1] - words.margins[line]
