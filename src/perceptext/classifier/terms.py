"""Find the features of a text, as keys. Saved models depend on every rule here.

A word is a run of letters and digits, or one other sign. In scripts without spaces each character
is a word. Case, typographic variants, invisible characters and white space leave no trace.

A term is a word or a pair of neighbours, or three neighbours in a script without spaces.
A fragment is 2 or 4 characters of a word, counting a space at each end. Sizes 3 and 5 as well
would double the work, for no gain in accuracy.
"""

import cython

from perceptext.engine.arrays import zeros

if cython.compiled:
    from cython.cimports.perceptext.text.chars import (
        DIGIT,
        FOLDED,
        INVISIBLE,
        LETTER,
        MARK,
        SPACE,
        TRAITS,
        UNSPACED,
    )
    from cython.cimports.perceptext.text.texts import Texts
else:
    from perceptext.text.chars import (
        DIGIT,
        FOLDED,
        INVISIBLE,
        LETTER,
        MARK,
        SPACE,
        TRAITS,
        UNSPACED,
    )
    from perceptext.text.texts import Texts

MAX_CHARACTERS = 1_000_000  # The rest of a text is not read.
LIMIT = cython.declare(cython.Py_ssize_t, MAX_CHARACTERS)
MOST_LETTERS = cython.declare(cython.Py_ssize_t, 1000)  # Of a word, to take fragments from.

ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
FACTOR = cython.declare(cython.ulonglong, 0xD6E8FEB86659FD93)
WORD_SALT = cython.declare(cython.ulonglong, 0x243F6A8885A308D3)
FRAGMENT_SALT = cython.declare(cython.ulonglong, 0x13198A2E03707344)
EDGE = cython.declare(cython.ulonglong, 0xA4093822299F31D0)  # The word beyond each end of a text.
BIAS_KEY = 0x082EFA98EC4E6C89  # The key of the feature that every text has.
BIAS = BIAS_KEY


