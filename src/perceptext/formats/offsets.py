"""Read texts whose spans are character offsets, from doccano, Label Studio, Prodigy and spaCy."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from perceptext.errors import DataError
from perceptext.formats import objects
from perceptext.formats.documents import Row
from perceptext.formats.findings import Findings
from perceptext.formats.names import TEXT, rank
from perceptext.formats.request import Request
from perceptext.formats.roles import named_column
from perceptext.formats.table import Table, as_text

_SPAN_KEYS = ("entities", "ents", "label", "labels", "spans", "annotations", "completions")
_NOT_SPANS = {"tokens", "sents", "relations", "predictions", "drafts"}
_EDGES = (("start", "end"), ("start_offset", "end_offset"), ("begin", "end"))
_LABEL_KEYS = ("label", "labels", "tag", "type", "entity_group", "entity")
_UNDONE = "skipped a text that is not annotated yet"


class Span(NamedTuple):
    """`quote` is the span's own text, where the file has that."""

    start: int
    end: int
    label: str
    quote: str | None = None


class Document(NamedTuple):
    text: str
    spans: list[Span]
    line: object


class Keys(NamedTuple):
    """Where rows have their texts and spans. If no first row has a span, any usual key may."""

    text: str
    spans: tuple[str, ...]


def find_keys(table: Table, sample: list[Row], request: Request) -> Keys | None:
    """Return None unless the rows are texts with offsets."""
    keys = objects.keys_of(sample)
    found = [
        key
        for key in keys
        if key not in _NOT_SPANS and any(_holds_spans(row.get(key)) for row in sample)
    ]
    texts = [{k: v for k, v in _fields(row).items() if k not in found} for row in sample]
    sizes = {key: sum(len(row.get(key, "")) for row in texts) for key in objects.keys_of(texts)}
    if not sizes or not (found or _awaits_spans(sample)):
        return None
    text = max(sizes, key=lambda key: (rank(key, TEXT), sizes[key]))
    if request.text_column:
        text = _named(table, list(sizes), request.text_column, "--text-column")
    if request.tag_column:
        return Keys(text, (_named(table, keys, request.tag_column, "--tag-column"),))
    usual = [key for key in _SPAN_KEYS if key in found]
    if not usual and len(found) > 1:
        raise DataError(
            f"{table.name}: several columns could hold the spans. "
            f"Choose with --tag-column: {', '.join(map(repr, found[:12]))}."
        )
    return Keys(text, tuple((usual or found)[:1]) or _SPAN_KEYS)


def read_documents(table: Table, keys: Keys, findings: Findings) -> Iterator[list[Document]]:
    for rows in objects.batches_of(table):
        documents = []
        for row, line in rows:
            # Label Studio writes all its tasks on one line.
            line = f"{line}, id {as_text(row['id'])[:40]}" if "id" in row else line
            text = _fields(row).get(keys.text, "")
            cell = next((row[key] for key in keys.spans if row.get(key) not in (None, "")), None)
            items = _items(cell)
            if _are_annotations(items) or (items == [] and isinstance(row.get("data"), dict)):
                items, refusal = _chosen(items or [], line, findings)
            else:
                refusal = _refusal(row, items)
            if refusal or not text.strip():
                findings.add(refusal or "skipped a row that has no text", line)
            else:
                documents.append(Document(text, _spans(items or [], line, findings), line))
        yield documents


def _named(table: Table, keys: list[str], name: str, option: str) -> str:
    return keys[named_column(table._replace(columns=keys, sample=[[]] * len(keys)), name, option)]


def _fields(row: Row) -> dict[str, str]:
    """Return the strings of a row, or those that Label Studio keeps under "data"."""
    data = row["data"] if isinstance(row.get("data"), dict) else row
    return {key: value for key, value in data.items() if isinstance(value, str)}


