"""Open the inputs of `tag` in turn, and tell what each holds."""

import argparse
from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

from perceptext.cli import console
from perceptext.formats.conllu import looks_like_conllu
from perceptext.formats.lines import Passage, whole_lines, whole_sentences
from perceptext.formats.opening import name_of, read_chunks

Chunks: TypeAlias = Iterator[str | None]

_READ_BYTES = 1 << 15  # Decoding larger passages fragments the heap, and memory creeps up.


class Source(NamedTuple):
    path: str | None  # None for the TEXT.
    format: Literal["raw", "conllu", "columns"]
    chunks: Chunks

    @property
    def name(self) -> str:
        return name_of(self.path or "TEXT")

    def passages(self) -> Iterator[Passage | None]:
        """Yield the whole sentences of a column file."""
        return whole_sentences(whole_lines(self.chunks, self.name), self.name)


def sources(paths: list[str], has_columns: bool, args: argparse.Namespace) -> Iterator[Source]:
    """Yield each file, or else the TEXT. A tagger that `has_columns` reads column files."""
    for source in _opened(paths, has_columns, args):
        if args.lines and source.format != "raw":
            args.usage_error(f"{source.name} is already split into sentences, so omit --lines")
        yield source


def _opened(paths: list[str], has_columns: bool, args: argparse.Namespace) -> Iterator[Source]:
    if not paths:
        yield _raw_or_conllu(None, iter([args.text]))
    for path in paths:
        chunks = read_chunks(path, args.encoding, console.note, size=_READ_BYTES)
        yield Source(path, "columns", chunks) if has_columns else _raw_or_conllu(path, chunks)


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
