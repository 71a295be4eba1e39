"""The classifier as a scikit-learn estimator that takes raw text."""

from collections.abc import Iterable
from typing import Any, Self

from perceptext.classifier import inputs
from perceptext.classifier.model import Classifier
from perceptext.errors import MissingExtraError

try:
    import numpy as np
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted
except ImportError as error:
    raise MissingExtraError("The scikit-learn estimator", "sklearn") from error

_SMALL_BATCH = 100  # Up to this many examples are learned one by one, which copies no weights.


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Stands in for a pipeline of a text vectorizer and a linear classifier.

    `n_jobs` is the number of threads that predict: `None` means 1, and -1 all cores.
    Once fitted, `classes_` holds the sorted labels, and `model_` is the `Classifier`.
    """

    def __init__(
        self, *, epochs: int | None = None, random_state: Any = 0, n_jobs: int | None = None
    ) -> None:
        self.epochs = epochs
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        self.model_ = Classifier.train(X, y, seed=self._seed(), epochs=self.epochs)
        return self._note_classes()

    def partial_fit(self, X: Iterable[str], y: Iterable[Any], classes: Any = None) -> Self:
        """Learn from a batch, whose labels may be new. A first one of one label needs `classes`."""
        examples = list(inputs.examples(X, y))
        known = {label for _, label in examples}
        if hasattr(self, "model_"):
            known.update(self.model_.labels)
        named = (
            [] if classes is None else map(inputs.checked_label, inputs.rows(classes, "classes"))
        )
        examples += [("", label) for label in named if label not in known]
        texts, labels = [text for text, _ in examples], [label for _, label in examples]
        if not hasattr(self, "model_"):
            return self.fit(texts, labels)
        if len(examples) > _SMALL_BATCH:
            self.model_.learn_many(texts, labels, seed=self._seed())
        else:
            for text, label in examples:
                self.model_.learn(text, label)
        return self._note_classes()

    def predict(self, X: Iterable[str]) -> Any:
        check_is_fitted(self)
        labels = self.model_.classify_many(X, threads=self._threads())
        return np.array(labels, dtype=self.classes_.dtype)

    def predict_proba(self, X: Iterable[str]) -> Any:
        return self._matrix(X, probabilities=True)

    def decision_function(self, X: Iterable[str]) -> Any:
        """Return each class's score, or with two classes the second's lead over the first."""
        scores = self._matrix(X, probabilities=False)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _matrix(self, X: Iterable[str], probabilities: bool) -> Any:
        check_is_fitted(self)
        cells = np.asarray(self.model_.matrix(X, probabilities, self._threads()))
        return cells.reshape(-1, len(self.model_.labels))[:, self._columns]

    def _note_classes(self) -> Self:
        labels = self.model_.labels
        self._columns = sorted(range(len(labels)), key=lambda at: inputs.label_order(labels[at]))
        has_strings = any(isinstance(label, str) for label in labels)
        ordered = [labels[at] for at in self._columns]
        self.classes_ = np.array(ordered, dtype=object if has_strings else None)
        return self

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _threads(self) -> int | None:
        return None if (self.n_jobs or 1) < 0 else self.n_jobs or 1
