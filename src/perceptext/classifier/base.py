"""What classifiers of one label a text and of several have in common."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from numbers import Real
from operator import itemgetter
from typing import Any, ClassVar, Self

from perceptext.classifier import inputs
from perceptext.classifier.inputs import Labels, Lesson, checked_text
from perceptext.classifier.kept import Kept
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.state import KINDS, ClassifierState
from perceptext.engine.files import StrPath
from perceptext.errors import DataError, check_count
from perceptext.text import Label
from perceptext.training.model import Model
lazy from perceptext.classifier import answering, further, online
lazy from perceptext.classifier.explaining import explain
lazy from perceptext.classifier.task import ClassifierTask
lazy from perceptext.classifier.validation import cross_validate
lazy from perceptext.evaluation.explanation import Explanation
lazy from perceptext.evaluation.result import Evaluation
lazy from perceptext.training import driver, local, shard
lazy from perceptext.training.task import Progress


class TextModel(Model[ClassifierState]):
    """Wherever it takes texts and their labels, it also takes `(text, label)` pairs alone."""

    _STATE, _WORKER = ClassifierState, Scorer
    _checked: ClassVar[Callable[..., Labels]]

    @classmethod
    def train(
        cls,
        texts: Iterable[Any],
        labels: Iterable[Any] | None = None,
        *,
        weights: Iterable[float] | None = None,
        balanced: bool = False,
        seed: int = 0,
        epochs: int | None = None,
        checkpoint: StrPath | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from texts and their labels, which are read once and need not fit in memory.

        An example counts as much as its weight, and with `balanced` every label counts the same.
        With a `checkpoint` file, the same call goes on from where an interrupted one stopped.
        """
        driver.check_options(epochs=epochs)
        task = cls._task(None, seed, balanced)
        with shard.Shard(task, cls._lessons(texts, labels, weights)) as examples:
            corpus = local.LocalCorpus(examples, checkpoint, int(task.several))
            return cls(*driver.train(task, corpus, epochs, progress))

    @classmethod
    def cross_validate(
        cls,
        texts: Iterable[Any],
        labels: Iterable[Any] | None = None,
        *,
        folds: int | None = None,
        balanced: bool = False,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> Evaluation:
        """Score each example with a model that has learned neither it nor its near copies.

        The result has all the mistakes, those likeliest to be wrong labels first. A mistake's
        `number` is its position in the input.
        """
        if folds is not None:
            check_count(folds, "folds")
            if folds < 2:
                raise DataError("Cross-validation needs at least 2 folds.")
        task = cls._task(None, seed, balanced)
        return cross_validate(task, cls._lessons(texts, labels, None), folds, progress)

    @classmethod
    def _task(
        cls, earlier: ClassifierState | None, seed: int, balanced: bool = False
    ) -> ClassifierTask:
        return ClassifierTask(earlier, seed, KINDS[True] == cls.KIND, bool(balanced))

    @classmethod
    def _lessons(cls, texts: object, labels: object, weights: object) -> Iterator[Lesson]:
        return inputs.lessons(inputs.examples(texts, labels, cls._checked), weights)

    @property
    def labels(self) -> tuple[Label, ...]:
        """The labels: those from training in sorted order, then later ones as they came."""
        return tuple(self._state.labels)

    @property
    def text_columns(self) -> tuple[str, ...]:
        """The names of the columns that commands read its texts from, in a file that has them."""
        return self._state.text_columns

    @text_columns.setter
    def text_columns(self, names: Iterable[str]) -> None:
        self._state.text_columns = tuple(map(str, inputs.rows(names, "columns")))

    def threshold_for(self, precision: float) -> float:
        """Return the threshold at which this share of the held-out answers was right."""
        score = self._saved_score()
        if score is None or not score.histograms:
            raise DataError(
                "This model has no held-out score to choose a threshold by. Evaluate it on "
                "labelled texts, and use the threshold that the result gives for that precision."
            )
        if (threshold := score.threshold_for(precision)) is None:
            steps = score.coverage()
            best = max(step.right / (step.answered + 1) for step in steps) if steps else 0
            raise DataError(
                f"No threshold can promise {precision * 100:g}% precision. The {score.count:,} "
                f"held-out texts show at most {int(best * 100)}%. Ask for less, or add examples."
            )
        return threshold

    def probabilities(self, text: str) -> dict[Label, float]:
        """Return every label's probability, in the order of `labels`."""
        labels = self._state.labels
        chances = self._pool.run(Scorer.matrix, [checked_text(text)], (len(labels), True))
        return dict(zip(labels, chances, strict=False))

    def matrix(
        self, texts: Iterable[str], probabilities: bool = True, threads: int | None = None
    ) -> memoryview:
        """Return flat doubles: for each text in turn, each label's probability, or its score."""
        cells, columns = bytearray(), (len(self._state.labels), bool(probabilities))
        for rows in self._pool.map(Scorer.matrix, inputs.batched(texts), columns, threads):
            cells += rows
        return memoryview(cells).cast("d")  # type: ignore[return-value]

    def top(self, text: str, k: int = 3) -> list[tuple[Label, float]]:
        """Return the `k` likeliest labels with their probabilities, the best first."""
        check_count(k, "k")
        depth = min(k, len(self._state.labels))
        numbers, chances = self._pool.run(Scorer.ranked, [checked_text(text)], depth)
        return list(zip(map(self._state.labels.__getitem__, numbers), chances, strict=True))

    def top_many(
        self, texts: Iterable[str], k: int = 1, threads: int | None = None
    ) -> list[list[tuple[Label, float]]]:
        """Return `top(text, k)` for each text."""
        check_count(k, "k")
        depth = min(k, len(self._state.labels))
        tops = []
        for labels, chances in self._ranked(texts, depth, threads):
            pairs = list(zip(labels, chances, strict=True))
            tops += [pairs[start : start + depth] for start in range(0, len(pairs), depth)]
        return tops

    def _ranked(
        self, texts: Iterable[str], depth: int, threads: int | None
    ) -> Iterator[tuple[list[Label], list[float]]]:
        for numbers, chances in self._pool.map(
            Scorer.ranked, inputs.batched(texts), depth, threads
        ):
            yield list(map(self._state.labels.__getitem__, numbers)), chances.tolist()

    def _explain(self, text: str, label: Label | None = None) -> Explanation:
        return self._pool.run(explain, checked_text(text), label)

    def _explain_mistake(self, item: Any) -> Explanation:
        return self._explain(*item) if self._state.several else self._explain(item)

    def evaluate(
        self, texts: Iterable[Any], labels: Iterable[Any] | None = None, threads: int | None = None
    ) -> Evaluation:
        """Compare the model's answers with the true labels, in bounded memory."""
        several = self._state.several
        tally = answering.new_tally(several)
        ahead, behind = tee(inputs.examples(texts, labels, type(self)._checked))
        batches = inputs.batched(map(itemgetter(0), ahead))
        for guesses, chances in self._pool.map(answering.answers, batches, None, threads):
            some_texts, truths = zip(*islice(behind, len(guesses)), strict=True)
            tally.add(answering.truths(several, truths), guesses, chances, some_texts)
        return tally.result(self._explain_mistake)

    def _learn(self, text: str, labels: object) -> None:
        lesson = checked_text(text), type(self)._checked(labels)
        if further.is_due(self._state):
            self._pool.replace(lambda x: self._further(x, (), 0, None) if further.is_due(x) else x)
        self._pool.change(online.learn, lesson)

    def learn_many(
        self,
        texts: Iterable[Any],
        labels: Iterable[Any] | None = None,
        *,
        weights: Iterable[float] | None = None,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> None:
        """Go on training on more examples, in any order. If it fails, the model is unchanged.

        They are read before it takes a turn, since their source may itself use this model.
        """
        with shard.Shard(
            self._task(self._state, seed), self._lessons(texts, labels, weights)
        ) as new:
            if not new.count:
                raise DataError(inputs.NO_EXAMPLES)
            self._pool.replace(lambda x: self._further(x, chain.from_iterable(new), seed, progress))

    def _further(
        self, state: ClassifierState, new: Iterable[Lesson], seed: int, progress: Progress | None
    ) -> ClassifierState:
        state, score = further.trained(state, new, seed, progress)
        self._held_out = score or self._held_out
        return state

    def drop_examples(self) -> None:
        """Delete the hashed examples, and keep none from now on. No answer changes."""
        self._pool.change(lambda scorer, *_: setattr(scorer.state, "kept", Kept(True)), None)

    def info(self) -> dict[str, Any]:
        """Describe the model, in values that JSON can hold."""
        state, labels = self._state, list(self.labels)
        return {
            "kind": self.KIND,
            "labels": labels,
            "examples": state.examples,
            "features": state.weights.index.size - 1 - state.features.borrowed(),
            "borrowed_words": state.features.borrowed(),
            "kept_examples": len(state.kept),
            **({"text_columns": list(state.text_columns)} if state.text_columns else {}),
            **self._score_info(),
            "strongest": {label: [*state.strongest.get(at, ())] for at, label in enumerate(labels)},
        }

    def to_bytes(self) -> bytes:
        """Return what `save` writes. Holding a scorer keeps `learn` from changing it meanwhile."""
        return self._pool.run(lambda scorer, *_: scorer.state.pack(), None)

    def __repr__(self) -> str:
        name, examples = type(self).__name__, self._state.examples
        return f"<{name}: {len(self.labels):,} labels, {examples:,} examples>"


def check_threshold(threshold: object) -> None:
    if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise DataError(f"The threshold is a probability: give 0 to 1, not {threshold!r}.")
