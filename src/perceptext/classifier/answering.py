"""Give a batch's answers in the form that evaluation counts, for one label a text or several."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from perceptext.classifier.inputs import Labels
from perceptext.classifier.scorer import Scorer
from perceptext.evaluation.metrics import LEAST_CANDIDATE
from perceptext.evaluation.sets import SetTally
from perceptext.evaluation.tally import KEPT_MISTAKES, Tally


def new_tally(several: bool, most_mistakes: int = KEPT_MISTAKES) -> Any:
    return (SetTally if several else Tally)(most_mistakes)


def answers(scorer: Scorer, texts: list[Any], _: object = None) -> tuple[list[Any], list[Any]]:
    """Return the guesses and the confidences."""
    name, verdicts = scorer.state.labels.__getitem__, scorer.state.verdicts
    if not scorer.state.several:
        numbers, chances = scorer.ranked(texts, 1)
        return list(map(name, numbers)), chances.tolist()
    cutoff = verdicts.curve.score(min(verdicts.threshold, LEAST_CANDIDATE))
    bounds, numbers, chances = scorer.chosen(texts, (cutoff, verdicts.always))
    pairs = list(zip(map(name, numbers), chances, strict=True))
    candidates = [dict(pairs[start:stop]) for start, stop in pairwise(bounds)]
    guesses = [
        [label for label, chance in each.items() if chance >= verdicts.threshold]
        or list(each)[: verdicts.always]
        for each in candidates
    ]
    return guesses, candidates


def truths(several: bool, labels: Sequence[Labels]) -> Sequence[Any]:
    return labels if several else [each[0] for each in labels]
