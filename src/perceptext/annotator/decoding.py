"""Work out the layers of a batch of words, each at most once and only on demand."""

from array import array
from typing import Any

from perceptext.annotator.basis import Basis, tag_key
from perceptext.annotator.lemmas import Lemmatiser
from perceptext.annotator.phrases import Trimmer
from perceptext.annotator.state import AnnotatorState
from perceptext.annotator.tags import TagChooser
from perceptext.engine.choices import Chooser
from perceptext.engine.keymap import KeyMap
from perceptext.tagger.decoder import Decoder
from perceptext.tagger.state import TaggerState
from perceptext.text.texts import Tokens


class Layers:
    """One thread's decoders. After `open`, `labels` gives each word's place in a layer's values."""

    def __init__(self, state: AnnotatorState) -> None:
        self._layers, self._basis, self._words = state.layers, Basis(), Tokens()
        self._decoders: dict[str, Any] = {}
        self._keys: dict[str, array[int]] = {}
        self._done: set[str] = set()
        self._phrases: Trimmer | None = None

    def open(self, words: Tokens) -> None:
        self._words = words
        self._done.clear()

    def labels(self, name: str) -> Any:
        decoder = self.decoder(name)
        if name not in self._done:
            if isinstance(decoder, Decoder):
                decoder.decode(self._words, False)
            else:
                self._choose(decoder, self._layers[name].basis)
            if name == "noun_phrases":
                self._trimmer().trim(self._words, self.labels("upos"), decoder.labels)
            self._done.add(name)
        return decoder.labels

    def decoder(self, name: str) -> Any:
        if name not in self._decoders:
            part = self._layers[name].part()
            if not isinstance(part, Chooser):
                self._decoders[name] = Decoder(part)
            elif name == "lemma":
                basis = [self._layers[each].part() for each in self._layers[name].basis[:1]]
                self._decoders[name] = Lemmatiser(part, hints_of(*basis))
            else:
                self._decoders[name] = TagChooser(part)
        return self._decoders[name]

    def _trimmer(self) -> Trimmer:
        if self._phrases is None:
            self._phrases = Trimmer(
                self._layers["upos"].values, self._layers["noun_phrases"].values
            )
        return self._phrases

    def _choose(self, chooser: TagChooser | Lemmatiser, basis: tuple[str, ...]) -> None:
        given = list(map(self.labels, basis))
        self._basis.start(self._words.count)
        for name, labels in zip(basis, given, strict=True):
            if name not in self._keys:
                self._keys[name] = array("Q", map(tag_key, self._layers[name].values))
            self._basis.add(labels, self._keys[name])
        chooser.choose(self._words, self._basis.coarse, self._basis.fine)


def hints_of(part: object = None) -> KeyMap:
    """A tagger's word list also tells which words are lemmas."""
    return part.lexicon.hints if isinstance(part, TaggerState) else KeyMap()
