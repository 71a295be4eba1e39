"""Hold all that a classifier predicts with."""

from functools import partial
from typing import Any

from perceptext.classifier.features import Features
from perceptext.classifier.inputs import Label, checked_label
from perceptext.classifier.pool import Pool
from perceptext.classifier.scorer import Scorer, read_stock
from perceptext.engine.calibration import Curve
from perceptext.engine.modelfile import MAX_LABELS, ModelFile
from perceptext.engine.table import Table
from perceptext.errors import DataError


class Weights:
    """`features` and `table` share one index. Label numbers are places in `labels`."""

    def __init__(
        self,
        features: Features,
        table: Table,
        labels: list[Label],
        curve: Curve,
        examples: int,
        stock: dict[str, Any] | None = None,
    ) -> None:
        self.features, self.table, self.labels = features, table, labels
        self.curve, self.examples = curve, examples
        self.stock = stock or {}
        self.pool = Pool(partial(Scorer, features, table, curve, self.stock), labels)

    def stocked(self, sample: list[str]) -> "Weights":
        """Return the same weights, with the scores of a sample's first words worked out."""
        if not self.features.fragments:
            return self
        stock = Scorer(self.features, self.table, self.curve, {}).make_stock(sample)
        return Weights(self.features, self.table, self.labels, self.curve, self.examples, stock)

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the settings and arrays for a model file."""
        settings = {
            "labels": self.labels,
            "sharpness": self.curve.sharpness,
            "bend": self.curve.bend,
            "examples": self.examples,
            "fragments": self.features.fragments,
        }
        saliences = memoryview(self.features.saliences)[: self.table.index.size]
        return settings, {**self.table.arrays(), **self.stock, "saliences": saliences}

    @classmethod
    def read(cls, stored: ModelFile) -> "Weights":
        labels = stored.distinct("labels", str, int, bool)
        stored.require(2 <= len(labels) <= MAX_LABELS and _are_labels(labels), "the labels")
        curve = Curve(stored.setting("sharpness", float), stored.setting("bend", float))
        stored.require(0 < curve.sharpness < 1e6 and 0 <= curve.bend < 1e6, "the calibration")
        examples = stored.setting("examples", int)
        stored.require(0 < examples < 2**53, "the number of examples")
        table = Table.read(stored, len(labels))
        saliences = stored.array("saliences", "B", table.index.size)
        stored.require(0 not in saliences.tobytes(), "the saliences")
        features = Features(table.index, saliences, stored.setting("fragments", bool))
        return cls(features, table, labels, curve, examples, read_stock(stored, table))


def _are_labels(values: list[Any]) -> bool:
    try:
        return [checked_label(value) for value in values] == values
    except DataError:
        return False
