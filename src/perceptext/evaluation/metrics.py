"""The counts from evaluating a model, and every score that follows from them."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from numbers import Real
from typing import Any, NamedTuple

from perceptext.errors import DataError
from perceptext.text import Label

_Z = 1.96  # For 95%.
THRESHOLDS = (*(step / 100 for step in range(99)), *(step / 1000 for step in range(990, 1000)))
LEAST_CANDIDATE = 0.05  # Where a text may have several labels, less likely ones are not counted.
# By the label that was guessed, and then by place in `THRESHOLDS`: the guesses, and right ones.
type Histograms = dict[Label, dict[int, tuple[int, int]]]


class Scores(NamedTuple):
    """How often a label was guessed rightly, guessed at all, and true. A ratio over 0 is 0."""

    right: int
    guessed: int
    support: int

    @property
    def precision(self) -> float:
        return self.right / max(self.guessed, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.support, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.guessed + self.support, 1)

    def to_dict(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ("precision", "recall", "f1", "support")}


class Bin(NamedTuple):
    """The `size` guesses with a confidence from `low` up to `high`, and their mean confidence."""

    low: float
    high: float
    size: int
    right: int
    confidence: float

    @property
    def accuracy(self) -> float:
        return self.right / self.size


class Step(NamedTuple):
    """What is left of the guesses if those with a confidence below `threshold` are held back."""

    threshold: float
    answered: int
    right: int
    coverage: float

    @property
    def precision(self) -> float:
        return self.right / self.answered


class Sets(NamedTuple):
    """For texts that may have several labels: how many, how many got just theirs, and by label."""

    texts: int
    exact: int
    labels: dict[Label, Scores]


class Mistake(NamedTuple):
    """A wrong guess. `number` counts examples, or a tagger's words, from 0.

    For a tagger, `text` is the sentence, and `focus` gives the offsets of the word in it. Where
    a text may have several labels, `truth` and `guess` are lists.
    """

    number: int
    truth: Any
    guess: Any
    confidence: float
    text: str
    focus: tuple[int, int] | None
    item: Any


class Metrics:
    """How well a model did on labelled examples. Scores run from 0 to 1.

    Attributes:
        count: The number of examples, or of words for a tagger.
        accuracy: The share of them that the model got right, in all their labels.
        interval: The range that holds the true accuracy, 19 times in 20.
        labels: `{label: Scores}`, for each label that was true or guessed.
        macro_f1: The plain mean of those labels' F1.
        micro_f1: The F1 of all labels together. With one label a text, it is the accuracy.
        spans: `{label: Scores}` for whole spans, or None unless the tags are BIO.
        span_f1: The F1 of all spans together, or None likewise.
        confusion: `{(truth, guess): count}`, without the pairs that never occurred.
        calibration: A `Bin` for each tenth of the range of confidence that holds any guess.
        calibration_error: The gap between confidence and accuracy in a guess's bin, on average.
        mistakes: The most confident `Mistake`s, the worst first.
    """

    def __init__(
        self,
        confusion: dict[tuple[Label, Label], int],
        calibration: list[Bin],
        mistakes: list[Mistake],
        spans: dict[str, Scores] | None = None,
        draws: float | None = None,
        unlearned: float = 0.0,
        histograms: Histograms | None = None,
        sets: Sets | None = None,
    ) -> None:
        """`draws` is how many independent trials the guesses are worth, if fewer than all.

        A model that went on to learn a share of its data that was still `unlearned` is the better
        for it. Errors fall at best in proportion to the data, so the interval reaches that far.
        """
        self.confusion = confusion
        self.calibration = calibration
        self.mistakes = mistakes
        self.spans = spans
        self.histograms, self.sets = histograms or {}, sets
        scores = sets.labels if sets else _label_scores(confusion)
        self.labels = {label: scores[label] for label in sorted(scores, key=_order)}
        self.micro = total(self.labels.values())
        self.count, self.right = sets[:2] if sets else (self.micro.support, self.micro.right)
        self.accuracy, self.micro_f1 = self.right / self.count, self.micro.f1
        self.draws, self.unlearned = draws or float(self.count), unlearned
        low, high = _wilson(self.accuracy, self.draws)
        self.interval = low, high + (1 - high) * unlearned
        self.macro_f1 = sum(scores.f1 for scores in self.labels.values()) / max(len(self.labels), 1)
        self.span_f1 = total(spans.values()).f1 if spans else None
        gaps = (part.size * abs(part.accuracy - part.confidence) for part in calibration)
        self.calibration_error = sum(gaps) / max(sum(part.size for part in calibration), 1)

    def confused(self) -> list[tuple[Label, Label, int]]:
        """Return `(truth, guess, count)` for each kind of mistake, the commonest first."""
        pairs = Counter(self.confusion).most_common()
        return [(truth, guess, count) for (truth, guess), count in pairs if truth != guess]

    def coverage(self, label: Label | None = None) -> list[Step]:
        """Return precision against coverage, for all guesses or those of one label.

        The lowest threshold comes first. Coverage is the share of those guesses that are given.
        Where a text may have several labels, it is the share of the true ones that are found.
        """
        counts, rights = Counter[int](), Counter[int]()
        for each in self.histograms.values() if label is None else [self.histograms.get(label, {})]:
            for place, (count, right) in each.items():
                counts[place] += count
                rights[place] += right
        true = self.micro if label is None else self.labels.get(label, Scores(0, 0, 0))
        steps, answered, right = [], 0, 0
        lowest = THRESHOLDS.index(LEAST_CANDIDATE) if self.sets else 0
        for place in range(max(counts, default=-1), lowest - 1, -1):
            answered, right = answered + counts[place], right + rights[place]
            share = right / max(true.support, 1) if self.sets else answered / counts.total()
            steps.append(Step(THRESHOLDS[place], answered, right, share))
        return steps[::-1]

    def step_for(self, precision: float, label: Label | None = None) -> Step | None:
        """Return the step of `coverage` that answers most at this precision, if any reaches it.

        One more mistake is allowed for, so that a few lucky answers promise nothing.
        """
        if not isinstance(precision, Real) or not 0 < float(precision) < 1:
            raise DataError(f"Give a precision between 0 and 1, such as 0.95, not {precision!r}.")
        good = (
            each for each in self.coverage(label) if each.right >= precision * (each.answered + 1)
        )
        return next(good, None)

    def threshold_for(self, precision: float, label: Label | None = None) -> float | None:
        """Return the lowest threshold at which this share of the answers is right, or None."""
        step = self.step_for(precision, label)
        return step and step.threshold

    def to_dict(self) -> dict[str, Any]:
        """Return everything as JSON can hold it. Labels are values, so they keep their types."""
        return {
            "count": self.count,
            "accuracy": self.accuracy,
            "interval": list(self.interval),
            "macro_f1": self.macro_f1,
            "micro_f1": self.micro_f1,
            "span_f1": self.span_f1,
            "calibration_error": self.calibration_error,
            "labels": _records(self.labels),
            "spans": self.spans and _records(self.spans),
            "confusion": [
                {"truth": truth, "guess": guess, "count": count}
                for (truth, guess), count in self.confusion.items()
            ],
            "calibration": [
                _fields(part, "low", "high", "size", "confidence", "accuracy")
                for part in self.calibration
            ],
            "coverage": [
                _fields(step, "threshold", "answered", "precision", "coverage")
                for step in self.coverage()
            ],
            "mistakes": [
                _fields(mistake, "number", "truth", "guess", "confidence", "text", "focus")
                for mistake in self.mistakes
            ],
        }


def spelled(labels: Label | list[Label]) -> str:
    """Return a mistake's truth or guess, to show."""
    return " + ".join(map(str, labels)) or "(none)" if isinstance(labels, list) else str(labels)


