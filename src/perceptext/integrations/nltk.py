"""NLTK's tokenizing, tagging and entity functions, with its signatures, tokens and tags.

>>> pos_tag(word_tokenize("Shut the gate."))
[('Shut', 'VB'), ('the', 'DT'), ('gate', 'NN'), ('.', '.')]

Nothing is downloaded, and only `ne_chunk` and `ne_chunk_sents` need NLTK, for its trees.
"""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from reprlib import repr as brief
from typing import Any

from perceptext.engine.files import StrPath
from perceptext.errors import DataError, InputTypeError, MissingExtraError
from perceptext.integrations.penn import AS_TYPED, UNIVERSAL, relabel
from perceptext.tagger.inputs import as_list, iterate
from perceptext.tagger.model import Tagger
from perceptext.text import NOT_GIVEN
from perceptext.text.tokenizer import split_sentences
from perceptext.text.treebank import treebank_words

__all__ = [
    "PerceptronTagger",
    "ne_chunk",
    "ne_chunk_sents",
    "pos_tag",
    "pos_tag_sents",
    "sent_tokenize",
    "word_tokenize",
]

# NLTK calls countries, states and cities GPE, and those are most of the places in a text.
_ENTITY_LABELS = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "GPE"}
_TAGGED_EXPECTED = "a list of (word, tag) pairs, such as pos_tag returns"
# A backoff tags this many words at a time, with this many on each side as their context.
_STRETCH, _MARGIN = 128, 32
_recent = threading.local()  # Has the `stretch` that this thread tagged last.


def sent_tokenize(text: str, language: str = "english") -> list[str]:
    """Return the sentences of a text. Every language but English gets the same generic rules."""
    return split_sentences(_checked(text), "english" if language == "english" else "generic")


def word_tokenize(text: str, language: str = "english", preserve_line: bool = False) -> list[str]:
    """Return the words of a text. With `preserve_line`, it is taken for one sentence."""
    if preserve_line or language == "english":
        return treebank_words(_checked(text), preserve_line)
    return [word for part in sent_tokenize(text, language) for word in treebank_words(part, True)]


def pos_tag(
    tokens: Iterable[str], tagset: str | None = None, lang: str = "eng"
) -> list[tuple[str, str]]:
    """Tag a sentence's words with Penn tags, or with 12 coarse ones if `tagset` is "universal"."""
    return relabel(_bundled(lang).tag(tokens), tagset is not None and _is_universal(tagset))


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[list[tuple[str, str]]]:
    universal = tagset is not None and _is_universal(tagset)
    return [relabel(tagged, universal) for tagged in _bundled(lang).tag_sents(sentences)]


def ne_chunk(tagged_tokens: Iterable[Sequence[str]], binary: bool = False) -> Any:
    """Return an `nltk.Tree` of a sentence's `(word, tag)` pairs, with a subtree for each entity.

    Its label is PERSON, ORGANIZATION or GPE, or with `binary` NE. The tags are kept, but not read.
    """
    tree, leaves = _tree_class(), as_list(tagged_tokens, _TAGGED_EXPECTED)
    children: list[Any] = []
    done = 0
    for _, label, start, end in _entity_tagger().spans(list(map(_word_of, leaves))):
        children += leaves[done:start]
        children.append(tree("NE" if binary else _ENTITY_LABELS[label], leaves[start:end]))
        done = end
    return tree("S", children + leaves[done:])


def ne_chunk_sents(
    tagged_sentences: Iterable[Iterable[Sequence[str]]], binary: bool = False
) -> Iterator[Any]:
    sentences = iterate(tagged_sentences, f"sentences, each {_TAGGED_EXPECTED}")
    return (ne_chunk(sentence, binary) for sentence in sentences)


