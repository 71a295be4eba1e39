"""Run every task on a little data, and print all results and the digests of the saved models."""

import hashlib
import warnings
from pathlib import Path

from perceptext import (
    Annotator,
    AveragedPerceptron,
    Classifier,
    MailFilter,
    MultiLabelClassifier,
    Perceptron,
    Tagger,
)
from perceptext.classifier import wordvectors
from perceptext.cli.main import main
from perceptext.engine import learner, modelfile
from perceptext.integrations.nltk import word_tokenize
from perceptext.models import bundled_path

TEXT = (
    "Dr. Zoë didn’t e-mail a@b.org—or did she?! See https://x.org/a?b=1 😀.\n\n日本語 costs $3.50"
    "<br />Do experi-\nments (in ~/lab. Now) on COVID-19 &amp; Roe v. Wade.Then: 1) mix 2) bake"
)
TAGGED = [
    "The/DET dog/NOUN did/AUX n't/PART bark/VERB ./PUNCT",
    "Dogs/NOUN bark/VERB at/ADP well-fed/ADJ cats/NOUN …/PUNCT",
    "Zoë/PROPN fed/VERB the/DET 2/NUM cats/NOUN",
]
CHUNKED = ["The/DT/B-NP dog/NN/I-NP barks/VBZ/B-VP ././O", "Cats/NNS/B-NP do/VB/B-VP sleep/VB/I-VP"]


def show(*results):
    for result in results:
        print(ascii(result))


def digest(model):
    model.save("saved.model")
    return hashlib.sha256(Path("saved.model").read_bytes()).hexdigest()


def sentences(lines):
    return [[tuple(token.split("/")) for token in line.split()] for line in lines]


show("uncompiled" if learner.__file__.endswith(".py") else "compiled")

binary = Perceptron([0, 0.1], 0.3)
binary.train([((1, 0.7), 1), ((0.2, 1), -1)], epochs=4)
averaged = AveragedPerceptron()
averaged.train([({"a": 1, "b": 0.5}, "x"), ({"b": 1}, "y"), ({"c": 2}, "z")])
show(digest(binary), digest(averaged))

tagger = Tagger.train(sentences(TAGGED), clusters={"dog": "0110"}, lexicon={"cats": ["noun"]})
tagger.learn(sentences(["Wow/INTJ !/PUNCT"]))
show(digest(tagger), tagger.tag_text(TEXT, confidence=True), tagger.explain(["Dogs", "fed"], 1))
for format in ("text", "jsonl", "conllu"):
    main(["tag", "-m", "saved.model", "--format", format, "--confidence", "-o", "out", TEXT])
    show(Path("out").read_bytes())
chunker = Tagger.train(sentences(CHUNKED))
show(digest(chunker), chunker.spans([("A", "DT"), ("cat", "NN")]), word_tokenize(TEXT))
finder = Tagger.train(sentences(["Dr./B-PER Zoë/I-PER did/O", "See/O 日本語/B-LOC", "she/B-PER"]))
finder.learn(sentences(["at/O noon/B-TIME"]))
sparse = sentences(["Ann/B-PER did/O not/O go/O ./O", "We/O saw/O Bo/B-PER Li/I-PER go/O by/O ./O"])
with warnings.catch_warnings(action="ignore"):
    pruned = Tagger.train(sparse, max_features=100)
show(digest(pruned), pruned.tag_text("We saw Ann go by.", confidence=True))
finder.save("saved.model")
show(finder.spans(TEXT), finder.tag_text("Dr.\nZoë did. See", lines=True))
for options in (["--format", "jsonl"], ["--spans", "--lines", "--format", "csv"]):
    main(["tag", "-m", "saved.model", *options, "-o", "out", TEXT])
    show(Path("out").read_bytes())

TREEBANK = [
    "1-2 Du _ _ _ _ _/1 De de ADP P _ _/2 le le DET D A=1|B=2 _/3 Chats chat NOUN N+S A=2 +",
    "1 du du DET D A=1 _/2 Zoës Zoë NOUN M A=1 +/3 - - X F _ +/4 là là X F _ _",
    "1 日本 日本 NOUN N _ +/2 語 語 NOUN M A=2 _/3 chats Chat NOUN N+S A=1 _",
]
for sentence in TREEBANK * 2 + [
    each.replace("hat", "ar").replace("u d", "u D") for each in TREEBANK
]:
    with open("train.conllu", "a", encoding="utf-8") as file:
        for *fields, misc in map(str.split, sentence.split("/")):
            print(*fields, 0, "dep", "_", misc.replace("+", "SpaceAfter=No"), sep="\t", file=file)
        print(file=file)
annotator = Annotator.train("train.conllu")
show(
    digest(annotator),
    annotator.annotate(f"Du rats-là du {TEXT}"),
    annotator.evaluate("train.conllu"),
)
for format in ("conllu", "jsonl", "csv"):
    main(["annotate", "-m", "saved.model", "--format", format, "-o", "out", f"Du {TEXT}"])
    show(Path("out").read_bytes())
main(["train", "tagger", "train.conllu", "-o", "saved.model"])
show(Tagger.load("saved.model").tag_text("Du chats du Zoës-là"))

# The interpreter would take minutes over all the words.
stored = modelfile.load(bundled_path(wordvectors.NAME))
sizes = {"keys": ("Q", 3000), "scales": ("f", 3000), "cells": ("b", 3000 * 4)}
arrays = {name: stored.array(name, code)[:size] for name, (code, size) in sizes.items()}
few = modelfile.ModelFile(modelfile.pack("word vectors", {"width": 4}, arrays), "few")
wordvectors.english = lambda: wordvectors.WordVectors(few)
texts = ["Win cash now", "Free prize, call now", "See you at lunch", "Lunch at noon?", TEXT]
classifier = Classifier.train(texts, ["spam", "spam", "ham", "ham", "other"])
show(digest(classifier), classifier.classify_many(texts), classifier.probabilities("free lunch"))
classifier.learn("Your invoice is due", "bill")
show(digest(classifier), classifier.explain("a frее invoice"))
classifier.learn_many(["Pay the bill"], ["bill"], weights=[2])
show(digest(classifier))
several = MultiLabelClassifier.train(
    texts, [["spam"], range(260), ["ham"], ["ham", 3], []], epochs=2
)
show(digest(several), several.best_many(texts))

with MailFilter("store") as mail:
    for number, text in enumerate(texts * 5):
        message = f"Subject: {number} {text[:12]}\n\n{text}\n".encode()
        mail.learn(message, "spam" if "now" in text else "ham")
    show(mail.check(b"Subject: prize\nContent-Type: text/html\n\n<p>Call <b>now</b></p>\n"))
