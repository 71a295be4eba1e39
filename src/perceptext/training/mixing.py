"""Mix what the shards of a corpus learned in one epoch (McDonald, Hall and Mann 2010).

Weights and changes travel as packed bytes. If n shards changed a weight, it moves by the sum of
their changes times 2 / (n + 1). A plain mean over all shards would starve the rare features, and
more than twice the mean makes the common ones swing ever wider.
"""

import cython

from perceptext.engine import modelfile
from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.learner import Learner
from perceptext.engine.pruning import bar
from perceptext.engine.weights import ShortWeights, short_weights
from perceptext.training.task import Trainer

_LEVELS = 32767


def pack_weights(trainer: Trainer) -> bytes:
    """Return a trainer's live weights."""
    learner: Learner = trainer.learner
    steps, learner.steps = learner.steps, 0  # With no steps, the mean is the live weight.
    try:
        return _pack(trainer.index, learner)
    finally:
        learner.steps = steps


def load_weights(trainer: Trainer, packed: bytes) -> None:
    """Give an untrained trainer these weights."""
    weights: ShortWeights = _unpack(trainer, packed)
    _put(weights, _rows(trainer, weights, weights.index.size), trainer.learner, 1)


def pack_changes(trainer: Trainer, start: bytes) -> bytes:
    """Return how far the live weights lie from those that were loaded at the `start`.

    A feature that the trainer has dropped counts as unchanged.
    """
    learner: Learner = trainer.learner
    changes: Learner = _plain(learner, trainer.index.size)
    weights: ShortWeights = _unpack(trainer, start)
    _put(weights, _rows(trainer, weights, 0), changes, -1)
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for row in range(trainer.index.size):
        for at in range(learner.width(row)):
            label: cython.int = learner.label_at(row, at)
            changes.add(row, label, learner.weight(row, label))
    return _pack(trainer.index, changes)


def mix(trainer: Trainer, shards: list[bytes], steps: cython.int) -> None:
    """Apply the shards' changes, and let the result count for `steps` in the average.

    Each shard has an equal share of the room that is left, for its heaviest new features.
    """
    learner: Learner = trainer.learner
    index: Index = trainer.index
    sums: Learner = _plain(learner, index.size)
    voters: Learner = _plain(learner, index.size)
    row: cython.int
    at: cython.Py_ssize_t
    label: cython.int
    for done, packed in enumerate(shards):
        weights: ShortWeights = _unpack(trainer, packed)
        share = (trainer.room - index.size) // (len(shards) - done)
        rows: cython.int[::1] = _rows(trainer, weights, share)
        sums.reserve(index.size, 0)
        voters.reserve(index.size, 0)
        for row in range(1, weights.index.size):
            for at in range(weights.width(row) if rows[row] else 0):
                label = weights.label_at(row, at)
                change: cython.double = weights.level(row, label) * weights.unit
                if change:
                    sums.add(rows[row], label, change)
                    voters.add(rows[row], label, 1)
    sums.check()
    voters.check()
    for row in range(1, index.size):
        for at in range(voters.width(row)):
            label = voters.label_at(row, at)
            if voters.weight(row, label):
                learner.add(
                    row, label, sums.weight(row, label) * 2 / (voters.weight(row, label) + 1)
                )
    learner.steps += steps


def _plain(like: Learner, rows: int) -> Learner:
    return Learner(rows, like.labels, averaged=False, sparse=like.sparse is not None)


def _pack(index: Index, learner: Learner) -> bytes:
    weights = short_weights(learner.sparse).freeze(index, learner, _LEVELS)
    return modelfile.pack("checkpoint", {}, weights.arrays())


def _unpack(trainer: Trainer, packed: bytes) -> ShortWeights:
    stored = modelfile.ModelFile(packed, "A shard's weights")
    return short_weights(trainer.learner.sparse).read(stored, trainer.learner.labels)


def _rows(trainer: Trainer, weights: ShortWeights, most: int) -> cython.int[::1]:
    """Return the trainer's row for each of the weights, or 0. The `most` heaviest may be new."""
    index: Index = trainer.index
    rows: cython.int[::1] = zeros("i", weights.index.size)
    sizes: cython.double[::1] = zeros("d", weights.index.size)
    row: cython.int
    at: cython.Py_ssize_t
    for row in range(1, weights.index.size):
        rows[row] = index.find(weights.index.key(row))
        for at in range(0 if rows[row] else weights.width(row)):
            sizes[row] = max(sizes[row], abs(weights.level(row, weights.label_at(row, at))))
    level: cython.double = bar(sizes, max(most, 0))
    for row in range(1, weights.index.size):
        if sizes[row] > level:
            rows[row] = index.add(weights.index.key(row))
    trainer.learner.reserve(index.size, 0)
    return rows


def _put(
    weights: ShortWeights, rows: cython.int[::1], learner: Learner, sign: cython.double
) -> None:
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for row in range(1, weights.index.size):
        for at in range(weights.width(row) if rows[row] else 0):
            label: cython.int = weights.label_at(row, at)
            learner.put(rows[row], label, sign * weights.level(row, label) * weights.unit)
