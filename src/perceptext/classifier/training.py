"""Train a classifier in steps: `plan`, `Statistics.add`, `start`, epochs of a trainer, `finish`.

`train` takes those steps on one machine. A cluster can count and run the epochs its own way.
"""

from array import array
from collections.abc import Iterable
from itertools import chain
from math import sqrt
from typing import Any

from perceptext.classifier.features import Features
from perceptext.classifier.holdout import held_back, holds_back
from perceptext.classifier.inputs import Label, batched, check_label_count, label_order
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.statistics import Statistics, most_features
from perceptext.classifier.trainer import Trainer
from perceptext.classifier.weights import Weights
from perceptext.engine.calibration import Curve, fit_curve
from perceptext.engine.files import StrPath
from perceptext.engine.random import Random
from perceptext.engine.spool import Spool
from perceptext.engine.training import Checkpoint, Progress, run_epochs
from perceptext.errors import DataError
from perceptext.evaluation.metrics import Evaluation
from perceptext.evaluation.tally import Tally

Examples = list[tuple[str, Label]]

BLOCK_WEIGHT = 40_000_000
_LONG_TEXT = 600  # Characters. In longer texts, fragments cost much and add little.
_SHARPNESS = 4.0  # Where there are too few examples to fit it.
_FEWEST_HELD = 20
_MOST_HELD = 5000
_HELD_CHARACTERS = 10_000_000
_MOST_HELD_SCORES = 1 << 20
_LAST_EPOCHS = 2
_LAST_BLOCKS = 32  # The last epochs have no checkpoints, so they must not take long.
_STOCK_TEXTS = 10_000


def spool(examples: Iterable[tuple[str, Label]], seed: int) -> Spool[tuple[str, Label]]:
    corpus = Spool(examples, _weigh, BLOCK_WEIGHT, seed)
    if not corpus.count:
        raise DataError("There are no examples to learn from. Give some texts with their labels.")
    return corpus


def _weigh(example: tuple[str, Label]) -> int:
    """Gauge the memory that an example takes in training, where fragments weigh most."""
    length, opening = len(example[0]), example[0][:200]
    if _lacks_spaces(len(opening), opening.count(" ")):
        return 100 + 8 * length
    return 100 + length + 4 * len(opening)


def _lacks_spaces(characters: int, spaces: int) -> bool:
    return characters > 20 * (spaces + 1)


def plan(texts: int, characters: int, spaces: int) -> Statistics:
    """Return empty statistics, with the settings for a corpus that has those totals."""
    fragments = characters <= _LONG_TEXT * texts or _lacks_spaces(characters, spaces)
    held = min(max(texts / 10, min(texts / 5, 200)), _MOST_HELD)
    held = min(held, max(_HELD_CHARACTERS * texts / (characters + 1), _FEWEST_HELD))
    return Statistics(fragments, held / texts if held >= _FEWEST_HELD else 0.0)


def start(statistics: Statistics) -> Trainer:
    """Return an untrained trainer for a corpus."""
    labels = sorted(statistics.labels, key=label_order)
    if len(labels) < 2:
        raise DataError(
            f"Every example has the label {labels[0]!r}. Give examples of at least two labels."
        )
    features = Features.empty(statistics.fragments)
    room = most_features(len(labels)) * 7 // 8  # The rest is for the examples held back.
    statistics.extend(features, room, statistics.labels.total(), len(labels))
    return Trainer(features, labels, statistics.held_share)


def usual_epochs(texts: int) -> int:
    """Return how many epochs to make. A large corpus needs few, and a tiny one can afford many."""
    return max(3, min(round(360 / sqrt(texts)), 20))


