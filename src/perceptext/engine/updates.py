"""Decide when, and how far, to move the weights. Each rule takes one step of a `Learner`."""

import cython

from perceptext.engine.learner import Example, Learner

# A share of the margin. Among many labels, most are inside it by a hair, and not worth a move.
NEGLIGIBLE = cython.declare(cython.double, 0.005)
STRAY = cython.declare(cython.double, 0.03)  # Likewise, for a label that should score 0.


def on_mistake(
    learner: Learner, example: Example, truth: cython.int, guess: cython.int, rate: cython.double
) -> cython.void:
    """If the guess is wrong, move towards the truth and away from the guess. Either may be -1."""
    learner.steps += 1
    if guess != truth:
        if truth >= 0:
            learner.move(example, truth, rate)
        if guess >= 0:
            learner.move(example, guess, -rate)


def rival_within(learner: Learner, truth: cython.int, margin: cython.double) -> cython.int:
    """Return the guess to give `on_mistake` so that it also updates inside a margin.

    That is the best other label if `learner.scores` has it within the margin, and else the truth.
    """
    rival: cython.int = learner.best(truth)
    if rival >= 0 and learner.scores[truth] - learner.scores[rival] <= margin:
        return rival
    return truth


def widen_margin(
    learner: Learner,
    example: Example,
    truth: cython.int,
    margin: cython.double,
    rate: cython.double,
    squared_norm: cython.double,
) -> cython.void:
    """Take a share, `rate`, of the least change that sets the truth `margin` above every rival.

    That change lowers the rivals that are above some level to that level, and raises the truth by
    their sum. The caller has set `learner.scores`. A move of 1 adds `squared_norm` to a
    score.
    """
    learner.steps += 1
    goal: cython.double = learner.scores[truth] - margin
    level: cython.double = goal
    rivals: cython.Py_ssize_t = learner.labels
    label: cython.int
    while True:  # Each round raises the level, until no more rivals fall below it.
        above: cython.Py_ssize_t = 0
        total: cython.double = goal
        for label in range(learner.labels):
            if learner.scores[label] > level and label != truth:
                above += 1
                total += learner.scores[label]
        if not above:
            return
        if above >= rivals:
            break
        rivals, level = above, total / (above + 1)
    for label in range(learner.labels):
        if learner.scores[label] > level + NEGLIGIBLE * margin and label != truth:
            learner.move(example, label, rate * (level - learner.scores[label]) / squared_norm)
    learner.move(example, truth, rate * (level - goal) / squared_norm)


def judge_each(
    learner: Learner,
    example: Example,
    wanted: cython.uchar[::1],
    rate: cython.double,
    squared_norm: cython.double,
) -> cython.void:
    """Move each label on its own: a share of the way up to 1 if `wanted`, and else down to 0.

    So a label that has never met a text's features needs no weight for them.
    """
    learner.steps += 1
    label: cython.int
    for label in range(learner.labels):
        score: cython.double = learner.scores[label]
        if score < 1 if wanted[label] else score > STRAY:
            learner.move(example, label, rate * (wanted[label] - score) / squared_norm)


@cython.ccall
@cython.nogil
@cython.exceptval(check=False)
def visit(
    learner: Learner, example: Example, sign: cython.int, share: cython.double, cap: cython.double
) -> cython.double:
    """Return the share, from 0 to `cap`, that brings the example's margin closest to 1.

    The learner has one label, whose weights move to match. `learner.scores` is from before that.

    The weights are a sum of examples, each times its sign and its share. A first visit is the PA-I
    step of Crammer and others (2006). A later one may also lower the share, so visiting in any
    order leads to the same weights: it is coordinate descent on the dual of a linear SVM.
    """
    learner.steps += 1
    learner.score(example)
    shortfall: cython.double = 1 - sign * learner.scores[0]
    if share == 0 and shortfall <= 0:
        return 0
    norm: cython.double = 0
    at: cython.Py_ssize_t
    for at in range(example.size):
        norm += example.values[at] * example.values[at]
    if norm == 0:
        return share
    wanted: cython.double = min(max(share + shortfall / norm, 0.0), cap)
    learner.move(example, 0, sign * (wanted - share))
    return wanted
