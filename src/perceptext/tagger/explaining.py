"""Say in words which features decided a tag."""

from array import array
from collections import Counter
from itertools import chain
from typing import Any

from perceptext.evaluation.explanation import Explanation, Reason
from perceptext.tagger.atoms import (
    AFTER_ENTRY,
    BEFORE_ENTRY,
    CAPITALS_SHIFT,
    FIRST_ENTRY,
    NEW_WORD,
    Atoms,
)
from perceptext.tagger.casing import FIRST, ONE_CASE, TITLE_CASE
from perceptext.tagger.counts import TAG_BITS
from perceptext.tagger.inputs import add_sentence
from perceptext.tagger.keys import FeatureKeys
from perceptext.tagger.lattice import may_follow
from perceptext.tagger.schema import HISTORY, REACH, Atom
from perceptext.tagger.state import TaggerState
from perceptext.text.texts import Tokens, composed

_MOST_REASONS = 12
_GRADES = ("at times", "often", "mostly", "nearly always")  # Said of the first tag that is named.
_CAPITALS = ("starts with no letter", "is in lower case", "has a capital", "is in capitals")
_SUBJECTS = {
    -2: "the word two back",
    -1: "the previous word",
    0: "the word",
    1: "the next word",
    2: "the word two on",
}


class Explainer:
    def __init__(self, state: TaggerState) -> None:
        self._state = state
        self._atoms = Atoms(state)
        self._features = FeatureKeys(self._atoms, state.templates())
        self._templates = list(chain(*state.templates()))
        self._sentence: list[Any] = []  # Of `(word, *columns, tag, confidence)`.

    def explain(self, sentence: list[Any], position: int) -> Explanation:
        if sentence is not self._sentence:
            self._read(sentence)
        *_, tag, confidence = sentence[position]
        labels = self._state.tagset.labels
        last, before_last = (
            labels[sentence[at][-2]] if at >= 0 else -1 for at in (position - 1, position - 2)
        )
        self._features.focus(self._entries, position)
        self._features.remember(last, before_last)
        rows = self._rows()
        rival = self._runner_up(rows, labels[tag], last)
        if self._atom(position, Atom.FIXED_TAG):
            reasons = [Reason("your lexicon fixes its tag", 1.0, (self._spans[position],))]
        else:
            reasons = self._strongest(position, [row[labels[tag]] - row[rival] for row in rows])
        runner_up = self._state.tagset.tags[rival]
        return Explanation(
            self._text, tag, confidence, runner_up, tuple(reasons), self._spans[position]
        )

    def _read(self, sentence: list[Any]) -> None:
        tokens = Tokens()
        add_sentence(
            tokens, [(str(word[0]), *word[1:]) for word in sentence], self._state.columns, True
        )
        if self._state.rules.composed:
            tokens.compose()
        self._sentence, self._text = sentence, " ".join(word[0] for word in sentence)
        self._spans: list[tuple[int, int]] = []
        self._atoms.open(tokens, 0, len(sentence))
        start = 0
        for at, (word, *_) in enumerate(sentence):
            self._atoms.describe(FIRST_ENTRY + at, tokens, at)
            self._spans.append((start, start + len(word)))
            start += len(word) + 1
        inner = range(FIRST_ENTRY, FIRST_ENTRY + len(sentence))
        self._entries = array("i", [*[BEFORE_ENTRY] * REACH, *inner, *[AFTER_ENTRY] * REACH])

    def _rows(self) -> list[list[int]]:
        """Return the weights of each template's feature for the token in focus."""
        weights = self._state.weights
        self._features.write(self._features.count)
        rows = map(weights.find, memoryview(self._features.keys))
        return [[weights.level(row, label) for label in range(weights.labels)] for row in rows]

    def _runner_up(self, rows: list[list[int]], chosen: int, last: int) -> int:
        scores = list(map(sum, zip(*rows, strict=True)))
        others = [
            label
            for label, opener in enumerate(self._state.tagset.openers)
            if label != chosen and may_follow(opener, label, last)
        ]
        return max(others, key=scores.__getitem__, default=chosen)

    def _atom(self, at: int, atom: int) -> int:
        return self._atoms.values[(FIRST_ENTRY + at) * self._atoms.width + atom]

    def _strongest(self, position: int, votes: list[int]) -> list[Reason]:
        """Weights are in log odds against the runner-up. Features that read alike count as one."""
        totals: Counter[tuple[str, tuple[tuple[int, int], ...]]] = Counter()
        for template, vote in zip(self._templates, votes, strict=True):
            if vote:
                phrases = [self._phrase(position, offset, atom) for offset, atom, _ in template]
                places = [position + offset for offset, _, _ in template if offset != HISTORY]
                spans = tuple(self._spans[at] for at in places if 0 <= at < len(self._spans))
                totals[", and ".join(phrases), spans] += vote
        strongest = sorted(totals.items(), key=lambda total: -abs(total[1]))[:_MOST_REASONS]
        unit, sharpness = self._state.weights.unit, self._state.sharpness
        return [
            Reason(text, vote * unit * sharpness, spans)
            for (text, spans), vote in strongest
            if vote
        ]

    def _phrase(self, position: int, offset: int, atom: int) -> str:
        if offset == HISTORY:
            tags = [word[-2] for word in self._sentence[max(position - 1 - atom, 0) : position]]
            return f"it follows {' '.join(tags)}" if tags else "it starts the sentence"
        if atom == Atom.BIAS:
            return "how common the tag is"
        if not 0 <= position + offset < len(self._sentence):
            return f"{_SUBJECTS[offset]} is outside the sentence"
        return f"{_SUBJECTS[offset]} {self._predicate(position + offset, atom)}"

    def _predicate(self, at: int, atom: int) -> str:
        word, value = composed(str(self._sentence[at][0])), self._atom(at, atom)
        if atom >= Atom.COLUMN:
            return f"has {self._sentence[at][1 + atom - Atom.COLUMN]!r} in its extra column"
        kind, _, size = Atom(atom).name.partition("_")
        if size.startswith("AND_"):
            return f"{self._predicate(at, Atom[kind])} and {self._predicate(at, Atom[size[4:]])}"
        if atom in (Atom.TAGS, Atom.TOP_TAG):
            return self._usual_tags(value, "is usually" if atom == Atom.TAGS else "is most often")
        if atom == Atom.ODDS:
            grade = "" if value == NEW_WORD else _GRADES[value >> 3 * TAG_BITS]
            return self._usual_tags(value, f"is {grade}")
        if atom == Atom.CASE:
            return _case(value)
        if kind == "PREFIX":
            return f"starts with {word.lower()[: int(size)]!r}"
        if kind == "SUFFIX":
            return f"ends in {word.lower()[-int(size) :]!r}"
        if kind == "CLUSTER":
            return f"is in the word cluster {bin(value)[:2:-1]}"
        if atom == Atom.HINT:
            return f"is listed as {('nothing', *self._state.lexicon.hint_names)[value]}"
        if atom == Atom.SHAPE:
            return f"has the shape {value.to_bytes(8).decode().lstrip(chr(0))!r}"
        if atom == Atom.STEM:
            return "is new, but has a familiar part"
        return f"is written {word!r}" if atom == Atom.FORM else f"is {word.lower()!r}"

    def _usual_tags(self, summary: int, verb: str) -> str:
        if summary == NEW_WORD:
            return "is new"
        numbers = [(summary >> shift * TAG_BITS) % (1 << TAG_BITS) for shift in range(3)]
        tags = self._state.tagset.tags
        return f"{verb} {' or '.join(tags[n - 1] for n in numbers if 0 < n <= len(tags))}"


def _case(value: int) -> str:
    if value & ONE_CASE:
        verb = "opens" if value & FIRST else "is in"
        return f"{verb} a sentence of one letter case"
    first = " as the first word" * bool(value >> CAPITALS_SHIFT and value & FIRST)
    return (
        _CAPITALS[value >> CAPITALS_SHIFT]
        + first
        + " among many capitals" * bool(value & TITLE_CASE)
    )
