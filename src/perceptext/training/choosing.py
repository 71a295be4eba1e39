"""Train a `Chooser` on any subject, such as where words end or what their lemmas are."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, Protocol, Self

from perceptext.engine.choices import Chooser
from perceptext.engine.index import Index
from perceptext.engine.learner import Learner
from perceptext.engine.lessons import Lessons, Tutor
from perceptext.engine.pruning import most_rows, prune
from perceptext.engine.random import Random
from perceptext.engine.sightings import Census
from perceptext.engine.weights import BYTE_LEVELS, ByteWeights
from perceptext.training import driver
from perceptext.training.local import LocalCorpus
from perceptext.training.shard import Shard
from perceptext.training.task import Outline, Plan, Progress

type Example = tuple[int, Any]  # A fold, and a sized run of words.

_EPOCHS, _MOST_STEPS = 8, 6_000_000
_LESSONS_PER_SLICE = 4096
_LEAST_WEIGHT = 2.0  # About two steps. A feature that got only one is seldom met again.


class Subject(Protocol):
    """It counts what it sees in `options` and `facts`, and numbers the values as it meets them."""

    options: Census
    facts: Census

    def count(self, fold: int, runs: list[Any]) -> None: ...

    def values(self) -> tuple[tuple[str, ...], list[list[int]]]:
        """Return the values and their parts. A later call keeps the labels of the first."""

    def pose(self, chooser: Chooser, runs: list[Any], lessons: Lessons) -> None:
        """Add the questions that this chooser would be asked."""


class ChoiceTrainer:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.chooser = self._surveyed()
        self.index, self.learner = Index(), Learner(1, self.chooser.labels)
        self.room = most_rows(4 * self.chooser.labels)

    def _surveyed(self) -> Chooser:
        subject = self._subject
        return Chooser(*subject.values(), subject.options.sightings(), subject.facts.sightings())

    def begin(self, epoch: int) -> None:
        if self.index.size > self.room * 15 // 16:
            self.index = prune(self.index, self.learner, self.room // 2)

    def prepare(self, examples: list[Example]) -> Lessons:
        lessons = Lessons()
        for fold, runs in _by_fold(examples):
            self._subject.pose(self.chooser.without(fold), runs, lessons)
        return lessons

    def teach(self, prepared: Lessons, epoch: int, random: Random) -> None:
        order, noise = random.order(prepared.count), random.bits()
        for start in range(0, len(order), _LESSONS_PER_SLICE):
            self.begin(epoch)
            tutor = Tutor(self.chooser, self.index, self.learner, self.room)
            tutor.teach(prepared, order[start : start + _LESSONS_PER_SLICE], noise)

    def also(self, examples: list[Example], seed: int) -> None:
        """Learn a few more examples, such as those that were held back."""
        _count(self._subject, examples)
        self.chooser = self._surveyed()
        lessons = self.prepare(examples)
        for epoch in range(_EPOCHS // 2):
            self.teach(lessons, epoch, Random(seed, epoch))

    def frozen(self) -> Chooser:
        weights = ByteWeights.freeze(self.index, self.learner, BYTE_LEVELS, _LEAST_WEIGHT)
        return self.chooser._replace(weights=weights)


def trained(
    subject: Subject, examples: Iterable[Example], seed: int, progress: Progress | None = None
) -> ChoiceTrainer:
    task = _ChoiceTask(subject, seed)
    with Shard(task, examples) as shard:
        return driver.train(task, LocalCorpus(shard), None, progress)[0]


class _ChoiceTask:
    """The driver's `Task`. Its result is the trainer, and what to hold back is for the caller."""

    block_weight, last_epochs = 250_000, 0

    def __init__(self, subject: Subject, seed: int) -> None:
        self.state, self.seed = subject, seed

    def read(self, given: Iterable[Example]) -> Iterator[Example]:
        return iter(given)

    def weigh(self, example: tuple[int, Sized]) -> int:
        return len(example[1])

    def text(self, example: Example) -> str:
        return repr(example[1])

    def outline(self, examples: list[Example]) -> Outline:
        return Outline(len(examples), Counter(), Counter(words=sum(map(self.weigh, examples))))

    def plan(self, whole: Outline, mixed: bool) -> Plan:
        return Plan(max(min(_EPOCHS, _MOST_STEPS // (whole.totals["words"] + 1)), 2), 0)

    def survey(self, blocks: Iterable[list[Example]]) -> Self:
        for block in blocks:
            _count(self.state, block)
        return self

    def merge(self, other: Self) -> None:
        raise NotImplementedError("A subject counts in one process.")

    def trainers(self, survey: object, epochs: int) -> Callable[[], ChoiceTrainer]:
        return partial(ChoiceTrainer, self.state)

    def freeze(self, trainer: ChoiceTrainer) -> ChoiceTrainer:
        return trainer

    def finish(self, state: ChoiceTrainer, *_: object) -> tuple[ChoiceTrainer, None]:
        return state, None


def _count(subject: Subject, examples: list[Example]) -> None:
    for fold, runs in _by_fold(examples):
        subject.count(fold, runs)


def _by_fold(examples: list[Example]) -> Iterator[tuple[int, list[Any]]]:
    for fold, same in groupby(sorted(examples, key=itemgetter(0)), itemgetter(0)):
        yield fold, [run for _, run in same]
