"""Write tagged tokens with no object for each: as text, JSON Lines, CoNLL-U or flat arrays."""

import json
from typing import Any, NamedTuple

import cython

from perceptext.engine.arrays import zeros
from perceptext.evaluation.spans import SpanFinder
from perceptext.tagger.decoder import Decoder
from perceptext.tagger.state import TagSet
from perceptext.text.output import Output
from perceptext.text.texts import Tokens, composed

if not cython.compiled:
    from perceptext.text.chars import FOLDED, LETTER, SPACE, TRAITS

FORMATS = ("text", "jsonl", "conllu")
_PHRASES: list[str] = []


def _phrase(text: str) -> int:
    _PHRASES.append(text)
    return len(_PHRASES) - 1


BLANK = cython.declare(cython.int, _phrase(" "))
NEWLINE = cython.declare(cython.int, _phrase("\n"))
SLASH = cython.declare(cython.int, _phrase("/"))
POINT = cython.declare(cython.int, _phrase("."))
TAB = cython.declare(cython.int, _phrase("\t"))
DASH = cython.declare(cython.int, _phrase("-"))
BAR = cython.declare(cython.int, _phrase("|"))
NOTHING = cython.declare(cython.int, _phrase("_"))
JSON_TEXT = cython.declare(cython.int, _phrase('{"text": "'))
QUOTE = cython.declare(cython.int, _phrase('"'))
JSON_START = cython.declare(cython.int, _phrase(', "start": '))
JSON_END = cython.declare(cython.int, _phrase(', "end": '))
JSON_TOKENS = cython.declare(cython.int, _phrase(', "tokens": ['))
JSON_TOKENS_ALONE = cython.declare(cython.int, _phrase('{"tokens": ['))
JSON_CONFIDENCE = cython.declare(cython.int, _phrase(', "confidence": '))
JSON_SPANS = cython.declare(cython.int, _phrase('], "spans": ['))
JSON_CLOSE = cython.declare(cython.int, _phrase("}"))
JSON_NEXT = cython.declare(cython.int, _phrase("}, "))
JSON_COMMA = cython.declare(cython.int, _phrase(", "))
JSON_LAST = cython.declare(cython.int, _phrase("]}\n"))
SENTENCE_ID = cython.declare(cython.int, _phrase("# sent_id = "))
SENTENCE_TEXT = cython.declare(cython.int, _phrase("\n# text = "))
RANGE_FIELDS = cython.declare(cython.int, _phrase("\t_" * 7 + "\t"))
NO_SPACE = cython.declare(cython.int, _phrase("SpaceAfter=No"))
CONFIDENCE = cython.declare(cython.int, _phrase("Confidence="))
FIRST_TAG = cython.declare(cython.int, len(_PHRASES))


class Layout(NamedTuple):
    format: str
    column: int  # Where CoNLL-U gets the tags, counted from 0.
    confident: bool


def _tag_phrase(tag: str, format: str, column: int) -> str:
    """Return a tag with all the fixed text around it."""
    if format == "conllu":
        return "\t" + "".join([f"{tag if at == column else '_'}\t" for at in range(2, 9)])
    return f"/{tag}" if format == "text" else _json_phrase("tag", tag)


def _json_phrase(key: str, value: str) -> str:
    """Return the end of a JSON string, and the member that follows it."""
    return f'", "{key}": {json.dumps(value, ensure_ascii=False)}'


