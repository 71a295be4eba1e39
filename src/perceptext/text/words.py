"""Split a block of text into words, as the Universal Dependencies treebanks do.

A word is a run of letters and digits, or several runs with a joiner between them. Whether a period
belongs to an abbreviation depends on where the sentence ends, so here it is always left apart.
"""

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.markup import Markup
from perceptext.text.rules import TextRules
from perceptext.text.window import Window

if not cython.compiled:
    from perceptext.engine.hashing import ALL_BITS, FACTOR
    from perceptext.text.blocks import BLOCK_LIMIT, ends_line
    from perceptext.text.chars import FOLDED, LETTER, SPACE, TRAITS, UPPER
    from perceptext.text.ends import emoticon_end, punctuation_end, signed_end, word_end
    from perceptext.text.hyphens import rest_start
    from perceptext.text.window import (
        ABBREVIATION,
        AFTER_VERB,
        ALNUM,
        ATTACHED,
        CUT,
        DOUBTFUL,
        EMOTICON,
        SURE_STOP,
    )

# What comes before a word.
GLUED = 0
SPACED = 1
NEW_LINE = 2

MARGIN = 4  # Blank words on each side, so that a word always has neighbours.
REACH = 80  # No rule looks further than this many words.


class Words:
    """The words of the block in `text`, numbered from `MARGIN` up to `end`.

    Each has its offsets, a key that ignores case, the traits of its first character, its classes
    and the gap before it. Line `n` starts at word `lines[n]`. A word on two lines makes one of
    them, which is measured from the offset `margins[n]`, as if the first were not there.
    """

    def __init__(self, rules: TextRules) -> None:
        self.text = Window(rules)
        self.markup = Markup(self.text)
        size = BLOCK_LIMIT + 2 * MARGIN
        self.starts, self.stops, self.lines = zeros("q", size), zeros("q", size), zeros("q", size)
        self.margins, self.keys, self.firsts = zeros("q", size), zeros("Q", size), zeros("I", size)
        self.classes, self.gaps = zeros("i", size), zeros("B", size)

    def scan(self) -> cython.void:
        """Find the words. The caller ensures that `text` is at most `BLOCK_LIMIT` long."""
        at: cython.Py_ssize_t = self.text.start
        stop: cython.Py_ssize_t = self.text.stop
        gap: cython.int = NEW_LINE
        self.end, self.line_count, self.markup.count = MARGIN, 0, 0
        while at < stop:
            traits: cython.uint = TRAITS[self.text.texts.codes[at]]
            if not traits & LETTER:
                if traits & SPACE:
                    gap = NEW_LINE if ends_line(self.text.texts, at, stop) else max(gap, SPACED)
                    at += 1
                    continue
                if traits & FOLDED in (ord("<"), ord("&")) and self.text.revised:
                    end: cython.Py_ssize_t = self.markup.take(at, self.end)
                    if end > at:
                        at = end
                        continue
            if gap == NEW_LINE:
                self.lines[self.line_count], self.margins[self.line_count] = self.end, at
                self.line_count += 1
            self.gaps[self.end] = gap
            at = _take(self, at)
            gap = SPACED if at < stop and self.text.texts.codes[at] == ord(" ") else GLUED
            at += gap
        self.lines[self.line_count] = self.end
        for at in range(self.end, self.end + MARGIN):
            self.starts[at] = self.stops[at] = self.keys[at] = self.firsts[at] = self.classes[
                at
            ] = 0
            self.gaps[at] = NEW_LINE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _extended(key: cython.ulonglong, char: cython.uint) -> cython.ulonglong:
    """Add a folded character to a key, as `Window.key` does."""
    return (key + char) * FACTOR & ALL_BITS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(
    words: Words,
    start: cython.Py_ssize_t,
    stop: cython.Py_ssize_t,
    key: cython.ulonglong,
    classes: cython.int,
) -> cython.Py_ssize_t:
    word: cython.Py_ssize_t = words.end
    words.starts[word], words.stops[word] = start, stop
    words.keys[word], words.classes[word] = key, classes
    words.firsts[word] = TRAITS[words.text.texts.codes[start]]
    words.gaps[word + 1] = GLUED
    words.end = word + 1
    return stop


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _take(words: Words, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Add the word at `start` and return its end. Most words are letters, then a space."""
    key: cython.ulonglong = 0
    traits: cython.uint = SPACE
    at: cython.Py_ssize_t = start
    while at < words.text.stop:
        traits = TRAITS[words.text.texts.codes[at]]
        if not traits & LETTER:
            break
        key = _extended(key, traits & FOLDED)
        at += 1
    if not traits & SPACE:
        if traits & FOLDED not in (ord(","), ord(".")) or not words.text.traits(at + 1) & SPACE:
            return _take_any(words, start)
        if at == start and not words.text.is_doubled(at):
            return _add(words, at, at + 1, _extended(0, traits & FOLDED), 0)
    classes: cython.int = words.text.listed(key)
    if classes & CUT or at == start:
        return _take_any(words, start)
    return _add(words, start, at, key, classes)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _take_any(words: Words, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Add the word at `start`, or the two that it is fused from, and return the end."""
    first: cython.Py_ssize_t = words.text.skip(start, ATTACHED)
    if words.text.traits(first) & SPACE:
        return _add(words, start, first, 0, 0)
    sign: cython.bint = not words.text.traits(first) & ALNUM
    end: cython.Py_ssize_t = signed_end(words.text, first) if sign else word_end(words.text, first)
    if end == first:
        _add_punctuation(words, start, first)
    else:
        _add_word(words, start, _unbroken_end(words, first, end) if words.text.revised else end)
    if first > start:
        words.firsts[words.end - 1] = words.text.traits(first)
    return words.stops[words.end - 1]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unbroken_end(
    words: Words, start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Take in the rest of a word that a hyphen carries over to the next line."""
    while words.text.traits(end + 1) & SPACE or words.text.traits(end) & SPACE:
        start = rest_start(words.text, start, end)
        if not start:
            break
        words.margins[words.line_count - 1] = start
        end = word_end(words.text, start)
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _add_word(words: Words, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
    key: cython.ulonglong = words.text.key(start, end)
    classes: cython.int = words.text.listed(key)
    cut: cython.Py_ssize_t = end - (classes & CUT)
    if (
        classes & DOUBTFUL
        and not words.text.classes(end + 1, words.text.run_end(end + 1)) & AFTER_VERB
    ):
        cut = end
    if end - start > 3 and words.text.english and words.text.spells(end - 3, b"n't"):
        cut = end - 3
    if start < cut < end and _may_cut(words.text, cut):
        _add(words, start, cut, words.text.key(start, cut), 0)
        _add(words, cut, end, words.text.key(cut, end), 0)
    else:
        _add(
            words,
            start,
            end,
            key,
            classes | (ABBREVIATION if _has_initials(words.text, end) else 0),
        )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _may_cut(text: Window, at: cython.Py_ssize_t) -> cython.bint:
    return not (text.traits(at) & ATTACHED or text.traits(at - 1) & SPACE)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _add_punctuation(
    words: Words, start: cython.Py_ssize_t, first: cython.Py_ssize_t
) -> cython.void:
    """Add a token whose key says only how it starts and ends, and whether it is a run."""
    end: cython.Py_ssize_t = punctuation_end(words.text, first)
    if words.classes[words.end - 1] & ABBREVIATION and _is_period_and_stop(words, first, end):
        end = first + 1
    last: cython.Py_ssize_t = end - 1
    while words.text.traits(last) & ATTACHED:
        last -= 1
    key: cython.ulonglong = _extended(0, words.text.folded(first))
    if last > first or words.text.is_doubled(first):
        key = _extended(key, words.text.folded(last))
    if _is_sure_stop(words.text.texts.codes[first]):
        _add(words, start, end, _extended(0, ord("?")), SURE_STOP)
    else:
        _add(words, start, end, key, EMOTICON if emoticon_end(words.text, first) > first else 0)
    if words.text.folded(first) >= ord("«") and words.text.revised and first == start:
        _turn_mark(words, words.end - 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _turn_mark(words: Words, word: cython.Py_ssize_t) -> cython.void:
    """Describe a quotation mark as one of «these», which are all that the perceptrons know."""
    char: cython.uint = words.firsts[word] & FOLDED
    closes: cython.bint
    if 0x3008 <= char <= 0x301B and char not in (0x3012, 0x3013) and not words.text.english:
        closes = char & 1  # East Asian brackets come in pairs.
    elif char in (ord("«"), ord("»"), 0x2039, 0x203A) and _may_turn(words, word):
        # They point either way, so the spaces tell, unless there are none, or two as in French.
        before: cython.bint = words.gaps[word] != GLUED
        following: cython.uint = words.text.traits(words.stops[word])
        after: cython.bint = following & SPACE != 0 or (
            not before and following & FOLDED in (ord("«"), ord("»"), ord(")"))
        )
        closes = after if before != after else char in (ord("»"), 0x203A)
    else:
        return
    char = ord("»") if closes else ord("«")
    words.firsts[word], words.keys[word] = char, _extended(0, char)
    if closes and words.gaps[word] == SPACED:
        words.gaps[word] = GLUED


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _may_turn(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this guillemet after a stop? In English it needs a partner too, or it is an arrow."""
    if not is_stop(words, word - 1 - (words.firsts[word - 1] & FOLDED in (ord("»"), ord("'")))):
        return False
    if not words.text.english:
        return True
    other: cython.Py_ssize_t
    for other in range(word - 2, max(word - REACH, MARGIN - 1), -1):
        char: cython.uint = words.text.folded(words.starts[other])
        if char in (ord("«"), ord("»")):
            alike: cython.bint = (words.gaps[other + 1] == GLUED) == (words.gaps[word] == GLUED)
            return alike and char != words.firsts[word] & FOLDED
    return False


def is_stop(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    char: cython.uint = words.firsts[word] & FOLDED
    return char in (ord("."), ord("?"), ord("!")) or words.classes[word] & SURE_STOP != 0


def dotted_classes(words: Words, word: cython.Py_ssize_t) -> cython.int:
    """Return the classes of this word and the one before its period: of "z.B" for "z. B"."""
    key: cython.ulonglong = _extended(words.keys[word - 2], ord("."))
    at: cython.Py_ssize_t
    for at in range(words.starts[word], words.stops[word]):
        key = _extended(key, words.text.folded(at))
    return words.text.listed(key)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_period_and_stop(words: Words, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
    """Is this the end of "U.S.?" or "etc..", where the period is the abbreviation's own?"""
    if (
        words.gaps[words.end] != GLUED
        or not words.text.among(at, b".")
        or words.text.is_doubled(at)
    ):
        return False
    return words.text.among(at + 1, b"?!") or (end == at + 2 and words.text.among(at + 1, b"."))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_sure_stop(code: cython.uint) -> cython.bint:
    """Is this another script's full stop or question mark? Those never end an abbreviation."""
    armenian_or_arabic: cython.bint = code in (0x589, 0x61F, 0x6D4)
    indic_or_ethiopic: cython.bint = code in (0x964, 0x965, 0x104B, 0x17D4, 0x1362, 0x1367)
    return armenian_or_arabic or indic_or_ethiopic or code in (0x3002, 0xFF01, 0xFF1F)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _has_initials(text: Window, end: cython.Py_ssize_t) -> cython.bint:
    """Does the word that ends here look like "U.S", "p.m" or "M.Sc"?"""
    return text.traits(end - 1) & LETTER != 0 and (
        text.among(end - 2, b".") or (text.among(end - 3, b".") and text.traits(end - 2) & UPPER)
    )
