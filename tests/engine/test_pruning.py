import random
from array import array

import pytest

from perceptext.engine.hashing import mix
from perceptext.engine.index import Index
from perceptext.engine.learner import Example, Learner
from perceptext.engine.pruning import bar, prune


@pytest.mark.parametrize("most", [0, 1, 7, 99, 100, 500])
def test_the_bar_lets_the_largest_through_and_no_more(most):
    chooser = random.Random(most)
    sizes = array("d", [chooser.expovariate(1) for _ in range(100)])

    assert sum(size > bar(sizes, most) for size in sizes) == min(most, 100)


def test_pruning_keeps_the_heaviest_with_their_averages_and_frees_the_other_rows():
    index, learner, example = Index(), Learner(6, 2), Example()
    for feature, weight in enumerate([1.0, -5.0, 0.5, 3.0, 2.0], 1):
        example.clear()
        example.add(index.add(mix(feature)), 1)
        learner.steps += 1
        learner.move(example, feature % 2, weight)
    learner.steps += 5
    means = {n: [learner.mean(n, label) for label in (0, 1)] for n in (2, 4)}

    kept = prune(index, learner, 2)

    assert [kept.find(mix(n)) for n in range(1, 6)] == [0, 1, 0, 2, 0]
    assert {n: [learner.mean(n // 2, label) for label in (0, 1)] for n in (2, 4)} == means
    assert not any(learner.total(row, label) for row in (3, 4, 5) for label in (0, 1))
