"""The classifiers as scikit-learn estimators that take raw text."""

from collections.abc import Iterable, Sized
from itertools import chain, compress
from typing import Any, Self

from perceptext.classifier import inputs
from perceptext.classifier.base import TextModel
from perceptext.classifier.model import Classifier
from perceptext.classifier.multilabel import MultiLabelClassifier
from perceptext.errors import DataError, MissingExtraError
from perceptext.text import Label

try:
    import numpy as np
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted
except ImportError as error:
    raise MissingExtraError("The scikit-learn estimator", "sklearn") from error

_SMALL_BATCH = 100  # Up to this many examples are learned one by one, which copies no weights.


class _TextEstimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    model_: Any

    def __init__(
        self,
        *,
        epochs: int | None = None,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.epochs = epochs
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def predict_proba(self, X: Iterable[str]) -> Any:
        return self._matrix(X, probabilities=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _train(self, kind: type[TextModel], X: Any, y: Any, weights: Any, named: Any = ()) -> Self:
        """`named` are labels that the result must have a column for, with or without examples."""
        balanced = isinstance(self.class_weight, str) and self.class_weight == "balanced"
        if not balanced and not isinstance(self.class_weight, dict | None):
            raise DataError(f"class_weight is {self.class_weight!r}. Give 'balanced' or a dict.")
        self.model_ = kind.train(
            X, y, weights=weights, balanced=balanced, seed=self._seed(), epochs=self.epochs
        )
        return self._note_classes(named)

    def _matrix(self, X: Iterable[str], probabilities: bool) -> Any:
        """A class that had no example, or none of any weight, is never likely."""
        check_is_fitted(self)
        cells = np.asarray(self.model_.matrix(X, probabilities, self._threads()))
        cells = cells.reshape(-1, len(self.model_.labels))
        if -1 in self._columns:
            cells = np.pad(cells, ((0, 0), (0, 1)), constant_values=0 if probabilities else -1e9)
        return cells[:, self._columns]

    def _note_classes(self, named: Iterable[Label] = ()) -> Self:
        places = dict.fromkeys(named, -1) | {x: at for at, x in enumerate(self.model_.labels)}
        ordered = sorted(places, key=inputs.label_order)
        self._columns = [places[label] for label in ordered]
        has_strings = any(isinstance(label, str) for label in ordered)
        self.classes_ = np.array(ordered, dtype=object if has_strings else None)
        return self

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _threads(self) -> int | None:
        return None if (self.n_jobs or 1) < 0 else self.n_jobs or 1


class TextClassifier(_TextEstimator):
    """Stands in for a pipeline of a text vectorizer and a linear classifier.

    `n_jobs` is the number of threads that predict: `None` means 1, and -1 all cores.
    Once fitted, `classes_` holds the sorted labels, and `model_` is the `Classifier`.
    """

    def fit(self, X: Iterable[str], y: Iterable[Any], sample_weight: Any = None) -> Self:
        if sample_weight is None and not isinstance(self.class_weight, dict):
            return self._train(Classifier, X, y, None)
        texts, labels, weights = self._weighed(X, y, sample_weight)
        return self._train(Classifier, texts, labels, weights, labels)

    def partial_fit(
        self, X: Iterable[str], y: Iterable[Any], classes: Any = None, sample_weight: Any = None
    ) -> Self:
        """Learn from a batch, whose labels may be new. A first one of one label needs `classes`."""
        texts, labels, weights = self._weighed(X, y, sample_weight)
        known = {*labels, *(self.model_.labels if hasattr(self, "model_") else ())}
        named = () if classes is None else inputs.rows(classes, "classes")
        new = [label for label in map(inputs.checked_label, named) if label not in known]
        texts, labels, weights = texts + [""] * len(new), labels + new, weights + [1.0] * len(new)
        if not hasattr(self, "model_"):
            return self._train(Classifier, texts, labels, weights, labels)
        if len(texts) > _SMALL_BATCH or set(weights) - {0, 1}:
            self.model_.learn_many(texts, labels, weights=weights, seed=self._seed())
        else:
            for text, label in compress(zip(texts, labels, strict=True), weights):
                self.model_.learn(text, label)
        return self._note_classes([*self.classes_.tolist(), *labels])

    def predict(self, X: Iterable[str]) -> Any:
        check_is_fitted(self)
        labels = self.model_.classify_many(X, threads=self._threads())
        return np.array(labels, dtype=self.classes_.dtype)

    def decision_function(self, X: Iterable[str]) -> Any:
        """Return each class's score, or with two classes the second's lead over the first."""
        scores = self._matrix(X, probabilities=False)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _weighed(self, X: Any, y: Any, given: Any) -> tuple[list[str], list[Label], list[Any]]:
        examples = list(inputs.examples(X, y))
        labels = [label for _, label in examples]
        weights = [1.0] * len(labels) if given is None else list(inputs.rows(given, "weights"))
        if isinstance(self.class_weight, dict):
            for at, label in enumerate(labels[: len(weights)]):
                weights[at] *= self.class_weight.get(label, 1)
        return [text for text, _ in examples], labels, weights


class MultiLabelTextClassifier(_TextEstimator):
    """Likewise for several labels a text; `model_` is the `MultiLabelClassifier`.

    `y` is a matrix of 0 and 1 with a column for each class, as scikit-learn's scores need it, or a
    list of labels for each text. `predict` answers in the same form.
    """

    def fit(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> Self:
        if isinstance(self.class_weight, dict):
            raise DataError("With several labels, class_weight can only be 'balanced'.")
        y = y.toarray() if hasattr(y, "toarray") else y
        y = y if hasattr(y, "shape") else list(inputs.rows(y, "labels"))
        self._indicated = _is_indicator(y)
        named = range(np.shape(y)[1] if self._indicated else 0)
        lists = (np.flatnonzero(row).tolist() for row in np.asarray(y)) if self._indicated else y
        return self._train(MultiLabelClassifier, X, lists, sample_weight, named)

    def predict(self, X: Iterable[str]) -> Any:
        check_is_fitted(self)
        lists = self.model_.classify_many(X, threads=self._threads())
        if not self._indicated:
            return lists
        matrix = np.zeros((len(lists), len(self.classes_)), int)
        matrix[np.repeat(np.arange(len(lists)), list(map(len, lists))), [*chain(*lists)]] = 1
        return matrix

    def decision_function(self, X: Iterable[str]) -> Any:
        """Return each class's probability less the threshold, so that above 0 it is given."""
        return self.predict_proba(X) - self.model_.threshold

    def score(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> float:
        """Return the share of texts that get exactly their labels."""
        if self._indicated:
            return float(super().score(X, y, sample_weight))
        right = [set(guess) == set(true) for guess, true in zip(self.predict(X), y, strict=True)]
        return float(np.average(right, weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        return tags


def _is_indicator(y: Any) -> bool:
    """Lists of 0 and 1 that are all as long are a matrix, as they are throughout scikit-learn."""
    if isinstance(y, list) and len({len(row) if isinstance(row, Sized) else 0 for row in y}) != 1:
        return False
    matrix = np.asarray(y)
    numeric = matrix.ndim == 2 and matrix.shape[1] > 1 and matrix.dtype.kind in "biuf"
    return bool(numeric and np.isin(matrix, (0, 1)).all())
