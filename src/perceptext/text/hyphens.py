"""Find the hyphens that are inside a word: in names with a number, and at the ends of lines."""

import cython

from perceptext.text.window import Window

if not cython.compiled:
    from perceptext.text.blocks import ends_line
    from perceptext.text.chars import DIGIT, LETTER, UNSPACED, UPPER
    from perceptext.text.window import ATTACHED, CODE, COMPOUND_END, COMPOUND_START, SUFFIX

SOFT_HYPHEN = cython.declare(cython.uint, 0xAD)


def joins_code(text: Window, start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.bint:
    """Is the hyphen at `at` inside a name such as "F-16", "covid-19" or "SARS-CoV-2"?"""
    if not _is_hyphen(text, at) or not text.traits(start) & LETTER:
        return False
    if not (text.traits(at - 1) & UPPER or text.classes(start, at) & CODE):
        return False
    end: cython.Py_ssize_t = text.run_end(at + 1)
    if text.traits(at + 1) & DIGIT:
        return not (text.among(end, b":") and text.traits(end + 1) & DIGIT)  # As in "GMT-08:00".
    capitals: cython.bint = text.traits(at + 1) & text.traits(end - 1) & UPPER != 0
    return capitals and _is_hyphen(text, end) and text.traits(end + 1) & DIGIT != 0


def rest_start(text: Window, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """If `start:end` is the first part of a word on two lines, return where it goes on, or else 0.

    A compound is left to split as it would on one line. Typesetters do not break its parts.
    """
    soft: cython.bint = text.texts.codes[end - 1] == SOFT_HYPHEN
    rest: cython.Py_ssize_t = _next_line(text, end + (not soft))
    if not rest or not (soft or _is_hyphen(text, end)) or _letters_end(text, start) != end:
        return 0
    stop: cython.Py_ssize_t = _letters_end(text, rest)
    if end - start < 2 or stop - rest < 2 or stop != text.run_end(rest):
        return 0
    if (text.traits(end - 1 - soft) ^ text.traits(rest)) & UPPER or text.among(stop, b"@"):
        return 0
    if soft:
        return rest
    if text.classes(rest, stop) & SUFFIX:
        return rest
    if text.classes(start, end) & COMPOUND_START or text.classes(rest, stop) & COMPOUND_END:
        return 0
    chain: cython.bint = _is_hyphen(text, stop) and text.traits(stop + 1) & LETTER != 0
    return 0 if text.english and (chain or _is_hyphen(text, start - 1)) else rest


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_hyphen(text: Window, at: cython.Py_ssize_t) -> cython.bint:
    """Dashes fold to the same character."""
    return text.start <= at < text.stop and text.texts.codes[at] in (0x2D, 0x2010, 0x2011)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _letters_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    if text.traits(at) & (LETTER | UNSPACED) != LETTER:
        return at
    return text.skip(at, LETTER | ATTACHED)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _next_line(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """If only spaces are left on this line, return where the next one's text starts, or else 0."""
    at = text.skip_among(at, b" \t")
    at += text.spells(at, b"\r\n")
    if at >= text.stop or not ends_line(text.texts, at, text.stop):
        return 0
    return text.skip_among(at + 1, b" \t")
