"""Read the other ways of marking spans as BIO, and find the stray tags in a set that marks spans.

The first words decide for all, so that a tag is never read in two ways.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from perceptext.errors import DataError
from perceptext.formats.findings import Findings
from perceptext.text import NOT_GIVEN

type Sentence = list[tuple[str, ...]]

BLANKS = frozenset({"", "_", "-"})
_ZEROS = frozenset("0o\u039f\u041e")  # With the Greek and Cyrillic O.
_BIO, _CLOSED = "BI", ("BIES", "BILU", "BMES")
_ANY = "BIESLUM"
_SAMPLE_WORDS = 20_000
_IGNORED = "-100"  # What Transformers gives a token that does not count.
_tag_of = itemgetter(-1)


class Tagged(NamedTuple):
    """Some sentences. `lines()` gives the place of each word in turn."""

    sentences: list[Sentence]
    lines: Callable[[], Iterable[object]]

    def tags(self) -> Iterator[str]:
        return map(_tag_of, chain.from_iterable(self.sentences))

    def line_of(self, tag: str) -> object:
        return next(line for own, line in zip(self.tags(), self.lines(), strict=True) if own == tag)

    def retag(self, changes: Mapping[str, str]) -> None:
        for sentence in self.sentences if changes else ():
            sentence[:] = [(*row[:-1], changes.get(row[-1], row[-1])) for row in sentence]


def is_marked(tag: str, scheme: str = _ANY) -> bool:
    return len(tag) > 2 and tag[1] == "-" and tag[0] in scheme


def is_outside(tag: str) -> bool:
    return tag == "O" or tag in _ZEROS or tag in BLANKS


def allows_spans(known: Collection[str]) -> bool:
    """Say whether a model with these tags has none yet, or only those of BIO."""
    return all(tag == "O" or is_marked(tag, _BIO) for tag in known)


def bio_tag(tag: str) -> str:
    return ("B" if tag[0] in "BSU" else "I") + tag[1:] if is_marked(tag) else tag


def with_names(
    batches: Iterable[Tagged], names: Sequence[str], findings: Findings
) -> Iterator[Tagged]:
    """Turn the tags 0, 1, 2 and so on into their names."""
    changes = {_IGNORED: NOT_GIVEN, "-1": NOT_GIVEN, "": ""}
    changes |= {str(number): name for number, name in enumerate(names)}
    for batch in batches:
        for tag in dict.fromkeys(batch.tags()):
            if tag not in changes:
                raise DataError(
                    f"{findings.place(batch.line_of(tag))}: the tag {tag[:40]!r} is not a number "
                    f"from 0 to {len(names) - 1}. Give --tag-names a name for each number."
                )
        batch.retag(changes)
        yield batch


def in_bio(
    batches: Iterable[Tagged], known: Collection[str], findings: Findings, *, mends: bool
) -> Iterator[Tagged]:
    """Change BIOES, BILOU and BMES into BIO, in place, unless the `known` tags are not BIO.

    If it `mends`, a stray tag is read as O or as not given. Else it is only reported.
    """
    batches = iter(batches)
    while allows_spans(known) and (opening := _opening(batches)):
        counts = Counter(chain.from_iterable(batch.tags() for batch in opening))
        del counts[NOT_GIVEN]
        if counts.keys() <= {"O"}:
            yield from opening
            continue
        scheme = _Scheme(_letters(opening, counts, bool(known)), "O" in counts, findings)
        batches = chain(opening, batches)
        if scheme.fits(counts):
            batches = scheme.mended(batches) if mends else scheme.watched(batches, counts)
        elif mends:
            scheme.explain(opening, counts)
        break
    yield from batches


def sentences_in_bio(
    batches: Iterable[list[Sentence]], known: Collection[str]
) -> Iterator[Sentence]:
    """Do as `in_bio` for sentences from Python, where a stray tag is kept, with a warning."""

    def numbered() -> Iterator[Tagged]:
        first = 0
        for sentences in batches:
            yield Tagged(sentences, partial(_numbers, sentences, first))
            first += len(sentences)

    findings = Findings("The examples", "sentence", warnings.warn)
    converted = in_bio(numbered(), known, findings, mends=False)
    return chain.from_iterable(batch.sentences for batch in converted)


def _numbers(sentences: list[Sentence], first: int) -> Iterator[int]:
    return (number for number, sentence in enumerate(sentences, first) for _ in sentence)


def _opening(batches: Iterator[Tagged]) -> list[Tagged]:
    held, words = [], 0
    for batch in batches:
        held.append(batch)
        if (words := words + sum(map(len, batch.sentences))) >= _SAMPLE_WORDS:
            break
    return held


def _letters(opening: list[Tagged], counts: Counter[str], expected: bool) -> str:
    """Return the letters that mark spans. Tags that only look alike do not open and close."""
    letters = max(_BIO, *_CLOSED, key=lambda scheme: _marks(counts, scheme))
    if letters == _BIO or not (expected or "O" in counts or _marks(counts, "EL")):
        return _BIO
    faults = 0
    for sentence in chain.from_iterable(batch.sentences for batch in opening):
        for before, tag in pairwise(["O", *map(_tag_of, sentence), "O"]):
            if all(each == "O" or is_marked(each, letters) for each in (before, tag)):
                is_open, goes_on = before[0] in "BIM", tag[0] in "IMEL"
                faults += is_open != goes_on or (is_open and before[2:] != tag[2:])
    return letters if faults <= _marks(counts, letters) // 10 else _BIO


def _marks(counts: Counter[str], letters: str) -> int:
    return sum(count for tag, count in counts.items() if is_marked(tag, letters))


class _Scheme:
    """Tags that start with one of the `letters`. With no O, a blank tag stands for it."""

    def __init__(self, letters: str, has_o: bool, findings: Findings) -> None:
        self._letters, self._findings = letters, findings
        self._outside = _ZEROS if has_o else _ZEROS | BLANKS

    def fits(self, counts: Counter[str]) -> bool:
        marks, strays = _marks(counts, self._letters), self._strays(counts).total()
        return marks > 0 and strays <= max(2, marks // 10) and 2 * strays < counts.total()

    def mended(self, batches: Iterable[Tagged]) -> Iterator[Tagged]:
        marks = strays = 0
        for batch in batches:
            counts = Counter(batch.tags())
            changes = {tag: "O" if tag in self._outside else NOT_GIVEN for tag in self._odd(counts)}
            marks, found = marks + _marks(counts, self._letters), self._strays(counts)
            if found and (strays := strays + found.total()) > max(50, marks // 5):
                stray = next(iter(found))
                raise DataError(
                    f"{self._findings.place(batch.line_of(stray))}: the tags so far mark spans, "
                    f"but many such as {stray[:40]!r} do not. Use one set of tags throughout."
                )
            for tag, new in changes.items():
                done = "O" if new == "O" else "not given, since it is no tag of a span"
                line = batch.line_of(tag)
                self._findings.add(f"read the tag {tag[:40]!r} as {done}", line, count=counts[tag])
            batch.retag(changes)
            yield self._converted(batch)

    def watched(self, batches: Iterable[Tagged], first: Counter[str]) -> Iterator[Tagged]:
        converts, told = not self._odd(first), False
        for batch in batches:
            if not told and (odd := self._odd(dict.fromkeys(batch.tags()))):
                self._tell(batch, odd[0])
                told = True
            yield self._converted(batch) if converts else batch

    def explain(self, opening: list[Tagged], counts: Counter[str]) -> None:
        """Say why tags that are mostly BIO give no spans."""
        strays = self._strays(counts)
        if _marks(counts, _BIO) and 2 * strays.total() < counts.total():
            stray = strays.most_common(1)[0][0]
            self._tell(next(batch for batch in opening if stray in batch.tags()), stray)

    def _tell(self, batch: Tagged, tag: str) -> None:
        self._findings.warn(
            f"{self._findings.place(batch.line_of(tag))}: the tag {tag[:40]!r} is not O, B-X or "
            "I-X, so there will be no spans. If you want them, change it."
        )

    def _odd(self, tags: Iterable[str]) -> list[str]:
        usual = ("O", NOT_GIVEN)
        return [tag for tag in tags if tag not in usual and not is_marked(tag, self._letters)]

    def _strays(self, counts: Counter[str]) -> Counter[str]:
        return Counter({tag: counts[tag] for tag in self._odd(counts) if not is_outside(tag)})

    def _converted(self, batch: Tagged) -> Tagged:
        if self._letters != _BIO:
            changes = {tag: bio_tag(tag) for tag in set(batch.tags())}
            batch.retag({tag: new for tag, new in changes.items() if new != tag})
        return batch
