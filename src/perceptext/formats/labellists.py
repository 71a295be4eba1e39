"""Split cells that hold several labels, and notice such cells where one label is expected."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from perceptext.errors import DataError
from perceptext.formats.encoding import Notify
from perceptext.formats.fasttext import labels_in
from perceptext.formats.names import plain
from perceptext.formats.objects import parsed
from perceptext.formats.table import Table, as_text
from perceptext.text import is_indicator

REMEDY = "To give a text several labels, train a new model with --multi-label."
_SEPARATORS = "|;；\n,，、"  # The surest first.
_SURE = re.compile(f"[{_SEPARATORS}]")
_DOUBTFUL = re.compile(r"[/+&\s]+")


def listed(cell: Any) -> list[Any] | None:
    """Return the labels of a cell that is a list, or that spells one as a program would."""
    value = parsed(labels_in(cell)) if isinstance(cell, str) else cell
    if isinstance(value, dict) and all(isinstance(on, int | float) for on in value.values()):
        return [label for label, on in value.items() if on >= 0.5]
    return value if isinstance(value, list) else None


class Splitter:
    """Without a `separator`, it takes the surest one in the first cells that have any."""

    def __init__(
        self,
        table: Table,
        column: int,
        separator: str | None,
        whole: Collection[str],
        notify: Notify,
    ) -> None:
        self._table, self._names = table, table.class_names.get(table.columns[column], ())
        self._separator, self._whole, self._notify = separator, set(map(plain, whole)), notify
        self._listing = self._told = False  # Whether any row has had several labels.

    def split(self, cells: list[str], lines: Sequence[Any]) -> list[list[str]]:
        lists = {cell: listed(cell) for cell in dict.fromkeys(cells)}
        joined = [x for x, found in lists.items() if found is None and plain(x) not in self._whole]
        if self._separator is None:
            text = "".join(map(str.strip, joined))
            self._separator = next((sign for sign in _SEPARATORS if sign in text), None)
            if self._separator:
                self._notify(f"Labels are split at {self._separator!r}. See --label-separator.")
        for cell in joined if self._separator else ():
            lists[cell] = cell.split(self._separator)
        for cell in (cell for cell, found in lists.items() if found and is_indicator(found)):
            raise DataError(
                f"{self._table.place(lines[cells.index(cell)])}: {cell[:50]} is a row of flags. "
                "List the labels that are on, or give each label a column."
            )
        names = {cell: _names([cell] if x is None else x, self._names) for cell, x in lists.items()}
        return list(map(names.__getitem__, cells))

    def gathered(self, texts: list[str], lists: list[list[Any]]) -> list[list[Any]]:
        """Where no row has several labels, a text may have a row for each. Give those rows all."""
        self._listing = self._listing or any(len(each) > 1 for each in lists)
        if self._listing:
            return lists
        owned: dict[str, dict[Any, None]] = {}
        for text, labels in zip(texts, lists, strict=True):
            owned.setdefault(text, {}).update(dict.fromkeys(labels))
        if not self._told and any(len(each) > 1 for each in owned.values()):
            self._told = True
            self._notify(f"{self._table.name}: a text that has several rows gets all their labels.")
        return [list(owned[text]) for text in texts]


def _names(values: list[Any], names: Sequence[str]) -> list[str]:
    labels = (names[x] if type(x) is int and 0 <= x < len(names) else as_text(x) for x in values)
    return [label.strip() for label in labels if label.strip()]


def check_single(
    places: dict[str, str], whole: Iterable[str], several: bool, notify: Notify
) -> None:
    """Refuse a label that joins others, and remark on one that may. Each is with its first place.

    Those that the user or a model keeps `whole` are what they are.
    """
    whole = set(map(plain, whole))
    own = whole | set(map(plain, places))
    parts = {label: _parts(_SURE, label) for label in places if plain(label) not in whole}
    uses = Counter(part for each in parts.values() for part in each)
    doubts = []
    for label, each in parts.items():
        remedy = "Use one separator, and name it with --label-separator." if several else REMEDY
        remedy += " If it is one label, use --keep-label."
        message = f"{places[label]}: {label[:100]!r} looks like a list of labels. {remedy}"
        if len(each) > 1 and each <= own:
            raise DataError(message)
        recurring = len(each) > 1 and any(uses[part] > 1 or part in own for part in each)
        loose = _parts(_DOUBTFUL, label)
        if recurring or (len(each) > 1 and "," not in label) or (len(loose) > 1 and loose <= own):
            doubts.append(message)
    for message in doubts[:1]:
        notify(message)


def _parts(separators: re.Pattern[str], label: str) -> set[str]:
    return set(map(plain, separators.split(label))) - {""}
