import pickle

import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer

from perceptext.integrations.sklearn import MultiLabelTextClassifier, TextClassifier

WORDS = ["parcel", "invoice", "password"]
TEXTS = np.array([f"about {word} number {n}" for n in range(50) for word in WORDS])
LABELS = np.array([30, 10, 20] * 50)


def test_predictions_probabilities_and_scores_agree():
    model = TextClassifier().fit(TEXTS, LABELS)
    chances, scores = model.predict_proba(TEXTS), model.decision_function(TEXTS)

    assert model.classes_.tolist() == [10, 20, 30]
    assert model.predict(TEXTS).dtype.kind == "i"
    assert (model.predict(TEXTS) == LABELS).all()
    assert (model.classes_[chances.argmax(1)] == LABELS).all()
    assert (scores.argmax(1) == chances.argmax(1)).all()
    assert np.allclose(chances.sum(1), 1)


def test_two_classes_have_one_score():
    model = TextClassifier(n_jobs=-1).fit(TEXTS, LABELS == 10)

    assert (model.decision_function(WORDS) > 0).tolist() == [False, True, False]
    assert cross_val_score(model, TEXTS, LABELS == 10, scoring="roc_auc").min() == 1


def test_it_works_in_a_pipeline_under_a_grid_search():
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), TextClassifier())
    grid = {"textclassifier__epochs": [1, None], "textclassifier__random_state": [0, None]}
    search = GridSearchCV(pipeline, grid, scoring="neg_log_loss", cv=2, error_score="raise")

    assert search.fit(TEXTS, LABELS).predict(np.array(WORDS)).tolist() == [30, 10, 20]


def test_it_pickles_and_a_clone_is_unfitted():
    model = TextClassifier(epochs=3).fit(TEXTS, LABELS.astype(str))

    assert (
        pickle.loads(pickle.dumps(model)).predict_proba(WORDS) == model.predict_proba(WORDS)
    ).all()
    assert clone(model).epochs == 3
    with pytest.raises(NotFittedError):
        clone(model).predict(WORDS)


@pytest.mark.parametrize("size", [1, 150])
def test_partial_fit_starts_from_nothing_and_takes_new_labels(size):
    model = TextClassifier().partial_fit(TEXTS[:1], LABELS[:1], classes=[20, 30])
    for start in range(0, 150, size):
        model.partial_fit(TEXTS[start : start + size], LABELS[start : start + size])

    assert model.classes_.tolist() == [10, 20, 30]
    assert model.predict(WORDS).tolist() == [30, 10, 20]
    assert model.predict_proba(WORDS).argmax(1).tolist() == [2, 0, 1]


def test_weights_reach_the_model_and_every_class_keeps_its_column():
    unweighted = TextClassifier().fit(TEXTS, LABELS, sample_weight=(LABELS != 20) * 2.0)
    favoured = TextClassifier(class_weight={10: 1000}).fit(TEXTS, LABELS)

    assert unweighted.classes_.tolist() == [10, 20, 30]
    assert not unweighted.predict_proba(TEXTS)[:, 1].any()
    assert favoured.predict(["about number"]).tolist() == [10]
    assert (
        clone(TextClassifier(class_weight="balanced")).fit(TEXTS, LABELS).score(TEXTS, LABELS) == 1
    )


def test_several_labels_are_a_matrix_or_lists(tagged_tickets):
    texts, lists = tagged_tickets(300)
    matrix = MultiLabelBinarizer(classes=["billing", "unused", "delivery", "login"]).fit_transform(
        lists
    )
    estimator = MultiLabelTextClassifier().fit(texts, matrix)

    assert min(cross_val_score(estimator, texts, matrix, cv=2, scoring="f1_micro")) > 0.9
    assert ((estimator.decision_function(texts) >= 0) == estimator.predict(texts)).all()
    assert estimator.predict_proba(texts).shape == matrix.shape
    assert estimator.fit(texts, lists).score(texts, lists) > 0.95
    assert estimator.predict(["refund my invoice"]) == [["billing"]]
