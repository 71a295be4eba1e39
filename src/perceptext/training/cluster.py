"""Train on shards that are elsewhere, by iterative parameter mixing. Knows no scheduler."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Protocol

from perceptext.training import mixing
from perceptext.training.holdout import HoldOut
from perceptext.training.local import run_epochs
from perceptext.training.shard import Shard
from perceptext.training.task import Progress, Task, Trainer


class Cluster(Protocol):
    """A corpus in shards. Each is an even sample, and always comes in the same order.

    Work is pickled, and may be run twice. Examples must never be returned.
    """

    def map[R](self, work: Callable[[Iterator[Any]], R]) -> list[R]:
        """Return `work(examples)` for each shard that has any, always in the same order."""

    def gather[R](
        self, choose: Callable[[Iterator[Any]], Iterable[Any]], work: Callable[[list[Any]], R]
    ) -> R:
        """Return `work` of all that `choose` takes from the shards, in order, run on one worker."""


class ClusterCorpus:
    """The driver's `Corpus` for a cluster."""

    mixed = True

    def __init__(self, task: Task[Any, Any], cluster: Cluster) -> None:
        self._task, self._cluster, self._shards = task, cluster, 1

    def map[R](self, work: Callable[[Shard], R]) -> list[R]:
        results = self._cluster.map(partial(_on_shard, self._task, work))
        self._shards = len(results)
        return results

    def teach(
        self, new: Callable[[], Trainer], holdout: HoldOut, epochs: int, progress: Progress | None
    ) -> Trainer:
        """Later epochs count for more in the average of the mixed weights."""
        trainer = new()
        for epoch in range(epochs):
            trainer.begin(epoch)
            start = mixing.pack_weights(trainer)
            mixing.mix(trainer, self.map(partial(_teach, new, start, holdout, epoch)), epoch + 1)
            if progress:
                progress((epoch + 1) / epochs)
        return trainer

    def finish[R](self, work: Callable[..., R], holdout: HoldOut, progress: Progress | None) -> R:
        room = self._task.block_weight // 4 // self._shards if self._task.last_epochs else 0
        choose = partial(_on_shard, self._task, partial(_choose, holdout, room))
        result = self._cluster.gather(choose, partial(_finish, work))
        if progress:
            progress(1.0)
        return result


def _on_shard[R](task: Task[Any, Any], work: Callable[[Shard], R], given: Iterator[Any]) -> R:
    with Shard(task, given) as shard:
        return work(shard)


def _teach(
    new: Callable[[], Trainer], start: bytes, holdout: HoldOut, epoch: int, shard: Shard
) -> bytes:
    trainer = new()
    mixing.load_weights(trainer, start)
    run_epochs(trainer, shard, holdout, range(epoch, epoch + 1))
    return mixing.pack_changes(trainer, start)


def _choose(holdout: HoldOut, room: int, shard: Shard) -> list[tuple[bool, Any]]:
    """Return the examples that were held back, and others that weigh about `room`."""
    chosen = [(True, example) for example in shard.held(holdout)]
    for example in shard.taught(0, holdout):
        if room <= 0:
            break
        chosen.append((False, example))
        room -= shard.task.weigh(example)
    return chosen


def _finish(work: Callable[..., Any], chosen: list[tuple[bool, Any]]) -> Any:
    held = [example for is_held, example in chosen if is_held]
    state, score = work(held, [example for is_held, example in chosen if not is_held], None)
    if score:
        score.mistakes = []  # They quote the examples.
    return state, score
