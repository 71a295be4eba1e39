"""Find the rows in JSON of any shape.

JSON Lines and an array of objects are streamed. Anything else is one document, in which the rows
may lie under a key, be lists, or be stored column by column as pandas does.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from perceptext.errors import DataError
from perceptext.formats import records
from perceptext.formats.encoding import Notify
from perceptext.formats.lines import MAX_CHARACTERS, Passage, too_long
from perceptext.formats.names import LABEL, TEXT, is_known, plain, rank
from perceptext.formats.opening import suffixes_of
from perceptext.formats.table import SAMPLE_ROWS, Hints, Table, as_text

type Row = dict[str, Any]

_OBJECTS = re.compile(
    r"""\s*(?:(?://|#|```).*\s*)?(?:\[\s*)?\{\s*(?:"(?:[^"\\]|\\.)*+"\s*:|\}\s*[,\]{]|'\w+':.*\},?$)""",
    re.M,
)
_SPACE = re.compile(r"\s*")
_NEXT_LIST = re.compile(r"[ \t\r]*(?:\n\s*(?:\[|\Z)|\Z)")
_LINES_SUFFIXES = {"jsonl", "ndjson"}
_ENVELOPES = {"data", "examples", "items", "records", "results", "rows", "train", "test"}
_DEEPEST = 4  # Keys above the rows.


def looks_like_json(opening: Passage) -> bool:
    return bool(_OBJECTS.match(opening.text)) or _opens_with_list(opening.text)


def read_json(
    opening: Passage, passages: Iterator[Passage | None], name: str, hints: Hints, notify: Notify
) -> Table:
    if not _OBJECTS.match(opening.text):
        return _table(_as_rows(_whole(passages, name), hints), name)._replace(whole=True)
    table = records.read_records(passages, name)
    series = opening.text.lstrip().startswith("[") or _LINES_SUFFIXES & suffixes_of(name)
    first = None if series else next(table.batches, None)
    if first is None:
        return table
    found = _lists_in(first.source.objects[0], hints) if len(first.lines) == 1 else {}
    second = next((each for each in table.batches if each and each.lines), None) if found else None
    if second or not found:
        return table._replace(batches=chain([first], filter(None, [second]), table.batches))
    title = _choose(found, name, hints)
    if title and hints.sheet is None:
        notify(f"{name}: read the list {title!r}.")
    return _table(found[title], name)


def _opens_with_list(text: str) -> bool:
    """Tell a list of texts, or of rows, from a line of text that starts with a bracket."""
    text = text.lstrip()
    if not text.startswith("["):
        return False
    try:
        stop = records.DECODER.raw_decode(text)[1]
    except (ValueError, RecursionError) as error:
        return getattr(error, "pos", 0) == len(text) and '"' in text
    return '"' in text[:stop] and _NEXT_LIST.match(text, stop) is not None


def _whole(passages: Iterator[Passage | None], name: str) -> list[Any]:
    """Return the one list that the file holds, or all of them if it has one on each line."""
    parts, size = [], 0
    for passage in filter(None, passages):
        parts.append(passage.text)
        if (size := size + len(passage.text)) > MAX_CHARACTERS:
            raise too_long(name, 1, "file of JSON lists", "Write each row as an object.")
    text, at, values = "".join(parts).rstrip(), 0, []
    while at < len(text):
        try:
            value, at = records.DECODER.raw_decode(text, _SPACE.match(text, at).end())  # type: ignore[union-attr]
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "it is too deep or long")
            raise records.invalid(name, getattr(error, "lineno", 1), reason) from None
        values.append(value)
    return values[0] if len(values) == 1 else values


def _lists_in(document: Row, hints: Hints) -> dict[str, list[Row]]:
    """Return each list of rows by the keys that lead to it; none if `document` is itself a row."""
    if isinstance(notes := document.get("annotations"), list) and not hints.sheet:
        if "classes" in document:  # From the NER Annotator for spaCy.
            return {"annotations": _as_rows([item or {} for item in notes], hints)}
        if isinstance(document.get("data"), dict):  # One task from Label Studio.
            return {}
    found = dict(_search(document, (), hints))
    if hints.sheet:
        return found
    own = {key: value for key, value in document.items() if isinstance(value, str)}
    if _text_rank(own, hints) > 2 or (_text_rank(own, hints) and _has_label(document)):
        return {}
    if _text_rank(own, hints):  # Such as the description of a data set, or an API's message.
        return {
            title: rows
            for title, rows in found.items()
            if title.lower() in _ENVELOPES or (_text_rank(rows[0], hints) and _has_label(rows[0]))
        }
    return {title: rows for title, rows in found.items() if _text_rank(rows[0], hints)} or found


def _search(value: object, keys: tuple[str, ...], hints: Hints) -> Iterator[tuple[str, list[Row]]]:
    if isinstance(value, list):
        if value and all(isinstance(item, dict | list) for item in value):
            yield ".".join(keys), _as_rows(value, hints)
        elif _are_texts(value):
            yield ".".join(keys), [{keys[-1]: text} for text in value]
    elif isinstance(value, dict) and value and len(keys) <= _DEEPEST:
        if rows := _split(value, hints) or _of_lists(value, hints) or _of_objects(value, hints):
            yield ".".join(keys), rows
            return
        for key, inner in value.items():
            yield from _search(inner, (*keys, key), hints)


