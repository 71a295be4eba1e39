"""Reduce a word to the letters that features are made from."""

from typing import TYPE_CHECKING

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.engine.hashing import hash_codes
    from perceptext.text.chars import (
        DIGIT,
        FOLDED,
        INVISIBLE,
        LETTER,
        MARK,
        SPACE,
        SYMBOL,
        TRAITS,
        UNSTABLE,
        UPPER,
    )

if TYPE_CHECKING:
    from perceptext.text.rules import TextRules

EDGE = cython.declare(cython.Py_ssize_t, 32)  # Of a long word we read this much at each end.
EM_DASH = cython.declare(cython.uint, 0x2014)
BAR = cython.declare(cython.uint, 0x2015)
ELLIPSIS = cython.declare(cython.uint, 0x2026)
SOFT_HYPHEN = cython.declare(cython.uint, 0xAD)


def breaks_word(texts: Texts, start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.bint:
    """Is the white space at `at` a line end, after a hyphen in the word that begins at `start`?"""
    return at - start >= 3 and texts.codes[at - 1] in (0x2D, SOFT_HYPHEN, 0x2010, 0x2011)


class Spelling:
    """Reduces a word to `folded[:length]`, so that typographic variants are tagged alike.

    From the second edition of the rules, a word that is hyphenated over a line end reads as it
    would on one line.
    """

    def __init__(self, rules: TextRules | None = None) -> None:
        self._joining = rules is None or rules.edition > 1
        self._composing = rules is None or rules.composed
        self.folded, self._cased = zeros("I", 6 * EDGE), zeros("I", 6 * EDGE)
        self.length = 0

    def keys(self, word: str) -> tuple[int, int]:
        """Return the hashes of a word: folded to lower case, and with its case."""
        texts: Texts = Texts()
        texts.add(word)
        texts = texts.composed() if self._composing else texts
        self.read(texts, 0, texts.bounds[1])
        return self.part(0, self.length), self.form()

    def read(self, texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.void:
        length: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t = start
        broken: cython.bint = False
        while at < stop:
            code: cython.uint = texts.codes[at]
            traits: cython.uint = TRAITS[code] & UNSTABLE - 1  # Saved keys have no later flag.
            copies: cython.int = 3 if code == ELLIPSIS else 2 if EM_DASH <= code <= BAR else 1
            if traits & SPACE and not broken and self._joining:
                broken = breaks_word(texts, start, at)
                length -= broken and length > 0 and texts.codes[at - 1] != SOFT_HYPHEN
            while copies and not traits & (INVISIBLE | (SPACE if broken else 0)):
                self.folded[length], self._cased[length] = traits & FOLDED, traits
                length += 1
                copies -= 1
            at += 1
            if at == start + EDGE:
                at = max(at, stop - EDGE)
        self.length = length

    def part(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.ulonglong:
        """Hash some of the folded letters, as if they were a whole word."""
        return hash_codes(self.folded, start, stop, 0)

    def ending(self, size: cython.Py_ssize_t) -> cython.ulonglong:
        """Hash that many last letters. A word that is too short gets a key of its own."""
        return hash_codes(self.folded, max(self.length - size, 0), self.length, size + 2)

    def form(self) -> cython.ulonglong:
        return hash_codes(self._cased, 0, self.length, 1)

    def capitals(self) -> cython.int:
        if not (self.length and self._cased[0] & LETTER):
            return 0
        if not self._cased[0] & UPPER:
            return 1
        ends_lower: cython.bint = self._cased[self.length - 1] & (LETTER | UPPER) == LETTER
        return 2 if ends_lower or self.length == 1 else 3

    def shape(self) -> cython.ulonglong:
        """Return up to 8 ASCII bytes, such as "Xxx-dd": a class stands at most twice in a row."""
        shape: cython.ulonglong = 0
        at: cython.Py_ssize_t
        for at in range(self.length):
            kind: cython.ulonglong = _kind(self._cased[at])
            if not shape >> 56 and shape & 0xFFFF != kind * 0x101:
                shape = shape << 8 | kind
        return shape


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _kind(traits: cython.uint) -> cython.uint:
    if traits & (LETTER | MARK):
        return 0x58 if traits & UPPER else 0x78  # X, x
    if traits & DIGIT:
        return 0x64  # d
    if traits & FOLDED < 128:
        return traits & FOLDED
    return 0x73 if traits & SYMBOL else 0x70  # s for a symbol, p for punctuation
