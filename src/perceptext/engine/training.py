"""Run a task's trainer over a corpus, epoch by epoch, with checkpoints."""

import os
import time
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from perceptext.engine import modelfile
from perceptext.engine.files import StrPath
from perceptext.engine.index import Index
from perceptext.engine.learner import Learner
from perceptext.engine.random import Random
from perceptext.engine.spool import Spool
from perceptext.engine.table import read_index
from perceptext.errors import ModelFileError

Progress: TypeAlias = Callable[[float], object]  # Told the share of the work that is done.

_LEAST_SECONDS_BETWEEN_CHECKPOINTS = 1.0
_WORK_PER_CHECKPOINT = 10  # Train this many times as long as the last checkpoint took to write.


def most_rows(labels: int) -> int:
    """Return how many features a trainer may gather as it goes. This bounds its memory."""
    return min(1 << 20, (1 << 26) // labels)


class Trainer(Protocol):
    """What a task gives the engine, whether it trains in memory, from disk or on a cluster.

    All that it learns must be in `index` and `learner`. Checkpoints and parameter mixing replace
    those two between calls to `teach`, and what was prepared must stay valid when they do.
    """

    index: Index
    learner: Learner

    def prepare(self, examples: list[Any]) -> Any:
        """Turn a block of examples into arrays of features."""

    def teach(self, prepared: Any, epoch: int, random: Random) -> None:
        """Make one shuffled pass over a prepared block."""


def run_epochs(
    trainer: Trainer,
    corpus: Spool[Any],
    epochs: int,
    seed: int,
    progress: Progress | None = None,
    checkpoint: "Checkpoint | None" = None,
) -> None:
    """Teach every block once an epoch. Resuming from a checkpoint equals an unbroken run."""
    passes = epochs * len(corpus)
    prepared = None
    for done in range(checkpoint.resume(trainer) if checkpoint else 0, passes):
        epoch, block = divmod(done, len(corpus))
        if prepared is None:
            prepared = trainer.prepare(corpus[block])
        trainer.teach(prepared, epoch, Random(seed, epoch, block))
        if len(corpus) > 1:
            prepared = None
        if checkpoint:
            checkpoint.offer(trainer, done + 1)
        if progress:
            progress((done + 1) / passes)


class Checkpoint:
    """A file that holds a trainer's state, for one corpus and one set of options."""

    def __init__(self, path: StrPath, corpus: Spool[Any], *options: object) -> None:
        """`options` are all else that the result depends on. Their `repr` must be stable."""
        self._path = path
        self._run = repr((corpus.fingerprint(), *options))
        self._due = 0.0

    def resume(self, trainer: Trainer) -> int:
        """Restore the trainer if the file exists, and return the number of passes that it made."""
        if not os.path.exists(self._path):
            return 0
        stored = modelfile.load(self._path, "checkpoint")
        if stored.setting("run", str) != self._run:
            raise ModelFileError(
                f"{stored.name} is a checkpoint for other data or options. "
                "Delete it, or name another."
            )
        passes = stored.setting("passes", int)
        stored.require(passes >= 0, "the number of passes")
        trainer.index = read_index(stored)
        trainer.learner.restore(stored, trainer.index.size, trainer.learner.labels)
        return passes

    def offer(self, trainer: Trainer, passes: int) -> None:
        """Save the trainer, unless the last save was too recent to be worth replacing."""
        start = time.monotonic()
        if start < self._due:
            return
        arrays = {"keys": trainer.index.keys(), **trainer.learner.state(trainer.index.size)}
        settings = {"run": self._run, "passes": passes}
        modelfile.save(self._path, modelfile.pack("checkpoint", settings, arrays))
        end = time.monotonic()
        self._due = end + max(
            _LEAST_SECONDS_BETWEEN_CHECKPOINTS, _WORK_PER_CHECKPOINT * (end - start)
        )
