"""Train a classifier on a cluster, by the same steps as on one machine."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from perceptext.classifier import training
from perceptext.classifier.holdout import held_back, holds_back
from perceptext.classifier.model import Classifier
from perceptext.classifier.statistics import Statistics
from perceptext.classifier.strongest import Strongest
from perceptext.classifier.trainer import Trainer
from perceptext.engine import mixing
from perceptext.engine.cluster import Cluster, run_epochs
from perceptext.engine.training import Progress

_SAMPLE_CHARACTERS = 5_000_000  # Over all shards, for the last steps.


def train(cluster: Cluster, seed: int, epochs: int | None, progress: Progress | None) -> Classifier:
    totals = cluster.map(_totals)
    if not totals:
        training.spool([], seed)  # Raises the usual error.
    texts, characters, spaces = map(sum, zip(*totals, strict=True))
    statistics = training.plan(texts, characters, spaces)
    for more in cluster.map(partial(_count, statistics, seed)):
        statistics.merge(more)
    blank = training.start(statistics)
    new_trainer = partial(Trainer, blank.features, blank.labels, blank.held_share)
    epochs = epochs or training.usual_epochs(texts)
    spool = partial(training.spool, seed=seed)
    trainer = run_epochs(cluster, new_trainer, spool, epochs, seed, progress)
    each = 1 + _SAMPLE_CHARACTERS * texts // (characters + 100 * texts) // len(totals)
    weights = mixing.pack_weights(trainer, live=False)
    model, held_out = cluster.gather(
        partial(_choose, blank.held_share, each),
        partial(_finish, new_trainer, weights, texts, seed),
    )
    model.held_out = held_out
    return model


def _totals(examples: Iterator[Any]) -> tuple[int, int, int]:
    texts = characters = spaces = 0
    for text, _ in examples:
        texts, characters, spaces = texts + 1, characters + len(text), spaces + text.count(" ")
    return texts, characters, spaces


def _count(plan: Statistics, seed: int, examples: Iterator[Any]) -> Statistics:
    with training.spool(examples, seed) as shard:
        return training.counted(shard, Statistics(plan.fragments, plan.held_share))


def _choose(share: float, others: int, examples: Iterator[Any]) -> Iterator[Any]:
    """Yield the examples that were held back, and about that many others."""
    first = list(islice(examples, others))
    yield from (example for example in first if not holds_back(example[0], share))
    yield from held_back(chain(first, examples), share)


def _finish(new_trainer: Any, packed: bytes, texts: int, seed: int, chosen: list[Any]) -> Any:
    trainer = new_trainer()
    mixing.load_weights(trainer, packed)
    held = [pair for pair in chosen if holds_back(pair[0], trainer.held_share)]
    sample = [pair for pair in chosen if not holds_back(pair[0], trainer.held_share)]
    weights, held_out = training.finish(trainer, held, sample, texts, seed)
    if held_out:
        held_out.mistakes = []  # They quote the examples.
    return Classifier(weights, Strongest().updated(weights, chosen)), held_out