@cython.final
@cython.cclass
class Writer:
    """Writes one batch."""

    _decoder: Decoder
    _tokens: Tokens
    _out: Output
    _finder: SpanFinder
    _first_label: cython.int  # The phrase of the span label 0.
    _has_spans: cython.bint
    _format: cython.int
    _confident: cython.bint
    _offset: cython.longlong

    def __init__(self, tagset: TagSet, layout: Layout) -> None:
        format, column, self._confident = layout
        self._has_spans = tagset.is_bio and format == "jsonl"
        self._finder = SpanFinder(tagset.tags if self._has_spans else ())
        tags = [_tag_phrase(tag, format, column) for tag in tagset.tags]
        labels = [_json_phrase("label", name) for name in self._finder.tags.names]
        self._out, self._first_label = Output([*_PHRASES, *tags, *labels]), FIRST_TAG + len(tags)
        self._format = FORMATS.index(format)

    def write(self, tokens: Tokens, decoder: Decoder, offset: cython.longlong) -> bytes:
        """Return the decoded text, which begins at `offset` in the whole input, as UTF-8.

        Words that came already split have no offsets, which an `offset` of -1 says.
        """
        self._decoder, self._tokens, self._offset = decoder, tokens, offset
        sentence: cython.Py_ssize_t
        with cython.nogil:
            for sentence in range(self._tokens.sentence_count):
                first: cython.Py_ssize_t = self._tokens.sentence_bounds[sentence]
                stop: cython.Py_ssize_t = self._tokens.sentence_bounds[sentence + 1]
                if self._format == 0:
                    self._slashed(first, stop)
                elif self._format == 1:
                    self._json(first, stop)
                else:
                    self._conllu(first, stop)
        data = self._out.take()
        if self._format == 2 and not data.isascii():  # CoNLL-U requires this normal form.
            return composed(data.decode()).encode()
        return data

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _slashed(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        token: cython.Py_ssize_t
        for token in range(first, stop):
            self._words(token, token)
            self._out.phrase(FIRST_TAG + self._decoder.labels[token])
            self._confidence(SLASH, token)
            self._out.phrase(BLANK if token + 1 < stop else NEWLINE)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _json(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        if self._offset >= 0:
            self._out.phrase(JSON_TEXT)
            self._words(first, stop - 1)
            self._out.phrase(QUOTE)
            self._offsets(first, stop - 1)
        self._out.phrase(JSON_TOKENS if self._offset >= 0 else JSON_TOKENS_ALONE)
        token: cython.Py_ssize_t
        for token in range(first, stop):
            self._out.phrase(JSON_TEXT)
            self._words(token, token)
            self._out.phrase(FIRST_TAG + self._decoder.labels[token])
            if self._offset >= 0:
                self._offsets(token, token)
            self._confidence(JSON_CONFIDENCE, token)
            self._out.phrase(JSON_NEXT if token + 1 < stop else JSON_CLOSE)
        if self._has_spans:
            self._json_spans(first, stop)
        return self._out.phrase(JSON_LAST)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _json_spans(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        before: cython.int = JSON_SPANS
        self._finder.open(first, stop)
        while self._finder.advance(self._decoder.labels):
            self._out.phrase(before)
            self._json_span(first, self._finder.start, self._finder.stop)
            before = JSON_COMMA
        return self._out.phrase(JSON_SPANS) if before == JSON_SPANS else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _json_span(
        self, first: cython.Py_ssize_t, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.int:
        """Words that came already split are joined by blanks, and counted from the `first`."""
        self._out.phrase(JSON_TEXT)
        token: cython.Py_ssize_t
        if self._offset >= 0:
            self._words(start, stop - 1)
            self._out.phrase(self._first_label + self._finder.label)
            self._offsets(start, stop - 1)
        else:
            for token in range(start, stop):
                self._words(token, token)
                self._out.phrase(
                    BLANK if token + 1 < stop else self._first_label + self._finder.label
                )
            self._bounds(start - first, stop - first)
        return self._out.phrase(JSON_CLOSE)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _conllu(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        """A sentence's id is its offset, which a thread knows without waiting for the others."""
        self._out.phrase(SENTENCE_ID)
        self._out.number(self._offset + self._tokens.starts[first], 1)
        self._out.phrase(SENTENCE_TEXT)
        token: cython.Py_ssize_t
        for token in range(first, stop):
            self._words(token, token)
            if token + 1 < stop and not self._touches_next(token):
                self._out.phrase(BLANK)
        self._out.phrase(NEWLINE)
        last: cython.Py_ssize_t = first - 1  # The last word of the contraction that we are in.
        for token in range(first, stop):
            if token > last and self._has_clitic(token, stop):
                last = self._range_line(token, first, stop)
            self._out.number(token - first + 1, 1)
            self._out.phrase(TAB)
            self._words(token, token)
            self._out.phrase(FIRST_TAG + self._decoder.labels[token])
            self._misc(token, token > last and self._touches_next(token), self._confident)
        return self._out.phrase(NEWLINE)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _range_line(
        self, token: cython.Py_ssize_t, first: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        """Write the line of a contraction, such as "don't", and return its last word."""
        last: cython.Py_ssize_t = token
        while self._has_clitic(last, stop):
            last += 1
        self._out.number(token - first + 1, 1)
        self._out.phrase(DASH)
        self._out.number(last - first + 1, 1)
        self._out.phrase(TAB)
        self._words(token, last)
        self._out.phrase(RANGE_FIELDS)
        self._misc(last, self._touches_next(last), False)
        return last

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _misc(
        self, token: cython.Py_ssize_t, no_space: cython.bint, confident: cython.bint
    ) -> cython.int:
        if confident:
            self._confidence(CONFIDENCE, token)
            if no_space:
                self._out.phrase(BAR)
        if no_space or not confident:
            self._out.phrase(NO_SPACE if no_space else NOTHING)
        return self._out.phrase(NEWLINE)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _touches_next(self, token: cython.Py_ssize_t) -> cython.bint:
        after: cython.Py_ssize_t = self._tokens.stops[token]
        return after < self._tokens.texts.bounds[1] and not self._traits(after) & SPACE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _has_clitic(self, token: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.bint:
        """Say whether the tokenizer split this word from the next one within a run of letters."""
        joint: cython.Py_ssize_t = self._tokens.stops[token]
        if token + 1 == stop or self._tokens.starts[token + 1] != joint:
            return False
        apostrophe: cython.bint = self._traits(joint) & FOLDED == 0x27
        after: cython.Py_ssize_t = min(joint + apostrophe, self._tokens.stops[token + 1] - 1)
        return self._traits(joint - 1) & self._traits(after) & LETTER != 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _traits(self, at: cython.Py_ssize_t) -> cython.uint:
        return TRAITS[self._tokens.texts.codes[at]]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _words(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.int:
        """White space separates the words of text and CoNLL-U, so there a token loses its own."""
        start: cython.Py_ssize_t = self._tokens.starts[first]
        stop: cython.Py_ssize_t = self._tokens.stops[last]
        at: cython.Py_ssize_t
        if self._format != 1 and self._offset >= 0:
            for at in range(start, stop):
                if self._traits(at) & SPACE:
                    self._out.text(self._tokens.texts, start, at, False)
                    start = at + 1
        return self._out.text(self._tokens.texts, start, stop, self._format == 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _offsets(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.int:
        start: cython.longlong = self._offset + self._tokens.starts[first]
        return self._bounds(start, self._offset + self._tokens.stops[last])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _bounds(self, start: cython.longlong, end: cython.longlong) -> cython.int:
        self._out.phrase(JSON_START)
        self._out.number(start, 1)
        self._out.phrase(JSON_END)
        return self._out.number(end, 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _confidence(self, label: cython.int, token: cython.Py_ssize_t) -> cython.int:
        if self._confident:
            parts: cython.int = cython.cast(
                cython.int, self._decoder.confidences[token] * 1e4 + 0.5
            )
            self._out.phrase(label)
            self._out.number(parts // 10000, 1)
            self._out.phrase(POINT)
            self._out.number(parts % 10000, 4)
        return 0


def flat_arrays(tokens: Tokens, decoder: Decoder) -> dict[str, Any]:
    """Lay decoded texts out as Arrow holds lists of tokens. All numbers have 32 bits.

    Text `i` has the tokens from `bounds[i]` up to `bounds[i + 1]`. Token `t` is the UTF-8 from
    `spelling_bounds[t]` on in `spellings`. Its offsets and sentence count from its own text.
    """
    result = {name: zeros("i", tokens.count) for name in ("start", "end", "sentence")}
    result["bounds"] = zeros("i", tokens.text_count + 1)
    result["spelling_bounds"] = zeros("i", tokens.count + 1)
    result["label"] = memoryview(decoder.labels)[: tokens.count].tobytes()
    _place(tokens, result["bounds"], result["start"], result["end"], result["sentence"])
    result["spellings"] = _spell(tokens, result["spelling_bounds"])
    return result


def _place(
    tokens: Tokens,
    bounds: cython.int[::1],
    starts: cython.int[::1],
    ends: cython.int[::1],
    sentences: cython.int[::1],
) -> None:
    text: cython.Py_ssize_t
    sentence: cython.Py_ssize_t
    token: cython.Py_ssize_t
    with cython.nogil:
        for text in range(tokens.text_count):
            first: cython.Py_ssize_t = tokens.text_bounds[text]
            for sentence in range(first, tokens.text_bounds[text + 1]):
                stop: cython.Py_ssize_t = tokens.sentence_bounds[sentence + 1]
                for token in range(tokens.sentence_bounds[sentence], stop):
                    starts[token] = tokens.starts[token] - tokens.texts.bounds[text]
                    ends[token] = tokens.stops[token] - tokens.texts.bounds[text]
                    sentences[token] = sentence - first
            bounds[text + 1] = tokens.sentence_bounds[tokens.text_bounds[text + 1]]


def _spell(tokens: Tokens, bounds: cython.int[::1]) -> bytes:
    output: Output = Output([])
    token: cython.Py_ssize_t
    with cython.nogil:
        for token in range(tokens.count):
            output.text(tokens.texts, tokens.starts[token], tokens.stops[token], False)
            bounds[token + 1] = output.size
    return output.take()
