"""Why a model chose a label, in the user's own words."""

from typing import NamedTuple

from perceptext.text import Label


class Reason(NamedTuple):
    """One feature's vote: positive for the chosen label, negative for the runner-up.

    `spans` are the `(start, end)` offsets in the explanation's text that the feature came from.
    """

    feature: str
    weight: float
    spans: tuple[tuple[int, int], ...] = ()


class Explanation(NamedTuple):
    """A label and the reasons that set it above the runner-up, the strongest first.

    For a tagger, `text` is the sentence, and `focus` gives the offsets of the tagged word in it.
    Where a text may have several labels there is no runner-up, and reasons speak for or against.
    """

    text: str
    label: Label
    probability: float
    runner_up: Label | None
    reasons: tuple[Reason, ...]
    focus: tuple[int, int] | None = None

    def __str__(self) -> str:
        subject = f"{self.text[self.focus[0] : self.focus[1]]}: " if self.focus else ""
        heading = f"{subject}{self.label} ({self.probability:.1%})"
        heading += "" if self.runner_up is None else f", ahead of {self.runner_up}"
        lines = [f"  {reason.weight:+7.2f}  {reason.feature}" for reason in self.reasons]
        return "\n".join([heading, *lines])
