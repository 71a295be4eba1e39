"""Turn texts into vectors of word counts."""

from collections.abc import Iterable, Iterator

from perceptext.errors import DataError, InputTypeError


class Vocabulary:
    """A fixed, ordered list of words. Case and punctuation count.

    >>> Vocabulary(["bread", "break", "sale", "buy", "drugs"]).vectorize("buy buy drugs eggs")
    [0, 0, 0, 2, 1]
    """

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, str):
            raise InputTypeError("A vocabulary takes a list of words, not a str. Try text.split().")
        self.words = tuple(words)
        self._positions: dict[str, int] = {}
        for position, word in enumerate(self.words):
            if self._positions.setdefault(word, position) != position:
                raise DataError(f"The word {word!r} is listed twice. Give each word once.")

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._positions

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.words == other.words

    def __hash__(self) -> int:
        return hash(self.words)

    def __repr__(self) -> str:
        return f"Vocabulary({list(self.words)!r})"

    def index(self, word: str) -> int | None:
        return self._positions.get(word)

    def one_hot(self, word: str) -> list[int]:
        """Return a 1 at the word's position; all zeros for an unknown word."""
        return self._counts([word])

    def vectorize(self, text: str) -> list[int]:
        """Split at white space, and count each known word."""
        if not isinstance(text, str):
            raise InputTypeError(f"vectorize takes a str, not {type(text).__name__}.")
        return self._counts(text.split())

    def _counts(self, words: list[str]) -> list[int]:
        counts = [0] * len(self.words)
        for word in words:
            if word in self._positions:
                counts[self._positions[word]] += 1
        return counts
