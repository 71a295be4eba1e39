from random import Random

import pytest

from perceptext.engine import modelfile
from perceptext.engine.learner import Example, Learner

ROWS, LABELS = 30, 70


def taught(learner, seed):
    random = Random(seed)
    for _ in range(600):
        example = Example()
        for row in random.sample(range(1, ROWS), 3):
            example.add(row if random.random() < 0.8 else 1, random.randint(1, 4))
        learner.steps += 1
        learner.move(example, random.randrange(LABELS), random.choice([-1, 0.5]))
    learner.score(example)
    means = [learner.mean(row, label) for row in range(ROWS) for label in range(LABELS)]
    return list(learner.scores), means


@pytest.mark.parametrize("seed", range(5))
def test_sparse_rows_learn_what_dense_ones_do_also_across_a_checkpoint(seed):
    dense, sparse, resumed = (Learner(ROWS, LABELS, sparse=each) for each in (False, True, True))

    assert taught(sparse, seed) == taught(dense, seed)
    saved = modelfile.pack("checkpoint", {}, sparse.state(ROWS))
    resumed.restore(modelfile.ModelFile(saved, "checkpoint"), ROWS, LABELS)
    assert taught(resumed, ~seed) == taught(dense, ~seed)
