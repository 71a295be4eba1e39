"""The public `Annotator`."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from os import PathLike
from typing import Any, ClassVar, Literal, Self
lazy from operator import index

from perceptext.annotator.results import Document, Word
from perceptext.annotator.state import WORD_LAYERS, AnnotatorState, chosen
from perceptext.annotator.worker import AnnotatorWorker
from perceptext.engine.files import StrPath
from perceptext.errors import DataError, InputTypeError, ModelFileError
from perceptext.models import bundled_path
from perceptext.tagger import inputs
from perceptext.text import pieces
from perceptext.text.pieces import Piece
from perceptext.text.rules import TextRules
from perceptext.training.model import Stored
lazy from perceptext.annotator.scoring import AnnotatorEvaluation, Gold, evaluation
lazy from perceptext.annotator.training import trained
lazy from perceptext.annotator.treebanks import Treebanks
lazy from perceptext.formats.encoding import Notify
lazy from perceptext.formats.treebank import read_treebank
lazy from perceptext.tagger.writing import Layout
lazy from perceptext.text.spacing import Spaced
lazy from perceptext.training.shard import Shard
lazy from perceptext.training.task import Progress

type Layers = Iterable[str] | None


class Annotator(Stored[AnnotatorState]):
    """Splits raw text, and gives each word its lemma, its tags and its features.

    A call works out only the `layers` that it names, and by default all.

    >>> [word.lemma for word in Annotator.english().annotate("The mice ran.").words]
    ['the', 'mouse', 'run', '.']
    """

    KIND: ClassVar[Literal["annotator"]] = "annotator"
    _STATE, _WORKER = AnnotatorState, AnnotatorWorker

    @classmethod
    def english(cls) -> Self:
        """Load the bundled English model, which also finds entities and noun phrases."""
        return cls.load(bundled_path("english-annotator"))

    @classmethod
    def train(
        cls,
        *paths: StrPath,
        seed: int = 0,
        layers: Layers = None,
        tokenizer: str | None = None,
        encoding: str | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from treebanks in CoNLL-U, and skip with a warning any layer that they leave empty.

        Their splitting is learned too, unless they are English or `tokenizer` names rules.
        """
        wanted = None if layers is None else chosen(layers, WORD_LAYERS, "A treebank teaches")
        files = _files(paths, encoding)
        return cls(trained(files, wanted, tokenizer, index(seed), cls._score_state, progress))

    def __repr__(self) -> str:
        layers, words = ", ".join(self.layers), self._state.trained_words
        return f"<Annotator: {layers}; trained on {words:,} words>"

    @property
    def layers(self) -> tuple[str, ...]:
        return self._state.names

    @property
    def rules(self) -> TextRules:
        return self._state.rules

    @property
    def held_out(self) -> AnnotatorEvaluation | None:
        """Its score on sentences that training held back, or None if there were too few."""
        try:
            numbers = self._state.held_out
            return None if numbers is None else AnnotatorEvaluation.from_dict(numbers)
        except ArithmeticError, LookupError, TypeError, ValueError:
            raise ModelFileError("This model's score is damaged. Train it again.") from None

    def info(self) -> dict[str, Any]:
        state, score = self._state, self.held_out
        tags = {name: len(state.layers[name].values) for name in self.layers if name != "lemma"}
        return {
            "kind": "annotator",
            "layers": list(self.layers),
            "different_tags": tags,
            "tokenizer": state.rules.name,
            "trained_words": state.trained_words,
            **(
                {"held_out": {name: round(f1, 4) for name, f1 in score.f1.items()}} if score else {}
            ),
        }

    def annotate(
        self, text: str, layers: Layers = None, threads: int | None = None, *, lines: bool = False
    ) -> Document:
        """With `lines`, each line that is not blank is one sentence."""
        if not isinstance(text, str):
            raise InputTypeError(
                f"annotate takes a str, not {type(text).__name__}. "
                "For several texts use annotate_many, and for lists of words annotate_words."
            )
        if len(text) <= pieces.SHORT:
            options = self._state.chosen(layers), lines
            return self._pool.run(AnnotatorWorker.documents, [(0, str.__str__(text))], options)[0]
        return self.annotate_many([text], layers, threads, lines=lines)[0]

    def annotate_many(
        self,
        texts: Iterable[str],
        layers: Layers = None,
        threads: int | None = None,
        *,
        lines: bool = False,
    ) -> list[Document]:
        """Annotate many texts, on all cores unless `threads` says fewer."""
        return list(self.stream(texts, layers, threads, lines=lines))

    def stream(
        self,
        texts: Iterable[str],
        layers: Layers = None,
        threads: int | None = None,
        *,
        lines: bool = False,
    ) -> Iterator[Document]:
        """Yield the documents of `annotate_many` in turn, reading only a little ahead."""
        given = inputs.iterate(texts, "a list of texts (for one text, use annotate)")
        cut = chain.from_iterable(map(partial(self._pieces, lines), enumerate(given)))
        options = self._state.chosen(layers), lines
        return _joined(self._pool.map(_with_ends, pieces.batched(cut), options, threads))

    def _pieces(self, lines: bool, numbered: tuple[int, object]) -> Iterable[Piece | None]:
        """Each piece has the length of its text for its document, so that the last is known."""
        number, text = numbered
        if not isinstance(text, str):
            raise InputTypeError(
                f"Text {number} is the {type(text).__name__} {text!r:.40}, not a str."
            )
        return pieces.of_text(str.__str__(text), self._state.rules, lines, len(text))

    def annotate_words(
        self, sentences: Iterable[Iterable[str]], layers: Layers = None, threads: int | None = None
    ) -> list[list[Word]]:
        """Annotate sentences that are already lists of words. Offsets count each one's words."""
        batches, names = inputs.batches(inputs.kept(sentences, 0)), self._state.chosen(layers)
        return list(
            chain.from_iterable(self._pool.map(AnnotatorWorker.words, batches, names, threads))
        )

    def to_conllu(
        self, text: str, layers: Layers = None, threads: int | None = None, *, lines: bool = False
    ) -> str:
        """Return what `perceptext annotate` writes for a text."""
        cut = self._pieces(lines, (0, text))
        batches = pieces.batched(piece and (*piece[:2], None) for piece in cut)
        options = Layout("conllu"), self._state.chosen(layers), lines
        return b"".join(
            self._pool.map(AnnotatorWorker.write_text, batches, options, threads)
        ).decode()

    def evaluate(
        self, *paths: StrPath, encoding: str | None = None, threads: int | None = None
    ) -> AnnotatorEvaluation:
        """Score the annotator on treebanks in CoNLL-U: on their words, and from their raw text."""
        reading = Treebanks(0)
        with Shard(reading, _files(paths, encoding)) as shard:
            return self._score(map(reading.gold, chain.from_iterable(shard)), threads)

    def _score(self, gold: Iterable[Gold], threads: int | None) -> AnnotatorEvaluation:
        options: dict[str, Any] = {
            "layers": set(self.layers) & set(WORD_LAYERS),
            "threads": threads,
        }
        on_words = partial(self.annotate_words, **options)
        return evaluation(gold, on_words, partial(self.annotate_many, **options))

    @classmethod
    def _score_state(cls, state: AnnotatorState, gold: Iterable[Gold]) -> AnnotatorEvaluation:
        return cls(state)._score(gold, 1)

    # The command and the integrations call these with layers that they have checked.

    def chosen(self, layers: Layers) -> tuple[str, ...]:
        return self._state.chosen(layers)

    def values(self, layer: str) -> tuple[str, ...]:
        return self._state.layers[self.chosen([layer])[0]].values

    def piece_columns(
        self, batch: list[Piece], layers: tuple[str, ...], lines: bool
    ) -> tuple[list[Document], list[list[str]]]:
        return self._pool.run(AnnotatorWorker.piece_columns, batch, (layers, lines))

    def columns(self, sentences: list[list[str]], layers: tuple[str, ...]) -> list[list[str]]:
        return self._pool.run(AnnotatorWorker.columns, sentences, layers)

    def write_text(
        self, batch: list[Piece], layout: Layout, layers: tuple[str, ...], lines: bool
    ) -> bytes:
        return self._pool.run(AnnotatorWorker.write_text, batch, (layout, layers, lines))

    def write_sents(
        self, sentences: list[list[str]], layout: Layout, layers: tuple[str, ...]
    ) -> bytes:
        return self._pool.run(AnnotatorWorker.write_sents, sentences, (layout, layers))


def _files(
    paths: tuple[StrPath, ...], encoding: str | None, notify: Notify | None = None
) -> list[Iterator[Spaced]]:
    if not paths:
        raise DataError("There is no treebank. Name at least one file of CoNLL-U.")
    for path in paths:
        if not isinstance(path, str | PathLike):
            raise InputTypeError(
                "Expected the paths of CoNLL-U files, one by one as in train(*paths), "
                f"but got a {type(path).__name__}."
            )
    return [read_treebank(path, encoding, notify) for path in paths]


def _with_ends(
    worker: AnnotatorWorker, batch: list[Piece], options: tuple[Any, ...]
) -> list[tuple[Document, bool]]:
    ends = [offset + len(text) == length for offset, text, length in batch]
    return list(zip(worker.documents(batch, options), ends, strict=True))


def _joined(batches: Iterable[list[tuple[Document, bool]]]) -> Iterator[Document]:
    whole: Document | None = None
    for document, last in chain.from_iterable(batches):
        if whole is None:
            whole = document
        else:
            whole.sentences.extend(document.sentences)
            whole.entities.extend(document.entities)
            whole.noun_phrases.extend(document.noun_phrases)
        if last:
            yield whole
            whole = None
