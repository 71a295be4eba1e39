"""Read part of a text at any offset, so that rules can look around without checking bounds."""

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.rules import TextRules
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.engine.hashing import ALL_BITS, FACTOR
    from perceptext.text.chars import DIGIT, FOLDED, INVISIBLE, LETTER, MARK, SPACE, TRAITS

ALNUM = LETTER | DIGIT
ATTACHED = MARK | INVISIBLE  # These belong to the character before them.

# The classes of a word, most of them from the word lists.
CUT = 7  # The length of the second of two fused words.
ABBREVIATION = 1 << 3
EMOTICON = 1 << 4
PREFIX = 1 << 5
SUFFIX = 1 << 6
CLITIC = 1 << 7
ELISION = 1 << 8
UNIT = 1 << 9
EXTENSION = 1 << 10
SLASHED = 1 << 11
DOUBTFUL = 1 << 12
AFTER_VERB = 1 << 13
SURE_STOP = 1 << 14
TITLE = 1 << 15
FUNCTION_WORD = 1 << 16
SAYING = 1 << 17
BLOCK_TAG = 1 << 18
CITED = 1 << 19
CODE = 1 << 20
COMPOUND_END = 1 << 21
COMPOUND_START = 1 << 22
CONTINUATION = 1 << 23
EXCLAIMED = 1 << 24
LEADER = 1 << 25
MEASURE = 1 << 26
RANK = 1 << 27
SUBJECT = 1 << 28
CLIPPED = 1 << 29

_CLASSES_OF_LISTS = {
    "abbreviations": ABBREVIATION,
    "after verbs": AFTER_VERB,
    "block tags": BLOCK_TAG,
    "cited": CITED,
    "clipped": CLIPPED,
    "clitics": CLITIC,
    "codes": CODE,
    "compound ends": COMPOUND_END,
    "compound starts": COMPOUND_START,
    "continuations": CONTINUATION,
    "doubtful": DOUBTFUL,
    "elisions": ELISION,
    "exclaimed": EXCLAIMED,
    "extensions": EXTENSION,
    "function words": FUNCTION_WORD,
    "fused": 0,
    "leaders": LEADER,
    "measures": MEASURE,
    "prefixes": PREFIX,
    "ranks": RANK,
    "slashed": SLASHED,
    "subjects": SUBJECT,
    "suffixes": SUFFIX,
    "titles": ABBREVIATION | TITLE,
    "units": UNIT,
    "verbs of saying": SAYING,
}


def word_key(folded: str) -> int:
    """Hash a word. The sentence splitter's weights depend on the result."""
    key: cython.ulonglong = 0
    for char in folded:
        key = (key + ord(char)) * FACTOR & ALL_BITS
    return key


class Window:
    """`texts.codes[start:stop]`, with spaces all around it, and the listed words.

    Characters are compared in their folded form, so rules name only lower-case ASCII. The rules
    that came with the second edition apply if `revised` is set.
    """

    def __init__(self, rules: TextRules) -> None:
        self.texts, self.english = Texts(), rules.language == "english"
        self.revised = rules.edition >= 2
        self.start = self.stop = 0
        self._keys, self._classes = zeros("Q", 1 << 13), zeros("i", 1 << 13)  # Sparse, for speed.
        key: cython.ulonglong
        for name, entries in rules.lists.items():
            for entry in entries.split():
                first, _, second = entry.partition("|")
                key = word_key(first + second)
                self._classes[self._slot(key)] |= _CLASSES_OF_LISTS[name] | len(second)
                self._keys[self._slot(key)] = key

    def listed(self, key: cython.ulonglong) -> cython.int:
        """Return the classes that the lists give a word."""
        return self._classes[self._slot(key)]

    def _slot(self, key: cython.ulonglong) -> cython.Py_ssize_t:
        slot: cython.Py_ssize_t = key >> 51
        while self._keys[slot] and self._keys[slot] != key:
            slot = (slot + 1) & 0x1FFF
        return slot

    def key(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.ulonglong:
        """Return the `word_key` of some characters."""
        key: cython.ulonglong = 0
        at: cython.Py_ssize_t
        for at in range(start, stop):
            traits: cython.uint = TRAITS[self.texts.codes[at]]
            if not traits & INVISIBLE:
                key = (key + (traits & FOLDED)) * FACTOR & ALL_BITS
        return key

    def classes(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        # No listed word is long, and a long word may ask once for each of its parts.
        return self.listed(self.key(start, stop)) if stop - start < 16 else 0

    def run_end(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        return self.skip(at, ALNUM | ATTACHED)

    def traits(self, at: cython.Py_ssize_t) -> cython.uint:
        if self.start <= at < self.stop:
            return TRAITS[self.texts.codes[at]]
        return SPACE | ord(" ")

    def folded(self, at: cython.Py_ssize_t) -> cython.uint:
        return self.traits(at) & FOLDED

    def among(self, at: cython.Py_ssize_t, choices: cython.p_const_char) -> cython.bint:
        char: cython.int = self.folded(at)
        index: cython.Py_ssize_t = 0
        while _byte(choices, index):
            if choices[index] == char:
                return True
            index += 1
        return False

    def spells(self, at: cython.Py_ssize_t, word: cython.p_const_char) -> cython.bint:
        index: cython.Py_ssize_t = 0
        while _byte(word, index):
            if word[index] != cython.cast(cython.int, self.folded(at + index)):
                return False
            index += 1
        return True

    def skip(self, at: cython.Py_ssize_t, flags: cython.uint) -> cython.Py_ssize_t:
        """Return the first offset from `at` on that has none of the flags."""
        while at < self.stop and self.traits(at) & flags:
            at += 1
        return at

    def skip_among(self, at: cython.Py_ssize_t, choices: cython.p_const_char) -> cython.Py_ssize_t:
        while at < self.stop and self.among(at, choices):
            at += 1
        return at

    def is_doubled(self, at: cython.Py_ssize_t) -> cython.bint:
        """Is this a long dash or an ellipsis: one character that ASCII writes as a run?"""
        return self.start <= at < self.stop and self.texts.codes[at] in (0x2014, 0x2015, 0x2026)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _byte(string: cython.p_const_char, index: cython.Py_ssize_t) -> cython.int:
    """Return 0 at the end of the string, as C does."""
    if cython.compiled:
        return string[index]
    else:
        return string[index] if index < len(string) else 0
