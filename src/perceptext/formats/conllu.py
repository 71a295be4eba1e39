"""Read the words and tags of CoNLL-U, and write it back with some columns changed.

Fields are split at tabs only. Comments, ranges (`3-4`) and empty nodes (`5.1`) are not words.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.errors import DataError
from perceptext.formats.lines import Passage, whole_lines, whole_sentences
from perceptext.text.spacing import Spaced, Spacing, spaces_in

if not cython.compiled:
    from perceptext.formats.lines import count, find

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_NO_SPACE = "SpaceAfter=No"
_TEXT = re.compile(r"^# *text *= *(.*)", re.MULTILINE)
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def looks_like_conllu(text: str) -> bool:
    """Say whether `text`, the start of a file, opens with a CoNLL-U word line."""
    for line in text.replace("\r", "\n").split("\n"):
        if line.strip() and not line.startswith("#"):
            return line.count("\t") >= 9 and line[0] in "0123456789"
    return text.lstrip().startswith(("# sent_id =", "# newdoc", "# global.columns ="))


def as_field(tag: str) -> str:
    """Only forms and lemmas may hold a space."""
    return "_".join(tag.split()) or "_"


def read_batches(chunks: Iterable[str | None], name: str) -> Iterator[Conllu | None]:
    """Cut the text of the file `name` into batches of whole sentences. Stalls pass through."""
    for passage in whole_sentences(whole_lines(chunks, name), name):
        yield None if passage is None else Conllu(passage, name)


@cython.final
@cython.cclass
class Conllu:
    """Whole sentences. A `column` is an index into `COLUMNS`."""

    _text: str
    _name: str
    _first_line: cython.Py_ssize_t
    _starts: cython.longlong[::1]  # Of each word's line.
    _count: cython.Py_ssize_t
    _bounds: list  # type: ignore[type-arg]  # The count of words at the end of each sentence.
    _ranges: list  # type: ignore[type-arg]  # The first word of each, and the start of its line.

    def __init__(self, passage: Passage, name: str) -> None:
        self._text, self._first_line = passage
        self._name = name
        self._starts = zeros("q", 1024)
        self._count = 0
        self._bounds, self._ranges = [], []
        self._find_words()

    def words(self) -> list[list[str]]:
        """Return the words of each sentence."""
        return self._by_sentence(self._column(1))

    def tagged(self, *columns: int) -> list[Any]:
        """Return each sentence as `Spaced` tuples of a word and these columns."""
        cells = [self._column(column) for column in (1, *columns)]
        sentences = list(map(Spaced, self._by_sentence(list(zip(*cells, strict=True)))))
        for sentence, spacing in zip(sentences, self._spacings(), strict=True):
            sentence.spacing = spacing
        return sentences

    def filled(self, columns: dict[int, list[str]]) -> str:
        """Return the text with new values in some columns: one for each word."""
        text: str = self._text
        ordered = sorted(columns.items())
        parts = []
        done: cython.Py_ssize_t = 0
        start: cython.Py_ssize_t
        word: cython.Py_ssize_t
        for word in range(self._count):
            for column, values in ordered:
                start = self._field_start(word, column)
                parts.append(text[done:start])
                value: str = values[word]
                parts.append(
                    as_field(value) if not value or (column > 2 and " " in value) else value
                )
                done = _field_stop(text, start)
        parts.append(text[done:])
        return "".join(parts)

    @cython.cfunc
    def _column(self, column: cython.int) -> list:  # type: ignore[type-arg]
        return [self._field(word, column) for word in range(self._count)]

    def _spacings(self) -> list[Spacing]:
        """`SpaceAfter=No` sits on the line of a range, and speaks of its last word.

        A sentence that never says so may show it in its text.
        """
        spaces = bytearray([_NO_SPACE not in misc for misc in self._column(9)])
        bounds = [0, *self._bounds]
        fused: list[list[tuple[int, int, str]]] = [[] for _ in self._bounds]
        done = 0
        for first, start in self._ranges:
            fields = self._text[start : find(self._text, "\n", start, len(self._text))].split("\t")
            sentence, ends = bisect_right(bounds, first) - 1, _RANGE.fullmatch(fields[0])
            stop = first + int(ends[2]) - int(ends[1]) + 1 if ends else 0
            if done <= first < min(stop - 1, self._count) and stop <= bounds[sentence + 1]:
                fused[sentence].append(
                    (first - bounds[sentence], stop - bounds[sentence], fields[1])
                )
                spaces[stop - 1] &= _NO_SPACE not in fields[9]
                done = stop
        for first, stop, ranges in zip(bounds, self._bounds, fused, strict=False):
            if 0 not in spaces[first:stop] and (typed := self._typed(first)):
                words = [self._field(word, 1) for word in range(first, stop)]
                spaces[first:stop] = spaces_in(typed, words, ranges)
        return [
            (bytes(spaces[a:b]), each)
            for a, b, each in zip(bounds, self._bounds, fused, strict=False)
        ]

    def _typed(self, first: cython.Py_ssize_t) -> str:
        """Return the comment that has the text of the sentence with this first word, if any."""
        before: cython.Py_ssize_t = self._starts[first - 1] if first else 0
        found = _TEXT.search(self._text, before, self._starts[first])
        return found[1] if found else ""

    @cython.cfunc
    def _by_sentence(self, items: list) -> list:  # type: ignore[type-arg]
        return [items[a:b] for a, b in zip([0, *self._bounds], self._bounds, strict=False)]

    @cython.cfunc
    def _field(self, word: cython.Py_ssize_t, column: cython.int) -> str:
        start: cython.Py_ssize_t = self._field_start(word, column)
        return self._text[start : _field_stop(self._text, start)]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _field_start(self, word: cython.Py_ssize_t, column: cython.int) -> cython.Py_ssize_t:
        text: str = self._text
        at: cython.Py_ssize_t = self._starts[word]
        while column > 0 and at < len(text):
            column -= text[at] == "\t"
            at += 1
        return at

    @cython.cfunc
    def _find_words(self) -> cython.void:
        text: str = self._text
        length: cython.Py_ssize_t = len(text)
        start: cython.Py_ssize_t = 0
        closed: cython.Py_ssize_t = 0
        stop: cython.Py_ssize_t
        while start <= length:
            stop = find(text, "\n", start, length)
            if count(text, "\t", start, stop) == 9 and "0" <= text[start] <= "9":
                self._add_if_word(start)
            elif stop == start or text[start] != "#":
                if text[start:stop].strip():
                    raise self._bad_line(start, stop)
                if self._count > closed:
                    closed = self._count
                    self._bounds.append(closed)
            start = stop + 1
        if self._count > closed:
            self._bounds.append(self._count)

    @cython.cfunc
    def _add_if_word(self, start: cython.Py_ssize_t) -> cython.void:
        """The caller ensures that the line has a tab."""
        text: str = self._text
        at: cython.Py_ssize_t = start
        while "0" <= text[at] <= "9":
            at += 1
        if text[at] == "-":
            self._ranges.append((self._count, start))
        if text[at] == "-" or text[at] == ".":
            return
        if self._count == len(self._starts):
            self._starts = grown(self._starts, self._count + 1)
        self._starts[self._count] = start
        self._count += 1

    def _bad_line(self, start: int, stop: int) -> DataError:
        line = self._first_line + self._text.count("\n", 0, start)
        fields = self._text.count("\t", start, stop) + 1
        found = f"this has {fields}" if fields != 10 else "this has no number first"
        return DataError(
            f"{self._name}, line {line}: a CoNLL-U line has a number and nine more fields, "
            f"separated by tabs, but {found}. Mend the line."
        )


@cython.cfunc
@cython.exceptval(-1, check=False)
def _field_stop(text: str, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while at < len(text) and text[at] != "\t" and text[at] != "\n":
        at += 1
    return at
