"""Open the inputs of `tag` and `annotate` in turn, and tell what each holds.

Where there is a folder or a table, each file or row is a document, with a name and its own offsets.
"""

import argparse
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from typing import Literal, NamedTuple

from perceptext.cli import console, options
from perceptext.errors import DataError
from perceptext.formats.conllu import looks_like_conllu
from perceptext.formats.lines import Passage, whole_lines, whole_sentences
from perceptext.formats.opening import name_of, read_chunks, suffixes_of
from perceptext.text import pieces
from perceptext.text.pieces import Document, Piece
from perceptext.text.rules import TextRules
lazy from perceptext.formats.folder import files_in
lazy from perceptext.formats.roles import TextColumns, named_column
lazy from perceptext.formats.sources import open_tables
lazy from perceptext.formats.table import as_texts

type Chunks = Iterator[str | None]
type Rows = Iterable[tuple[Document, str] | None]

_READ_BYTES = 1 << 15  # Decoding larger passages fragments the heap, and memory creeps up.
_TABLE_SUFFIXES = {"csv", "tsv", "xlsx", "xls", "ods", "parquet", "pq", "json", "jsonl", "ndjson"}
_TABLE_OPTIONS = ("text_column", "id_column", "header", "sheet")
_MOST_NOTES = 5


class Source(NamedTuple):
    path: str | None  # None for the TEXT.
    format: Literal["raw", "table", "conllu", "columns"]
    chunks: Chunks
    document: Document = None
    rows: Rows = ()  # Of a table.

    @property
    def name(self) -> str:
        return name_of(self.path or "TEXT")

    @property
    def is_split(self) -> bool:
        return self.format in ("conllu", "columns")

    def passages(self) -> Iterator[Passage | None]:
        """Yield the whole sentences of a column file."""
        return whole_sentences(whole_lines(self.chunks, self.name), self.name)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: read standard input")
    options.add_inputs(parser, "raw text, CoNLL-U, a table or a folder")
    options.add_lines(parser)
    options.add_output(parser)
    options.add_encoding(parser)
    options.add_threads(parser)
    options.add_table_options(parser, labelled=False).add_argument(
        "--id-column", metavar="COLUMN", help="the rows' names (default: their numbers from 1)"
    )


class Inputs:
    """A tagger that `has_columns` reads column files."""

    def __init__(self, args: argparse.Namespace) -> None:
        if args.text is not None:
            if args.input:
                args.usage_error("give either TEXT or -i FILE, not both")
            options.refuse(args, _TABLE_OPTIONS, "cannot go with a TEXT")
            options.check_text(args)
        self.paths: list[str] = [] if args.text is not None else args.input or ["-"]
        self._args, self._offset = args, 0
        self._tabular = any(getattr(args, name) is not None for name in _TABLE_OPTIONS)
        self.has_documents = any(os.path.isdir(path) or self._is_table(path) for path in self.paths)

    def sources(self, has_columns: bool = False) -> Iterator[Source]:
        """Yield each file, or else the TEXT."""
        if has_columns:
            options.refuse(
                self._args, _TABLE_OPTIONS, "is for raw text, which this tagger cannot read"
            )
            self.has_documents = False
        texts = [_raw_or_conllu(None, iter([self._args.text]))] if not self.paths else []
        for source in chain(texts, *[self._within(path, has_columns) for path in self.paths]):
            if self._args.lines and source.is_split:
                self._args.usage_error(
                    f"{source.name} is already split into sentences, so omit --lines"
                )
            yield source

    def batches(self, source: Source, rules: TextRules) -> Iterator[list[Piece] | None]:
        """Cut up raw text or a table. Without documents, offsets run on from input to input."""
        if source.format == "table":
            return pieces.batched(chain.from_iterable(self._of_rows(source.rows, rules)))
        return pieces.batched(self._of_text(source, rules))

    def _of_rows(self, rows: Rows, rules: TextRules) -> Iterator[Iterable[Piece | None]]:
        for row in rows:
            yield [None] if row is None else pieces.of_text(row[1], rules, self._args.lines, row[0])

    def _of_text(self, source: Source, rules: TextRules) -> Iterator[Piece | None]:
        offset = self._offset if source.document is None else 0
        for piece in pieces.cut(source.chunks, rules, self._args.lines, offset, source.document):
            yield piece
            self._offset += len(piece[1]) if piece else 0

    def _is_table(self, path: str) -> bool:
        return self._tabular or bool(_TABLE_SUFFIXES & suffixes_of(path))

    def _within(self, path: str, has_columns: bool) -> Iterator[Source]:
        """What cannot be opened in a folder, such as a picture, is left out with a note."""
        if path == "-" or not os.path.isdir(path):
            yield self._opened(path, has_columns)
            return
        read = skipped = 0
        for parts in files_in(path):
            try:
                source = self._opened(os.path.join(path, *parts), has_columns)
            except DataError as error:
                skipped += 1
                if skipped <= _MOST_NOTES:
                    console.note(f"Left out: {error}")
            else:
                read += 1
                yield source
        if not read:
            raise DataError(f"{path} holds no text that can be read. Name another folder.")
        if skipped:
            console.note(f"{path}: read {read:,} files, and left out {skipped:,}.")

    def _opened(self, path: str, has_columns: bool) -> Source:
        if self._is_table(path) and not has_columns:
            rows = self._rows(path)
            return Source(path, "table", iter(()), rows=chain([next(rows, None)], rows))
        chunks = read_chunks(path, self._args.encoding, console.note, size=_READ_BYTES)
        if has_columns:
            return Source(path, "columns", chunks)
        return _raw_or_conllu(path, chunks)._replace(document=path if self.has_documents else None)

    def _rows(self, path: str) -> Iterator[tuple[Document, str] | None]:
        hints, id_column = options.table_hints(self._args, ()), self._args.id_column
        for table in open_tables(path, hints, console.note, live=True):
            if not table.columns:
                continue
            ids = [] if id_column is None else [named_column(table, id_column, "--id-column")]
            texts = TextColumns(table, hints, console.note, ids)
            if table.has_header:
                console.note(f"{table.name}: texts from {texts}.")
            names: Iterator[Document] = count(1)
            if self.paths != [path]:
                names = (f"{path}:{number}" for number in count(1))
            for batch in table.batches:
                if batch is None:
                    yield None
                    continue
                given = iter(as_texts(batch.column(ids[0]))) if ids else names
                yield from ((next(given), text) for text in texts.of(batch))


def _raw_or_conllu(path: str | None, chunks: Chunks) -> Source:
    """Tell by the start of the input, up to a line that is no comment."""
    seen: list[str | None] = []
    for chunk in chunks:
        seen.append(chunk)
        lines = (chunk or "").split("\n")
        if len(seen) > 64 or any(line.strip() and not line.startswith("# ") for line in lines):
            break
    is_conllu = looks_like_conllu("".join(filter(None, seen)))
    return Source(path, "conllu" if is_conllu else "raw", chain(seen, chunks))


def one_after_another(
    sources: Iterable[Source], work: Callable[[Source], Iterable[bytes]], closed: Callable[[], bool]
) -> Iterator[bytes]:
    """Yield each source's results. If they are `closed`, a blank line ends each one's last."""
    last = b""
    for source in sources:
        results = work(source)
        if last and closed():
            yield b"\n" * (2 - last[len(last.rstrip()) :].count(b"\n"))
        last = b""
        for last in filter(None, results):
            yield last
