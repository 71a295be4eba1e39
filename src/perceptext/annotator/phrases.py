"""Trim noun phrases, which are chosen a word at a time, to words that can start and end one."""

import cython

from perceptext.text.texts import Tokens

_NO_START = ("PUNCT", "CCONJ", "SCONJ", "PART", "AUX")
_ENDS = ("NOUN", "PROPN", "PRON", "NUM", "SYM", "X", "ADJ")


@cython.final
@cython.cclass
class Trimmer:
    """For words with these `universal` tags, and these `tags` of one kind of span."""

    _starts: cython.uchar[::1]
    _ends: cython.uchar[::1]
    _outside: cython.int
    _first: cython.int
    _inner: cython.int

    def __init__(self, universal: tuple[str, ...], tags: tuple[str, ...]) -> None:
        self._starts = bytearray([tag not in _NO_START for tag in universal])
        self._ends = bytearray([tag in _ENDS for tag in universal])
        self._outside, self._first, self._inner = map(tags.index, ("O", "B-NP", "I-NP"))

    def trim(self, words: Tokens, kinds: cython.int[::1], labels: cython.int[::1]) -> None:
        sentence: cython.Py_ssize_t
        word: cython.Py_ssize_t
        with cython.nogil:
            for sentence in range(words.sentence_count):
                first: cython.Py_ssize_t = words.sentence_bounds[sentence]
                stop: cython.Py_ssize_t = words.sentence_bounds[sentence + 1]
                for word in range(stop - 1, first - 1, -1):
                    last: cython.bint = word + 1 == stop or labels[word + 1] != self._inner
                    if last and not self._ends[kinds[word]]:
                        labels[word] = self._outside
                opening: cython.bint = True
                for word in range(first, stop):
                    if labels[word] == self._first or (opening and labels[word] == self._inner):
                        labels[word] = self._first if self._starts[kinds[word]] else self._outside
                    opening = labels[word] == self._outside
