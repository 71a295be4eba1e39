"""The public `MultiLabelClassifier`."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Literal

from perceptext.classifier import inputs
from perceptext.classifier.base import TextModel, check_threshold
from perceptext.classifier.inputs import checked_text
from perceptext.classifier.scorer import Scorer
from perceptext.errors import DataError
from perceptext.text import Label
lazy from perceptext.evaluation.explanation import Explanation


class MultiLabelClassifier(TextModel):
    """Gives each text a list of labels, the likeliest first. Make one with `train` or `load`.

    Wherever it takes texts and their lists of labels, it also takes `(text, labels)` pairs alone.
    Each label has a probability of its own, so they need not add up to 1.
    """

    KIND: ClassVar[Literal["multi-label classifier"]] = "multi-label classifier"
    _checked = inputs.label_set

    @property
    def threshold(self) -> float:
        """The probability from which a label is given, which training chose for the best F1."""
        return self._state.verdicts.threshold

    def classify(self, text: str, threshold: float | None = None) -> list[Label]:
        """Return the labels whose probability reaches `threshold`, or else the model's own.

        With its own, a text gets at least one label if every text in training had one.
        """
        return self._pool.run(Scorer.lists, [checked_text(text)], self._rule(threshold))[0][0]

    def classify_many(
        self, texts: Iterable[str], threshold: float | None = None, threads: int | None = None
    ) -> list[list[Label]]:
        """Return `classify(text)` for each text, using up to `threads` cores (by default, all)."""
        return [each for some, _ in self._lists(texts, threshold, threads) for each in some]

    def best_many(
        self, texts: Iterable[str], threads: int | None = None, threshold: float | None = None
    ) -> tuple[list[list[Label]], list[list[float]]]:
        """Return the labels of each text, and the probabilities of those labels."""
        labels: list[list[Label]] = []
        chances: list[list[float]] = []
        for some, flat in self._lists(texts, threshold, threads):
            labels += some
            rest = iter(flat.tolist())
            chances += [[next(rest) for _ in each] for each in some]
        return labels, chances

    def _lists(
        self, texts: Iterable[str], threshold: float | None, threads: int | None
    ) -> Iterator[tuple[list[list[Label]], Any]]:
        return self._pool.map(Scorer.lists, inputs.batched(texts), self._rule(threshold), threads)

    def classify_utf8(
        self, data: memoryview, offsets: memoryview
    ) -> tuple[memoryview, memoryview, memoryview]:
        """Classify a column of texts, laid out as in Arrow, with no object for each.

        Returns where each text's labels start, and where the last one's end; their places in
        `labels` (both are 32-bit integers); and their probabilities (doubles).
        """
        return self._pool.run(Scorer.chosen, (data, offsets), self._rule(None))

    def _rule(self, threshold: float | None) -> tuple[float, bool]:
        verdicts = self._state.verdicts
        if threshold is None:
            return verdicts.curve.score(verdicts.threshold), verdicts.always
        check_threshold(threshold)
        return verdicts.curve.score(float(threshold)), False

    def explain(self, text: str, label: Label | None = None) -> Explanation:
        """Return the words that spoke most for and against a label: by default, the likeliest."""
        if label is not None and label not in self._state.labels:
            raise DataError(f"The model has no label {label!r}. Name one of its `labels`.")
        return self._explain(text, label)

    def learn(self, text: str, labels: Iterable[Label]) -> None:
        """Learn from one example, so that this text now gets these labels, which may be new."""
        self._learn(text, labels)
