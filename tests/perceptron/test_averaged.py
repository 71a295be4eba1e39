import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptext import AveragedPerceptron, PerceptextError

features = st.dictionaries(st.sampled_from("abcde"), st.sampled_from([1, 2, 0.5, 0, -1]))
examples = st.lists(st.tuples(features, st.sampled_from("zxwy")), max_size=40)


class Oracle:
    """Sums all the weights at every step."""

    def __init__(self):
        self.weights, self.totals, self.stamps = Counter(), Counter(), {}
        self.labels, self.steps = set(), 0

    def predict(self, vector):
        def score(label):
            return sum(value * self.weights[name, label] for name, value in vector.items()), label

        return max(self.labels, key=score, default=None)

    def update(self, truth, guess, vector):
        self.steps += 1
        self.totals.update(self.weights)
        self.labels.add(truth)
        for label, change in ((truth, 1), (guess, -1)):
            for name in vector if truth != guess and label else ():
                self.weights[name, label] += change
                self.stamps[name, label] = self.steps

    def means(self):
        means = {cell: round(total / self.steps, 3) for cell, total in self.totals.items()}
        return {cell: mean for cell, mean in means.items() if mean}


def flat(weights):
    return {(name, label): w for name, row in weights.items() for label, w in row.items()}


def taught(lessons):
    model = AveragedPerceptron()
    for vector, truth in lessons:
        model.update(truth, model.predict(vector), vector)
    return model


@given(examples)
def test_every_guess_total_and_average_equals_the_naive_oracle(lessons):
    model, oracle = AveragedPerceptron(), Oracle()
    for vector, truth in lessons:
        guess = model.predict(vector)
        assert guess == oracle.predict(vector)
        model.update(truth, guess, vector)
        oracle.update(truth, guess, vector)

    assert (model.instances, model.tstamps) == (oracle.steps, oracle.stamps)
    assert model.totals == {cell: oracle.totals[cell] for cell in oracle.stamps}
    model.average_weights()
    assert flat(model.weights) == oracle.means()


@given(examples)
def test_averaging_twice_changes_nothing(lessons):
    model = taught(lessons)
    model.average_weights()
    once = model.weights
    model.average_weights()

    assert (model.weights, model.totals, model.tstamps, model.instances) == (once, {}, {}, 0)


def test_later_training_starts_from_the_averages():
    model = AveragedPerceptron()
    model.weights = {"f": {"a": 0.5, "b": -0.5}}
    model.update("b", "a", {"f": 7})
    model.update("b", "b", {"f": 7})
    model.average_weights()

    assert model.weights == {}


@given(first=examples, second=examples)
def test_a_saved_or_pickled_model_goes_on_as_the_original_does(tmp_path_factory, first, second):
    model, path = taught(first), tmp_path_factory.getbasetemp() / "averaged.model"
    model.save(path)
    copies = [AveragedPerceptron.load(path), pickle.loads(pickle.dumps(model))]
    for vector, truth in second:
        for copy in copies:
            copy.update(truth, copy.predict(vector), vector)

    assert copies == [taught(first + second)] * 2


def test_tuples_and_numbers_survive_as_names(tmp_path):
    model = taught([({("word", "dog"): 1, 7: 1}, 10), ({7: 1}, 2)])
    model.save(tmp_path / "m")

    assert AveragedPerceptron.load(tmp_path / "m") == model != AveragedPerceptron()


def test_training_is_seeded_and_leaves_the_list_alone():
    data = [({f"f{n % 7}": 1}, "ab"[n % 7 % 2]) for n in range(40)]
    before, models = list(data), [AveragedPerceptron() for _ in range(3)]
    for model, seed in zip(models, (0, 0, 1), strict=True):
        model.train(data, seed=seed)

    assert models[0] == models[1] != models[2] and data == before
    assert [models[0].predict(vector) for vector, _ in data] == [label for _, label in data]
    assert repr(models[0]).startswith("AveragedPerceptron(labels=['a', 'b'], features=")


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.predict("f"),
        lambda model: model.predict({"f": "high"}),
        lambda model: model.update("a", "b", "f"),
        lambda model: model.update(None, "a", {"f": 1}),
        lambda model: model.update(3, "a", {"f": 1}),
        lambda model: model.train([]),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call):
    model = taught([({"f": 1}, "a")])
    with pytest.raises(PerceptextError):
        call(model)

    assert model == taught([({"f": 1}, "a")])


def test_threads_predict_while_another_makes_the_model_grow():
    model = taught([({"x": 1}, "a"), ({"x": 1}, "a")])

    def grow():
        for step in range(60):
            model.update("b", "a", {(step, n): 1 for n in range(2000)})

    guesses = set()
    with ThreadPoolExecutor(1) as pool:
        growing = pool.submit(grow)
        while not (growing.done() and guesses):
            guesses.add(model.predict({"x": 1}))

    assert (growing.result(), guesses, model.instances) == (None, {"a"}, 62)
