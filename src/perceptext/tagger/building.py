"""Turn a decoder's labels into Python objects, which can cost more than choosing them."""

# ruff: noqa: F821
# mypy: disable-error-code="name-defined"
# The names that seem undefined are CPython's, and are declared in building.pxd.

import gc
from typing import Any

import cython

from perceptext.evaluation.spans import SpanFinder
from perceptext.tagger.decoder import Decoder
from perceptext.tagger.results import ScoredToken, Span, Token
from perceptext.tagger.state import TaggerState
from perceptext.text.texts import Tokens

KEPT = cython.declare(cython.Py_ssize_t, 1 << 10)  # Pairs; a power of 2.
LONGEST_KEPT = cython.declare(cython.Py_ssize_t, 20)
_construct = cython.declare(object, tuple.__new__)


class Builder:
    """Common words share one `(word, tag)` pair, which saves time and memory."""

    def __init__(self, tokens: Tokens, decoder: Decoder, state: TaggerState) -> None:
        self._decoder, self._tags, self._columns = decoder, state.tagset.tags, state.columns
        self._tokens, self._finder = tokens, SpanFinder(state.tagset.tags)
        self._kept = [("", None)] * KEPT

    def tags(self) -> list[str]:
        labels: cython.int[::1] = self._decoder.labels[: self._tokens.count]
        return [self._tags[label] for label in labels]

    def pairs(self, words: Any, sentence: cython.Py_ssize_t, confident: cython.bint) -> list[Any]:
        """Return the words of a decoded sentence with their tags."""
        first: cython.Py_ssize_t = self._tokens.sentence_bounds[sentence]
        count: cython.Py_ssize_t = self._tokens.sentence_bounds[sentence + 1] - first
        # A copy, as another thread may have changed the caller's list while we decoded.
        result: list[Any] = cython.cast(list, words)[:count]
        at: cython.Py_ssize_t
        for at in range(len(result)):
            word, tag = result[at], self._tags[self._decoder.labels[first + at]]
            if self._columns:
                extra = [self._decoder.confidences[first + at]] if confident else []
                result[at] = (*word, tag, *extra)
            elif confident:
                result[at] = (word, tag, self._decoder.confidences[first + at])
            else:
                result[at] = self._pair(word, tag, first + at)
        return result

    def sentences(self, text: str, offset: cython.Py_ssize_t, confident: cython.bint) -> list[Any]:
        """Return the sentences of a decoded text that begins at `offset` in the whole."""
        kind = ScoredToken if confident else Token
        tokens = []
        at: cython.Py_ssize_t
        for at in range(self._tokens.count):
            start: cython.Py_ssize_t = self._tokens.starts[at]
            stop: cython.Py_ssize_t = self._tokens.stops[at]
            tag = self._tags[self._decoder.labels[at]]
            chance = self._decoder.confidences[at] if confident else None
            word, first, end = text[start:stop], offset + start, offset + stop
            tokens.append(named(kind, 4 + confident, word, tag, first, end, chance, None, None))
        bounds: cython.longlong[::1] = self._tokens.sentence_bounds
        return [tokens[bounds[at] : bounds[at + 1]] for at in range(self._tokens.sentence_count)]

    def text_spans(self, pieces: Any) -> list[Any]:
        """Return the spans of each decoded piece."""
        labels: cython.int[::1] = self._decoder.labels
        return [
            spans_in(self._finder, labels, self._tokens, at, each) for at, each in enumerate(pieces)
        ]

    def word_spans(self, words: list[Any]) -> list[Span]:
        """Return the spans of the one decoded sentence, whose words these are."""
        spans = []
        self._finder.open(0, self._tokens.count)
        while self._finder.advance(self._decoder.labels):
            inside = words[self._finder.start : self._finder.stop]
            text = " ".join([word[0] for word in inside] if self._columns else inside)
            spans.append(_span(self._finder, text, self._finder.start, self._finder.stop))
        return spans

    def _pair(self, word: Any, tag: Any, token: cython.Py_ssize_t) -> Any:
        if type(word) is not str or len(cython.cast(str, word)) > LONGEST_KEPT:
            return word, tag
        place: cython.Py_ssize_t = (
            self._decoder.word_ids[token] + 1571 * self._decoder.labels[token] & KEPT - 1
        )
        kept = cython.cast(tuple, self._kept[place])
        if kept[1] is not tag or cython.cast(str, kept[0]) != cython.cast(str, word):
            kept = self._kept[place] = word, tag
        return kept


def spans_in(
    finder: SpanFinder,
    labels: cython.int[::1],
    tokens: Tokens,
    number: cython.Py_ssize_t,
    piece: Any,
) -> list[Span]:
    """Return the spans in one of the texts, which is that piece."""
    spans = []
    offset: cython.longlong = piece[0]
    text: str = piece[1]
    sentence: cython.Py_ssize_t
    for sentence in range(tokens.text_bounds[number], tokens.text_bounds[number + 1]):
        finder.open(tokens.sentence_bounds[sentence], tokens.sentence_bounds[sentence + 1])
        while finder.advance(labels):
            start: cython.Py_ssize_t = tokens.starts[finder.start] - tokens.texts.bounds[number]
            end: cython.Py_ssize_t = tokens.stops[finder.stop - 1] - tokens.texts.bounds[number]
            spans.append(_span(finder, text[start:end], offset + start, offset + end))
    return spans


@cython.cfunc
def _span(finder: SpanFinder, text: Any, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> Any:
    return named(Span, 4, text, finder.tags.names[finder.label], start, end, None, None, None)


@cython.final
@cython.cclass
class CollectorPaused:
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


def named(
    kind: Any, size: cython.Py_ssize_t, a: Any, b: Any, c: Any, d: Any, e: Any, f: Any, g: Any
) -> Any:
    """Return a `kind` of the first `size` fields: strings, numbers and None.

    CPython's own interface is several times as fast as a call. But what its constructor does
    changes between releases, so one that we have not tested gets the constructor.
    """
    if cython.compiled and PY_MINOR_VERSION <= 15:
        result = PyType_GenericAlloc(cython.cast(cython.pointer[PyTypeObject], kind), size)
        if PY_MINOR_VERSION >= 14:  # After its header a tuple keeps its hash, or -1 for none yet.
            header = cython.cast(cython.pointer[PyVarObject], cython.cast(cython.p_void, result))
            cython.cast(cython.pointer[cython.Py_ssize_t], header + 1)[0] = -1
        at: cython.Py_ssize_t = 0
        for field in (a, b, c, d, e, f, g):
            if at < size:
                Py_INCREF(field)
                PyTuple_SET_ITEM(result, at, field)
            at += 1  # noqa: SIM113
    else:
        result = _construct(kind, (a, b, c, d, e, f, g)[:size])
    if cython.compiled:
        # It can be in no cycle. The collector sees that for a plain tuple, but would scan this one.
        PyObject_GC_UnTrack(cython.cast(cython.p_void, result))
    return result
