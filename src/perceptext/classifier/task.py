"""The classifier's side of training: what to count, how long to teach, and how to finish."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from math import sqrt
from operator import index
from typing import Any

from perceptext.classifier import calibrating, keeping, sharing, validation, wordvectors
from perceptext.classifier.calibrating import Trial
from perceptext.classifier.features import Features, Schema
from perceptext.classifier.inputs import NO_EXAMPLES, Labels, Lesson, check_label_count, label_order
from perceptext.classifier.state import ClassifierState
from perceptext.classifier.statistics import Statistics, most_features
from perceptext.classifier.trainer import ClassifierTrainer
from perceptext.engine.sparse import MOST_DENSE_LABELS
from perceptext.errors import DataError
from perceptext.evaluation.result import Evaluation
from perceptext.evaluation.tally import KEPT_MISTAKES
from perceptext.text import Label
from perceptext.text.texts import composed
from perceptext.training.holdout import HoldOut
from perceptext.training.local import run_epochs
from perceptext.training.shard import Shard
from perceptext.training.task import Outline, Plan, Progress

BLOCK_WEIGHT = 40_000_000
_LONG_TEXT = 600  # Characters. In longer texts, fragments cost much and add little.
_FEW, _FEW_CHARACTERS = 2000, 2_000_000  # Less than both is cross-validated.
_FEWEST_HELD, _USUALLY_HELD, _MOST_HELD = 20, 400, 5000
_HELD_CHARACTERS = 10_000_000
_PROBE = 300  # Texts, by which to see how far the last epochs raise the scores.


class ClassifierTask:
    """The driver's `Task`: for a new classifier, or to go on from an `earlier` one.

    The examples that the earlier one kept must come with the new ones. If it kept all, training
    starts afresh. Otherwise it starts from that model's weights, and the model is the `state`.
    """

    def __init__(
        self, earlier: ClassifierState | None, seed: int, several: bool, balanced: bool = False
    ) -> None:
        self.earlier, self.seed, self.several = earlier, index(seed), several
        self.state = earlier if earlier and not earlier.kept.whole else None
        self.block_weight, self.last_epochs = BLOCK_WEIGHT, 2
        self._balanced = balanced or bool(earlier and earlier.balanced)
        self._schema = earlier.features.schema if earlier else Schema.current(True)
        self._labels: list[Label] = []
        self._whole = Outline(0, Counter(), Counter())
        self._sizes: Counter[Labels] = Counter()  # These two are of what has been surveyed.
        self._weights: Counter[Labels] = Counter()
        self._examples = self._epochs = 0  # The examples are with those that the state has learned.
        self._crossing = self._mixed = False
        self.stand_in: Callable[[Any], str] = str  # `Likeness` has one for bags.

    def read(self, given: Iterable[Lesson]) -> Iterator[Lesson]:
        """Stop as soon as there are too many labels, as the stream may be endless."""
        seen, composing = set(self.earlier.labels if self.earlier else ()), self._schema.composed
        for text, labels, weight in given:
            if not seen.issuperset(labels):
                seen.update(labels)
                check_label_count(len(seen))
            yield composed(text) if composing and type(text) is str else text, labels, weight

    def weigh(self, lesson: Lesson) -> int:
        """Gauge the memory that an example takes in training, where fragments weigh most."""
        length, opening = len(lesson[0]), lesson[0][:200]
        if type(opening) is bytes:
            return 200 + length // 2
        if _lacks_spaces(len(opening), opening.count(" ")):
            return 200 + 8 * length
        return 200 + length + 4 * len(opening)

    def text(self, lesson: Lesson) -> str:
        return self.stand_in(lesson[0])

    def outline(self, lessons: list[Lesson]) -> Outline:
        """Its labels are those of the texts, which are new, and not those of the bags."""
        new = [lesson for lesson in lessons if type(lesson[0]) is str]
        totals = Counter(
            new=len(new),
            bare=sum(not lesson[1] for lesson in lessons),
            characters=sum(len(lesson[0]) for lesson in new),
            spaces=sum(lesson[0].count(" ") for lesson in new),
        )
        return Outline(len(lessons), Counter(chain.from_iterable(x[1] for x in new)), totals)

    def plan(self, whole: Outline, mixed: bool) -> Plan:
        texts, characters = whole.examples, whole.totals["characters"]
        self._whole, self._mixed = whole, mixed
        self._examples = self.state.examples + whole.totals["new"] if self.state else texts
        known = self.earlier.labels if self.earlier else []
        self._labels = known + sorted(whole.labels.keys() - known, key=label_order)
        self._check()
        if not self.earlier:
            short = characters <= _LONG_TEXT * texts
            self._schema = Schema.current(
                short or _lacks_spaces(characters, whole.totals["spaces"])
            )
        if not self.state and self._schema.fragments:
            # With few examples, a short text is often all new, so it pays to learn a default label.
            bias = round(min(max(8 / sqrt(texts), 0.1), 0.45), 2)
            self._schema = self._schema._replace(bias=bias)
        # A large corpus needs few epochs, and a tiny one can afford many.
        self._epochs = max(3, min(round(360 / sqrt(self._examples)), 10))
        self._crossing = not self.state and texts < _FEW and characters < _FEW_CHARACTERS
        held = min(max(texts // 10, min(texts // 5, _USUALLY_HELD)), _MOST_HELD)
        held = min(held, max(_HELD_CHARACTERS * texts // (characters + 1), _FEWEST_HELD))
        unused = self._crossing or held < _FEWEST_HELD or (self.state and not whole.totals["new"])
        return Plan(self._epochs, 0 if unused else held)

    def _check(self) -> None:
        if not self._whole.examples:
            raise DataError(NO_EXAMPLES)
        check_label_count(len(self._labels))
        if not self._labels:
            raise DataError("No example has a label. Give some of the texts their labels.")
        opposed = self.earlier or (self.several and self._whole.totals["bare"])
        if len(self._labels) < 2 and not opposed:
            raise DataError(
                f"Every example has the label {self._labels[0]!r}. "
                "Give examples of at least two labels."
            )

    def survey(self, blocks: Iterable[list[Lesson]], trying: bool = True) -> Statistics:
        statistics = Statistics(self._schema)
        for block in blocks:
            statistics.add(block)
            if trying and not statistics.trial:
                statistics.trial = self.trial(block)
        return statistics

    def trial(self, block: list[Lesson]) -> Counter[object]:
        if self.state or not sharing.could_help(self._schema, self._examples, len(self._labels)):
            return Counter()
        return sharing.trial(block, self._schema, self.several, self.seed)

    def settle(self, survey: Statistics) -> None:
        """Note what the survey found of the word vectors, and of each label's weight."""
        self._sizes, self._weights = survey.labels, survey.weights
        if not self.state or len(self._labels) > MOST_DENSE_LABELS:
            self._schema = self._schema._replace(vector_scale=sharing.vector_scale(survey.trial))

    def trainers(self, survey: Statistics, epochs: int) -> Callable[[], ClassifierTrainer]:
        self.settle(survey)
        self._epochs = epochs
        return self._trainers(self.state, survey, survey.labels)

    def _trainers(
        self, start: ClassifierState | None, survey: Statistics, sizes: Counter[Labels]
    ) -> Callable[[], ClassifierTrainer]:
        most, margin = most_features(len(self._labels)), 1.0
        if start:
            features = start.features.copy().changed(vector_scale=self._schema.vector_scale)
            room = max(most - features.index.size + features.borrowed(), most // 8)
        else:
            features, room = Features.empty(self._schema), most * 7 // 8  # More are held back.
        if self.state and not self.several:
            # Examples of only a few labels all push one way, and nothing pushes back. So they
            # settle for a narrow margin, and the more of them there are, the narrower.
            shown = sizes if self.state.kept.settled else self._whole.labels or sizes
            coverage = len(shown) / len(self._labels)
            margin = min(max(coverage * coverage, 2 / sqrt(sizes.total())), 1.0)
        survey.extend(sharing.with_dimensions(features), room, sizes, self._unseen())
        weights = start.weights if start else None
        return partial(ClassifierTrainer, features, self._labels, self.several, weights, margin)

    def _unseen(self) -> int:
        """Return how many examples the state has learned that are not in this corpus."""
        return max(self._examples - self._whole.examples, 0)

    def freeze(self, trainer: ClassifierTrainer) -> ClassifierState:
        """The word vectors are not yet folded in, so it is good only to go on from."""
        verdicts = calibrating.untried(self.several, len(self._labels))
        verdicts = self.state.verdicts._replace(tilts=()) if self.state else verdicts
        always = not self._whole.totals["bare"] and (not self.state or verdicts.always)
        verdicts = verdicts._replace(always=self.several and always)
        state = ClassifierState(*trainer.freeze(), list(self._labels), verdicts, self._examples)
        if not self.state:
            state.features = state.features.changed(familiar=Schema.current(True).familiar)
        return state

    def tried(self, taught: list[Lesson], held: list[Lesson]) -> Trial:
        """Train a model on some examples, to answer for some others."""
        with Shard(self, taught) as shard:
            survey = self.survey(shard, trying=False)
            trainer = self._trainers(None, survey, survey.labels)()
            run_epochs(trainer, shard, HoldOut(), range(self._epochs))
        return _trial(self.freeze(trainer), held, survey.labels, [])

    def finish(
        self,
        state: ClassifierState,
        scored: list[Lesson],
        held: list[Lesson],
        sample: Iterable[Lesson],
        progress: Progress | None,
    ) -> tuple[ClassifierState, Evaluation | None]:
        with Shard(self, chain(held, sample)) as shard:
            probe = [lesson[0] for lesson in shard[0][-_PROBE:]] if held else []
            if self._crossing:
                trials, unlearned = validation.enough_trials(self, [*chain(*shard)], progress)
            else:
                trials, unlearned = (
                    self._held_trials(state, scored, probe),
                    len(held) / self._examples,
                )
            if held or self._mixed:
                state = self._with_held(state, held, shard, None if self._crossing else progress)
            _fold(state, None)
            tally = self.calibrate(state, trials, probe=probe)
            score = tally.result(None, unlearned) if trials and not self.state else None
            whole = not self.state and len(shard[0]) == self._examples
            keeping.describe(state, self.earlier, shard[0], whole, self)
        state.held_out = score.numbers(state.labels) if score else None
        if progress:
            progress(1.0)
        return state, score

    def _held_trials(
        self, state: ClassifierState, scored: list[Lesson], probe: list[Any]
    ) -> list[Trial]:
        """The weights that training started from have learned the bags."""
        scored = [lesson for lesson in scored if not self.state or type(lesson[0]) is str]
        if not validation.is_fair(scored, self._sizes):
            return []
        copy = ClassifierState(state.features, state.weights, state.labels, state.verdicts, 1)
        if state.features.schema.vector_scale:
            copy.weights = state.weights.copy()
            copy.features = state.features.select(copy.weights.index)
        return [_trial(copy, scored, self._sizes, probe)]

    def _with_held(
        self, state: ClassifierState, held: list[Lesson], shard: Shard, progress: Progress | None
    ) -> ClassifierState:
        survey = self.survey([held], trying=False)
        self._sizes = self._sizes + survey.labels
        self._weights.update(survey.weights)
        trainer = self._trainers(state, survey, self._sizes)()
        epochs = range(self._epochs, self._epochs + self.last_epochs)
        run_epochs(trainer, shard, HoldOut(), epochs, progress)
        return self.freeze(trainer)

    def calibrate(
        self,
        state: ClassifierState,
        trials: list[Trial],
        most_mistakes: int = KEPT_MISTAKES,
        probe: Sequence[Any] = (),
    ) -> Any:
        """Settle a state's verdicts, and return a tally of the trials under them."""
        calibrating.fit(state, trials)
        if self.state:
            old = dict(zip(self.state.labels, self.state.sizes, strict=False))
            state.sizes = [old.get(label, 0) + self._whole.labels[label] for label in state.labels]
        else:
            state.sizes = [self._sizes[label,] for label in state.labels]
        state.balanced = self._balanced
        calibrating.tilt(state, self._sizes, self._weights)
        tally = calibrating.tallied(state, trials, most_mistakes)
        if trials and probe:
            calibrating.keep_up(state, trials[0].state, list(probe))
        if self.state:
            familiar = min(each.features.schema.familiar for each in (state, self.state))
            state.features = state.features.changed(familiar=familiar)
            share = self._whole.totals["new"] / self._examples
            share = max(share, 1 - len(self.state.labels) / len(self._labels))
            state.verdicts = calibrating.blended(self.state.verdicts, state.verdicts, share)
        return tally


def _trial(
    state: ClassifierState, held: list[Lesson], sizes: Counter[Labels], probe: list[Any]
) -> Trial:
    _fold(state, [lesson[0] for lesson in held] + probe)
    state.sizes = [sizes[label,] for label in state.labels]
    return Trial(state, held)


def _fold(state: ClassifierState, texts: list[Any] | None) -> None:
    if state.features.schema.vector_scale:
        wordvectors.fold(state.features, state.weights, texts)


def _lacks_spaces(characters: int, spaces: int) -> bool:
    return characters > 20 * (spaces + 1)
