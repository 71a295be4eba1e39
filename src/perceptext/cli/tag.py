"""Split text into sentences and words, and tag each word.

Given CoNLL-U, it keeps every line and changes only the tag column. A tagger that was trained with
extra columns reads a column file, and adds its tag to each line. With a tagger of chunks or
entities, --spans lists just those. Each file of a folder, and each row of a table, is a document.

Examples:
  perceptext tag "Time flies like an arrow."
  perceptext tag -m english-penn -i book.txt --format jsonl
  perceptext tag -m english-entities --spans -i news/ -o names.csv
  cat words.conllu | perceptext tag -m my.model > tagged.conllu
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from perceptext.cli import options, outputs, sources
from perceptext.cli.sources import Inputs, Source
from perceptext.engine.pool import ordered_map
from perceptext.errors import DataError
from perceptext.formats import conllu
from perceptext.formats.lines import Passage
from perceptext.tagger.model import Tagger
from perceptext.tagger.writing import FORMATS, Layout
lazy from perceptext.cli.spans import listed
lazy from perceptext.formats.lexicon import read_lexicon
lazy from perceptext.formats.tagged import Sentence, with_new_column

_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_TAG_COLUMNS = ("upos", "xpos", "feats", "deprel")


def add_arguments(parser: argparse.ArgumentParser) -> None:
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
    parser.add_argument(
        "--tag-column",
        choices=_TAG_COLUMNS,
        help="where CoNLL-U gets the tags (default: upos for universal tags, else xpos)",
    )
    parser.add_argument("--confidence", action="store_true", help="add each tag's probability")
    parser.add_argument("--lexicon", metavar="FILE", help="lines of a word and the tag it must get")
    sources.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    inputs = Inputs(args)
    _check_options(args)
    outputs.check(args.output, [args.model, args.lexicon])
    # Whether tagging keeps all of an input, its format will tell.
    outputs.check(args.output, inputs.paths, kept=not args.spans)
    tagger = Tagger.from_file(options.open_model(args.model, "tagger"))
    if args.lexicon:
        tagger = tagger.with_lexicon(_fixed_tags(args.lexicon, args.encoding))
    if args.spans:
        outputs.write_counted(listed(tagger, inputs, args), args.output)
    else:
        outputs.write_counted(_Job(tagger, inputs, args).results(), args.output)


def _check_options(args: argparse.Namespace) -> None:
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
    lexicon = read_lexicon(path, encoding)
    for word, tags in lexicon.items():
        if len(tags) != 1:
            raise DataError(f"{path} gives {word!r} the tags {', '.join(tags)}. Keep one.")
    return {word: tags[0] for word, tags in lexicon.items()}


class _Job:
    def __init__(self, tagger: Tagger, inputs: Inputs, args: argparse.Namespace) -> None:
        self._tagger, self._inputs, self._args = tagger, inputs, args
        universal = set(tagger.tags) <= set(_UPOS.split())
        self._column = conllu.COLUMNS.index(args.tag_column or ("upos" if universal else "xpos"))
        self._format: str | None = args.format

    def results(self) -> Iterator[bytes]:
        given = self._inputs.sources(self._tagger.columns > 0)
        return sources.one_after_another(
            given, self._tagged, lambda: self._format in (None, "conllu")
        )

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
            return self._map(write, self._inputs.batches(source, tagger.rules))
        batches = conllu.read_batches(source.chunks, source.name)
        if self._format != "conllu":
            return self._map(lambda batch: tagger.write_sents(batch.words(), layout), batches)
        if args.confidence:
            args.usage_error("CoNLL-U keeps all but its tags, so --confidence needs --format jsonl")
        return self._map(partial(_retag, tagger, self._column), batches)

    def _map[T](self, work: Callable[[T], bytes], batches: Iterator[T | None]) -> Iterator[bytes]:
        return ordered_map(work, batches, self._args.threads)


def _add_column(tagger: Tagger, name: str, confident: bool, passage: Passage) -> bytes:
    width = tagger.columns + 1

    def answer(sentences: list[Sentence]) -> list[list[str]]:
        given = [[row[:width] for row in rows] for rows in sentences]
        words = chain.from_iterable(tagger.tag_sents(given, confident, threads=1))
        return [[word[width], *map("{:.4f}".format, word[width + 1 :])] for word in words]

    return with_new_column(passage, name, answer).encode("utf-8", "backslashreplace")


def _retag(tagger: Tagger, column: int, batch: conllu.Conllu) -> bytes:
    pairs = chain.from_iterable(tagger.tag_sents(batch.words(), threads=1))
    return batch.filled({column: [tag for _, tag in pairs]}).encode()
