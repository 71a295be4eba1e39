"""All that defines a classifier, and its form in a model file."""

from array import array
from typing import Any, NamedTuple, Self

from perceptext.classifier.features import Features, Schema
from perceptext.classifier.inputs import checked_label
from perceptext.classifier.kept import Kept
from perceptext.engine import modelfile
from perceptext.engine.calibration import CURVE_NAMES, Curve
from perceptext.engine.modelfile import MAX_LABELS, ModelFile
from perceptext.engine.weights import ShortWeights, short_weights
from perceptext.errors import DataError
from perceptext.text import Label

type Strongest = dict[int, dict[str, int]]  # By label number: words, and how often they came.

KINDS = "classifier", "multi-label classifier"  # By whether a text may have several labels.
MOST_WORDS, LONGEST_WORD = 10, 40  # Of a label's strongest.
_WARM_NAMES = ("word keys", "word masses", "word scores")


class WarmCache(NamedTuple):
    """Common words, with two masses and a row of scores each, that a scorer's cache starts with."""

    keys: memoryview | array[int]
    masses: memoryview | array[int]
    scores: memoryview | array[int]

    @staticmethod
    def most_words(weights: ShortWeights) -> int:
        return min(1 << 14, (1 << 19) // weights.stride)

    @classmethod
    def read(cls, stored: ModelFile, weights: ShortWeights) -> Self:
        keys = stored.array("word keys", "Q")
        masses = stored.array("word masses", "i", 2 * len(keys))
        sound = len(set(keys)) == len(keys) <= cls.most_words(weights)
        stored.require(sound and min(masses, default=0) >= 0, "the scores of words")
        return cls(keys, masses, stored.array("word scores", "h", weights.stride * len(keys)))


class Verdicts(NamedTuple):
    """How scores become answers."""

    curve: Curve
    tilts: tuple[float, ...] = ()  # What the first labels' scores gain from their examples' weight.
    threshold: float = 0.5  # With several labels, the probability at which one is given...
    always: bool = False  # ...and whether the likeliest is, in any case.

    def settings(self) -> dict[str, Any]:
        curve = dict(zip(CURVE_NAMES, self.curve.numbers(), strict=True))
        return curve | {"tilts": self.tilts, "threshold": self.threshold, "always": self.always}

    @classmethod
    def read(cls, stored: ModelFile, labels: int) -> Self:
        numbers = [stored.setting(name, float, 0.0) for name in CURVE_NAMES]
        curve, tilts = Curve(*numbers), stored.setting("tilts", list, [])
        threshold = stored.setting("threshold", float, 0.5)
        sound = all(x == 0 or 1e-6 < x < 1e6 for x in numbers) and 0 <= threshold <= 1
        sound &= curve.sharpness > 0 and (curve.middle > 0) == (stored.kind == KINDS[True])
        sound &= len(tilts) <= labels and all(type(x) is float and abs(x) < 1e6 for x in tilts)
        stored.require(sound, "the calibration")
        always = stored.setting("always", bool, False)
        return cls(curve, tuple(tilts), threshold, always)


class ClassifierState:
    """`features` and `weights` share one index. Label numbers are places in `labels`.

    Learning one example changes it in place, and `labels` then only ever grows.
    """

    def __init__(
        self,
        features: Features,
        weights: ShortWeights,
        labels: list[Label],
        verdicts: Verdicts,
        examples: int,
    ) -> None:
        self.features, self.weights, self.labels = features, weights, labels
        self.verdicts, self.examples = verdicts, examples
        self.several = verdicts.curve.middle > 0
        self.warm: WarmCache | None = None
        self.strongest: Strongest = {}
        self.text_columns: tuple[str, ...] = ()
        self.held_out: dict[str, Any] | None = None
        self.kept = Kept()
        self.sizes = [0] * len(labels)  # How many texts each has had.
        self.balanced = False
        self.growth = 0.0  # Of those sizes since training, as a mean share.

    def pack(self) -> bytes:
        kept, kept_arrays = modelfile.nested({"kept": self.kept.contents()})
        settings = {
            "schema": self.features.schema._asdict(),
            "labels": self.labels,
            "examples": self.examples,
            "sizes": self.sizes,
            "balanced": self.balanced,
            "growth": self.growth,
            "strongest": [[*self.strongest.get(at, {}).items()] for at in range(len(self.labels))],
            "text columns": self.text_columns,
            "held out": self.held_out or {},
        }
        arrays = self.weights.arrays() | dict(zip(_WARM_NAMES, self.warm or (), strict=False))
        arrays["saliences"] = memoryview(self.features.importances)[: self.weights.index.size]
        settings |= self.verdicts.settings() | kept
        return modelfile.pack(KINDS[self.several], settings, arrays | kept_arrays)

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.pack(),)

    @classmethod
    def read(cls, stored: ModelFile) -> Self:
        labels = stored.distinct("labels", str, int, bool)
        fewest = 1 if stored.kind == KINDS[True] else 2
        stored.require(fewest <= len(labels) <= MAX_LABELS and _are_labels(labels), "the labels")
        examples = stored.setting("examples", int)
        stored.require(0 < examples < 2**53, "the number of examples")
        weights = short_weights("row sizes" in stored).read(stored, len(labels))
        importances = stored.array("saliences", "B", weights.index.size)
        stored.require(importances[0], "the importances")
        features = Features(weights.index, importances, Schema.read(stored))
        state = cls(features, weights, labels, Verdicts.read(stored, len(labels)), examples)
        state.warm = WarmCache.read(stored, weights) if "word keys" in stored else None
        state.strongest = _read_strongest(stored, len(labels))
        state.text_columns = tuple(stored.setting("text columns", list, []))
        stored.require(all(type(name) is str for name in state.text_columns), "the text columns")
        state.held_out = stored.setting("held out", dict, {}) or None
        state.sizes = stored.setting("sizes", list, [examples // len(labels)] * len(labels))
        sound = all(type(size) is int and 0 <= size < 2**53 for size in state.sizes)
        stored.require(sound and len(state.sizes) == len(labels), "the labels' sizes")
        state.growth = stored.setting("growth", float, 0.0)
        state.balanced = stored.setting("balanced", bool, False)
        if "kept" in stored:
            state.kept = Kept.read(stored.part("kept"), len(labels), state.several)
        return state


def _unpickle(data: bytes) -> ClassifierState:
    return ClassifierState.read(ModelFile(data, "The pickled model"))


def _are_labels(values: list[Label]) -> bool:
    try:
        return [checked_label(value) for value in values] == values
    except DataError:
        return False


def _read_strongest(stored: ModelFile, labels: int) -> Strongest:
    lists = stored.setting("strongest", list)
    sound = len(lists) == labels and all(
        type(pairs) is list and len(pairs) <= MOST_WORDS and all(map(_is_counted_word, pairs))
        for pairs in lists
    )
    stored.require(sound, "the strongest words")
    return {label: dict(pairs) for label, pairs in enumerate(lists)}


def _is_counted_word(pair: object) -> bool:
    if type(pair) is not list or list(map(type, pair)) != [str, int]:
        return False
    return len(pair[0]) <= LONGEST_WORD and 0 < pair[1] < 2**53
