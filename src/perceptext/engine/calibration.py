"""Turn scores into probabilities: a softmax whose sharpness is fitted on examples held back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import cython

from perceptext.engine.arrays import zeros

if not cython.compiled:
    from math import exp, log, sqrt

_MOST_CAUTION = 0.035  # As a share of all the examples.
# The shapes that a curve may be given, each a bend and a middle.
BENT = tuple((bend, 0.0) for bend in (0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0))
APART = tuple((0.0, round(0.2 * 1.05**step, 3)) for step in range(40))
CURVE_NAMES = "sharpness", "bend", "middle", "narrow"
KNEE = cython.declare(cython.double, 0.03)


def softmax(
    scores: cython.double[::1], labels: cython.Py_ssize_t, sharpness: cython.double
) -> cython.void:
    """Replace the first `labels` scores, at least one, by their probabilities."""
    top: cython.double = scores[0]
    total: cython.double = 0
    label: cython.Py_ssize_t
    for label in range(labels):
        top = max(top, scores[label])
    for label in range(labels):
        gap: cython.double = sharpness * (scores[label] - top)
        scores[label] = exp(gap) if gap > -50 else 0
        total += scores[label]
    for label in range(labels):
        scores[label] /= total


class Curve:
    """A softmax in which a label's gap to the top counts as `gap / (1 + bend * gap)`.

    Where some labels in the data are simply wrong, even a wide lead is not a certain one.

    A `narrow` lead may mean that none of the labels is right, which examples never show. So there
    the top probability is at most 0.9, and below it less. Two labels are taken to cover all cases.

    With a `middle`, labels do not compete. A label's odds are its score over the middle, to the
    power of the sharpness, and the score is rounded off near 0 so that it stays above it.
    """

    def __init__(
        self,
        sharpness: cython.double,
        bend: cython.double = 0.0,
        middle: cython.double = 0.0,
        narrow: cython.double = 0.0,
    ) -> None:
        self.sharpness, self.bend, self.middle, self.narrow = sharpness, bend, middle, narrow

    def numbers(self) -> tuple[float, ...]:
        """Return what it is made from, in the order of `CURVE_NAMES`."""
        return self.sharpness, self.bend, self.middle, self.narrow

    def chance(self, score: cython.double) -> cython.double:
        """Return the probability of a label that does not compete."""
        above: cython.double = max((score + sqrt(score * score + 4 * KNEE * KNEE)) / 2, 1e-9)
        return 1 / (1 + exp(min(self.sharpness * log(self.middle / above), 100.0)))

    def score(self, chance: float) -> float:
        """Return the score that has this `chance`."""
        if not 0 < chance < 1:
            return (chance - 0.5) * 1e300
        above = self.middle * exp(max(min(log(chance / (1 - chance)) / self.sharpness, 99), -99))
        return above - KNEE * KNEE / above

    def apply(self, scores: cython.double[::1], labels: cython.Py_ssize_t) -> cython.void:
        """Replace the first `labels` scores, at least one, by their probabilities."""
        top: cython.double = scores[0]
        label: cython.Py_ssize_t
        if self.middle:
            for label in range(labels):
                scores[label] = self.chance(scores[label])
            return
        second: cython.double = -1e300
        for label in range(1, labels):
            second, top = max(second, min(top, scores[label])), max(top, scores[label])
        for label in range(labels):
            scores[label] = (scores[label] - top) / (1 + self.bend * (top - scores[label]))
        softmax(scores, labels, self.sharpness)
        if labels > 2 and top - second < 2 * self.narrow:
            self._doubt(scores, labels, (top - second) / self.narrow)

    def _doubt(
        self, chances: cython.double[::1], labels: cython.Py_ssize_t, lead: cython.double
    ) -> cython.void:
        """Spread what is over the limit evenly. The lead is in multiples of a narrow one."""
        power: cython.double = lead * lead * lead * lead
        most: cython.double = 1 - 0.3 / (2 + power * power * power * power)
        top: cython.double = 0
        label: cython.Py_ssize_t
        for label in range(labels):
            top = max(top, chances[label])
        if top > most:
            kept: cython.double = (most - 1.0 / labels) / (top - 1.0 / labels)
            for label in range(labels):
                chances[label] = kept * chances[label] + (1 - kept) / labels


def top_chances(scores: cython.double[::1], labels: cython.Py_ssize_t, curve: Curve) -> memoryview:
    """Return the probability of the best label in each row of `scores`."""
    result = zeros("d", len(scores) // labels)
    tops: cython.double[::1] = result
    chances: cython.double[::1] = zeros("d", labels)
    row: cython.Py_ssize_t
    label: cython.Py_ssize_t
    for row in range(len(tops)):
        for label in range(labels):
            chances[label] = scores[row * labels + label]
        curve.apply(chances, labels)
        for label in range(labels):
            tops[row] = max(tops[row], chances[label])
    return result


def fit_curve(
    confidences: Callable[[Curve], Any],
    rights: bytes,
    guess: float,
    caution: float,
    shapes: Sequence[Any] = BENT[:1],
    firmness: float = 0.0,
) -> Curve:
    """Return the curve whose `confidences` (doubles) best tell which answers are among `rights`.

    Later data is never quite like the sample, so each mistake counts for `caution` more. A few
    answers say little, so doubling or halving the `guess` at the sharpness costs `firmness` nats.
    We walk downhill on a grid, whose rounded points keep the last bit of `exp` from changing the
    result.
    """

    def curve_at(level: int, shape: int) -> Any:
        """A bend shrinks the gaps, so the sharpness makes up for it."""
        sharpness = guess * 2 ** (level / 16.0) * (1 + shapes[shape][0] / 3.0)
        return Curve(float(f"{sharpness:.4g}"), *shapes[shape])

    @cache
    def loss(level: int, shape: int) -> float:
        doubt = firmness * (level / 16.0) ** 2 / len(rights)
        return round(_loss(confidences(curve_at(level, shape)), rights, caution) + doubt, 9)

    @cache
    def level_for(shape: int) -> int:
        return _descend(lambda level: loss(level, shape), 0, -64, 64, (8, 3, 1))

    last = len(shapes) - 1
    best = _descend(lambda shape: loss(level_for(shape), shape), last // 3, 0, last, (last // 9, 1))
    return curve_at(level_for(best), best)


def _descend(
    loss: Callable[[int], float], best: int, low: int, high: int, strides: tuple[int, ...]
) -> int:
    """Walk from `best` to a number from `low` to `high` that has less loss than its neighbours."""
    for stride in strides:
        for step in stride, -stride:
            while low <= best + step <= high and loss(best + step) < loss(best):
                best += step
    return best


def _loss(
    confidences: cython.double[::1], rights: cython.const[cython.uchar][::1], caution: cython.double
) -> cython.double:
    """Return the log loss.

    As in Platt's method, a right answer counts for a little under 1, so a few examples that are all
    right do not make the model certain.
    """
    count: cython.Py_ssize_t = len(rights)
    right: cython.double = 0
    right_loss: cython.double = 0
    wrong_loss: cython.double = 0
    at: cython.Py_ssize_t
    for at in range(min(count, len(confidences))):
        target: cython.double = rights[at] * (count + 1.0) / (count + 2)
        right += target
        right_loss -= target * log(confidences[at] + 1e-9)
        wrong_loss -= (1 - target) * log(1 - confidences[at] + 1e-9)
    caution = min(caution, _MOST_CAUTION * count / (count - right))
    return (right_loss + (1 + caution) * wrong_loss) / count
