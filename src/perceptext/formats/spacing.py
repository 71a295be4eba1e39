"""Keep with a treebank's sentence how it was typed, so that its splitting can be learned."""

from typing import TypeAlias

# For each word, whether white space follows it; and each fused token's first word, the word after
# its last, and its form.
Spacing: TypeAlias = tuple[bytes, list[tuple[int, int, str]]]
MOST_SPACED = 500_000  # Words. More teach little more about splitting.


class Spaced(list[tuple[str, ...]]):
    """A tagged sentence that has a `spacing`."""

    __slots__ = ("spacing",)
    spacing: Spacing


def typed_tokens(words: list[str], spacing: Spacing) -> list[tuple[str, bool, int, int]]:
    """Return each token's form, whether white space follows, and the range of its words."""
    spaces, fused = spacing
    tokens = [(word, spaces[at] > 0, at, at + 1) for at, word in enumerate(words)]
    for first, stop, form in reversed(fused):
        tokens[first:stop] = [(form, spaces[stop - 1] > 0, first, stop)]
    return tokens
