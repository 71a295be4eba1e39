"""Read fastText's format: a text a line, with `__label__name` anywhere in it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from perceptext.formats.lines import Block
from perceptext.formats.table import Batch, Table

_PREFIX = "__label__"
_LABEL = re.compile(rf"(?<!\S){_PREFIX}(\S*)\s*")


def looks_like_fasttext(opening: Block) -> bool:
    if _PREFIX not in opening.text:
        return False
    lines = [line for line in opening.lines()[:100] if line.strip()]
    return 2 * sum(_LABEL.search(line) is not None for line in lines) >= max(1, len(lines))


def read_fasttext(blocks: Iterable[Block | None], name: str) -> Table:
    return Table(name, "fasttext", ["label", "text"], [[], []], _batches(blocks))


def _batches(blocks: Iterable[Block | None]) -> Iterator[Batch | None]:
    for block in blocks:
        yield None if block is None else _batch(block)


def _batch(block: Block) -> Batch:
    labels: list[Any] = []
    texts, lines = [], []
    for number, line in enumerate(block.lines(), block.line):
        first, _, text = line.partition(" ")
        if first.startswith(_PREFIX) and first.isprintable() and _PREFIX not in text:
            labels.append(first.removeprefix(_PREFIX))
        elif line.strip():
            labels.append(list(dict.fromkeys(_LABEL.findall(line))))
            text = _LABEL.sub("", line)
        else:
            continue
        texts.append(text.strip())
        lines.append(number)
    return Batch([labels, texts].__getitem__, lines)
