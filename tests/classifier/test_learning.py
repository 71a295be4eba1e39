from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import fmean
from threading import Event

import pytest

from perceptext import Classifier, DataError
from perceptext.classifier import kept, online

JOBS = {"jobs": "vacancy interview salary hiring applicant career"}


@pytest.mark.parametrize("label", ["login", "brand new"])
@pytest.mark.parametrize("text", ["refund my invoice", "the", "全く新しい", "parcel is it " * 9000])
def test_a_lesson_takes_effect_at_once(model, text, label):
    model.classify(text)
    model.learn(text, label)

    assert model.classify(text) == label


def test_a_new_label_generalises_and_spares_the_others(model, tickets):
    for text, label in zip(*tickets(10, topics=JOBS), strict=True):
        model.learn(text, label)

    assert model.labels[-1] == "jobs"
    assert model.evaluate(*tickets(100, seed=1, topics=JOBS)).accuracy > 0.9
    assert model.evaluate(*tickets(300, seed=1)).accuracy > 0.98
    assert model.info()["strongest"]["jobs"][0] in JOBS["jobs"]


def test_an_empty_lesson_does_no_harm(model):
    model.learn("", "blank")

    assert model.classify("is it shipped") == "delivery"


def test_a_long_online_run_learns_from_almost_nothing(tickets):
    model = Classifier.train(["one", "two"], ["billing", "login"])
    for text, label in zip(*tickets(1000), strict=True):
        model.learn(text, label)

    assert model.evaluate(*tickets(300, seed=1)).accuracy > 0.98


def test_learning_stops_adding_features_at_the_limit(model, monkeypatch):
    monkeypatch.setattr(online, "most_features", lambda labels: 2000)
    for number in range(1000):
        model.learn(f"parcel x{number} y{number}", "delivery")

    assert model.info()["features"] < 4000


def test_learn_many_is_safe_on_one_new_label_alone(model, tickets):
    model.learn_many(*tickets(300, topics=JOBS))

    assert model.evaluate(*tickets(100, seed=1, topics=JOBS)).accuracy > 0.9
    assert model.evaluate(*tickets(300, seed=1)).accuracy > 0.95


def test_a_failed_lesson_leaves_the_model_as_it_was(model, saved):
    before = saved(model)
    with pytest.raises(DataError):
        model.learn_many(["fine", None], ["a", "b"])
    with pytest.raises(DataError):
        model.learn("fine", None)

    assert saved(model) == before


def test_saving_halfway_equals_an_unbroken_run(model, tickets, saved, tmp_path):
    texts, labels = tickets(40, seed=5, noise=0.5)
    lessons = [(f"{text} n{n}", n % 9 or labels[n]) for n, text in enumerate(texts)]
    for lesson in lessons[:20]:
        model.learn(*lesson)
    model.save(tmp_path / "half")
    resumed = Classifier.load(tmp_path / "half")
    assert resumed.top_many(texts, 5) == model.top_many(texts, 5)
    for each in model, resumed:
        for lesson in lessons[20:]:
            each.learn(*lesson)
        each.learn_many(texts, labels)

    assert saved(resumed) == saved(model)


def test_threads_predict_while_another_learns(model, tickets):
    texts, done = tickets(500)[0], Event()

    def predict():
        answers = set()
        while not done.is_set():
            answers.update(model.classify_many(texts), model.probabilities(texts[0]))
            answers.update([model.classify(texts[1]), model.explain(texts[2]).label])
        return answers

    with ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(predict) for _ in range(3)]
        try:
            for number in range(60):
                model.learn(" ".join(f"w{number}x{n}" for n in range(50)), number % 40)
            model.learn_many(*tickets(30, topics=JOBS))
        finally:
            done.set()

    assert all(reader.result() <= set(model.labels) for reader in readers)
    assert model.classify(" ".join(f"w59x{n}" for n in range(50))) == 19


def topic_batches(tickets, count):
    words = [a + b + c for a in "bdgk" for b in "aeiou" for c in ("lm", "rt", "sp")]
    topics = {at: " ".join(words[at::12] + words[at + 1 :: 12][:2]) for at in range(12)}
    return sorted(zip(*tickets(count, seed=count, topics=topics), strict=True), key=lambda x: x[1])


@pytest.mark.parametrize("cells", [kept.MOST_CELLS, 8000])
@pytest.mark.parametrize("singly", [False, True])
def test_labels_that_come_in_batches_stay_with_true_probabilities(
    tickets, monkeypatch, cells, singly
):
    monkeypatch.setattr(kept, "MOST_CELLS", cells)
    pairs, test = topic_batches(tickets, 600), topic_batches(tickets, 1200)
    model = Classifier.train(pairs[:150])
    for start in range(150, 600, 150):
        if singly:
            for pair in pairs[start : start + 150]:
                model.learn(*pair)
        else:
            model.learn_many(pairs[start : start + 150])
    accuracy = model.evaluate(test).accuracy

    assert accuracy > Classifier.train(pairs).evaluate(test).accuracy - 0.04
    assert fmean(model.best_many(text for text, _ in test)[1]) == pytest.approx(accuracy, abs=0.06)


def test_a_text_that_comes_again_takes_its_new_label(tickets):
    texts, labels = tickets(60)
    model = Classifier.train(texts + ["odd one"] * 3, labels + ["billing"] * 3)
    model.learn("Odd one", "delivery")
    model.learn("odd  one", "login")
    model.learn_many(texts, labels)

    assert model.classify("odd one") == "login" and model.info()["examples"] == 61


def test_dropping_the_examples_changes_no_answer(model, tickets, saved):
    texts = tickets(50, seed=2)[0]
    before, size = model.top_many(texts, 3), len(saved(model))
    model.drop_examples()

    assert model.top_many(texts, 3) == before and len(saved(model)) < size
    model.learn_many(*tickets(30))
    model.learn("one more", "login")
    assert model.info()["kept_examples"] == 0


def test_a_model_that_kept_no_examples_keeps_its_labels_too(model, tickets):
    model.drop_examples()
    topics = {word: f"{word} {word}s {word}ed" for word in JOBS["jobs"].split()}
    model.learn_many(*tickets(1200, topics=topics))

    assert model.evaluate(*tickets(300, seed=1)).accuracy > 0.95
    assert model.evaluate(*tickets(300, seed=1, topics=topics)).accuracy > 0.95


@pytest.mark.parametrize("singly", [False, True])
def test_later_near_copies_do_not_flatter_the_score(singly):
    random = Random(0)
    words = ["".join(random.choices("abcdefghij", k=5)) for _ in range(900)]
    pairs = [(" ".join(random.sample(words, 9)), random.randrange(2)) for _ in range(200)]
    copies = [(f"{text} thanks", label) for text, label in pairs]
    model = Classifier.train(pairs)
    if singly:
        for copy in copies:
            model.learn(*copy)
    else:
        model.learn_many(copies)

    assert model.held_out.accuracy < 0.62
