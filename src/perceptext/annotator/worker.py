"""Take a batch from what the caller gave, through one thread's layers, to what it wants back."""

from typing import TYPE_CHECKING, Any

import cython

from perceptext.annotator.decoding import Layers
from perceptext.annotator.results import Document, Word
from perceptext.annotator.state import SPAN_LAYERS, WORD_LAYERS, AnnotatorState
from perceptext.engine.arrays import zeros
from perceptext.engine.pool import Worker
from perceptext.evaluation.spans import SpanFinder
from perceptext.tagger.building import CollectorPaused
from perceptext.text.expansion import Expansion
from perceptext.text.texts import Texts, Tokens
from perceptext.text.tokenizer import Tokenizer

if not cython.compiled:
    from perceptext.tagger.building import named, spans_in
    from perceptext.tagger.inputs import add_sentence
    from perceptext.text.expansion import WRITTEN

if TYPE_CHECKING:
    from perceptext.tagger.writing import Layout
    from perceptext.text.pieces import Piece

_MOST_KEPT_CHARS = cython.declare(cython.Py_ssize_t, 1 << 20)


@cython.final
@cython.cclass
class _Column:
    """Word `w` has `values[labels[w]]`, or None if there are no values."""

    values: list  # type: ignore[type-arg]
    labels: cython.int[::1]

    def __init__(self) -> None:
        self.values = []

    @cython.cfunc
    @cython.inline
    def of(self, word: cython.Py_ssize_t) -> Any:
        return self.values[self.labels[word]] if self.values else None


@cython.cfunc
def _word(
    text: Any,
    start: cython.longlong,
    end: cython.longlong,
    columns: list[Any],
    at: cython.Py_ssize_t,
) -> Any:
    lemma, upos = cython.cast(_Column, columns[0]).of(at), cython.cast(_Column, columns[1]).of(at)
    xpos, features = (
        cython.cast(_Column, columns[2]).of(at),
        cython.cast(_Column, columns[3]).of(at),
    )
    return named(Word, 7, text, start, end, lemma, upos, xpos, features)


