"""Choose the columns of a table of words that hold the words, the tags and any extra input."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from perceptext.errors import DataError
from perceptext.formats.encoding import Notify
from perceptext.formats.names import DOCUMENTS, SENTENCES, TAGS, WORDS, first_named
from perceptext.formats.request import Request
from perceptext.formats.roles import listed, named_column
from perceptext.formats.schemes import BLANKS, bio_tag, is_marked, is_outside
from perceptext.formats.table import Table

_FILLERS = BLANKS | {"-X-"}
_FEW_ROWS, _SOME_ROWS, _MANY_ROWS = 5, 20, 100
_CLASSIFIER = "For a label on each whole text, use `perceptext train classifier`."


class WordRoles(NamedTuple):
    """A sentence starts where one of the columns in `sentence` has a new value."""

    word: int
    extra: list[int]
    tag: int
    sentence: list[int]

    @property
    def fields(self) -> list[int]:
        return [self.word, *self.extra, self.tag]


def word_roles(table: Table, request: Request) -> WordRoles:
    """Only in a file of the format "columns" is what lies before the tags input, unasked."""
    asked = (
        ("--text-column", request.text_column),
        ("--tag-column", request.tag_column),
        ("--sentence-column", request.sentence_column),
    )
    word, tag, sentence = (name and [named_column(table, name, option)] for option, name in asked)
    free = [at for at in range(len(table.columns)) if at not in [*(tag or ()), *(sentence or ())]]
    words = word[0] if word else _word_column(table, free, 1 if tag else 2, request.known)
    free = [at for at in free if at != words]
    tags = tag[0] if tag else _tag_column(table, words, free, request)
    if words == tags:
        raise DataError(
            f"{table.name}: column {table.title(tags)} cannot be words and tags too. "
            "Name the words with --text-column, and the tags with --tag-column."
        )
    _check(table, words, tags, request)
    starts = sentence or _sentence_columns(table, [at for at in free if at != tags])
    return WordRoles(words, _extra_columns(table, words, tags, starts, request), tags, starts)


def announce(table: Table, roles: WordRoles, notify: Notify, more: str = "") -> None:
    extra = "".join(f"extra input from column {table.title(at)}, " for at in roles.extra)
    notify(
        f"{table.name}: words from column {table.title(roles.word)}, {extra}"
        f"tags from column {table.title(roles.tag)}{more}."
    )


def fitting(columns: Mapping[int, Sequence[str]], known: Collection[str]) -> int | None:
    """Return the column that has most of a model's tags, or the first of several."""
    tags = set(known) - {"_"}
    given = {at: [tag for tag in values if tag != "_"] for at, values in columns.items() if tags}
    found = {at: [tag for tag in given[at] if tag in tags or bio_tag(tag) in tags] for at in given}
    fits = [at for at in given if 2 * len(found[at]) > len(given[at])]
    return max(fits, key=lambda at: (len(set(found[at])), len(found[at])), default=None)


def unnamed_numbers(table: Table, column: int, request: Request) -> str:
    """If the tags are numbers that nothing names, say what is wrong with that."""
    tags = set(filter(None, table.sample[column]))
    named = request.tag_names or table.columns[column] in table.class_names
    numbers = tags and all(tag.removeprefix("-").isdecimal() for tag in tags)
    if named or not numbers or not tags.isdisjoint(request.known):
        return ""
    return (
        f"the tags in column {table.title(column)} are numbers with no names, which mark no "
        "spans. Name them in order, as in --tag-names O,B-PER,I-PER."
    )


def not_tagged(name: str, fault: str) -> DataError:
    return DataError(f"{name} {fault}. {_CLASSIFIER}")


def _word_column(table: Table, free: list[int], needed: int, known: Collection[str]) -> int:
    free = [at for at in free if any(map(str.strip, table.sample[at]))]
    if len(free) < needed:
        raise DataError(
            f"{table.name} has no tags. Give CoNLL-U, word/TAG text, or a word and its tag "
            "on each line, separated by a tab, a comma or a space."
        )
    if (named := first_named(table.columns, free, WORDS)) is not None:
        return named
    while len(free) > needed and _counts_rows(table.sample[free[0]]):
        free = free[1:]
    varied = max(free, key=lambda at: _variety(table.sample[at]))
    first, other = table.sample[free[0]], table.sample[varied if varied != free[0] else free[-1]]
    if _is_named(table, free[0], TAGS) or _are_tags_of(first, other, known):
        return varied if varied != free[0] else free[-1]
    return free[0]


def _are_tags_of(first: list[str], other: list[str], known: Collection[str]) -> bool:
    """Say whether the first column has the tags and the other the words, against the custom."""
    if (fit := fitting({1: other, 0: first}, known)) is not None:
        return fit == 0
    if len(first) < 3 or _marks_spans(other):
        return False
    if _marks_spans(first):
        return True
    if max(map(len, first)) == 1 and not "".join(first).isupper():  # Letters may have many tags.
        return False
    if len(first) >= _SOME_ROWS and 2 * _variety(first) < _variety(other):
        return True
    lower = sum(value != value.upper() for value in other)
    capitals = all(value == value.upper() for value in first) and "".join(first).isupper()
    return capitals and 2 * lower > len(other) and _variety(first) <= _variety(other)


def _tag_column(table: Table, word: int, free: list[int], request: Request) -> int:
    after = [at for at in free if at > word]
    before = [at for at in free if at < word and not _counts_rows(table.sample[at])]
    likely, usual = [*after[::-1], *before], first_named(table.columns, free, TAGS)
    if usual is None and not likely:
        raise _unclear(table, "tags", "--tag-column")
    usual = _by_content(table, likely) if usual is None else usual
    extra = request.model.columns if request.model and request.extra_columns is None else 0
    possible = [at for at in (usual, *likely) if not extra or at > word + extra]
    fit = fitting({at: table.sample[at] for at in possible}, request.known)
    return usual if fit is None else fit


