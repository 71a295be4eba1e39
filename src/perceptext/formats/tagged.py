"""Read tagged sentences from CoNLL-U, column files and word/TAG text."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from operator import countOf, itemgetter
from typing import Any, Protocol, TypeAlias

from perceptext.engine.files import StrPath
from perceptext.errors import DataError
from perceptext.formats import columns, conllu, opening
from perceptext.formats.encoding import Notify
from perceptext.formats.lines import Passage, whole_lines, whole_sentences, with_opening
from perceptext.text import NOT_GIVEN

Sentence: TypeAlias = list[tuple[str, ...]]

FORMATS = ("conllu", "columns", "slash")
_SAMPLE_LINES = 1000


class TaggerLike(Protocol):
    """A tagger, as far as choosing the columns to read for it goes."""

    @property
    def tags(self) -> Collection[str]: ...
    @property
    def columns(self) -> int: ...


def read_tagged(
    path: StrPath,
    *,
    format: str | None = None,
    tag_column: str | int | None = None,
    encoding: str | None = None,
    notify: Notify | None = None,
    model: TaggerLike | None = None,
) -> Iterator[Sentence]:
    """Yield each sentence as `[(word, *extra_columns, tag), ...]`.

    `tag_column` counts from 1, or names a column of CoNLL-U. Without it, the tags come from the
    column that fits the `model`, or else from UPOS or the last column.
    """
    name = opening.name_of(path)
    chunks = opening.read_chunks(path, encoding, notify, stalls=False)
    start, passages = with_opening(whole_lines(chunks, name))
    reader = _Reader(name, start, None if tag_column is None else str(tag_column), model, notify)
    format = format or _format_of(start, name)
    if format not in FORMATS:
        raise DataError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    found = False
    for sentences in getattr(reader, format)(filter(None, passages)):
        found = found or bool(sentences)
        yield from sentences
    if not found:
        raise DataError(f"{name} has no sentences. Name a file of tagged words.")


def column_rows(passage: Passage, name: str) -> list[Sentence]:
    """Return the fields of each word in whole sentences of a column file."""
    separator, width, _ = _layout(passage)
    return columns.column_sentences(passage, name, separator, width)


def with_new_column(passage: Passage, name: str, answer: Callable[[list[Sentence]], Any]) -> str:
    """Return whole sentences of a column file, with every line kept and each word's extended.

    `answer(sentences)` gives the fields to add for each word in turn.
    """
    separator, width, _ = _layout(passage)
    numbers: list[int] = []
    sentences = columns.column_sentences(passage, name, separator, width, numbers)
    lines = passage.text.split("\n")
    for number, fields in zip(numbers, answer(sentences), strict=True):
        end = "\r" if lines[number].endswith("\r") else ""
        lines[number] = separator.join([lines[number].rstrip("\r \t"), *fields]) + end
    return "\n".join(lines)


def _layout(start: Passage) -> tuple[str, int, list[list[str]]]:
    """Return the separator of a column file, its width, and its first rows of that width."""
    lines = [line for line in start.lines()[:_SAMPLE_LINES] if line.strip()]
    lines = [line for line in lines if not columns.is_remark(line)]
    separator = "\t" if 2 * sum("\t" in line.strip() for line in lines) >= len(lines) else " "
    rows = [columns.split_fields(line, separator) for line in lines]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 2
    return separator, width, [row for row in rows if len(row) == width]


def _format_of(start: Passage, name: str) -> str:
    if conllu.looks_like_conllu(start.text) or ".conllu" in name[-12:].lower():
        return "conllu"
    tokens = start.text[:20_000].split()
    slashed = sum("/" in token[1:] for token in tokens)
    return "slash" if slashed > 0.6 * len(tokens) else "columns"


class _Reader:
    """Has a method for each format, which yields the sentences in batches."""

    def __init__(
        self,
        name: str,
        start: Passage,
        asked: str | None,
        model: TaggerLike | None,
        notify: Notify | None,
    ) -> None:
        self._name, self._start, self._asked, self._model = name, start, asked, model
        self._notify = notify or (lambda _: None)
        self._warn = notify or warnings.warn

    def slash(self, passages: Iterable[Passage]) -> Iterator[list[Sentence]]:
        self._tag_column([], [1], 2)
        self._check_extra_columns(0)
        for passage in passages:
            yield list(map(columns.as_bio, columns.slashed_sentences(passage, self._name)))

    def conllu(self, passages: Iterable[Passage]) -> Iterator[list[Sentence]]:
        lines = self._start.lines()[:_SAMPLE_LINES]
        rows = [line.split("\t") for line in lines if line.count("\t") == 9]
        column = self._tag_column(rows, [3, 4, 5, 7], 10, conllu.COLUMNS)
        title = conllu.COLUMNS[column].upper()
        self._check_extra_columns(0)
        self._notify(f"{self._name}: tags from the {title} column.")
        batches = (
            conllu.Conllu(passage, self._name).tagged(column)
            for passage in filter(None, whole_sentences(passages, self._name))
        )
        return self._where_given(batches, title) if title in ("UPOS", "XPOS") else batches

    def _where_given(
        self, batches: Iterable[list[Sentence]], title: str
    ) -> Iterator[list[Sentence]]:
        """Read the tag `_` as `NOT_GIVEN`, and skip a sentence that has no other."""
        tagged = untagged = gaps = 0
        for sentences in batches:
            kept = []
            for sentence in sentences:
                missing = countOf(map(itemgetter(1), sentence), "_")
                if missing < len(sentence):
                    gaps += missing
                    kept.append(_with_gaps(sentence) if missing else sentence)
            tagged, untagged = tagged + len(kept), untagged + len(sentences) - len(kept)
            yield kept
        if untagged and not tagged:
            raise DataError(
                f"{self._name} has no tags: its {title} column is _ throughout. "
                "Choose another with --tag-column, or name a tagged file."
            )
        if untagged:
            self._warn(f"{self._name}: skipped the sentences with no {title} tags ({untagged:,}).")
        if gaps:
            self._warn(f"{self._name}: words with no {title} tag count only as context ({gaps:,}).")

    def columns(self, passages: Iterable[Passage]) -> Iterator[list[Sentence]]:
        separator, width, rows = _layout(self._start)
        headed = any(map(columns.is_header, rows[:1]))
        wanted = self._wanted(rows[headed:], width)
        if headed:
            self._warn(f"{self._name}: took the first line for the names of the columns.")
        for passage in filter(None, whole_sentences(passages, self._name)):
            sentences = columns.column_sentences(passage, self._name, separator, width)
            if headed and sentences:
                sentences, headed = list(filter(None, [sentences[0][1:], *sentences[1:]])), False
            if wanted != list(range(width)):
                sentences = [list(map(itemgetter(*wanted), each)) for each in sentences]
            yield list(map(columns.as_bio, sentences))

    def _wanted(self, rows: list[list[str]], width: int) -> list[int]:
        """Choose the columns of the word, of the extra input and of the tag."""
        if width < 2:
            raise DataError(
                f"{self._name} has no tags. Give CoNLL-U, word/TAG text, or a word and its tag "
                "on each line, separated by a tab or a space."
            )
        tag_first = (
            self._asked is None
            and len(rows) > 2
            and _is_bio(rows, 0)
            and not _is_bio(rows, width - 1)
        )
        if width == 2 and (tag_first or self._asked == "1"):
            self._check_extra_columns(0)
            self._notify(f"{self._name}: tags from column 1, words from column 2.")
            return [1, 0]
        word = int(width > 2 and len(rows) > 1 and all(row[0].isdecimal() for row in rows))
        tag = self._tag_column(rows, list(range(width - 1, word, -1)), width, first=word + 1)
        extra = list(range(word + 1, tag))
        self._check_extra_columns(len(extra))
        extra = extra[: self._model.columns] if self._model else extra
        more = "".join(f"extra input from column {at + 1}, " for at in extra)
        self._notify(
            f"{self._name}: words from column {word + 1}, {more}tags from column {tag + 1}."
        )
        return [word, *extra, tag]

    def _tag_column(
        self,
        rows: list[list[str]],
        likely: list[int],
        width: int,
        names: tuple[str, ...] = (),
        first: int = 1,
    ) -> int:
        """Return the column that was asked for, or the one that fits, or the first `likely`."""
        if self._asked is None:
            tags = set(self._model.tags) - {"_"} if self._model else set()
            given = {at: [row[at] for row in rows if row[at] != "_"] for at in likely}
            found = {at: [tag for tag in given[at] if tag in tags] for at in likely}
            fitting = [at for at in likely if 2 * len(found[at]) > len(given[at])]
            return max(fitting or likely[:1], key=lambda at: (len(set(found[at])), len(found[at])))
        allowed = range(2 if names else first, width - bool(names))
        for at in allowed:
            if self._asked.lower() in (str(at + 1), *names[at : at + 1]):
                return at
        choices = ", ".join(names[at] if names else str(at + 1) for at in allowed)
        raise DataError(
            f"{self._name} has no tags in column {self._asked!r}. "
            f"Give --tag-column one of: {choices}."
        )

    def _check_extra_columns(self, found: int) -> None:
        if self._model and self._model.columns > found:
            raise DataError(
                f"The model reads extra columns between the word and the tag: {self._model.columns}"
                f", and {self._name} has {found}. Give it the columns that it learned from."
            )


def _with_gaps(sentence: Sentence) -> Sentence:
    sentence[:] = [(word, NOT_GIVEN if tag == "_" else tag) for word, tag in sentence]
    return sentence


def _is_bio(rows: list[list[str]], column: int) -> bool:
    return all(row[column] == "O" or row[column].startswith(("B-", "I-")) for row in rows)
