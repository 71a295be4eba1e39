"""Train a classifier: `Statistics`, then `start`, then epochs of the trainer, then `finish`.

`train` runs those steps on one machine. A cluster can run the epochs its own way.
"""

from array import array
from collections.abc import Iterable
from operator import index
from typing import Any

from perceptext.classifier.features import rarity
from perceptext.classifier.inputs import Label, batched, check_label_count
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.statistics import Statistics, wants_fragments
from perceptext.classifier.trainer import Trainer
from perceptext.classifier.weights import Weights
from perceptext.engine.calibration import fit_sharpness
from perceptext.engine.files import StrPath
from perceptext.engine.random import Random
from perceptext.engine.spool import Spool
from perceptext.engine.training import Checkpoint, Progress, run_epochs
from perceptext.errors import DataError
from perceptext.evaluation.metrics import Evaluation
from perceptext.evaluation.tally import Tally

Examples = list[tuple[str, Label]]

BLOCK_WEIGHT = 40_000_000
_SHARPNESS = 4.0  # Where there are too few examples to fit it.
_FEWEST_HELD = 20
_LAST_EPOCHS = 3


def spool(examples: Iterable[tuple[str, Label]], seed: int) -> Spool[tuple[str, Label]]:
    corpus = Spool(examples, _weigh, BLOCK_WEIGHT, seed)
    if not corpus.count:
        raise DataError("There are no examples to learn from. Give some texts with their labels.")
    return corpus


def _weigh(example: tuple[str, Label]) -> int:
    """Gauge the memory that an example takes in training. Short texts have fragments too."""
    return 100 + len(example[0]) + 4 * min(len(example[0]), 200)


def count(corpus: Spool[Any], fragments: bool | None = None) -> Statistics:
    if fragments is None:
        sample = corpus[0]
        fragments = wants_fragments(len(sample), sum(len(text) for text, _ in sample))
    statistics = Statistics(fragments)
    for block in range(len(corpus)):
        statistics.add(corpus[block])
    return statistics


def start(statistics: Statistics) -> Trainer:
    """Return an untrained trainer for a corpus."""
    labels = sorted(statistics.labels, key=lambda label: (isinstance(label, str), label))
    if len(labels) < 2:
        raise DataError(
            f"Every example has the label {labels[0]!r}. Give examples of at least two labels."
        )
    texts = statistics.labels.total()
    held = min(max(texts / 10, min(texts / 5, 200)), 5000, 2**21 / len(labels))
    return Trainer(statistics.features(), labels, held / texts if held >= _FEWEST_HELD else 0.0)


def usual_epochs(texts: int) -> int:
    """Return how many epochs to make. A large corpus needs few, and a tiny one can afford many."""
    return max(2, min(round(800 / texts**0.5), 30))


def finish(
    trainer: Trainer, held: Examples, sample: Examples, examples: int, seed: int
) -> tuple[Weights, Evaluation | None]:
    """Calibrate and evaluate on the examples that were `held` back, then learn from them too.

    `sample` is an even sample of the others, to go with them. `examples` counts the corpus.
    """
    weights, evaluation = trainer.weights(_SHARPNESS, examples), None
    if len(held) >= _FEWEST_HELD / 2:
        evaluation = _calibrate(weights, held)
    if held:
        trainer.held_share = 0.0
        _restart_average(trainer)
        prepared = trainer.prepare(held + sample)
        for epoch in range(_LAST_EPOCHS):
            trainer.teach(prepared, epoch, Random(seed, -1, epoch))
        weights = trainer.weights(weights.sharpness, examples)
    return weights, evaluation


def _restart_average(trainer: Trainer) -> None:
    trainer.learner.steps += 0


def _calibrate(weights: Weights, held: Examples) -> Evaluation:
    """Fit the sharpness of `weights`, and return their evaluation."""
    numbers = {label: number for number, label in enumerate(weights.labels)}
    batches = list(batched([text for text, _ in held]))
    scores = array("d")
    for texts in batches:
        scores.frombytes(weights.run(Scorer.matrix, texts, False).cast("B"))
    truths = array("i", [numbers[label] for _, label in held])
    weights.sharpness = fit_sharpness(scores, truths, _SHARPNESS)
    scorer = Scorer(weights.features, weights.table, weights.sharpness)
    guesses, chances = zip(*(scorer.best(text) for text, _ in held), strict=True)
    tally = Tally()
    labels = [weights.labels[guess] for guess in guesses]
    tally.add([label for _, label in held], labels, chances, [text for text, _ in held])
    return tally.result()


def train(
    corpus: Spool[Any],
    seed: int,
    epochs: int | None,
    checkpoint: StrPath | None,
    progress: Progress | None,
) -> tuple[Weights, Evaluation | None]:
    trainer = start(count(corpus))
    epochs = usual_epochs(corpus.count) if epochs is None else index(epochs)
    saved = None if checkpoint is None else Checkpoint(checkpoint, corpus, seed, epochs)
    run_epochs(trainer, corpus, epochs, seed, progress, saved)
    held, sample = [], []
    for block in range(len(corpus)):
        for example in corpus[block]:
            if trainer.holds_back(example[0]):
                held.append(example)
            elif not block:
                sample.append(example)
    return finish(trainer, held, sample, corpus.count, seed)


def train_further(
    weights: Weights, corpus: Spool[Any], seed: int, progress: Progress | None
) -> Weights:
    """Return new weights that start from `weights` and have learned from a corpus."""
    statistics = count(corpus, weights.features.fragments)
    known = set(weights.labels)
    labels = weights.labels + [label for label in statistics.labels if label not in known]
    check_label_count(len(labels))
    examples = weights.examples + corpus.count
    index, learner = weights.table.thaw()
    features = weights.features.select(index)
    new = statistics.features()
    for row in range(1, new.index.size):
        features.admit(new.index.key(row), rarity(1, examples))
    learner.reserve(index.size, len(labels))
    trainer = Trainer(features, labels)
    trainer.learner = learner
    run_epochs(trainer, corpus, usual_epochs(examples), seed, progress)
    return trainer.weights(weights.sharpness, examples)
