"""Say what a task gives the driver, which trains it in memory, from disk or on a cluster alike."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol, Self

from perceptext.engine.index import Index
from perceptext.engine.learner import Learner
from perceptext.engine.random import Random
from perceptext.evaluation.result import Evaluation
from perceptext.text import Label

type Progress = Callable[[float], object]  # Told the share of the work that is done.


class Outline(NamedTuple):
    """The size of a corpus: its examples, their labels, and any totals that the task counts."""

    examples: int
    labels: Counter[Label]
    totals: Counter[str]


class Plan(NamedTuple):
    epochs: int
    held: int  # How many examples to hold back and score.


class Survey(Protocol):
    """What a task must know of its examples before it learns, such as how common each word is."""

    def merge(self, other: Self) -> None: ...


class Trainer(Protocol):
    """All that it learns must be in `index` and `learner`.

    Checkpoints and parameter mixing replace those two between calls to `teach`, and what was
    prepared must stay valid when they do.
    """

    index: Index
    learner: Learner
    room: int  # The most rows that `index` may have in this epoch.

    def begin(self, epoch: int) -> None:
        """Drop features, if that is needed to leave room for a pass of this epoch."""

    def prepare(self, examples: list[Any]) -> Any:
        """Turn a block of examples into arrays of features."""

    def teach(self, prepared: Any, epoch: int, random: Random) -> None:
        """Make one shuffled pass over a prepared block."""


class Reading[E](Protocol):
    """What a `Shard` needs to hold examples, and to hold some back.

    An example is made of exact built-in types.
    """

    seed: int
    block_weight: int  # The most that `weigh` may add up to in memory.

    def read(self, given: Iterable[Any]) -> Iterator[E]:
        """Check what the user gave, and yield it as examples."""

    def weigh(self, example: E) -> int: ...

    def text(self, example: E) -> str:
        """Return the text, in NFC, by which near copies are found."""

    def outline(self, examples: list[E]) -> Outline: ...


class Task[E, S](Reading[E], Protocol):
    """One run of training, in the order of its steps. It is sent to where the examples are."""

    state: Any  # What it starts from.
    last_epochs: int  # How many `finish` makes over its sample.

    def plan(self, whole: Outline, mixed: bool) -> Plan:
        """Settle all that depends on the corpus. Shards will be `mixed` if it is on a cluster."""

    def survey(self, blocks: Iterable[list[E]]) -> Survey: ...

    def trainers(self, survey: Any, epochs: int) -> Callable[[], Trainer]:
        """Return a function, which pickles, that makes an untrained trainer."""

    def freeze(self, trainer: Any) -> S: ...

    def finish(
        self,
        state: S,
        scored: list[E],
        held: list[E],
        sample: Iterable[E],
        progress: Progress | None,
    ) -> tuple[S, Evaluation | None]:
        """Calibrate and score on `scored`, and then learn all that was `held`, which includes them.

        `sample` is all the other examples, or a large even share of them.
        """
