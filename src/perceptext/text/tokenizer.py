"""Split raw text into sentences and words, with exact offsets."""

from typing import Any

import cython

from perceptext.engine.pool import Pool, Worker
from perceptext.text.blocks import PIECE, pieces
from perceptext.text.rules import LANGUAGES, TextRules
from perceptext.text.sentences import Boundaries
from perceptext.text.texts import Tokens
from perceptext.text.words import Words

if not cython.compiled:
    from perceptext.text.blocks import block_end
    from perceptext.text.chars import DIGIT, FOLDED, LETTER, UPPER
    from perceptext.text.window import ABBREVIATION
    from perceptext.text.words import GLUED, MARGIN


class Tokenizer:
    """Puts every character but white space in one token. One thread uses an instance at a time.

    If `lines` is set, each line that is not blank is one sentence.
    """

    def __init__(self, rules: TextRules) -> None:
        self.lines = False
        self._words, self._composing = Words(rules), rules.composed
        self._sentences = Boundaries(self._words, rules.sentence_weights())
        self._gaps: Any = None
        if rules.gaps is not None:
            from perceptext.text.gaps import Gaps

            self._gaps = Gaps(rules.gaps)

    def split(self, tokens: Tokens) -> cython.void:
        """Add the tokens and sentences of every text in `tokens.texts`, without the GIL.

        The caller must `restore` the tokens before it takes their offsets for the user's.
        """
        if self._composing:
            tokens.compose()
        text: cython.Py_ssize_t
        self._words.text.texts = tokens.texts
        with cython.nogil:
            for text in range(tokens.texts.count):
                start: cython.Py_ssize_t = tokens.texts.bounds[text]
                stop: cython.Py_ssize_t = tokens.texts.bounds[text + 1]
                while start < stop:
                    self._words.text.start = start
                    start = self._words.text.stop = block_end(tokens.texts, start, stop, self.lines)
                    self._words.scan()
                    if self.lines:
                        self._sentences.mark_one()
                    else:
                        self._sentences.mark()
                    _copy(self._words, self._sentences, tokens)
                tokens.end_text()
        if self._gaps is not None:
            self._gaps.correct(tokens, self.lines)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _copy(words: Words, sentences: Boundaries, tokens: Tokens) -> cython.int:
    """Add a block's sentences to the tokens, giving abbreviations their periods."""
    count: cython.Py_ssize_t = words.end - MARGIN + words.markup.count
    if (
        tokens.count + count > tokens.starts.shape[0]
        or tokens.sentence_count + count + 2 > tokens.sentence_bounds.shape[0]
    ):
        with cython.gil:
            tokens.reserve(count)
    word: cython.Py_ssize_t
    markup: cython.bint = words.markup.count > 0
    item: cython.Py_ssize_t = 0
    for word in range(MARGIN, words.end):
        if markup:
            item = _copy_markup(words, tokens, item, word, True)
        if words.firsts[word] & FOLDED == ord(".") and _shortens(words, sentences, word):
            tokens.stops[tokens.count - 1] = words.stops[word]
        else:
            _add(tokens, words.starts[word], words.stops[word])
        if sentences.opens[word + 1]:
            if markup:
                item = _copy_markup(words, tokens, item, word + 1, word + 1 == words.end)
            tokens.end_sentence()
    if item < words.markup.count:  # The block has no words.
        _copy_markup(words, tokens, item, MARGIN, True)
        tokens.end_sentence()
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _copy_markup(
    words: Words,
    tokens: Tokens,
    item: cython.Py_ssize_t,
    word: cython.Py_ssize_t,
    every: cython.bint,
) -> cython.Py_ssize_t:
    """Add the items before a word, or only those that close a sentence. Return the next item."""
    while item < words.markup.count and words.markup.words[item] == word:
        if not (every or words.markup.closes(item)):
            break
        _add(tokens, words.markup.starts[item], words.markup.stops[item])
        item += 1
    return item


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(tokens: Tokens, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.void:
    tokens.starts[tokens.count], tokens.stops[tokens.count] = start, stop
    tokens.count += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _shortens(words: Words, sentences: Boundaries, period: cython.Py_ssize_t) -> cython.bint:
    """Is this the period of an abbreviation inside a sentence?"""
    if (
        words.stops[period - 1] != words.starts[period]
        or sentences.opens[period]
        or sentences.opens[period + 1]
        or words.stops[period] > words.starts[period] + 1
        or words.text.is_doubled(words.starts[period])
        or not words.firsts[period - 1] & LETTER
    ):
        return False
    if words.classes[period - 1] & ABBREVIATION:
        return True
    length: cython.Py_ssize_t = words.stops[period - 1] - words.starts[period - 1]
    if length == 1 or words.gaps[period + 1] == GLUED:
        return length == 1 or (length <= 4 and words.text.among(words.stops[period], b",;:"))
    if words.text.english:  # Other abbreviations are rare, but for the likes of "No. 5".
        return length <= 4 and words.firsts[period + 1] & DIGIT != 0
    return length <= (4 if words.firsts[period - 1] & UPPER else 3)


@cython.final
@cython.cclass
class _SentenceFinder(Worker):
    _tokenizer: Tokenizer
    _tokens: Tokens

    def __init__(self, rules: TextRules) -> None:
        self._tokenizer, self._tokens = Tokenizer(rules), Tokens()

    def find(self, text: str, _: object) -> list[str]:
        tokens: Tokens = self._tokens
        tokens.clear()
        tokens.texts.add(text)
        self._tokenizer.split(tokens)
        tokens.restore()
        bounds: cython.longlong[::1] = tokens.sentence_bounds
        return [
            text[tokens.starts[bounds[at]] : tokens.stops[bounds[at + 1] - 1]]
            for at in range(tokens.sentence_count)
        ]


_POOLS = {name: Pool(_SentenceFinder, TextRules.current(name)) for name in LANGUAGES}


def split_sentences(text: str, language: str) -> list[str]:
    """Return the sentences as typed, without the white space between them, from any thread."""
    sentences = []
    for piece in [text] if len(text) <= PIECE else pieces([text], True):
        sentences += _POOLS[language].run(_SentenceFinder.find, piece)
    return sentences
