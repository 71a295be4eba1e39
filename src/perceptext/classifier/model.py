"""The public `Classifier`."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self

from perceptext.classifier import inputs
from perceptext.classifier.base import TextModel, check_threshold
from perceptext.classifier.inputs import checked_text
from perceptext.classifier.scorer import Scorer
from perceptext.models import bundled_path
from perceptext.text import Label
lazy from perceptext.evaluation.explanation import Explanation

UNSURE = "unsure"
_label = Scorer.label


class Classifier(TextModel):
    """Gives each text one label. Make one with `train`, `load` or `sms_spam`.

    Wherever it takes texts and their labels, it also takes `(text, label)` pairs alone.
    """

    KIND: ClassVar[Literal["classifier"]] = "classifier"
    _checked = inputs.one_label

    @classmethod
    def sms_spam(cls) -> Self:
        """Return the bundled model that tells "spam" from "ham" in English text messages."""
        return cls.load(bundled_path("sms-spam"))

    def classify(self, text: str, threshold: float | None = None) -> Label:
        """Return the likeliest label, or "unsure" if its probability is below `threshold`."""
        if threshold is None:
            return self._pool.run(_label, text)
        check_threshold(threshold)
        label, chance = self._pool.run(Scorer.best, checked_text(text))
        return unless_unsure([label], [chance], threshold)[0]

    def classify_many(
        self, texts: Iterable[str], threshold: float | None = None, threads: int | None = None
    ) -> list[Label]:
        """Return `classify(text)` for each text, using up to `threads` cores (by default, all)."""
        if threshold is not None:
            check_threshold(threshold)
            return unless_unsure(*self.best_many(texts, threads), threshold)
        labels: list[Label] = []
        for more in self._pool.map(Scorer.labels, inputs.batched(texts), None, threads):
            labels += more
        return labels

    def best_many(
        self, texts: Iterable[str], threads: int | None = None
    ) -> tuple[list[Label], list[float]]:
        """Return the label of each text, and the probability of each of those labels."""
        labels: list[Label] = []
        chances: list[float] = []
        for more_labels, more_chances in self._ranked(texts, 1, threads):
            labels += more_labels
            chances += more_chances
        return labels, chances

    def classify_utf8(self, data: memoryview, offsets: memoryview) -> tuple[memoryview, memoryview]:
        """Classify a column of texts, laid out as in Arrow, with no object for each.

        Returns each label's place in `labels` (32-bit integers) and its probability (doubles).
        """
        return self._pool.run(Scorer.ranked, (data, offsets), 1)

    def explain(self, text: str) -> Explanation:
        """Return the label, and the words that did most to set it above the runner-up."""
        return self._explain(text)

    def learn(self, text: str, label: Label) -> None:
        """Learn from one example, so that this text now gets this label, which may be new."""
        self._learn(text, label)


def unless_unsure(labels: list[Label], chances: list[float], threshold: float) -> list[Label]:
    pairs = zip(labels, chances, strict=True)
    return [label if chance >= threshold else UNSURE for label, chance in pairs]
