"""Learn from one example at once, by changing the finished weights in place."""

import cython

from perceptext.classifier import strongest
from perceptext.classifier.features import Features
from perceptext.classifier.inputs import Labels, check_label_count
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.state import ClassifierState
from perceptext.classifier.statistics import most_features
from perceptext.classifier.terms import Terms
from perceptext.classifier.vectors import Vectors
from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.learner import Example, Learner
from perceptext.engine.weights import ShortWeights
from perceptext.text.texts import Texts, composed

if not cython.compiled:
    from perceptext.classifier.terms import BIAS, SPLIT_WORDS
    from perceptext.engine.updates import judge_each, widen_margin

_RATE = 0.6  # The share of the way to a margin of 1 that one lesson goes.
_LEAD = 0.2  # The margin that it reaches in any case.


def learn(scorer: Scorer, example: tuple[str, Labels], _: object) -> None:
    """Move the weights so that a text gets its labels. The pool keeps other scorers out.

    Room is made before it is used, so the state is sound wherever Ctrl-C lands.
    """
    state, (text, labels) = scorer.state, example
    text = composed(text) if state.features.schema.composed else text
    state.warm = None
    if new := [label for label in labels if label not in state.labels]:
        check_label_count(len(state.labels) + len(new))
        state.held_out = None
        state.weights.reserve(0, len(state.labels) + len(new))
        state.sizes[len(state.labels) :], state.labels[len(state.labels) :] = [0] * len(new), new
    numbers = {label: state.labels.index(label) for label in labels}
    state.examples += 1
    if not labels:
        state.verdicts = state.verdicts._replace(always=False)
    for truth in numbers.values():
        state.sizes[truth] += 1
        state.growth += 1.0 / (state.sizes[truth] * len(state.labels))
    state.kept.add((text, labels, 1.0), numbers, 0, state.features.schema)
    _admit(state.features, state.weights, text)
    vector = _vector(state.features, text)
    if vector.size > 1:  # With the bias alone, a correction would move every other text as far.
        _correct(state, vector, list(numbers.values()))
    state.weights.check()
    scorer.refresh()
    for truth in numbers.values():
        strongest.offer(scorer, truth, [text])


@cython.cfunc
def _admit(features: Features, weights: ShortWeights, text: str) -> cython.void:
    """Give rows to the text's new features, for as long as the model has room."""
    terms: Terms = Terms(features.schema.unmasked)
    texts: Texts = terms.take(text)
    keys = [BIAS, *memoryview(terms.keys)[: terms.size]]
    for term in range(min(terms.words, SPLIT_WORDS) if features.fragments else 0):
        keys += memoryview(terms.fragments)[: terms.split_word(texts, term)]
    room: cython.Py_ssize_t = 2 * most_features(weights.labels) - features.index.size
    known = [key for key in keys if features.index.find(key)]
    new = [key for key in keys if not features.index.find(key)][: max(room, 0)]
    weights.reserve(features.index.size + len(new), 0)
    for key in known + new:
        features.admit(key, features.importances[0])


@cython.cfunc
def _vector(features: Features, text: str) -> Example:
    """Return the text's vector, with each row once. The word vectors are in the weights by now."""
    vectors: Vectors = Vectors(features.changed(vector_scale=0.0), [text])
    parts: Example = Example()
    vectors.fill(parts, 0)
    places: Index = Index(parts.size)
    example: Example = Example()
    at: cython.Py_ssize_t
    for at in range(parts.size):
        place: cython.int = places.add(features.index.key(parts.rows[at])) - 1
        if place == example.size:
            example.add(parts.rows[at], 0)
        example.values[place] += parts.values[at]
    return example


@cython.cfunc
def _correct(state: ClassifierState, example: Example, truths: list[int]) -> cython.void:
    """Change the scores as `_changes` says, mostly through the most important features.

    Those are the ones that other texts are least likely to share.
    """
    weights: ShortWeights = state.weights
    features: Features = state.features
    scores: cython.double[::1] = zeros("d", weights.labels)
    norm: cython.double = 0
    at: cython.Py_ssize_t
    label: cython.Py_ssize_t
    for label, tilt in enumerate(state.verdicts.tilts):
        scores[label] = tilt
    for at in range(example.size):
        value: cython.double = example.values[at]
        for label in range(weights.labels):
            scores[label] += value * weights.unit * weights.level(example.rows[at], label)
        example.values[at] *= features.importances[example.rows[at]]
        norm += value * example.values[at]
    changes: cython.double[::1] = _changes(scores, truths, state.several)
    for label in range(weights.labels):
        for at in range(example.size if changes[label] else 0):
            weights.add(example.rows[at], label, changes[label] / norm * example.values[at])


@cython.cfunc
def _changes(
    scores: cython.double[::1], truths: list[int], several: cython.bint
) -> cython.double[::1]:
    """Return how far to move each score. The rule of training runs on the text as one feature."""
    learner: Learner = Learner(1, len(scores), precise=True, averaged=False)
    whole: Example = Example()
    whole.add(0, 1)
    label: cython.Py_ssize_t
    for label in range(len(scores)):
        learner.put(0, label, scores[label])
    if several:
        learner.score(whole)
        judge_each(learner, whole, bytearray([at in truths for at in range(len(scores))]), 1, 1)
    for margin, rate in () if several else ((1, _RATE), (_LEAD, 1)):
        learner.score(whole)
        widen_margin(learner, whole, truths[0], margin, rate, 1)
    changes: cython.double[::1] = zeros("d", len(scores))
    for label in range(len(scores)):
        changes[label] = learner.weight(0, label) - scores[label]
    return changes
