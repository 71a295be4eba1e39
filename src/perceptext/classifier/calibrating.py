"""Fit how scores become answers, on examples that the models which score them have not learned."""

from array import array
from collections.abc import Mapping
from functools import partial
from itertools import accumulate, compress, starmap, zip_longest
from math import log, sqrt
from operator import sub
from statistics import median_low
from typing import Any, NamedTuple

from perceptext.classifier import answering
from perceptext.classifier.inputs import Labels, Lesson
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.state import ClassifierState, Verdicts
from perceptext.engine.calibration import APART, BENT, Curve, fit_curve, top_chances
from perceptext.text import Label

_SHARPNESS_APART, _MIDDLE = 2.5, 0.45
_CAUTION = 0.4
_FIRMNESS = 2.5
_FEWEST_FOR_BEND = 200
_MOST_SCORES = 1 << 20
_MOST_TEXTS, _MOST_TIMES = 5000, 8
_CANDIDATES = 6  # Of each text, where it may have several labels.
# The shares of texts like the training data that count as unfamiliar, and as narrowly decided.
_STRANGE, _NARROW = 0.1, 0.23
_LEAST_FAMILIAR, _MOST_FAMILIAR = 0.15, 0.85
_PLATEAU = 0.2  # Over the root of the number of texts: F1s this near the best are as good.
_STEADYING = 300  # True labels.


class Trial(NamedTuple):
    """A model, and examples that it has not learned."""

    state: ClassifierState
    lessons: list[Lesson]

    def texts(self) -> list[Any]:
        return [lesson[0] for lesson in self.lessons]

    def answerable(self) -> list[Lesson]:
        """A label that the model has never met says nothing of one that has met them all."""
        met = set(compress(self.state.labels, self.state.sizes))
        return [each for each in self.lessons if self.state.several or each[1][0] in met]


def untried(several: bool, labels: int) -> Verdicts:
    """Return what suits most data. Among more labels, the leads are narrower."""
    if several:
        return Verdicts(Curve(_SHARPNESS_APART, 0.0, _MIDDLE), threshold=0.3)
    return Verdicts(Curve(round(4.5 + 2.2 * log(labels), 1)))