def _by_content(table: Table, likely: list[int]) -> int:
    sample = table.sample
    spans = [at for at in likely if _marks_spans(sample[at])]
    if spans and (
        spans[0] == likely[0] or table.format != "columns" or _is_idle(sample[likely[0]])
    ):
        chosen = spans[0]
        for at in spans[1:]:
            chosen = at if _lies_within(sample[chosen], sample[at]) else chosen
        return chosen
    return next((at for at in likely if not _is_constant(sample[at])), likely[0])


def _lies_within(inner: list[str], outer: list[str]) -> bool:
    """Entities inside entities are few, and of the same kinds. Those inside chunks are not."""
    kinds, others = ([tag[2:] for tag in tags if is_marked(tag)] for tags in (inner, outer))
    if not kinds:
        return 0 < 2 * len(others) <= len(outer)
    return 2 * len(kinds) <= len(others) and not set(kinds).isdisjoint(others)


def _check(table: Table, word: int, tag: int, request: Request) -> None:
    words, tags = (list(filter(None, table.sample[at])) for at in (word, tag))
    for texts in filter(_are_texts, (words, tags)):
        example = max(texts, key=len)[:30]
        raise not_tagged(table.name, f"has texts such as {example!r}, not a word in each row")
    if tags and all(tag.startswith('["') for tag in tags):
        raise not_tagged(table.name, f"has lists of labels such as {tags[0][:30]}, but no spans")
    if table.name.lower().endswith(".ann") and words[:1] == ["T1"]:
        raise DataError(f"{table.name} is in brat's format, which lacks the texts. Export CoNLL.")
    if not request.tag_column and len(tags) >= _MANY_ROWS and 2 * len(set(tags)) > len(tags):
        raise _unclear(table, "tags", "--tag-column")
    numbers = sum(value.strip('"').isdecimal() for value in words) > 0.75 * len(words)
    if not request.text_column and len(words) >= _FEW_ROWS and (numbers or _marks_spans(words)):
        raise _unclear(table, "words", "--text-column")


def _unclear(table: Table, role: str, option: str) -> DataError:
    choices = listed(table, range(len(table.columns)))
    return DataError(
        f"{table.name}: no column seems to hold the {role}. Choose with {option}: {choices}."
    )


def _are_texts(values: list[str]) -> bool:
    """Unlike words and tags, they seldom repeat, and are long or have spaces."""
    spaced = sum(value.strip().count(" ") for value in values) >= max(len(values), 1)
    long = len(values) >= _SOME_ROWS and sum(map(len, values)) > 12 * len(values)
    wordy = sum(value.strip().count(" ") > 2 for value in values) > len(values) / 2
    return wordy or ((spaced or long) and 2 * len(set(values)) > len(values))


def _extra_columns(
    table: Table, word: int, tag: int, sentence: list[int], request: Request
) -> list[int]:
    if request.extra_columns is not None:
        extra = [named_column(table, name, "--extra-column") for name in request.extra_columns]
        if tag in extra:
            raise DataError(
                f"{table.name}: column {table.title(tag)} has the tags, so it cannot be input. "
                "Give --extra-column another."
            )
    elif request.model or table.format == "columns":
        extra = [at for at in range(word + 1, tag) if at not in sentence]
        # Only from the end, since `perceptext tag` takes the columns that follow the word.
        while extra and not request.model and _is_constant(table.sample[extra[-1]]):
            extra.pop()
    else:
        extra = []
    extra = extra[: request.model.columns] if request.model else extra
    request.check_extra_columns(table.name, len(extra))
    return extra


def _sentence_columns(table: Table, free: list[int]) -> list[int]:
    """The sentences' numbers may start again in each document, so both columns count."""
    named = [first_named(table.columns, free, names) for names in (SENTENCES, DOCUMENTS)]
    runs = {at: _runs(table.sample[at]) for at in free}
    found = [at for at in named if at is not None and any(table.sample[at])]
    if named[0] in found:
        return found
    return [max(free, key=runs.__getitem__)] if any(runs.values()) else found


def _runs(values: list[str]) -> int:
    """Count the sentences if the values could name them, each once. Else return 0."""
    names = [name for name, _ in groupby(filter(None, values))]
    named = all(len(name) > 12 or any(map(str.isdigit, name)) for name in names)
    once = 1 < len(names) <= len(values) / 2 and len(set(names)) > 0.9 * len(names)
    return len(names) if named and once and values[0] else 0


def _is_named(table: Table, column: int, names: Sequence[str]) -> bool:
    return first_named(table.columns, [column], names) is not None


def _counts_rows(values: list[str]) -> bool:
    return len(values) > 1 and (all(map(str.isdecimal, values)) or _runs(values) > 0)


def _variety(values: list[str]) -> int:
    return sum(not value.isdecimal() for value in set(values))


def _marks_spans(values: list[str]) -> bool:
    counts = Counter(values)
    usual = sum(count for tag, count in counts.items() if is_marked(tag) or is_outside(tag))
    return usual >= 0.8 * len(values) and ("O" in counts or any(map(is_marked, counts)))


def _is_constant(values: list[str]) -> bool:
    return len(set(values)) == 1 and (values[0] in _FILLERS or len(values) >= _SOME_ROWS)


def _is_idle(values: list[str]) -> bool:
    return _is_constant(values) or Counter(values).most_common(1)[0][0] in _FILLERS
