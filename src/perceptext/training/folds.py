"""Deal sentences into folds, so that training can describe each by what the others show."""

from collections.abc import Iterable
from math import isqrt

from perceptext.engine.sightings import FOLDS

_MOST_REMEMBERED = 200_000


class Folds:
    """Folds are ever longer runs, as a new document is what brings new words."""

    def __init__(self) -> None:
        self._count = 0
        self._folds: dict[int, int] = {}

    def of(self, words: Iterable[str]) -> int:
        """Return the next sentence's. A copy shares its original's, or no word would seem new."""
        key, fold = hash(tuple(words)), isqrt(self._count) % FOLDS
        self._count += 1
        remember = (
            self._folds.setdefault if len(self._folds) < _MOST_REMEMBERED else self._folds.get
        )
        return remember(key, fold)
