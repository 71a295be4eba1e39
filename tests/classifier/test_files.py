import json
import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from random import Random

import pytest

from perceptext import Classifier, ModelFileError
from perceptext.engine import modelfile


def repacked(data, change):
    """Change a file's contents, and give it a valid checksum."""
    arrays = dict(modelfile.ModelFile(data, "model")._arrays)
    settings = json.loads(arrays.pop("perceptext").tobytes())
    change(settings, arrays)
    return modelfile.ModelFile(modelfile.pack("classifier", settings, arrays), "model")


def test_a_loaded_model_predicts_exactly_as_the_one_in_memory(tickets, tmp_path):
    model = Classifier.train(*tickets(300, noise=0.2))
    model.save(tmp_path / "model")
    loaded, texts = Classifier.load(tmp_path / "model"), tickets(100, seed=1)[0]

    assert loaded.top_many(texts, 3) == model.top_many(texts, 3)
    assert loaded.info() == model.info()


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_model_loads_through_a_link(model, tmp_path, link):
    model.save(tmp_path / "model")
    (tmp_path / "model").chmod(0o444)
    link(tmp_path / "model", tmp_path / "link")

    assert Classifier.load(tmp_path / "link").classify("parcel") == "delivery"


def test_a_model_goes_to_a_worker_process(model):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(model.probabilities, "refund").result() == model.probabilities("refund")


def test_a_file_holds_no_text_but_the_strongest_words(tickets, saved):
    texts, labels = tickets(300)
    texts[0] += " my pin is hunter2"

    assert b"hunter2" not in saved(Classifier.train(texts, labels))


def test_a_cut_flipped_or_pickled_file_is_refused(model, saved, tmp_path):
    data = saved(model)
    for damaged in data[:-1], data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], pickle.dumps(model):
        (tmp_path / "bad").write_bytes(damaged)
        with pytest.raises(ModelFileError):
            Classifier.load(tmp_path / "bad")


@pytest.mark.parametrize(
    "fault",
    [
        {"labels": ["a"]},
        {"labels": ["a", "a", "b"]},
        {"labels": ["a", "", "b"]},
        {"labels": ["a", None, "b"]},
        {"labels": list(range(9))},
        {"sharpness": float("nan")},
        {"bend": -1.0},
        {"middle": 0.5},
        {"tilts": [0.0] * 4},
        {"sizes": [1]},
        {"kept": {"settled": 10**6, "whole": True}},
        {"examples": -5},
        {"schema": {"fragments": True}},
        {"text columns": [1]},
        {"strongest": [[], []]},
        {"strongest": [[["a", -1]], [], []]},
        {"strongest": [["a"], [], []]},
    ],
)
def test_a_bad_setting_is_refused_despite_a_valid_checksum(model, saved, fault):
    stored = repacked(saved(model), lambda settings, _: settings.update(fault))

    with pytest.raises(ModelFileError, match="damaged"):
        Classifier.from_file(stored)


def test_scrambled_arrays_are_refused_or_still_give_probabilities(model, saved):
    data, random, loaded = saved(model), Random(0), 0

    def scramble(_, arrays):
        name = random.choice(sorted(arrays))
        cells = arrays[name].cast("B")
        for _ in range(random.choice([1, 50])):
            cells[random.randrange(len(cells))] = random.choice([0, 1, 127, 128, 255])
        if random.random() < 0.2:
            arrays[name] = arrays[name][:-1]

    for _ in range(300):
        with suppress(ModelFileError):
            broken = Classifier.from_file(repacked(data, scramble))
            assert sum(broken.probabilities("my parcel, my refund").values()) == pytest.approx(1)
            broken.learn("my new parcel", "other")
            loaded += 1
    assert 0 < loaded < 300
