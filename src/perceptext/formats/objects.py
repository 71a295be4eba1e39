"""Present a table's rows as objects, whose values may be lists even where a cell spells one."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from perceptext.formats.documents import Row
from perceptext.formats.records import DECODER
from perceptext.formats.table import SAMPLE_ROWS, Batch, Table

type Rows = list[tuple[Row, Any]]  # Each with its line.

_SAMPLE_BATCHES = 16
_LONGEST_LITERAL = 1 << 20
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d++""")
_UNSEPARATED = re.compile(rf"\[\s*(?:(?:{_ITEM.pattern})\s*)++\]")  # As NumPy prints an array.


def first_rows(table: Table) -> tuple[list[Row], Table]:
    """Return some rows, and the table with none of its batches used up."""
    batches, held = filter(None, table.batches), []
    sample: list[Row] = []
    for batch in islice(batches, _SAMPLE_BATCHES):
        held.append(batch)
        sample += [row for row, _ in islice(_rows(table, batch), SAMPLE_ROWS - len(sample))]
        if len(sample) == SAMPLE_ROWS:
            break
    return sample, table._replace(batches=chain(held, batches))


def batches_of(table: Table) -> Iterator[Rows]:
    return (list(_rows(table, batch)) for batch in filter(None, table.batches))


def keys_of(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(rows)))


def _rows(table: Table, batch: Batch) -> Iterator[tuple[Row, Any]]:
    if table.format == "jsonl":  # A key may first come late in the file.
        return zip(batch.source.objects, batch.lines, strict=True)
    keys = table.keys()
    cells = zip(*map(batch.column, range(len(keys))), strict=True)
    return zip((dict(zip(keys, row, strict=True)) for row in cells), batch.lines, strict=True)


def parsed(cell: object) -> Any:
    """Return the list or object that a cell spells in JSON or in Python, or else the cell."""
    if not isinstance(cell, str) or (text := cell.strip())[:1] + text[-1:] not in ("[]", "{}"):
        return cell
    with suppress(ValueError, RecursionError):
        return DECODER.decode(text)
    if len(text) > _LONGEST_LITERAL:
        return cell
    if _UNSEPARATED.fullmatch(text):
        text = f"[{','.join(_ITEM.findall(text))}]"
    faults = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
    with suppress(*faults), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)
    return cell