class PerceptronTagger:
    """The bundled tagger, the one that `train` saved in the folder `loc`, or an untrained one.

    The bundled tagger keeps NLTK's conventions after more training. One that was trained from
    nothing gives the tags that it was taught. Either can be the `backoff` of NLTK's own taggers.
    """

    backoff = None  # It has a tag for every word, so it ends a chain.

    def __init__(self, load: bool = True, lang: str = "eng", loc: StrPath | None = None) -> None:
        self.lang = lang
        self._tagger: Tagger | None = None
        self._adapted = False
        if load and loc is None:
            self._tagger, self._adapted = _bundled(lang), True
        elif load and loc is not None:
            self._adapted = os.path.exists(self._path(loc, True))
            self._tagger = Tagger.load(self._path(loc, self._adapted))

    @property
    def classes(self) -> set[str]:
        tags = self._tagger.tags if self._tagger else ()
        if not self._adapted:
            return set(tags)
        return {*UNIVERSAL, *(tag for _, tag in relabel([("", tag) for tag in tags]))}

    def tag(
        self, tokens: Iterable[str], return_conf: bool = False, use_tagdict: bool = True
    ) -> list[Any]:
        """Return `(word, tag)` or `(word, tag, probability)`. There is no tagdict to turn off."""
        tagged = self._trained().tag(tokens, return_conf)
        return relabel(tagged) if self._adapted else tagged

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[tuple[str, str]]]:
        tagged = self._trained().tag_sents(sentences)
        return list(map(relabel, tagged)) if self._adapted else tagged

    def tag_one(self, tokens: Sequence[str], index: int, history: Sequence[str | None]) -> str:
        """Return the tag of one word. Other taggers' choices, in `history`, are not read.

        NLTK asks word by word, and may have refilled its list. So the last tags are remembered
        with their words, and with few enough that comparing those keeps a sentence's time linear.
        """
        index = range(len(tokens))[index]
        first = index - index % _STRETCH
        start = max(first - _MARGIN, 0)
        words = list(tokens[start : first + _STRETCH + _MARGIN])
        tagger, remembered, tagged = getattr(_recent, "stretch", (None, None, []))
        if tagger is not self._tagger or remembered != words:
            tagged = self.tag(words)
            _recent.stretch = self._tagger, words, tagged
        return tagged[index - start][1]

    choose_tag = tag_one

    @property
    def _taggers(self) -> list[PerceptronTagger]:
        """NLTK's taggers add this to their own chain."""
        return [self]

    def train(
        self, sentences: Iterable[Any], save_loc: StrPath | None = None, nr_iter: int = 5
    ) -> None:
        """Learn from sentences of `(word, tag)`. A loaded tagger goes on, and ignores `nr_iter`."""
        if self._tagger is None:
            self._tagger = Tagger.train(sentences, epochs=nr_iter)
        else:
            tagger = self._tagger.with_lexicon({})  # A copy, as the bundled one is shared.
            tagger.learn(sentences)
            self._tagger = tagger
        if save_loc is not None:
            os.makedirs(save_loc, exist_ok=True)
            self._tagger.save(self._path(save_loc, self._adapted))
            with suppress(FileNotFoundError):
                os.remove(self._path(save_loc, not self._adapted))

    def accuracy(self, gold: Iterable[Iterable[tuple[str, str]]]) -> float:
        sentences = [list(sentence) for sentence in gold]
        guesses = self.tag_sents([[word for word, _ in sentence] for sentence in sentences])
        right = [
            truth[1] == guess[1]
            for sentence, guessed in zip(sentences, guesses, strict=True)
            for truth, guess in zip(sentence, guessed, strict=True)
            if truth[1] != NOT_GIVEN
        ]
        if not right:
            raise DataError("There are no words to score. Give sentences of (word, tag).")
        return sum(right) / len(right)

    def _trained(self) -> Tagger:
        if self._tagger is None:
            raise DataError("This tagger has learned nothing. Call train, or pass load=True.")
        return self._tagger

    def _path(self, folder: StrPath, adapted: bool) -> str:
        return os.path.join(folder, f"perceptext_{self.lang}{'_adapted' * adapted}.model")


@cache
def _bundled(lang: str) -> Tagger:
    if lang != "eng":
        raise NotImplementedError(
            f"Only English ('eng') is bundled, not {lang!r}. "
            "Train a tagger with PerceptronTagger(load=False).train(sentences)."
        )
    return Tagger.english("penn")


@cache
def _entity_tagger() -> Tagger:
    return Tagger.english("entities")


def _tree_class() -> Any:
    try:
        from nltk import Tree
    except ImportError as error:
        raise MissingExtraError("Returning entities as NLTK's trees", "nltk") from error
    return Tree


def _word_of(leaf: Any) -> str:
    if not (isinstance(leaf, (tuple, list)) and leaf and isinstance(leaf[0], str)):
        raise InputTypeError(f"Expected {_TAGGED_EXPECTED}, but it holds {brief(leaf)}.")
    return AS_TYPED.get(leaf[0], leaf[0])


def _is_universal(tagset: str) -> bool:
    if tagset not in ("universal", "en-ptb", "wsj", ""):
        raise DataError(f"There is no tag set {tagset!r}. Choose None or 'universal'.")
    return tagset == "universal"


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise InputTypeError(f"Expected a str, not {type(text).__name__}. Decode or join it first.")
    return str.__str__(text)
