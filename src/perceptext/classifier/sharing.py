"""Choose how much of a text's vector the word vectors get, from a quick trial on a sample."""

from collections import Counter
from math import sqrt
from typing import Any

from perceptext.classifier import wordvectors
from perceptext.classifier.features import Features, Schema
from perceptext.classifier.inputs import Lesson, label_order
from perceptext.classifier.statistics import Statistics, most_features
from perceptext.classifier.trainer import ClassifierTrainer
from perceptext.engine.arrays import zeros
from perceptext.engine.random import Random
from perceptext.engine.sparse import MOST_DENSE_LABELS

# Of the squared length. The sums of long texts vary too widely in length for a great share.
_SHARES, _SHARES_IF_LONG = (0.0, 0.1, 0.3), (0.0, 0.13)
# A trial is short, and the vectors help most at the start. So a share of 1 would pay this toll on
# each guess. But a trial of a few texts is mostly luck, so it would also get this many free.
_TOLL, _HEAD_START = 0.01, 4
_PLENTY_IF_LONG = 250  # Examples a label, with which long texts gain nothing.
_MOST_TEXTS, _MOST_CHARACTERS = 1000, 400_000
_MOST_ORDERS = 8
_ENGLISH = 0.55  # The share of words and signs that must have vectors.


def with_dimensions(features: Features) -> Features:
    for key in wordvectors.english().dimensions() if features.schema.vector_scale else ():
        features.admit(key, 1)
    return features


def could_help(schema: Schema, examples: int, labels: int) -> bool:
    """Sparse rows have no room for them."""
    plenty = not schema.fragments and examples >= _PLENTY_IF_LONG * labels
    return labels <= MOST_DENSE_LABELS and not plenty


def trial(block: list[Lesson], schema: Schema, several: bool, seed: int) -> Any:
    """Judge each share by one pass, in which an example is guessed before it is learned.

    What several trials find adds up.
    """
    lessons, room = [], _MOST_CHARACTERS
    for at in Random(seed).order(len(block))[:_MOST_TEXTS]:
        lessons.append((*block[at][:2], 1.0))
        room -= len(block[at][0]) // (1 if type(block[at][0]) is str else 16)
        if room < 0:
            break
    lessons = list(dict.fromkeys(lessons))
    labels = sorted({label for lesson in lessons for label in lesson[1]}, key=label_order)
    if not labels:
        return Counter()
    statistics = Statistics(schema)
    statistics.add(lessons)
    features = with_dimensions(Features.empty(schema._replace(vector_scale=1.0)))
    statistics.extend(features, most_features(len(labels)), statistics.labels)
    prepared = ClassifierTrainer(features, labels, several).prepare(lessons)
    vectors = prepared.vectors
    found: Any = Counter(met=vectors.embedder.met, missed=vectors.embedder.missed)
    found.update(texts=len(lessons), mass=vectors.vector_mass())
    shares = _SHARES if schema.fragments else _SHARES_IF_LONG
    for share in shares if _is_english(found) else ():
        vectors.vector_scale = _scale(share, found)
        prepared.measure(features)
        for order in range(min(max(_MOST_TEXTS // len(lessons), 1), _MOST_ORDERS)):
            merits = zeros("d", len(lessons))
            trainer = ClassifierTrainer(features, labels, several)
            trainer.teach(prepared, 0, Random(seed, order), merits)
            found[share] += sum(merits) + (_HEAD_START - len(merits) * _TOLL) * share
    return found


def vector_scale(found: Counter[Any]) -> float:
    """Return the scale for the best share, which is none for a language that has no vectors."""
    tried = sorted(share for share in found if type(share) is float)
    return _scale(max(tried, key=found.__getitem__), found) if tried else 0.0


def _is_english(found: Counter[Any]) -> bool:
    return found["met"] > _ENGLISH * (found["met"] + found["missed"])


def _scale(share: float, found: Counter[Any]) -> float:
    return float(f"{sqrt(share / (1 - share) * found['texts'] / found['mass']):.3g}")
