"""Give back their own letters to words that are written in look-alikes. Models depend on this.

A word is disguised if it mixes Latin letters with ones that only look Latin, or is in small or
mathematical letters. One wholly of Cyrillic or Greek look-alikes is a real word, unless its text
has more disguised words than real ones. Latin look-alikes in a Cyrillic word disguise that too.
"""

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.confusables import LOOKALIKES
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.text.chars import (
        DIGIT,
        FOLDED,
        INVISIBLE,
        LETTER,
        MARK,
        TRAITS,
        UNSPACED,
        look_up,
    )

# What a letter can be. A word is all that its letters are.
TWINNED = cython.declare(cython.uint, 1)  # Latin, with a Cyrillic twin.
LATIN = cython.declare(cython.uint, 2)  # Any other.
FANCY = cython.declare(cython.uint, 4)  # A Latin letter in a form that no language writes.
ALIKE = cython.declare(cython.uint, 8)  # Of another script, and like a Latin one.
CYRILLIC = cython.declare(cython.uint, 16)  # These two are unlike any.
FOREIGN = cython.declare(cython.uint, 32)
PLANE = cython.declare(cython.uint, 0x10000)
AS_LATIN = cython.declare(cython.uchar[::1], zeros("B", PLANE))
AS_CYRILLIC = cython.declare(cython.uint[::1], zeros("I", 128))
for _letter, _likes in LOOKALIKES.items():
    for _like in _likes:
        if ord(_like) < PLANE:
            AS_LATIN[ord(_like)] = ord(_letter)
for _letter, _like in zip("aceikopxyABCEHIKMOPTXY", "асеікорхуАВСЕНІКМОРТХУ", strict=True):
    AS_CYRILLIC[ord(_letter)] = ord(_like)
    look_up(ord(_like))


def unmasked(text: str) -> tuple[str, bool]:
    """Return a text with its words' own letters, and whether any was disguised."""
    if text.isascii():
        return text, False
    texts: Texts = Texts()
    texts.add(text)
    return (text, False) if unmask(texts.codes, 0, len(text)) < 0 else (texts.text(0), True)


def unmask(
    codes: cython.uint[::1], start: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Change the codes of one text in place. Return where a disguised word starts, or else -1."""
    seen: cython.uint = 0
    at: cython.Py_ssize_t
    for at in range(start, stop):
        seen |= codes[at]
    if seen < 0x100:
        return -1
    first: cython.Py_ssize_t = -1
    surplus: cython.Py_ssize_t = 0  # Of disguised words over real foreign ones.
    for again in range(2):
        word: cython.Py_ssize_t = start
        kinds: cython.uint = 0
        for at in range(start, stop + 1):
            traits: cython.uint = TRAITS[codes[at]] if at < stop else 0
            if traits & (LETTER | UNSPACED) == LETTER:
                kinds |= _kind(codes[at], traits)
            elif not traits & (DIGIT | MARK | INVISIBLE):
                if _is_disguised(kinds) or (again and kinds == ALIKE):
                    _rewrite(codes, word, at, kinds & CYRILLIC)
                    first = word if first < 0 else first
                    surplus += kinds < CYRILLIC
                surplus -= kinds >= CYRILLIC
                word, kinds = at + 1, 0
        if surplus <= 0:
            break
    return first


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _kind(code: cython.uint, traits: cython.uint) -> cython.uint:
    if code < 128:
        return TWINNED if AS_CYRILLIC[code] else LATIN
    if code < PLANE and AS_LATIN[code]:
        latin: cython.bint = code < 0x370 or 0x1D00 <= code < 0x1D23 or 0xA720 <= code < 0xAB70
        return LATIN if code < 0x250 else FANCY if latin else ALIKE
    if traits & FOLDED < 128:  # Full-width letters are how East Asian text writes them.
        return FANCY if code >= PLANE else LATIN
    if code < 0x370 or 0x1E00 <= code < 0x1F00:
        return LATIN
    return CYRILLIC if 0x400 <= code < 0x530 else FOREIGN


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_disguised(kinds: cython.uint) -> cython.bint:
    if kinds >= CYRILLIC:
        return kinds & ~ALIKE == CYRILLIC | TWINNED
    return kinds & FANCY != 0 or kinds > ALIKE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rewrite(
    codes: cython.uint[::1],
    start: cython.Py_ssize_t,
    stop: cython.Py_ssize_t,
    cyrillic: cython.bint,
) -> cython.void:
    at: cython.Py_ssize_t
    for at in range(start, stop):
        code: cython.uint = codes[at]
        if cyrillic:
            codes[at] = (AS_CYRILLIC[code] if code < 128 else 0) or code
        elif code < PLANE:
            codes[at] = AS_LATIN[code] or code
