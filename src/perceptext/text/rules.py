"""The rules that split raw text, as data that a model's file carries.

The first edition, with `first_lists` and the file `sentences-1.model`, is that of format version 1,
whose files have no copy of their own, so it must never change. A new rule takes a new edition.
"""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple, Self

from perceptext.engine import modelfile
from perceptext.errors import DataError, ModelFileError
from perceptext.models import bundled_path
from perceptext.text.first_lists import FIRST_LISTS
from perceptext.text.lists import LISTS as _LISTS
lazy from perceptext.engine.choices import Chooser
lazy from perceptext.text.edits import NO_CHANGE
lazy from perceptext.text.gaps import ROLES

LANGUAGES = ("english", "generic")
EDITION = 2
SENTENCE_MODEL = "sentences-1"
SENTENCE_ROWS = 1 << 18
MOST_LISTED = 4000
LONGEST_SECOND = 7  # Of two fused words.
_SETTINGS = {"language": "", "edition": 1, "composed": True, "lists": {}}
_LEARNED = ("gaps", "fused")
_ENGLISH_WORDS = frozenset(["the", "The", "THE", "and", "AND", "with", "you", "n't", "n’t"])
_ENGLISH_SHARE = 0.015  # English has about 0.07; other languages only quote it.


def english_lead(words: Sequence[str]) -> int:
    """Return a number that is above 0 if the words are English. Those of several parts add up."""
    return round(sum(map(_ENGLISH_WORDS.__contains__, words)) / _ENGLISH_SHARE) - len(words)


class TextRules(NamedTuple):
    """`language` and `edition` choose among the tokenizer's ways. If `composed`, it reads NFC.

    `lists` have words in lower case. `sentences` is the sentence splitter's weights, compressed,
    or None for those of version 1. What was learned from a treebank corrects the rules: `gaps`
    for the ends of tokens and sentences, and `fused` if some tokens have several words.
    """

    language: str
    edition: int
    composed: bool
    lists: dict[str, str]
    sentences: bytes | None
    gaps: Chooser | None = None
    fused: Chooser | None = None

    @property
    def name(self) -> str:
        return self.language if self.gaps is None else "learned"

    @classmethod
    def current(cls, language: str) -> Self:
        """Return the rules that a new model gets."""
        if language not in LANGUAGES:
            raise DataError(
                f"There is no tokenizer {language!r}. Choose one of {', '.join(LANGUAGES)}."
            )
        return cls(language, EDITION, True, _LISTS[language], None)

    @classmethod
    def first(cls, language: str) -> Self:
        """Return the rules of every file of format version 1."""
        return cls(language, 1, False, FIRST_LISTS[language], None)

    def sentence_weights(self) -> memoryview:
        """Expanding them takes a millisecond, so it waits until there is raw text to split."""
        with suppress(zlib.error):
            weights = zlib.decompressobj().decompress(self._sentences(), SENTENCE_ROWS)
            if len(weights) == SENTENCE_ROWS:
                return memoryview(bytearray(weights)).cast("b")
        raise ModelFileError("This model's sentence splitter is damaged. Train it again.")

    def stored(self) -> modelfile.Contents:
        learned = {name: getattr(self, name) for name in _LEARNED}
        settings, arrays = modelfile.nested(
            {name: chooser.stored() for name, chooser in learned.items() if chooser is not None}
        )
        settings["text rules"] = {name: getattr(self, name) for name in _SETTINGS}
        return settings, arrays | {"sentence weights": bytearray(self._sentences())}

    @classmethod
    def read(cls, stored: modelfile.ModelFile) -> Self:
        if stored.version == 1:
            language = stored.setting("tokenizer", str) or "generic"
            stored.require(language in LANGUAGES, "the tokenizer")
            return cls.first(language)
        values = stored.record("text rules", _SETTINGS)
        rules = cls(**values, sentences=stored.array("sentence weights", "B").tobytes())
        stored.understand(rules.language in LANGUAGES and 1 <= rules.edition <= EDITION)
        stored.understand(rules.lists.keys() <= _LISTS["english"].keys())
        stored.require(all(type(words) is str for words in rules.lists.values()), "the word lists")
        entries = " ".join(rules.lists.values()).split()
        seconds = [len(entry.partition("|")[2]) for entry in entries if "|" in entry]
        fits = len(entries) <= MOST_LISTED and max(seconds, default=0) <= LONGEST_SECOND
        stored.require(fits, "the word lists")
        return rules._with_learned(stored) if "gaps" in stored else rules

    def _with_learned(self, stored: modelfile.ModelFile) -> Self:
        gaps = Chooser.read(stored.part("gaps"))
        fused = Chooser.read(stored.part("fused")) if "fused" in stored else None
        sound = gaps.values == ROLES and (fused is None or fused.values[0] == NO_CHANGE)
        stored.require(sound, "the learned splitting")
        return self._replace(gaps=gaps, fused=fused)

    def _sentences(self) -> bytes:
        return _bundled_sentences(self.language) if self.sentences is None else self.sentences


@cache
def _bundled_sentences(language: str) -> bytes:
    return modelfile.load(bundled_path(SENTENCE_MODEL)).array(language, "B").tobytes()
