"""The verdicts that only the generic rules give: on other languages' periods and marks.

No rule knows the language, so each must be harmless in all the others. `Words` has turned
East Asian brackets, and guillemets after a stop, into «these».
"""

import cython

from perceptext.text.cues import Cues
from perceptext.text.words import Words

if not cython.compiled:
    from perceptext.text.chars import DIGIT, FOLDED, LETTER, UPPER
    from perceptext.text.cues import last_word
    from perceptext.text.verdicts import GOES_ON, STARTS, UNSURE, goes_on, in_aside, is_lower, sign
    from perceptext.text.window import (
        ABBREVIATION,
        ALNUM,
        CITED,
        CLIPPED,
        LEADER,
        MEASURE,
        RANK,
        SUBJECT,
        TITLE,
    )
    from perceptext.text.words import GLUED, REACH, dotted_classes, is_stop


def after_stop(cues: Cues, words: Words, word: cython.Py_ssize_t) -> cython.int:
    """Judge a word that follows punctuation: mostly ".", "?" or "!", and any closing marks."""
    stop: cython.Py_ssize_t = last_word(words, word)
    if not is_stop(words, stop):
        return GOES_ON if _is_run_in(words, word) else UNSURE
    if _closes(cues, words, word):
        return GOES_ON
    if stop == word - 1 and _is_period(words, stop) and words.firsts[stop - 1] & ALNUM:
        verdict: cython.int = _after_period(words, cues.first, word)
        if verdict != UNSURE:
            return verdict
    if stop < word - 1 and _is_period(words, stop) and _is_opener(words, word):
        return STARTS
    text: cython.Py_ssize_t = _past_openers(words, word)
    if text > word and words.firsts[text] & UPPER and not _is_initial(words, stop - 1):
        return STARTS if stop > cues.first + 1 or words.firsts[cues.first] & LETTER else UNSURE
    speaker: cython.bint = words.firsts[word] & FOLDED == ord("-") and is_lower(words, word + 1)
    return GOES_ON if speaker and sign(words, stop) != ord(".") else UNSURE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_run_in(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a French or Arabic "«" after a colon? A Portuguese one starts a sentence."""
    if sign(words, word - 1) != ord(":") or sign(words, word) != ord("«"):
        return False
    return words.gaps[word + 1] != GLUED or words.firsts[word + 1] & FOLDED >= 0x590


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_period(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    return sign(words, word) == ord(".") and words.gaps[word] == GLUED


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_initial(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    letter: cython.bint = sign(words, word) != 0 and words.firsts[word] & LETTER != 0
    return letter and _is_period(words, word + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_opener(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a word such as "Dann", with a capital for no other reason than its place?"""
    return (
        words.classes[word] & SUBJECT != 0
        and words.firsts[word] & UPPER != 0
        and not (words.text.traits(words.starts[word] + 1) & UPPER or _is_initial(words, word))
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _closes(cues: Cues, words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Does this mark end a quotation? If its form and spaces do not tell, their count does."""
    char: cython.uint = words.firsts[word] & FOLDED
    if char not in (ord('"'), ord("'")):
        return char in (ord("»"), ord(")"), ord("]"))
    before: cython.bint = words.gaps[word] != GLUED
    after: cython.bint = words.gaps[word + 1] != GLUED
    if before != after:
        return after
    code: cython.uint = words.text.texts.codes[words.starts[word]]
    if code in (0x2019, 0x201D) or word + 1 == words.end:
        return True
    return code not in (0x2018, 0x201C) and cues.quotes & 1 != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _past_openers(words: Words, word: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the first word from here that is not a mark such as "«" or "¿"."""
    limit: cython.Py_ssize_t = word + 3
    while word < limit and words.firsts[word] & FOLDED in (ord("«"), ord("¿"), ord("¡"), ord('"')):
        word += 1
    return word


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _after_period(words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.int:
    short: cython.Py_ssize_t = word - 2
    if _is_ordinal(words, first, short):
        return GOES_ON
    if not words.firsts[short] & LETTER:
        return UNSURE
    classes: cython.int = _classes(words, short)
    if classes & TITLE or _is_cut_short(words, first, short, classes):
        words.classes[short] |= ABBREVIATION  # So that it gets its period.
        return GOES_ON
    initials: cython.bint = words.firsts[short] & UPPER != 0 and classes == ABBREVIATION
    return STARTS if classes & ABBREVIATION and _is_opener(words, word) and not initials else UNSURE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _classes(words: Words, short: cython.Py_ssize_t) -> cython.int:
    """Return the classes that a word has before a period."""
    if _is_period(words, short - 1) and dotted_classes(words, short):
        return dotted_classes(words, short)
    start: cython.Py_ssize_t = words.starts[short]
    # "PT" is another word than "pt.", but French doubles its "M." for a plural.
    if words.text.traits(start + 1) & UPPER and not words.text.spells(start, b"mm."):
        return words.classes[short] & TITLE
    if words.text.spells(words.stops[short] - 3, b"str."):  # As in "Hauptstr.".
        return words.classes[short] | CITED
    return words.classes[short]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_cut_short(
    words: Words, first: cython.Py_ssize_t, short: cython.Py_ssize_t, classes: cython.int
) -> cython.bint:
    """Does the word after its period show that this is an abbreviation, inside a sentence?"""
    after: cython.Py_ssize_t = short + 2
    capital: cython.bint = words.firsts[short] & UPPER != 0
    initial: cython.bint = _is_initial(words, short)
    if _is_period(words, after + 1) and dotted_classes(words, after):
        return True
    if is_lower(words, after):
        listed: cython.bint = classes & (ABBREVIATION | CITED | CLIPPED) != 0
        return (listed or initial or (capital and classes & RANK)) and goes_on(words, first, after)
    unit: cython.bint = words.firsts[short - 1] & DIGIT != 0 and (
        not capital and words.stops[short] - words.starts[short] <= 2
    )
    if words.firsts[after] & DIGIT or sign(words, after) == ord("§") or _is_roman(words, after):
        return not unit and (classes & CITED or (classes & ABBREVIATION and capital))
    if not words.firsts[after] & UPPER or _is_opener(words, after):
        return False
    if initial and capital and (_is_initial(words, after) or _follows_initial(words, short)):
        return True
    return classes & RANK != 0 and (capital or classes & ABBREVIATION) and not unit


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _follows_initial(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this the "C" of "J. C." or "J.-C."?"""
    word -= 2 + (sign(words, word - 1) == ord("-"))
    return _is_initial(words, word) and words.firsts[word] & UPPER != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_roman(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a numeral such as "XIX"? One letter may be an initial or a word."""
    start: cython.Py_ssize_t = words.starts[word]
    if words.stops[word] - start < 2 or not words.text.traits(start + 1) & UPPER:
        return False
    return words.text.skip_among(start, b"ivx") == words.stops[word]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_ordinal(words: Words, first: cython.Py_ssize_t, number: cython.Py_ssize_t) -> cython.bint:
    """Tell "am 3. Oktober" and "3. 10. 1990" from "Er kam 1999. Dann ging er"."""
    after: cython.Py_ssize_t = number + 2
    roman: cython.bint = _is_roman(words, number)
    if not (roman or words.firsts[number] & DIGIT):
        return False
    if not (roman or words.text.traits(words.stops[number] - 1) & DIGIT):
        return False
    if is_lower(words, after):
        year: cython.bint = words.text.skip(words.stops[number] - 4, DIGIT) == words.stops[number]
        if words.classes[after] & MEASURE or (not year and goes_on(words, first, after)):
            return True
    if not (roman or _is_small(words, number)) or _is_opener(words, after):
        return False
    if words.firsts[after] & DIGIT:
        month: cython.bint = _is_small(words, number - 2) and _is_period(words, number - 1)
        return month or (_is_small(words, after) and _is_period(words, after + 1))
    led: cython.bint = words.classes[number - 1] & LEADER != 0 and words.firsts[after] & LETTER != 0
    return led or words.classes[after] & MEASURE != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_small(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a number that is too short for a year?"""
    return words.firsts[word] & DIGIT != 0 and words.stops[word] - words.starts[word] <= 3


def after_sure_stop(cues: Cues, words: Words, word: cython.Py_ssize_t) -> cython.int:
    """Judge a word that follows a stop such as "。", and any closing marks. None needs a space."""
    stop: cython.Py_ssize_t = last_word(words, word)
    if _closes(cues, words, word) or (cues.brackets and in_aside(words, cues.first, word)):
        return GOES_ON
    if stop < cues.first:  # The marks since then have opened a sentence.
        return GOES_ON
    if not words.firsts[word] & ALNUM:
        opening: cython.bint = _past_openers(words, word) > word or (
            sign(words, word) in (ord("("), ord("["), ord("'"))
        )
        return STARTS if opening else GOES_ON if words.gaps[word] == GLUED else UNSURE
    if stop == word - 1:
        return STARTS
    if words.firsts[word] & FOLDED in (ord("と"), ord("っ"), ord("を"), ord("の")):
        return GOES_ON  # Japanese particles, which take the quotation for a noun.
    if sign(words, word - 1) in (ord(")"), ord("]")):
        return GOES_ON if in_aside(words, cues.first, word - 1) else STARTS
    if _is_announced(words, cues.first, stop):
        return STARTS
    question: cython.bint = words.firsts[stop] & FOLDED in (ord("?"), ord("!"), 0x61F)
    return GOES_ON if question or _names_speaker(words, word) else STARTS


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_announced(words: Words, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.bint:
    """Did a colon lead to the quotation that ends here? Then its speaker has been named."""
    word: cython.Py_ssize_t
    for word in range(max(first, stop - REACH), stop):
        if sign(words, word) == ord(":") and _past_openers(words, word + 1) > word + 1:
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _names_speaker(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this run of Chinese a "he said", with no new quotation to announce?"""
    last: cython.uint = words.text.folded(words.stops[word] - 1)
    says: cython.bint = last in (ord("说"), ord("說"), ord("道"), ord("问"), ord("問"), ord("答"))
    return says and sign(words, word + 1) != ord(":")
