"""Annotators: from raw text to words with their lemmas, tags and features.

An input is a text, and `one` returns it as the library's own objects. Those that train do so from a
CoNLL-U file, and reading it is part of their time.
"""

from functools import partial
from typing import Any

from benchmarks.systems import OURS, System

UDPIPE, SPACY = "UDPipe 1", "spaCy en_core_web_md"
BUNDLED, BUNDLED_LEMMAS = f"{OURS}, all layers", f"{OURS}, lemmas alone"


class Annotator(System):
    def conllu(self, text: str) -> str:
        raise NotImplementedError

    def rows(self, sentences: list[list[str]]) -> list[list[tuple]]:
        """Return the form, lemma, UPOS, XPOS and features of words that are already split."""
        raise NotImplementedError


class Perceptext(Annotator):
    def __init__(self, bundled: bool = False, layers: list[str] | None = None) -> None:
        from perceptext import Annotator

        self.kind, self.bundled, self.layers = Annotator, bundled, layers

    def train(self, treebank: str) -> None:
        self.model = self.kind.train(treebank, seed=0)

    def load(self, path: str) -> None:
        self.model = self.kind.english() if self.bundled else self.kind.load(path)

    def one(self, text: str) -> Any:
        document = self.model.annotate(text, layers=self.layers)
        if self.layers:  # Reading the parts counts, in case any is built on demand.
            return document.sentences
        return document.sentences, document.entities, document.noun_phrases

    def conllu(self, text: str) -> str:
        return self.model.to_conllu(text)

    def rows(self, sentences: list[list[str]]) -> list[list[tuple]]:
        return [
            [(w.text, w.lemma, w.upos, w.xpos, _as_column(w.features)) for w in words]
            for words in self.model.annotate_words(sentences)
        ]


class Udpipe(Annotator):
    def __init__(self) -> None:
        from ufal import udpipe

        self.udpipe = udpipe

    def train(self, treebank: str) -> None:
        with open(treebank, encoding="utf-8") as file:
            sentences = self._read(self.udpipe.InputFormat.newConlluInputFormat(), file.read())
        options = "epochs=15", "iterations=8", self.udpipe.Trainer.NONE
        self.trained = self._checked(
            self.udpipe.Trainer.train, "morphodita_parsito", sentences, [], *options
        )

    def save(self, path: str) -> None:
        with open(path, "wb") as file:
            file.write(self.trained)

    def load(self, path: str) -> None:
        self.model, kind = self.udpipe.Model.load(path), self.udpipe.Pipeline
        self.tokenizer = self.model.newTokenizer(self.model.DEFAULT)
        self.pipeline = kind(self.model, "tokenize", kind.DEFAULT, kind.NONE, "conllu")

    def one(self, text: str) -> list:
        return list(map(self._tagged, self._read(self.tokenizer, text)))

    def conllu(self, text: str) -> str:
        return self._checked(self.pipeline.process, text)

    def rows(self, sentences: list[list[str]]) -> list[list[tuple]]:
        found = []
        for forms in sentences:
            sentence = self.udpipe.Sentence()
            for form in forms:
                sentence.addWord(form)
            _root, *words = self._tagged(sentence).words
            found.append([(w.form, w.lemma, w.upostag, w.xpostag, w.feats) for w in words])
        return found

    def _read(self, reader: Any, text: str) -> list:
        reader.setText(text)
        sentences = []
        while self._checked(reader.nextSentence, sentence := self.udpipe.Sentence()):
            sentences.append(sentence)
        return sentences

    def _tagged(self, sentence: Any) -> Any:
        self._checked(self.model.tag, sentence, self.model.DEFAULT)
        return sentence

    def _checked(self, call: Any, *args: Any) -> Any:
        error = self.udpipe.ProcessingError()
        result = call(*args, error)
        if error.occurred():
            raise RuntimeError(error.message)
        return result


class Spacy(Annotator):
    def load(self, path: str) -> None:
        import en_core_web_md

        self.model = en_core_web_md.load()

    def one(self, text: str) -> list:
        return list(self.model.pipe(text.split("\n\n")))

    def rows(self, sentences: list[list[str]]) -> list[list[tuple]]:
        from spacy.tokens import Doc

        docs = self.model.pipe(Doc(self.model.vocab, words) for words in sentences)
        return [[(w.text, w.lemma_, w.pos_, w.tag_, str(w.morph)) for w in doc] for doc in docs]


def _as_column(features: Any) -> str | None:
    return "|".join(map("=".join, features.items())) if hasattr(features, "items") else features


SYSTEMS = {
    OURS: Perceptext,
    UDPIPE: Udpipe,
    BUNDLED: partial(Perceptext, True),
    BUNDLED_LEMMAS: partial(Perceptext, True, ["lemma"]),
    SPACY: Spacy,
}
