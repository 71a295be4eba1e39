"""Label or tag a column of strings from its buffers, with no Python object for each row.

A column is a PyArrow array or chunked array, or a pandas or Polars Series. Nulls stay null.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

lazy from pyarrow.compute import if_else

from perceptext.engine.pool import ordered_map
from perceptext.errors import DataError, InputTypeError, MissingExtraError
lazy from perceptext.classifier.base import TextModel
lazy from perceptext.tagger.model import Tagger

try:
    import pyarrow as pa
except ImportError:
    raise MissingExtraError("Working on Arrow columns", "arrow") from None

TOKENS = pa.list_(
    pa.struct(
        {"text": pa.string(), "tag": pa.string()}
        | dict.fromkeys(("start", "end", "sentence"), pa.int32())
    )
)
_BATCH_ROWS = 1 << 14
_BATCH_BYTES = 1 << 17
_MOST_TAGGED_BYTES = 1 << 28  # In one row, as a token's offsets have 32 bits.


def classify(column: Any, model: TextModel, threads: int | None = None) -> pa.Table:
    """Return a `pyarrow.Table` with the `prediction` and its `probability` for each row.

    From a `MultiLabelClassifier`, each of those is a list.
    """
    labels, types = labels_of(model), columns_of(model)

    def work(batch: pa.Array) -> pa.RecordBatch:
        *bounds, numbers, chances = model.classify_utf8(*_utf8(batch))  # type: ignore[attr-defined]
        valid = batch.is_valid().buffers()[1] if batch.null_count and not bounds else None
        columns = [
            labels.take(_array(pa.int32(), len(numbers), valid, numbers)),
            _array(pa.float64(), len(numbers), valid, chances),
        ]
        if bounds:
            columns = [_lists(batch, bounds[0], values) for values in columns]
        if bounds and batch.null_count:  # Parquet cannot write a null that has values under it.
            columns = [if_else(batch.is_valid(), x, pa.scalar(None, x.type)) for x in columns]
        return pa.record_batch(columns, list(types))

    return pa.Table.from_batches(ordered_map(work, _batches(column), threads), pa.schema(types))


def columns_of(model: TextModel) -> dict[str, pa.DataType]:
    """Return the names and types of what `classify` gives."""
    types = {"prediction": labels_of(model).type, "probability": pa.float64()}
    return types if model.KIND == "classifier" else {x: pa.list_(types[x]) for x in types}


def _lists(batch: pa.Array, bounds: memoryview, values: pa.Array) -> pa.Array:
    """Return a list of values for each row of a batch, or null where that is."""
    nulls = batch.is_null() if batch.null_count else None
    starts = _array(pa.int32(), len(batch) + 1, None, bounds)
    return pa.ListArray.from_arrays(starts, values, pa.list_(values.type), mask=nulls)


def labels_of(model: TextModel) -> pa.Array:
    """Return the labels as an array. A column has one type, so mixed ones become strings."""
    mixed = len(set(map(type, model.labels))) > 1
    return pa.array(map(str, model.labels) if mixed else model.labels)


def tag(column: Any, model: Tagger, threads: int | None = None) -> pa.ChunkedArray:
    """Return a `pyarrow.ChunkedArray` with each row's list of tokens, of the type `TOKENS`.

    `start` and `end` count the characters of the row, and `sentence` its sentences, from 0.
    """

    def work(batch: pa.Array) -> pa.Array:
        data, offsets = _utf8(batch)
        if offsets[-1] - offsets[0] > _MOST_TAGGED_BYTES:
            raise DataError(f"A row passes the limit of {_MOST_TAGGED_BYTES:,} bytes. Split it.")
        flat = model.tag_utf8(data, offsets)
        count = len(flat["start"])
        fields = [
            _array(pa.string(), count, None, flat["spelling_bounds"], flat["spellings"]),
            pa.array(model.tags).take(_array(pa.int32(), count, None, flat["label"])),
            *(_array(pa.int32(), count, None, flat[name]) for name in ("start", "end", "sentence")),
        ]
        tokens = pa.StructArray.from_arrays(fields, fields=list(TOKENS.value_type))
        return _lists(batch, flat["bounds"], tokens)

    return pa.chunked_array(list(ordered_map(work, _batches(column), threads)), TOKENS)


def _array(kind: pa.DataType, length: int, valid: pa.Buffer | None, *buffers: object) -> pa.Array:
    return pa.Array.from_buffers(kind, length, [valid, *map(pa.py_buffer, buffers)])


def _batches(column: Any) -> Iterator[pa.Array]:
    """Yield the rows as `large_string` arrays that each take a moment to work on."""
    strings = _strings(column)
    for start in range(0, len(strings), _BATCH_ROWS):
        rows = strings.slice(start, _BATCH_ROWS).cast(pa.large_string())
        rows = rows.chunk(0) if rows.num_chunks == 1 else rows.combine_chunks()
        offsets, first = _utf8(rows)[1], 0
        while first < len(rows):
            stop = max(first + 1, bisect_right(offsets, offsets[first] + _BATCH_BYTES) - 1)
            yield rows.slice(first, stop - first)
            first = stop


def _strings(column: Any) -> pa.ChunkedArray:
    remedy = "Give one column of strings."
    if isinstance(column, str | bytes):
        raise InputTypeError(f"Expected a column, but got a {type(column).__name__}. {remedy}")
    try:
        if hasattr(column, "__arrow_c_stream__"):
            column = pa.chunked_array(column)
        elif not isinstance(column, pa.Array):
            column = pa.array(column, from_pandas=True)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise InputTypeError(f"The column cannot be read ({error}). {remedy}") from None
    column = pa.chunked_array([column]) if isinstance(column, pa.Array) else column
    if column.null_count == len(column):
        return pa.chunked_array([pa.nulls(len(column), pa.large_string())])
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view()):
        raise InputTypeError(f"The column holds {column.type}. {remedy}")
    if kind != column.type:
        return column.cast(pa.dictionary(column.type.index_type, pa.large_string()))
    return column


def _utf8(rows: pa.Array) -> tuple[memoryview, memoryview]:
    _, offsets, data = rows.buffers()
    bounds = memoryview(offsets)[8 * rows.offset : 8 * (rows.offset + len(rows) + 1)].cast("q")
    return memoryview(data or b"").cast("B"), bounds
