"""Classifiers that give a text several labels. A peer's threshold is the best one on dev data."""

import pickle

from benchmarks.systems import OURS, System, classifiers


class Perceptext(classifiers.Perceptext):
    def __init__(self) -> None:
        from perceptext import MultiLabelClassifier

        self.kind = MultiLabelClassifier


class Svm(System):
    thresholds = tuple(step / 20 for step in range(-16, 1))

    def __init__(self) -> None:
        from sklearn.multiclass import OneVsRestClassifier
        from sklearn.preprocessing import MultiLabelBinarizer

        self.model, self.names = classifiers.Scikit("characters").model, MultiLabelBinarizer()
        self.model.steps[-1] = "each", OneVsRestClassifier(self.model[-1].set_params(C=0.3))

    def train(self, texts: list[str], labels: list[list[str]]) -> None:
        self.model.fit(texts, self.names.fit_transform(labels))

    def save(self, path: str) -> None:
        with open(path, "wb") as file:
            pickle.dump((self.model, self.names), file)

    def load(self, path: str) -> None:
        with open(path, "rb") as file:
            self.model, self.names = pickle.load(file)

    def many(self, texts: list[str]) -> list:
        return self.names.inverse_transform(self.model.decision_function(texts) > self.threshold)


class FastText(classifiers.FastText):
    thresholds = tuple(step / 20 for step in range(1, 13))

    def __init__(self) -> None:
        super().__init__(loss="ova", wordNgrams=2, lr=0.5, bucket=200_000)

    def prepare(self, inputs: list, labels: list, path: str) -> tuple:
        self.settings["epoch"] = round(300_000 / len(inputs))  # Its tutorial's 25, on cooking.
        return super().prepare(inputs, list(map(" __label__".join, labels)), path)

    def one(self, text: str) -> list:
        return self.many([text])[0]

    def many(self, texts: list[str]) -> list:
        lines = list(map(classifiers.spaced, texts))
        return self.model.multilinePredict(lines, -1, self.threshold, "strict")[0]

    def labels(self, results: list) -> list:
        return [[label.removeprefix("__label__") for label in each] for each in results]


SYSTEMS = {OURS: Perceptext, "SVM, words+chars": Svm, "fastText, one against all": FastText}
