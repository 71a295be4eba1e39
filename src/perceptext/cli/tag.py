"""Split text into sentences and words, and tag each word.

Given CoNLL-U, it keeps every line and changes only the tag column. A tagger that was trained with
extra columns reads a column file, and adds its tag to each line. With a tagger of chunks or
entities, --spans lists just those.

Examples:
  perceptext tag "Time flies like an arrow."
  perceptext tag -m english-penn -i book.txt --format jsonl
  perceptext tag -m english-entities --spans -i news.txt -o names.csv
  cat words.conllu | perceptext tag -m my.model > tagged.conllu
"""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TypeVar

from perceptext.cli import console, options, outputs
from perceptext.cli.sources import Chunks, Source, sources
from perceptext.engine.pool import ordered_map
from perceptext.errors import DataError
from perceptext.formats import conllu
from perceptext.formats.lines import Passage
from perceptext.tagger.model import Tagger
from perceptext.tagger.writing import FORMATS, Layout

T = TypeVar("T")

_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_TAG_COLUMNS = ("upos", "xpos", "feats", "deprel")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: read standard input")
    options.add_inputs(parser, "raw text or CoNLL-U")
    parser.add_argument(
        "-m", "--model", default="english", help=f"{options.MODEL_HELP} (default: english)"
    )
    parser.add_argument(
        "--format",
        choices=(*FORMATS, "csv"),
        help="default: conllu for CoNLL-U, and else word/TAG text; csv is for --spans",
    )
    parser.add_argument(
        "--spans",
        action="store_true",
        help="list only the entities or chunks, a row each: text, label, start and end",
    )
    options.add_lines(parser)
    parser.add_argument(
        "--tag-column",
        choices=_TAG_COLUMNS,
        help="where CoNLL-U gets the tags (default: upos for universal tags, else xpos)",
    )
    parser.add_argument("--confidence", action="store_true", help="add each tag's probability")
    parser.add_argument("--lexicon", metavar="FILE", help="lines of a word and the tag it must get")
    options.add_output(parser)
    options.add_encoding(parser)
    options.add_threads(parser)


def run(args: argparse.Namespace) -> None:
    _check_options(args)
    paths = [] if args.text is not None else args.input or ["-"]
    outputs.check(args.output, [args.model, args.lexicon])
    # Whether tagging keeps all of an input, its format will tell.
    outputs.check(args.output, paths, kept=not args.spans)
    tagger = Tagger.from_file(options.open_model(args.model, "tagger"))
    if args.lexicon:
        tagger = tagger.with_lexicon(_fixed_tags(args.lexicon, args.encoding))
    inputs = sources(paths, tagger.columns > 0, args)
    results: Iterator[str | bytes]
    if args.spans:
        from perceptext.cli.spans import listed

        results = listed(tagger, inputs, args)
    else:
        results = _Job(tagger, args).results(inputs)
    if not (outputs.is_stdout(args.output) and sys.stdout.isatty()):
        results = console.counted(results, "bytes")
    outputs.write_all(results, args.output)


def _check_options(args: argparse.Namespace) -> None:
    if args.text is not None:
        if args.input:
            args.usage_error("give either TEXT or -i FILE, not both")
        options.check_text(args)
    if args.spans:
        options.refuse(args, ("tag_column",), "is for CoNLL-U, which --spans does not write")
        if args.format == "conllu":
            args.usage_error("--spans writes rows, so choose --format text, csv or jsonl")
        if args.confidence:
            args.usage_error(
                "--confidence is for words, so write --format jsonl in place of --spans"
            )
    elif args.format == "csv":
        args.usage_error("--format csv lists entities or chunks, so add --spans")


def _fixed_tags(path: str, encoding: str | None) -> dict[str, str]:
    from perceptext.formats.lexicon import read_lexicon

    lexicon = read_lexicon(path, encoding)
    for word, tags in lexicon.items():
        if len(tags) != 1:
            raise DataError(f"{path} gives {word!r} the tags {', '.join(tags)}. Keep one.")
    return {word: tags[0] for word, tags in lexicon.items()}


class _Job:
    """Tags the inputs in turn. Offsets, and so sentence ids, run on from one to the next."""

    def __init__(self, tagger: Tagger, args: argparse.Namespace) -> None:
        self._tagger, self._args, self._offset = tagger, args, 0
        universal = set(tagger.tags) <= set(_UPOS.split())
        self._column = conllu.COLUMNS.index(args.tag_column or ("upos" if universal else "xpos"))
        self._format: str | None = args.format

    def results(self, inputs: Iterable[Source]) -> Iterator[bytes]:
        last = b""
        for source in inputs:
            pieces = self._tagged(source)
            if last and self._format not in ("text", "jsonl"):
                yield _closing(last)
            last = b""
            for last in filter(None, pieces):
                yield last

    def _tagged(self, source: Source) -> Iterator[bytes]:
        tagger, args = self._tagger, self._args
        if source.format == "columns":
            if args.format:
                args.usage_error("a tagger with extra columns writes columns, so omit --format")
            add = partial(_add_column, tagger, source.name, args.confidence)
            return self._map(add, source.passages())
        is_conllu = source.format == "conllu"
        self._format = self._format or ("conllu" if is_conllu else "text")  # As the first has it.
        outputs.check(args.output, [source.path], kept=is_conllu and self._format == "conllu")
        layout = Layout(self._format, self._column, args.confidence)
        if not is_conllu:
            write = partial(tagger.write_text, layout=layout, lines=args.lines)
            return self._map(write, self._pieces(source.chunks))
        batches = conllu.read_batches(source.chunks, source.name)
        if self._format != "conllu":
            return self._map(lambda batch: tagger.write_sents(batch.words(), layout), batches)
        if args.confidence:
            args.usage_error("CoNLL-U keeps all but its tags, so --confidence needs --format jsonl")
        return self._map(partial(_retag, tagger, self._column), batches)

    def _map(self, work: Callable[[T], bytes], batches: Iterator[T | None]) -> Iterator[bytes]:
        return ordered_map(work, batches, self._args.threads)

    def _pieces(self, chunks: Chunks) -> Iterator[tuple[int, str] | None]:
        for piece in self._tagger.pieces(chunks, self._offset, self._args.lines):
            yield piece
            self._offset += len(piece[1]) if piece else 0


def _closing(text: bytes) -> bytes:
    """Return what is missing of the blank line that ends a sentence in CoNLL-U or columns."""
    return b"\n" * (2 - text[len(text.rstrip()) :].count(b"\n"))


def _add_column(tagger: Tagger, name: str, confident: bool, passage: Passage) -> bytes:
    from perceptext.formats.tagged import Sentence, with_new_column

    width = tagger.columns + 1

    def answer(sentences: list[Sentence]) -> list[list[str]]:
        given = [[row[:width] for row in rows] for rows in sentences]
        words = chain.from_iterable(tagger.tag_sents(given, confident, threads=1))
        return [[word[width], *map("{:.4f}".format, word[width + 1 :])] for word in words]

    return with_new_column(passage, name, answer).encode("utf-8", "backslashreplace")


def _retag(tagger: Tagger, column: int, batch: conllu.Conllu) -> bytes:
    return batch.retagged(tagger.tag_sents(batch.words(), threads=1), column).encode()
