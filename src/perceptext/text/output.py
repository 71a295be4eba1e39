"""Build UTF-8 from code points, numbers and set phrases, without the GIL."""

from collections.abc import Sequence

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.text.texts import Texts

if cython.compiled:
    from cython.cimports.libc.string import memcpy

QUOTE = cython.declare(cython.uint, 0x22)
BACKSLASH = cython.declare(cython.uint, 0x5C)


class Output:
    """`is_stable` is that of the phrases."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self._bytes, self.size = zeros("B", 4096), 0
        self._bounds, texts = zeros("q", len(phrases) + 1), Texts()
        at: cython.Py_ssize_t
        for at, phrase in enumerate(phrases):
            texts.add(phrase)
            self.text(texts, texts.bounds[at], texts.bounds[at + 1], False)
            self._bounds[at + 1] = self.size
        self.is_stable = texts.is_stable()
        self._phrases = bytearray(self.take() + b" ")

    def take(self) -> bytes:
        """Return what was written, and start again."""
        size, self.size = self.size, 0
        return memoryview(self._bytes)[:size].tobytes()

    def phrase(self, number: cython.Py_ssize_t) -> cython.int:
        start: cython.Py_ssize_t = self._bounds[number]
        size: cython.Py_ssize_t = self._bounds[number + 1] - start
        self._reserve(size + 1)
        if cython.compiled:
            to = cython.address(self._bytes[self.size])
            memcpy(to, cython.address(self._phrases[start]), size)
        else:
            self._bytes[self.size : self.size + size] = self._phrases[start : start + size]
        self.size += size
        return 0

    def text(
        self, texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, in_json: cython.bint
    ) -> cython.int:
        self._reserve(6 * (stop - start))
        size: cython.Py_ssize_t = self.size
        at: cython.Py_ssize_t
        for at in range(start, stop):
            code: cython.uint = texts.codes[at]
            # U+0085, U+2028 and U+2029 are legal in JSON, but some readers end a line at them.
            if in_json and (code < 0x20 or code in (QUOTE, BACKSLASH, 0x85, 0x2028, 0x2029)):
                size = self._escape(code, size)
            elif code < 0x80:
                self._bytes[size] = code
                size += 1
            else:
                size = self._encode(code, size)
        self.size = size
        return 0

    def number(self, value: cython.ulonglong, least_digits: cython.int) -> cython.int:
        digits: cython.int = 1
        rest: cython.ulonglong = value
        while rest > 9 or digits < least_digits:
            rest //= 10
            digits += 1
        self._reserve(digits)
        self.size += digits
        back: cython.int
        for back in range(digits):
            self._bytes[self.size - 1 - back] = 0x30 + value % 10
            value //= 10
        return 0

    def _reserve(self, more: cython.Py_ssize_t) -> cython.int:
        if self.size + more > self._bytes.shape[0]:
            with cython.gil:
                self._bytes = grown(self._bytes, self.size + more)
        return 0

    def _escape(self, code: cython.uint, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
        self._bytes[size] = BACKSLASH
        if code in (QUOTE, BACKSLASH, 0x0A):
            self._bytes[size + 1] = 0x6E if code == 0x0A else code  # n
            return size + 2
        self._bytes[size + 1] = 0x75  # u
        place: cython.int
        for place in range(4):
            digit: cython.uint = code >> 12 - 4 * place & 15
            self._bytes[size + 2 + place] = digit + (0x30 if digit < 10 else 0x57)
        return size + 6

    def _encode(self, code: cython.uint, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Write a character outside ASCII. A lone surrogate has no UTF-8, so it is replaced."""
        if 0xD800 <= code <= 0xDFFF:
            code = 0xFFFD
        more: cython.int = 1 if code < 0x800 else 2 if code < 0x10000 else 3
        self._bytes[size] = 0xFF80 >> more & 0xFF | code >> 6 * more
        place: cython.int
        for place in range(more):
            self._bytes[size + more - place] = 0x80 | code >> 6 * place & 0x3F
        return size + more + 1
