"""Turn scores into probabilities: a softmax whose sharpness is fitted on examples held back."""

from typing import Any

import cython

from perceptext.engine.arrays import zeros

if cython.compiled:
    from cython.cimports.libc.math import exp
else:
    from math import exp

_DOUBLINGS = 6  # How far the search may go from the guess, each way.
_BISECTIONS = 10


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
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


def fit_sharpness(scores: Any, truths: Any, guess: float) -> float:
    """Return the sharpness that makes the true labels likeliest.

    `scores` (doubles) has a row for each of `truths` (ints). The loss is convex, so we bisect on
    its slope. The result is snapped to a grid, so that the last bit of `exp` does not change it.
    """
    low, high = -float(_DOUBLINGS), float(_DOUBLINGS)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if _slope(scores, truths, guess * 2**middle) > 0:
            high = middle
        else:
            low = middle
    return float(f"{guess * 2 ** ((low + high) / 2):.4g}")


def _slope(
    scores: cython.double[::1], truths: cython.int[::1], sharpness: cython.double
) -> cython.double:
    """Return the derivative of the log loss.

    As in Platt's method, the truth gets a target a little below 1, so a few examples that are all
    right do not make the model certain.
    """
    count: cython.Py_ssize_t = len(truths)
    labels: cython.Py_ssize_t = len(scores) // count
    doubt: cython.double = 1.0 / (count + 2)
    chances: cython.double[::1] = zeros("d", labels)
    slope: cython.double = 0
    example: cython.Py_ssize_t
    label: cython.Py_ssize_t
    for example in range(count):
        for label in range(labels):
            chances[label] = scores[example * labels + label]
        softmax(chances, labels, sharpness)
        for label in range(labels):
            target: cython.double = 1 - doubt if label == truths[example] else doubt / (labels - 1)
            slope += (chances[label] - target) * scores[example * labels + label]
    return slope
