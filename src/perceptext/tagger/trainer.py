"""Teach a tagger's weights, each token in the context of the tags that the model itself chose."""

from typing import Any

import cython

from perceptext.engine.arrays import zeros
from perceptext.tagger.templates import Atom
from perceptext.tagger.words import AFTER_ENTRY, BEFORE_ENTRY, FIRST_ENTRY

if cython.compiled:
    from cython.cimports.perceptext.engine.cache import Cache
    from cython.cimports.perceptext.engine.index import Index
    from cython.cimports.perceptext.engine.learner import Example, Learner
    from cython.cimports.perceptext.engine.random import Random, mix
    from cython.cimports.perceptext.engine.rules import on_mistake, rival_within
    from cython.cimports.perceptext.tagger.bio import may_follow
    from cython.cimports.perceptext.tagger.counts import TagCounts
    from cython.cimports.perceptext.tagger.features import Features
    from cython.cimports.perceptext.tagger.sentences import add_sentence
    from cython.cimports.perceptext.tagger.spelling import Spelling
    from cython.cimports.perceptext.tagger.words import Words
    from cython.cimports.perceptext.text.tokens import Tokens
else:
    from perceptext.engine.cache import Cache
    from perceptext.engine.index import Index
    from perceptext.engine.learner import Example, Learner
    from perceptext.engine.random import Random, mix
    from perceptext.engine.rules import on_mistake, rival_within
    from perceptext.tagger.bio import may_follow
    from perceptext.tagger.counts import TagCounts
    from perceptext.tagger.features import Features
    from perceptext.tagger.sentences import add_sentence
    from perceptext.tagger.spelling import Spelling
    from perceptext.tagger.words import Words
    from perceptext.text.tokens import Tokens

TAGS = cython.declare(cython.int, Atom.TAGS)
STEM = cython.declare(cython.int, Atom.STEM)
FORBIDDEN = cython.declare(cython.double, -1e30)
# New features are ignored past these bounds on memory.
_MAX_FEATURES = 1 << 20
_MAX_WEIGHTS = 1 << 26
_SENTENCES_PER_SLICE = 512


def count_tags(counts: TagCounts, examples: list[Any], labels: dict[str, int]) -> None:
    """Add a block of `(fold, sentence)` examples to the counts."""
    tokens: Tokens = Tokens()
    spelling: Spelling = Spelling()
    at: cython.Py_ssize_t
    for fold, sentence in examples:
        tokens.clear()
        add_sentence(tokens, sentence, 0, True)
        for at in range(tokens.count):
            spelling.read(tokens.texts, tokens.starts[at], tokens.stops[at])
            token = sentence[at]
            counts.add(spelling.part(0, spelling.length), fold, labels[token[len(token) - 1]], 1)


@cython.final
@cython.cclass
class Block:
    """Sentence `s` is `entries[bounds[s]:bounds[s + 1]]`, with two entries of padding at each end.

    `truths[at]` is the label of `entries[at + 2]`.
    """

    words: Words
    features: Features
    entries: cython.int[::1]
    truths: cython.int[::1]
    bounds: cython.longlong[::1]
    _by_fold: Cache  # A token in a fold, to its place in `_twins`.
    _twins: cython.int[::1]
    _distinct: Cache  # Most words look the same from every fold, and share an entry.

    def __init__(self, words: Words, examples: list[Any], labels: dict[str, int]) -> None:
        self.words, self.features = words, Features(words)
        size: cython.Py_ssize_t = sum([len(sentence) + 4 for _, sentence in examples])
        self.entries, self.truths = zeros("i", size), zeros("i", size)
        self.bounds, self._twins = zeros("q", len(examples) + 1), zeros("i", size + 1)
        self._by_fold, self._distinct = Cache(size), Cache(size)
        tokens: Tokens = Tokens()
        at: cython.Py_ssize_t
        number: cython.Py_ssize_t
        for number in range(len(examples)):
            words.fold, sentence = examples[number]
            tokens.clear()
            add_sentence(tokens, sentence, words.columns, True)
            start: cython.Py_ssize_t = self.bounds[number]
            stop: cython.Py_ssize_t = start + tokens.count + 4
            self.entries[start] = self.entries[start + 1] = BEFORE_ENTRY
            self.entries[stop - 2] = self.entries[stop - 1] = AFTER_ENTRY
            self.bounds[number + 1] = stop
            for at in range(tokens.count):
                self.entries[start + at + 2] = self._entry(tokens, at)
                self.truths[start + at] = labels[sentence[at][words.columns + 1]]

    @cython.cfunc
    def _entry(self, tokens: Tokens, token: cython.Py_ssize_t) -> cython.int:
        key: cython.ulonglong = self.words.key(tokens, token)
        place: cython.int = self._by_fold.find(mix(key ^ self.words.fold))
        if not place:
            place = self._by_fold.add(mix(key ^ self.words.fold))
            spare: cython.int = FIRST_ENTRY - 1
            self.words.describe(spare + self._distinct.size, tokens, token)
            base: cython.Py_ssize_t = (spare + self._distinct.size) * self.words.width
            key = mix(key ^ self.words.atoms[base + TAGS]) ^ self.words.atoms[base + STEM]
            self._twins[place] = spare + (self._distinct.find(key) or self._distinct.add(key))
        return self._twins[place]


