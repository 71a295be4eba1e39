"""Count right and wrong answers, as they stream past, where a text may have several labels."""

from collections import Counter
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import product
from operator import attrgetter
from typing import Any

from perceptext.errors import DataError
from perceptext.evaluation.explanation import Explanation
from perceptext.evaluation.metrics import Mistake, Scores, Sets
from perceptext.evaluation.result import Evaluation
from perceptext.evaluation.tally import KEPT_MISTAKES, Tally
from perceptext.text import Label

type Candidates = dict[Label, float]  # The labels worth a thought, with their probabilities.

_WRONG = ""  # No label is empty.
_MOST_CONFUSED = 25  # Pairs of a missed and a wrong label, in one text.


class SetTally:
    """It has the methods of a `Tally`. Calibration and coverage are those of the candidates."""

    def __init__(self, most_mistakes: int = KEPT_MISTAKES) -> None:
        self._most, self._texts, self._exact = most_mistakes, 0, 0
        self._candidates = Tally(1)
        self._guessed, self._support = Counter[Label](), Counter[Label]()
        self._confusion = Counter[tuple[Label, Label]]()
        self._mistakes: list[Mistake] = []

    def add(
        self,
        truths: Sequence[Sequence[Label]],
        guesses: Sequence[list[Label]],
        confidences: Sequence[Candidates],
        items: Sequence[object],
    ) -> None:
        for truth, guess, chances, item in zip(truths, guesses, confidences, items, strict=True):
            self._support.update(truth)
            self._guessed.update(guess)
            self._confusion.update((label, label) for label in guess if label in truth)
            missed = [label for label in truth if label not in guess]
            wrong = [label for label in guess if label not in truth]
            if len(missed) * len(wrong) <= _MOST_CONFUSED:
                self._confusion.update(product(missed, wrong))
            if missed or wrong:
                sure = _sureness(missed, wrong, chances)
                text = item if isinstance(item, str) else ""
                item = item, (wrong or missed)[0]  # With the label that needs explaining.
                self._mistakes.append(Mistake(self._texts, [*truth], guess, sure, text, None, item))
            self._exact += not missed and not wrong
            self._texts += 1
        pairs = zip(truths, confidences, strict=True)
        self._candidates.add(
            [label if label in truth else _WRONG for truth, each in pairs for label in each],
            [label for each in confidences for label in each],
            [chance for each in confidences for chance in each.values()],
        )
        if len(self._mistakes) > self._most:
            self._mistakes = self._worst()

    def _worst(self) -> list[Mistake]:
        return nlargest(self._most, self._mistakes, key=attrgetter("confidence"))

    def result(
        self,
        explain: Callable[[Any], Explanation] | None = None,
        unlearned: float = 0.0,
        draws: float | None = None,
    ) -> Evaluation:
        if not self._texts:
            raise DataError("There is nothing to evaluate. Give at least one labelled example.")
        scores = {
            label: Scores(self._confusion[label, label], self._guessed[label], self._support[label])
            for label in self._support + self._guessed
        }
        histograms = self._candidates.histograms()
        bins = self._candidates.result().calibration if histograms else []
        sets = Sets(self._texts, self._exact, scores)
        result = Evaluation(
            dict(self._confusion), bins, self._worst(), None, draws, unlearned, histograms, sets
        )
        result.explain = explain
        return result


def _sureness(missed: list[Label], wrong: list[Label], chances: Candidates) -> float:
    """Return how sure the model was, on average, of giving wrong labels and leaving true ones out.

    Where it made only one kind of mistake, the other counts as an even chance.
    """
    giving = max((chances[label] for label in wrong), default=0.5)
    leaving = 1 - min((chances.get(label, 0.0) for label in missed), default=0.5)
    return (giving + leaving) / 2
