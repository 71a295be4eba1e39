"""Read labelled texts."""

import csv
from collections.abc import Iterator

from perceptext.engine.files import StrPath
from perceptext.formats.lines import MAX_CHARACTERS, whole_lines
from perceptext.formats.opening import Notify, name_of, read_chunks


def read_labelled(
    path: StrPath,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    notify: Notify | None = None,
) -> Iterator[tuple[str, str]]:
    """Yield `(text, label)` for each row."""
    csv.field_size_limit(MAX_CHARACTERS)
    blocks = filter(None, whole_lines(read_chunks(path, encoding, notify), name_of(path)))
    for row in csv.DictReader(line + "\n" for block in blocks for line in block.lines()):
        yield row[text_column or "text"], row[label_column or "label"]
