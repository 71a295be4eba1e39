import pytest

from perceptext import Classifier, DataError


def test_a_weight_of_zero_leaves_an_example_out(tickets, saved):
    texts, labels = tickets(60)
    weighted = Classifier.train([*texts, "junk"], [*labels, "junk"], weights=[1] * 60 + [0])

    assert saved(weighted) == saved(Classifier.train(texts, labels))


@pytest.mark.parametrize("heavy", ["billing", "login"])
def test_the_heavier_of_two_that_disagree_wins(tickets, heavy):
    texts, labels = tickets(90)
    weights = [1] * 90 + [10 if label == heavy else 1 for label in ("billing", "login")]
    model = Classifier.train(
        [*texts, *["odd one"] * 2], [*labels, "billing", "login"], weights=weights
    )

    assert model.classify("odd one") == heavy


@pytest.mark.parametrize("way", ["balanced", "weights", "copies"])
def test_a_rare_label_can_be_given_more_say(tickets, way):
    topics = {"rare": "refund parcel invoice late", "common": "refund parcel courier lost"}
    pairs = list(zip(*tickets(1000, topics=topics), strict=True))
    rare, common = pairs[:20:2], pairs[1::2]
    model = {
        "balanced": lambda: Classifier.train(rare + common, balanced=True),
        "weights": lambda: Classifier.train(rare + common, weights=[50] * 10 + [1] * 500),
        "copies": lambda: Classifier.train(rare * 50 + common),
    }[way]()
    plain = Classifier.train(rare + common)
    chances = [each.probabilities("please refund my parcel")["rare"] for each in (model, plain)]

    assert chances[0] > 3 * chances[1]
    model.learn("refund invoice", "common")
    assert model.classify("refund invoice") == "common"


@pytest.mark.parametrize("weights", [[1], [1, 1, 1], [1, -1], [1, float("nan")], [1, "2"], [0, 0]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(DataError):
        Classifier.train(["a", "b"], [0, 1], weights=weights)


def test_one_huge_weight_does_not_drown_the_others(tickets):
    model = Classifier.train(*tickets(300), weights=[1e9] + [1] * 299)

    assert model.evaluate(*tickets(300, seed=1)).accuracy > 0.98
