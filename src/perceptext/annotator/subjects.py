"""What the choosers of tags and of lemmas count and are asked in training.

A run is a sentence of `(word, coarse, fine, value)`, in NFC. A value of None is not given.
"""

import re
from collections import Counter
from typing import Any, TypeAlias

import cython

from perceptext.annotator.basis import Basis
from perceptext.annotator.lemmas import Lemmatiser
from perceptext.annotator.tags import TagChooser
from perceptext.engine.choices import MOST_PARTS, Chooser
from perceptext.engine.keymap import KeyMap
from perceptext.engine.lessons import Lessons
from perceptext.engine.sightings import Census, Sightings
from perceptext.errors import DataError
from perceptext.tagger.casing import Casing
from perceptext.text.edits import CASES, LOWER, edit_between, lowered, replacement
from perceptext.text.texts import Tokens
from perceptext.training.rewrites import Rewrites, read_word

if not cython.compiled:
    from perceptext.annotator.lemmas import casing_of

Run: TypeAlias = list[tuple[str, int, int, str | None]]

MOST_TAGS = 50_000
_LABELS = 64  # More were no better.
_SEPARATORS = re.compile(r"[|+;:,/ ]")


def pieces_of(tag: str) -> list[str]:
    """Return what a tag may share with others: its fields, or else its letters in their places."""
    fields = [field for field in _SEPARATORS.split(tag) if field]
    if "=" in tag:
        return tag.split("|")
    if len(fields) > 1:
        return [f"first {fields[0]}", f"last {fields[len(fields) - 1]}", *fields[1:]]
    letters = [f"{at} {char}" for at, char in enumerate(tag) if char != "-"]
    return [f"first {tag}", *letters] if len(tag) > 2 else [f"first {tag}"]


class TagSubject:
    def __init__(self) -> None:
        self.options, self.facts = Census(), Census()
        self._numbers: dict[str, int] = {}
        self._counts = Counter[str]()
        self._labels: dict[str, int] = {}

    def values(self) -> tuple[tuple[str, ...], list[list[int]]]:
        """The commonest pieces become labels, and so do whole tags."""
        pieces = {tag: [*dict.fromkeys(pieces_of(tag)), f"whole {tag}"] for tag in self._numbers}
        if not self._labels:
            counts = Counter[str]()
            for tag, count in self._counts.items():
                counts.update(dict.fromkeys(pieces[tag], count))
                counts[f"whole {tag}"] -= count * 3 // 4
            self._labels = {piece: at for at, (piece, _) in enumerate(counts.most_common(_LABELS))}
        parts = [
            [self._labels[each] for each in pieces[tag] if each in self._labels] for tag in pieces
        ]
        return tuple(self._numbers), [each[:MOST_PARTS] for each in parts]

    def count(self, fold: cython.int, runs: list[Run]) -> None:
        tags = [each[3] for run in runs for each in run]
        self._counts.update([tag for tag in tags if tag is not None])
        for met in self._counts:
            self._numbers.setdefault(met, len(self._numbers))
        if len(self._numbers) > MOST_TAGS:
            raise DataError(
                f"A column has over {MOST_TAGS:,} different tags, which is the limit. "
                "Check that the columns are in CoNLL-U's order."
            )
        chooser: TagChooser = _opened(
            Chooser(tuple(self._numbers) or ("",), [[]], Sightings(), Sightings()), runs
        )
        word: cython.Py_ssize_t
        for word, tag in enumerate(tags):
            if tag is not None:
                chooser.record(self.options, word, self._numbers[tag], fold)

    def pose(self, chooser: Chooser, runs: list[Run], lessons: Lessons) -> None:
        asker: TagChooser = _opened(chooser, runs)
        word: cython.Py_ssize_t = 0
        sentence: cython.Py_ssize_t
        for sentence, run in enumerate(runs):
            for _, _, _, tag in run:
                asked: cython.bint = asker.pose(sentence, word)
                if tag is not None:
                    asker.labels[word] = self._numbers[tag]
                    asker.question.expect(asker.labels[word])
                    if asked:
                        lessons.add(asker.question)
                word += 1


