"""Find the sentences that only their layout shows: the items of a list, and headlines.

A marker is a bullet, or a number or letter with "." or ")" after it.
"""

import cython

from perceptext.text.words import Words

if not cython.compiled:
    from perceptext.text.chars import DIGIT, FOLDED, LETTER, UPPER
    from perceptext.text.verdicts import is_lower, open_bracket, sign
    from perceptext.text.window import ABBREVIATION, ALNUM, CONTINUATION, LEADER, MEASURE
    from perceptext.text.words import GLUED, NEW_LINE, REACH, SPACED

_LETTERS = cython.declare(cython.int, 1000)  # Added to the rank of a marker that is a letter...
_ROMAN = cython.declare(cython.int, 2000)  # ...or a Roman numeral.
_BULLET = cython.declare(cython.int, 3000)


class Items:
    """Follows the lists of one block. `_next` is the marker that is due, or 0."""

    def begin_block(self) -> cython.void:
        self._next = 0

    def start(
        self, words: Words, first: cython.Py_ssize_t, word: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        """If an item's text begins at `word`, return where its sentence starts, and else 0.

        That is the item's marker, or `first` if the item is a clause of the open sentence.
        """
        marker: cython.Py_ssize_t = word - 1 - (words.gaps[word - 1] == GLUED)
        if words.gaps[word] != SPACED or marker < first or not _rank(words, marker):
            return 0
        if _is_round_bullet(words, marker):
            return 0 if words.firsts[marker - 1] & words.firsts[word] & DIGIT else marker
        due: cython.bint = marker == self._next
        if not (due or marker == first or _may_begin(words, marker)):
            return 0
        self._next = _following(words, marker)
        if not (due or self._next):
            return first if marker == first and _stands_alone(words, marker) else 0
        clause: cython.bint = _is_clause(words, marker) or (
            not due and _is_clause(words, self._next)
        )
        return first if clause else marker


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_round_bullet(words: Words, word: cython.Py_ssize_t) -> cython.bint:
    """Is this a sign that has no other use, unlike a hyphen or a star?"""
    return words.firsts[word] & FOLDED in (0x2022, 0x2023, 0x2043, 0x25AA, 0x25CF, 0x25E6)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rank(words: Words, word: cython.Py_ssize_t) -> cython.int:
    """Return a marker's place in its list, plus the number of its kind, or 0 if it is none."""
    if words.gaps[word] == GLUED or words.stops[word] - words.starts[word] > 5:
        return 0
    if not words.firsts[word] & ALNUM:
        plain: cython.bint = words.text.texts.codes[words.starts[word]] in (ord("-"), ord("*"))
        bullet: cython.bint = (plain and sign(words, word)) or _is_round_bullet(words, word)
        return _BULLET if bullet and words.gaps[word + 1] == SPACED else 0
    if words.gaps[word + 1] != GLUED or words.gaps[word + 2] != SPACED:
        return 0
    if sign(words, word + 1) not in (ord("."), ord(")")):
        return 0
    if words.firsts[word] & DIGIT:
        return _number(words, word)
    roman: cython.int = _roman(words, word)
    if roman:
        return _ROMAN + roman
    letter: cython.int = sign(words, word) - ord("a") + 1
    return _LETTERS + letter if 1 <= letter <= 26 else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _number(words: Words, word: cython.Py_ssize_t) -> cython.int:
    """Read the last part of "12" or "2.1", or return 0."""
    number: cython.int = 0
    at: cython.Py_ssize_t
    for at in range(words.starts[word], words.stops[word]):
        char: cython.int = words.text.folded(at)
        if char != ord(".") and not ord("0") <= char <= ord("9"):
            return 0
        number = 0 if char == ord(".") else 10 * number + char - ord("0")
    return number if number < _LETTERS else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _roman(words: Words, word: cython.Py_ssize_t) -> cython.int:
    """Read a numeral made of "i", "v" and "x", or return 0."""
    number: cython.int = 0
    at: cython.Py_ssize_t
    for at in range(words.starts[word], words.stops[word]):
        if words.text.among(at, b"i"):
            number += -1 if words.text.among(at + 1, b"vx") else 1
        elif words.text.among(at, b"vx"):
            number += 5 if words.text.among(at, b"v") else 10
        else:
            return 0
    return number


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _may_begin(words: Words, marker: cython.Py_ssize_t) -> cython.bint:
    """May a list begin inside a sentence here? Not at "(Figure 1)", or "in Figure 1."."""
    if _rank(words, marker) % _LETTERS > 1:
        return False
    if words.firsts[marker] & ALNUM and sign(words, marker + 1) == ord(")"):
        return not open_bracket(words, marker)
    numbered_line: cython.bint = words.gaps[marker] == NEW_LINE and words.firsts[marker] & ALNUM
    date: cython.bint = words.classes[marker + 2] & MEASURE != 0 and not words.text.english
    return numbered_line or (sign(words, marker - 1) == ord(":") and not date)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _stands_alone(words: Words, marker: cython.Py_ssize_t) -> cython.bint:
    """Is this an item with no other in sight, and not the answer in "How many? 12. That's all"?"""
    return words.gaps[marker] == NEW_LINE or _rank(words, marker) % _LETTERS <= 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_clause(words: Words, marker: cython.Py_ssize_t) -> cython.bint:
    """Does the sentence lead up to this marker, as in "1) wait, or 2) leave"?"""
    if words.gaps[marker] == NEW_LINE and not words.classes[marker - 1] & LEADER:
        return False
    return sign(words, marker - 1) in (ord(","), ord(";")) or (
        words.classes[marker - 1] & LEADER != 0 and is_lower(words, marker - 1)
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _following(words: Words, marker: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the marker of the next item, or else 0."""
    rank: cython.int = _rank(words, marker)
    if rank == _BULLET:
        return _following_bullet(words, marker)
    word: cython.Py_ssize_t
    for word in range(marker + 3, min(marker + REACH, words.end)):
        if words.keys[word + 1] != words.keys[marker + 1] or _rank(words, word) != rank + 1:
            continue
        # "A. Smith met B. Jones" and "1. See Figure 2. It" are no lists.
        if sign(words, word + 1) == ord(".") and _is_in_phrase(words, marker, word):
            continue
        if is_lower(words, word) == is_lower(words, marker) and not open_bracket(words, word):
            return word
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_in_phrase(words: Words, marker: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.bint:
    if words.gaps[word] == NEW_LINE or not words.firsts[word - 1] & LETTER:
        return False
    if words.firsts[word] & UPPER:
        return word == marker + 4 and is_lower(words, word - 1)
    return words.gaps[marker] == NEW_LINE and _opens_later_line(words, word)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _opens_later_line(words: Words, marker: cython.Py_ssize_t) -> cython.bint:
    """Does the same marker start a line, further on?"""
    word: cython.Py_ssize_t
    for word in range(marker + 1, min(marker + REACH, words.end)):
        if words.gaps[word] == NEW_LINE and words.keys[word] == words.keys[marker]:
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _following_bullet(words: Words, marker: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Hyphens are also dashes: those of a list with an item a line, and all in dialogue."""
    if not words.text.english and sign(words, marker) == ord("-"):
        return 0
    word: cython.Py_ssize_t
    for word in range(marker + 2, min(marker + REACH // 4, words.end)):
        if words.keys[word] == words.keys[marker] != words.keys[word + 1] and _rank(words, word):
            alike: cython.bint = is_lower(words, word + 1) == is_lower(words, marker + 1)
            dash: cython.bint = words.gaps[word] != NEW_LINE and words.line_count > 1
            return word if alike and not dash else 0
    return 0


def ends_headline(words: Words, line: cython.Py_ssize_t) -> cython.bint:
    """Is this line among headlines? Two lines of prose pass for them now and then; three do not."""
    if not (_is_headline(words, line) and _is_headline(words, line + 1)):
        return False
    if _is_headline(words, line - 1) or _is_headline(words, line + 2):
        return True
    last: cython.Py_ssize_t = words.lines[line + 1] - 1
    if words.line_count > 2 or not words.firsts[last] & LETTER or words.end - last <= 4:
        return False
    if is_lower(words, last):
        return words.firsts[last + 1] & UPPER != 0
    return _is_title(words, line) and _is_title(words, line + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_headline(words: Words, line: cython.Py_ssize_t) -> cython.bint:
    """It has a capital and no full stop, and neither it nor the next line says that it goes on."""
    if not 0 <= line < words.line_count:
        return False
    first: cython.Py_ssize_t = words.lines[line]
    last: cython.Py_ssize_t = words.lines[line + 1] - 1
    if is_lower(words, last + 1) or not 2 <= last - first <= 24:
        return False
    first += sign(words, first) in (ord('"'), ord("'"))
    count: cython.bint = words.firsts[first] & DIGIT != 0 and words.firsts[first + 1] & LETTER != 0
    if not (count or words.firsts[first] & UPPER) or sign(words, first) == ord("i"):
        return False
    if words.classes[last] & (LEADER | CONTINUATION) or sign(words, last) in (ord(","), ord("-")):
        return False
    word: cython.Py_ssize_t
    for word in range(first, last + 1):
        if sign(words, word) == ord(".") and not words.classes[word - 1] & ABBREVIATION:
            return False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_title(words: Words, line: cython.Py_ssize_t) -> cython.bint:
    """Is this line only words, which all have capitals but for the short ones?"""
    word: cython.Py_ssize_t
    for word in range(words.lines[line], words.lines[line + 1]):
        if not words.firsts[word] & LETTER:
            return False
        if is_lower(words, word) and words.stops[word] - words.starts[word] > 4:
            return False
    return True
