"""Train in this process, from memory or from disk, with checkpoints."""

import os
import time
from collections.abc import Callable
from itertools import chain

from perceptext.engine import modelfile
from perceptext.engine.files import StrPath
from perceptext.engine.index import Index
from perceptext.engine.random import Random
from perceptext.errors import ModelFileError
from perceptext.training.holdout import HoldOut
from perceptext.training.shard import Shard
from perceptext.training.task import Progress, Trainer

_SAMPLED_BLOCKS = 32  # The last steps have no checkpoints, so they must not take long.
_LEAST_SECONDS_BETWEEN_CHECKPOINTS = 1.0
_WORK_PER_CHECKPOINT = 10  # Train this many times as long as the last checkpoint took to write.


class LocalCorpus:
    """The driver's `Corpus` for one shard. `origin` tells checkpoints what it starts from."""

    mixed = False

    def __init__(self, shard: Shard, checkpoint: StrPath | None = None, origin: int = 0) -> None:
        self._shard, self._checkpoint, self._origin = shard, checkpoint, origin

    def map[R](self, work: Callable[[Shard], R]) -> list[R]:
        return [work(self._shard)]

    def teach(
        self, new: Callable[[], Trainer], holdout: HoldOut, epochs: int, progress: Progress | None
    ) -> Trainer:
        shard, trainer, saver = self._shard, new(), None
        if self._checkpoint is not None:
            run = (shard.fingerprint(), shard.task.seed, epochs, self._origin)
            saver = Checkpoint(self._checkpoint, repr(run))
        run_epochs(trainer, shard, holdout, range(epochs), progress, saver)
        return trainer

    def finish[R](self, work: Callable[..., R], holdout: HoldOut, progress: Progress | None) -> R:
        blocks = range(min(len(self._shard), _SAMPLED_BLOCKS))
        sample = chain.from_iterable(self._shard.taught(block, holdout) for block in blocks)
        return work(list(self._shard.held(holdout)), sample, progress)


def run_epochs(
    trainer: Trainer,
    shard: Shard,
    holdout: HoldOut,
    epochs: range,
    progress: Progress | None = None,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Teach every block once an epoch. Resuming from a checkpoint equals an unbroken run."""
    passes = len(epochs) * len(shard)
    prepared = None
    for done in range(checkpoint.resume(trainer) if checkpoint else 0, passes):
        epoch, block = epochs[done // len(shard)], done % len(shard)
        if prepared is None:
            prepared = trainer.prepare(shard.taught(block, holdout))
        trainer.begin(epoch)
        trainer.teach(prepared, epoch, Random(shard.task.seed, epoch, block))
        if len(shard) > 1:
            prepared = None
        if checkpoint:
            checkpoint.offer(trainer, done + 1)
        if progress:
            progress((done + 1) / passes)


class Checkpoint:
    """A file that holds a trainer's state, for the one `run`: its corpus and its options."""

    def __init__(self, path: StrPath, run: str) -> None:
        self._path, self._run, self._due = path, run, 0.0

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
        trainer.index = Index.read(stored)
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
