"""Find the features of a text, as keys. Saved models depend on every rule here.

A word is a run of letters and digits, or a run of one other sign. In scripts without spaces each
character is a word. Case, typographic variants, invisible characters and the kind of white space
leave no trace.

A term is a word or a pair of neighbours, or three neighbours in a script without spaces. The first
few count again as the opening, which in a question or a request says most.

A fragment is 2 or 4 characters of a word, counting a space at each end. Sizes 3 and 5 as well
would double the work, for no gain in accuracy.

A bag stands for a text of which only the keys are left. It is bytes that hold 64-bit numbers: a
group, how many words and how many terms there are, the terms' keys, and for each word the number of
its fragments, with where they start in the upper half. The fragments' keys come last.
"""

from itertools import pairwise

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.engine.hashing import ALL_BITS, FACTOR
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
    from perceptext.text.disguises import unmask

MAX_CHARACTERS = 1_000_000  # The rest of a text is not read.
LIMIT = cython.declare(cython.Py_ssize_t, MAX_CHARACTERS)
SPLIT_WORDS = 1000  # Of a text, to take fragments from.
SPLIT_LETTERS = cython.declare(cython.Py_ssize_t, 1000)  # Of a word, likewise.

FRAGMENT_SALT = cython.declare(cython.ulonglong, 0x13198A2E03707344)
EDGE = cython.declare(cython.ulonglong, 0xA4093822299F31D0)  # The word beyond each end of a text.
DISGUISE = cython.declare(cython.ulonglong, 0xBE5466CF34E90C6C)  # A text with look-alikes has it.
BIAS_KEY = 0x082EFA98EC4E6C89  # The key of the feature that every text has.
BIAS = BIAS_KEY


