"""Write labelled tokens with no object for each: as text, JSON Lines or CoNLL-U."""

import json
from typing import Any, NamedTuple

import cython

from perceptext.engine.arrays import zeros
from perceptext.evaluation.spans import SpanFinder
from perceptext.formats.conllu import as_field
from perceptext.text.expansion import Expansion
from perceptext.text.output import Output
from perceptext.text.pieces import Document, Piece
from perceptext.text.rules import TextRules
from perceptext.text.texts import Texts, Tokens, composed

if not cython.compiled:
    from perceptext.text.blocks import ends_line
    from perceptext.text.chars import SPACE, TRAITS
    from perceptext.text.expansion import FOLLOWS, WRITTEN

FORMATS = ("text", "jsonl", "conllu")
TEXT = cython.declare(cython.int, 0)
JSON = cython.declare(cython.int, 1)
CONLLU = cython.declare(cython.int, 2)
_MISC = 9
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
QUOTE = cython.declare(cython.int, _phrase('"'))
JSON_OPEN = cython.declare(cython.int, _phrase("{"))
JSON_TEXT = cython.declare(cython.int, _phrase('"text": "'))
JSON_ITEM = cython.declare(cython.int, _phrase('{"text": "'))
JSON_START = cython.declare(cython.int, _phrase(', "start": '))
JSON_END = cython.declare(cython.int, _phrase(', "end": '))
JSON_CONFIDENCE = cython.declare(cython.int, _phrase(', "confidence": '))
JSON_CLOSE = cython.declare(cython.int, _phrase("}"))
JSON_NEXT = cython.declare(cython.int, _phrase("}, "))
JSON_COMMA = cython.declare(cython.int, _phrase(", "))
JSON_LAST = cython.declare(cython.int, _phrase("]}\n"))
SENTENCE_ID = cython.declare(cython.int, _phrase("# sent_id = "))
SENTENCE_TEXT = cython.declare(cython.int, _phrase("\n# text = "))
RANGE_FIELDS = cython.declare(cython.int, _phrase("\t_" * 7 + "\t"))
NO_SPACE = cython.declare(cython.int, _phrase("SpaceAfter=No"))
CONFIDENCE = cython.declare(cython.int, _phrase("Confidence="))
JSON_WORDS = cython.declare(cython.int, len(_PHRASES))  # From here on, each writer has its own.
LAST_FIELDS = cython.declare(cython.int, len(_PHRASES) + 1)


class Layout(NamedTuple):
    format: str
    column: int = 3  # Where CoNLL-U gets a tagger's tags, counted from 0.
    confident: bool = False


class Field(NamedTuple):
    """A layer of labels, with its name in JSON. Without `values`, they come with each batch.

    Its `place` in CoNLL-U is a column or, for spans, a name in MISC or None.
    """

    name: str
    place: Any
    values: tuple[str, ...] | None


def _in_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def _word_phrases(field: Field, format: str, last_place: int) -> list[str]:
    """Return each value with the text before it, or else just that text."""
    if format == "jsonl":
        before = f'", "{field.name}": '
        return (
            [before + '"']
            if field.values is None
            else [before + _in_json(each).removesuffix('"') for each in field.values]
        )
    spell = str if format == "text" else as_field
    before = "/" if format == "text" else "\t_" * (field.place - last_place - 1) + "\t"
    return [before] if field.values is None else [before + spell(each) for each in field.values]


def _span_phrases(field: Field, format: str, finder: SpanFinder) -> list[str]:
    """For CoNLL-U, return each tag in MISC. For JSON, how the list opens, and then each label."""
    if format == "conllu":
        return [f"{field.place}={tag}" for tag in field.values or ()]
    labels = [f'", "label": {_in_json(name)}' for name in finder.tags.names[1:]]
    return [f'], "{field.name}": [', *labels]


def _headings(document: Document, offset: int, format: str) -> tuple[str, str]:
    """Return what comes before a piece's first sentence, and within each."""
    if document is None:
        return "", ""
    if format == "jsonl":
        return "", f'"document": {_in_json(document)}, '
    name = " ".join(str(document).split())
    if format == "text":
        return "", f"{name}\t"
    return ("" if offset else f"# newdoc id = {name}\n"), name.replace(" ", "_").replace(
        "/", ":"
    ) + "-"


