"""Read fastText's format: a text a line, with `__label__name` anywhere in it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import cython

from perceptext.formats.lines import Block
from perceptext.formats.table import Batch, Table

if cython.compiled:
    from cython.cimports.perceptext.formats.scanning import find
else:
    from perceptext.formats.scanning import find

_PREFIX = cython.declare(str, "__label__")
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
    line: str
    for number, line in enumerate(block.lines(), block.line):
        stop: cython.Py_ssize_t = _end_of_only_label(line)
        if stop:
            labels.append(line[len(_PREFIX) : stop])
            texts.append(line[stop + 1 :].strip())
        elif line.strip():
            labels.append(list(dict.fromkeys(_LABEL.findall(line))))
            texts.append(_LABEL.sub("", line).strip())
        else:
            continue
        lines.append(number)
    return Batch([labels, texts].__getitem__, lines)


@cython.cfunc
def _end_of_only_label(line: str) -> cython.Py_ssize_t:
    """For the usual line, which opens with its one label, return where that ends. Else return 0."""
    if not line.startswith(_PREFIX):
        return 0
    stop: cython.Py_ssize_t = 0
    char: cython.Py_UCS4
    for char in line:
        if char.isspace():
            break
        stop += 1
    more: cython.bint = find(line, "_", stop, len(line)) < len(line) and _PREFIX in line[stop:]
    return 0 if more else stop
