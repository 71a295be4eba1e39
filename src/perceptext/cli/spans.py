"""List the chunks or entities in the inputs of `tag --spans`, a row each."""

import argparse
import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TypeAlias

from perceptext.cli.sources import Source
from perceptext.engine.pool import ordered_map
from perceptext.errors import DataError
from perceptext.evaluation.spans import is_bio
from perceptext.formats import conllu, writers
from perceptext.formats.lines import Passage
from perceptext.formats.table import Batch, Table
from perceptext.tagger.model import Tagger
from perceptext.tagger.results import Span

Columns: TypeAlias = list[list[Any]]  # A `Span`'s fields, and with --lines its line.
Found: TypeAlias = list[tuple[int, list[Span]]]  # The length and the spans of each sentence.

_FORMAT_OF_SUFFIX = {".csv": "csv", ".tsv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_LINE_END = re.compile(r"\r\n?|\n")
_TEXTS = Table("the spans", "lines", ["text"], [[]], iter(()))


def listed(tagger: Tagger, sources: Iterable[Source], args: argparse.Namespace) -> Iterator[str]:
    """Return the rows, in the format that --format or the name after -o calls for."""
    if not is_bio(tagger.tags):
        raise DataError(
            f"The tags of {args.model} are not O, B-X and I-X, so it finds no spans. "
            "For English names, write -m english-entities."
        )
    batches = chain.from_iterable(map(_Search(tagger, args).columns, sources))
    batches = chain([*islice(batches, 1)], batches)  # So that an error comes before the header.
    added: writers.Added = {"label": str, "start": int, "end": int}
    added |= {"line": int} if args.lines else {}
    suffix = os.path.splitext(args.output)[1].lower()
    format = args.format or _FORMAT_OF_SUFFIX.get(suffix, "text")
    if format == "text":
        rows = ((_TEXTS, _batch(texts), [_on_one_line(texts), *rest]) for texts, *rest in batches)
        return writers.as_lines({"text": str, **added}, rows)
    rows = ((_TEXTS, _batch(texts), rest) for texts, *rest in batches)
    if format == "jsonl":
        return writers.as_jsonl(added, rows)
    return writers.as_csv(_TEXTS, added, rows, "\t" if suffix == ".tsv" else ",")


def _batch(texts: list[str]) -> Batch:
    return Batch([texts].__getitem__, range(len(texts)))


def _on_one_line(texts: list[str]) -> list[str]:
    return [" ".join(text.split()) for text in texts]


class _Search:
    """Offsets count characters of raw text, or else words. They and lines run on over inputs."""

    def __init__(self, tagger: Tagger, args: argparse.Namespace) -> None:
        self._tagger, self._threads, self._by_line = tagger, args.threads, args.lines
        self._characters, self._words, self._line = 0, 0, 1

    def columns(self, source: Source) -> Iterator[Columns]:
        if source.format == "raw":
            return self._of_text(source)
        if source.format == "conllu":
            batches = conllu.read_batches(source.chunks, source.name)
            found = ordered_map(lambda batch: self._find(batch.words()), batches, self._threads)
        else:
            work = partial(self._find_in_columns, source.name)
            found = ordered_map(work, source.passages(), self._threads)
        return map(self._of_sentences, found)

    def _of_text(self, source: Source) -> Iterator[Columns]:
        def work(piece: tuple[int, str]) -> tuple[str, list[Span]]:
            return piece[1], self._tagger.piece_spans(piece, self._by_line)

        pieces = self._tagger.pieces(source.chunks, self._characters, self._by_line)
        text = "\n"
        for text, spans in ordered_map(work, pieces, self._threads):
            yield _columns(spans) + ([self._lines(text, spans)] if self._by_line else [])
            self._characters += len(text)
        self._line += not text.endswith(("\n", "\r"))

    def _lines(self, piece: str, spans: list[Span]) -> list[int]:
        """Return each span's line, and count on to the end of the piece."""
        lines, done = [], 0
        for start in [*(span.start - self._characters for span in spans), len(piece)]:
            self._line += len(_LINE_END.findall(piece, done, start))
            lines.append(self._line)
            done = start
        return lines[:-1]

    def _find(self, sentences: list[list[Any]]) -> Found:
        return [(len(words), self._tagger.spans(words)) for words in sentences]

    def _find_in_columns(self, name: str, passage: Passage) -> Found:
        from perceptext.formats.tagged import column_rows

        width = self._tagger.columns + 1
        return self._find([[row[:width] for row in rows] for rows in column_rows(passage, name)])

    def _of_sentences(self, found: Found) -> Columns:
        rows = []
        for length, spans in found:
            first = self._words
            rows += [(text, label, first + start, first + end) for text, label, start, end in spans]
            self._words += length
        return _columns(rows)


def _columns(rows: Iterable[tuple[str, str, int, int]]) -> Columns:
    cells = list(chain.from_iterable(rows))
    return [cells[at :: len(Span._fields)] for at in range(len(Span._fields))]
