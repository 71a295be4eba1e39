"""Present any file of texts as a table that is read once, a batch of rows at a time."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

MAX_COLUMNS = 1 << 14  # As in Excel.
SAMPLE_ROWS = 1000


class Hints(NamedTuple):
    """What the user says about a file. All else is found from its contents."""

    text_columns: Sequence[str] = ()
    label_columns: Sequence[str] = ()
    header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    remembered: Sequence[str] = ()  # The text columns that the model at hand learned from.

    @property
    def columns(self) -> list[str]:
        return [*self.text_columns, *self.label_columns]

    @property
    def texts(self) -> Sequence[str]:
        """The names by which to know the table, or the sheet, that has the texts."""
        return self.text_columns or self.remembered


class Batch(NamedTuple):
    """Some rows: `column(index)` gives a value for each, and `lines` their places in the file.

    `source` holds the rows in their own format, for a writer that can keep them as they are.
    """

    column: Callable[[int], list[Any]]
    lines: Sequence[Any]  # Numbers, or for a folder the names of files.
    source: Any = None
    overflowing: Sequence[int] = ()  # The lines whose last cell took in cells past the last column.


class Table(NamedTuple):
    """`columns` has "" for a column with no name. In `batches`, `None` is a stall."""

    name: str
    format: str  # "csv", "jsonl", "workbook", "parquet", "fasttext", "folder" or "lines".
    columns: list[str]
    sample: list[list[str]]  # The first values of each column.
    batches: Iterator[Batch | None]
    separator: str = ","
    from_spreadsheet: bool = False
    unit: str = "line"  # What `Batch.lines` refers to.
    whole: bool = False  # Whether its rows are all that the file holds, with no title or the like.
    class_names: Mapping[str, Sequence[str]] = {}  # For a column of lists, what 0, 1, 2 stand for.

    @property
    def has_header(self) -> bool:
        """Whether the names of its columns are the user's, and not ours."""
        return self.format not in ("fasttext", "folder", "lines")

    def keys(self) -> list[str]:
        """Return a different name for each column, for formats that need one."""
        keys: dict[str, None] = {}
        for number, name in enumerate(self.columns, 1):
            key = name or f"column_{number}"
            while key in keys:
                key += f"_{number}"
            keys[key] = None
        return list(keys)

    def place(self, line: object) -> str:
        return f"{self.name}, {self.unit} {line}"

    def title(self, column: int) -> str:
        name = self.columns[column].strip()
        return repr(name[:60]) if name else str(column + 1)


def sampled(batches: Iterator[Batch | None]) -> tuple[Batch | None, Iterator[Batch | None]]:
    """Return the first batch that has rows, and all the batches."""
    first = next((batch for batch in batches if batch and batch.lines), None)
    return first, chain([first] if first else [], batches)


def sample_of(batch: Batch | None, width: int) -> list[list[str]]:
    return [as_texts(batch.column(at)[:SAMPLE_ROWS]) if batch else [] for at in range(width)]


def as_texts(values: list[Any]) -> list[str]:
    return values if set(map(type, values)) <= {str} else list(map(as_text, values))


def as_text(value: object) -> str:
    """Spell a value of JSON, Parquet or a workbook as a CSV file would hold it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
