"""Read tagged sentences from a table whose rows each hold a list of words and a list of tags."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from perceptext.errors import DataError
from perceptext.formats import objects
from perceptext.formats.documents import Row
from perceptext.formats.findings import Findings
from perceptext.formats.names import WORDS, first_named
from perceptext.formats.schemes import Tagged
from perceptext.formats.table import Table, as_texts
from perceptext.formats.wordroles import WordRoles
from perceptext.formats.wordrows import NO_WORD

_NESTED = (list, tuple, dict)
_MOST_KEYS = 50


class Lists(NamedTuple):
    """`keys` lead to lists of one length, in what `spread` makes of a row."""

    keys: list[str]
    spread: Callable[[Row], Row]


def find_lists(sample: list[Row], asked: str | None) -> Lists | None:
    """Return how these rows hold their sentences, if they hold any."""
    rows = list(filter(None, map(_from_pairs, sample)))
    if rows and 2 * len(rows) >= len(sample) and len(set(map(len, rows))) == 1:
        return Lists(list(rows[0]), _from_pairs)
    keys = objects.keys_of(sample)[:_MOST_KEYS]
    lengths = {key: [len(_items(row.get(key)) or ()) for row in sample] for key in keys}
    worded = [key for key in keys if max(lengths[key]) > 1]
    if (named := first_named(keys, map(keys.index, worded), WORDS)) is not None:
        worded.insert(0, keys[named])
    for words in [asked] if asked in worded else worded:
        alike = [key for key in keys if _mostly_equal(lengths[words], lengths[key])]
        if len(alike) > 1 and not all(_has_words(sample, key) for key in alike):
            return Lists(alike, dict)
    return None


def _has_words(sample: list[Row], key: str) -> bool:
    """A text may stand beside the list of its words, with no tags."""
    words = [word for row in sample for word in as_texts(_items(row.get(key)) or [])][:1000]
    return first_named([key], [0], WORDS) is not None or 3 * len(set(words)) > max(len(words), 300)


def as_word_table(table: Table, sample: list[Row], lists: Lists) -> Table:
    """Return the sample with a word in each row, and with any names of its numbered tags."""
    columns: list[list[str]] = [[] for _ in lists.keys]
    for row in map(lists.spread, sample):
        items = [as_texts(_items(row.get(key)) or []) for key in lists.keys]
        if len(set(map(len, items))) == 1:
            for column, some in zip(columns, items, strict=True):
                column += some
    for key, column in zip(lists.keys, columns, strict=True):
        named = {str(number): name for number, name in enumerate(table.class_names.get(key, ()))}
        column[:] = map(named.get, column, column)
    return table._replace(columns=lists.keys, sample=columns)


def read_word_lists(
    table: Table, lists: Lists, roles: WordRoles, findings: Findings
) -> Iterator[Tagged]:
    keys = [lists.keys[at] for at in roles.fields]
    for rows in objects.batches_of(table):
        sentences, lines = [], []
        for row, line in rows:
            spread = lists.spread(row)
            fields = [_items(spread.get(key)) for key in keys]
            if fields[0] and fields[-1] == []:
                findings.add("skipped a sentence that has no tags", line)
                continue
            _check(fields, keys, bool(row and not spread), findings.place(line))
            texts = [map(str.strip, as_texts(field or [])) for field in fields]
            sentence = [word for word in zip(*texts, strict=True) if word[0]]
            if lost := len(fields[0] or ()) - len(sentence):
                findings.add(NO_WORD, line, count=lost)
            sentences.append(sentence)
            lines += [line] * len(sentence)
        yield Tagged(sentences, lines.copy)


def _check(fields: list[list[Any] | None], keys: list[str], unpaired: bool, place: str) -> None:
    if unpaired:
        raise DataError(f'{place}: this is not a list of pairs. Write each as ["word", "TAG"].')
    for key, field in zip(keys, fields, strict=True):
        if field is None:
            raise DataError(f"{place}: {key!r} is not a flat list. Give it a value for each word.")
        if len(field) != len(fields[0] or ()):
            raise DataError(
                f"{place}: {keys[0]!r} has {len(fields[0] or ()):,} items, and {key!r} has "
                f"{len(field):,}. Give it a value for each word."
            )


def _items(cell: object) -> list[Any] | None:
    """Return a flat list, which a text may give with spaces between its items."""
    value = objects.parsed(cell)
    if value is None or isinstance(value, str):
        return (value or "").split()
    if not isinstance(value, list):
        return None if isinstance(value, _NESTED) else [value]
    return value if set(map(type, value)).isdisjoint(_NESTED) else None


def _mostly_equal(lengths: list[int], others: list[int]) -> bool:
    both = [(a, b) for a, b in zip(lengths, others, strict=True) if a and b]
    several = [a == b for a, b in both if max(a, b) > 1]
    return 2 * sum(several) >= max(len(several), len(both) / 2, 1)


def _from_pairs(row: Row) -> Row:
    """Turn `[[word, tag], ...]`, which is the whole row or one of its values, into columns."""
    values = [objects.parsed(value) for value in row.values()]
    for pairs in [values] if "column_1" in row and _is_pair(row["column_1"]) else values:
        if isinstance(pairs, list) and all(map(_is_pair, pairs)) and len(set(map(len, pairs))) == 1:
            fields = map(list, zip(*pairs, strict=True))
            return {f"column_{number}": field for number, field in enumerate(fields, 1)}
    return {}


def _is_pair(value: object) -> bool:
    """Allow a field between the word and the tag."""
    return isinstance(value, list | tuple) and len(value) in (2, 3) and isinstance(value[0], str)
