"""Read tagged sentences from CoNLL-U, column files and word/TAG text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeAlias

from perceptext.engine.files import StrPath
from perceptext.errors import DataError
from perceptext.formats import columns, conllu
from perceptext.formats.lines import Block, whole_lines, whole_sentences
from perceptext.formats.opening import Notify, name_of, read_chunks

Sentence: TypeAlias = list[tuple[str, ...]]

FORMATS = ("conllu", "columns", "slash")


def read_tagged(
    path: StrPath,
    *,
    format: str | None = None,
    tag_column: str | int | None = None,
    encoding: str | None = None,
    notify: Notify | None = None,
) -> Iterator[Sentence]:
    """Yield each sentence as `[(word, *extra_columns, tag), ...]`."""
    name = name_of(path)
    chunks = (chunk for chunk in read_chunks(path, encoding, notify) if chunk is not None)
    blocks = filter(None, whole_lines(chunks, name))
    first = next((block for block in blocks if block.text.strip()), None)
    if first is None:
        raise DataError(f"{name} is empty. Name a file of tagged sentences.")
    lines = [line for line in first.lines()[:1000] if line.strip()]
    blocks = chain([first], blocks)
    format = format or _format_of(first, lines)
    if format == "conllu":
        column = conllu.COLUMNS.index(str(tag_column or "upos").lower())
        for block in filter(None, whole_sentences(blocks, name)):
            yield from conllu.Batch(block, name).tagged(column)
    elif format == "slash":
        for block in blocks:
            yield from map(columns.as_bio, columns.slashed_sentences(block, name))
    else:
        yield from _columns(blocks, name, lines, tag_column)


def _format_of(first: Block, lines: list[str]) -> str:
    if conllu.looks_like_conllu(first.text):
        return "conllu"
    tokens = " ".join(lines).split()
    return "slash" if sum("/" in token[1:] for token in tokens) > 0.7 * len(tokens) else "columns"


def _columns(
    blocks: Iterable[Block], name: str, lines: list[str], tag_column: str | int | None
) -> Iterator[Sentence]:
    separator = "\t" if 2 * sum("\t" in line.strip() for line in lines) >= len(lines) else " "
    widths = Counter(len(columns.split_fields(line, separator)) for line in lines)
    width = widths.most_common(1)[0][0]
    keep = int(tag_column or width)
    for block in filter(None, whole_sentences(blocks, name)):
        for sentence in columns.column_sentences(block, name, separator, width):
            yield columns.as_bio([row[:keep] for row in sentence] if keep < width else sentence)
