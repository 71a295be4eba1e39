"""Split raw text into sentences and words."""

import cython

from perceptext.errors import DataError

if cython.compiled:
    from cython.cimports.perceptext.text.chars import DIGIT, FOLDED, LETTER, MARK, SPACE, TRAITS
    from cython.cimports.perceptext.text.tokens import Tokens
else:
    from perceptext.text.chars import DIGIT, FOLDED, LETTER, MARK, SPACE, TRAITS
    from perceptext.text.tokens import Tokens

RULES = ("english", "generic")


@cython.final
@cython.cclass
class Tokenizer:
    """One thread uses an instance at a time."""

    def __init__(self, rules: str) -> None:
        if rules not in RULES:
            raise DataError(f"There are no tokenizer rules {rules!r}. Choose one of {RULES}.")
        self.rules = rules
        self._english = rules == "english"

    @cython.ccall
    def split(self, tokens: Tokens) -> cython.void:
        """Add the tokens and sentences of every text in `tokens.texts`."""
        text: cython.Py_ssize_t
        tokens.reserve(tokens.texts.bounds[tokens.texts.count])
        with cython.nogil:
            for text in range(tokens.texts.count):
                _split(tokens, tokens.texts.bounds[text], tokens.texts.bounds[text + 1])
                tokens.end_text()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _split(tokens: Tokens, at: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.void:
    word: cython.uint = LETTER | DIGIT | MARK
    while at < stop:
        traits: cython.uint = TRAITS[tokens.texts.codes[at]]
        start: cython.Py_ssize_t = at
        at += 1
        if not traits & SPACE:
            while traits & word and at < stop and TRAITS[tokens.texts.codes[at]] & word:
                at += 1
            tokens.starts[tokens.count], tokens.stops[tokens.count] = start, at
            tokens.count += 1
        ends: cython.bint = at == stop or traits & FOLDED in (10, 33, 46, 63)
        if ends and tokens.count > tokens.sentence_bounds[tokens.sentence_count]:
            tokens.end_sentence()
