"""Train on shards that are elsewhere, by iterative parameter mixing. Knows no scheduler."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Protocol, TypeVar

from perceptext.engine import mixing
from perceptext.engine.random import Random
from perceptext.engine.spool import Spool
from perceptext.engine.training import Progress, Trainer

R = TypeVar("R")


class Cluster(Protocol):
    """A corpus in shards. Each is an even sample, and always comes in the same order.

    Work is pickled, and may be run twice. Examples must never be returned.
    """

    def map(self, work: Callable[[Iterator[Any]], R]) -> list[R]:
        """Return `work(examples)` for each shard that has any, always in the same order."""

    def gather(
        self, choose: Callable[[Iterator[Any]], Iterable[Any]], work: Callable[[list[Any]], R]
    ) -> R:
        """Return `work` of all that `choose` takes from the shards, run on one worker."""


def run_epochs(
    cluster: Cluster,
    new_trainer: Callable[[], Trainer],
    spool: Callable[[Iterator[Any]], Spool[Any]],
    epochs: int,
    seed: int,
    progress: Progress | None = None,
) -> Trainer:
    """Return a trainer with the mixed weights. Later epochs count for more in their average."""
    trainer = new_trainer()
    for epoch in range(epochs):
        start = mixing.pack_weights(trainer, live=True)
        changes = cluster.map(partial(_teach_shard, new_trainer, spool, start, epoch, seed))
        mixing.mix(trainer, changes, epoch + 1)
        if progress:
            progress((epoch + 1) / epochs)
    return trainer


def _teach_shard(
    new_trainer: Callable[[], Trainer],
    spool: Callable[[Iterator[Any]], Spool[Any]],
    start: bytes,
    epoch: int,
    seed: int,
    examples: Iterator[Any],
) -> bytes:
    trainer = new_trainer()
    mixing.load_weights(trainer, start)
    with spool(examples) as shard:
        for block in range(len(shard)):
            trainer.teach(trainer.prepare(shard[block]), epoch, Random(seed, epoch, block))
    return mixing.pack_changes(trainer, start)