@cython.final
@cython.cclass
class AnnotatorWorker(Worker):
    """`names` are those of the layers that are wanted, and `lines` is the tokenizer's."""

    _state: AnnotatorState
    _tokens: Tokens
    _tokenizer: Tokenizer
    _expansion: Expansion
    _layers: Layers
    _values: dict[str, list[str]]
    _finders: dict[str, SpanFinder]
    _writers: dict[object, Any]
    _era: cython.long
    _collapsed: cython.bint  # Whether the layers have more words than were given.

    def __init__(self, state: AnnotatorState) -> None:
        self._state, self._layers, self._tokens = state, Layers(state), Tokens()
        self._tokenizer, self._expansion = Tokenizer(state.rules), Expansion(state.rules)
        self._values, self._finders, self._writers = {}, {}, {}

    @cython.ccall
    @cython.exceptval(check=False)
    def is_bloated(self) -> cython.bint:
        return max(self._tokens.texts.codes.shape[0], self._tokens.count) > _MOST_KEPT_CHARS

    def documents(self, pieces: list[Piece], options: tuple[Any, ...]) -> list[Document]:
        """Return one for each piece."""
        names, lines = options
        self._split(pieces, lines)
        columns = [self._column(name, names) for name in WORD_LAYERS]
        spans = [self._layers.labels(name) if name in names else None for name in SPAN_LAYERS]
        with CollectorPaused():
            return [self._document(at, piece, columns, spans) for at, piece in enumerate(pieces)]

    def words(self, sentences: list[list[Any]], names: tuple[str, ...]) -> list[list[Word]]:
        """Offsets count the words of each sentence."""
        self._take(sentences)
        columns = [self._column(name, names) for name in WORD_LAYERS]
        result = []
        number: cython.Py_ssize_t
        at: cython.Py_ssize_t
        with CollectorPaused():
            for number in range(self._tokens.sentence_count):
                first: cython.Py_ssize_t = self._tokens.sentence_bounds[number]
                words = sentences[number][: self._tokens.sentence_bounds[number + 1] - first]
                for at in range(len(words)):
                    words[at] = _word(words[at], at, at + 1, columns, first + at)
                result.append(words)
        return result

    def columns(self, sentences: list[list[Any]], names: tuple[str, ...]) -> list[list[str]]:
        """Return each layer's values for all the words, with BIO tags for spans."""
        self._take(sentences)
        return self._columns(names)

    def piece_columns(self, pieces: list[Piece], options: tuple[Any, ...]) -> tuple[Any, Any]:
        """Return documents with no layers, and the `columns` of their words."""
        return self.documents(pieces, ((), options[1])), self._columns(options[0])

    @cython.cfunc
    def _columns(self, names: tuple[str, ...]) -> list[list[str]]:
        result = []
        for name in names:
            column: _Column = self._column(name, names)
            result.append([column.of(word) for word in range(self._tokens.count)])
        return result

    def write_text(self, pieces: list[Piece], options: tuple[Any, ...]) -> bytes:
        layout, names, lines = options
        self._split(pieces, lines)
        return self._written(layout, names, pieces)

    def write_sents(self, sentences: list[list[str]], options: tuple[Any, ...]) -> bytes:
        self._take(sentences)
        return self._written(options[0], options[1], None)

    def _written(self, layout: Layout, names: tuple[str, ...], pieces: Any) -> bytes:
        if (layout, names) not in self._writers:
            from perceptext.annotator.writing import writer

            self._writers[layout, names] = writer(self._state, names, layout)
        labels = list(map(self._labels, names))
        lemmas = self._layers.decoder("lemma").lemmas if "lemma" in names else None
        self._tokens.restore()
        expansion = None if pieces is None else self._expansion
        return self._writers[layout, names].write(self._tokens, expansion, pieces, labels, lemmas)

    @cython.cfunc
    def _split(self, pieces: list[Any], lines: cython.bint) -> cython.void:
        self._tokens.clear()
        for piece in pieces:
            self._tokens.texts.add(piece[1])
        self._tokenizer.lines = lines
        self._tokenizer.split(self._tokens)
        self._expansion.expand(self._tokens, False)
        self._tokens.restore()
        self._layers.open(self._expansion.words)
        self._collapsed = False

    @cython.cfunc
    def _take(self, sentences: list[Any]) -> cython.void:
        self._tokens.clear()
        for words in sentences:
            add_sentence(self._tokens, words, 0, False)
        self._tokens.compose()
        self._collapsed = self._state.rules.fused is not None
        if self._collapsed:
            self._expansion.expand(self._tokens, True)
            self._expansion.collapse(self._tokens)
        self._layers.open(self._expansion.words if self._collapsed else self._tokens)

    def _labels(self, name: str) -> Any:
        if not self._collapsed:
            return self._layers.labels(name)
        labels = zeros("i", self._tokens.count)
        self._expansion.pick(self._layers.labels(name), labels)
        return labels

    @cython.cfunc
    def _column(self, name: str, names: tuple[str, ...]) -> _Column:
        column: _Column = _Column()
        if name in names:
            column.labels = self._labels(name)
            if name == "lemma":
                column.values = self._lemmas()
            else:
                if name not in self._values:
                    self._values[name] = list(self._state.layers[name].values)
                column.values = self._values[name]
        return column

    @cython.cfunc
    def _lemmas(self) -> list[str]:
        lemmatiser = self._layers.decoder("lemma")
        texts: Texts = lemmatiser.lemmas
        if "lemma" not in self._values or self._era != lemmatiser.era:
            self._values["lemma"], self._era = [], lemmatiser.era
        known: list[str] = self._values["lemma"]
        at: cython.Py_ssize_t
        for at in range(len(known), texts.count):
            known.append(texts.text(at))
        return known

    @cython.cfunc
    def _document(
        self, text: cython.Py_ssize_t, piece: Any, columns: list[Any], spans: list[Any]
    ) -> Any:
        bounds: cython.longlong[::1] = self._tokens.text_bounds
        sentences = [
            self._sentence(sentence, text, piece, columns)
            for sentence in range(bounds[text], bounds[text + 1])
        ]
        found = [
            []
            if labels is None
            else spans_in(self._finder(name), labels, self._tokens, text, piece)
            for name, labels in zip(SPAN_LAYERS, spans, strict=True)
        ]
        return tuple.__new__(Document, (sentences, found[0], found[1]))

    @cython.cfunc
    def _sentence(
        self, sentence: cython.Py_ssize_t, number: cython.Py_ssize_t, piece: Any, columns: list[Any]
    ) -> list[Word]:
        offset: cython.longlong = piece[0]
        text: str = piece[1]
        words = []
        at: cython.Py_ssize_t
        bounds: cython.longlong[::1] = self._tokens.sentence_bounds
        for at in range(bounds[sentence], bounds[sentence + 1]):
            start: cython.Py_ssize_t = self._tokens.starts[at] - self._tokens.texts.bounds[number]
            stop: cython.Py_ssize_t = self._tokens.stops[at] - self._tokens.texts.bounds[number]
            written: cython.bint = self._expansion.marks[at] & WRITTEN
            form = self._expansion.words.texts.text(at) if written else text[start:stop]
            words.append(_word(form, offset + start, offset + stop, columns, at))
        return words

    @cython.cfunc
    def _finder(self, name: str) -> SpanFinder:
        if name not in self._finders:
            self._finders[name] = SpanFinder(self._state.layers[name].values)
        return self._finders[name]
