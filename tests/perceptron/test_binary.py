import pickle

import numpy as np
import pytest

from perceptext import PerceptextError, Perceptron, Vocabulary


@pytest.mark.parametrize(
    ("before", "rate", "x", "y", "after"),
    [
        ((0, 0, 0), 0.2, (1, 0.5, 1), 1, (0.2, 0.1, 0.2)),
        ((0.2, 0.1, 0.2), 0.2, (1, 0.5, 1), 1, (0.2, 0.1, 0.2)),
        ((0.2, 0.1, 0.2), 1, (1, 0.2, 0.2), -1, (-0.8, -0.1, 0)),
        ((1, 0.8, 0.8), 1, (1, 0.2, 0.2), -1, (0, 0.6, 0.6)),
        ((0, 0, 0), 1, (1, 1, 1), -1, (0, 0, 0)),
    ],
)
def test_the_weights_move_on_a_mistake_only(before, rate, x, y, after):
    model = Perceptron(before, rate)
    model.observe(x, y)

    assert model.weights == pytest.approx(after)


def test_it_learns_a_separable_set_from_arrays():
    xs, ys = np.array([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]), np.array([-1, -1, -1, 1])
    model = Perceptron(np.zeros(3))
    model.train(zip(xs, ys, strict=True), epochs=10)

    assert [model.predict(x) for x in xs] == list(ys)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1], 1, "1 values"),
        ([1, 2], 0, r"\+1 or -1"),
        ([1, np.nan], 1, "finite"),
        ("12", 1, "number"),
    ],
)
def test_a_bad_instance_is_refused(x, y, message):
    with pytest.raises(PerceptextError, match=message):
        Perceptron([0, 0]).observe(x, y)


def test_it_survives_saving_and_pickling(tmp_path):
    model = Perceptron([0.1, -2], 0.3)
    model.save(tmp_path / "m")

    assert Perceptron.load(tmp_path / "m") == pickle.loads(pickle.dumps(model)) == model


def test_a_vocabulary_counts_known_words_as_written():
    vocabulary = Vocabulary(["bread", "break", "sale", "buy", "drugs"])

    assert vocabulary.vectorize("buy  buy\ndrugs eggs Sale sale!") == [0, 0, 0, 2, 1]
    assert (vocabulary.index("sale"), vocabulary.index("eggs")) == (2, None)
    assert (vocabulary.one_hot("break"), vocabulary.one_hot("eggs")) == ([0, 1, 0, 0, 0], [0] * 5)
