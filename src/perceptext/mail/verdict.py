"""Turn a message's margin into a probability and a verdict."""

from math import exp
from typing import NamedTuple

LEAST_EACH, LEAST_IN_ALL = 2, 20  # Lessons of each kind, and of both.
_SLOPE = 7.0  # Fitted by cross-validation on the SpamAssassin corpus.
_HAM_MARGIN, _SPAM_MARGIN = -0.05, 0.7
# With little ham to go by, any new sender looks like spam, so the cut-off rises by up to this.
_CAUTION = 0.24


class Verdict(NamedTuple):
    """`label` is "spam", "ham" or "unsure", and `score` the probability of spam."""

    label: str
    score: float


def probability(margin: float) -> float:
    return 1 / (1 + exp(min(-_SLOPE * margin, 700)))


def cutoffs(ham: int, spam: int) -> tuple[float, float]:
    """Return the highest score for "ham" and the lowest for "spam", given the lessons so far."""
    imbalance = max(spam - ham, 0) / max(spam + ham, 1)
    return probability(_HAM_MARGIN), probability(_SPAM_MARGIN + _CAUTION * imbalance)


def shortage(ham: int, spam: int) -> str | None:
    """Say why every verdict is "unsure", or return None if enough has been learned."""
    if min(ham, spam) >= LEAST_EACH and ham + spam >= LEAST_IN_ALL:
        return None
    return (
        f"it has learned {ham:,} ham and {spam:,} spam, and needs at least {LEAST_EACH} of each "
        f"and {LEAST_IN_ALL} in all"
    )


def judge(margins: list[float], ham: int, spam: int) -> list[Verdict]:
    low, high = (-1.0, 2.0) if shortage(ham, spam) else cutoffs(ham, spam)
    return [
        Verdict("spam" if score >= high else "ham" if score <= low else "unsure", score)
        for score in map(probability, margins)
    ]
