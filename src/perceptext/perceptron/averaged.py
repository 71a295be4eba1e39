"""The textbook averaged perceptron."""

from array import array
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self

from perceptext.engine import modelfile
from perceptext.engine.arrays import grown
from perceptext.engine.files import StrPath
from perceptext.engine.random import Random
from perceptext.errors import DataError
from perceptext.perceptron.named import NamedLearner, finite

_KIND = "averaged perceptron"
_SHOWN_LABELS = 10


class AveragedPerceptron(NamedLearner):
    """A multi-class perceptron over named features. It starts empty.

    >>> model = AveragedPerceptron()
    >>> model.update("NOUN", "VERB", {"word=dog": 1})
    >>> model.update("NOUN", "NOUN", {"word=dog": 1})
    >>> model.average_weights()
    >>> model.weights
    {'word=dog': {'NOUN': 0.5, 'VERB': -0.5}}

    `weights`, `totals` and `tstamps` are copies: changing one does not change the model.
    """

    def train(
        self,
        examples: Iterable[tuple[Mapping[Any, float], Hashable]],
        epochs: int = 5,
        seed: int = 0,
    ) -> None:
        """Shuffle, predict and update, once an epoch; then average."""
        pairs = list(examples)
        if not pairs:
            raise DataError("There are no examples to learn from. Give (features, label) pairs.")
        for epoch in range(epochs):
            for at in Random(seed, epoch).order(len(pairs)):
                features, label = pairs[at]
                self.update(label, self.predict(features), features)
        self.average_weights()

    @property
    def labels(self) -> list[Any]:
        """Every label seen so far, in alphabetical order."""
        return sorted(self._labels)

    @property
    def instances(self) -> int:
        """The number of steps since the last averaging."""
        return self._learner.steps

    @property
    def weights(self) -> dict[Any, dict[Any, float]]:
        weights: dict[Any, dict[Any, float]] = {}
        for (feature, label), weight, _, _ in self._cells():
            weights.setdefault(feature, {})[label] = weight
        return weights

    @weights.setter
    def weights(self, weights: Mapping[Any, Mapping[Any, float]]) -> None:
        """Start again from these weights."""
        with self._lock:
            self._clear()
            for feature, by_label in weights.items():
                for label, weight in by_label.items():
                    self._learner.put(self._row(feature), self._number(label), finite(weight))

    @property
    def totals(self) -> dict[tuple[Any, Any], float]:
        """Each weight's sum over the steps so far."""
        cells = self._cells() if self.instances else []
        return {cell: total for cell, _, total, _ in cells}

    @property
    def tstamps(self) -> dict[tuple[Any, Any], int]:
        """The step of each weight's last change."""
        return {cell: stamp for cell, _, _, stamp in self._cells() if stamp}

    def save(self, path: StrPath) -> None:
        """Write the model, with its totals, so that it loads equal to this one."""
        features, labels, arrays = self._snapshot()
        names = {"features": list(map(_storable, features)), "labels": list(map(_storable, labels))}
        modelfile.save(path, modelfile.pack(_KIND, names, arrays))

    @classmethod
    def load(cls, path: StrPath) -> Self:
        stored = modelfile.load(path, _KIND)
        try:
            names = [
                list(map(_restored, stored.setting(key, list))) for key in ("features", "labels")
            ]
            return cls()._restore(names[0], names[1], stored)
        except TypeError, DataError, RecursionError:
            stored.require(False, "the features or labels")
            raise

    def __reduce__(self) -> tuple[object, ...]:
        features, labels, arrays = self._snapshot()
        return type(self), (), (features, labels, modelfile.pack(_KIND, {}, arrays))

    def __setstate__(self, state: tuple[list[Any], list[Any], bytes]) -> None:
        self._restore(state[0], state[1], modelfile.ModelFile(state[2], "The pickled model", _KIND))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AveragedPerceptron):
            return NotImplemented
        parts = ("labels", "instances", "weights", "totals", "tstamps")
        return all(getattr(self, part) == getattr(other, part) for part in parts)

    def __repr__(self) -> str:
        labels = ", ".join(map(repr, self.labels[:_SHOWN_LABELS]))
        more = ", ..." if len(self._labels) > _SHOWN_LABELS else ""
        counts = f"features={len(self.weights)}, instances={self.instances}"
        return f"AveragedPerceptron(labels=[{labels}{more}], {counts})"

    def _snapshot(self) -> tuple[list[Any], list[Any], dict[str, Any]]:
        with self._lock:
            rows, stamps = len(self._rows), array("q")
            for column in self._stamps:
                stamps.frombytes(grown(column, rows)[:rows].tobytes())
            return list(self._rows), self._labels, {"stamps": stamps, **self._learner.state(rows)}

    def _restore(self, features: list[Any], labels: list[Any], stored: modelfile.ModelFile) -> Self:
        rows = len(features)
        stamps = stored.array("stamps", "q", rows * len(labels))
        for feature in features:
            self._row(feature)
        for label in labels:
            self._number(label)
        stored.require((len(self._rows), len(self._labels)) == (rows, len(labels)), "the names")
        self._learner.restore(stored, rows, len(labels))
        self._stamps[:] = [stamps[at * rows : (at + 1) * rows] for at in range(len(labels))]
        return self


def _storable(name: object) -> object:
    if isinstance(name, tuple):
        return list(map(_storable, name))
    if hasattr(name, "item"):  # A NumPy scalar.
        return name.item()
    if name is None or isinstance(name, str | int | float):
        return name
    raise DataError(
        f"Cannot save {name!r}. Name features and labels by strings, numbers or tuples."
    )


def _restored(name: Any) -> Any:
    return tuple(map(_restored, name)) if isinstance(name, list) else name
