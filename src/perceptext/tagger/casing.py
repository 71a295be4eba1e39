"""Tell how a sentence uses capitals, since that decides what a capital says about a word.

A word's casing is a small number. It joins the sentence's style with whether the word is its first.
"""

import cython

from perceptext.text.texts import Tokens

if not cython.compiled:
    from perceptext.text.chars import LETTER, TRAITS, UPPER

FIRST, ONE_CASE, TITLE_CASE = 1, 2, 4
_FIRST = cython.declare(cython.int, FIRST)
_ONE_CASE = cython.declare(cython.int, ONE_CASE)  # All in lower case, or all in capitals.
_TITLE_CASE = cython.declare(cython.int, TITLE_CASE)
LONGEST_MINOR = cython.declare(cython.Py_ssize_t, 4)  # Titles leave such words in lower case.


class Casing:
    """After `read`, `of` gives the casing of any token of that sentence. Until then it gives 0."""

    def __init__(self) -> None:
        self._style, self._first = 0, -1

    def read(
        self, tokens: Tokens, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.void:
        """Most sentences show within a few words that they are ordinary."""
        lower: cython.Py_ssize_t = 0
        upper: cython.Py_ssize_t = 0
        mixed: cython.bint = False
        major_in_lower: cython.bint = False
        self._style, self._first = 0, -1
        token: cython.Py_ssize_t
        for token in range(start, stop):
            length: cython.Py_ssize_t = tokens.stops[token] - tokens.starts[token]
            first: cython.uint = TRAITS[tokens.texts.codes[tokens.starts[token]]] if length else 0
            if not first & LETTER:
                continue
            self._first = self._first if lower or upper else token
            if first & UPPER:
                last: cython.uint = TRAITS[tokens.texts.codes[tokens.stops[token] - 1]]
                upper += 1
                mixed |= last & (LETTER | UPPER) == LETTER
            else:
                lower += 1
                major_in_lower |= length > LONGEST_MINOR
            if upper and major_in_lower:
                return
        if not upper or not (lower or mixed):
            self._style = _ONE_CASE
        elif upper > lower and upper > 1:
            self._style = _TITLE_CASE

    def of(self, token: cython.Py_ssize_t) -> cython.int:
        return self._style | (_FIRST if token == self._first else 0)
