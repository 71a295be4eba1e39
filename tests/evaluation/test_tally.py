import json
import pickle
import random

import numpy as np
import pytest

from perceptext import DataError
from perceptext.evaluation.tally import KEPT_MISTAKES, MOST_LABELS, Tally


def evaluate(truths, guesses, confidences=None, items=None, explain=None):
    tally = Tally()
    tally.add(truths, guesses, [0.5] * len(truths) if confidences is None else confidences, items)
    return tally.result(explain)


def evaluate_tags(*pairs):
    tally = Tally()
    for truths, guesses in pairs:
        sentences = [[("word", tag) for tag in part.split()] for part in truths.split("|")]
        truths, guesses = truths.replace("|", "").split(), guesses.replace("|", "").split()
        tally.add_sentences(truths, guesses, [0.5] * len(truths), sentences)
    return tally.result()


def random_guesses(count, labels):
    rng = random.Random(0)
    truths = [rng.randrange(labels) for _ in range(count)]
    guesses = [truth if rng.random() < 0.7 else rng.randrange(labels + 2) for truth in truths]
    return truths, guesses, [round(rng.random(), 2) for _ in truths]


def test_scores_match_a_worked_example():
    result = evaluate("aaabc", "aabbd")

    assert (result.count, result.accuracy, result.span_f1) == (5, 0.6, None)
    assert result.labels["a"].to_dict() == {
        "precision": 1,
        "recall": 2 / 3,
        "f1": 0.8,
        "support": 3,
    }
    assert result.macro_f1 == pytest.approx((0.8 + 2 / 3 + 0 + 0) / 4)
    assert result.confusion == {("a", "a"): 2, ("a", "b"): 1, ("b", "b"): 1, ("c", "d"): 1}


def test_scores_equal_those_of_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics")
    truths, guesses, confidences = random_guesses(2000, 100)

    result = evaluate(truths, guesses, confidences)

    expected = metrics.precision_recall_fscore_support(truths, guesses, zero_division=0)
    found = [list(scores.to_dict().values()) for scores in result.labels.values()]
    assert np.allclose(found, np.transpose(expected))
    assert result.macro_f1 == pytest.approx(metrics.f1_score(truths, guesses, average="macro"))


def test_calibration_error_weighs_each_bin_by_its_size():
    result = evaluate("aaaa", "abab", [1.0, 0.9, 0.95, 0.2])

    assert result.calibration_error == pytest.approx(0.75 * (0.95 - 2 / 3) + 0.25 * 0.2)


def test_the_most_confident_mistakes_are_kept_the_earlier_first():
    truths, guesses, confidences = random_guesses(3000, 5)
    wrong = [n for n in range(3000) if truths[n] != guesses[n]]

    result = evaluate(truths, guesses, confidences, [f"text {n}" for n in range(3000)])

    worst = sorted(wrong, key=lambda n: -confidences[n])[:KEPT_MISTAKES]
    assert [(m.number, m.text) for m in result.mistakes] == [(n, f"text {n}") for n in worst]


def test_batches_add_up_to_the_whole():
    columns = random_guesses(1000, 7)
    tally = Tally()

    for start in range(0, 1000, 37):
        tally.add(*(column[start : start + 37] for column in columns))

    assert tally.result().to_dict() == evaluate(*columns).to_dict()


@pytest.mark.parametrize("labels", [["b", "é"], [2, 10], [False, True], [1, "1"]])
def test_labels_keep_their_types_in_json(labels):
    found = json.loads(json.dumps(evaluate(labels, labels[::-1]).to_dict()))

    assert repr([record["label"] for record in found["labels"]]) == repr(labels)
    assert found["accuracy"] == 0


def test_numpy_arrays_give_plain_json():
    result = evaluate(np.array([1, 2]), np.array([1, 1]), np.array([1, 0.5], dtype="float32"))

    assert json.loads(json.dumps(result.to_dict()))["mistakes"][0]["truth"] == 2


