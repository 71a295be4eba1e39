"""Train an annotator: its splitting, a tagger, and a chooser for each other layer.

All of them hold back the same sentences, are scored on those together, and then learn them too.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain

from perceptext.annotator.basis import keys_of
from perceptext.annotator.scoring import AnnotatorEvaluation, Gold, Row
from perceptext.annotator.state import WORD_LAYERS, AnnotatorState, Layer
from perceptext.annotator.subjects import LemmaSubject, TagSubject
from perceptext.annotator.treebanks import Treebanks
from perceptext.engine.keymap import KeyMap
from perceptext.errors import DataError
from perceptext.tagger.state import MAX_TAGS, TaggerState
from perceptext.tagger.task import TaggerTask, sentences_to_hold
from perceptext.text import NOT_GIVEN
from perceptext.text.rules import TextRules
from perceptext.text.spacing import Spaced
from perceptext.training import choosing, driver, splitting
from perceptext.training.holdout import HoldOut
from perceptext.training.local import LocalCorpus
from perceptext.training.shard import Shard
from perceptext.training.task import Progress

type Examples = Iterable[tuple[int, Gold]]  # With their folds.
type Scorer = Callable[[AnnotatorState, Iterable[Gold]], AnnotatorEvaluation]

_LEAST_SCORED = 10  # Sentences.


def trained(
    files: Iterable[Iterable[Spaced]],
    wanted: tuple[str, ...] | None,
    tokenizer: str | None,
    seed: int,
    score: Scorer,
    progress: Progress | None,
) -> AnnotatorState:
    rules = TextRules.current(tokenizer or "english")
    with Shard(Treebanks(seed), files) as shard:
        corpus = _Corpus(shard)
        first, names = _plan(corpus.values, wanted)
        corpus.hold_back([*first, *names])
        learns_splitting = tokenizer is None and not corpus.is_english
        splitter = splitting.Splitting(_typed(corpus.taught()), seed) if learns_splitting else None
        courses: dict[str, _Tagging | _Choosing] = {}
        for name in [*first, *names]:
            if progress:
                progress((len(courses) + 1) / (len(first) + len(names) + 1))
            kind = _Tagging if name in first else _Choosing
            courses[name] = kind(name, first, corpus.taught(), seed)

    def state() -> AnnotatorState:
        layers = {name: course.layer() for name, course in courses.items()}
        return AnnotatorState(splitter.rules() if splitter else rules, layers, corpus.words)

    scores = score(state(), corpus.scored) if len(corpus.scored) >= _LEAST_SCORED else None
    if corpus.held:
        for course in courses.values():
            course.also(corpus.held)
        if splitter:
            splitter.also(_typed(corpus.held))
    if progress:
        progress(1)
    return state()._replace(held_out=scores.to_dict() if scores else None)


def _plan(values: Counter[str], wanted: tuple[str, ...] | None) -> tuple[list[str], list[str]]:
    """Return the layer that is a tagger, if any can be, and the others that are to be learned."""
    asked = WORD_LAYERS if wanted is None else wanted
    if not any(values[name] for name in asked):
        raise DataError(
            f"There is nothing to learn for {', '.join(asked) or 'no layers'}: the columns are _ "
            "throughout. Name an annotated treebank."
        )
    for name in asked:
        if not values[name]:
            warnings.warn(f"Skipped the layer {name}: its column is _ throughout.", stacklevel=1)
    first = [name for name in ("upos", "xpos") if 1 < values[name] <= MAX_TAGS][:1]
    return first, [name for name in asked if values[name] and name not in first]


class _Corpus:
    """`values` counts each layer's. Some examples are `held`, and some of those are `scored`."""

    def __init__(self, shard: Shard) -> None:
        assert isinstance(shard.task, Treebanks)
        self._shard, self._reading, self._holdout = shard, shard.task, HoldOut()
        whole = driver.total(shard.outlines())
        self.values = Counter(name for name, _ in whole.labels)
        self.words, self.is_english = whole.totals["words"], whole.totals["English"] > 0
        self.held: list[tuple[int, Gold]] = []
        self.scored: list[Gold] = []

    def hold_back(self, layers: list[str]) -> None:
        """Hold none back if that would leave one of these layers with no value."""
        shard, reading = self._shard, self._reading
        wanted = sentences_to_hold(shard.count)
        self._holdout = driver.hold_out(LocalCorpus(shard), wanted, shard.count, 1)
        if not all(
            any(row[at] for _, (rows, _) in self.taught() for row in rows)
            for at in map(_place, layers)
        ):
            self._holdout = HoldOut()
        held = list(shard.held(self._holdout))
        self.held = [(example[0], reading.gold(example)) for example in held]
        places = self._holdout.scored(map(reading.text, held), reading.seed)
        self.scored = [self.held[at][1] for at in places]

    def taught(self) -> Examples:
        blocks = (self._shard.taught(at, self._holdout) for at in range(len(self._shard)))
        return ((each[0], self._reading.gold(each)) for each in chain.from_iterable(blocks))


class _Tagging:
    def __init__(self, name: str, _: list[str], examples: Examples, seed: int) -> None:
        self._place, self._seed = _place(name), seed
        self._state = self._run(TaggerTask.new(seed, None, None, "generic", None, False), examples)

    def also(self, examples: Examples) -> None:
        self._state = self._run(TaggerTask(self._state, self._seed), examples)

    def layer(self) -> Layer:
        return Layer.of(self._state._replace(weights=self._state.weights.merged()))

    def _run(self, task: TaggerTask, examples: Examples) -> TaggerState:
        at = self._place
        sentences = ([(row[0], row[at] or NOT_GIVEN) for row in rows] for _, (rows, _) in examples)
        with Shard(task, sentences) as shard:
            return driver.train(task, LocalCorpus(shard))[0] if shard.count else task.state


class _Choosing:
    def __init__(self, name: str, basis: list[str], examples: Examples, seed: int) -> None:
        self._name, self._basis, self._seed = name, [] if name == "upos" else basis, seed
        subject = LemmaSubject(KeyMap()) if name == "lemma" else TagSubject()
        self._trainer = choosing.trained(subject, self._runs(examples), seed)

    def also(self, examples: Examples) -> None:
        self._trainer.also(list(self._runs(examples)), self._seed)

    def layer(self) -> Layer:
        return Layer.of(self._trainer.frozen(), self._basis)

    def _runs(self, examples: Examples) -> Iterator[choosing.Example]:
        rows = ((fold, rows) for fold, (rows, _) in examples)
        return runs(rows, _place(self._name), list(map(_place, self._basis)))


def runs(
    examples: Iterable[tuple[int, list[Row]]], place: int, basis: list[int]
) -> Iterator[choosing.Example]:
    """Yield what a subject takes: words with the keys of the tags at `basis`, and their values."""
    keys = cache(keys_of)

    def word(row: Row) -> tuple[str, int, int, str | None]:
        return row[0], *keys(tuple([row[at] or "" for at in basis])), row[place]

    for fold, rows in examples:
        yield fold, list(map(word, rows))


def _place(name: str) -> int:
    return WORD_LAYERS.index(name) + 1


def _typed(examples: Examples) -> Iterator[splitting.Example]:
    for fold, (rows, spacing) in examples:
        yield fold, [row[0] for row in rows], [row[2] or row[3] or "" for row in rows], spacing
