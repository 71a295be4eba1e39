"""Split text into sentences and words, and give each word its lemma, tags and features.

The bundled English model also finds entities and noun phrases. Given CoNLL-U, it keeps every line
and fills in the columns of its layers.

Examples:
  perceptext annotate "The mice ran up the clock."
  perceptext annotate -i reviews.xlsx --text-column Review --layers lemma -o lemmas.csv
  perceptext annotate -m french.model -i articles/ --format jsonl
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from perceptext.annotator.model import Annotator
from perceptext.annotator.state import LAYERS
from perceptext.cli import options, outputs, sources
from perceptext.cli.sources import Inputs, Source
from perceptext.engine.pool import ordered_map
from perceptext.formats import conllu
from perceptext.formats.treebank import FIELDS
from perceptext.tagger.writing import Layout
lazy from perceptext.cli.words import WordTable

_FORMAT_OF_SUFFIX = {
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-m", "--model", default="english", help="an annotator's file (default: english)")
    add("--format", choices=("conllu", "jsonl", "csv"), help="(default: as -o suggests, or conllu)")
    options.add_layers(parser, f"work out only these: any of {','.join(LAYERS)}")
    sources.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    inputs = Inputs(args)
    outputs.check_suffix(args.output, ".conllu, .jsonl or .csv", ".parquet")
    outputs.check(args.output, [args.model])
    outputs.check(
        args.output, inputs.paths, kept=True
    )  # Whether it is, each one's format will tell.
    name = "english-annotator" if args.model == "english" else args.model
    job = _Job(Annotator.from_file(options.open_model(name, "annotator")), inputs, args)
    outputs.write_counted(job.results(), args.output)


class _Job:
    def __init__(self, annotator: Annotator, inputs: Inputs, args: argparse.Namespace) -> None:
        self._annotator, self._inputs, self._args = annotator, inputs, args
        self._layers = annotator.chosen(args.layers)
        self._format = args.format or _FORMAT_OF_SUFFIX.get(outputs.suffix(args.output), "conllu")

    def results(self) -> Iterator[str | bytes]:
        if self._format != "csv":
            closed = self._format == "conllu"
            return sources.one_after_another(self._inputs.sources(), self._written, lambda: closed)
        table = WordTable(self._annotator, self._layers, self._inputs.has_documents, self._args)
        found = chain.from_iterable(
            self._map(source, table.of_pieces, partial(table.of_words, source.document))
            for source in self._inputs.sources()
        )
        return table.rows(chain([*islice(found, 1)], found))  # So an error comes before the header.

    def _written(self, source: Source) -> Iterator[bytes]:
        annotator, options = self._annotator, (Layout(self._format), self._layers)
        return self._map(
            source,
            lambda batch: annotator.write_text(batch, *options, self._args.lines),
            self._filled
            if self._format == "conllu"
            else lambda batch: annotator.write_sents(batch.words(), *options),
        )

    def _map(
        self, source: Source, on_pieces: Callable[[Any], Any], on_words: Callable[[Any], Any]
    ) -> Iterator[Any]:
        kept = source.is_split and self._format == "conllu"
        outputs.check(self._args.output, [source.path], kept=kept)
        if source.is_split:
            batches = conllu.read_batches(source.chunks, source.name)
            return ordered_map(on_words, batches, self._args.threads)
        cut = self._inputs.batches(source, self._annotator.rules)
        return ordered_map(on_pieces, cut, self._args.threads)

    def _filled(self, batch: conllu.Conllu) -> bytes:
        names = tuple(name for name in self._layers if name in FIELDS)
        columns = zip(names, self._annotator.columns(batch.words(), names), strict=True)
        return batch.filled({FIELDS[name]: values for name, values in columns}).encode()
