"""What a tagger returns for raw text."""

from typing import NamedTuple


class Token(NamedTuple):
    """A tagged word. `text` is always what stands from `start` to `end` in the input."""

    text: str
    tag: str
    start: int
    end: int


class ScoredToken(NamedTuple):
    """A `Token` with the probability that its tag is right."""

    text: str
    tag: str
    start: int
    end: int
    confidence: float


class Span(NamedTuple):
    """A chunk or an entity. `start` and `end` slice the input, be it a text or a list of words."""

    text: str
    label: str
    start: int
    end: int
