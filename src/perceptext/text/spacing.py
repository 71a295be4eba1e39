"""Keep with a treebank's sentence how it was typed, so that its splitting can be learned."""

import re
from functools import cache
from itertools import pairwise

from perceptext.text.chars import UNSPACED_RANGES

# For each word, whether white space follows it; and each fused token's first word, the word after
# its last, and its form.
type Spacing = tuple[bytes, list[tuple[int, int, str]]]
MOST_SPACED = 300_000  # Words. More teach little more about splitting.


class Spaced(list[tuple[str, ...]]):
    """A tagged sentence that has a `spacing`."""

    __slots__ = ("spacing",)
    spacing: Spacing

    def with_words(self, words: list[tuple[str, ...]]) -> Spaced:
        result = Spaced(words)
        result.spacing = self.spacing
        return result


@cache
def unspaced_letter() -> re.Pattern[str]:
    """Return the pattern of a letter from a script that puts no spaces between words."""
    return re.compile("[{}]".format("".join(f"{chr(a)}-{chr(b)}" for a, b in UNSPACED_RANGES)))


def is_unspaced(text: str) -> bool:
    return not text.isascii() and 3 * len(unspaced_letter().findall(text)) > len(text)


def spacing_of(sentence: object, words: list[str]) -> Spacing | None:
    """Return a sentence's own. Where none says otherwise, a script without spaces has none."""
    own = sentence.spacing if isinstance(sentence, Spaced) else None
    if (own and 0 in own[0]) or not is_unspaced("".join(words)):
        return own
    spaces = [(a[-1:] + b[:1]).isascii() for a, b in pairwise([*words, ""])]
    return bytes(spaces), own[1] if own else []


def typed_tokens(words: list[str], spacing: Spacing) -> list[tuple[str, bool, int, int]]:
    """Return each token's form, whether white space follows, and the range of its words."""
    spaces, fused = spacing
    tokens = [(word, spaces[at] > 0, at, at + 1) for at, word in enumerate(words)]
    for first, stop, form in reversed(fused):
        tokens[first:stop] = [(form, spaces[stop - 1] > 0, first, stop)]
    return tokens


def spaces_in(text: str, words: list[str], fused: list[tuple[int, int, str]]) -> bytes:
    """Return the spaces that the words have in their text. If it is not theirs, all have one."""
    everywhere = bytes([1] * len(words))
    spaces, at = bytearray(everywhere), 0
    for form, _, _, stop in typed_tokens(words, (everywhere, fused)):
        while text[at : at + 1].isspace():
            at += 1
        if not text.startswith(form, at):
            return everywhere
        at += len(form)
        spaces[stop - 1] = not text[at : at + 1].strip()
    return bytes(spaces)
