"""Keep a model within a number of features, by dropping those with the lightest weights.

A weight grows only by being used in updates, so the light ones are the rare and the useless.
"""

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.learner import Learner

_HALVINGS = 40


def most_rows(labels: int) -> int:
    """Return how many features a trainer holds by default. This bounds its memory."""
    return min(1 << 20, (1 << 26) // labels)


def bar(sizes: cython.double[::1], most: cython.Py_ssize_t) -> cython.double:
    """Return about the lowest level that at most `most` of the sizes are above, from 0 up."""
    low: cython.double = 0
    high: cython.double = 0
    at: cython.Py_ssize_t
    if _count_above(sizes, 0) <= most:
        return 0
    for at in range(len(sizes)):
        high = max(high, sizes[at])
    for _ in range(_HALVINGS):
        middle: cython.double = (low + high) / 2
        if _count_above(sizes, middle) > most:
            low = middle
        else:
            high = middle
    return high


@cython.cfunc
def _count_above(sizes: cython.double[::1], level: cython.double) -> cython.Py_ssize_t:
    count: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(len(sizes)):
        count += sizes[at] > level
    return count


def peaks(learner: Learner, rows: cython.Py_ssize_t, live: cython.bint) -> cython.double[::1]:
    """Return the size of each row's largest weight: its `live` one, or else its average."""
    sizes: cython.double[::1] = zeros("d", rows)
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for row in range(rows):
        for at in range(learner.width(row)):
            weight: cython.double = (
                learner.weight(row, learner.label_at(row, at)) if live else learner.mean_at(row, at)
            )
            sizes[row] = max(sizes[row], abs(weight))
    return sizes


def prune(index: Index, learner: Learner, most: cython.Py_ssize_t) -> Index:
    """Keep the `most` heaviest features in their order, and return their new index.

    Live weights count, since the average of a newcomer is small whatever its worth.
    """
    sizes: cython.double[::1] = peaks(learner, index.size, True)
    level: cython.double = bar(sizes, most)
    kept: Index = Index(index.size - 1)
    row: cython.int
    for row in range(1, index.size):
        learner.move_row(row, kept.add(index.key(row)) if sizes[row] > level else 0)
    return kept
