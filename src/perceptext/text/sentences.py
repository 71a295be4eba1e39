"""Decide where sentences start, with a few rules and two perceptrons in one array of weights.

The first reads the words around a gap, and takes a line end for a space, so wrapping a text does
not change its answers. The second is asked about each other line end: did the writer mean it, or
was the line just full? recipes/sentences.py trains both.
"""

from collections.abc import Container

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.cues import Cues
from perceptext.text.rules import SENTENCE_ROWS
from perceptext.text.window import word_key
from perceptext.text.words import Words

if not cython.compiled:
    from perceptext.text.chars import FOLDED, LETTER, UPPER
    from perceptext.text.cues import (
        begin_block,
        begin_sentence,
        count_word,
        describe_gap,
        describe_line_end,
        is_stop,
    )
    from perceptext.text.window import ALNUM, FUNCTION_WORD, SAYING, SURE_STOP, TITLE
    from perceptext.text.words import GLUED, MARGIN, NEW_LINE

SENTENCE_LIMIT = cython.declare(cython.Py_ssize_t, 1000)  # Words.
PERIOD = cython.declare(cython.ulonglong, word_key("."))


class Boundaries:
    """After `mark`, `opens[word]` says whether that one of the `words` starts a sentence."""

    def __init__(self, words: Words, weights: cython.schar[::1]) -> None:
        if len(weights) != SENTENCE_ROWS:
            raise ValueError(f"Expected {SENTENCE_ROWS:,} weights, not {len(weights):,}.")
        self.words, self._weights = words, weights
        self.opens = zeros("B", len(words.gaps))
        self._cues = Cues(words)

    def mark(self) -> cython.void:
        word: cython.Py_ssize_t
        begin_block(self._cues)
        for word in range(MARGIN + 1, self.words.end):
            count_word(self._cues, word - 1)
            self.opens[word] = word - self._cues.first >= SENTENCE_LIMIT or _opens(self, word)
            if self.opens[word]:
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
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _opens(self: Boundaries, word: cython.Py_ssize_t) -> cython.bint:
    new_line: cython.bint = self.words.gaps[word] == NEW_LINE
    possible: cython.bint = _may_open(self.words, word)
    if not (possible or new_line):
        return False
    if self.words.firsts[word] & ALNUM and self.words.classes[word - 1] & SURE_STOP:
        return True
    if self.words.firsts[word] & ALNUM and self.words.keys[word - 1] == PERIOD:
        if self.words.classes[word - 2] & TITLE:
            return False
        if word - self._cues.first > 2 and _is_opener(self.words, word):
            return True  # Even after "vitamin C.", of which the treebanks have too few.
    if possible and not _names_speaker(self.words, word):
        describe_gap(self._cues, word)
        if _score(self) > 0:
            return True
    if new_line:
        describe_line_end(self._cues, word)
    return new_line and _score(self) > 0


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
        return after & ALNUM != 0 and is_stop(words, word - 1)
    if before & FOLDED == ord(","):
        return words.text.english and after & UPPER != 0
    return after & FOLDED not in (ord(","), ord(";"), ord(")"), ord("]"))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_opener(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a word such as "The", with a capital for no other reason than its place?"""
    return (
        words.classes[word] & FUNCTION_WORD != 0
        and words.firsts[word] & UPPER != 0
        and not words.text.traits(words.starts[word] + 1) & UPPER
    )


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
        return words.classes[word + 1] & SAYING != 0 and not _is_opener(words, word)
    return words.firsts[word] & LETTER != 0 and words.gaps[word - 1] == GLUED