def total(scores: Iterable[Scores]) -> Scores:
    """Return the scores of labels taken together: their micro average."""
    return Scores(*map(sum, zip((0, 0, 0), *scores, strict=True)))


def _wilson(share: float, draws: float) -> tuple[float, float]:
    """Return Wilson's score interval, which stays sound for few draws and near 0 or 1."""
    pull = _Z * _Z / draws
    spread = _Z * sqrt(share * (1 - share) / draws + pull / (4 * draws))
    low, high = ((share + pull / 2 + side * spread) / (1 + pull) for side in (-1, 1))
    return max(min(low, share), 0.0), min(max(high, share), 1.0)


def _label_scores(confusion: dict[tuple[Label, Label], int]) -> dict[Label, Scores]:
    support: Counter[Label] = Counter()
    guessed: Counter[Label] = Counter()
    for (truth, guess), count in confusion.items():
        support[truth] += count
        guessed[guess] += count
    return {
        label: Scores(confusion.get((label, label), 0), guessed[label], support[label])
        for label in support + guessed
    }


def _order(label: Label) -> tuple[int, Label]:
    return (0, label) if type(label) is int else (1, str(label))


def _records(scores: dict[Label, Scores]) -> list[dict[str, Any]]:
    return [{"label": label, **each.to_dict()} for label, each in scores.items()]


def _fields(record: object, *names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}
