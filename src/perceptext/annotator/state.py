"""All that defines an annotator, and its form in a model file."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, NamedTuple, Self

from perceptext.engine import modelfile
from perceptext.engine.choices import Chooser
from perceptext.errors import DataError, InputTypeError, ModelFileError
from perceptext.evaluation.spans import is_bio
from perceptext.models import NAMES, bundled_path
from perceptext.tagger.state import TaggerState
from perceptext.text.edits import CASES, NO_CHANGE
from perceptext.text.rules import TextRules

WORD_LAYERS = ("lemma", "upos", "xpos", "features")
SPAN_LAYERS = ("entities", "noun_phrases")
LAYERS = (*WORD_LAYERS, *SPAN_LAYERS)
_IN_ORDER = (*LAYERS[1:], "lemma")  # A layer's basis comes before it.
_OTHER_NAMES = {"lemmas": "lemma", "feats": "features"}

type Part = TaggerState | Chooser


class Layer(NamedTuple):
    """A tagger, or a chooser that reads the layers in its `basis`. It is read on first use."""

    part: Callable[[], Part]
    basis: tuple[str, ...] = ()

    @classmethod
    def of(cls, part: Part, basis: Iterable[str] = ()) -> Self:
        return cls(lambda: part, tuple(basis))

    @property
    def values(self) -> tuple[str, ...]:
        part = self.part()
        return part.values if isinstance(part, Chooser) else part.labels


class AnnotatorState(NamedTuple):
    rules: TextRules
    layers: dict[str, Layer]
    trained_words: int
    held_out: dict[str, Any] | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in LAYERS if name in self.layers)

    def chosen(self, asked: Iterable[str] | None) -> tuple[str, ...]:
        return self.names if asked is None else chosen(asked, self.names, "This annotator has")

    def pack(self, bundled: dict[str, str] | None = None) -> bytes:
        """The file only names the layers that are `bundled` taggers, and holds no copy."""
        settings, arrays = self.rules.stored()
        named = {name: _named(model) for name, model in (bundled or {}).items()}
        parts = {name: named.get(name) or self.layers[name].part().stored() for name in self.layers}
        part_settings, part_arrays = modelfile.nested(parts)
        settings |= part_settings | {
            "layers": {name: layer.basis for name, layer in self.layers.items()},
            "trained words": self.trained_words,
            "held out": self.held_out or {},
        }
        return modelfile.pack("annotator", settings, arrays | part_arrays)

    @classmethod
    def read(cls, stored: modelfile.ModelFile) -> Self:
        bases = stored.setting("layers", dict)
        stored.understand(bases.keys() <= set(LAYERS))
        layers: dict[str, Layer] = {}
        for name in filter(bases.__contains__, _IN_ORDER):
            sound = type(bases[name]) is list and all(each in list(layers) for each in bases[name])
            stored.require(sound, "the layers")
            layers[name] = Layer(cache(partial(_part, stored.part(name), name)), tuple(bases[name]))
        stored.require("upos" in layers or "noun_phrases" not in layers, "the layers")
        words, score = stored.setting("trained words", int), stored.setting("held out", dict)
        return cls(TextRules.read(stored), layers, words, score or None)


def chosen(asked: Iterable[str], known: tuple[str, ...], owner: str) -> tuple[str, ...]:
    """Return the layers that were asked for, in their usual order."""
    if not isinstance(asked, Iterable):
        raise InputTypeError(f"Give the layers as a list of names, not {type(asked).__name__}.")
    names = [str(name).strip().lower() for name in ([asked] if isinstance(asked, str) else asked)]
    names = [_OTHER_NAMES.get(name, name) for name in names]
    for name in names:
        if name not in known:
            raise DataError(f"{owner} no layer {name!r}. Choose from {', '.join(known)}.")
    return tuple(name for name in known if name in names)


def _named(model: str) -> modelfile.Contents:
    return {"bundled": model, "checksum": modelfile.load(bundled_path(model)).checksum}, {}


def _part(stored: modelfile.ModelFile, name: str) -> Part:
    if "bundled" in stored:
        stored = _bundled(stored)
    part: Part = TaggerState.read(stored) if "tags" in stored else Chooser.read(stored)
    if isinstance(part, Chooser):
        edits = part.values[0] == NO_CHANGE and len(part.values) >= len(CASES)
        stored.require(edits or name != "lemma", "the lemmas")
    else:
        stored.require(not part.columns and name != "lemma", "the layers")
    tags = Layer.of(part).values
    stored.require(name != "entities" or is_bio(tags), "the entities")
    stored.require(name != "noun_phrases" or set(tags) == {"O", "B-NP", "I-NP"}, "the phrases")
    return part


def _bundled(stored: modelfile.ModelFile) -> modelfile.ModelFile:
    model = stored.setting("bundled", str)
    stored.understand(model in NAMES)
    found = modelfile.load(bundled_path(model), "tagger")
    if found.checksum != stored.setting("checksum", int):
        raise ModelFileError(
            f"{stored.name} is a copy of another release's bundled model, and lacks that "
            "release's taggers. Load it there, and `save` it to get a whole copy."
        )
    return found
