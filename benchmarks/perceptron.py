"""The textbook `AveragedPerceptron` beside NLTK's class of that name, on the same dict features."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import load, tagged
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.worker import timed
from benchmarks.systems import OURS
from benchmarks.systems.taggers import features

EPOCHS = 2
JOBS = {
    "stepping": "predict and update, then average_weights",
    "predicting": "predict, on new examples",
    "seconds": "both",
}


def run(bench: Bench) -> Iterator[Table | Target]:
    corpora = [tagged(bench, "ud-en-ewt", split) for split in ("dev", "test")]
    results = bench.compare({name: partial(measure, name, *corpora) for name in (OURS, "NLTK")})
    ours, theirs = results.values()
    rows = [[job, ours[key], theirs[key], theirs[key] / ours[key]] for key, job in JOBS.items()]
    yield Table(
        "AveragedPerceptron on dict features",
        {"Calls": "", f"{OURS} s": ".3f", "NLTK s": ".3f", "Times as fast": ".1f"},
        rows,
        f"22 features a word; {EPOCHS} epochs on EWT's dev set, then its test set. "
        f"Accuracy: ours {ours['accuracy']:.2%}, NLTK's {theirs['accuracy']:.2%}.",
    )
    for job, _, _, speed_up in rows[:2]:
        yield Target(f"AveragedPerceptron: {job}, times NLTK", speed_up, 5)


def measure(name: str, train: Path, test: Path) -> dict[str, float]:
    training, testing = examples(train), examples(test)
    if name == OURS:
        from perceptext import AveragedPerceptron

        model = AveragedPerceptron()
        predict = model.predict
    else:
        from nltk.tag.perceptron import AveragedPerceptron

        model = AveragedPerceptron()
        model.classes = {label for _, label in training}

        def predict(found: dict[str, int]) -> str:
            return model.predict(found)[0]

    _, stepping = timed(step, model, predict, training)
    right, predicting = timed(lambda: sum([predict(found) == label for found, label in testing]))
    times = {"stepping": stepping, "predicting": predicting, "seconds": stepping + predicting}
    return {**times, "accuracy": right / len(testing)}


def step(model: Any, predict: Callable, training: list) -> None:
    for found, label in training * EPOCHS:
        model.update(label, predict(found), found)
    model.average_weights()


def examples(corpus: Path) -> list[tuple[dict[str, int], str]]:
    sentences, tags = load(corpus)
    rows = zip(chain(*map(features, sentences)), chain(*tags), strict=True)
    found = [(dict.fromkeys(row, 1), tag) for row, tag in rows]
    random.Random(0).shuffle(found)
    return found
