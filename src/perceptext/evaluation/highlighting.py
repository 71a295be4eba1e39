"""Show a mistake's text with the words that decided it marked."""

from collections.abc import Iterator
from itertools import groupby

from perceptext.evaluation.explanation import Explanation
from perceptext.evaluation.markup import Html, element, joined

LONGEST_EXCERPT = 500
_FAINTEST = 0.25  # Of the strongest vote. Marking weaker ones would mark every word.


def highlighted(explanation: Explanation) -> Html:
    """Return the text, or the part of a long one around the focus or the strongest reason."""
    text, focus = explanation.text, explanation.focus
    places = (reason.spans[0] for reason in explanation.reasons if reason.spans)
    anchor, _ = focus or next(places, (0, 0))
    start = max(0, min(anchor - LONGEST_EXCERPT // 2, len(text) - LONGEST_EXCERPT))
    stop = min(start + LONGEST_EXCERPT, len(text))
    votes = _votes(explanation, start, stop)
    strongest = max(map(abs, votes), default=0) or 1
    shares = [vote / strongest for vote in votes]

    def part(low: int, high: int) -> Iterator[object]:
        return _marked(text[low:high], shares[low - start : high - start])

    if focus:
        left, right = focus[0], min(focus[1], stop)
        word = element("strong", *part(left, right))
        parts = [*part(start, left), word, *part(right, stop)]
    else:
        parts = list(part(start, stop))
    return joined(["… " if start else "", *parts, " …" if stop < len(text) else ""])


def _votes(explanation: Explanation, start: int, stop: int) -> list[float]:
    """Return for each character the sum of the reasons that cover it."""
    votes = [0.0] * (stop - start)
    for reason in explanation.reasons:
        for low, high in reason.spans:
            for at in range(max(low, start), min(high, stop)):
                votes[at - start] += reason.weight
    return votes


def _marked(text: str, shares: list[float]) -> Iterator[object]:
    for share, run in groupby(zip(shares, text, strict=True), key=lambda pair: pair[0]):
        words = "".join(char for _, char in run)
        if abs(share) < _FAINTEST:
            yield words
        else:
            side = "for" if share > 0 else "against"
            yield element("mark", words, class_=side, style=f"--heat:{0.1 + 0.4 * abs(share):.2f}")
