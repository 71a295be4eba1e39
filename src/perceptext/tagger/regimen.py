"""Choose how hard to train a tagger, and how large it may grow, from the size of its corpus."""

import warnings
from typing import NamedTuple, Self

from perceptext.engine.pruning import most_rows
from perceptext.errors import DataError, check_count
from perceptext.tagger.schema import Atom, Template
from perceptext.tagger.state import TaggerState

_EPOCHS = 8
_FEW_WORDS = 2000  # So little takes more epochs to sink in.
_MOST_STEPS = 20_000_000  # A corpus so large that it passes this needs fewer epochs.
_REVIEWS = 4
_MOST_REVIEWED = 10_000_000  # Words. More bring enough hard cases of their own.
_MOST_FOCUS = 12
_ALONE = 2  # A feature that is only the word has this many times the focus.
_OWN_WORD = (Atom.WORD, Atom.FORM, Atom.CASE_AND_WORD)
_WORDS_PER_COMMON_FEATURE, _MOST_COMMON = 60, 150_000
_FEATURES_PER_KNOWN_WORD = 2
_MOST_FEATURES = 4_000_000  # Training holds twice as many, in an index with room to double.


def check_limit(features: int | None) -> None:
    if features is not None:
        check_count(features, "max_features")
        if features > _MOST_FEATURES:
            raise DataError(f"max_features may be at most {_MOST_FEATURES:,}, not {features:,}.")


def usual_epochs(words: int, reviewed: bool) -> int:
    """There are at least two, so that one can follow any pruning."""
    epochs = min(_EPOCHS * (1 if words > _FEW_WORDS else 3), _MOST_STEPS // words)
    return max((epochs + 2) // 3 if reviewed else epochs, 2)


class Regimen(NamedTuple):
    """How to train.

    A `focus` above 1 keeps a lesson to its own words: features that name the word take steps that
    many times as large, and the others as much smaller. The margin narrows for words that were
    right already.
    """

    epochs: int
    reviews: int
    focus: float
    common: int  # So many of the first features take smaller steps.
    features: int  # The most that the model may end with.
    large: bool  # If so, all the room is reserved, since doubling needs half as much again.

    @classmethod
    def choose(
        cls, state: TaggerState, words: int, epochs: int, features: int | None, large: bool
    ) -> Self:
        """The less that the words add to all that the state has learned, the sharper the focus."""
        known = state.trained_words
        focus = min(round((1 + known / words) ** (1 / 6), 2), _MOST_FOCUS)
        common = state.weights.size if known else words // _WORDS_PER_COMMON_FEATURE + 1
        # A model that is already past the usual limit may still grow a little.
        usual = max(most_rows(len(state.labels)) // 2, state.weights.size * 9 // 8)
        reviews = _REVIEWS if words <= _MOST_REVIEWED else 0
        return cls(epochs, reviews, focus, min(common, _MOST_COMMON), features or usual, large)

    def share(self, template: Template) -> float:
        """Return the size of this template's steps. The word alone carries over to any context."""
        if not any(part.offset == 0 and part.place in _OWN_WORD for part in template):
            return 1 / self.focus
        return self.focus if template[1:] else 1 + _ALONE * (self.focus - 1)

    @property
    def known_words(self) -> int:
        return max(self.features // _FEATURES_PER_KNOWN_WORD, 1)

    def report(self, rows: int, too_few: int) -> None:
        """Say so if the features reached their limit, or words met `too_few` times were dropped."""
        cuts = [f"it kept only the heaviest {self.features:,} features"] * (rows > self.features)
        cuts += [f"words met under {too_few + 1} times count as new"] * (too_few > 0)
        if cuts:
            warnings.warn(
                f"The tagger reached its limit of size, so {', and '.join(cuts)}. Training with a "
                "higher max_features (--max-features) may make it a little more accurate.",
                stacklevel=1,
            )