@cython.final
@cython.cclass
class TaggerTrainer:
    """The engine's `Trainer` for `(fold, sentence)` examples, which goes on from a model."""

    index = cython.declare(Index, visibility="public")
    learner = cython.declare(Learner, visibility="public")
    rate = cython.declare(cython.double, visibility="public")
    margin = cython.declare(cython.double, visibility="public")
    dropout = cython.declare(cython.uint, visibility="public")
    mode = cython.declare(cython.uint, visibility="public")
    _model: Any
    _counts: TagCounts
    _example: Example
    _openers: cython.int[::1]
    _constrained: cython.bint
    _max_rows: cython.Py_ssize_t

    def __init__(self, model: Any, counts: TagCounts, rate: float) -> None:
        self._model, self._counts, self.rate = model, counts, rate
        self.margin, self.dropout = 20, 3
        self._openers, self._constrained = model.tagset.openers, model.tagset.is_bio
        self.index, self.learner = model.table.thaw()
        self.learner.reserve(1, len(model.tagset.tags))
        self._max_rows = self.index.size - 1 + min(_MAX_FEATURES, _MAX_WEIGHTS // self.learner.stride)
        self._example = Example()

    def prepare(self, examples: list[Any]) -> Block:
        words = Words(self._model.lexicon, self._model.columns, self._counts)
        return Block(words, examples, self._model.tagset.labels)

    def teach(self, block: Block, epoch: int, random: Random) -> None:
        self._example.reserve(block.features.count)
        order: cython.int[::1] = random.order(len(block.bounds) - 1)
        at: cython.Py_ssize_t
        first: cython.Py_ssize_t
        for first in range(0, len(order), _SENTENCES_PER_SLICE):
            last: cython.Py_ssize_t = min(first + _SENTENCES_PER_SLICE, len(order))
            with cython.nogil:
                for at in range(first, last):
                    self._teach_sentence(block, order[at], random)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _teach_sentence(self, block: Block, number: cython.Py_ssize_t, random: Random) -> cython.int:
        last: cython.int = -1
        before_last: cython.int = -1
        at: cython.Py_ssize_t
        for at in range(block.bounds[number], block.bounds[number + 1] - 4):
            block.features.focus(block.entries, at)
            block.features.remember(last, before_last)
            block.features.every()
            self._look_up(block.features, random)
            self.learner.score(self._example)
            truth: cython.int = block.truths[at]
            if self._constrained:
                truth = self._constrain(truth, last)
            rival: cython.int = rival_within(self.learner, truth, self.margin)
            before_last, last = last, truth
            if rival != truth:
                if self.learner.scores[rival] > self.learner.scores[truth]:
                    last = rival
                self._admit(block.features)
            if self.mode and rival != truth:
                on_mistake(self.learner, self._example, truth, rival, self.rate * min(1.0, 0.05 + (self.margin - self.learner.scores[truth] + self.learner.scores[rival]) / (self.mode)))
                continue
            on_mistake(self.learner, self._example, truth, rival, self.rate)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _look_up(self, features: Features, random: Random) -> cython.void:
        """Make the example from the keys, dropping some at random so that the rest must carry it."""
        size: cython.Py_ssize_t = 0
        bits: cython.ulonglong = 0
        at: cython.Py_ssize_t
        for at in range(features.count):
            bits = bits >> 4 if at & 15 else random.bits()
            key: cython.ulonglong = features.keys[at]
            features.keys[size] = key
            self._example.values[at] = 1
            size += (key != 0) & (bits & 15 >= self.dropout)
        self.index.find_all(features.keys, self._example.rows, size)
        self._example.size = size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _admit(self, features: Features) -> cython.int:
        """Give rows to the example's new features. Only those in an update ever need one."""
        size: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(self._example.size):
            row: cython.int = self._example.rows[at]
            if not row and self.index.size < self._max_rows:
                row = self.index.add(features.keys[at])
            self._example.rows[size] = row
            size += row != 0
        self._example.size = size
        return self.learner.reserve(self.index.size, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _constrain(self, truth: cython.int, last: cython.int) -> cython.int:
        """Rule out the labels that cannot follow `last`, and return the best truth that can."""
        label: cython.int
        for label in range(self.learner.labels):
            if not may_follow(self._openers[label], label, last):
                self.learner.scores[label] = FORBIDDEN
        return truth if may_follow(self._openers[truth], truth, last) else self._openers[truth]
