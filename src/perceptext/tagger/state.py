"""All that defines a tagger, and its form in a model file."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from perceptext.engine import modelfile
from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.weights import ByteWeights
from perceptext.errors import DataError
from perceptext.evaluation.spans import is_bio
from perceptext.tagger.lexicon import Lexicon
from perceptext.tagger.schema import CURRENT, MAX_COLUMNS, Schema, Template
from perceptext.text.rules import TextRules

MAX_TAGS = 1000


class TagSet:
    """A label is a tag's position in `tags`.

    In a BIO tag set, I-X may only follow B-X or I-X. `openers` has, for each label, that of its
    B-X if it is an I-X, and else -1.
    """

    def __init__(self, tags: Iterable[str]) -> None:
        self.tags = tuple(tags)
        self.labels = {tag: label for label, tag in enumerate(self.tags)}
        self.is_bio = is_bio(self.tags)
        self.openers: memoryview = zeros("i", len(self.tags))
        for label, tag in enumerate(self.tags):
            inside = self.is_bio and tag.startswith("I-")
            self.openers[label] = self.labels.get("B" + tag[1:], -1) if inside else -1

    def extended(self, tags: set[str]) -> TagSet:
        """Return this set with `tags` added after it. Each I-X of a BIO set brings its B-X."""
        if is_bio({*self.tags, *tags}):
            tags = tags | {"B" + tag[1:] for tag in tags if tag.startswith("I-")}
        result = TagSet([*self.tags, *sorted(tags.difference(self.tags))])
        check_size(result.tags)
        return result

    def kin(self, tag: str) -> list[int]:
        """Return the labels that open a span if this tag does, or go on with one if it does."""
        marked = self.is_bio and tag[:2] in ("B-", "I-")
        return [label for label, other in enumerate(self.tags) if marked and other[:2] == tag[:2]]


def check_size(tags: set[str] | tuple[str, ...]) -> None:
    if len(tags) > MAX_TAGS:
        some = ", ".join(map(repr, sorted(tags)[:: len(tags) // 4]))
        raise DataError(
            f"There are over {MAX_TAGS:,} different tags, which is the limit; among them {some}. "
            "That usually means the wrong column: the tag must come last for each word. "
            "For a treebank's larger tag sets, train an annotator."
        )


class TaggerState(NamedTuple):
    """It never changes: learning makes a new one, so threads that are tagging are not disturbed.

    The defaults are a tagger that knows nothing yet.
    """

    weights: ByteWeights = ByteWeights(Index(), 0, 1)
    tagset: TagSet = TagSet([])
    lexicon: Lexicon = Lexicon()
    columns: int = 0
    schema: Schema = CURRENT
    rules: TextRules = TextRules.current("generic")
    sharpness: float = 0.08  # Of the softmax that gives confidences. This is a usual one.
    trained_words: int = 0
    held_out: dict[str, Any] | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return self.tagset.tags

    def templates(self) -> list[list[Template]]:
        assert self.schema.fits_16_bits(self.columns)
        return self.schema.groups(self.columns, bool(self.lexicon.clusters))

    def outside(self) -> int:
        """Return the label of O if a safe lead can settle it, and else -1."""
        return self.tagset.labels.get("O", -1) if self.schema.settles_outside else -1

    def pack(self, shared_lists: int | None = None) -> bytes:
        """Given the checksum of the bundled word lists, the file names those and holds no copy."""
        return modelfile.pack("tagger", *self.stored(shared_lists))

    def stored(self, shared_lists: int | None = None) -> modelfile.Contents:
        settings, arrays = self.rules.stored()
        lexicon_settings, lexicon_arrays = self.lexicon.stored(shared_lists)
        settings |= self.schema.stored() | lexicon_settings
        settings |= {
            "tags": self.tagset.tags,
            "columns": self.columns,
            "sharpness": self.sharpness,
            "trained words": self.trained_words,
            "held out": self.held_out or {},
        }
        return settings, arrays | self.weights.arrays() | lexicon_arrays

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.pack(),)

    @classmethod
    def read(cls, stored: modelfile.ModelFile, blank: bool = False) -> Self:
        """A `blank` state has no tags yet. Only a cluster is ever sent one."""
        tags, columns = stored.distinct("tags", str), stored.setting("columns", int)
        stored.require(0 < len(tags) <= MAX_TAGS or (blank and not tags), "the tags")
        stored.require(0 <= columns <= MAX_COLUMNS, "the number of columns")
        state = cls(
            ByteWeights.read(stored, len(tags)),
            TagSet(tags),
            Lexicon.read(stored, len(tags)),
            columns,
            Schema.read(stored, columns),
            TextRules.read(stored),
            stored.setting("sharpness", float),
            stored.setting("trained words", int),
            stored.setting("held out", dict, {}) or None,
        )
        stored.require(0 < state.sharpness < 1e6, "the calibration")
        stored.require(blank or state.trained_words > 0, "the number of words")
        return state


def _unpickle(data: bytes) -> TaggerState:
    """Users keep pickles, so this name stays."""
    return TaggerState.read(modelfile.ModelFile(data, "The pickled tagger", "tagger"), True)
