"""Read a file of a word a line, in columns that tabs or spaces separate, and add a column."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Any

from perceptext.formats import columns
from perceptext.formats.cells import column_of
from perceptext.formats.lines import Passage, whole_sentences
from perceptext.formats.names import SENTENCES, TAGS, WORDS, first_named
from perceptext.formats.schemes import Sentence, Tagged
from perceptext.formats.table import Batch, Table

_SAMPLE_LINES = 1000
_ROLE_LINES = 3000  # More, so that a sparse column is not taken for a constant one.
_BREAK = re.compile(r"\n[ \t\r]*\n")
_ONE_SENTENCE = 200  # The most lines that one blank line at the end makes a sentence of.


class ColumnFile:
    """Either its `table` or its `sentences` may be read."""

    def __init__(
        self, name: str, start: Passage, passages: Iterable[Passage | None], header: bool | None
    ) -> None:
        self._name, self._passages = name, passages
        self._separator, self._width, rows = layout(start, _ROLE_LINES)
        self.headed = bool(rows) and (_has_header(rows) if header is None else header)
        names = rows[0] if self.headed else [""] * self._width
        sample = [column_of(rows[self.headed :], at) for at in range(self._width)]
        self.table = Table(name, "columns", names, sample, self._batches(), self._separator)

    def sentences(self, fields: list[int]) -> Iterator[Tagged]:
        """Yield what lies between blank lines, with only those fields of each word."""
        headed = self.headed
        for passage in filter(None, whole_sentences(self._passages, self._name)):
            sentences = self._parsed(passage)
            lines = partial(self._lines, passage, headed)
            if headed and sentences:
                sentences[0], headed = sentences[0][1:], False
            if fields != list(range(self._width)):
                sentences = [list(map(itemgetter(*fields), each)) for each in sentences]
            yield Tagged(sentences, lines)

    def _batches(self) -> Iterator[Batch | None]:
        headed = self.headed
        for passage in filter(None, self._passages):
            if rows := list(map(list, chain.from_iterable(self._parsed(passage)))):
                yield Batch(partial(column_of, rows[headed:]), self._lines(passage, headed))
                headed = False

    def _parsed(self, passage: Passage, numbers: list[int] | None = None) -> list[Sentence]:
        return columns.column_sentences(passage, self._name, self._separator, self._width, numbers)

    def _lines(self, passage: Passage, headed: bool) -> list[int]:
        numbers: list[int] = []
        self._parsed(passage, numbers)
        return [passage.line + number for number in numbers[headed:]]


def has_breaks(start: Passage) -> bool:
    """Say whether blank lines end the sentences."""
    text = start.text.lstrip()
    return _BREAK.search(text if text.count("\n") < _ONE_SENTENCE else text.rstrip()) is not None


def _has_header(rows: list[list[str]]) -> bool:
    """Names in any language show above a column of numbers."""
    numbered = len(rows) > 3 and len(rows[0]) > 2 and all(row[0].isdecimal() for row in rows[1:])
    return is_header(rows[0]) or (numbered and not rows[0][0].isdecimal())


def is_header(row: list[str]) -> bool:
    return all(
        first_named(row, range(len(row)), names) is not None for names in (WORDS, TAGS + SENTENCES)
    )


def column_rows(passage: Passage, name: str) -> list[Sentence]:
    """Return the fields of each word in whole sentences of a column file."""
    separator, width, _ = layout(passage)
    return columns.column_sentences(passage, name, separator, width)


def with_new_column(passage: Passage, name: str, answer: Callable[[list[Sentence]], Any]) -> str:
    """Return whole sentences of a column file, with every line kept and each word's extended.

    `answer(sentences)` gives the fields to add for each word in turn.
    """
    separator, width, _ = layout(passage)
    numbers: list[int] = []
    sentences = columns.column_sentences(passage, name, separator, width, numbers)
    lines = passage.text.split("\n")
    for number, fields in zip(numbers, answer(sentences), strict=True):
        end = "\r" if lines[number].endswith("\r") else ""
        lines[number] = separator.join([lines[number].rstrip("\r \t"), *fields]) + end
    return "\n".join(lines)


def layout(start: Passage, most: int = _SAMPLE_LINES) -> tuple[str, int, list[list[str]]]:
    """Return the separator of a column file, its width, and its first rows of that width."""
    lines = [line for line in start.lines()[:most] if line.strip()]
    lines = [line for line in lines if not columns.is_remark(line)]
    separator = "\t" if 2 * sum("\t" in line.strip() for line in lines) >= len(lines) else " "
    rows = [columns.split_fields(line, separator) for line in lines]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 2
    return separator, width, [row for row in rows if len(row) == width]
