"""Stream JSON objects as a table with a column for each key, and write a table's values."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from json.encoder import encode_basestring
from typing import Any, NamedTuple

import cython

from perceptext.errors import DataError
from perceptext.formats.lines import MAX_CHARACTERS, Passage, too_long
from perceptext.formats.table import MAX_COLUMNS, Batch, Table, sample_of, sampled

if not cython.compiled:
    from perceptext.formats.lines import count

DECODER = json.JSONDecoder(strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


class Records(NamedTuple):
    """Objects, each with its JSON as the file has it."""

    objects: list[dict[str, Any]]
    spellings: list[str]


def read_records(passages: Iterable[Passage | None], name: str) -> Table:
    return table_of_records(_parsed(passages, name), name)._replace(whole=True)


def table_of_records(parsed: Iterable[tuple[Records, Sequence[int]] | None], name: str) -> Table:
    """Return the table of some objects, given in batches with their places in the file."""
    keys: list[str] = []
    first, batches = sampled(
        some and Batch(partial(_column, some[0].objects, keys), some[1], some[0]) for some in parsed
    )
    if first:
        keys += dict.fromkeys([key for record in first.source.objects for key in record])
    if len(keys) > MAX_COLUMNS:
        raise DataError(
            f"{name} passes the limit of {MAX_COLUMNS:,} keys. Give each row an object."
        )
    return Table(name, "jsonl", keys, sample_of(first, len(keys)), batches)


def _parsed(
    passages: Iterable[Passage | None], name: str
) -> Iterator[tuple[Records, Sequence[int]] | None]:
    held: list[str] = []  # The start of an object, and what has come since.
    size = tried = line = 0
    for passage in chain(passages, [None]):
        if passage is not None:
            line = line if size else passage.line
            held.append(passage.text)
            size += len(passage.text)
        # Doubling keeps it linear.
        if size > tried and (passage is None or size >= min(2 * tried, MAX_CHARACTERS)):
            text = Passage("".join(held), line)
            records, lines, (rest, line) = _parse_lines(text) or _parse(text, name)
            held, size, tried = [rest] if rest else [], len(rest), len(rest)
            if size >= MAX_CHARACTERS:
                raise too_long(name, line, "JSON value", "Write each row on a line of its own.")
            yield records, lines
        if passage is None:
            yield None
    if size:
        raise invalid(name, line, "the file ends inside it")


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
        else:
            spelled.append(encode_basestring(value))
    return spelled


def _parse_lines(passage: Passage) -> tuple[Records, Sequence[int], Passage] | None:
    """Parse a passage that has one object on every line in one call, which is twice as fast."""
    lines = passage.lines()
    line: str
    for line in lines:
        if len(line) < 2 or line[0] != "{" or line[len(line) - 1] != "}":
            return None
    try:
        objects = DECODER.decode(f"[{','.join(lines)}]")
    except ValueError, RecursionError:
        return None
    if len(objects) != len(lines) or set(map(type, objects)) != {dict}:
        return None
    stop = passage.line + len(lines)
    return Records(objects, lines), range(passage.line, stop), Passage("", stop)


def _parse(passage: Passage, name: str) -> tuple[Records, Sequence[int], Passage]:
    """Return the whole objects, their lines, and the start of one that the passage cuts off."""
    text: str = passage.text
    line: cython.Py_ssize_t = passage.line
    at: cython.Py_ssize_t = 0
    stop: cython.Py_ssize_t
    decode = DECODER.raw_decode
    objects, spellings, lines = [], [], []
    while at < len(text):
        if text[at] in " \t\r\n,[]\ufeff":
            line += text[at] == "\n"
            at += 1
            continue
        if text[at] != "{":
            raise invalid(name, line, "it does not start with {")
        try:
            record, stop = decode(text, at)
        except (ValueError, RecursionError) as error:
            if getattr(error, "pos", 0) == len(text):
                break
            raise invalid(name, line, getattr(error, "msg", "it is too deep or long")) from None
        objects.append(record)
        spellings.append(text[at:stop])
        lines.append(line)
        line += count(text, "\n", at, stop)
        at = stop
    return Records(objects, spellings), lines, Passage(text[at:], line)


def invalid(name: str, line: int, reason: str) -> DataError:
    return DataError(
        f"{name}, line {line}: this is not a JSON object ({reason}). "
        'Write each row as {"text": "...", "label": "..."}.'
    )
