"""Classifiers of raw text."""

import pickle
import random
from functools import partial

from benchmarks.systems import OURS, System


class Perceptext(System):
    def __init__(self) -> None:
        from perceptext import Classifier

        self.kind = Classifier

    def train(self, texts: list[str], labels: list[str]) -> None:
        self.model = self.kind.train(texts, labels)

    def load(self, path: str) -> None:
        self.model = self.kind.load(path)
        self.one, self.many = self.model.classify, self.model.classify_many


class Scikit(System):
    def __init__(self, recipe: str) -> None:
        from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
        from sklearn.linear_model import Perceptron
        from sklearn.pipeline import make_pipeline, make_union
        from sklearn.svm import LinearSVC

        words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
        letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
        steps = {
            "counts": (CountVectorizer(), Perceptron(random_state=0)),
            "words": (words, LinearSVC(random_state=0)),
            "characters": (make_union(words, letters), LinearSVC(random_state=0)),
        }
        self.model = make_pipeline(*steps[recipe])
        self.train = self.model.fit

    def save(self, path: str) -> None:
        with open(path, "wb") as file:
            pickle.dump(self.model, file)

    def load(self, path: str) -> None:
        with open(path, "rb") as file:
            self.many = pickle.load(file).predict


class FastText(System):
    def __init__(self, **settings: float) -> None:
        import fasttext

        self.fasttext, self.settings = fasttext, settings

    def prepare(self, inputs: list, labels: list, path: str) -> tuple:
        pairs = zip(inputs, labels, strict=True)
        lines = [f"__label__{label} {spaced(text)}" for text, label in pairs]
        random.Random(0).shuffle(lines)  # It learns in the file's order.
        with open(f"{path}.corpus", "w", encoding="utf-8") as file:
            file.writelines(lines)
        return (f"{path}.corpus",)

    def train(self, corpus: str) -> None:
        self.model = self.fasttext.train_supervised(corpus, thread=1, verbose=0, **self.settings)

    def save(self, path: str) -> None:
        self.model.save_model(path)

    def load(self, path: str) -> None:
        # `predict` fails under NumPy 2. These are the calls beneath it, which are quicker anyway.
        self.model = self.fasttext.load_model(path).f

    def one(self, text: str) -> tuple[str]:
        return (self.model.predict(spaced(text), 1, 0.0, "strict")[0][1],)

    def many(self, texts: list[str]) -> list:
        return self.model.multilinePredict(list(map(spaced, texts)), 1, 0.0, "strict")[0]

    def labels(self, results: list) -> list:
        return [best[0].removeprefix("__label__") for best in results]


def spaced(text: str) -> str:
    """Lower the case and set punctuation apart, as fastText's tutorial advises."""
    for mark in ".!?,'/()":
        if mark in text:
            text = text.replace(mark, f" {mark} ")
    return text.lower().replace("\n", " ") + "\n"


SYSTEMS = {
    OURS: Perceptext,
    "scikit-learn Perceptron": partial(Scikit, "counts"),
    "SVM, words": partial(Scikit, "words"),
    "SVM, words+chars": partial(Scikit, "characters"),
    "fastText": FastText,
    "fastText, tuned": partial(FastText, epoch=25, lr=1.0, wordNgrams=2),
}
