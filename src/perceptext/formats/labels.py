"""Tidy the labels of a table: one spelling for each, and an account of the rows that have none."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from perceptext.errors import DataError
from perceptext.formats.encoding import Notify
from perceptext.formats.names import plain
from perceptext.formats.table import Batch, Table
from perceptext.text import Label

_NEEDLESS_END = re.compile(r"\A(-?\d+)\.0+\Z|(?<=\w)\.\Z")  # As in "1.0", or "spam."
_MOST_NOTES = 10


class Spellings:
    """Maps each spelling to a label: one of a model's `known` labels, or its commonest spelling."""

    def __init__(self, notify: Notify, known: Iterable[Label] = ()) -> None:
        self._notify = notify
        self._notes = 0
        self.known = {str(label): label for label in known}
        self._labels: dict[str, Any] = dict(self.known)
        self._by_key = {_key(spelling): label for spelling, label in self.known.items()}

    def __len__(self) -> int:
        return len(self._by_key)

    def merge(self, spellings: list[str]) -> list[Label]:
        if not self._labels.keys() >= set(spellings):
            self._add([spelling for spelling in spellings if spelling not in self._labels])
        return list(map(self._labels.__getitem__, spellings))

    def _add(self, spellings: list[str]) -> None:
        counts = Counter(spellings)
        tidied = Counter[str]()
        for spelling, count in counts.items():
            tidied[_tidy(spelling)] += count
        for spelling in sorted(tidied, key=lambda s: (-tidied[s], len(s), s.swapcase())):
            self._by_key.setdefault(_key(spelling), spelling)
        for spelling in counts:
            label = self._labels[spelling] = self._by_key[_key(spelling)]
            if spelling != str(label) and (len(counts) > len(tidied) or _tidy(spelling) != label):
                self._tell(spelling, label)

    def _tell(self, spelling: str, label: Label) -> None:
        self._notes += 1
        if self._notes <= _MOST_NOTES:
            self._notify(f"Merged the label {spelling!r} into {label!r}.")
        elif self._notes == _MOST_NOTES + 1:
            self._notify("Merged more labels that differ only in letter case or spacing.")


def _tidy(spelling: str) -> str:
    return unicodedata.normalize("NFC", " ".join(spelling.split()))


def _key(spelling: str) -> str:
    return _NEEDLESS_END.sub(r"\1", plain(spelling)).removeprefix("__label__")


_PLACES_SHOWN = 5
_SHEET_ERRORS = frozenset(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
)
# What people and programs write for "no value". "NA" and "none" are left out: they can be labels.
_NO_VALUE = re.compile(r"n/a|n\.a\.?|[(<]?(null|nan)[)>]?|<na>|\\n|[-\u2010-\u2015\u2212]+|\?+")


class Placeholders:
    """Knows the labels that stand for no label, but for those that the user or a model `keeps`."""

    def __init__(self, keeps: Iterable[object]) -> None:
        self._kept = {plain(str(label)) for label in keeps}
        self._minus_skipped = False
        self._real: set[str] = set()

    def among(self, labels: set[str], name: str) -> set[str]:
        """Return those of a batch's labels that are placeholders."""
        keys = {label: plain(label) for label in labels - self._real}
        if "+" in keys.values():  # Then "-" is its opposite.
            if self._minus_skipped:
                raise DataError(f"{name} has the label '+'. To read '-' too, use: --keep-label -")
            self._kept.add("-")
        found = {label for label, key in keys.items() if self._is_placeholder(key)}
        self._minus_skipped |= any(keys[label] == "-" for label in found)
        self._real |= keys.keys() - found
        return found

    def _is_placeholder(self, key: str) -> bool:
        blank = _NO_VALUE.fullmatch(key) or key.upper() in _SHEET_ERRORS
        return bool(blank) and key not in self._kept


class Skipped:
    """The rows of one table that were left out, by their reason."""

    def __init__(self, table: Table, placeholders: Placeholders) -> None:
        self._table, self._placeholders = table, placeholders
        self._counts: dict[str, int] = {}
        self._places: dict[str, list[str]] = {}
        self._blank: set[str] = set()  # The placeholders in the batch at hand.

    def kept(
        self, batch: Batch, texts: list[str], labels: list[str], header: tuple[str, str]
    ) -> list[bool] | None:
        """Say for each row whether it can be used, or return None if all can."""
        distinct = set(labels)
        self._blank = self._placeholders.among(distinct, self._table.name)
        sound = all(map(str.strip, distinct)) and header[1] not in distinct and not self._blank
        if sound and all(map(str.strip, texts)) and _SHEET_ERRORS.isdisjoint(texts):
            return None
        rows = zip(texts, labels, batch.lines, strict=True)
        return [self._keeps(text, label, line, header) for text, label, line in rows]

    def _keeps(self, text: str, label: str, line: object, header: tuple[str, str]) -> bool:
        if not label.strip():
            reason = "with no label"
        elif label in self._blank:
            reason = f"with {label.strip()[:20]!r} for a label"
        elif not text.strip() or text in _SHEET_ERRORS:
            reason = "with no text"
        elif (text, label) == header:
            reason = "repeating the header"
        else:
            return True
        self._counts[reason] = self._counts.get(reason, 0) + 1
        if self._counts[reason] <= _PLACES_SHOWN:
            self._places.setdefault(reason, []).append(str(line))
        return False

    def messages(self) -> Iterator[str]:
        for reason, count in self._counts.items():
            places = ", ".join(self._places[reason]) + (", ..." if count > _PLACES_SHOWN else "")
            plural = "s" if count > 1 else ""
            remedy = " If it is real, use --keep-label." if reason.endswith("for a label") else ""
            yield (
                f"{self._table.name}: skipped {count:,} row{plural} {reason} "
                f"({self._table.unit}{plural} {places}).{remedy}"
            )
