"""A spaCy component: `nlp.add_pipe("perceptext")` sets each token's `pos_` and `tag_`.

It can also set lemmas and entities.

spaCy imports this module for every pipeline, so the tagger is imported only when it is needed.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly  # type: ignore[import-untyped]
from spacy.language import Language
from spacy.parts_of_speech import IDS  # type: ignore[import-not-found]
from spacy.tokens import Doc, Span, Token

import perceptext
from perceptext.errors import DataError
from perceptext.models import NAMES, bundled_path
lazy from perceptext.engine import modelfile
lazy from perceptext.engine.modelfile import ModelFile

_ENGLISH = {
    "pos": "english",
    "tag": "english-penn",
    "lemma": "english-annotator",
    "ents": "english-entities",
}
_LAYERS = {"pos": "upos", "tag": "xpos", "lemma": "lemma"}  # Of an annotator.
_STOPS = {".", "!", "?", "..."}


@Language.factory(
    "perceptext",
    assigns=["token.pos", "token.tag", "token.lemma", "doc.ents"],
    default_config={"pos": "english", "tag": "english-penn", "lemma": None, "ents": None},
)
def make_component(
    nlp: Language,
    name: str,
    pos: str | bool | None,
    tag: str | bool | None,
    lemma: str | bool | None,
    ents: str | bool | None,
) -> "Component":  # noqa: UP037 (spaCy reads this before the class exists.)
    """Each names a model, or is True for the bundled one, or None to leave that unset."""
    given = {"pos": pos, "tag": tag, "lemma": lemma, "ents": ents}
    models = {key: _name(key, model) for key, model in given.items() if model}
    if not models:
        raise DataError("The perceptext component would set nothing. Name a model for pos or tag.")
    return Component(models)


def _name(key: str, given: str | bool) -> str:
    if isinstance(given, bool) or (given == "english" and key in ("lemma", "ents")):
        return _ENGLISH[key]
    return given


class Component:
    """Models are read on first use, as a saved pipeline brings its own copies of the files."""

    def __init__(self, models: dict[str, str]) -> None:
        self._models = models
        self._own = [key for key, model in models.items() if model not in NAMES]
        self._loaded: dict[str, Any] = {}

    def __call__(self, doc: Doc) -> Doc:
        tokens = [token for token in doc if not token.is_space]
        spaces = [token for token in doc if token.is_space] if len(tokens) < len(doc) else []
        words = [token.text for token in tokens]  # Cutting at sentences would gain no accuracy.
        for key, attribute, blank in (
            ("pos", "pos_", "SPACE"),
            ("tag", "tag_", "_SP"),
            ("lemma", "lemma_", None),
        ):
            if key in self._models:
                for token, value in zip(tokens, self._values(key, tokens, words), strict=True):
                    setattr(token, attribute, value)
                for token in spaces:
                    setattr(token, attribute, blank or token.text)
        if "ents" in self._models:
            found = self._model("ents").spans(words)
            spans = [Span(doc, tokens[a].i, tokens[b - 1].i + 1, label) for _, label, a, b in found]
            free = [span for span in spans if not any(token.ent_type for token in span)]
            doc.set_ents([*doc.ents, *free])
        return doc

    def _values(self, key: str, tokens: list[Token], words: list[str]) -> list[str]:
        model = self._model(key)
        if model.KIND == "tagger":
            return [tag for _, tag in model.tag(words)]
        return model.columns(_sentences(tokens), (_LAYERS[key],))[0]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({key: self._model(key).to_bytes() for key in self._own})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        for key, packed in srsly.msgpack_loads(data).items():
            self._keep(key, ModelFile(packed, f"The pipeline's {key} model"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for key in self._own:
            self._model(key).save(Path(path, f"{key}.model"))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        for key in self._own:
            self._read(key, Path(path, f"{key}.model"))
        return self

    def _model(self, key: str) -> Any:
        if key not in self._loaded:
            model = self._models[key]
            self._read(key, model if key in self._own else bundled_path(model))
        return self._loaded[key]

    def _read(self, key: str, path: str | Path) -> None:
        self._keep(key, modelfile.load(path))

    def _keep(self, key: str, stored: ModelFile) -> None:
        annotates = key == "lemma" or (stored.kind == "annotator" and key in _LAYERS)
        stored.expect("annotator" if annotates else "tagger")
        model: Any = (perceptext.Annotator if annotates else perceptext.Tagger).from_file(stored)
        tags = model.values(_LAYERS[key]) if annotates else model.tags
        if key == "pos" and (others := [tag for tag in tags if tag not in IDS]):
            raise DataError(
                f"{self._models[key]} has tags such as {others[0]!r}, but pos_ takes only "
                "universal ones. Name it as the component's 'tag' instead."
            )
        self._loaded[key] = model


def _sentences(tokens: list[Token]) -> list[list[str]]:
    """A lemma's capital depends on whether its word starts a sentence."""
    sentences: list[list[str]] = []
    for token in tokens:
        before = token.doc[token.i - 1].text
        if not sentences or token.is_sent_start or before in _STOPS or before.count("\n") > 1:
            sentences.append([])
        sentences[-1].append(token.text)
    return sentences
