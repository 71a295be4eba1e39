"""Take batches from Python objects, through one thread's decoder, and back to Python objects."""

import gc
from typing import Any

import cython

from perceptext.errors import DataError
from perceptext.tagger.results import ScoredToken, Token
from perceptext.tagger.sentences import WORDS_EXPECTED, as_list
from perceptext.text.tokenizer import Tokenizer

if cython.compiled:
    from cython.cimports.cpython.ref import Py_INCREF
    from cython.cimports.cpython.tuple import PyTuple_SET_ITEM
    from cython.cimports.cpython.object import PyTypeObject
    from cython.cimports.perceptext.tagger.decoder import Decoder
    from cython.cimports.perceptext.tagger.sentences import add_sentence
    from cython.cimports.perceptext.text.tokens import Tokens
else:
    from perceptext.tagger.decoder import Decoder
    from perceptext.tagger.sentences import add_sentence
    from perceptext.text.tokens import Tokens

_MOST_KEPT_CHARS = cython.declare(cython.Py_ssize_t, 1 << 20)


@cython.final
@cython.cclass
class Worker:
    """One thread uses a worker at a time."""

    decoder = cython.declare(Decoder, visibility="readonly")
    _tokens: Tokens
    _tokenizer: Any
    _rules: str
    _tags: tuple[str, ...]
    _columns: cython.Py_ssize_t

    def __init__(self, state: Any) -> None:
        self.decoder = Decoder(state)
        self._tokens, self._tokenizer, self._rules = self.decoder.tokens, None, state.rules or "generic"
        self._tags, self._columns = state.tagset.tags, state.columns

    def tag(self, words: Any, confident: cython.bint) -> list[Any]:
        if type(words) is not list:
            words = as_list(words, WORDS_EXPECTED)
        self._tokens.clear()
        add_sentence(self._tokens, words, self._columns, False)
        self.decoder.decode(confident)
        return self._pairs(words, 0, confident)

    def tag_sents(self, sentences: list[Any], confident: cython.bint) -> list[Any]:
        self.decode_sentences(sentences, False, confident)
        at: cython.Py_ssize_t
        with _CollectorPaused():
            return [self._pairs(sentences[at], at, confident) for at in range(len(sentences))]

    def judge(self, sentences: list[Any], confident: cython.bint) -> tuple[list[Any], ...]:
        """Tag checked, tagged sentences, and return what `Tally.add_sentences` takes."""
        self.decode_sentences(sentences, True, confident)
        at: cython.Py_ssize_t
        truths = [word[self._columns + 1] for sentence in sentences for word in sentence]
        guesses = [self._tags[self.decoder.labels[at]] for at in range(self._tokens.count)]
        confidences = memoryview(self.decoder.confidences)[: self._tokens.count].tolist()
        return truths, guesses, confidences, sentences

    def tag_text(self, piece: tuple[int, str], confident: cython.bint) -> list[Any]:
        """Return the sentences of a piece of text, given with its offset in the whole."""
        offset: cython.Py_ssize_t = piece[0]
        text: str = piece[1]
        self.decode_text(text, confident)
        at: cython.Py_ssize_t
        with _CollectorPaused():
            tokens = [self._token(text, offset, at, confident) for at in range(self._tokens.count)]
            return [
                tokens[self._tokens.sentence_bounds[at] : self._tokens.sentence_bounds[at + 1]]
                for at in range(self._tokens.sentence_count)
            ]

    def is_bloated(self) -> bool:
        """Say whether a huge input has left buffers that are not worth keeping."""
        return max(self._tokens.texts.codes.shape[0], self._tokens.count) > _MOST_KEPT_CHARS

    def decode_sentences(
        self, sentences: list[Any], tagged: cython.bint, confident: cython.bint
    ) -> None:
        self._tokens.clear()
        for words in sentences:
            add_sentence(self._tokens, words, self._columns, tagged)
        self.decoder.decode(confident)

    def decode_text(self, text: str, confident: cython.bint) -> None:
        self._tokens.clear()
        self._tokens.texts.add(text)
        self.decode_texts(confident)

    def decode_texts(self, confident: cython.bint) -> None:
        """Split and tag the texts that the caller has put in `decoder.tokens`."""
        if self._columns:
            raise DataError(
                "This tagger needs extra columns, which raw text lacks. Give it words with theirs."
            )
        if self._tokenizer is None:
            self._tokenizer = Tokenizer(self._rules)
        self._tokenizer.split(self._tokens)
        self.decoder.decode(confident)

    @cython.cfunc
    def _pairs(self, words: list[Any], sentence: cython.Py_ssize_t, confident: cython.bint) -> list[Any]:
        first: cython.Py_ssize_t = self._tokens.sentence_bounds[sentence]
        # A copy, as another thread may have changed the caller's list while we decoded.
        result: list[Any] = words[: self._tokens.sentence_bounds[sentence + 1] - first]
        at: cython.Py_ssize_t
        for at in range(len(result)):
            word, tag = result[at], self._tags[self.decoder.labels[first + at]]
            pair: tuple[Any, ...] = (*word, tag) if self._columns else (word, tag)
            result[at] = (*pair, self.decoder.confidences[first + at]) if confident else pair
        return result

    @cython.cfunc
    def _token(
        self, text: str, offset: cython.Py_ssize_t, at: cython.Py_ssize_t, confident: cython.bint
    ) -> object:
        start: cython.Py_ssize_t = self._tokens.starts[at]
        stop: cython.Py_ssize_t = self._tokens.stops[at]
        fields: tuple[Any, ...] = (text[start:stop], self._tags[self.decoder.labels[at]], offset + start, offset + stop)
        if confident:
            return _named(ScoredToken, (*fields, self.decoder.confidences[at]))
        return _named(Token, fields)


@cython.final
@cython.cclass
class _CollectorPaused:
    """Let the cycle collector see a batch's results once, not after every few hundred.

    Otherwise it takes as long as the tagging. Compiled, the block never gives up the GIL.
    """

    _was_enabled: cython.bint

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            gc.enable()


@cython.cfunc
def _named(kind: type, fields: tuple[Any, ...]) -> object:
    """Return `kind(*fields)` for a named tuple of strings and numbers, five times as fast."""
    if not cython.compiled:
        return kind(*fields)
    result = PyType_GenericAlloc(cython.cast(cython.pointer[PyTypeObject], kind), len(fields))
    # It can be in no cycle. The collector sees that for a plain tuple, but would scan this forever.
    PyObject_GC_UnTrack(cython.cast(cython.p_void, result))
    at: cython.Py_ssize_t
    for at in range(len(fields)):
        Py_INCREF(fields[at])
        PyTuple_SET_ITEM(result, at, fields[at])
    return result
