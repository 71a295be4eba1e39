"""All that defines a tagger, and its form in a model file."""

from typing import Any, NamedTuple, Self

from perceptext.engine import modelfile
from perceptext.engine.index import Index
from perceptext.engine.table import Table
from perceptext.tagger.lexicon import Lexicon
from perceptext.tagger.tagset import MAX_TAGS, TagSet
from perceptext.tagger.templates import MAX_COLUMNS, Template, groups
from perceptext.text import RULES


class State(NamedTuple):
    """It never changes: learning makes a new one, so threads that are tagging are not disturbed.

    The defaults are a tagger that knows nothing yet.
    """

    table: Table = Table(Index(), 0, 1, True)
    tagset: TagSet = TagSet([])
    lexicon: Lexicon = Lexicon()
    columns: int = 0
    rules: str = ""  # The tokenizer's; empty until they are chosen.
    sharpness: float = 0.0  # Of the softmax that gives confidences.
    trained_words: int = 0

    def templates(self) -> list[list[Template]]:
        return groups(self.columns, bool(self.lexicon.clusters))

    def pack(self) -> bytes:
        settings = {
            "tags": self.tagset.tags,
            "hint names": self.lexicon.hint_names,
            "columns": self.columns,
            "tokenizer": self.rules,
            "sharpness": self.sharpness,
            "trained words": self.trained_words,
        }
        return modelfile.pack("tagger", settings, {**self.table.arrays(), **self.lexicon.arrays()})

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.pack(),)

    @classmethod
    def read(cls, stored: modelfile.ModelFile) -> Self:
        tags = stored.distinct("tags", str)
        stored.require(0 < len(tags) <= MAX_TAGS, "the tags")
        state = cls(
            Table.read(stored, len(tags), narrow=True),
            TagSet(tags),
            Lexicon.read(stored, len(tags)),
            stored.setting("columns", int),
            stored.setting("tokenizer", str),
            stored.setting("sharpness", float),
            stored.setting("trained words", int),
        )
        stored.require(0 <= state.columns <= MAX_COLUMNS, "the number of columns")
        stored.require(state.rules in ("", *RULES), "the tokenizer")
        stored.require(0 < state.sharpness < 1e6, "the calibration")
        return state


def _unpickle(data: bytes) -> State:
    return State.read(modelfile.ModelFile(data, "The pickled tagger", "tagger"))
