"""What every trained model does: save, load, pickle, and give its score from training."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Protocol, Self

from perceptext.engine import modelfile
from perceptext.engine.files import StrPath
from perceptext.engine.pool import Pool, Worker
from perceptext.errors import ModelFileError
from perceptext.text import Label
lazy from perceptext.evaluation.result import Evaluation
lazy from perceptext.training import driver, local, shard
lazy from perceptext.training.task import Progress, Task


class State(Protocol):
    """All that a model is, which is what its file holds."""

    def pack(self) -> bytes: ...

    @classmethod
    def read(cls, stored: modelfile.ModelFile) -> Self: ...


class LabellingState(State, Protocol):
    @property
    def labels(self) -> Sequence[Label]: ...

    @property
    def held_out(self) -> dict[str, Any] | None:
        """What `Evaluation.numbers` gave."""


class Stored[R: State]:
    """Any number of threads may use a model, also while others teach it."""

    KIND: ClassVar[str]
    _STATE: ClassVar[type[State]]
    _WORKER: ClassVar[type[Worker]]

    def __init__(self, state: R) -> None:
        """Use `train`, `load` or a bundled model."""
        self._pool = Pool(self._WORKER, state)

    @property
    def _state(self) -> R:
        return self._pool.state

    def save(self, path: StrPath) -> None:
        """Write the model all at once, with everything that further training goes on from."""
        modelfile.save(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        """Return what `save` writes."""
        return self._state.pack()

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls.from_file(modelfile.load(path, cls.KIND))

    @classmethod
    def from_file(cls, stored: modelfile.ModelFile) -> Self:
        return cls(cls._STATE.read(stored))  # type: ignore[arg-type]

    def __reduce__(self) -> tuple[object, ...]:
        return self._unpacked, (self.to_bytes(),)

    @classmethod
    def _unpacked(cls, data: bytes) -> Self:
        """Users keep pickles, so this name stays."""
        return cls.from_file(modelfile.ModelFile(data, "The pickled model", cls.KIND))


class Model[S: LabellingState](Stored[S]):
    """One that has a single set of labels, and can learn more."""

    def __init__(self, state: S, held_out: Evaluation | None = None) -> None:
        """Use `train`, `load` or a bundled model."""
        super().__init__(state)
        self._held_out = held_out

    @property
    def held_out(self) -> Evaluation | None:
        """Its score on examples that training held back, or None if there were too few.

        A file keeps all but the mistakes, until further training outdates the score.
        """
        return self._held_out or self._saved_score()

    def _saved_score(self) -> Evaluation | None:
        state = self._state
        if state.held_out is None:
            return None
        try:
            return Evaluation.from_numbers(state.held_out, state.labels)
        except ArithmeticError, LookupError, TypeError, ValueError:
            raise ModelFileError("This model's score is damaged. Train it again.") from None

    def _train_further(
        self, task: Task[Any, S], given: Iterable[Any], progress: Progress | None
    ) -> None:
        """Read the examples before taking a turn, since their source may itself use this model."""

        def learn(state: S) -> S:
            task.state = state
            return driver.train(task, local.LocalCorpus(examples), None, progress)[0]

        with shard.Shard(task, given) as examples:
            self._pool.replace(learn)

    def _score_info(self) -> dict[str, Any]:
        if (score := self._saved_score()) is None:
            return {}
        interval = [round(end, 4) for end in score.interval]
        facts = {"accuracy": round(score.accuracy, 4), "interval": interval, "count": score.count}
        facts |= {"micro_f1": round(score.micro_f1, 4)} if score.sets else {}
        return {"held_out": facts}