@cython.final
@cython.cclass
class Writer:
    """Writes one batch at a time. `key` is JSON's for the words. There are at most two `spans`."""

    _tokens: Tokens
    _expansion: Expansion
    _out: Output
    _lemmas: Texts
    _headings: Texts
    _finder: SpanFinder
    _second_finder: SpanFinder
    _labels: cython.int[::1]  # Those of each layer in turn.
    _firsts: cython.int[::1]  # Each layer's first phrase.
    _offsets: cython.longlong[::1]  # What turns each text's places into offsets in the whole.
    _confidences: cython.double[::1]
    _fields: cython.int
    _layers: cython.int
    _open_field: cython.int  # The one whose values come with each batch, if there is one.
    _format: cython.int
    _confident: cython.bint
    _raw: cython.bint
    _keeps_blanks: cython.bint
    _text: cython.Py_ssize_t

    def __init__(
        self, layout: Layout, key: str, fields: list[Field], spans: list[Field], rules: TextRules
    ) -> None:
        format, _, self._confident = layout
        self._format, self._keeps_blanks = FORMATS.index(format), rules.gaps is not None
        spans = [each for each in spans if format == "jsonl" or (each.place and format != "text")]
        finders = [SpanFinder(each.values or ()) for each in spans]
        padded: list[Any] = [*finders, None, None]
        self._finder, self._second_finder = padded[:2]
        self._fields, self._layers = len(fields), len(fields) + len(spans)
        self._open_field = [*[each.values for each in fields], None].index(None)
        places = [1, *[each.place for each in fields]]
        phrases = [*_PHRASES, f'"{key}": [', "\t_" * (_MISC - max(places) - 1) + "\t"]
        groups = [_word_phrases(each, format, places[at]) for at, each in enumerate(fields)]
        groups += [_span_phrases(each, format, finders[at]) for at, each in enumerate(spans)]
        self._firsts, self._headings = zeros("i", self._layers + 1), Texts()
        at: cython.int
        for at, group in enumerate(groups):
            self._firsts[at] = len(phrases)
            phrases += group
        self._out = Output(phrases)

    def write(
        self,
        tokens: Tokens,
        expansion: Any,
        pieces: list[Piece] | None,
        labels: list[Any],
        lemmas: Any = None,
        confidences: Any = None,
    ) -> bytes:
        """Return the restored tokens as UTF-8, given the `labels` of the fields and the spans.

        Words that came already split have no `pieces`. CoNLL-U needs those, and the `expansion`.
        """
        assert self._format != CONLLU or expansion is not None
        self._tokens, self._expansion, self._lemmas = tokens, expansion, lemmas
        self._labels, self._raw = zeros("i", self._layers * tokens.count), pieces is not None
        self._confidences = confidences
        for at in range(self._layers):
            part = memoryview(self._labels)[at * tokens.count : (at + 1) * tokens.count]
            part[:] = memoryview(labels[at])[: tokens.count]
        self._place(pieces or [(0, "", None)])
        sentence: cython.Py_ssize_t
        with cython.nogil:
            for sentence in range(tokens.sentence_count):
                while self._raw and sentence >= tokens.text_bounds[self._text + 1]:
                    self._text += 1
                if self._raw and sentence == tokens.text_bounds[self._text]:
                    self._heading(0)
                self._sentence(
                    tokens.sentence_bounds[sentence], tokens.sentence_bounds[sentence + 1]
                )
        data = self._out.take()
        stable = tokens.texts.is_stable() and (lemmas is None or self._lemmas.is_stable())
        stable = stable and self._headings.is_stable() and self._out.is_stable
        # CoNLL-U requires this normal form.
        return data if stable or self._format != CONLLU else composed(data.decode()).encode()

    def _place(self, pieces: list[Piece]) -> None:
        self._text, self._offsets = 0, zeros("q", len(pieces))
        self._headings.clear()
        at: cython.Py_ssize_t
        for at, (offset, _, document) in enumerate(pieces):
            self._offsets[at] = offset - self._tokens.texts.bounds[at]
            for heading in _headings(document, offset, FORMATS[self._format]):
                self._headings.add(heading)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _heading(self, which: cython.int) -> cython.int:
        return self._spell(self._headings, 2 * self._text + which, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _sentence(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        if self._format == JSON:
            return self._json(first, stop)
        return self._slashed(first, stop) if self._format == TEXT else self._conllu(first, stop)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _slashed(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        self._heading(1)
        token: cython.Py_ssize_t
        for token in range(first, stop):
            self._word(token)
            self._confidence(SLASH, token)
            self._out.phrase(BLANK if token + 1 < stop else NEWLINE)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _json(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        self._out.phrase(JSON_OPEN)
        if self._raw:
            self._heading(1)
            self._out.phrase(JSON_TEXT)
            self._typed(first, stop - 1)
            self._out.phrase(QUOTE)
            self._json_offsets(first, stop - 1)
            self._out.phrase(JSON_COMMA)
        self._out.phrase(JSON_WORDS)
        token: cython.Py_ssize_t
        for token in range(first, stop):
            self._out.phrase(JSON_ITEM)
            self._word(token)
            self._out.phrase(QUOTE)
            if self._raw:
                self._json_offsets(token, token)
            self._confidence(JSON_CONFIDENCE, token)
            self._out.phrase(JSON_NEXT if token + 1 < stop else JSON_CLOSE)
        if self._finder is not None:
            self._json_spans(self._finder, self._fields, first, stop)
        if self._second_finder is not None:
            self._json_spans(self._second_finder, self._fields + 1, first, stop)
        return self._out.phrase(JSON_LAST)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _json_spans(
        self,
        finder: SpanFinder,
        layer: cython.int,
        first: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
    ) -> cython.int:
        """Words that came already split are joined by blanks, and counted from the `first`."""
        base: cython.Py_ssize_t = layer * self._tokens.count
        self._out.phrase(self._firsts[layer])
        finder.open(base + first, base + stop)
        more: cython.bint = finder.advance(self._labels)
        token: cython.Py_ssize_t
        while more:
            start: cython.Py_ssize_t = finder.start - base
            last: cython.Py_ssize_t = finder.stop - base - 1
            self._out.phrase(JSON_ITEM)
            for token in range(start, start if self._raw else last):
                self._typed(token, token)
                self._out.phrase(BLANK)
            self._typed(start if self._raw else last, last)
            self._out.phrase(self._firsts[layer] + finder.label)
            if self._raw:
                self._json_offsets(start, last)
            else:
                self._json_bounds(start - first, last + 1 - first)
            more = finder.advance(self._labels)
            self._out.phrase(JSON_NEXT if more else JSON_CLOSE)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _conllu(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
        """A sentence's id is its offset, which a thread knows without waiting for the others."""
        self._out.phrase(SENTENCE_ID)
        self._heading(1)
        self._out.number(self._offsets[self._text] + self._tokens.starts[first], 1)
        self._out.phrase(SENTENCE_TEXT)
        token: cython.Py_ssize_t
        for token in range(first, stop):
            if self._expansion.marks[token] != FOLLOWS | WRITTEN:
                if token > first and not self._touches_next(token - 1):
                    self._out.phrase(BLANK)
                self._typed(token, token)
        self._out.phrase(NEWLINE)
        last: cython.Py_ssize_t = first - 1  # The last word of the fused token that we are in.
        for token in range(first, stop):
            if token > last and token + 1 < stop and self._expansion.marks[token + 1] & FOLLOWS:
                last = self._range_line(token, first, stop)
            self._out.number(token - first + 1, 1)
            self._out.phrase(TAB)
            self._word(token)
            self._out.phrase(LAST_FIELDS)
            self._misc(token, token > last and self._touches_next(token))
        return self._out.phrase(NEWLINE)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _range_line(
        self, token: cython.Py_ssize_t, first: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        """Write the line of a fused token, such as "don't", and return its last word."""
        last: cython.Py_ssize_t = token
        while last + 1 < stop and self._expansion.marks[last + 1] & FOLLOWS:
            last += 1
        self._out.number(token - first + 1, 1)
        self._out.phrase(DASH)
        self._out.number(last - first + 1, 1)
        self._out.phrase(TAB)
        self._typed(token, last)
        self._out.phrase(RANGE_FIELDS)
        self._out.phrase(NO_SPACE if self._touches_next(last) else NOTHING)
        self._out.phrase(NEWLINE)
        return last

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _misc(self, token: cython.Py_ssize_t, no_space: cython.bint) -> cython.int:
        """Each item is followed by a bar, of which the last is taken back."""
        size: cython.Py_ssize_t = self._out.size
        if self._confident:
            self._confidence(CONFIDENCE, token)
            self._out.phrase(BAR)
        if self._second_finder is not None:
            self._span_tag(self._second_finder, self._fields + 1, token)
        if self._finder is not None:
            self._span_tag(self._finder, self._fields, token)
        if no_space or self._out.size == size:
            self._out.phrase(NO_SPACE if no_space else NOTHING)
        else:
            self._out.size -= 1
        return self._out.phrase(NEWLINE)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _span_tag(
        self, finder: SpanFinder, layer: cython.int, token: cython.Py_ssize_t
    ) -> cython.int:
        label: cython.int = self._labels[layer * self._tokens.count + token]
        if finder.tags.labels[label]:
            self._out.phrase(self._firsts[layer] + label)
            self._out.phrase(BAR)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _touches_next(self, token: cython.Py_ssize_t) -> cython.bint:
        after: cython.Py_ssize_t = self._tokens.stops[token]
        return after < self._tokens.texts.bounds[self._text + 1] and not self._is_space(after)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_space(self, at: cython.Py_ssize_t) -> cython.bint:
        return TRAITS[self._tokens.texts.codes[at]] & SPACE != 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _word(self, token: cython.Py_ssize_t) -> cython.int:
        """Write a word and its fields. In JSON, the last string is left open."""
        if self._expansion is not None and self._expansion.marks[token] & WRITTEN:
            self._spell(self._expansion.words.texts, token, self._format == JSON)
        else:
            self._typed(token, token)
        field: cython.int
        for field in range(self._fields):
            label: cython.int = self._labels[field * self._tokens.count + token]
            self._out.phrase(self._firsts[field] + (0 if field == self._open_field else label))
            if field == self._open_field:
                self._spell(self._lemmas, label, self._format == JSON)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _spell(self, texts: Texts, number: cython.Py_ssize_t, in_json: cython.bint) -> cython.int:
        return self._out.text(texts, texts.bounds[number], texts.bounds[number + 1], in_json)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _typed(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.int:
        """White space separates the words of text and CoNLL-U, so there a token loses its own."""
        start: cython.Py_ssize_t = self._tokens.starts[first]
        stop: cython.Py_ssize_t = self._tokens.stops[last]
        at: cython.Py_ssize_t
        if self._format != JSON and self._raw:
            for at in range(start, stop):
                if self._is_space(at) and not (self._format == CONLLU and self._is_kept(at, stop)):
                    self._out.text(self._tokens.texts, start, at, False)
                    if self._is_kept(at, stop):
                        self._out.phrase(NOTHING)
                    start = at + 1
        return self._out.text(self._tokens.texts, start, stop, self._format == JSON)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_kept(self, at: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.bint:
        """Some treebanks have words with a blank in them, such as "20 000". Text has "20_000"."""
        if not self._keeps_blanks or at + 1 == stop:
            return False
        plain: cython.bint = self._tokens.texts.codes[at] >= 0x20
        alone: cython.bint = not (self._is_space(at - 1) or self._is_space(at + 1))
        return plain and alone and not ends_line(self._tokens.texts, at, stop)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _json_offsets(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> cython.int:
        offset: cython.longlong = self._offsets[self._text]
        return self._json_bounds(
            offset + self._tokens.starts[first], offset + self._tokens.stops[last]
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _json_bounds(self, start: cython.longlong, end: cython.longlong) -> cython.int:
        self._out.phrase(JSON_START)
        self._out.number(start, 1)
        self._out.phrase(JSON_END)
        return self._out.number(end, 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _confidence(self, label: cython.int, token: cython.Py_ssize_t) -> cython.int:
        if self._confident:
            parts: cython.int = cython.cast(cython.int, self._confidences[token] * 1e4 + 0.5)
            self._out.phrase(label)
            self._out.number(parts // 10000, 1)
            self._out.phrase(POINT)
            self._out.number(parts % 10000, 4)
        return 0