def _opened(chooser: Chooser, runs: list[Run]) -> TagChooser:
    words: Tokens = _words(runs)
    basis: Basis = Basis()
    basis.start(words.count)
    at: cython.Py_ssize_t
    for at, word in enumerate([word for run in runs for word in run]):
        basis.coarse[at], basis.fine[at] = word[1], word[2]
    result: TagChooser = TagChooser(chooser)
    result.open(words, basis.coarse, basis.fine)
    return result


@cython.cfunc
def _words(runs: list[Run]) -> Tokens:
    words: Tokens = Tokens()
    for run in runs:
        for word in run:
            words.add_word(word[0])
        words.close_sentence()
    return words


class LemmaSubject(Rewrites):
    """Each different word is asked about once in a fold, since it is the rare ones that need it."""

    def __init__(self, hints: KeyMap) -> None:
        super().__init__()
        self._hints, self._changes = hints, dict[tuple[str, str], tuple[int, int]]()
        self._noter = Lemmatiser(Chooser(*Rewrites.values(self), Sightings(), Sightings()), hints)
        self._recorder = self._noter.rewriter

    def values(self) -> tuple[tuple[str, ...], list[list[int]]]:
        """There are at least as many as there are cases, which are asked about as values too."""
        edits = [*super().values()[0], *["\t" * (4 + case) for case in CASES]]
        return tuple(edits), [[] for _ in edits]

    def count(self, fold: int, runs: list[Run]) -> None:
        seen = Counter([word for run in runs for word in run])
        for (word, coarse, fine, lemma), count in seen.items():
            if lemma is not None:
                read_word(self._recorder, word, coarse, fine)
                edit, case = self._change(word, lemma)
                self._recorder.record(self.options, edit, 1, fold, count)
                self._noter.record_case(self.facts, case, fold, count)
                read_word(self._recorder, lemma, coarse, fine)
                self._noter.record_lemma(self.facts, fold, count)

    def add_irregular(self, word: str, coarse: int, fine: int, lemma: str) -> None:
        """Note a word from a list, which says nothing of words that end like it."""
        read_word(self._recorder, word, coarse, fine)
        self._recorder.record(self.options, self._change(word, lemma)[0], len(word) + 1, 0, 1)

    def _change(self, word: str, lemma: str) -> tuple[int, int]:
        """Return the edit and the case. The recorder has read the word."""
        if (word, lemma) not in self._changes:
            edit = self.number(edit_between(lowered(word), lowered(lemma)))
            cases = [case for case in CASES if self.written(self._recorder, edit, case) == lemma]
            whole = (edit, cases[0]) if cases else (self.number(replacement(word, lemma)), LOWER)
            self._changes[word, lemma] = whole
        return self._changes[word, lemma]

    def pose(self, chooser: Chooser, runs: list[Run], lessons: Lessons) -> None:
        asker: Lemmatiser = Lemmatiser(chooser, self._hints)
        question = asker.rewriter.question
        option: cython.int
        for (word, coarse, fine, lemma), casing in _with_casings(runs):
            read_word(asker.rewriter, word, coarse, fine)
            if asker.ask_edit() > 1:
                for option in range(question.count):
                    result = self.written(asker.rewriter, question.values[option], LOWER)
                    question.right[option] = lowered(result) == lowered(lemma)
                lessons.add(question)
            edit = self._changes[word, lemma][0]
            if asker.ask_case(edit, casing) > 1:
                for option in range(question.count):
                    result = self.written(asker.rewriter, edit, question.values[option])
                    question.right[option] = result == lemma
                lessons.add(question)


@cython.cfunc
def _with_casings(runs: list[Run]) -> Any:
    """Return the different words that have a lemma, each with a casing."""
    words: Tokens = _words(runs)
    casing: Casing = Casing()
    found: dict[Any, None] = {}
    at: cython.Py_ssize_t = 0
    for run in runs:
        casing.read(words, at, at + len(run))
        for word in run:
            if word[3] is not None:
                found[word, casing_of(casing, words, at)] = None
            at += 1
    return found
