"""Decide where sentences start, with a few rules and two perceptrons in one array of weights.

The first reads the words around a gap, and takes a line end for a space, so wrapping a text does
not change its answers. The second is asked about each other line end: did the writer mean it, or
was the line just full? recipes/sentences.py trains both.
"""

from collections.abc import Container

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.cues import Cues
from perceptext.text.items import Items
from perceptext.text.rules import SENTENCE_ROWS
from perceptext.text.window import word_key
from perceptext.text.words import Words

if not cython.compiled:
    from perceptext.text.chars import FOLDED, LETTER, UPPER
    from perceptext.text.cues import (
        begin_block,
        begin_sentence,
        count_in_sentence,
        count_word,
        describe_gap,
        describe_line_end,
        last_word,
    )
    from perceptext.text.generic import after_stop, after_sure_stop
    from perceptext.text.items import ends_headline
    from perceptext.text.verdicts import (
        GOES_ON,
        STARTS,
        UNSURE,
        after_punctuation,
        glued_start,
        in_aside,
        is_lower,
        is_opener,
        sign,
    )
    from perceptext.text.window import ALNUM, CONTINUATION, LEADER, SAYING, SURE_STOP, TITLE
    from perceptext.text.words import GLUED, MARGIN, NEW_LINE, is_stop

SENTENCE_LIMIT = cython.declare(cython.Py_ssize_t, 1000)  # Words.
PERIOD = cython.declare(cython.ulonglong, word_key("."))


