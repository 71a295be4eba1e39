from random import Random
from statistics import fmean

import pytest

from perceptext import Classifier, DataError


def gap(model, texts, labels):
    """Return the mean probability less the accuracy."""
    return fmean(model.best_many(texts)[1]) - model.evaluate(texts, labels).accuracy


def test_wrong_labels_come_first_by_their_position(tickets):
    texts, labels = tickets(300)
    planted = Random(0).sample(range(300), 12)
    for at in planted:
        labels[at] = "login" if labels[at] != "login" else "billing"

    result = Classifier.cross_validate(texts, labels)

    assert result.count == 300 and result.interval[0] < 0.96 < result.interval[1]
    assert {mistake.number for mistake in result.mistakes[:12]} == set(planted)
    assert all((x.text, x.truth) == (texts[x.number], labels[x.number]) for x in result.mistakes)
    assert b"Rows to check" in result.report()


def test_copies_do_not_flatter_cross_validation(tickets):
    texts, labels = tickets(90, noise=1.0)
    result = Classifier.cross_validate([f"{x} {n}" for n in range(4) for x in texts], labels * 4)

    assert result.count == 360 and result.accuracy < 0.5
    assert result.interval[1] - result.interval[0] > 0.15


@pytest.mark.parametrize(
    ("texts", "options"),
    [([], {}), (["same", "same"], {}), (["a", "b"], {"folds": 1}), (["a", "b"], {"folds": 0.5})],
)
def test_what_cannot_be_cross_validated_is_refused(texts, options):
    with pytest.raises(DataError):
        Classifier.cross_validate(texts, range(len(texts)), **options)


@pytest.mark.parametrize("count", [50, 99, 100])
def test_small_data_has_a_score_and_true_probabilities(tickets, count):
    model = Classifier.train(*tickets(count))

    assert model.held_out.count > 0.9 * count
    assert abs(gap(model, *tickets(500, seed=1))) < 0.06


def test_a_precision_can_be_asked_for(tickets):
    def mixed(count, seed):
        """A third of the texts have no telling word."""
        texts, labels = tickets(count, seed)
        vague = [" ".join(word for word in text.split() if len(word) < 5) for text in texts]
        return [vague[at] if at % 9 < 3 else texts[at] for at in range(count)], labels

    model = Classifier.train(*mixed(900, 0))
    texts, labels = mixed(3000, 1)
    answers = model.classify_many(texts, model.threshold_for(0.95))
    rights = [a == b for a, b in zip(answers, labels, strict=True) if a != "unsure"]

    assert fmean(rights) > 0.93 and 0.6 < len(rights) / 3000 < 0.9
    with pytest.raises(DataError, match="at most 9"):
        model.threshold_for(0.9999)


def test_coverage_is_what_a_threshold_gives(model, tickets):
    texts, labels = tickets(400, seed=3, noise=0.2)
    result = model.evaluate(texts, labels)
    for label in None, "login":
        for step in result.coverage(label)[::9]:
            pairs = zip(model.classify_many(texts, step.threshold), labels, strict=True)
            rights = [a == b for a, b in pairs if a != "unsure" and label in (None, a)]

            assert (step.answered, step.right) == (len(rights), sum(rights))


def test_a_text_of_another_label_gets_no_high_probability(model, tickets):
    others = tickets(200, topics={"jobs": "vacancy interview salary hiring applicant career"})[0]

    assert max(model.best_many(others)[1]) < 0.9