def finish(
    trainer: Trainer,
    held: Examples,
    sample: Iterable[tuple[str, Label]],
    examples: int,
    seed: int,
    progress: Progress | None = None,
) -> tuple[Weights, Evaluation | None]:
    """Calibrate and evaluate on the examples that were `held` back, then learn from them too.

    `sample` is all the others, or a large even sample of them, and `examples` counts the corpus.
    This uses the trainer up.
    """
    weights, evaluation = trainer.weights(Curve(_SHARPNESS), examples), None
    del trainer.learner
    if len({text for text, _ in held}) >= _FEWEST_HELD / 2:
        judged = _some(held, _MOST_HELD_SCORES // len(weights.labels), seed)
        weights, evaluation = _calibrate(weights, judged)
    statistics = Statistics(weights.features.fragments)
    statistics.add(held)
    last = _resume(weights, statistics, examples)
    with spool(chain(held, sample), seed) as corpus:
        run_epochs(last, corpus, _LAST_EPOCHS, ~seed, progress)
        return _stocked(last.weights(weights.curve, examples), corpus[0], seed), evaluation


def _stocked(weights: Weights, sample: Examples, seed: int) -> Weights:
    return weights.stocked([text for text, _ in _some(sample, _STOCK_TEXTS, seed)])


def _some(examples: Examples, most: int, seed: int) -> Examples:
    return [examples[at] for at in Random(seed).order(len(examples))[:most]]


def _calibrate(weights: Weights, held: Examples) -> tuple[Weights, Evaluation]:
    """Return the weights with a fitted curve, and their evaluation."""
    texts, truths = zip(*held, strict=True)
    numbers = {label: number for number, label in enumerate(weights.labels)}
    scores = array("d")
    for batch in batched(texts):
        scores.frombytes(weights.pool.run(Scorer.matrix, batch, False).cast("B"))
    curve = fit_curve(scores, array("i", map(numbers.get, truths)), _SHARPNESS)
    weights = Weights(weights.features, weights.table, weights.labels, curve, weights.examples)
    guesses, chances = zip(*(weights.pool.run(Scorer.best, text) for text in texts), strict=True)
    tally = Tally()
    tally.add(truths, [weights.labels[guess] for guess in guesses], chances, texts)
    return weights, tally.result()


def _resume(weights: Weights, statistics: Statistics, examples: int) -> Trainer:
    """Return a trainer that starts from `weights`, and knows these labels and features too."""
    new = sorted(statistics.labels.keys() - weights.labels, key=label_order)
    labels = weights.labels + new
    check_label_count(len(labels))
    features = weights.features.copy()
    most = most_features(len(labels))
    statistics.extend(features, max(most - features.index.size, most // 8), examples, len(labels))
    trainer = Trainer(features, labels)
    weights.table.copy_to(trainer.learner)
    return trainer


def train(
    corpus: Spool[Any],
    seed: int,
    epochs: int | None,
    checkpoint: StrPath | None,
    progress: Progress | None,
) -> tuple[Weights, Evaluation | None]:
    trainer = start(counted(corpus, _plan_from(corpus[0], corpus.count)))
    epochs = epochs or usual_epochs(corpus.count)
    saved = None if checkpoint is None else Checkpoint(checkpoint, corpus, seed, epochs)
    blocks = min(len(corpus), _LAST_BLOCKS)
    share = 1 / (1 + _LAST_EPOCHS * blocks / (epochs * len(corpus)))
    run_epochs(trainer, corpus, epochs, seed, _part(progress, 0, share), saved)
    sample = (
        example
        for block in range(blocks)
        for example in corpus[block]
        if not holds_back(example[0], trainer.held_share)
    )
    held = list(held_back(chain.from_iterable(corpus), trainer.held_share))
    return finish(trainer, held, sample, corpus.count, seed, _part(progress, share, 1))


def _part(progress: Progress | None, start: float, stop: float) -> Progress | None:
    return progress and (lambda done: progress(stop - (stop - start) * (1 - done)))


def train_further(
    weights: Weights, corpus: Spool[Any], seed: int, progress: Progress | None
) -> Weights:
    """Return new weights that start from `weights` and have learned from a corpus."""
    examples = weights.examples + corpus.count
    statistics = counted(corpus, Statistics(weights.features.fragments))
    trainer = _resume(weights, statistics, examples)
    # Examples of only a few labels all push one way, and nothing pushes back. So they settle for a
    # narrow margin, and the more of them there are, the narrower.
    coverage = len(statistics.labels) / len(trainer.labels)
    trainer.margin = min(max(coverage * coverage, 2 / sqrt(corpus.count)), 1.0)
    run_epochs(trainer, corpus, usual_epochs(examples), seed, progress)
    return _stocked(trainer.weights(weights.curve, examples), corpus[0], seed)


def _plan_from(sample: Examples, texts: int) -> Statistics:
    characters = sum(len(text) for text, _ in sample)
    spaces = sum(text.count(" ") for text, _ in sample)
    return plan(texts, characters * texts // len(sample), spaces * texts // len(sample))


def counted(corpus: Spool[Any], statistics: Statistics) -> Statistics:
    for block in range(len(corpus)):
        statistics.add(corpus[block])
    return statistics
