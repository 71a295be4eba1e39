"""Settle the gaps after punctuation that the treebanks have too few of to learn from.

A verdict is that a sentence `STARTS` at a word, or `GOES_ON`, or is `UNSURE` and left to the
perceptron. `first` is the first word of the open sentence. None looks further than `REACH` words.
"""

import cython

from perceptext.text.words import Words

if not cython.compiled:
    from perceptext.text.chars import DIGIT, FOLDED, LETTER, UPPER
    from perceptext.text.window import (
        ABBREVIATION,
        ALNUM,
        CITED,
        CLIPPED,
        CONTINUATION,
        EMOTICON,
        FUNCTION_WORD,
        LEADER,
        MEASURE,
        RANK,
        SUBJECT,
        TITLE,
    )
    from perceptext.text.words import GLUED, MARGIN, REACH, is_stop

UNSURE = 0
STARTS = 1
GOES_ON = 2


def sign(words: Words, word: cython.Py_ssize_t) -> cython.uint:
    """Return the character of a token that has only one, and else 0."""
    if words.stops[word] != words.starts[word] + 1 or words.text.is_doubled(words.starts[word]):
        return 0
    return words.firsts[word] & FOLDED


def is_opener(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a word such as "The", with a capital for no other reason than its place?"""
    return (
        words.classes[word] & FUNCTION_WORD != 0
        and words.firsts[word] & UPPER != 0
        and not words.text.traits(words.starts[word] + 1) & UPPER
    )


def is_lower(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    return words.firsts[word] & (LETTER | UPPER) == LETTER and words.firsts[word] & FOLDED < 0x590


def open_bracket(words: Words, word: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the innermost bracket that is open before this word, or else 0."""
    return _unmatched(words, word - 1, -1)


def in_aside(words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.bint:
    """Is this word between brackets that opened in the middle of the sentence?"""
    return open_bracket(words, word) > first and _unmatched(words, word, 1) > 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unmatched(words: Words, word: cython.Py_ssize_t, step: cython.int) -> cython.Py_ssize_t:
    """Go from this word to the first bracket whose partner lies behind, or else return 0."""
    depth: cython.int = 0
    limit: cython.Py_ssize_t = word + step * REACH
    while word != limit and MARGIN <= word < words.end:
        if not words.firsts[word] & ALNUM and not words.classes[word] & EMOTICON:
            char: cython.uint = words.firsts[word] & FOLDED
            depth += step * ((char in (ord("("), ord("["))) - (char in (ord(")"), ord("]"))))
            if depth < 0:
                return word
        word += step
    return 0


def after_punctuation(
    words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t
) -> cython.int:
    """Judge a word that follows a stop, or a stop and a closing quote or bracket."""
    char: cython.uint = words.firsts[word - 1] & FOLDED
    if char == ord("."):
        if sign(words, word - 1) and words.gaps[word - 1] == GLUED:
            return _after_period(words, first, word)
        return _after_dots(words, first, word)
    if char in (ord("!"), ord("?")):
        return _after_name(words, first, word)
    if char in (ord('"'), ord("'"), ord(")"), ord("]"), ord("»")) and is_stop(words, word - 2):
        return _after_closer(words, first, word)
    return UNSURE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _after_period(words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.int:
    short: cython.Py_ssize_t = word - 2
    if not (words.firsts[short] & LETTER and words.text.english):
        return UNSURE
    if not is_opener(words, word) and _is_cut_short(words, first, short):
        words.classes[short] |= ABBREVIATION  # So that it gets its period.
        return GOES_ON
    initial: cython.bint = sign(words, short) != 0 and words.firsts[short] & UPPER != 0
    if sign(words, short) == ord("v") and not initial:
        if words.firsts[short - 1] & DIGIT:  # Volts.
            return UNSURE
        party: cython.bint = not is_lower(words, short - 1) and sign(words, short - 1) != ord(",")
        return GOES_ON if party or not is_opener(words, word) else UNSURE
    if not (words.classes[short] & ABBREVIATION or initial):
        return UNSURE
    if is_lower(words, word):
        return GOES_ON if goes_on(words, first, word) else UNSURE
    cites: cython.bint = words.firsts[short] & UPPER != 0 and _is_citation(words, word)
    return GOES_ON if cites else UNSURE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_cut_short(words: Words, first: cython.Py_ssize_t, short: cython.Py_ssize_t) -> cython.bint:
    """Do its neighbours show that this word, before a period, is an abbreviation?"""
    classes: cython.int = words.classes[short]
    after: cython.Py_ssize_t = short + 2
    if classes & CLIPPED:
        return is_lower(words, after) and goes_on(words, first, after)
    if classes & MEASURE and (
        words.firsts[short - 1] & DIGIT
        or (sign(words, short - 1) == ord(".") and words.classes[short - 2] & MEASURE)
    ):
        # A name follows in "8 oz. Swiss cheese", but not in "It weighs about 8 oz. Use less".
        recipe: cython.bint = classes & RANK or (classes & ABBREVIATION and short - first <= 2)
        named: cython.bint = recipe and words.firsts[after] & UPPER != 0
        plain: cython.bint = is_lower(words, after) or (
            sign(words, after) == ord("(") and not words.firsts[after + 1] & UPPER
        )
        return (named or plain) and not words.classes[after] & (SUBJECT | TITLE)
    if not words.firsts[short] & UPPER or words.text.traits(words.stops[short] - 1) & UPPER:
        return False  # As in "She has MS. Doctors agree".
    if classes & CITED and (_is_citation(words, after) or _follows_abbreviation(words, short)):
        return True
    # A street has its name first, and a saint last.
    street: cython.bint = words.text.spells(words.starts[short], b"st.") and (
        words.firsts[short - 1] & (UPPER | DIGIT) != 0 and not is_opener(words, short - 1)
    )
    name: cython.bint = words.firsts[after] & UPPER != 0 and not words.classes[after] & SUBJECT
    return classes & RANK != 0 and name and not street


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _follows_abbreviation(words: Words, short: cython.Py_ssize_t) -> cython.bint:
    """Is this the "Med." of "J. Med. in 1990"?"""
    return sign(words, short - 1) == ord(".") and is_lower(words, short + 2)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_citation(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a number, a section sign or one more abbreviation, as in "F. Supp. 2d"?"""
    if words.firsts[word] & DIGIT or words.firsts[word] & FOLDED in (ord("§"), ord("¶")):
        return True
    if sign(words, word + 1) != ord(".") or words.gaps[word + 1] != GLUED:
        return False
    if not words.firsts[word] & UPPER or words.classes[word] & TITLE:
        return False
    return sign(words, word) != 0 or words.classes[word] & (ABBREVIATION | CITED) != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _continues(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a word such as "and" or "is", with no subject of its own after it?"""
    return words.classes[word] & CONTINUATION != 0 and not words.classes[word + 1] & SUBJECT


def goes_on(words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.bint:
    """Does the lower case of this word show that no sentence starts? In chat it shows nothing."""
    if words.text.spells(words.starts[word], b"http"):
        return False
    first += not words.firsts[first] & ALNUM
    return not is_lower(words, first) or _continues(words, word)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _after_dots(words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.int:
    alone: cython.bint = sign(words, word - 1) != 0 and sign(words, word - 2) != ord(".")
    if alone or not words.text.among(words.stops[word - 1] - 1, b"."):
        return UNSURE
    return GOES_ON if is_lower(words, word) and goes_on(words, first, word) else UNSURE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _after_name(words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.int:
    """Tell "Oklahoma! is a musical" from "Thanks! is it far"."""
    name: cython.bint = words.firsts[word - 2] & UPPER != 0 and words.gaps[word - 1] == GLUED
    if not (name and sign(words, word - 1) and is_lower(words, word)):
        return UNSURE
    past: cython.bint = (
        word - 2 > first
        and words.text.spells(words.stops[word] - 2, b"ed")
        and not words.classes[word + 1] & SUBJECT
    )
    return GOES_ON if past or _continues(words, word) else UNSURE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _after_closer(words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.int:
    """Judge the word after a quotation or an aside that ends in a stop, or after "[...]"."""
    if words.gaps[word - 1] != GLUED:
        return UNSURE
    bracket: cython.Py_ssize_t = word - 3
    while sign(words, bracket) == ord(".") and bracket > word - 6:
        bracket -= 1
    if sign(words, bracket) in (ord("["), ord("(")) and bracket > first:
        return UNSURE if is_opener(words, word) else GOES_ON
    if not is_lower(words, word) or not goes_on(words, first, word):
        return UNSURE
    if sign(words, word - 1) != ord(")") or _continues(words, word):
        return GOES_ON
    clause: cython.bint = sign(words, word - 2) != ord(".") and words.classes[word] & FUNCTION_WORD
    return UNSURE if clause or sign(words, first) == ord("(") else GOES_ON


def glued_start(
    words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """This capital has no space before it. Return the word that starts a sentence, or else 0."""
    stop: cython.Py_ssize_t = word - 1
    while stop > word - 3 and sign(words, stop) in (ord('"'), ord(")"), ord("("), ord("]")):
        stop -= 1
    if sign(words, stop) not in (ord("."), ord("?"), ord("!")):
        return 0
    if words.gaps[stop] != GLUED or words.gaps[stop + 1] != GLUED:
        return 0
    if words.text.traits(words.starts[word] + 1) & UPPER or not _may_end(words, stop, word):
        return 0
    if stop == word - 1 and _is_code(words, first, word):
        return 0
    if sign(words, word - 1) == ord("("):
        return word - 1
    return word - (sign(words, word - 1) == ord('"') and _opens_quotation(words, word - 1))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _may_end(words: Words, stop: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.bint:
    """Rule out abbreviations, and code such as "System.Console" or "fmt.Println()"."""
    if sign(words, stop) != ord(".") or not words.firsts[stop - 1] & LETTER:
        return words.gaps[stop - 1] == GLUED or not sign(words, stop - 1)
    if words.classes[stop - 1] & (ABBREVIATION | RANK) or sign(words, stop - 1):
        return False
    if words.gaps[word + 1] == GLUED and sign(words, word + 1) in (ord("("), ord("{"), ord("[")):
        return False
    if stop < word - 1 or is_lower(words, stop - 1) or is_opener(words, word):
        return True
    return words.classes[stop - 2] & LEADER != 0 or is_stop(words, stop - 2)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_code(words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.bint:
    """Tell "Use pathlib.Path for this" from "It will close soon.Customers are sad"."""
    if sign(words, word - 1) != ord(".") or not is_lower(words, word - 2) or is_opener(words, word):
        return False
    if words.gaps[first] == GLUED:  # This text has lost other spaces too.
        return False
    at: cython.Py_ssize_t
    for at in range(words.starts[word] + 1, words.stops[word]):
        if words.text.traits(at) & UPPER:
            return True
    alone: cython.bint = not words.firsts[word + 1] & ALNUM or (
        words.classes[word + 1] & LEADER and words.text.english
    )
    return alone or word - first <= 3 or words.classes[word - 3] & LEADER != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _opens_quotation(words: Words, quote: cython.Py_ssize_t) -> cython.bint:
    """It does if the next quotation mark closes one."""
    word: cython.Py_ssize_t
    for word in range(quote + 1, min(quote + REACH, words.end)):
        if sign(words, word) == ord('"'):
            return words.gaps[word] == GLUED
    return False
