"""Make up examples for a model that has kept none, so that further training has some to go over.

A weight is a sum of the values that its feature had in examples, and a value is an importance. So
their ratio tells how often a feature came, and bags are drawn by that.
"""

from array import array
from bisect import bisect
from itertools import accumulate
from typing import Any

import cython

from perceptext.classifier.features import Features
from perceptext.classifier.inputs import Lesson
from perceptext.classifier.state import ClassifierState
from perceptext.engine.random import Random
from perceptext.engine.weights import ShortWeights

_MOST_BAGS, _FEWEST_EACH = 2000, 3
_OWN, _SHARED = 20, 20  # A bag's features: those that speak for its label, and any.


def recalled(state: ClassifierState, seed: int) -> list[Lesson]:
    random: Random = Random(seed)
    *own, shared = _frequencies(state.features, state.weights)
    lessons = []
    for label, size, drawable in zip(state.labels, state.sizes, own, strict=True):
        count = min(size, max(_MOST_BAGS // len(state.labels), _FEWEST_EACH))
        for _ in range(count if drawable[0] else 0):
            keys = _drawn(drawable, _OWN, random) | _drawn(shared, _SHARED, random)
            bag = array("Q", [random.below(1 << 31), 0, len(keys), *sorted(keys)])
            lessons.append((bag.tobytes(), (label,), 1.0))
    return lessons


def _frequencies(features: Features, weights: ShortWeights) -> list[Any]:
    """Return keys with running totals of their frequencies: for each label, and then for all."""
    keys = [array("Q") for _ in range(weights.labels + 1)]
    sizes = [array("d") for _ in range(weights.labels + 1)]
    row: cython.int
    at: cython.Py_ssize_t
    for row in range(1, features.index.size):
        importance: cython.double = features.importances[row]
        for at in range(weights.width(row) if importance else 0):
            label: cython.int = weights.label_at(row, at)
            if weights.level(row, label) > 0:
                for place in label, weights.labels:
                    keys[place].append(features.index.key(row))
                    sizes[place].append(weights.level(row, label) / importance)
    return [(some, array("d", accumulate(each))) for some, each in zip(keys, sizes, strict=True)]


def _drawn(drawable: Any, count: int, random: Random) -> set[int]:
    keys, totals = drawable
    spots = [totals[len(totals) - 1] * random.below(1 << 30) / float(1 << 30) for _ in range(count)]
    return {keys[bisect(totals, spot)] for spot in spots}
