"""List the chunks or entities in the inputs of `tag --spans`, a row each."""

import argparse
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from perceptext.cli import outputs
from perceptext.cli.sources import Inputs, Source
from perceptext.engine.pool import ordered_map
from perceptext.errors import DataError
from perceptext.evaluation.spans import is_bio
from perceptext.formats import conllu, writers
from perceptext.formats.lines import Passage
from perceptext.formats.table import Batch, Table
from perceptext.tagger.model import Tagger
from perceptext.tagger.results import Span
from perceptext.text.pieces import Document, Piece
lazy from perceptext.formats.tagged import column_rows

type Columns = list[list[Any]]  # A `Span`'s fields, and then any line and document.
type Found = list[tuple[int, list[Span]]]  # The length and the spans of each sentence.

_FORMAT_OF_SUFFIX = {".csv": "csv", ".tsv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_LINE_END = re.compile(r"\r\n?|\n")
_TEXTS = Table("the spans", "lines", ["text"], [[]], iter(()))


def listed(tagger: Tagger, inputs: Inputs, args: argparse.Namespace) -> Iterator[str]:
    """Return the rows, in the format that --format or the name after -o calls for."""
    if not is_bio(tagger.tags):
        raise DataError(
            f"The tags of {args.model} are not O, B-X and I-X, so it finds no spans. "
            "For English names, write -m english-entities."
        )
    search = _Search(tagger, inputs, args)
    batches = chain.from_iterable(map(search.columns, inputs.sources(tagger.columns > 0)))
    batches = chain([*islice(batches, 1)], batches)  # So that an error comes before the header.
    added: writers.Added = {"label": str, "start": int, "end": int}
    added |= {"line": int} if args.lines else {}
    added |= {"document": object} if inputs.has_documents else {}
    suffix = outputs.suffix(args.output)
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
    """Offsets count characters of raw text, or else words. They and lines run on to a document."""

    def __init__(self, tagger: Tagger, inputs: Inputs, args: argparse.Namespace) -> None:
        self._tagger, self._inputs = tagger, inputs
        self._threads, self._by_line = args.threads, args.lines
        self._words, self._line = 0, 1

    def columns(self, source: Source) -> Iterator[Columns]:
        if not source.is_split:
            return self._of_text(source)
        if source.format == "conllu":
            batches = conllu.read_batches(source.chunks, source.name)
            found = ordered_map(lambda batch: self._find(batch.words()), batches, self._threads)
        else:
            work = partial(self._find_in_columns, source.name)
            found = ordered_map(work, source.passages(), self._threads)
        self._words = self._words if source.document is None else 0
        return map(partial(self._of_sentences, source.document), found)

    def _of_text(self, source: Source) -> Iterator[Columns]:
        def work(batch: list[Piece]) -> list[tuple[Piece, list[Span]]]:
            return list(zip(batch, self._tagger.piece_spans(batch, self._by_line), strict=True))

        batches, last = self._inputs.batches(source, self._tagger.rules), "\n"
        for found in ordered_map(work, batches, self._threads):
            columns = _columns(chain.from_iterable(spans for _, spans in found))
            if self._by_line:
                columns.append([line for each in found for line in self._lines(*each)])
            if self._inputs.has_documents:
                columns.append([piece[2] for piece, spans in found for _ in spans])
            yield columns
            last = found[-1][0][1]
        self._line += not last.endswith(("\n", "\r"))

    def _lines(self, piece: Piece, spans: list[Span]) -> list[int]:
        """Return each span's line, and count on to the end of the piece."""
        offset, text, document = piece
        self._line = self._line if offset or document is None else 1
        lines, done = [], 0
        for start in [*(span.start - offset for span in spans), len(text)]:
            self._line += len(_LINE_END.findall(text, done, start))
            lines.append(self._line)
            done = start
        return lines[:-1]

    def _find(self, sentences: list[list[Any]]) -> Found:
        return [(len(words), self._tagger.spans(words)) for words in sentences]

    def _find_in_columns(self, name: str, passage: Passage) -> Found:
        width = self._tagger.columns + 1
        return self._find([[row[:width] for row in rows] for rows in column_rows(passage, name)])

    def _of_sentences(self, document: Document, found: Found) -> Columns:
        rows = []
        for length, spans in found:
            first = self._words
            rows += [(text, label, first + start, first + end) for text, label, start, end in spans]
            self._words += length
        return _columns(rows) + ([] if document is None else [[document] * len(rows)])


def _columns(rows: Iterable[tuple[str, str, int, int]]) -> Columns:
    cells = list(chain.from_iterable(rows))
    return [cells[at :: len(Span._fields)] for at in range(len(Span._fields))]
