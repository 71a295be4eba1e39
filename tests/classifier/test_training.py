import pickle
from itertools import count, tee

import pytest

from perceptext import Classifier, DataError, ModelFileError
from perceptext.classifier import statistics, task
from perceptext.classifier.features import Schema
from perceptext.engine.modelfile import MAX_LABELS
from perceptext.engine.random import Random


def by_label(texts, labels):
    return zip(*sorted(zip(texts, labels, strict=True), key=lambda pair: pair[1]), strict=True)


def test_two_examples_are_enough():
    model = Classifier.train(["great film", "awful film"], ["good", "bad"])

    assert model.classify_many(["great", "so awful"]) == ["good", "bad"]
    assert model.held_out is None


def test_the_same_seed_gives_the_same_bytes(tickets, saved):
    first, again, other = (saved(Classifier.train(*tickets(300), seed=s)) for s in (1, 1, 2))

    assert first == again != other


def test_the_model_has_also_learned_what_was_held_back():
    random = Random(0)
    texts = [f"{random.bits():x}" for _ in range(600)]
    labels = [random.below(2) for _ in texts]
    model = Classifier.train(texts, labels)

    assert model.held_out.count > 50 and model.held_out.accuracy < 0.7
    assert model.classify_many(texts) == labels


def test_many_copies_of_a_few_texts_train_well():
    texts = [f"{word} please" for word in ("yes", "no", "sure", "never", "fine", "stop")]
    model = Classifier.train(texts * 100, [True, False] * 300)
    labels, chances = model.best_many(texts)

    assert labels == [True, False] * 3 and min(chances) > 0.8


def test_a_rare_label_is_found_in_a_sorted_corpus(tickets):
    texts, labels = by_label(*tickets(3000))
    rare = ["my lawyer will sue", "the court case is today", "please talk with my lawyer"]
    model = Classifier.train([*rare, *texts], ["legal"] * 3 + list(labels))

    assert model.classify("why is the lawyer in court") == "legal"
    assert model.evaluate(*tickets(300, seed=1)).accuracy > 0.98


@pytest.mark.parametrize("first", [0x430, 0x4E00, 0xAC00, 0xE01, 0x61])
@pytest.mark.parametrize("space", [" ", ""])
def test_any_script_trains_with_or_without_spaces(tickets, first, space):
    script = {ord(" "): space} | {0x61 + at: first + at for at in range(26)}

    def written(texts, labels):
        return [text.translate(script) for text in texts], labels

    model = Classifier.train(*written(*tickets(300)))

    assert model.evaluate(*written(*tickets(300, seed=1))).accuracy > 0.97


def test_long_texts_train(tickets):
    texts, labels = tickets(150)
    model = Classifier.train([f"{text}. " * 30 for text in texts], labels)

    assert model.evaluate(*tickets(300, seed=1)).accuracy > 0.95


def test_texts_whose_words_share_fragments_do_not_upset_training(tickets):
    texts, labels = tickets(600)
    for at in range(0, 600, 10):
        texts[at] = "=" * 300 + " ".join(f"abcdefgh{n}" for n in range(at, at + 200))

    assert Classifier.train(texts, labels).evaluate(*tickets(300, seed=1)).accuracy > 0.97


def test_a_sorted_stream_larger_than_memory_trains_as_well(tickets, monkeypatch):
    texts, labels = by_label(*tickets(4000, noise=0.1))
    texts = [f"{text} id{number}" for number, text in enumerate(texts)]
    test = tickets(1000, seed=1)
    in_memory = Classifier.train(texts, labels).evaluate(*test).accuracy
    monkeypatch.setattr(task, "BLOCK_WEIGHT", 200_000)
    monkeypatch.setattr(statistics, "MOST_COUNTS", 8000)
    left, right = tee(zip(texts, labels, strict=True))
    streamed = Classifier.train((text for text, _ in left), (label for _, label in right))

    assert streamed.evaluate(*test).accuracy > in_memory - 0.02


def test_statistics_stay_small_on_an_endless_vocabulary(monkeypatch):
    monkeypatch.setattr(statistics, "MOST_COUNTS", 5000)
    counted = statistics.Statistics(Schema.current(False))
    for start in range(0, 50_000, 500):
        counted.add([(f"w{n} common", (n % 7,), 1.0) for n in range(start, start + 500)])

    assert len(pickle.dumps(counted)) < 20 * 5000


@pytest.mark.parametrize("block_weight", [task.BLOCK_WEIGHT, 50_000])
def test_resuming_from_a_checkpoint_equals_an_unbroken_run(
    tickets, saved, tmp_path, monkeypatch, block_weight
):
    def interrupt(done):
        if done > 0.4:
            raise KeyboardInterrupt

    monkeypatch.setattr(task, "BLOCK_WEIGHT", block_weight)
    data, path, steps, all_steps = tickets(600, noise=0.2), tmp_path / "checkpoint", [], []
    with pytest.raises(KeyboardInterrupt):
        Classifier.train(*data, checkpoint=path, progress=interrupt)
    resumed = Classifier.train(*data, checkpoint=path, progress=steps.append)

    assert saved(resumed) == saved(Classifier.train(*data, progress=all_steps.append))
    assert len(steps) < len(all_steps) and steps[-1] == 1
    with pytest.raises(ModelFileError, match="other data"):
        Classifier.train(*tickets(601), checkpoint=path)


def test_hundreds_of_labels_train():
    texts = [f"{greeting} item{n}x" for n in range(300) for greeting in ("hello", "hi", "about")]
    model = Classifier.train(texts, [n for n in range(300) for _ in range(3)])

    assert model.classify_many(f"item{n}x" for n in range(300)) == list(range(300))


def test_too_many_labels_are_refused_without_reading_on():
    with pytest.raises(DataError, match=f"more than {MAX_LABELS:,} different labels"):
        Classifier.train(map(str, count()), count())
