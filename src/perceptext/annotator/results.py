"""What an annotator returns."""

from typing import NamedTuple

from perceptext.tagger.results import Span


class Word(NamedTuple):
    """A layer that the annotator lacks, or was not asked for, is None.

    `text` is what stands from `start` to `end`, except for the words of a fused token that are not
    slices of it, which all have the token's offsets. `features` is written as in CoNLL-U, such as
    "Number=Sing|Person=3", and is empty for a word that has none.
    """

    text: str
    start: int
    end: int
    lemma: str | None
    upos: str | None
    xpos: str | None
    features: str | None


class Document(NamedTuple):
    sentences: list[list[Word]]
    entities: list[Span]
    noun_phrases: list[Span]

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence]