def _awaits_spans(sample: list[Row]) -> bool:
    """Say whether the rows have places for spans, and all are empty."""
    lists = [_items(row[key]) for row in sample for key in (*_SPAN_KEYS, "column_2") if key in row]
    marked = any("annotation_id" in row or "_view_id" in row for row in sample)
    return not any(lists) and (marked or [] in lists)


def _holds_spans(cell: object) -> bool:
    items = _items(cell) or []
    return _are_annotations(items) or any(map(_read, items[:3]))


def _items(cell: object) -> list[Any] | None:
    """Return what a cell lists. An object may hold the list, or a list for each field."""
    value = objects.parsed(cell)
    if isinstance(value, dict) and "entities" in value:
        value = value["entities"]
    if isinstance(value, dict) and all(isinstance(part, list) for part in value.values()):
        if any(start in value for start, _ in _EDGES):
            return [
                dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=False)
            ]
        return [item for group in value.values() for item in group]  # As spaCy groups spans.
    return value if isinstance(value, list) else None if value in (None, "") else [value]


def _are_annotations(items: list[Any] | None) -> bool:
    """In Label Studio's full form, each item is one annotator's work on the text."""
    return bool(items) and all(isinstance(item, dict) and "result" in item for item in items or ())


def _chosen(annotations: list[Row], line: object, findings: Findings) -> tuple[list[Any], str]:
    done = [each for each in annotations if not (each.get("was_cancelled") or each.get("skipped"))]
    if not done:
        return [], "skipped a text whose annotation was cancelled" if annotations else _UNDONE
    if len(done) > 1:
        findings.add("of several annotations, took the ground truth or else the latest", line)
    chosen = max(
        reversed(done),
        key=lambda each: (bool(each.get("ground_truth")), as_text(each.get("updated_at"))),
    )
    results = [each for each in _items(chosen["result"]) or () if isinstance(each, dict)]
    values = [each.get("value") for each in results]
    return [value for value in values if isinstance(value, dict) and "labels" in value], ""


def _refusal(row: Row, items: list[Any] | None) -> str:
    """Say why a row is no example. Prodigy and JSON-MIN leave the key out if there is no span."""
    if (answer := row.get("answer")) in ("reject", "ignore"):
        return f"skipped a text with the answer {answer!r}"
    if row.get("_view_id") in ("ner", "spans"):
        return "skipped a yes-or-no question, which tells nothing of the other words"
    done = answer == "accept" or as_text(row.get("annotation_id"))
    return "" if items is not None or done else _UNDONE


def _spans(items: list[Any], line: object, findings: Findings) -> list[Span]:
    spans = []
    for item in items:
        if (found := _read(item)) is None:
            raise DataError(
                f"{findings.place(line)}: {as_text(item)[:60]} is not a span. "
                'Write each as [start, end, "LABEL"].'
            )
        if isinstance(item, dict) and item.get("answer") in ("reject", "ignore"):
            findings.add("left out a span that was not accepted", line)
        elif not found:
            findings.add("left out a span that has no label", line)
        else:
            spans += found
    return spans


def _read(item: object) -> list[Span] | None:
    """Return a span for each label of an item, or None if it is no span."""
    if isinstance(item, dict):
        edges = next(([item[a], item[b]] for a, b in _EDGES if a in item and b in item), [])
        labels = next((item[key] for key in _LABEL_KEYS if key in item), None)
        quote = item["text"] if isinstance(item.get("text"), str) else None
    elif isinstance(item, list | tuple) and len(item) > 2 and not isinstance(item[2], int):
        edges, labels, quote = list(item[:2]), item[2], None
    else:
        return None
    numbers = [as_text(edge) for edge in edges]
    if not numbers or not all(n.removeprefix("-").isdecimal() and len(n) < 16 for n in numbers):
        return None
    names = [as_text(label).strip() for label in (labels if isinstance(labels, list) else [labels])]
    return [Span(int(numbers[0]), int(numbers[1]), name, quote) for name in names if name]