def fit(state: ClassifierState, trials: list[Trial]) -> None:
    """Set how familiar a text should be, the curve, and any threshold.

    Several trials are folds, whose models have learned less than the state: caution enough.
    """
    most = min(_MOST_TEXTS, _MOST_SCORES // (1 if state.several else len(state.labels)))
    fair = [Trial(each.state, each.answerable()[: most // len(trials) + 1]) for each in trials]
    if not (trials := [each for each in fair if each.lessons]):
        return
    known = sorted(x for each in trials for x in Scorer(each.state).familiarities(each.texts()))
    # With several labels, a lower score would also take labels away.
    familiar = min(known[int(_STRANGE * len(known))], _MOST_FAMILIAR) / (1 + state.several)
    state.features = state.features.changed(familiar=max(round(familiar, 3), _LEAST_FAMILIAR))
    _follow(state, trials)
    (_fit_several if state.several else _fit_one)(state, trials)


def _follow(state: ClassifierState, trials: list[Trial]) -> None:
    for trial in trials:
        familiar = state.features.schema.familiar
        trial.state.features = trial.state.features.changed(familiar=familiar)
        trial.state.verdicts = state.verdicts


def _fit_one(state: ClassifierState, trials: list[Trial]) -> None:
    """A guess of a rare label counts several times, or a common one would set the curve alone."""
    cells, rights, labels = array("d"), bytearray(), len(state.labels)
    leads: list[float] = []
    for trial in trials:
        scorer, texts, sizes = Scorer(trial.state), trial.texts(), trial.state.sizes
        times = [round(min(sqrt(max(sizes) / max(size, 1)), _MOST_TIMES)) for size in sizes]
        rows = scorer.matrix(texts, (labels, False))
        numbers, scores = scorer.leads(texts, 2)
        for at, (guess, lesson) in enumerate(zip(numbers[::2], trial.lessons, strict=True)):
            cells.frombytes(rows[at * labels : (at + 1) * labels].tobytes() * times[guess])
            rights += bytes([state.labels[guess] in lesson[1]]) * times[guess]
        leads += map(sub, scores[::2], scores[1::2])
    curve = fit_curve(
        partial(top_chances, cells, labels),
        bytes(rights),
        untried(False, labels).curve.sharpness,
        _CAUTION if len(trials) == 1 else 0.0,
        BENT if len(leads) >= _FEWEST_FOR_BEND else BENT[:1],
        _FIRMNESS * len(rights) / len(leads),
    )
    narrow = round(sorted(leads)[int(_NARROW * len(leads))], 3)
    state.verdicts = state.verdicts._replace(curve=Curve(curve.sharpness, curve.bend, 0.0, narrow))


def _fit_several(state: ClassifierState, trials: list[Trial]) -> None:
    """The threshold is the one with the best F1 over all labels."""
    scores, rights, depth = array("d"), bytearray(), min(_CANDIDATES, len(state.labels))
    for trial in trials:
        numbers, some = Scorer(trial.state).leads(trial.texts(), depth)
        scores.extend(some)
        names = enumerate(map(state.labels.__getitem__, numbers))
        rights.extend(name in trial.lessons[at // depth][1] for at, name in names)
    confidences = partial(top_chances, scores, 1)
    curve = fit_curve(confidences, bytes(rights), _SHARPNESS_APART, 0.0, APART, _FIRMNESS)
    firsts = rights[::depth] if state.verdicts.always else b""
    others = [at for at in range(len(scores)) if at % depth or not firsts]
    others.sort(key=scores.__getitem__, reverse=True)
    true = sum(len(lesson[1]) for trial in trials for lesson in trial.lessons)
    found = accumulate(map(rights.__getitem__, others), initial=sum(firsts))
    f1s = [2 * right / max(true + len(firsts) + given, 1) for given, right in enumerate(found)]
    # Were the probabilities true, the best threshold would be half the best F1. That steadies the
    # choice where the examples are few.
    threshold = max(f1s) / 2
    if others:
        floor = max(f1s) - _PLATEAU / sqrt(len(scores) / depth)
        middle = median_low(given for given, f1 in enumerate(f1s) if f1 >= floor)
        seen = curve.chance(scores[others[min(middle, len(others) - 1)]])
        threshold += (seen - threshold) * true / (true + _STEADYING)
    threshold = round(min(max(threshold, 0.05), 0.5), 3)
    state.verdicts = state.verdicts._replace(curve=curve, threshold=threshold)


def tilt(
    state: ClassifierState, sizes: Mapping[Labels, int], weights: Mapping[Labels, float]
) -> None:
    """Set what each label's score gains, so that its odds grow with its examples' weight.

    A margin that fits all its examples does not move for their weights, so this does that work.
    `weights` are sums of logs, so that one heavy example does not speak for its whole label.
    """
    usual = sum(weights.values()) / sum(sizes.values())
    size = sum(state.sizes) / len(state.labels)

    def gain(label: Label, count: int) -> float:
        nats = weights[label,] / sizes[label,] - usual if sizes.get((label,)) else 0.0
        nats += log(max(size, 1) / max(count, 1)) if state.balanced else 0
        lead = nats / state.verdicts.curve.sharpness
        return round(lead * (_MIDDLE / 2 if state.several else 1), 3)

    gains = tuple(map(gain, state.labels, state.sizes))
    state.verdicts = state.verdicts._replace(tilts=gains if any(gains) else ())


def keep_up(state: ClassifierState, tried: ClassifierState, probe: list[Any]) -> None:
    """Stretch the curve, as the state has learned for longer than the model that was tried.

    Scores grow as much on texts that both have learned as they do on new ones.
    """
    now, then = (sum(Scorer(each).leads(probe, 1)[1]) for each in (state, tried))
    growth = min(max(now / then, 1.0), 1.5) if then > 0 else 1.0
    sharpness, bend, middle, narrow = state.verdicts.curve.numbers()
    numbers = sharpness / (1 if middle else growth), bend / growth, middle * growth, narrow * growth
    state.verdicts = state.verdicts._replace(curve=Curve(*(round(x, 4) for x in numbers)))


def blended(old: Verdicts, new: Verdicts, share: float) -> Verdicts:
    """Return verdicts that lie this share of the way to the new ones."""

    def between(start: float, end: float) -> float:
        return round(start + share * (end - start), 4)

    sharpness, bend, middle, _ = map(between, old.curve.numbers(), new.curve.numbers())
    curve = Curve(sharpness, bend, middle, min(old.curve.narrow, new.curve.narrow))
    tilts = tuple(
        starmap(between, zip_longest(old.tilts, new.tilts[: len(old.tilts)], fillvalue=0.0))
    )
    return Verdicts(
        curve, tilts + new.tilts[len(tilts) :], between(old.threshold, new.threshold), new.always
    )


def tallied(state: ClassifierState, trials: list[Trial], most_mistakes: int) -> Any:
    """Return a tally of the trials' answers, under a state's calibration."""
    _follow(state, trials)
    tally = answering.new_tally(state.several, most_mistakes)
    for trial in trials:
        truths = answering.truths(state.several, [lesson[1] for lesson in trial.lessons])
        texts = trial.texts()
        items = [text if type(text) is str else None for text in texts]
        tally.add(truths, *answering.answers(Scorer(trial.state), texts), items)
    return tally
