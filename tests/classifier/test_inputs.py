import numpy as np
import pytest

from perceptext import Classifier, DataError
from perceptext.errors import InputTypeError

TEXTS = ["win cash now", "free prize", "see you at lunch", "lunch at noon"]


def series(values, **options):
    pandas = pytest.importorskip("pandas")
    return pandas.Series(values, index=range(100, 100 - len(values), -1), **options)


@pytest.mark.parametrize("container", [list, tuple, iter, np.array, series])
@pytest.mark.parametrize(
    "labels", [["b", "b", "a", "a"], [7, 7, -1, -1], [True, True, False, False]]
)
def test_any_container_works_and_labels_keep_their_type(container, labels, tmp_path):
    Classifier.train(container(TEXTS), container(labels)).save(tmp_path / "model")
    model = Classifier.load(tmp_path / "model")
    model.learn_many(container(TEXTS), container(labels))
    answers = model.classify_many(container(TEXTS))

    assert answers == labels and type(answers[0]) is type(labels[0])
    assert model.evaluate(container(TEXTS), container(labels)).accuracy == 1


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan")])
def test_a_missing_value_is_named_by_its_row(model, missing):
    with pytest.raises(DataError, match=r"text in row 5000 .* missing"):
        model.classify_many(["fine"] * 5000 + [missing])
    with pytest.raises(DataError, match=r"label in row 2 .* missing"):
        Classifier.train(TEXTS, [1, 1, missing, 0])


def test_pandas_own_missing_value_is_named_by_its_row():
    with pytest.raises(DataError, match=r"text in row 1 .* missing"):
        Classifier.train(series(["a", None], dtype="string"), [0, 1])


@pytest.mark.parametrize(
    ("texts", "labels", "error", "message"),
    [
        ([], [], DataError, "no examples"),
        (TEXTS, ["spam"] * 4, DataError, "at least two labels"),
        (TEXTS, [0, 1, 0], DataError, "3 labels, but more texts"),
        (TEXTS[:2], [0, 1, 0], DataError, "2 texts, but more labels"),
        (TEXTS, ["a", " ", "b", "b"], DataError, "label in row 1"),
        ("abcd", [0, 1, 0, 1], InputTypeError, "texts must be a list"),
        (TEXTS, "abab", InputTypeError, "labels must be a list"),
        (np.array([TEXTS]).T, [0, 1, 0, 1], InputTypeError, "one column"),
        ([["win", "cash"], ["hi"]], [0, 1], InputTypeError, "row 0 .* one string"),
        ([b"win", b"hi"], [0, 1], InputTypeError, "Decode"),
        (TEXTS[:2], [["a", "b"], ["a"]], InputTypeError, "one label"),
        (TEXTS[:2], [0.5, 1.5], InputTypeError, "whole number"),
    ],
)
def test_unusable_data_gets_a_clear_error(texts, labels, error, message):
    with pytest.raises(error, match=message):
        Classifier.train(texts, labels)


def test_one_text_and_a_list_are_not_taken_for_each_other(model):
    with pytest.raises(InputTypeError, match="in a list"):
        model.classify_many("my parcel")
    with pytest.raises(InputTypeError, match="not a str"):
        model.classify(["my parcel"])
