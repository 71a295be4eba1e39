"""Cut the tokens that the rules found into segments: the least that any treebank makes a token.

A segment is a run of letters, a run of digits, or any other character; in a script without spaces,
one letter. Addresses, markup and emoji stay whole. The gap `s` lies before the segment `s`.
"""

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.texts import Texts, Tokens

if not cython.compiled:
    from perceptext.engine.hashing import ALL_BITS, mix
    from perceptext.text.blocks import BLOCK_LIMIT, ends_line
    from perceptext.text.chars import (
        DIGIT,
        FOLDED,
        INVISIBLE,
        LETTER,
        MARK,
        OTHER_CASE,
        SPACE,
        SYMBOL,
        TRAITS,
        UNSPACED,
        UPPER,
    )

JOIN, SPLIT, SENTENCE = range(3)  # What a gap can be.
GLUED, BLANK, WIDE, NEW_LINE = range(4)  # What stands in it.
PADDING = 4  # Segments of nothing at each end.
# The class of punctuation is its character. These are the others.
LOWER_CASE, CAPITALISED, CAPITALS, CASELESS, UNSPACED_LETTER, NUMBER, WHOLE, PICTURE = range(1, 9)


class Segments:
    """After `cut`, those of a block run from `PADDING` up to `end`.

    `verdicts` says what the rules made of each gap.
    """

    def __init__(self) -> None:
        size = BLOCK_LIMIT + 2 * PADDING
        self.starts, self.stops, self._keys = zeros("q", size), zeros("q", size), zeros("Q", size)
        self.classes, self.spaces = zeros("I", size), zeros("B", size)
        self.verdicts, self.texts = zeros("B", size), Texts()

    def cut(
        self, tokens: Tokens, sentence: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        """Take the sentences from this one on that lie before `stop`. Return the next.

        The caller has set `texts`, and ensures that they are within one block.
        """
        self.end = PADDING
        token: cython.Py_ssize_t
        while sentence < tokens.sentence_count:
            first: cython.Py_ssize_t = tokens.sentence_bounds[sentence]
            if tokens.starts[first] >= stop:
                break
            for token in range(first, tokens.sentence_bounds[sentence + 1]):
                verdict: cython.int = SENTENCE if token == first else SPLIT
                self._cut_token(tokens.starts[token], tokens.stops[token], verdict)
            sentence += 1
        for token in range(self.end, self.end + PADDING):
            self.starts[token] = self.stops[token] = self._keys[token] = self.classes[token] = 0
            self.spaces[token], self.verdicts[token] = NEW_LINE, SENTENCE
        return sentence

    def _cut_token(
        self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, verdict: cython.int
    ) -> cython.void:
        end: cython.Py_ssize_t = self._run_end(start, stop)
        if TRAITS[self.texts.codes[start]] & SYMBOL:
            self._add(start, stop, PICTURE, verdict)
        elif end < stop and self._is_technical(start, stop):
            self._cut_technical(start, stop, verdict)
        else:
            self._cut_runs(start, end, stop, verdict)

    def _cut_runs(
        self,
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        verdict: cython.int,
    ) -> cython.void:
        while start < stop:
            self._add(start, end, self._class(start, end), verdict)
            start, verdict = end, JOIN
            end = self._run_end(start, stop) if start < stop else stop

    def _cut_technical(
        self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, verdict: cython.int
    ) -> cython.void:
        """In a script without spaces, the rules let an address run on into the words around it."""
        markup: cython.bint = self.texts.codes[start] == ord("<")
        while start < stop:
            script: cython.int = 0 if markup else self._script(start)
            end: cython.Py_ssize_t = start + 1
            while end < stop and (markup or (script < 2 and self._script(end) == script)):
                end += 1
            if script:
                self._cut_runs(start, self._run_end(start, end), end, verdict)
            else:
                self._add(start, end, WHOLE, verdict)
            start, verdict = end, SPLIT

    def _script(self, at: cython.Py_ssize_t) -> cython.int:
        """Return 1 for a letter of a script without spaces, 2 for its punctuation, and else 0."""
        code: cython.uint = self.texts.codes[at]
        if TRAITS[code] & UNSPACED:
            return 1
        wide: cython.bint = 0x3001 <= code <= 0x303F or 0xFF01 <= code <= 0xFF65
        return 2 * (wide and not TRAITS[code] & (LETTER | DIGIT | MARK))

    def may_join(self, gap: cython.Py_ssize_t) -> cython.bint:
        """One blank may be inside a word, but in a number only between its thousands."""
        if self.spaces[gap] != BLANK:
            return self.spaces[gap] == GLUED
        if self.classes[gap - 1] != NUMBER or self.classes[gap] != NUMBER:
            return True
        return self.stops[gap - 1] - self.starts[gap - 1] <= self.stops[gap] - self.starts[gap] == 3

    def _run_end(self, at: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.Py_ssize_t:
        kind: cython.uint = TRAITS[self.texts.codes[at]] & (LETTER | DIGIT | UNSPACED)
        kind = 0 if kind & UNSPACED else kind
        at += 1
        while at < stop:
            traits: cython.uint = TRAITS[self.texts.codes[at]]
            same: cython.bint = kind and traits & (LETTER | DIGIT | UNSPACED) == kind
            if not (same or traits & (MARK | INVISIBLE)):
                break
            at += 1
        return at

    def _is_technical(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.bint:
        """Is it an address, a path or markup, or a word on two lines? Treebanks have too few."""
        if self.texts.codes[start] in (ord("#"), ord("&"), ord("<"), ord("/"), ord("~")):
            return stop - start > 2
        at: cython.Py_ssize_t
        for at in range(start, stop - 1):
            code: cython.uint = self.texts.codes[at]
            if code in (ord("@"), ord("\\"), ord("_")) or TRAITS[code] & SPACE:
                return True
            if code in (ord(":"), ord("w")) and at + 3 < stop and self._opens_address(at):
                return True
        return False

    def _opens_address(self, at: cython.Py_ssize_t) -> cython.bint:
        twins: cython.bint = self.texts.codes[at + 1] == self.texts.codes[at + 2]
        if self.texts.codes[at] == ord(":"):
            return twins and self.texts.codes[at + 1] == ord("/")
        return twins and self.texts.codes[at + 1] == ord("w")

    def _class(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.uint:
        code: cython.uint = self.texts.codes[start]
        traits: cython.uint = TRAITS[code]
        if not traits & LETTER:
            return NUMBER if traits & DIGIT else max(traits & FOLDED, 0x20)
        if traits & UPPER:
            return CAPITALS if TRAITS[self.texts.codes[stop - 1]] & UPPER else CAPITALISED
        if traits & UNSPACED:
            return UNSPACED_LETTER
        return CASELESS if OTHER_CASE[code] == code else LOWER_CASE

    def _add(
        self,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        kind: cython.uint,
        verdict: cython.int,
    ) -> cython.void:
        before: cython.Py_ssize_t = self.stops[self.end - 1] if self.end > PADDING else start
        space: cython.int = min(start - before, WIDE)
        at: cython.Py_ssize_t
        for at in range(before, start):
            if self.texts.codes[at] != 0x20:
                broken: cython.bint = ends_line(self.texts, at, start)
                space = max(space, NEW_LINE if broken else WIDE * (self.texts.codes[at] < 0x20))
        self.starts[self.end], self.stops[self.end], self._keys[self.end] = start, stop, 0
        self.classes[self.end], self.spaces[self.end] = kind, space
        self.verdicts[self.end] = verdict
        self.end += 1

    def key(self, segment: cython.Py_ssize_t) -> cython.ulonglong:
        """Hash a segment in lower case. All numbers with as many digits are alike."""
        if not self._keys[segment] and self.classes[segment]:
            size: cython.Py_ssize_t = self.stops[segment] - self.starts[segment]
            number: cython.bint = self.classes[segment] == NUMBER
            self._keys[segment] = mix(size) if number else self.ending(segment, 24)
        return self._keys[segment]

    def ending(self, segment: cython.Py_ssize_t, size: cython.Py_ssize_t) -> cython.ulonglong:
        key: cython.ulonglong = 1
        at: cython.Py_ssize_t
        for at in range(max(self.starts[segment], self.stops[segment] - size), self.stops[segment]):
            key = (key << 7 | key >> 57) * 0x10003 + (TRAITS[self.texts.codes[at]] & FOLDED)
            key &= ALL_BITS
        return mix(key)
