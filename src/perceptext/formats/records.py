"""Read JSON Lines, or a JSON array, as a table with a column for each key, and write its values."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from json.encoder import encode_basestring
from typing import Any, NamedTuple

import cython

from perceptext.errors import DataError
from perceptext.formats.lines import Block
from perceptext.formats.table import MAX_COLUMNS, Batch, Table, sample_of, sampled

if cython.compiled:
    from cython.cimports.perceptext.formats.scanning import count
else:
    from perceptext.formats.scanning import count

MAX_SPREAD = 1 << 22  # An object that a block cuts off is parsed again with each later block.
_DECODER = json.JSONDecoder(strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)
_OPENING = re.compile(r'\s*(?:(?://|#|```).*\s*)?(?:\[\s*)?\{\s*["}\']')


class Records(NamedTuple):
    """Objects, each with its JSON as the file has it."""

    objects: list[dict[str, Any]]
    spellings: list[str]


def looks_like_json(opening: Block) -> bool:
    return _OPENING.match(opening.text) is not None


def read_json(blocks: Iterable[Block | None], name: str) -> Table:
    keys: list[str] = []
    first, batches = sampled(_batches(blocks, name, keys))
    if first:
        keys += dict.fromkeys([key for record in first.source.objects for key in record])
    if len(keys) > MAX_COLUMNS:
        raise DataError(
            f"{name} passes the limit of {MAX_COLUMNS:,} keys. Give each row an object."
        )
    return Table(name, "jsonl", keys, sample_of(first, len(keys)), batches)


def _batches(blocks: Iterable[Block | None], name: str, keys: list[str]) -> Iterator[Batch | None]:
    rest = Block("", 1)
    for block in blocks:
        if block is None:
            yield None
            continue
        block = Block(rest.text + block.text, rest.line) if rest.text else block
        records, lines, rest = _parse_lines(block) or _parse(block, name)
        if len(rest.text) > MAX_SPREAD:
            raise DataError(
                f"{name}, line {rest.line}: an object on several lines passes the limit of "
                f"{MAX_SPREAD:,} characters. Write each object on a line of its own."
            )
        yield Batch(partial(_column, records.objects, keys), lines, records)
    if rest.text:
        raise _invalid(name, rest.line, "the file ends inside it")


def _column(objects: list[dict[str, Any]], keys: list[str], index: int) -> list[Any]:
    key = keys[index]
    return [record.get(key) for record in objects]


def left_open(records: Records) -> list[str]:
    """Return each object as the file spells it, on one line and ready for another key."""
    opened = []
    spelling: str
    for record, spelling in zip(records.objects, records.spellings, strict=True):
        if not record:
            opened.append("{")
            continue
        if count(spelling, "\n", 0, len(spelling)):
            spelling = json.dumps(record, ensure_ascii=False)
        opened.append(spelling[: len(spelling) - 1] + ", ")
    return opened


def spelled_in_json(values: list[Any]) -> list[str]:
    spelled = []
    for value in values:
        if type(value) is not str:
            spelled.append(_ENCODER.encode(value) if value == value else "null")
        elif _needs_escapes(value):
            spelled.append(encode_basestring(value))
        else:
            spelled.append(f'"{value}"')
    return spelled


@cython.cfunc
def _needs_escapes(text: str) -> cython.bint:
    found: cython.bint = False
    char: cython.Py_UCS4
    for char in text:
        found |= (char < " ") | (char == '"') | (char == "\\")
    return found


def _parse_lines(block: Block) -> tuple[Records, Sequence[int], Block] | None:
    """Parse a block that has one object on every line in one call, which is twice as fast."""
    lines = block.lines()
    line: str
    for line in lines:
        if len(line) < 2 or line[0] != "{" or line[len(line) - 1] != "}":
            return None
    try:
        objects = _DECODER.decode(f"[{','.join(lines)}]")
    except (ValueError, RecursionError):
        return None
    if len(objects) != len(lines) or set(map(type, objects)) != {dict}:
        return None
    stop = block.line + len(lines)
    return Records(objects, lines), range(block.line, stop), Block("", stop)


def _parse(block: Block, name: str) -> tuple[Records, Sequence[int], Block]:
    """Return the whole objects, their lines, and the start of one that the block cuts off."""
    text: str = block.text
    line: cython.Py_ssize_t = block.line
    at: cython.Py_ssize_t = 0
    stop: cython.Py_ssize_t
    decode = _DECODER.raw_decode
    objects, spellings, lines = [], [], []
    while at < len(text):
        if text[at] in " \t\r\n,[]\ufeff":
            line += text[at] == "\n"
            at += 1
            continue
        if text[at] != "{":
            raise _invalid(name, line, "it does not start with {")
        try:
            record, stop = decode(text, at)
        except (ValueError, RecursionError) as error:
            if getattr(error, "pos", 0) == len(text):
                break
            raise _invalid(name, line, getattr(error, "msg", "it is too deep or long")) from None
        objects.append(record)
        spellings.append(text[at:stop])
        lines.append(line)
        line += count(text, "\n", at, stop)
        at = stop
    return Records(objects, spellings), lines, Block(text[at:], line)


def _invalid(name: str, line: int, reason: str) -> DataError:
    return DataError(
        f"{name}, line {line}: this is not a JSON object ({reason}). "
        'Write each row as {"text": "...", "label": "..."}.'
    )
