"""The public `Tagger`."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, ClassVar, Literal, Self, TypeGuard
lazy from zlib import crc32

from perceptext.engine.files import StrPath
from perceptext.errors import DataError, InputTypeError
from perceptext.models import bundled_path
from perceptext.tagger import inputs
from perceptext.tagger.inputs import Word
from perceptext.tagger.results import Span
from perceptext.tagger.state import TaggerState
from perceptext.tagger.worker import TaggerWorker
from perceptext.text import pieces
from perceptext.text.pieces import Piece
from perceptext.text.rules import TextRules
from perceptext.training.model import Model
lazy from perceptext.evaluation.explanation import Explanation
lazy from perceptext.evaluation.result import Evaluation
lazy from perceptext.evaluation.tally import Tally
lazy from perceptext.tagger.explaining import Explainer
lazy from perceptext.tagger.task import TaggerTask
lazy from perceptext.tagger.writing import Layout
lazy from perceptext.training import driver, local, shard
lazy from perceptext.training.task import Progress

_ENGLISH = {"upos": "english", "penn": "english-penn", "entities": "english-entities"}
_tag = TaggerWorker.tag


class Tagger(Model[TaggerState]):
    """Tags words with parts of speech, chunks, entities or any other tag set.

    >>> Tagger.english().tag(["Shut", "the", "gate"])
    [('Shut', 'VERB'), ('the', 'DET'), ('gate', 'NOUN')]
    """

    KIND: ClassVar[Literal["tagger"]] = "tagger"
    _STATE, _WORKER = TaggerState, TaggerWorker

    @classmethod
    def english(cls, tagset: str = "upos") -> Self:
        """Load a bundled English model: "upos" for universal tags, "penn" or "entities"."""
        if tagset not in _ENGLISH:
            raise DataError(
                f"There is no English model for {tagset!r}. Choose 'upos', 'penn' or 'entities'."
            )
        return cls.load(bundled_path(_ENGLISH[tagset]))

    @classmethod
    def train(
        cls,
        sentences: Iterable[Iterable[Word]],
        *,
        seed: int = 0,
        epochs: int | None = None,
        clusters: Mapping[str, str] | None = None,
        lexicon: Mapping[str, str | Iterable[str]] | None = None,
        tokenizer: str | None = None,
        max_features: int | None = None,
        checkpoint: StrPath | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from sentences of `(word, tag)` or `(word, *extra_columns, tag)`, read once.

        `clusters` gives words their Brown paths, such as "0110". `lexicon` gives them any classes,
        such as possible tags or "city"; the tagger learns how far to trust those. `tokenizer` is
        "english" or "generic", by default chosen from the words. `max_features` bounds the model's
        size. With a `checkpoint` file, the same call after a crash goes on where it stopped.
        """
        driver.check_options(epochs=epochs)
        task = TaggerTask.new(seed, clusters, lexicon, tokenizer, max_features)
        origin = 0 if checkpoint is None else crc32(task.state.pack(), max_features or 0)
        with shard.Shard(task, sentences) as examples:
            corpus = local.LocalCorpus(examples, checkpoint, origin)
            return cls(*driver.train(task, corpus, epochs, progress))

    def learn(
        self,
        sentences: Iterable[Iterable[Word]],
        *,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> None:
        """Go on training on more sentences, which may bring new tags."""
        self._train_further(TaggerTask(self._state, seed), sentences, progress)

    def with_lexicon(self, tags: Mapping[str, str]) -> Self:
        """Return a tagger that always gives these words, written exactly so, these tags."""
        state = self._state
        lexicon = state.lexicon.with_fixed(tags, state.tagset.labels, state.rules)
        return type(self)(state._replace(lexicon=lexicon, held_out=None))

    def __repr__(self) -> str:
        return f"<Tagger: {len(self.tags)} tags, trained on {self._state.trained_words:,} words>"

    @property
    def tags(self) -> tuple[str, ...]:
        return self._state.tagset.tags

    @property
    def columns(self) -> int:
        """The number of extra columns that each word must come with."""
        return self._state.columns

    @property
    def rules(self) -> TextRules:
        return self._state.rules

    def info(self) -> dict[str, Any]:
        state = self._state
        return {
            "kind": "tagger",
            "tags": list(state.tagset.tags),
            "extra_columns": state.columns,
            "tokenizer": state.rules.name,
            "features": state.weights.size - 1,
            "trained_words": state.trained_words,
            "known_words": len(state.lexicon.seen),
            "fixed_words": len(state.lexicon.fixed),
            **self._score_info(),
        }

    def tag(self, words: Iterable[Word], confidence: bool = False) -> list[Any]:
        """Return `(word, tag)` for each word of a sentence, or `(word, tag, probability)`.

        With extra columns, give `(word, *columns)` and get `(word, *columns, tag)`.
        """
        return self._pool.run(_tag, words, confidence)

    def tag_sents(
        self,
        sentences: Iterable[Iterable[Word]],
        confidence: bool = False,
        threads: int | None = None,
    ) -> list[list[Any]]:
        """Tag many sentences, on all cores unless `threads` says fewer."""
        batches = inputs.batches(inputs.kept(sentences, self.columns))
        return _joined(self._pool.map(TaggerWorker.tag_sents, batches, confidence, threads))

    def tag_text(
        self,
        text: str,
        confidence: bool = False,
        threads: int | None = None,
        *,
        lines: bool = False,
    ) -> list[list[Any]]:
        """Split raw text into sentences of `Token`, or of `ScoredToken` with `confidence`.

        With `lines`, each line that is not blank is one sentence.
        """
        if not isinstance(text, str):
            raise InputTypeError(
                f"tag_text takes a str, not {type(text).__name__}. For a list of words, use tag."
            )
        text, options = str.__str__(text), (confidence, lines)
        if len(text) <= pieces.SHORT:
            return self._pool.run(TaggerWorker.tag_text, (0, text, None), options)
        cut = pieces.cut([text], self.rules, lines)
        return _joined(self._pool.map(TaggerWorker.tag_text, cut, options, threads))

    def write_text(self, batch: list[Piece], layout: Layout, lines: bool = False) -> bytes:
        """Tag pieces of text straight to UTF-8, as the command does."""
        return self._pool.run(TaggerWorker.write_text, batch, (layout, lines))

    def piece_spans(self, batch: list[Piece], lines: bool = False) -> list[list[Span]]:
        return self._pool.run(TaggerWorker.text_spans, batch, lines)

    def write_sents(self, sentences: list[list[str]], layout: Layout) -> bytes:
        return self._pool.run(TaggerWorker.write_sents, sentences, layout)

    def tag_utf8(self, data: memoryview, offsets: memoryview) -> dict[str, Any]:
        """Tag a column of texts, laid out as in Arrow, into `flat.flat_arrays`."""
        return self._pool.run(TaggerWorker.tag_utf8, data, offsets)

    def spans(
        self,
        words_or_text: str | Iterable[Word],
        threads: int | None = None,
        *,
        lines: bool = False,
    ) -> list[Span]:
        """Return the chunks or entities that a tagger with BIO tags finds.

        >>> Tagger.english("entities").spans("She lives in New York.")
        [Span(text='New York', label='LOC', start=13, end=21)]
        """
        if not self._state.tagset.is_bio:
            raise DataError(
                "This tagger's tags are not O, B-X and I-X, so it has no spans. "
                "For English names, use Tagger.english('entities')."
            )
        if _is_text(words_or_text, lines):
            text = str.__str__(words_or_text)
            if len(text) <= pieces.SHORT:
                return self.piece_spans([(0, text, None)], lines)[0]
            batches = pieces.batched(pieces.cut([text], self.rules, lines))
            return _joined(
                _joined(self._pool.map(TaggerWorker.text_spans, batches, lines, threads))
            )
        return self._pool.run(TaggerWorker.word_spans, words_or_text)

    def explain(
        self,
        words_or_text: str | Iterable[Word],
        position: int | None = None,
        *,
        lines: bool = False,
    ) -> Any:
        """Return the `Explanation` of the word at `position`, or a list with one for each word."""
        if _is_text(words_or_text, lines):
            sentences = self._pool.run(TaggerWorker.scored_words, str.__str__(words_or_text), lines)
        else:
            sentences = [self.tag(words_or_text, confidence=True)]
        explainer = Explainer(self._state)
        places = [(sentence, at) for sentence in sentences for at in range(len(sentence))]
        if position is None:
            return [explainer.explain(*place) for place in places]
        if not -len(places) <= position < len(places):
            raise DataError(f"There is no word at position {position}: there are {len(places)}.")
        return explainer.explain(*places[position])

    def evaluate(
        self, sentences: Iterable[Iterable[Word]], threads: int | None = None
    ) -> Evaluation:
        """Score the tagger on tagged sentences, such as `train` takes."""
        tally = Tally()
        batches = inputs.batches(inputs.examples(sentences, self.columns + 2, self.tags))
        for outcome in self._pool.map(TaggerWorker.judge, batches, None, threads):
            tally.add_sentences(*outcome)
        return tally.result(self._explain_mistake)

    def _explain_mistake(self, mistake: tuple[inputs.Sentence, int]) -> Explanation:
        sentence, position = mistake
        return self.explain([word[:-1] if self.columns else word[0] for word in sentence], position)


def _is_text(words_or_text: object, lines: bool) -> TypeGuard[str]:
    if lines and not isinstance(words_or_text, str):
        raise InputTypeError(
            f"lines=True is for raw text, not a {type(words_or_text).__name__}. "
            "Join the lines into one str, or leave it out for a list of words."
        )
    return isinstance(words_or_text, str)


def _joined(batches: Iterable[list[Any]]) -> list[Any]:
    return list(chain.from_iterable(batches))
