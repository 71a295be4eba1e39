"""Damage model files behind a valid checksum: each must be refused, or work without a crash."""

import json
import tempfile
from array import array
from pathlib import Path

import pytest

from perceptext import (
    Annotator,
    AveragedPerceptron,
    Classifier,
    MultiLabelClassifier,
    PerceptextError,
    Perceptron,
    Tagger,
)
from perceptext.engine import modelfile

ODD_VALUES = [None, True, -1, 0, 1, 7, 2**31, 2**70, 0.5, 1e308, float("nan"), "", "\ud800", [], {}]
TEXT = "The dog didn't win 2 free cats. Blorf!"
WORDS = [("The", "DT"), ("dog", "NN"), ("blorf", "NN")]


def tagger():
    known = {"clusters": {"dog": "011"}, "lexicon": {"cats": "pet"}}
    sentence = [("The", "DET"), ("dog", "NOUN"), ("win", "VERB")]
    return Tagger.train([sentence], **known).with_lexicon({"free": "VERB"})


def use_tagger(model):
    model.info()
    if model.columns:
        model.explain(WORDS)
    else:
        model.explain(TEXT)
    model.learn([[("cats", *["NN"] * model.columns, "B-X")]])
    model.tag(WORDS if model.columns else TEXT.split(), confidence=True)


def chunker():
    sentence = [("The", "DT", "B-NP"), ("dog", "NN", "I-NP"), ("ran", "VB", "O")]
    return Tagger.train([sentence]).with_lexicon({"blorf": "I-NP"})


def annotator():
    lines = ["1-2 Du _ _ _ _", "1 De de ADP P _", "2 le le DET D A=1|B=2", "3 cats cat NOUN N A=2"]
    lines += ["", "1 du du DET D A=1", "2 dogs dog NOUN M A=1", "3 2.5 2.5 NOUN N _", "", ""]
    text = "\n".join(line and f"{line} 0 dep _ _".replace(" ", "\t") for line in lines)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "train.conllu").write_text(text)
        return Annotator.train(Path(folder, "train.conllu"))


def use_annotator(model):
    model.info()
    model.annotate(f"Du cats du {TEXT}")
    model.to_conllu(f"du dogs {TEXT}")
    model.annotate_words([["", "Du", "s"]])


def use_classifier(model):
    model.info()
    model.explain(TEXT)
    model.learn(TEXT, "new")
    model.top_many([TEXT, ""], 2)
    model.learn_many(["free dog"], ["other"])


def use_several(model):
    model.explain(TEXT)
    model.learn(TEXT, ["new"])
    model.best_many([TEXT, ""])
    model.learn_many(["free dog"], [["other"]])


def averaged():
    model = AveragedPerceptron()
    model.update("a", "b", {"f": 1, ("g", 2): 1})
    return model


def use_averaged(model):
    repr(model)
    model.train([({"f": 1, "h": 1}, "c")])


KINDS = {
    "tagger": (tagger, use_tagger),
    "annotator": (annotator, use_annotator),
    "chunker": (chunker, use_tagger),
    "classifier": (
        lambda: Classifier.train(
            (f"{word} {n:x}", word) for n in range(40) for word in TEXT.split()[:3]
        ),
        use_classifier,
    ),
    "several": (
        lambda: MultiLabelClassifier.train((f"{n:x} w{n % 9}", [n, n % 9]) for n in range(260)),
        use_several,
    ),
    "averaged": (averaged, use_averaged),
    "binary": (lambda: Perceptron([1, 2]), lambda model: model.observe([1, 1], -1)),
}


def damaged(stored, chooser):
    settings = json.loads(json.dumps(stored._settings))
    arrays = {name: array(view.format, view) for name, view in stored._arrays.items()}
    del arrays["perceptext"]
    for _ in range(chooser.choice([1, 1, 2, 4])):
        inner = [value for value in settings.values() if isinstance(value, dict) and value]
        place = chooser.choice([settings, settings, *inner])
        values, name = chooser.choice(list(arrays.values())), chooser.choice(list(place))
        raw = memoryview(values).cast("B")
        move = chooser.randrange(8)
        if move < 4 and raw:
            for _ in range(chooser.choice([1, 8, 200])):
                raw[chooser.randrange(len(raw))] = chooser.choice(
                    [0, 255, 127, 128, chooser.randrange(256)]
                )
        raw.release()
        if move == 4:
            values[chooser.randint(0, len(values)) :] = values[: chooser.randrange(3)]
        elif move == 5:
            place[name] = chooser.choice(ODD_VALUES)
        elif move > 5 and isinstance(place[name], list):
            at = chooser.randint(0, len(place[name]))
            others = [*ODD_VALUES, "I-NP", "I-Z", ["x"], "hint@2 last_tag", "column@-1", "word@9"]
            place[name] = list(place[name])
            place[name][at : at + chooser.randrange(2)] = chooser.sample(
                others, chooser.randrange(2)
            )
    return modelfile.pack(stored.kind, settings, arrays)


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_model_is_refused_or_works(rounds, kind, tmp_path):
    make, use = KINDS[kind]
    model, path = make(), tmp_path / "model"
    model.save(path)
    stored, outcomes = modelfile.load(path), []
    for choose in rounds(150):
        path.write_bytes(damaged(stored, choose))
        try:
            use(type(model).load(path))
            outcomes.append("worked")
        except PerceptextError:
            outcomes.append("refused")

    assert set(outcomes) == {"worked", "refused"}
