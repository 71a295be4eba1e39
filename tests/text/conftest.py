from itertools import pairwise

import pytest

from perceptext.text.rules import TextRules
from perceptext.text.texts import Tokens
from perceptext.text.tokenizer import Tokenizer


@pytest.fixture(scope="session")
def offsets():
    """Return a function that gives the `(start, stop)` of each token of each sentence."""
    tokenizers = {rules: Tokenizer(TextRules.current(rules)) for rules in ("english", "generic")}
    tokens = Tokens()

    def offsets(text, rules="english", lines=False):
        tokenizers[rules].lines = lines
        tokens.clear()
        tokens.texts.add(text)
        tokenizers[rules].split(tokens)
        tokens.restore()
        bounds = [tokens.sentence_bounds[at] for at in range(tokens.sentence_count + 1)]
        return [
            [(tokens.starts[at], tokens.stops[at]) for at in range(first, last)]
            for first, last in pairwise(bounds)
        ]

    return offsets


@pytest.fixture(scope="session")
def split(offsets):
    """Return a function that gives each sentence as its words with spaces between them."""

    def split(text, rules="english", lines=False):
        sentences = offsets(text, rules, lines)
        return [" ".join(text[a:b] for a, b in sentence) for sentence in sentences]

    return split
