"""Hold texts, and their tokens and sentences, as arrays that kernels read without the GIL."""

from __future__ import annotations

from unicodedata import is_normalized, normalize

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.errors import DataError

if cython.compiled:
    from cython.cimports.cpython.unicode import PyUnicode_FromKindAndData

if not cython.compiled:
    from perceptext.text.chars import FOLLOWS, TRAITS, UNSTABLE, look_up

REPLACEMENT = cython.declare(cython.uint, 0xFFFD)
# Of a character and its marks. Sorting more takes quadratic time, and no script has so many.
_LONGEST_CLUSTER = cython.declare(cython.Py_ssize_t, 32)


def composed(text: str) -> str:
    """Return a text in Unicode's composed form, NFC, in linear time."""
    if text.isascii() or is_normalized("NFC", text):
        return text
    texts: Texts = Texts()
    texts.add(text)
    return texts.composed().joined()


class Texts:
    """Text `i` is `codes[bounds[i]:bounds[i + 1]]`, and each of its codes is in `TRAITS`.

    One thread uses an instance at a time, and reuses it by calling `clear`.
    """

    def __init__(self) -> None:
        self.codes = zeros("I", 1024)
        self.bounds = zeros("q", 64)
        self._origins: cython.longlong[::1] = None
        self.clear()

    def clear(self) -> cython.void:
        self.count = self._traits = 0

    def reserve(self, texts: cython.Py_ssize_t, codes: cython.Py_ssize_t) -> cython.int:
        """Make room for that many more texts and code points."""
        if self.count + texts >= len(self.bounds):
            self.bounds = grown(self.bounds, self.count + texts + 1)
        if self.bounds[self.count] + codes > len(self.codes):
            self.codes = grown(self.codes, self.bounds[self.count] + codes)
        return 0

    def add(self, text: str) -> cython.int:
        length: cython.Py_ssize_t = len(text)
        self.reserve(1, length)
        size: cython.Py_ssize_t = self.bounds[self.count]
        seen: cython.uint = 0
        at: cython.Py_ssize_t
        char: cython.Py_UCS4
        for char in text:
            self.codes[size] = ord(char)
            seen |= ord(char)
            size += 1
        if seen >= 128:
            for at in range(size - length, size):
                if not TRAITS[self.codes[at]]:
                    look_up(self.codes[at])
                self._traits |= TRAITS[self.codes[at]]
        self.count += 1
        self.bounds[self.count] = size
        return 0

    def start(self, most: cython.Py_ssize_t) -> cython.int:
        """Add an empty text, with room to `put` that many codes in it."""
        size: cython.Py_ssize_t = self.bounds[self.count]
        if self.count + 1 >= self.bounds.shape[0] or size + most > self.codes.shape[0]:
            with cython.gil:
                self.reserve(1, most)
        self.count += 1
        self.bounds[self.count] = size
        return 0

    def put(self, code: cython.uint) -> cython.int:
        if not TRAITS[code]:
            with cython.gil:
                look_up(code)
        self.codes[self.bounds[self.count]] = code
        self.bounds[self.count] += 1
        self._traits |= TRAITS[code]
        return 0

    def text(self, number: cython.Py_ssize_t) -> str:
        return self._spelled(self.bounds[number], self.bounds[number + 1])

    def add_utf8(
        self, data: cython.const[cython.uchar][::1], offsets: cython.const[cython.longlong][::1]
    ) -> None:
        """Add the texts `data[offsets[i]:offsets[i + 1]]`, which is how Arrow holds a column."""
        count: cython.Py_ssize_t = len(offsets) - 1
        at: cython.Py_ssize_t
        if count < 1:
            return
        for at in range(count):
            if not 0 <= offsets[at] <= offsets[at + 1] <= len(data):
                raise DataError(f"The offsets of text {at} lie outside its buffer.")
        self.reserve(count, offsets[count] - offsets[0])
        with cython.nogil:
            for at in range(count):
                self.bounds[self.count + 1] = self._decode(
                    data, offsets[at], offsets[at + 1], self.bounds[self.count]
                )
                self.count += 1

    def _decode(
        self,
        data: cython.const[cython.uchar][::1],
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        size: cython.Py_ssize_t,
    ) -> cython.Py_ssize_t:
        """Decode `data[start:stop]` into `codes` from `size` on, and return the new size."""
        code: cython.uint
        missing: cython.int
        while start < stop:
            code = data[start]
            start += 1
            if code >= 128:
                missing = 0 if code < 0xC0 else 1 if code < 0xE0 else 2 if code < 0xF0 else 3
                code = code & (0x3F >> missing) if missing else REPLACEMENT
                while missing and start < stop and data[start] & 0xC0 == 0x80:
                    code = code << 6 | data[start] & 0x3F
                    start += 1
                    missing -= 1
                if missing or code > 0x10FFFF:
                    code = REPLACEMENT
                if not TRAITS[code]:
                    with cython.gil:
                        look_up(code)
                self._traits |= TRAITS[code]
            self.codes[size] = code
            size += 1
        return size

    def joined(self) -> str:
        return self._spelled(0, self.bounds[self.count])

    def _spelled(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> str:
        if cython.compiled and stop > start:
            return PyUnicode_FromKindAndData(4, cython.address(self.codes[start]), stop - start)
        return "".join([chr(self.codes[at]) for at in range(start, stop)])

    def is_stable(self) -> cython.bint:
        """Say whether the texts would be in NFC however they were cut and joined."""
        return not self._traits & UNSTABLE

    def composed(self) -> Texts:
        """Return these texts in NFC: themselves, or else a copy that knows each code's `origin`."""
        if self.is_stable() or is_normalized("NFC", whole := self.joined()):
            return self
        result: Texts = Texts()
        result.reserve(self.count, 3 * len(whole))  # The most that NFC can expand a text.
        result._origins = zeros("q", 3 * len(whole) + 1)
        text: cython.Py_ssize_t
        for text in range(self.count):
            result.count += 1
            result.bounds[result.count] = result.bounds[text]
            start: cython.Py_ssize_t = self.bounds[text]
            while start < self.bounds[text + 1]:
                stop: cython.Py_ssize_t = start + 1
                limit: cython.Py_ssize_t = min(self.bounds[text + 1], start + _LONGEST_CLUSTER)
                while stop < limit and TRAITS[self.codes[stop]] & FOLLOWS:
                    stop += 1
                result._add_cluster(whole[start:stop], start)
                start = stop
        result._origins[result.bounds[result.count]] = len(whole)
        return result

    def _add_cluster(self, typed: str, origin: cython.Py_ssize_t) -> cython.void:
        """Add a character with its marks to the last text. What is left apart keeps its place."""
        cluster: str = normalize("NFC", typed)
        size: cython.Py_ssize_t = self.bounds[self.count]
        at: cython.Py_ssize_t
        for at in range(len(cluster)):
            self.codes[size + at] = ord(cluster[at])
            if not TRAITS[self.codes[size + at]]:
                look_up(self.codes[size + at])
            self._origins[size + at] = origin + (
                max(at + len(typed) - len(cluster), 1) if at else 0
            )
        self.bounds[self.count] = size + len(cluster)

    def origin(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Return where a place in `codes` lies in the texts as they were typed."""
        return at if self._origins is None else self._origins[at]


class Tokens:
    """Tokens within sentences within texts.

    Token `t` is `texts.codes[starts[t]:stops[t]]`. Sentence `s` holds the tokens from
    `sentence_bounds[s]` up to `sentence_bounds[s + 1]`, and text `i` holds the sentences from
    `text_bounds[i]` up to `text_bounds[i + 1]`.
    """

    def __init__(self) -> None:
        self.texts = self._typed = Texts()
        self.starts = zeros("q", 64)
        self.stops = zeros("q", 64)
        self.sentence_bounds = zeros("q", 64)
        self.text_bounds = zeros("q", 64)
        self.clear()

    def clear(self) -> cython.void:
        self.texts = self._typed
        self.texts.clear()
        self.count = self.sentence_count = self.text_count = 0

    def compose(self) -> cython.void:
        """Put the texts in NFC. Any tokens so far must be whole texts, evenly spaced."""
        self.texts = self._typed.composed()
        token: cython.Py_ssize_t
        for token in range(self.count if self.texts is not self._typed else 0):
            text: cython.Py_ssize_t = token * (self.texts.count // self.count)
            self.starts[token] = self.texts.bounds[text]
            self.stops[token] = self.texts.bounds[text + 1]

    def restore(self) -> cython.void:
        """Undo `compose`, so that texts and offsets are as they were typed."""
        token: cython.Py_ssize_t
        for token in range(self.count if self.texts is not self._typed else 0):
            self.starts[token] = self.texts.origin(self.starts[token])
            self.stops[token] = self.texts.origin(self.stops[token])
        self.texts = self._typed

    def reserve(self, tokens: cython.Py_ssize_t) -> cython.void:
        """Make room for that many more tokens, and for one more sentence than that."""
        if self.count + tokens > len(self.starts):
            self.starts = grown(self.starts, self.count + tokens)
            self.stops = grown(self.stops, self.count + tokens)
        if self.sentence_count + tokens + 2 > len(self.sentence_bounds):
            self.sentence_bounds = grown(self.sentence_bounds, self.sentence_count + tokens + 2)

    def add(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        if self.count == self.starts.shape[0]:
            with cython.gil:
                self.reserve(1)
        self.starts[self.count], self.stops[self.count] = start, stop
        self.count += 1
        return 0

    def add_word(self, word: str) -> cython.int:
        """Add a token that is a text of its own."""
        self.texts.add(word)
        return self.add(
            self.texts.bounds[self.texts.count - 1], self.texts.bounds[self.texts.count]
        )

    def swap(self, other: Tokens) -> cython.void:
        """Exchange all but the texts."""
        self.starts, other.starts = other.starts, self.starts
        self.stops, other.stops = other.stops, self.stops
        self.sentence_bounds, other.sentence_bounds = other.sentence_bounds, self.sentence_bounds
        self.text_bounds, other.text_bounds = other.text_bounds, self.text_bounds
        self.count, other.count = other.count, self.count
        self.sentence_count, other.sentence_count = other.sentence_count, self.sentence_count
        self.text_count, other.text_count = other.text_count, self.text_count

    def close_sentence(self) -> cython.int:
        """Close the open sentence, which may be empty, with no room reserved."""
        if self.sentence_count + 2 > self.sentence_bounds.shape[0]:
            with cython.gil:
                self.reserve(0)
        self.end_sentence()
        return 0

    def end_sentence(self) -> cython.void:
        """Close the open sentence. The caller has reserved room."""
        self.sentence_count += 1
        self.sentence_bounds[self.sentence_count] = self.count

    def end_text(self) -> cython.int:
        if self.text_count + 2 > len(self.text_bounds):
            with cython.gil:
                self.text_bounds = grown(self.text_bounds, self.text_count + 2)
        self.text_count += 1
        self.text_bounds[self.text_count] = self.sentence_count
        return 0
