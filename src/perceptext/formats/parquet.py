"""Read and write Parquet files with PyArrow, a batch at a time."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any

from perceptext.errors import DataError, MissingExtraError
from perceptext.formats.compressed import check_growth
from perceptext.formats.table import Batch, Table, as_text, sample_of, sampled
from perceptext.formats.writers import Added, Answered, check_columns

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
    groups = map(reader.metadata.row_group, range(reader.num_row_groups))
    size = sum(group.total_byte_size for group in groups)
    check_growth(name, file.seek(0, 2), size)
    rows = min(_MOST_BATCH_ROWS, 1 + _BATCH_BYTES * reader.metadata.num_rows // max(1, size))
    first, batches = sampled(_batches(reader, name, max(1, rows)))
    return Table(name, "parquet", columns, sample_of(first, len(columns)), batches)


def _batches(reader: Any, name: str, rows: int) -> Iterator[Batch | None]:
    line = 1
    try:
        for batch in reader.iter_batches(rows, use_threads=False):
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

    def converted(batch: Batch, columns: list[list[Any]]) -> Any:
        own = batch.source.columns if table.format == "parquet" else _own_columns(table, batch)
        new = map(_array, columns, added.values())
        return pyarrow.record_batch([*own, *new], names)

    groups = _row_groups(converted(*each) for each in answered)
    first = next(groups, None)
    if first is None:
        first = pyarrow.table([pyarrow.array([], pyarrow.string())] * len(names), names)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        del first
        for group in groups:
            writer.write_table(group)


def _own_columns(table: Table, batch: Batch) -> list[Any]:
    check_columns(table, batch)
    return [_array(batch.column(at), str) for at in range(len(table.columns))]


def _array(values: list[Any], kind: type) -> Any:
    if kind in _NUMBER_TYPES:
        return pyarrow.array(values, _NUMBER_TYPES[kind])
    try:
        return pyarrow.array(values, pyarrow.string())
    except (pyarrow.ArrowException, UnicodeError):
        spelled = [None if value is None else _utf8(value) for value in values]
        return pyarrow.array(spelled, pyarrow.string())


def _utf8(value: Any) -> bytes:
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
