import json
import pickle
from random import Random

import pytest

from perceptext import Classifier, Tagger
from perceptext.classifier import task
from perceptext.engine import modelfile

COPIES = {
    "none": lambda text, _: [text],
    "exact": lambda text, _: [text, text],
    "replies": lambda text, _: [text, f"RE: {text}"],
    "numbers": lambda text, draw: [f"{text} (ticket #{draw(10**6)})" for _ in range(3)],
    "case and stops": lambda text, _: [text, f"{text.upper()}!"],
    "signatures": lambda text, _: [text, f"{text}. Kind regards, sent from my telephone, the team"],
    "names": lambda text, draw: [f"Hi {words(1, draw)}, {text} {words(2, draw)}" for _ in range(3)],
    "long replies": lambda text, draw: [text, f"{words(100, draw)}\n> {text}"],
    "long texts": lambda text, draw: [
        (whole := f"{text} {words(200, draw)}"),
        f"{words(150, draw)}\n> {whole}",
    ],
}


def words(count, draw):
    return " ".join("".join(chr(97 + draw(26)) for _ in range(5)) for _ in range(count))


def within(score, accuracy):
    low, high = score.interval
    return low <= accuracy <= high


@pytest.mark.parametrize("block_weight", [task.BLOCK_WEIGHT, 60_000])
@pytest.mark.parametrize("kind", COPIES)
def test_copies_do_not_flatter_a_classifier(texts, monkeypatch, kind, block_weight):
    monkeypatch.setattr(task, "BLOCK_WEIGHT", block_weight)
    draw = Random(0).randrange
    data, fresh = (
        [(copy, label) for text, label in texts(600, seed) for copy in COPIES[kind](text, draw)]
        for seed in (0, 1)
    )

    model = Classifier.train(data)

    assert within(model.held_out, model.evaluate(fresh).accuracy)
    assert model.held_out.interval[1] < 0.85


def test_a_file_that_is_given_twice_does_not_flatter_a_tagger(sentences):
    tagger = Tagger.train(sentences(1500) * 2)

    assert within(tagger.held_out, tagger.evaluate(sentences(2000, seed=1)).accuracy)


@pytest.mark.parametrize("copies", [30, 200])
def test_a_few_notices_under_many_numbers_give_no_score(texts, copies):
    notices = [(f"{text} {number}", label) for text, label in texts(4) for number in range(copies)]

    assert Classifier.train(notices).held_out is None


def test_what_all_texts_share_does_not_make_them_copies(texts):
    footer = " ".join(text for text, _ in texts(6, seed=2))
    model = Classifier.train((f"{text} {footer}", label) for text, label in texts(500))

    assert model.held_out.count == 500


@pytest.mark.parametrize("copies", [1, 3])
def test_one_example_of_each_label_gives_a_model_and_no_score(texts, copies):
    examples = [(text, number) for number, (text, _) in enumerate(texts(200))]
    model = Classifier.train(examples * copies)

    assert model.held_out is None and model.evaluate(examples).accuracy == 1


@pytest.mark.parametrize("kind", ["classifier", "tagger", "chunker"])
def test_the_score_is_saved_as_numbers_alone(texts, sentences, tmp_path, kind):
    if kind == "classifier":
        model = Classifier.train(texts(500))
    else:
        prefix = "B-" * (kind == "chunker")
        model = Tagger.train(
            [(word, prefix + tag) for word, tag in each] for each in sentences(1200)
        )
    model.save(tmp_path / "m")
    trained, loaded = model.held_out, type(model).load(tmp_path / "m").held_out
    saved = json.dumps(list(modelfile.load(tmp_path / "m").setting("held out", dict).values()))
    data = (tmp_path / "m").read_bytes() + pickle.dumps(model)

    assert trained.mistakes and not loaded.mistakes
    assert (loaded.confusion, loaded.spans) == (trained.confusion, trained.spans)
    assert loaded.interval == trained.interval
    assert loaded.calibration_error == pytest.approx(trained.calibration_error, abs=1e-5)
    assert set(saved) <= set("[], .0123456789")
    assert not any(mistake.text[:13].encode() in data for mistake in trained.mistakes)


@pytest.mark.parametrize("dropped", [False, True])
def test_further_training_saves_no_stale_score(texts, dropped):
    model = Classifier.train(texts(500))
    assert model.info()["held_out"]["count"] == 500
    if dropped:
        model.drop_examples()

    model.learn_many(texts(50, seed=1))
    saved = pickle.loads(pickle.dumps(model)).held_out

    assert saved is None if dropped else saved.count == model.held_out.count == 550


def test_a_file_that_is_given_twice_still_teaches_a_tagger_about_new_words():
    chooser = Random(0)

    def sentence():
        tag = chooser.choice("XY")
        stem = "".join(chooser.choices("bcdfghklmnp", k=6))
        return [(stem + "ae"[(tag == "X") == (chooser.random() < 0.9)], tag)]

    data, test = [sentence() for _ in range(900)], [sentence() for _ in range(2000)]

    assert Tagger.train(data * 2).evaluate(test).accuracy > 0.8