class Terms:
    """The terms of the text last read, repeats too: `keys[:words]`, then the rest up to `size`.

    Methods that take `texts` need those last read. One thread uses an instance at a time.
    If it is `unmasking`, reading gives disguised words their own letters, in place.
    """

    def __init__(self, unmasking: cython.bint) -> None:
        self._unmasking = unmasking
        self.fragments = zeros("Q", 2 * (SPLIT_LETTERS + 2))
        self._letters = zeros("I", SPLIT_LETTERS + 2)
        self.size = self.words = 0
        self._texts, self._bagged = Texts(), False
        self._reserve(256)

    def _reserve(self, length: cython.Py_ssize_t) -> cython.void:
        self.keys, self._stops = zeros("Q", 3 * length + 1), zeros("q", length)
        self._states = zeros("Q", length)  # Last, as its length vouches for the others.

    def take(self, text: object) -> Texts:
        """Read one text or bag, and return what to give the methods that take `texts`."""
        self._texts.clear()
        if isinstance(text, str):
            self._texts.add(text)
            self.read(self._texts, 0)
            return self._texts
        self._bag = memoryview(text).cast("Q")  # type: ignore[arg-type]
        self._bagged, self.words, self.size = True, self._bag[1], self._bag[2]
        if self.size > self.keys.shape[0]:
            self._reserve(self.size)
        at: cython.Py_ssize_t
        for at in range(self.size):
            self.keys[at] = self._bag[3 + at]
        return self._texts

    def identity(self) -> cython.ulonglong:
        """Return a number that only texts with the same terms share, as a text and its bag do."""
        total: cython.ulonglong = 0
        at: cython.Py_ssize_t
        for at in range(self.size):
            total += self.keys[at] >> 24
        return total

    def read(self, texts: Texts, text: cython.Py_ssize_t) -> cython.int:
        self._bagged = False
        start: cython.Py_ssize_t = texts.bounds[text]
        stop: cython.Py_ssize_t = min(texts.bounds[text + 1], start + LIMIT)
        if stop - start + 2 > self._states.shape[0]:
            with cython.gil:
                self._reserve(2 * (stop - start))
        self._disguised = unmask(texts.codes, start, stop) if self._unmasking else -1
        found: cython.Py_ssize_t = _find_words(texts.codes, start, stop, self._states, self._stops)
        self.words = self.size = max(found, -found)
        if found:
            self._add_pairs()
            self._add_opening()
        if found < 0:
            self._add_triples(texts)
        if self._disguised >= 0:
            self.keys[self.size] = DISGUISE
            self.size += 1
        return 0

    def _add_pairs(self) -> cython.void:
        """Finish the key of each word, and add those of the pairs, with an edge at each end."""
        words: cython.Py_ssize_t = self.words
        left: cython.ulonglong = EDGE
        word: cython.Py_ssize_t
        for word in range(words):
            key: cython.ulonglong = _extended(self._states[word + 1], 0)
            key ^= key >> 32  # A `Cache` goes by the low bits.
            self.keys[word], self.keys[words + word] = key, _extended(left, 0) ^ key
            left = key
        self.keys[2 * words] = _extended(left, 0) ^ EDGE
        self.size = 2 * words + 1

    def _add_opening(self) -> cython.void:
        """Add the second to fourth words, and the first pair, again under keys of their own."""
        word: cython.Py_ssize_t
        for word in range(1, min(self.words, 4)):
            self.keys[self.size] = _extended(self.keys[word], 1)
            self.size += 1
        self.keys[self.size] = _extended(self.keys[self.words + 1], 1)
        self.size += 1

    def _add_triples(self, texts: Texts) -> cython.void:
        word: cython.Py_ssize_t
        for word in range(self.words):
            if self._ends_triple(texts, word):
                pair: cython.ulonglong = self.keys[self.words + word - 1]
                self.keys[self.size] = _extended(pair, 0) ^ self.keys[word]
                self.size += 1

    def _ends_triple(self, texts: Texts, word: cython.Py_ssize_t) -> cython.bint:
        return word >= 2 and self._is_unspaced(texts, word) and self._is_unspaced(texts, word - 2)

    def _is_unspaced(self, texts: Texts, word: cython.Py_ssize_t) -> cython.bint:
        return TRAITS[texts.codes[self._stops[word + 1] - 1]] & UNSPACED != 0

    def _start(self, texts: Texts, word: cython.Py_ssize_t) -> cython.Py_ssize_t:
        at: cython.Py_ssize_t = self._stops[word]
        while TRAITS[texts.codes[at]] & (SPACE | INVISIBLE):
            at += 1
        return at

    def split_word(self, texts: Texts, word: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Put the keys of a word's fragments in `fragments`, and return how many there are."""
        at: cython.Py_ssize_t
        if self._bagged:
            span: cython.Py_ssize_t = self._bag[3 + self.size + word]
            for at in range(span & 0xFFFF):
                self.fragments[at] = self._bag[(span >> 32) + at]
            return span & 0xFFFF
        if self._is_unspaced(texts, word):
            return 0
        size: cython.Py_ssize_t = 1
        for at in range(self._stops[word], self._stops[word + 1]):
            traits: cython.uint = TRAITS[texts.codes[at]]
            self._letters[size] = traits & FOLDED
            size += (traits & (SPACE | INVISIBLE) == 0) & (size <= SPLIT_LETTERS)
        self._letters[0] = self._letters[size] = 32
        for at in range(size):
            state: cython.ulonglong = _extended(FRAGMENT_SALT, self._letters[at])
            self.fragments[at] = _extended(state, self._letters[at + 1])
        for at in range(size - 2):
            state = _extended(self.fragments[at], self._letters[at + 2])
            self.fragments[size + at] = _extended(state, self._letters[at + 3])
        return 2 * size - 2

    def places(self, texts: Texts) -> list[tuple[int, int]]:
        """Return where each term is in `texts.codes`. A pair with an edge is where its word is."""
        words = [(self._start(texts, word), self._stops[word + 1]) for word in range(self.words)]
        edged = words[:1] + words + words[len(words) - 1 :]
        pairs = [(left[0], right[1]) for left, right in pairwise(edged)]
        ends = [word for word in range(self.words) if self._ends_triple(texts, word)]
        triples = [(words[word - 2][0], words[word][1]) for word in ends]
        disguised = [word for word in words if 0 <= self._disguised < word[1]][:1]
        return words + pairs + words[1:4] + pairs[1:2] + triples + disguised

    def word_place(self, texts: Texts, word: cython.Py_ssize_t) -> tuple[int, int]:
        """Return where a word is in `texts.codes`. An unspaced one comes with the next."""
        last: cython.Py_ssize_t = word
        if word + 1 < self.words:
            last += self._is_unspaced(texts, word) and self._is_unspaced(texts, word + 1)
        return self._start(texts, word), self._stops[last + 1]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find_words(
    codes: cython.uint[::1],
    start: cython.Py_ssize_t,
    stop: cython.Py_ssize_t,
    states: cython.ulonglong[::1],
    stops: cython.longlong[::1],
) -> cython.Py_ssize_t:
    """Note each word's hash and end, from item 1 on. Return their number, negated if unspaced.

    A word is a run of characters of one kind: 0 for spaces, 1 for letters and digits, 2 and 3 in
    turn for unspaced characters, and its own code for a sign. Word ends cannot be predicted, so
    nothing branches on them: a space writes to item 0, which is spare.
    """
    wordy: cython.uint = LETTER | DIGIT | MARK
    words: cython.Py_ssize_t = 0
    sign: cython.Py_ssize_t = 1
    previous: cython.uint = 0
    state: cython.ulonglong = 0
    at: cython.Py_ssize_t
    for at in range(start, stop):
        traits: cython.uint = TRAITS[codes[at]]
        letter: cython.uint = traits & FOLDED
        kind: cython.uint = (letter - (letter - 1) * (traits & wordy != 0)) * (traits & SPACE == 0)
        if traits & (INVISIBLE | UNSPACED):
            if traits & INVISIBLE:
                continue
            kind = previous if traits & MARK and previous else 2 + (previous == 2)
            sign = -1
        begins: cython.ulonglong = kind != previous
        state = (state & begins - 1 ^ letter) * FACTOR & ALL_BITS
        inside: cython.Py_ssize_t = kind != 0
        words += begins & inside
        item: cython.Py_ssize_t = words & -inside
        states[item], stops[item] = state, at + 1
        previous = kind
    stops[0] = start
    return sign * words


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _extended(state: cython.ulonglong, letter: cython.ulonglong) -> cython.ulonglong:
    """Hash one more letter. The top bits, by which an `Index` knows a key, are well mixed."""
    return (state ^ state >> 29 ^ letter) * FACTOR & ALL_BITS