def test_a_span_is_right_only_with_both_ends_and_its_label():
    result = evaluate_tags(("B-A I-A O B-B B-A", "B-A O O B-B B-B"), ("O B-A", "O I-A"))

    assert result.spans == {"A": (1, 2, 3), "B": (1, 2, 1)}
    assert result.span_f1 == 0.5


def spans(tags):
    """Read `(label, start, stop)` as conlleval does: a stray I- tag begins a span."""
    found = []
    for at, tag in enumerate(tags):
        if tag[0] == "I" and at and tags[at - 1][2:] == tag[2:]:
            found[-1][2] += 1
        elif tag != "O":
            found.append([tag[2:], at, at + 1])
    return found


def test_span_counts_equal_those_of_the_spans_themselves():
    rng = random.Random(0)
    tags = ["O"] * 8 + ["B-0", "I-0"] * 8 + [f"{edge}-{n}" for edge in "BI" for n in range(20)]
    truths = [rng.choices(tags, k=rng.randrange(1, 9)) for _ in range(500)]
    guesses = [[tag if rng.random() < 0.8 else rng.choice(tags) for tag in row] for row in truths]
    true, guessed = (
        {(*span, n) for n, row in enumerate(rows) for span in spans(row)}
        for rows in (truths, guesses)
    )

    result = evaluate_tags([" | ".join(map(" ".join, rows)) for rows in (truths, guesses)])

    assert result.spans == {
        label: tuple(
            sum(span[0] == label for span in found) for found in (true & guessed, guessed, true)
        )
        for label in map(str, range(20))
    }


def test_a_span_never_crosses_sentences():
    assert evaluate_tags(("B-A | I-A", "B-A | I-A")).spans == {"A": (2, 2, 2)}


def test_there_is_no_span_score_unless_every_tag_is_bio():
    assert evaluate_tags(("B-A", "B-A"), ("NOUN", "NOUN")).span_f1 is None
    assert evaluate(["B-A"], ["B-A"]).span_f1 is None


def test_a_tagging_mistake_points_at_its_word():
    sentences = [["Go"], [], [("Time", "x"), ("flies", "x")]]
    tally = Tally()
    tally.add_sentences(["V", "N", "V"], ["V", "N", "N"], [1, 1, 1], sentences)

    (mistake,) = tally.result().mistakes

    assert mistake.item == (sentences[2], 1)
    assert (mistake.text, mistake.focus) == ("Time flies", (5, 10))


def test_the_table_has_a_line_for_each_label_whatever_it_holds():
    assert str(evaluate(["a", "b\n\x1b"], ["a", "a"])).splitlines() == [
        "Precision   Recall       F1    Support  Label",
        "   50.00%  100.00%   66.67%          1  a",
        "    0.00%    0.00%    0.00%          1  'b\\n\\x1b'",
        "",
        "Accuracy            50.00%  (1 of 2)",
        "Macro F1            33.33%",
        "Calibration error    0.00%",
        "The true accuracy is likely from 9.5% to 90.5%.",
    ]


def test_an_evaluation_pickles_without_its_model():
    result = evaluate("ab", "aa", explain=lambda item: None)

    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (([], [], []), "nothing to evaluate"),
        (("ab", "a", [1, 1]), "2 labels, 1 guesses"),
        (("a", "a", [float("nan")]), "between 0 and 1"),
        ((range(MOST_LABELS + 1), [0] * (MOST_LABELS + 1)), "right column"),
    ],
)
def test_bad_input_is_refused_with_its_cause(columns, message):
    with pytest.raises(DataError, match=message):
        evaluate(*columns)


def test_the_interval_is_wilsons():
    tally = Tally()
    tally.add([1] * 100, [1] * 90 + [2] * 10, [0.9] * 100)

    assert tally.result().interval == pytest.approx((0.8256, 0.9448), abs=1e-4)


def test_mistakes_that_come_a_sentence_at_a_time_widen_the_interval():
    tally = Tally()
    tally.add_sentences(["A"] * 1000, ["A"] * 900 + ["B"] * 100, [0.9] * 1000, [["w"] * 10] * 100)

    assert tally.result().interval == pytest.approx((0.8256, 0.9448), abs=1e-4)
