"""Read and write Parquet files with PyArrow, a batch at a time."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, chain
from typing import IO, Any, get_args

lazy import pyarrow.dataset

from perceptext.errors import DataError, MissingExtraError
from perceptext.formats.compressed import check_growth
from perceptext.formats.table import Batch, Table, as_text, sample_of, sampled
from perceptext.formats.writers import Added, Answered, own_columns, places

try:
    import pyarrow
    import pyarrow.parquet
except ImportError:
    raise MissingExtraError("Parquet", "arrow") from None

_BATCH_BYTES = 1 << 19
_MOST_BATCH_ROWS = 1 << 13
_ROW_GROUP_BYTES = 1 << 24
_NUMBER_TYPES = {bool: pyarrow.bool_(), int: pyarrow.int64(), float: pyarrow.float64()}
_FAULTS = (pyarrow.ArrowException, OSError, ValueError, OverflowError)


def read_parquet(file: IO[bytes], name: str) -> Table:
    try:
        reader = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        columns = reader.schema_arrow.names
    except _FAULTS as error:
        raise _damaged(name, error) from None
    rows = _batch_rows(name, file.seek(0, 2), [reader.metadata])
    table = _table(name, columns, reader.iter_batches(rows, use_threads=False))
    return table._replace(whole=True)


def read_parts(folder: str, paths: list[str]) -> Table:
    """Read the parts of one table. A subfolder such as `label=spam` gives its rows that column."""
    # As strings, since a guess at their type would turn 007 into 7.
    folders = (os.path.dirname(os.path.relpath(path, folder)).split(os.sep) for path in paths)
    keys = {part.partition("=")[0]: pyarrow.string() for part in chain(*folders) if "=" in part}
    try:
        for key in pyarrow.parquet.read_schema(paths[0]).names:
            keys.pop(key, None)
        layout = pyarrow.dataset.HivePartitioning(pyarrow.schema(keys))
        parts = pyarrow.dataset.dataset(paths, partitioning=layout, partition_base_dir=folder)
        fragments = list(parts.get_fragments())
        schemas = [parts.schema, *(fragment.physical_schema for fragment in fragments)]
        schema = pyarrow.unify_schemas(schemas, promote_options="permissive")
        metadata = [fragment.metadata for fragment in fragments]
    except _FAULTS as error:
        raise _damaged(folder, error) from None
    rows = _batch_rows(folder, sum(map(os.path.getsize, paths)), metadata)
    batches = (
        batch
        for fragment in fragments
        for batch in fragment.to_batches(schema, batch_size=rows, use_threads=False)
    )
    return _table(folder, schema.names, batches)


def _class_names(batch: Batch) -> dict[str, list[str]]:
    """Return the names that Hugging Face's `datasets` stored for each column of numbered tags."""
    try:
        features = json.loads(batch.source.schema.metadata[b"huggingface"])["info"]["features"]
        lists = {key: f[0] if type(f) is list else f.get("feature") for key, f in features.items()}
        return {key: list(map(str, f["names"])) for key, f in lists.items() if f and "names" in f}
    except AttributeError, LookupError, RecursionError, TypeError, ValueError:
        return {}


def _batch_rows(name: str, packed: int, metadata: list[Any]) -> int:
    groups = [each.row_group(at) for each in metadata for at in range(each.num_row_groups)]
    size = sum(group.total_byte_size for group in groups)
    check_growth(name, packed, size)
    rows = sum(group.num_rows for group in groups)
    return max(1, min(_MOST_BATCH_ROWS, _BATCH_BYTES * rows // max(1, size)))


def _table(name: str, columns: list[str], records: Iterator[Any]) -> Table:
    first, batches = sampled(_batches(records, name))
    sample, names = sample_of(first, len(columns)), _class_names(first) if first else {}
    return Table(name, "parquet", columns, sample, batches, unit="row", class_names=names)


def _batches(records: Iterator[Any], name: str) -> Iterator[Batch | None]:
    line = 1
    try:
        for batch in records:
            yield Batch(partial(_column, batch, name), range(line, line + len(batch)), batch)
            line += len(batch)
    except _FAULTS as error:
        raise _damaged(name, error) from None


def _column(batch: Any, name: str, index: int) -> list[Any]:
    column = batch.column(index)
    try:
        if pyarrow.types.is_temporal(column.type):  # Python's times have no nanoseconds.
            column = column.cast(pyarrow.string())
        return column.to_pylist()
    except _FAULTS as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> DataError:
    return DataError(f"{name} cannot be read as Parquet ({error}). Get a whole copy.")


def write_parquet(
    file: IO[bytes],
    table: Table,
    added: Added,
    answered: Answered,
) -> None:
    """Write the table's columns, then those `added`. Only a Parquet table keeps its types."""
    names = [*table.keys(), *added]

    groups = _row_groups(_converted(table, names, added, answered))
    first = next(groups, None)
    if first is None:
        first = pyarrow.table([pyarrow.array([], pyarrow.string())] * len(names), names)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        del first
        for group in groups:
            writer.write_table(group)


def _converted(first: Table, names: list[str], added: Added, answered: Answered) -> Iterator[Any]:
    schema = None
    for table, batch, columns in answered:
        if table.format == first.format == "parquet":
            gap = pyarrow.nulls(len(batch.lines))
            own = [gap if at is None else batch.source.column(at) for at in places(first, table)]
        else:
            own = [_array(values, str) for values in own_columns(first, table, batch)]
        rows = pyarrow.record_batch([*own, *map(_array, columns, added.values())], names)
        schema = schema or rows.schema
        try:
            yield rows if table is first else rows.cast(schema)
        except _FAULTS as error:
            raise DataError(
                f"{table.name} has other types of column than {first.name} ({error}). "
                "Label it by itself, or write JSON Lines."
            ) from None


def _array(values: list[Any], kind: Any) -> Any:
    if inner := get_args(kind):
        bounds = pyarrow.array(accumulate(map(len, values), initial=0), pyarrow.int32())
        return pyarrow.ListArray.from_arrays(bounds, _array([*chain(*values)], inner[0]))
    if kind in _NUMBER_TYPES:
        return pyarrow.array(values, _NUMBER_TYPES[kind])
    try:
        return pyarrow.array(values, pyarrow.string())
    except pyarrow.ArrowException, UnicodeError:
        spelled = [None if value is None else _utf8(value) for value in values]
        return pyarrow.array(spelled, pyarrow.string())


def _utf8(value: object) -> bytes:
    return as_text(value).encode("utf-8", "backslashreplace")


def _row_groups(batches: Iterable[Any]) -> Iterator[Any]:
    held, size = [], 0
    for batch in batches:
        held.append(batch)
        size += batch.nbytes
        if size >= _ROW_GROUP_BYTES:
            yield pyarrow.Table.from_batches(held)
            held, size = [], 0
    if held:
        yield pyarrow.Table.from_batches(held)
