"""Read a mark or a symbol that training never met as one that it did.

A small corpus has no new punctuation to learn from, so "«" would look like any other new word, and
be taken for a noun or a number.
"""

import cython

from perceptext.engine.keymap import KeyMap
from perceptext.text.spelling import Spelling
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.text.chars import DIGIT, INVISIBLE, LETTER, MARK, SPACE, SYMBOL, TRAITS

_MARKS = '"(,。.'
_SIGNS = "$€£=" + _MARKS
_PICTURES = "😂😊👍❤" + _MARKS


class StandIns:
    """Has the first known one of each of those three lists, or an empty text."""

    def __init__(self, seen: KeyMap) -> None:
        self._seen, self._texts, self._first = seen, Texts(), Spelling()
        for chars in _MARKS, _SIGNS, _PICTURES:
            self._texts.add(
                "".join([each for each in chars if seen.get(self._first.keys(each)[0])])[:1]
            )

    def respell(self, spelling: Spelling, texts: Texts, start: cython.Py_ssize_t) -> cython.void:
        """The spelling is that of the word at `start`. Replace it if that is a new lone mark."""
        if not 0 < spelling.length <= 3:
            return
        at: cython.Py_ssize_t
        for at in range(spelling.length):
            if TRAITS[spelling.folded[at]] & (LETTER | DIGIT | MARK | SPACE | INVISIBLE):
                return
        self._first.read(texts, start, start + 1)
        if self._seen.get(self._first.part(0, self._first.length)):
            return
        code: cython.uint = spelling.folded[0]
        if not self._seen.get(spelling.part(0, spelling.length)):
            at = 2 if TRAITS[code] & SYMBOL else _is_sign(code)
            if self._texts.bounds[at + 1] > self._texts.bounds[at]:
                spelling.read(self._texts, self._texts.bounds[at], self._texts.bounds[at + 1])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_sign(code: cython.uint) -> cython.bint:
    """Is it for money or mathematics?"""
    if 0x20A0 <= code <= 0x22FF or 0x3C <= code <= 0x3E or 0xA2 <= code <= 0xA5:
        return True
    return code in (ord("$"), ord("%"), ord("+"), ord("±"), ord("×"), ord("÷"))