class Boundaries:
    """After `mark`, `opens[word]` says whether that one of the `words` starts a sentence."""

    def __init__(self, words: Words, weights: cython.schar[::1]) -> None:
        if len(weights) != SENTENCE_ROWS:
            raise ValueError(f"Expected {SENTENCE_ROWS:,} weights, not {len(weights):,}.")
        self.words, self._weights = words, weights
        self.opens = zeros("B", len(words.gaps))
        self._cues, self._items = Cues(words), Items()

    def mark(self) -> cython.void:
        word: cython.Py_ssize_t
        begin_block(self._cues)
        self._items.begin_block()
        _mark_tags(self)
        for word in range(MARGIN + 1, self.words.end):
            count_word(self._cues, word - 1)
            if self.opens[word] or word - self._cues.first >= SENTENCE_LIMIT or _opens(self, word):
                self.opens[word] = True
                begin_sentence(self._cues, word)
        self.opens[self.words.end] = True

    def mark_one(self) -> cython.void:
        """Take the block for one sentence, as far as the limit on their length allows."""
        word: cython.Py_ssize_t
        for word in range(MARGIN + 1, self.words.end):
            self.opens[word] = (word - MARGIN) % SENTENCE_LIMIT == 0
        self.opens[self.words.end] = True

    def examples(self, block: str, starts: Container[int]) -> list[tuple[int, bool, list[int]]]:
        """List what `mark` would ask if sentences started at these offsets, for training.

        Each question is an offset, whether it is about a line end, and the rows of its features.
        """
        self.words.text.texts.clear()
        self.words.text.texts.add(block[: len(self.opens) - 2 * MARGIN])
        self.words.text.start, self.words.text.stop = 0, self.words.text.texts.bounds[1]
        self.words.scan()
        found, rows = [], memoryview(self._cues.rows)
        word: cython.Py_ssize_t
        begin_block(self._cues)
        for word in range(MARGIN + 1, self.words.end):
            count_word(self._cues, word - 1)
            offset = self.words.starts[word]
            if _may_open(self.words, word):
                describe_gap(self._cues, word)
                found.append((offset, False, rows[: self._cues.size].tolist()))
            if self.words.gaps[word] == NEW_LINE:
                describe_line_end(self._cues, word)
                found.append((offset, True, rows[: self._cues.size].tolist()))
            if offset in starts:
                begin_sentence(self._cues, word)
        return found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mark_tags(self: Boundaries) -> cython.void:
    """Start a sentence where HTML does, and nowhere else yet."""
    word: cython.Py_ssize_t
    for word in range(self.words.end):
        self.opens[word] = False
    item: cython.Py_ssize_t
    for item in range(self.words.markup.count):
        word = self.words.markup.words[item]
        self.opens[word] |= self.words.markup.breaks(item, is_lower(self.words, word))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _opens(self: Boundaries, word: cython.Py_ssize_t) -> cython.bint:
    new_line: cython.bint = self.words.gaps[word] == NEW_LINE
    possible: cython.bint = _may_open(self.words, word)
    if not (possible or new_line):
        return False
    verdict: cython.int = _verdict(self, self.words, word) if self.words.text.revised else UNSURE
    if verdict == STARTS or (verdict == GOES_ON and not new_line):
        return verdict == STARTS
    possible = possible and verdict == UNSURE
    if self.words.firsts[word] & ALNUM and self.words.classes[word - 1] & SURE_STOP:
        return True
    if self.words.firsts[word] & ALNUM and self.words.keys[word - 1] == PERIOD:
        if self.words.classes[word - 2] & TITLE:
            return False
        if verdict == UNSURE and word - self._cues.first > 2 and is_opener(self.words, word):
            return True  # Even after "vitamin C.", of which the treebanks have too few.
    if possible and not _names_speaker(self.words, word):
        describe_gap(self._cues, word)
        if _score(self) > 0:
            return True
    if new_line:
        describe_line_end(self._cues, word)
    return new_line and _score(self) > 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _verdict(self: Boundaries, words: Words, word: cython.Py_ssize_t) -> cython.int:
    """Apply the second edition's rules. A line end may still overrule `GOES_ON`."""
    first: cython.Py_ssize_t = self._cues.first
    whole_line: cython.bint = words.gaps[word] == NEW_LINE and first == words.lines[self._cues.line]
    if whole_line and ends_headline(words, self._cues.line):
        return STARTS
    if _follows_sure_stop(words, word):
        return after_sure_stop(self._cues, words, word)
    if words.firsts[word - 1] & ALNUM:
        if words.classes[word - 1] & (LEADER | CONTINUATION) and is_lower(words, word - 1):
            return GOES_ON
    elif words.gaps[word] == GLUED:
        start: cython.Py_ssize_t = (
            glued_start(words, first, word) if words.firsts[word] & UPPER else 0
        )
        if start and not (self._cues.brackets and in_aside(words, first, start)):
            return _start_at(self, start, word)
        if not is_stop(words, word - 1):
            return GOES_ON
    elif words.firsts[word - 1] & FOLDED != ord(","):
        start = self._items.start(words, first, word)
        if start:
            return _start_at(self, start, word)
    if self._cues.brackets and in_aside(words, first, word):
        return GOES_ON
    if sign(words, word) == ord(".") and words.gaps[word] != NEW_LINE:
        return GOES_ON  # As inside ". . .".
    if words.firsts[word - 1] & ALNUM:
        return UNSURE
    verdict: cython.int = after_punctuation(words, first, word)
    return verdict if verdict or words.text.english else after_stop(self._cues, words, word)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _start_at(self: Boundaries, start: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.int:
    """Have the sentence of `word` start at it, or at the signs just before it, and say which."""
    if start == word:
        return STARTS
    passed: cython.Py_ssize_t
    if start > self._cues.first:
        self.opens[start] = True
        begin_sentence(self._cues, start)
        for passed in range(start, word):
            count_in_sentence(self._cues, passed)
    return GOES_ON


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _score(self: Boundaries) -> cython.int:
    score: cython.int = 0
    at: cython.int
    for at in range(self._cues.size):
        score += self._weights[self._cues.rows[at]]
    return score


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _may_open(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Rule out most gaps at a glance."""
    before: cython.uint = words.firsts[word - 1]
    after: cython.uint = words.firsts[word]
    if before & ALNUM and (after & (LETTER | UPPER) == LETTER or not words.text.english):
        return False
    if words.gaps[word] == GLUED:
        if _follows_sure_stop(words, word):
            return True
        if after & UPPER and words.text.revised:
            return is_stop(words, word - 1) or not (before | words.firsts[word - 2]) & ALNUM
        return after & ALNUM != 0 and is_stop(words, word - 1)
    if before & FOLDED == ord(","):
        return words.text.english and after & UPPER != 0
    return after & FOLDED not in (ord(","), ord(";"), ord(")"), ord("]"))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _follows_sure_stop(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this after another script's stop, and any closing marks?"""
    if words.text.english or not words.text.revised:
        return False
    return words.classes[last_word(words, word)] & SURE_STOP != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _names_speaker(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Does "she said" or "Ann asked" follow a quoted question? The treebanks hold no fiction."""
    if words.firsts[word - 1] & FOLDED not in (ord('"'), ord("'"), ord("»")):
        return False
    if words.firsts[word - 2] & FOLDED not in (ord("?"), ord("!")):
        return False
    if words.firsts[word] & UPPER:
        return words.classes[word + 1] & SAYING != 0 and not is_opener(words, word)
    return words.firsts[word] & LETTER != 0 and words.gaps[word - 1] == GLUED
