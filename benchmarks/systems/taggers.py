"""Taggers of words, and of raw text. With extra columns, a word is a tuple."""

import sys
from functools import partial
from itertools import groupby
from typing import Any

from benchmarks.systems import OURS, System


class Paired(System):
    """A tagger that trains on, and returns, `(word, tag)` pairs."""

    def prepare(self, inputs: list, labels: list, path: str) -> tuple:
        return ([list(map(_row, *sentence)) for sentence in zip(inputs, labels, strict=True)],)

    def labels(self, results: list) -> list:
        return [[row[-1] for row in sentence] for sentence in results]


class Perceptext(Paired):
    def __init__(self, bundled: str | None = None) -> None:
        from perceptext import Tagger

        self.kind, self.bundled = Tagger, bundled

    def train(self, sentences: list) -> None:
        self.model = self.kind.train(sentences)

    def load(self, path: str) -> None:
        self.model = self.kind.english(self.bundled) if self.bundled else self.kind.load(path)
        self.one, self.many = self.model.tag, self.model.tag_sents


class PerceptextRaw(Perceptext):
    def load(self, path: str) -> None:
        self.one = self.kind.english(self.bundled).tag_text


class Nltk(Paired):
    def __init__(self) -> None:
        self.model = _nltk().PerceptronTagger(load=False)
        self.train, self.one, self.many = self.model.train, self.model.tag, self.model.tag_sents

    def save(self, path: str) -> None:
        import json

        with open(path, "w") as file:
            json.dump(self.model.encode_json_obj(), file)

    def load(self, path: str) -> None:
        import json

        with open(path) as file:
            self.model.decode_json_params(json.load(file))


class NltkPretrained(Nltk):
    def load(self, path: str) -> None:
        self.model.load_from_json()


class NltkRaw(System):
    def load(self, path: str) -> None:
        self.nltk = _nltk()
        self.model = self.nltk.PerceptronTagger()

    def one(self, text: str) -> list:
        split = partial(self.nltk.word_tokenize, preserve_line=True)
        return self.model.tag_sents(list(map(split, self.nltk.sent_tokenize(text))))


class Rustling(System):
    def __init__(self) -> None:
        from rustling.perceptron_pos_tagger import AveragedPerceptron

        self.model = AveragedPerceptron(random_seed=0)
        self.train, self.load, self.many = self.model.fit, self.model.load, self.model.predict


class Crfsuite(System):
    def __init__(self, algorithm: str, **settings: float) -> None:
        import pycrfsuite

        self.trainer = pycrfsuite.Trainer(algorithm, settings, verbose=False)
        self.model = pycrfsuite.Tagger()
        self.load = self.model.open

    def prepare(self, inputs: list, labels: list, path: str) -> tuple:
        return inputs, labels, path

    def train(self, sentences: list, tags: list, path: str) -> None:
        for words, labels in zip(sentences, tags, strict=True):
            self.trainer.append(features(words), labels)
        self.trainer.train(path)

    def save(self, path: str) -> None:
        """Training has saved it."""

    def one(self, words: list) -> list[str]:
        return self.model.tag(features(words))


class Litsea(System):
    """Tags raw text, a sentence at a time. It trains on sentences whose spaces are words too."""

    def __init__(self) -> None:
        import litsea

        self.litsea = litsea

    def prepare(self, inputs: list, labels: list, path: str) -> tuple:
        with open(f"{path}.corpus", "w", encoding="utf-8") as file:
            for sentence in zip(inputs, labels, strict=True):
                print(*map("{}/{}".format, *sentence), sep="\t", file=file)
        return (path,)

    def train(self, path: str) -> None:
        self.litsea.Extractor("english").extract_two_stage(f"{path}.corpus", path, tsv=True)
        self.litsea.TwoStageTrainer(10, path).train(path)

    def save(self, path: str) -> None:
        """Training has saved it."""

    def load(self, path: str) -> None:
        model = self.litsea.Segmenter.open("english", path)
        self.one, self.many = model.segment_with_pos, model.segment_with_pos_batch


def features(tokens: list) -> list[list[str]]:
    """The usual templates for a linear tagger, and for a chunker if there is a column of tags."""
    columns = bool(tokens) and not isinstance(tokens[0], str)
    words = [token[0] for token in tokens] if columns else tokens
    lower = ["<", "<", *map(str.lower, words), ">", ">"]
    shapes = ["<", *map(_shape, words), ">"]
    found = []
    for at, word in enumerate(words):
        far_left, left, this, right, far_right = lower[at : at + 5]
        found.append([
            "bias", "W" + word, "w" + this, "-2" + far_left, "-1" + left, "+1" + right,
            "+2" + far_right, f"-b{left} {this}", f"+b{this} {right}",
            "s1" + this[-1:], "s2" + this[-2:], "s3" + this[-3:], "s4" + this[-4:],
            "p1" + this[:1], "p2" + this[:2], "p3" + this[:3], "p4" + this[:4],
            "-s" + left[-3:], "+s" + right[-3:],
            "-h" + shapes[at], "h" + shapes[at + 1], "+h" + shapes[at + 2],
        ])  # fmt: skip
    if columns:
        tags = ["<", "<", *(token[1] for token in tokens), ">", ">"]
        for at, row in enumerate(found):
            row += [f"t{n}{tags[at + n : at + n + size]}" for n, size in _TAG_WINDOWS]
    return found


def _nltk() -> Any:
    """NLTK imports these if it finds them. They are here for other peers, so it must not pay."""
    sys.modules.update(scipy=None, sklearn=None)
    import nltk

    return nltk


def _shape(word: str) -> str:
    return "".join([kind for kind, _ in groupby(word.translate(_KINDS))])


def _row(word: str | tuple, tag: str) -> tuple:
    return (word, tag) if isinstance(word, str) else (*word, tag)


_TAG_WINDOWS = [(start, size) for size in (1, 2, 3) for start in range(6 - size)]
_KINDS = {
    code: "X" if chr(code).isupper() else "x" if chr(code).isalpha() else "d"
    for code in range(0x500)  # Up to the end of Cyrillic.
    if chr(code).isalnum()
}

SYSTEMS = {
    OURS: Perceptext,
    "NLTK": Nltk,
    "rustling": Rustling,
    "CRFsuite perceptron": partial(Crfsuite, "ap", max_iterations=15),
    "CRFsuite L-BFGS": partial(Crfsuite, "lbfgs", c1=0.05, c2=0.05, max_iterations=100),
    f"{OURS}, bundled UPOS": partial(Perceptext, "upos"),
    f"{OURS}, bundled Penn": partial(Perceptext, "penn"),
    "NLTK, pretrained": NltkPretrained,
    f"{OURS} tag_text, UPOS": partial(PerceptextRaw, "upos"),
    f"{OURS} tag_text, Penn": partial(PerceptextRaw, "penn"),
    "NLTK tokenizers and tagger": NltkRaw,
    "litsea": Litsea,
}
