"""The classifier's side of training: what to count, how long to teach, and how to finish."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from math import sqrt
from operator import index

from perceptext.classifier import strongest
from perceptext.classifier.features import Features, Schema
from perceptext.classifier.inputs import Example, check_label_count, label_order
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.state import ClassifierState
from perceptext.classifier.statistics import Statistics, most_features
from perceptext.classifier.trainer import ClassifierTrainer
from perceptext.engine.calibration import BENDS, Curve, fit_curve, top_chances
from perceptext.engine.random import Random
from perceptext.errors import DataError
from perceptext.evaluation.result import Evaluation
from perceptext.evaluation.tally import Tally
from perceptext.text import Label
from perceptext.text.texts import composed
from perceptext.training.holdout import HoldOut
from perceptext.training.local import run_epochs
from perceptext.training.shard import Shard
from perceptext.training.task import Outline, Plan, Progress

BLOCK_WEIGHT = 40_000_000
_LONG_TEXT = 600  # Characters. In longer texts, fragments cost much and add little.
_SHARPNESS = 4.0  # Where there are too few examples to fit it.
_CAUTION = 0.8
_FEWEST_HELD, _MOST_HELD = 20, 5000
_HELD_CHARACTERS = 10_000_000
_MOST_HELD_SCORES = 1 << 20
_LAST_EPOCHS = 2
_WARMING_TEXTS = 10_000
_FURTHER_SAMPLE = 100_000


class ClassifierTask:
    """The driver's `Task`: for a new classifier, or to go on from a `state`."""

    def __init__(self, state: ClassifierState | None, seed: int) -> None:
        self.state, self.seed, self.block_weight = state, index(seed), BLOCK_WEIGHT
        self.last_epochs = 0 if state else _LAST_EPOCHS
        self._schema = state.features.schema if state else Schema.current(True)
        self._labels: Counter[Label] = Counter()  # Of this corpus...
        self._taught: Counter[Label] = Counter()  # ...and of what is not held back.
        self._examples = 0  # With those that the state has learned.

    def read(self, given: Iterable[Example]) -> Iterator[Example]:
        """Stop as soon as there are too many labels, as the stream may be endless."""
        seen, composing = set(self.state.labels if self.state else ()), self._schema.composed
        for text, label in given:
            if label not in seen:
                seen.add(label)
                check_label_count(len(seen))
            yield composed(text) if composing else text, label

    def weigh(self, example: Example) -> int:
        """Gauge the memory that an example takes in training, where fragments weigh most."""
        length, opening = len(example[0]), example[0][:200]
        if _lacks_spaces(len(opening), opening.count(" ")):
            return 100 + 8 * length
        return 100 + length + 4 * len(opening)

    def text(self, example: Example) -> str:
        return example[0]

    def outline(self, examples: list[Example]) -> Outline:
        texts = [text for text, _ in examples]
        totals = Counter(characters=sum(map(len, texts)), spaces=sum(t.count(" ") for t in texts))
        return Outline(len(examples), Counter(label for _, label in examples), totals)

    def plan(self, whole: Outline, mixed: bool) -> Plan:
        texts, characters = whole.examples, whole.totals["characters"]
        if not texts:
            raise DataError(
                "There are no examples to learn from. Give some texts with their labels."
            )
        self._labels = whole.labels
        self._examples = texts + (self.state.examples if self.state else 0)
        # A large corpus needs few epochs, and a tiny one can afford many.
        epochs = max(3, min(round(360 / sqrt(self._examples)), 20))
        if self.state:
            return Plan(epochs, 0)
        check_label_count(len(whole.labels))
        if len(whole.labels) < 2:
            raise DataError(
                f"Every example has the label {next(iter(whole.labels))!r}. "
                "Give examples of at least two labels."
            )
        short = characters <= _LONG_TEXT * texts
        self._schema = Schema.current(short or _lacks_spaces(characters, whole.totals["spaces"]))
        held = min(max(texts // 10, min(texts // 5, 200)), _MOST_HELD)
        held = min(held, max(_HELD_CHARACTERS * texts // (characters + 1), _FEWEST_HELD))
        return Plan(epochs, held if held >= _FEWEST_HELD else 0)

    def survey(self, blocks: Iterable[list[Example]]) -> Statistics:
        statistics = Statistics(self._schema.fragments)
        for block in blocks:
            statistics.add(block)
        return statistics

    def trainers(self, survey: Statistics, epochs: int) -> Callable[[], ClassifierTrainer]:
        if self.state:
            features, labels = self._extended(self.state, survey)
            # Examples of only a few labels all push one way, and nothing pushes back. So they
            # settle for a narrow margin, and the more of them there are, the narrower.
            coverage = len(survey.labels) / len(labels)
            margin = min(max(coverage * coverage, 2 / sqrt(survey.labels.total())), 1.0)
            return partial(ClassifierTrainer, features, labels, self.state.weights, margin)
        features, labels = Features.empty(self._schema), sorted(self._labels, key=label_order)
        self._taught, survey.labels = survey.labels, self._labels
        room = most_features(len(labels)) * 7 // 8  # The rest is for the examples held back.
        survey.extend(features, room, self._examples, len(labels))
        return partial(ClassifierTrainer, features, labels)

    def freeze(self, trainer: ClassifierTrainer) -> ClassifierState:
        curve = self.state.curve if self.state else Curve(_SHARPNESS)
        state = ClassifierState(*trainer.freeze(), list(trainer.labels), curve, self._examples)
        if self.state:
            state.strongest = dict(self.state.strongest)
            state.text_columns = self.state.text_columns
        return state

    def finish(
        self,
        state: ClassifierState,
        scored: list[Example],
        held: list[Example],
        sample: Iterable[Example],
        progress: Progress | None,
    ) -> tuple[ClassifierState, Evaluation | None]:
        if self.state:
            return self._described(state, list(islice(sample, _FURTHER_SAMPLE))), None
        score = None
        if self._is_fair(scored):
            tally = _calibrate(state, scored[: _MOST_HELD_SCORES // len(state.labels)])
            score = tally.result(unlearned=len(held) / self._examples)
        trainer = ClassifierTrainer(*self._extended(state, self.survey([held])), state.weights)
        last = ClassifierTask(state, ~self.seed)
        with Shard(last, chain(held, sample)) as shard:
            run_epochs(trainer, shard, HoldOut(), range(_LAST_EPOCHS), progress)
            last._examples = self._examples
            state = self._described(last.freeze(trainer), shard[0])
        state.held_out = score.numbers(state.labels) if score else None
        return state, score

    def _is_fair(self, scored: list[Example]) -> bool:
        """With an example or two of each label, holding one back says nothing of the whole."""
        starved = sum(self._taught[label] < 2 for _, label in scored)
        return len(scored) >= _FEWEST_HELD / 2 and 2 * starved < len(scored)

    def _extended(self, state: ClassifierState, survey: Statistics) -> tuple[Features, list[Label]]:
        """Return a state's features and labels, with those of some more examples."""
        labels = state.labels + sorted(survey.labels.keys() - state.labels, key=label_order)
        check_label_count(len(labels))
        features, most = state.features.copy(), most_features(len(labels))
        room = max(most - features.index.size, most // 8)
        survey.extend(features, room, self._examples, len(labels))
        return features, labels

    def _described(self, state: ClassifierState, sample: list[Example]) -> ClassifierState:
        """Give a state its warm cache and its strongest words."""
        scorer = Scorer(state)
        if state.features.fragments:
            order = Random(self.seed).order(len(sample))[:_WARMING_TEXTS]
            state.warm = scorer.warm_cache([sample[at][0] for at in order])
        strongest.offer_all(scorer, sample)
        return state


def _lacks_spaces(characters: int, spaces: int) -> bool:
    return characters > 20 * (spaces + 1)


def _calibrate(state: ClassifierState, examples: list[Example]) -> Tally:
    """Fit the state's curve to the examples, and tally its answers to them."""
    texts, truths = [text for text, _ in examples], [label for _, label in examples]
    scorer, labels = Scorer(state), len(state.labels)
    confidences = partial(top_chances, scorer.matrix(texts, (labels, False)), labels)
    guesses = scorer.labels(texts, None)
    rights = bytes(guess == truth for guess, truth in zip(guesses, truths, strict=True))
    state.curve = fit_curve(confidences, rights, _SHARPNESS, _CAUTION, BENDS)
    tally = Tally()
    tally.add(truths, guesses, confidences(state.curve), texts)
    return tally