def _split(value: Row, hints: Hints) -> list[Row]:
    """Read what pandas calls the "split" shape."""
    data, names, index = (value.get(key) for key in ("data", "columns", "index"))
    if not isinstance(data, list) or not isinstance(names or index, list):
        return []
    rows = _as_rows([names, *data] if names else data, hints._replace(header=bool(names)))
    return _indexed(index, rows) if isinstance(index, list) and len(index) == len(rows) else rows


def _of_lists(value: Row, hints: Hints) -> list[Row]:
    """Read a list for each column, or the texts of each label."""
    parts = list(value.values())
    if not all(isinstance(part, list) for part in parts):
        return []
    even = len(set(map(len, parts))) == 1
    named = _text_rank(value, hints) > 2 or (_text_rank(value, hints) and _has_label(value))
    strings = len(parts) > 1 and all(isinstance(text, str) for text in chain(*parts))
    if strings and (not even or (not named and all(map(_are_texts, parts)))):
        return [{"text": text, "label": label} for label, part in value.items() for text in part]
    if even and ("tokens" in value or any(isinstance(cell, str) for cell in chain(*parts))):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    return []


def _of_objects(value: Row, hints: Hints) -> list[Row]:
    """Read an object for each column, an object for each row, or numbered texts."""
    parts = list(value.values())
    if all(map(str.isdecimal, value)) and _are_texts(parts):
        return _indexed(list(value), [{"text": text} for text in parts])
    if not all(isinstance(part, dict) for part in parts):
        return []
    cells = (cell for part in parts for cell in part.values())
    if "tokens" not in value and not any(isinstance(cell, str) for cell in cells):
        return []
    inner = dict.fromkeys(chain(*parts))
    if _text_rank(value, hints) > _text_rank(inner, hints) or all(map(str.isdecimal, inner)):
        rows = [{key: part.get(number) for key, part in value.items()} for number in inner]
        return _indexed(list(inner), rows)
    alike = len(parts) > 1 and all(part.keys() & parts[0].keys() for part in parts)
    return _indexed(list(value), parts) if alike else []


def _indexed(index: list[Any], rows: list[Row]) -> list[Row]:
    """Keep the rows' own names, unless those merely count them."""
    if list(map(str, index)) == list(map(str, range(len(rows)))):
        return rows
    key = "index" if "index" not in rows[0] else "row"
    return [{key: name, **row} for name, row in zip(index, rows, strict=True)]


def _are_texts(values: list[Any]) -> bool:
    """Tell texts from labels and the like, which repeat or are single words."""
    strings = [value for value in values if isinstance(value, str)]
    if not strings or len(strings) + values.count(None) < len(values):
        return False
    return 2 * len(set(strings)) > len(strings) and any(
        " " in text or not text.isascii() for text in strings
    )


def _has_label(row: Row) -> bool:
    return any(rank(key, LABEL) for key in row)


def _as_rows(items: list[Any], hints: Hints) -> list[Row]:
    """Make an object of each item. The first list may name the columns."""
    names: list[str] = []
    if items and isinstance(items[0], list) and hints.header is not False:
        cells = list(map(as_text, items[0]))
        if hints.header or (any(rank(cell, TEXT) for cell in cells) and all(map(is_known, cells))):
            names, items = cells if len(set(cells)) == len(cells) else [], items[1:]
    return [
        item
        if isinstance(item, dict)
        else {_key(names, at): cell for at, cell in enumerate(item)}
        if isinstance(item, list)
        else {"text": item}
        for item in items
    ]


def _key(names: list[str], at: int) -> str:
    return names[at] if at < len(names) else f"column_{at + 1}"


def _text_rank(row: Row, hints: Hints) -> float:
    """Say how surely a row with these keys has a text, as `rank` does."""
    asked = set(map(plain, hints.texts))
    return max((3 if plain(key) in asked else rank(key, TEXT) for key in row), default=0)


def _choose(found: dict[str, list[Row]], name: str, hints: Hints) -> str:
    chosen = [title for title in found if hints.sheet is None or plain(title) == plain(hints.sheet)]
    if len(chosen) == 1:
        return chosen[0]
    fault = "several lists could hold the rows" if chosen else f"there is no list {hints.sheet!r}"
    listed = ", ".join(f"{title!r} ({len(found[title]):,} rows)" for title in list(found)[:12])
    raise DataError(f"{name}: {fault}. Choose with --sheet: {listed}.")


def _table(rows: list[Row], name: str) -> Table:
    def batch(start: int) -> tuple[records.Records, range]:
        some = rows[start : start + SAMPLE_ROWS]
        spellings = [json.dumps(row, ensure_ascii=False) for row in some]
        return records.Records(some, spellings), range(start + 1, start + 1 + len(some))

    batches = map(batch, range(0, len(rows), SAMPLE_ROWS))
    return records.table_of_records(batches, name)._replace(unit="row")
