"""Train an annotator: its splitting, a tagger, and a chooser for each other layer.

All of them hold back the same sentences, are scored on those together, and then learn them too.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import TypeAlias

from perceptext.annotator.basis import keys_of
from perceptext.annotator.scoring import AnnotatorEvaluation, Gold, Row
from perceptext.annotator.state import WORD_LAYERS, AnnotatorState, Layer, Part
from perceptext.annotator.subjects import LemmaSubject, TagSubject
from perceptext.annotator.treebanks import Example, Treebanks
from perceptext.engine.keymap import KeyMap
from perceptext.errors import DataError
from perceptext.text.spacing import Spaced
from perceptext.tagger.state import MAX_TAGS, TaggerState
from perceptext.tagger.task import TaggerTask, sentences_to_hold
from perceptext.text import NOT_GIVEN
from perceptext.text.rules import TextRules
from perceptext.training import choosing, driver, splitting
from perceptext.training.local import LocalCorpus
from perceptext.training.shard import Shard
from perceptext.training.task import Progress

Examples: TypeAlias = Iterable[tuple[int, Gold]]  # With their folds.
# Something that has been trained, and a function that returns it with more examples learned.
Course: TypeAlias = tuple[Part, Callable[[Examples], Part]]

_LEAST_SCORED = 10  # Sentences.


def trained(
    files: Iterable[Iterable[Spaced]],
    wanted: tuple[str, ...] | None,
    tokenizer: str | None,
    seed: int,
    score: Callable[[AnnotatorState, Iterable[Gold]], AnnotatorEvaluation],
    progress: Progress | None,
) -> AnnotatorState:
    rules = TextRules.current(tokenizer or "english")
    reading = Treebanks(seed)
    with Shard(reading, files) as shard:
        whole = driver.total(shard.outlines())
        bases = _bases(Counter(name for name, _ in whole.labels), wanted)
        holdout = driver.hold_out(
            LocalCorpus(shard), sentences_to_hold(whole.examples), whole.examples, 1
        )

        def folded(examples: Iterable[Example]) -> Examples:
            return ((example[0], reading.gold(example)) for example in examples)

        def taught() -> Examples:
            return folded(
                chain.from_iterable(shard.taught(at, holdout) for at in range(len(shard)))
            )

        held = list(shard.held(holdout))
        scored = [held[at] for at in holdout.scored(map(reading.text, held), seed)]
        held = held if _has_all(bases, taught()) else []
        if not held:
            holdout, scored = type(holdout)(), []
        splitter = None
        if tokenizer is None and whole.totals["English"] <= 0:
            splitter = splitting.Splitting(_for_splitting(taught()), seed)
        courses = {}
        for done, (name, basis) in enumerate(bases.items(), 1):
            if progress:
                progress(done / (len(bases) + 1))
            courses[name] = _course(name, basis, taught(), seed)
    layers = {name: Layer.of(courses[name][0], bases[name] or ()) for name in bases}
    state = AnnotatorState(splitter.rules() if splitter else rules, layers, whole.totals["words"])
    if len(scored) >= _LEAST_SCORED:
        state = state._replace(held_out=score(state, map(reading.gold, scored)).to_dict())
    if held:
        layers = {
            name: Layer.of(courses[name][1](folded(held)), bases[name] or ()) for name in bases
        }
        if splitter:
            splitter.also(_for_splitting(folded(held)))
        state = state._replace(layers=layers, rules=splitter.rules() if splitter else rules)
    if progress:
        progress(1)
    return state


def _bases(
    values: Counter[str], wanted: tuple[str, ...] | None
) -> dict[str, tuple[str, ...] | None]:
    """Return the basis of each layer that can be learned, or None for the one that is a tagger."""
    for name in wanted or WORD_LAYERS:
        if not values[name]:
            warnings.warn(f"Skipped the layer {name}: its column is _ throughout.", stacklevel=1)
    names = [
        name
        for name in (*WORD_LAYERS[1:], "lemma")
        if values[name] and name in (wanted or WORD_LAYERS)
    ]
    if not names:
        raise DataError(
            "There are no lemmas, tags or features to learn. Name an annotated treebank."
        )
    first = [name for name in ("upos", "xpos") if 1 < values[name] <= MAX_TAGS][:1]
    bases: dict[str, tuple[str, ...] | None] = dict.fromkeys(first)
    for name in names:
        bases.setdefault(name, tuple(first))
    return bases


def _has_all(names: Iterable[str], examples: Examples) -> bool:
    """Say whether each layer has a value, which holding sentences back might take from it."""
    missing = set(map(_place, names))
    for _, (rows, _) in examples:
        missing = {at for at in missing if not any(row[at] for row in rows)}
        if not missing:
            return True
    return False


def _place(name: str) -> int:
    return WORD_LAYERS.index(name) + 1


def _for_splitting(examples: Examples) -> Iterator[splitting.Example]:
    for fold, (rows, spacing) in examples:
        yield fold, [row[0] for row in rows], [row[2] or row[3] or "" for row in rows], spacing


def _course(name: str, basis: tuple[str, ...] | None, examples: Examples, seed: int) -> Course:
    if basis is None:
        task = TaggerTask.new(seed, None, None, "generic", holds_back=False)
        state = _tagger(task, _place(name), examples)
        return state, lambda more: _more_tags(state, seed, _place(name), more)
    subject = LemmaSubject(KeyMap()) if name == "lemma" else TagSubject()
    places = list(map(_place, basis))
    trainer = choosing.trained(subject, runs(examples, _place(name), places), seed)

    def also(more: Examples) -> Part:
        trainer.also(list(runs(more, _place(name), places)), seed)
        return trainer.frozen()

    return trainer.frozen(), also


def _tagger(task: TaggerTask, place: int, examples: Examples) -> TaggerState:
    sentences = ([(row[0], row[place] or NOT_GIVEN) for row in rows] for _, (rows, _) in examples)
    with Shard(task, sentences) as shard:
        return driver.train(task, LocalCorpus(shard))[0] if shard.count else task.state


def _more_tags(state: TaggerState, seed: int, place: int, examples: Examples) -> TaggerState:
    state = _tagger(TaggerTask(state, seed), place, examples)
    return state._replace(weights=state.weights.merged())


def runs(examples: Examples, place: int, basis: list[int]) -> Iterator[choosing.Example]:
    """Yield what a subject takes: words with the keys of the tags at `basis`, and their values."""
    keys = cache(keys_of)

    def word(row: Row) -> tuple[str, int, int, str | None]:
        return row[0], *keys(tuple([row[at] or "" for at in basis])), row[place]

    for fold, (rows, _) in examples:
        yield fold, list(map(word, rows))
