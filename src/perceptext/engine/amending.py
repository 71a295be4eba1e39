"""Add what was learned to finished weights, which stay as they are for those who use them."""

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.learner import Learner
from perceptext.engine.weights import BYTE_LEVELS, ByteWeights

if not cython.compiled:
    from perceptext.engine.pruning import bar, peaks

_MOST_RECENT = 1 << 14  # Rows. Each amendment copies them, so past this they join the others.
_SMALL_SHARE = 16  # Changes to under one row in this many are not worth a new unit.


def amended(weights: ByteWeights, index: Index, changes: Learner, most: int) -> ByteWeights:
    """Return the sum of the weights and the averaged changes, whose rows are those of `index`.

    The time for a small change does not depend on the size of the weights.
    """
    if weights.size + index.size > most or _SMALL_SHARE * index.size > weights.size:
        return _refrozen(weights.merged(), index, changes, most)
    result: ByteWeights = _with_recent(weights, index, changes)
    return result.merged() if result.recent.index.size > _MOST_RECENT else result


def widened(weights: ByteWeights, kin: list[list[int]]) -> ByteWeights:
    """Add a label for each list of old ones. It starts just below their mean, or at 0 with none."""
    weights = weights.merged()
    wider: ByteWeights = ByteWeights(weights.index, weights.labels + len(kin), weights.unit)
    row: cython.Py_ssize_t
    label: cython.Py_ssize_t
    other: cython.Py_ssize_t
    for row in range(1, weights.size):
        for label in range(weights.labels):
            wider.put(row, label, weights.level(row, label))
    for label, others in enumerate(kin, weights.labels):
        for row in range(1, weights.size if others else 0):
            total: cython.double = 0
            for other in others:
                total += weights.level(row, other)
            wider.put(row, label, total / len(others) - 1)
    return wider


def _refrozen(weights: ByteWeights, index: Index, changes: Learner, most: int) -> ByteWeights:
    """Old features stay, as nothing would make up for them. The heaviest new ones fill the room."""
    whole: Index = Index.of(weights.index.keys())
    sums: Learner = Learner(whole.size + index.size, changes.labels, averaged=False)
    weights.copy_to(sums)
    sizes: cython.double[::1] = peaks(changes, index.size, False)
    row: cython.int
    label: cython.Py_ssize_t
    for row in range(1, index.size):
        sizes[row] *= not whole.find(index.key(row))
    level: cython.double = bar(sizes, max(most + 1 - whole.size, 0))
    for row in range(1, index.size):
        key: cython.ulonglong = index.key(row)
        place: cython.int = whole.add(key) if sizes[row] > level else whole.find(key)
        for label in range(changes.labels if place else 0):
            sums.put(place, label, sums.weight(place, label) + changes.mean(row, label))
    return ByteWeights.freeze(whole, sums, BYTE_LEVELS, finest=weights.unit)


def _with_recent(weights: ByteWeights, index: Index, changes: Learner) -> ByteWeights:
    """The rows that were recent stay so, and the changed ones join them."""
    keys: Index = Index() if weights.recent is None else Index.of(weights.recent.index.keys())
    row: cython.int
    label: cython.Py_ssize_t
    for row in range(1, index.size):
        for label in range(changes.labels):
            if abs(changes.mean(row, label)) >= weights.unit / 2:
                keys.add(index.key(row))
    recent: ByteWeights = ByteWeights(keys, weights.labels, weights.unit)
    places: cython.int[::1] = zeros("i", keys.size)
    size: cython.int = weights.size
    for row in range(1, keys.size):
        old: cython.int = weights.find(keys.key(row))
        changed: cython.int = index.find(keys.key(row))
        places[row] = weights.place(old) if old else size
        size += old == 0
        for label in range(weights.labels):
            change: cython.double = changes.mean(changed, label) / weights.unit
            recent.put(row, label, weights.level(old, label) + change)
    return weights.under(recent, places, size)
