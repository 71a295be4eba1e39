"""Read tagged sentences from CoNLL-U, column files, word/TAG text and tools' exports."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import countOf, itemgetter

from perceptext.engine.files import StrPath
from perceptext.errors import DataError
from perceptext.formats import columns, conllu
from perceptext.formats.columnfiles import ColumnFile, has_breaks
from perceptext.formats.columnfiles import column_rows as column_rows
from perceptext.formats.columnfiles import with_new_column as with_new_column
from perceptext.formats.encoding import Notify
from perceptext.formats.exports import Exports
from perceptext.formats.findings import Findings
from perceptext.formats.lines import Passage, whole_sentences
from perceptext.formats.opening import name_of
from perceptext.formats.request import Request, TaggerLike
from perceptext.formats.schemes import Sentence as Sentence
from perceptext.formats.schemes import Tagged, in_bio, with_names
from perceptext.formats.shapes import format_of
from perceptext.formats.sources import Text, open_sources
from perceptext.formats.table import SAMPLE_ROWS, Hints, Table
from perceptext.formats.wordroles import announce, fitting, not_tagged, unnamed_numbers, word_roles
from perceptext.formats.wordrows import read_word_rows
from perceptext.text import NOT_GIVEN

FORMATS = ("conllu", "columns", "slash", "table")
_tag_of = itemgetter(-1)


def read_tagged(
    path: StrPath,
    *,
    format: str | None = None,
    text_column: str | int | None = None,
    tag_column: str | int | None = None,
    sentence_column: str | int | None = None,
    extra_columns: Iterable[str | int] | None = None,
    tag_names: Sequence[str] = (),
    tokenizer: str | None = None,
    encoding: str | None = None,
    notify: Notify | None = None,
    model: TaggerLike | None = None,
) -> Iterator[Sentence]:
    """Yield each sentence as `[(word, *extra_columns, tag), ...]`.

    A column goes by its name, or by a number from 1. Without `tag_column`, the tags come from the
    one that fits the `model`. Texts with offsets are split by that model's rules, or else by the
    `tokenizer`, which should be the one that training gets.
    """
    text, tag, sentence = (
        None if each is None else str(each) for each in (text_column, tag_column, sentence_column)
    )
    extra = None if extra_columns is None else list(map(str, extra_columns))
    request = Request(
        format, text, tag, sentence, extra, tag_names, (), Hints(encoding=encoding), model
    )
    return TaggedFiles(request, notify, tokenizer).read([path])


class TaggedFiles:
    """Without `notify`, what was mended or skipped gives a warning."""

    def __init__(self, request: Request, notify: Notify | None, tokenizer: str | None) -> None:
        self._request = request
        self._notify, self._warn = notify or (lambda _: None), notify or warnings.warn
        self.exports = Exports(request, self._notify, tokenizer)

    def read(self, paths: Iterable[StrPath]) -> Iterator[Sentence]:
        if self._request.format not in (None, *FORMATS):
            raise DataError(
                f"There is no format {self._request.format!r}. Choose from {', '.join(FORMATS)}."
            )
        for path in paths:
            found, reasons = False, ""
            for source in open_sources(path, self._request.hints, self._notify, live=False):
                findings = Findings(source.name, "line", self._warn)
                for sentences in self._sentences(source, findings):
                    found = found or bool(sentences)
                    yield from sentences
                if found:
                    findings.report()
                elif findings.counts:
                    reasons = ": " + findings.describe(findings.counts.most_common(1)[0][0])
            if not found:
                raise DataError(
                    f"{name_of(path)} has no sentences{reasons}. Name a file of tagged words."
                )

    def _sentences(self, source: Table | Text, findings: Findings) -> Iterator[list[Sentence]]:
        """Read one format, and take the steps that all share."""
        if isinstance(source, Table):
            format, batches = "table", self.exports.read(source, findings)
        else:
            format = self._request.format or format_of(source)
            batches = self._text(source, format, findings)
        if self._request.tag_names:
            batches = with_names(batches, self._request.tag_names, findings)
        known = [*self._request.known, *self._request.keeps]
        for batch in in_bio(batches, known, findings, mends=True):
            if format == "table" and (count := countOf(batch.tags(), "")):
                findings.add("read an empty tag as not given", batch.line_of(""), count=count)
                batch.retag({"": NOT_GIVEN})
            yield [
                columns.as_bio(sentence)
                for sentence in batch.sentences
                if sentence and (sentence[0][-1] != NOT_GIVEN or _has_tag(sentence))
            ]

    def _text(self, source: Text, format: str, findings: Findings) -> Iterator[Tagged]:
        if format == "fasttext":
            raise not_tagged(source.name, "has fastText's labels, not tags")
        if format == "table":
            return self.exports.read(self.exports.table_in(source), findings)
        if format == "columns":
            return self._columns(source, findings)
        self._request.check_extra_columns(source.name, 0)
        if self._request.text_column or self._request.sentence_column:
            raise DataError(
                f"{source.name} has the format {format}, which marks its own words and sentences. "
                "Leave out --text-column and --sentence-column."
            )
        return self._conllu(source) if format == "conllu" else self._slash(source)

    def _slash(self, text: Text) -> Iterator[Tagged]:
        _asked_column(text.name, self._request.tag_column or "2", {1: "2"})
        for passage in filter(None, text.passages):
            sentences = columns.slashed_sentences(passage, text.name)
            yield Tagged(sentences, partial(_slash_lines, passage))

    def _conllu(self, text: Text) -> Iterator[Tagged]:
        if self._request.tag_column:
            names = dict(list(enumerate(conllu.COLUMNS))[2:9])
            column = _asked_column(text.name, self._request.tag_column, names)
        else:
            lines = text.start.lines()[:SAMPLE_ROWS]
            rows = [line.split("\t") for line in lines if line.count("\t") == 9]
            likely = {at: [row[at] for row in rows] for at in (3, 4, 5, 7)}
            column = fitting(likely, self._request.known) or 3
        title = conllu.COLUMNS[column].upper()
        self._notify(f"{text.name}: tags from the {title} column.")
        batches = (
            Tagged(
                conllu.Conllu(passage, text.name).tagged(column), partial(_conllu_lines, passage)
            )
            for passage in filter(None, whole_sentences(text.passages, text.name))
        )
        return self._where_given(batches, text.name, title) if column in (3, 4) else batches

    def _where_given(self, batches: Iterable[Tagged], name: str, title: str) -> Iterator[Tagged]:
        """Read the tag `_` as `NOT_GIVEN`."""
        tagged = untagged = gaps = 0
        for batch in batches:
            for sentence in batch.sentences:
                if missing := countOf(map(_tag_of, sentence), "_"):
                    sentence[:] = [(word, NOT_GIVEN if t == "_" else t) for word, t in sentence]
                if missing < len(sentence):
                    tagged, gaps = tagged + 1, gaps + missing
                else:
                    untagged += 1
            yield batch
        if untagged and not tagged:
            raise DataError(
                f"{name} has no tags: its {title} column is _ throughout. "
                "Choose another with --tag-column, or name a tagged file."
            )
        if untagged:
            self._warn(f"{name}: skipped the sentences with no {title} tags ({untagged:,}).")
        if gaps:
            self._warn(f"{name}: words with no {title} tag count only as context ({gaps:,}).")

    def _columns(self, text: Text, findings: Findings) -> Iterator[Tagged]:
        file = ColumnFile(text.name, text.start, text.passages, self._request.hints.header)
        if not file.table.sample[0]:
            return iter(())
        roles = word_roles(file.table, self._request)
        if file.headed:
            self._warn(f"{text.name}: took the first line for the names of the columns.")
        if fault := unnamed_numbers(file.table, roles.tag, self._request):
            self._warn(f"{text.name}: {fault}")
        if not has_breaks(text.start) or self._request.sentence_column:
            return read_word_rows(file.table, roles, findings, self._notify)
        announce(file.table, roles, self._notify)
        return file.sentences(roles.fields)


def _has_tag(sentence: Sentence) -> bool:
    return countOf(map(_tag_of, sentence), NOT_GIVEN) < len(sentence)


def _asked_column(name: str, asked: str, choices: dict[int, str]) -> int:
    for at, choice in choices.items():
        if asked.lower() in (str(at + 1), choice):
            return at
    raise DataError(
        f"{name} has no tags in column {asked!r}. "
        f"Give --tag-column one of: {', '.join(choices.values())}."
    )


def _slash_lines(passage: Passage) -> Iterator[int]:
    for number, line in enumerate(passage.lines(), passage.line):
        yield from [number] * len(columns.split_fields(line.replace("\t", " "), " "))


def _conllu_lines(passage: Passage) -> Iterator[int]:
    numbered = enumerate(passage.lines(), passage.line)
    return (number for number, line in numbered if line.partition("\t")[0].isdecimal())
