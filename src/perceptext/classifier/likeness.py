"""Find near copies among bags and texts, so that further training holds them back together.

A bag has lost its runs of three words, so its pairs serve. It also has its group from when it was
a text. The hold-out compares texts, so each group has a word that stands in for all its members.
"""

from array import array
from typing import Any

from perceptext.classifier.features import Schema
from perceptext.classifier.inputs import Lesson
from perceptext.classifier.terms import Terms
from perceptext.training.holdout import HoldOut, Matcher

_LETTERS = str.maketrans("0123456789", "ghijklmnop")
_MOST_PAIRS = 5000


class Likeness:
    def __init__(self, old: list[Lesson], schema: Schema) -> None:
        self._terms = Terms(schema.unmasked)
        self._bags = sorted((lesson[0] for lesson in old), key=_is_ungrouped)
        sketches = tuple(map(self._sketch, self._bags))
        self._matcher = Matcher(HoldOut(tuple(range(len(old))), sketches))
        self._groups: dict[bytes, bytes] = {}
        for at, (bag, sketch) in enumerate(zip(self._bags, sketches, strict=True)):
            if _is_ungrouped(bag):
                first = self._bags[min([at, *self._matcher.like(sketch)])]
                self._groups[bag] = self._groups.setdefault(
                    first, sketch[:8] if _is_ungrouped(first) else first[:8]
                )

    def stand_in(self, text: Any) -> str:
        """Return the word for the group of a bag or a text, or a text that is like no bag."""
        if type(text) is str:
            if not (found := self._matcher.like(self._sketch(text))):
                return text
            text = self._bags[min(found)]
        return "kept" + self._groups.get(text, text[:8]).hex().translate(_LETTERS)

    def _sketch(self, text: Any) -> bytes:
        terms = self._terms
        terms.take(text)
        pairs = memoryview(terms.keys)[terms.words : terms.size][:_MOST_PAIRS]
        return array("Q", [terms.identity() << 24 & (1 << 64) - 1, 1]).tobytes() + pairs.tobytes()


def _is_ungrouped(bag: bytes) -> bool:
    """Such a one is from `learn`."""
    return not any(bag[:8])
