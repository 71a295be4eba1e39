"""Write what `annotate` finds as a table, with a row for each word."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any

from perceptext.annotator.model import Annotator
from perceptext.annotator.results import Word
from perceptext.cli import outputs
from perceptext.formats.cells import join_rows
from perceptext.formats.conllu import Conllu
from perceptext.text.pieces import Document, Piece

# Each sentence's document and length; then the words' texts, starts, ends and layers, in columns.
type Found = tuple[list[tuple[Document, int]], list[list[Any]]]


class WordTable:
    """Sentences are numbered from 1 in each document. Spans are given as BIO tags."""

    def __init__(
        self, annotator: Annotator, layers: tuple[str, ...], named: bool, args: argparse.Namespace
    ) -> None:
        self._annotator, self._layers, self._named, self._lines = (
            annotator,
            layers,
            named,
            args.lines,
        )
        self._separator = "\t" if outputs.suffix(args.output) == ".tsv" else ","

    def of_pieces(self, batch: list[Piece]) -> Found:
        documents, columns = self._annotator.piece_columns(batch, self._layers, self._lines)
        sizes = [
            (piece[2], len(sentence))
            for piece, document in zip(batch, documents, strict=True)
            for sentence in document.sentences
        ]
        return sizes, _places(chain.from_iterable(each.words for each in documents)) + columns

    def of_words(self, document: Document, batch: Conllu) -> Found:
        """Offsets count the words of each sentence."""
        sentences = batch.words()
        places = [(word, at, at + 1) for words in sentences for at, word in enumerate(words)]
        columns = self._annotator.columns(sentences, self._layers)
        return [(document, len(words)) for words in sentences], _places(places) + columns

    def rows(self, found: Iterable[Found]) -> Iterator[str]:
        names = ["document", "sentence", "text", "start", "end", *self._layers][not self._named :]
        yield join_rows([[name] for name in names], self._separator)
        last, number = None, 0
        for sizes, columns in found:
            documents: list[str] = []
            numbers: list[str] = []
            for document, size in sizes:
                last, number = document, number + 1 if document == last else 1
                documents += repeat(str(document), size)
                numbers += repeat(str(number), size)
            if numbers:
                yield join_rows([documents, numbers, *columns][not self._named :], self._separator)


def _places(words: Iterable[Word | tuple[str, int, int]]) -> list[list[Any]]:
    texts, starts, ends, *_ = [*zip(*words, strict=True)] or [(), (), ()]
    return [list(texts), list(map(str, starts)), list(map(str, ends))]
