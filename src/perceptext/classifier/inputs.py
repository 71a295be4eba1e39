"""Check the texts and labels that callers give, whatever container they come in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any, TypeAlias

import cython

from perceptext.classifier.terms import MAX_CHARACTERS
from perceptext.engine.modelfile import MAX_LABELS
from perceptext.errors import DataError, InputTypeError
from perceptext.text import Label, is_indicator

Labels: TypeAlias = tuple[Label, ...]
Lesson: TypeAlias = tuple[Any, Labels, float]  # A text or a bag, its labels, and its weight.

NO_EXAMPLES = "There are no examples to learn from. Give some texts with their labels."
_ROWS_AT_ONCE = 4096
_CHARACTERS_AT_ONCE = 1 << 18
_ENDED = object()
# Written out in the call, these would make Cython miss a Ctrl-C within `Mapping`'s check.
_NOT_COLUMNS = str, bytes, Mapping
_LISTS = list, tuple, set, frozenset
_HEAVIEST = 1e30


def rows(values: object, name: str) -> Iterator[object]:
    """Iterate over a column: a list, a generator, a NumPy array, a pandas Series and so on."""
    if type(values) is list:
        return iter(values)
    shape = getattr(values, "shape", (0,))
    if isinstance(values, _NOT_COLUMNS) or not isinstance(values, Iterable):
        raise InputTypeError(
            f"The {name} must be a list or another iterable, not {_kind(values)}. "
            "Put a single one in a list."
        )
    if len(shape) != 1:
        raise InputTypeError(f"The {name} have the shape {shape}. Give one column of them.")
    if hasattr(values, "iloc"):  # A Series gives its items slowly one by one.
        return _series_rows(values)
    return iter(values)


def _series_rows(series: Any) -> Iterator[object]:
    for start in range(0, len(series), _ROWS_AT_ONCE):
        yield from series.iloc[start : start + _ROWS_AT_ONCE].tolist()


def checked_text(text: object, row: object = None) -> str:
    """Return the part of a text that is read, as an exact `str`."""
    if isinstance(text, str):
        return str.__str__(text)[:MAX_CHARACTERS]
    if _is_missing(text):
        raise DataError(f"The text{_place(row)} is missing ({text!r}). Fill it in or leave it out.")
    remedy = "Decode it first." if isinstance(text, bytes) else "Give each text as one string."
    raise InputTypeError(f"The text{_place(row)} is {_kind(text)}, not a str. {remedy}")


def checked_label(label: Any, row: object = None) -> Label:
    """Return a label as an exact `str`, `int` or `bool`."""
    if isinstance(label, str):
        if label.strip():
            return str.__str__(label)
    elif not _is_missing(label):
        if getattr(label, "shape", None) == ():  # A NumPy scalar.
            label = label.item()
        if isinstance(label, int) or (isinstance(label, float) and label.is_integer()):
            return label if isinstance(label, bool) else int(label)
        several = " For several, use MultiLabelClassifier." if isinstance(label, _LISTS) else ""
        raise InputTypeError(
            f"The label{_place(row)} is {_kind(label)}. "
            f"Give each text one label: a string, a whole number or a boolean.{several}"
        )
    raise DataError(f"The label{_place(row)} is missing ({label!r}). Fill it in or leave it out.")


def one_label(label: object, row: object = None) -> Labels:
    return (checked_label(label, row),)


def label_set(labels: Any, row: object = None) -> Labels:
    """Return a list of labels, or another collection of them, sorted and without repeats."""
    if isinstance(labels, _NOT_COLUMNS) or not isinstance(labels, Iterable):
        raise InputTypeError(
            f"The labels{_place(row)} are {_kind(labels)}. Give each text a list of labels, "
            "which may be empty or hold just one."
        )
    given = [checked_label(label, row) for label in labels]
    if is_indicator(given):
        raise DataError(
            f"The labels{_place(row)} are flags of 0 and 1. List the labels that are on, "
            "or use MultiLabelTextClassifier, which takes a matrix."
        )
    return tuple(sorted(set(given), key=label_order))


def examples(
    texts: object, labels: object, check: Callable[..., Any] = checked_label
) -> Iterator[tuple[str, Any]]:
    """Yield checked pairs, from two columns that are read in step, or else from pairs."""
    pairs = _as_pairs(texts) if labels is None else _in_step(rows(texts, "texts"), labels, "label")
    for row, (text, label) in enumerate(pairs):
        yield checked_text(text, row), check(label, row)


def lessons(
    pairs: Iterator[tuple[str, Labels]], weights: object, placed: bool = True
) -> Iterator[Lesson]:
    """Give checked examples their weights. One of weight 0 is left out."""
    if weights is None:
        yield from ((text, labels, 1.0) for text, labels in pairs)
        return
    for row, (pair, weight) in enumerate(_in_step(pairs, weights, "weight")):
        if not hasattr(weight, "__float__") or not 0 <= float(weight) < _HEAVIEST:
            place = _place(row if placed else None)
            raise DataError(f"The weight{place} is {weight!r}. Give a number from 0 to 1e30.")
        if weight:
            yield pair[0], pair[1], float(weight)


def _as_pairs(values: object) -> Iterator[Sequence[object]]:
    for row, pair in enumerate(rows(values, "examples")):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputTypeError(
                f"The example{_place(row)} is {_kind(pair)}. "
                "Give the texts and then their labels, or (text, label) pairs."
            )
        yield pair


def _in_step(texts: Iterator[object], others: object, name: str) -> Iterator[tuple[Any, Any]]:
    for row, pair in enumerate(zip_longest(texts, rows(others, f"{name}s"), fillvalue=_ENDED)):
        if pair[0] is _ENDED or pair[1] is _ENDED:
            short, long = ("texts", f"{name}s") if pair[0] is _ENDED else (f"{name}s", "texts")
            raise DataError(
                f"There are {row:,} {short}, but more {long}. Give one {name} for each text."
            )
        yield pair


def label_order(label: Label) -> tuple[bool, Label]:
    """Sort numbers before strings."""
    return isinstance(label, str), label


def check_label_count(count: int) -> None:
    if count > MAX_LABELS:
        raise DataError(
            f"There are more than {MAX_LABELS:,} different labels, which is the limit. "
            "Check that texts and labels are not swapped, and that the labels are not ids."
        )


def batched(values: object) -> Iterator[list[str]]:
    """Yield the texts of a column, checked, in batches that each take a moment to work on."""
    column = rows(values, "texts")
    row = 0
    while batch := _next_batch(column, row):
        row += len(batch)
        yield batch


@cython.cfunc
def _next_batch(column: Iterator[object], row: cython.Py_ssize_t) -> list[str]:
    batch: list[str] = []
    room: cython.Py_ssize_t = _CHARACTERS_AT_ONCE
    longest: cython.Py_ssize_t = MAX_CHARACTERS
    value: Any
    for value in islice(column, _ROWS_AT_ONCE):
        if type(value) is not str or len(value) > longest:
            value = checked_text(value, row + len(batch))
        batch.append(value)
        room -= len(value)
        if room < 0:
            break
    return batch


def _is_missing(value: object) -> bool:
    """Know `None`, NaN, and pandas' `NA` and `NaT`."""
    return value is None or repr(value) in ("nan", "<NA>", "NaT") or _is_nan(value)


def _is_nan(value: object) -> bool:
    return getattr(value, "shape", ()) == () and bool(value != value)


def _place(row: object) -> str:
    return "" if row is None else f" in row {row} (counting from 0)"


def _kind(value: object) -> str:
    return f"of type {type(value).__name__}"
