import pickle
from random import Random

import pytest

from perceptext import Classifier, DataError, ModelFileError, MultiLabelClassifier


@pytest.fixture(scope="module")
def trained(tagged_tickets):
    return pickle.dumps(MultiLabelClassifier.train(*tagged_tickets(600)))


@pytest.fixture
def model(trained):
    return pickle.loads(trained)


def test_a_text_gets_all_its_labels_or_none(model, tagged_tickets):
    assert sorted(model.classify("refund the invoice, the courier lost my parcel")) == [
        "billing",
        "delivery",
    ]
    assert model.classify("hello again, thanks") == []
    assert model.evaluate(*tagged_tickets(300, seed=1)).micro_f1 > 0.97


def test_where_every_example_had_a_label_every_text_gets_one(tickets):
    texts, labels = tickets(90)
    model = MultiLabelClassifier.train(texts, [[label] for label in labels])

    assert len(model.classify("qwxz")) == 1 and model.classify("qwxz", threshold=0.5) == []


def test_every_way_of_asking_agrees(model, tagged_tickets):
    texts = tagged_tickets(5000, seed=2)[0]
    lists, chances = model.best_many(texts, threads=2)

    assert lists == model.classify_many(texts) == list(map(model.classify, texts))
    for text, labels, some in list(zip(texts, lists, chances, strict=True))[:100]:
        given = [pair for pair in model.top(text, 3) if pair[1] >= model.threshold]
        assert given == list(zip(labels, some, strict=True))
        assert model.probabilities(text) == dict(model.top(text, 3))
    assert len(model.classify("a", threshold=0)) == 3 and not model.classify("refund", threshold=1)


def test_scores_equal_those_of_scikit_learn(model, tagged_tickets):
    metrics = pytest.importorskip("sklearn.metrics")
    texts, lists = tagged_tickets(300, seed=1)
    lists[::4] = [["login"]] * 75
    true, given = (
        [[label in each for label in model.labels] for each in side]
        for side in (lists, model.classify_many(texts))
    )
    result = model.evaluate(texts, lists)

    assert result.accuracy == pytest.approx(metrics.accuracy_score(true, given))
    assert result.micro_f1 == pytest.approx(metrics.f1_score(true, given, average="micro"))
    assert result.macro_f1 == pytest.approx(metrics.f1_score(true, given, average="macro"))
    assert b"Micro F1" in result.report() and "Micro F1" in str(result)


def test_its_file_keeps_its_score_and_its_kind(model, tmp_path):
    model.save(tmp_path / "m")

    assert MultiLabelClassifier.load(tmp_path / "m").held_out.micro_f1 > 0.95
    with pytest.raises(ModelFileError, match="multi-label"):
        Classifier.load(tmp_path / "m")


def test_it_goes_on_learning(model, tagged_tickets):
    model.learn("any vacancy? and my refund?", ["jobs", "billing"])
    assert sorted(model.classify("any vacancy? and my refund?")) == ["billing", "jobs"]

    model.learn_many([(f"a vacancy in team {n}", ["jobs"]) for n in "abcdefgh"])
    assert model.classify("a vacancy") == ["jobs"]
    assert model.evaluate(*tagged_tickets(300, seed=1)).micro_f1 > 0.97


def test_any_label_can_be_explained(model):
    why = model.explain("Refund my Parcel", "delivery")

    assert (why.label, why.runner_up, why.reasons[0].feature) == ("delivery", None, "Parcel")


def test_cross_validation_finds_a_wrong_list(tagged_tickets):
    texts, lists = tagged_tickets(200)
    texts[7], lists[7] = "refund the overdue invoice", ["login"]

    assert MultiLabelClassifier.cross_validate(texts, lists).mistakes[0].number == 7


@pytest.mark.parametrize(
    "lists", [["a", "b"], [["a"], None], [["a"], [None]], [[], []], [[0, 1, 0], [1, 0, 0]]]
)
def test_what_is_no_list_of_labels_is_refused(lists):
    with pytest.raises((DataError, TypeError), match="label"):
        MultiLabelClassifier.train(["x", "y"], lists)


@pytest.mark.parametrize("kind", [Classifier, MultiLabelClassifier])
def test_a_thousand_labels_keep_their_own_words(kind, tmp_path):
    random = Random(0)
    words = ["".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(2100)]

    def examples(times):
        for label in [*range(1000)] * times:
            text = " ".join([*words[2 * label : 2 * label + 2], *random.sample(words[2000:], 4)])
            yield text, label if kind is Classifier else [label]

    model, test = kind.train(examples(3)), list(examples(1))
    model.learn("something new", "new" if kind is Classifier else ["new"])
    model.save(tmp_path / "m")

    assert kind.load(tmp_path / "m").top_many(text for text, _ in test) == model.top_many(
        text for text, _ in test
    )
    assert model.evaluate(test).micro_f1 > 0.98 and model.top("something new")[0][0] == "new"


def test_the_threshold_for_a_precision_gives_it(model, tagged_tickets):
    texts, lists = tagged_tickets(300, seed=1)
    given = model.classify_many(texts, model.threshold_for(0.95))
    rights = [label in true for true, each in zip(lists, given, strict=True) for label in each]

    assert sum(rights) > 0.93 * len(rights)


def test_a_text_can_be_taught_to_have_no_label(tickets):
    texts, labels = tickets(30)
    model = MultiLabelClassifier.train(texts, [[label] for label in labels])
    model.learn("just saying hello", [])

    assert model.classify("just saying hello") == []
