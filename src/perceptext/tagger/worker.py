"""Take a batch from what the caller gave, through one thread's decoder, to what it wants back."""

from itertools import count
from typing import TYPE_CHECKING, Any

import cython

from perceptext.engine.pool import Worker
from perceptext.errors import DataError
from perceptext.tagger.building import Builder, CollectorPaused
from perceptext.tagger.decoder import Decoder
from perceptext.tagger.inputs import WORDS_EXPECTED, Sentence, as_list
from perceptext.tagger.results import Span
from perceptext.tagger.state import TaggerState
from perceptext.text.texts import Tokens

if not cython.compiled:
    from perceptext.tagger.inputs import add_sentence

if TYPE_CHECKING:  # These are imported only by those who need them, to start quickly.
    from perceptext.tagger.writing import Layout
    from perceptext.text.expansion import Expansion
    from perceptext.text.pieces import Piece
    from perceptext.text.tokenizer import Tokenizer

_MOST_KEPT_CHARS = cython.declare(cython.Py_ssize_t, 1 << 20)


@cython.final
@cython.cclass
class TaggerWorker(Worker):
    """`lines` is the tokenizer's."""

    decoder = cython.declare(Decoder, visibility="readonly")
    _state: TaggerState
    _tokens: Tokens
    _tokenizer: Tokenizer | None
    _expansion: Expansion | None
    _builder: Builder
    _columns: cython.Py_ssize_t
    _composing: cython.bint
    _fuses: cython.bint

    def __init__(self, state: TaggerState) -> None:
        self._state, self._columns, self._composing = state, state.columns, state.rules.composed
        self._tokens, self._tokenizer, self.decoder = Tokens(), None, Decoder(state)
        self._builder = Builder(self._tokens, self.decoder, state)
        self._expansion, self._fuses = None, state.rules.fused is not None

    @cython.ccall
    @cython.exceptval(check=False)
    def is_bloated(self) -> cython.bint:
        return max(self._tokens.texts.codes.shape[0], self._tokens.count) > _MOST_KEPT_CHARS

    def tag(self, words: Any, confident: cython.bint) -> list[Any]:
        if type(words) is not list:
            words = as_list(words, WORDS_EXPECTED)
        self._tokens.clear()
        add_sentence(self._tokens, words, self._columns, False)
        self._decode_words(confident)
        return self._builder.pairs(words, 0, confident)

    def tag_sents(self, sentences: list[list[Any]], confident: cython.bint) -> list[Any]:
        self._decode_sentences(sentences, False, confident)
        with CollectorPaused():
            return [self._builder.pairs(words, at, confident) for at, words in enumerate(sentences)]

    def tag_text(self, piece: Piece, options: tuple[bool, ...]) -> list[Any]:
        confident, lines = options
        self._decode_pieces([piece], confident, lines, False)
        with CollectorPaused():
            return self._builder.sentences(piece[1], piece[0], confident)

    def scored_words(self, text: str, lines: cython.bint) -> list[list[tuple[str, str, float]]]:
        """Return the words that the decoder saw, which for a fused token are several."""
        self._decode_pieces([(0, text)], True, lines, self._fuses)
        texts = self._expansion.words.texts if self._fuses and self._expansion else None
        numbers = count()
        return [
            [
                (texts.text(next(numbers)) if texts else each.text, each.tag, each.confidence)
                for each in tokens
            ]
            for tokens in self._builder.sentences(text, 0, True)
        ]

    def text_spans(self, pieces: list[Piece], lines: cython.bint) -> list[list[Span]]:
        self._decode_pieces(pieces, False, lines, False)
        with CollectorPaused():
            return self._builder.text_spans(pieces)

    def word_spans(self, given: object, _: object = None) -> list[Span]:
        words = as_list(given, WORDS_EXPECTED)
        self._decode_sentences([words], False, False)
        return self._builder.word_spans(words)

    def judge(self, sentences: list[Sentence], _: object = None) -> tuple[list[Any], ...]:
        """Tag checked, tagged sentences, and return what `Tally.add_sentences` takes."""
        self._decode_sentences(sentences, True, True)
        truths = [word[self._columns + 1] for sentence in sentences for word in sentence]
        confidences = memoryview(self.decoder.confidences)[: self._tokens.count].tolist()
        return truths, self._builder.tags(), confidences, sentences

    def write_text(self, pieces: list[Piece], options: tuple[Layout, bool]) -> bytes:
        layout, lines = options
        self._decode_pieces(pieces, layout.confident, lines, layout.format == "conllu")
        return self._written(layout, pieces)

    def write_sents(self, sentences: list[list[str]], layout: Layout) -> bytes:
        self._decode_sentences(sentences, False, layout.confident)
        return self._written(layout, None)

    def tag_utf8(self, data: object, offsets: object) -> dict[str, Any]:
        from perceptext.tagger.flat import flat_arrays

        self._tokens.clear()
        self._tokens.texts.add_utf8(data, offsets)
        self._split_and_decode(False, False, False)
        return flat_arrays(self._tokens, self.decoder)

    @cython.cfunc
    def _written(self, layout: Layout, pieces: Any) -> bytes:
        from perceptext.tagger.writing import Field, Writer

        tagset, labels = self._state.tagset, [self.decoder.labels] * 2
        spans = [Field("spans", None, tagset.tags)] if tagset.is_bio else []
        tags = Field("tag", layout.column, tagset.tags)
        writer = Writer(layout, "tokens", [tags], spans, self._state.rules)
        expansion = self._expansion if layout.format == "conllu" else None
        return writer.write(self._tokens, expansion, pieces, labels, None, self.decoder.confidences)

    @cython.cfunc
    def _decode_sentences(
        self, sentences: list[Any], tagged: cython.bint, confident: cython.bint
    ) -> cython.void:
        self._tokens.clear()
        for words in sentences:
            add_sentence(self._tokens, words, self._columns, tagged)
        self._decode_words(confident)

    @cython.cfunc
    def _decode_words(self, confident: cython.bint) -> cython.void:
        if self._composing:
            self._tokens.compose()
        if self._fuses and not self._columns:
            self._decode_expanded(confident, True, False)
        else:
            self.decoder.decode(self._tokens, confident)
        self._tokens.restore()

    @cython.cfunc
    def _decode_pieces(
        self, pieces: list[Any], confident: cython.bint, lines: cython.bint, expanded: cython.bint
    ) -> cython.void:
        self._tokens.clear()
        for piece in pieces:
            self._tokens.texts.add(piece[1])
        self._split_and_decode(confident, lines, expanded)

    @cython.cfunc
    def _split_and_decode(
        self, confident: cython.bint, lines: cython.bint, expanded: cython.bint
    ) -> cython.void:
        """A fused token is tagged by its words, and is left as those if it is to be `expanded`."""
        if self._columns:
            raise DataError(
                "This tagger needs extra columns, which raw text lacks. Give it words with theirs."
            )
        if self._tokenizer is None:
            from perceptext.text.tokenizer import Tokenizer

            self._tokenizer = Tokenizer(self._state.rules)
        self._tokenizer.lines = lines
        self._tokenizer.split(self._tokens)
        if expanded or self._fuses:
            self._decode_expanded(confident, False, expanded)
        else:
            self.decoder.decode(self._tokens, confident)
        self._tokens.restore()

    @cython.cfunc
    def _decode_expanded(
        self, confident: cython.bint, given: cython.bint, kept: cython.bint
    ) -> cython.void:
        if self._expansion is None:
            from perceptext.text.expansion import Expansion

            self._expansion = Expansion(self._state.rules)
        self._expansion.expand(self._tokens, given)
        self.decoder.decode(self._expansion.words if self._fuses else self._tokens, confident)
        if not kept:
            self._expansion.collapse(self._tokens)
            self._expansion.pick(self.decoder.labels, self.decoder.labels)
            if confident:
                self._expansion.pick(self.decoder.confidences, self.decoder.confidences)
