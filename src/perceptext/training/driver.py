"""Take a task through the steps of training, wherever its examples are."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from math import ceil
from typing import Protocol

from perceptext.errors import check_count
from perceptext.evaluation.result import Evaluation
from perceptext.text import Label
from perceptext.training.holdout import HoldOut
from perceptext.training.shard import Shard
from perceptext.training.task import Outline, Progress, Task, Trainer

_CANDIDATES = 1.25  # For each example that is wanted, as some will prove to be alike.


class Corpus(Protocol):
    """A task's examples, in shards: `local.LocalCorpus` or `cluster.ClusterCorpus`."""

    mixed: bool

    def map[R](self, work: Callable[[Shard], R]) -> list[R]:
        """Return `work(shard)` for each shard, always in the same order."""

    def teach(
        self, new: Callable[[], Trainer], holdout: HoldOut, epochs: int, progress: Progress | None
    ) -> Trainer:
        """Return a trainer that has learned from all that is not held back."""

    def finish[R](self, work: Callable[..., R], holdout: HoldOut, progress: Progress | None) -> R:
        """Return `work(held, sample, progress)`, run where it can see those examples."""


def train[E, S](
    task: Task[E, S], corpus: Corpus, epochs: int | None = None, progress: Progress | None = None
) -> tuple[S, Evaluation | None]:
    """Return the trained state, and its score on examples that it had not yet learned from."""
    outlines = corpus.map(Shard.outlines)
    whole = total(chain(*outlines))
    plan = task.plan(whole, corpus.mixed)
    epochs = epochs or plan.epochs
    holdout = hold_out(corpus, plan.held, whole.examples, len(outlines))
    survey, *others = corpus.map(partial(Shard.survey, holdout=holdout))
    while others:
        survey.merge(others.pop(0))
    trainers = task.trainers(survey, epochs)
    del survey  # It may be as large as the weights.
    share = epochs / (epochs + task.last_epochs)
    state = task.freeze(corpus.teach(trainers, holdout, epochs, _part(progress, 0, share)))
    del trainers
    last = _part(progress, share, 1) if task.last_epochs else None
    return corpus.finish(partial(_finish, task, state, holdout), holdout, last)


def check_options(**counts: object) -> None:
    """Refuse a bad count, such as of epochs, before the examples are read."""
    for name, count in counts.items():
        if count is not None:
            check_count(count, name)


def total(outlines: Iterable[Outline]) -> Outline:
    examples, labels, totals = 0, Counter[Label](), Counter[str]()
    for outline in outlines:
        examples += outline.examples
        labels.update(outline.labels)
        totals.update(outline.totals)
    return Outline(examples, labels, totals)


def hold_out(corpus: Corpus, wanted: int, examples: int, shards: int) -> HoldOut:
    if not wanted:
        return HoldOut()
    drawn = corpus.map(partial(Shard.candidates, count=ceil(_CANDIDATES * wanted / shards)))
    holdout = HoldOut.among(chain(*drawn))
    sizes = corpus.map(partial(Shard.group_sizes, holdout=holdout))
    return holdout.choosing(wanted, examples, list(map(sum, zip(*sizes, strict=True))))


def _finish[E, S](
    task: Task[E, S],
    state: S,
    holdout: HoldOut,
    held: list[E],
    sample: Iterable[E],
    progress: Progress | None,
) -> tuple[S, Evaluation | None]:
    scored = [held[at] for at in holdout.scored(map(task.text, held), task.seed)]
    return task.finish(state, scored, held, sample, progress)


def _part(progress: Progress | None, start: float, stop: float) -> Progress | None:
    return progress and (lambda done: progress(stop - (stop - start) * (1 - done)))