@cython.final
@cython.cclass
class Terms:
    """The distinct terms of the text last read: `keys[:size]` with their `counts`, words first.

    One thread uses an instance at a time.
    """

    def __init__(self) -> None:
        self.fragments = zeros("Q", 2 * (MOST_LETTERS + 2))
        self.size = self.distinct_words = self._words = 0
        self._reserve(256)

    @cython.cfunc
    def _reserve(self, length: cython.Py_ssize_t) -> cython.void:
        self.keys, self.counts = zeros("Q", 3 * length), zeros("i", 3 * length)
        self._firsts, self._slots = zeros("i", 3 * length), zeros("i", 16 * length)
        self._starts, self._stops = zeros("i", length), zeros("i", length)
        self._letters, self._letter_bounds = zeros("I", 2 * length), zeros("i", length)
        self._unspaced = zeros("B", length)
        self._word_keys = zeros("Q", length)  # Last, as its length vouches for the others.

    @cython.ccall
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read(self, texts: Texts, text: cython.Py_ssize_t) -> cython.int:
        start: cython.Py_ssize_t = texts.bounds[text]
        length: cython.Py_ssize_t = min(texts.bounds[text + 1] - start, LIMIT)
        if length + 2 > self._word_keys.shape[0]:
            with cython.gil:
                self._reserve(length + length // 2 + 2)
        self._find_words(texts, start, start + length)
        slots: cython.Py_ssize_t = 64
        while slots < 8 * self._words:
            slots *= 2
        at: cython.Py_ssize_t
        for at in range(slots):
            self._slots[at] = 0
        self._mask, self.size = slots - 1, 0
        for at in range(self._words):
            self._count(self._word_keys[at], at)
        self.distinct_words = self.size
        for at in range(self._words + 1 if self._words else 0):
            self._count(self._pair(at), at)
            if self._triple(at):
                self._count(self._triple(at), at)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _find_words(
        self, texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.void:
        """Note each word's key and place, and copy its folded letters, with a space either side."""
        at: cython.Py_ssize_t = start
        words: cython.Py_ssize_t = 0
        letters: cython.Py_ssize_t = 1
        self._letters[0] = 32
        while at < stop:
            traits: cython.uint = TRAITS[texts.codes[at]]
            at += 1
            if traits & (SPACE | INVISIBLE):
                continue
            self._starts[words], self._unspaced[words] = at - 1 - start, traits & UNSPACED != 0
            joins: cython.uint = MARK
            if traits & (LETTER | DIGIT) and not traits & UNSPACED:
                joins = MARK | LETTER | DIGIT
            state: cython.ulonglong = _extended(WORD_SALT, traits & FOLDED)
            self._letters[letters] = traits & FOLDED
            letters += 1
            while at < stop:
                traits = TRAITS[texts.codes[at]]
                if traits & joins and traits & (UNSPACED | LETTER) != UNSPACED | LETTER:
                    state = _extended(state, traits & FOLDED)
                    self._letters[letters] = traits & FOLDED
                    letters += 1
                elif not traits & INVISIBLE:
                    break
                at += 1
            state = _extended(state, 0)
            self._word_keys[words], self._stops[words] = state ^ state >> 32, at - start
            self._letters[letters] = 32
            words += 1
            self._letter_bounds[words] = letters
            letters += 1
        self._words = words

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _pair(self, word: cython.Py_ssize_t) -> cython.ulonglong:
        """Return the key of the pair that ends at `word`, which may be one past the last."""
        left: cython.ulonglong = self._word_keys[word - 1] if word else EDGE
        return _extended(left, 0) ^ (self._word_keys[word] if word < self._words else EDGE)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _triple(self, word: cython.Py_ssize_t) -> cython.ulonglong:
        """Return the key of the three unspaced characters that end at `word`, or 0."""
        if 2 <= word < self._words and (
            self._unspaced[word] & self._unspaced[word - 1] & self._unspaced[word - 2]
        ):
            return _extended(self._pair(word - 1), 0) ^ self._word_keys[word]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _count(self, key: cython.ulonglong, first: cython.Py_ssize_t) -> cython.void:
        slot: cython.Py_ssize_t = key >> 32 & self._mask
        while self._slots[slot]:
            if self.keys[self._slots[slot] - 1] == key:
                self.counts[self._slots[slot] - 1] += 1
                return
            slot = (slot + 1) & self._mask
        self.keys[self.size], self.counts[self.size], self._firsts[self.size] = key, 1, first
        self.size += 1
        self._slots[slot] = self.size

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def split_word(self, term: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Put the keys of a word's fragments in `fragments`, and return how many there are."""
        word: cython.Py_ssize_t = self._firsts[term]
        start: cython.Py_ssize_t = self._letter_bounds[word]
        stop: cython.Py_ssize_t = min(self._letter_bounds[word + 1] + 1, start + MOST_LETTERS + 2)
        count: cython.Py_ssize_t = 0
        first: cython.Py_ssize_t
        if self._unspaced[word]:
            return 0
        for first in range(start, stop - 1):
            state: cython.ulonglong = _extended(FRAGMENT_SALT, self._letters[first])
            state = _extended(state, self._letters[first + 1])
            self.fragments[count] = state
            count += 1
            if first + 4 <= stop:
                state = _extended(state, self._letters[first + 2])
                self.fragments[count] = _extended(state, self._letters[first + 3])
                count += 1
        return count

    def places(self) -> dict[int, list[tuple[int, int]]]:
        """Return where each term occurs in the text, by key. The pairs at its ends are a word."""
        found: dict[int, list[tuple[int, int]]] = {}
        word: cython.Py_ssize_t
        for word in range(self._words + 1 if self._words else 0):
            stop = self._stops[min(word, self._words - 1)]
            if word < self._words:
                found.setdefault(self._word_keys[word], []).append((self._starts[word], stop))
            found.setdefault(self._pair(word), []).append((self._starts[max(word - 1, 0)], stop))
            if self._triple(word):
                found.setdefault(self._triple(word), []).append((self._starts[word - 2], stop))
        return found

    def word_place(self, term: cython.Py_ssize_t) -> tuple[int, int]:
        """Return where a word first occurs. An unspaced character comes with the next one."""
        word: cython.Py_ssize_t = self._firsts[term]
        last: cython.Py_ssize_t = word
        if self._unspaced[word] and word + 1 < self._words and self._unspaced[word + 1]:
            last += 1
        return self._starts[word], self._stops[last]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _extended(state: cython.ulonglong, letter: cython.ulonglong) -> cython.ulonglong:
    """Hash one more letter. The top bits, by which an `Index` knows a key, are well mixed."""
    return (state ^ state >> 29 ^ letter) * FACTOR & ALL_BITS
