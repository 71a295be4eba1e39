"""Split text into sentences and words, and tag each word.

Given CoNLL-U, it keeps every line and changes only the tag column. A tagger that was trained with
extra columns reads a column file, and adds its tag to each line.

Examples:
  perceptext tag "Time flies like an arrow."
  perceptext tag -m english-penn -i book.txt --format jsonl
  cat words.conllu | perceptext tag -m my.model > tagged.conllu
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeAlias

from perceptext.cli import console, loading, options, progress
from perceptext.errors import DataError
from perceptext.formats import conllu
from perceptext.formats.lines import Block, whole_lines, whole_sentences
from perceptext.formats.opening import name_of, read_chunks
from perceptext.tagger.model import Tagger
from perceptext.tagger.worker import Worker
from perceptext.tagger.writing import FORMATS, Writer

Chunks: TypeAlias = Iterator[str | None]

_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_READ_BYTES = 1 << 15  # Decoding larger blocks fragments the heap, and memory creeps up.
_TAG_COLUMNS = ("upos", "xpos", "feats", "deprel")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: read standard input")
    parser.add_argument(
        "-i", "--input", metavar="FILE", help="raw text or CoNLL-U; may be compressed"
    )
    parser.add_argument(
        "-m", "--model", default="english", help=f"{loading.MODEL_HELP} (default: english)"
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="default: conllu for CoNLL-U, and else word/TAG text"
    )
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
    if args.text is not None and args.input:
        args.usage_error("give either TEXT or -i FILE, not both")
    if args.output not in (None, "-"):
        console.check_output(args.output, [args.model, args.lexicon])
    tagger = loading.load_model(args.model, "tagger")
    if args.lexicon:
        tagger = tagger.with_lexicon(_fixed_tags(args.lexicon, args.encoding))
    path = args.input or "-"
    if args.text is not None:
        results = _tagged(tagger, iter([args.text]), "TEXT", args)
    else:
        chunks = read_chunks(path, args.encoding, console.note, size=_READ_BYTES)
        results = _tagged(tagger, chunks, name_of(path), args)
    if args.output or not sys.stdout.isatty():
        results = progress.counted(results, "bytes")
    console.write_all(results, args.output)


def _fixed_tags(path: str, encoding: str | None) -> dict[str, str]:
    from perceptext.formats.lexicon import read_lexicon

    lexicon = read_lexicon(path, encoding)
    for word, tags in lexicon.items():
        if len(tags) != 1:
            raise DataError(f"{path} gives {word!r} the tags {', '.join(tags)}. Keep one.")
    return {word: tags[0] for word, tags in lexicon.items()}


def _tagged(
    tagger: Tagger, chunks: Chunks, name: str, args: argparse.Namespace
) -> Iterator[str | bytes]:
    if tagger.columns and args.text is None:
        if args.format:
            args.usage_error("a tagger with extra columns writes a column file, so omit --format")
        blocks = whole_sentences(whole_lines(chunks, name), name)
        return tagger.pool.map(
            _add_column, blocks, (name, tagger.columns + 1, args.confidence), args.threads
        )
    start, chunks = _peek(chunks)
    universal = set(tagger.tags) <= set(_UPOS.split())
    column = conllu.COLUMNS.index(args.tag_column or ("upos" if universal else "xpos"))
    settings = (tagger.tags, args.format or "text", column, args.confidence)
    if not conllu.looks_like_conllu(start):
        return tagger.pool.map(_write_text, tagger.pool.pieces(chunks), settings, args.threads)
    batches = conllu.read_batches(chunks, name)
    if args.format not in (None, "conllu"):
        return tagger.pool.map(_write_words, batches, settings, args.threads)
    if args.confidence:
        args.usage_error("CoNLL-U keeps all but its tags, so --confidence needs --format jsonl")
    return tagger.pool.map(_retag, batches, column, args.threads)


def _peek(chunks: Chunks) -> tuple[str, Chunks]:
    """Return the start of the input, up to a line that is no comment, and the whole input."""
    seen: list[str | None] = []
    for chunk in chunks:
        seen.append(chunk)
        lines = (chunk or "").split("\n")
        if len(seen) > 64 or any(line.strip() and not line.startswith("# ") for line in lines):
            break
    return "".join(filter(None, seen)), chain(seen, chunks)


def _write_text(worker: Worker, piece: tuple[int, str], settings: Any) -> bytes:
    worker.decode_text(piece[1], settings[-1])
    return Writer(*settings).write(worker.decoder, piece[0])


def _write_words(worker: Worker, batch: conllu.Batch, settings: Any) -> bytes:
    worker.decode_sentences(batch.words(), False, settings[-1])
    return Writer(*settings).write(worker.decoder, -1)


def _add_column(worker: Worker, block: Block, settings: Any) -> str:
    from perceptext.formats.tagged import with_new_column

    name, width, confident = settings

    def answer(sentences: list[Any]) -> list[list[str]]:
        tagged = worker.tag_sents([[row[:width] for row in rows] for rows in sentences], confident)
        words = chain.from_iterable(tagged)
        return [[word[width], *map("{:.4f}".format, word[width + 1 :])] for word in words]

    return with_new_column(block, name, answer)


def _retag(worker: Worker, batch: conllu.Batch, column: int) -> bytes:
    return batch.retagged(worker.tag_sents(batch.words(), False), column).encode()
