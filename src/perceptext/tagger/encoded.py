"""Turn tagged sentences into what a trainer reads: counts of tags, and arrays of atoms."""

from collections.abc import Mapping

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.index import Cache
from perceptext.tagger.atoms import AFTER_ENTRY, BEFORE_ENTRY, FIRST_ENTRY, Atoms
from perceptext.tagger.counts import TagCounts
from perceptext.tagger.inputs import Sentence
from perceptext.tagger.keys import FeatureKeys
from perceptext.tagger.schema import Atom
from perceptext.tagger.state import TaggerState
from perceptext.text import NOT_GIVEN
from perceptext.text.spelling import Spelling
from perceptext.text.texts import Tokens

if not cython.compiled:
    from perceptext.engine.hashing import mix
    from perceptext.tagger.inputs import add_sentence
    from perceptext.tagger.lattice import may_follow

ODDS = cython.declare(cython.int, Atom.ODDS)
STEM = cython.declare(cython.int, Atom.STEM)
SPARE = cython.declare(cython.int, FIRST_ENTRY - 1)  # Entries before the cache's first.


def count_tags(counts: TagCounts, examples: list[tuple[int, Sentence]], state: TaggerState) -> None:
    """Add the examples to the counts."""
    tokens: Tokens = Tokens()
    spelling: Spelling = Spelling(state.rules)
    labels: dict[str, int] = state.tagset.labels
    at: cython.Py_ssize_t
    for fold, sentence in examples:
        tokens.clear()
        add_sentence(tokens, sentence, 0, True)
        if state.rules.composed:
            tokens.compose()
        for at in range(tokens.count):
            token = sentence[at]
            if (tag := token[len(token) - 1]) != NOT_GIVEN:
                spelling.read(tokens.texts, tokens.starts[at], tokens.stops[at])
                counts.add(spelling.part(0, spelling.length), fold, labels[tag], 1)


class Encoded:
    """Sentence `s` is `entries[bounds[s]:bounds[s + 1]]`, with two entries of padding at each end.

    `truths` has their labels, and -1 before each sentence. A word whose tag is not `given` is
    only context, and takes whichever label the model finds for it.
    """

    def __init__(
        self, state: TaggerState, counts: TagCounts, examples: list[tuple[int, Sentence]]
    ) -> None:
        self._atoms = Atoms(state, counts)
        self.features = FeatureKeys(self._atoms, state.templates())
        size: cython.Py_ssize_t = sum([len(sentence) + 4 for _, sentence in examples])
        self.entries, self.truths = zeros("i", size), zeros("i", size)
        self.given = zeros("B", size)
        self.bounds, self._twins = zeros("q", len(examples) + 1), zeros("i", size + 1)
        self._by_fold, self._distinct = Cache(size), Cache(size)
        tokens: Tokens = Tokens()
        openers: cython.int[::1] = state.tagset.openers
        at: cython.Py_ssize_t
        number: cython.Py_ssize_t
        for number in range(len(examples)):
            self._atoms.fold, sentence = examples[number]
            tokens.clear()
            add_sentence(tokens, sentence, self._atoms.columns, True)
            if state.rules.composed:
                tokens.compose()
            self._atoms.open(tokens, 0, tokens.count)
            start: cython.Py_ssize_t = self.bounds[number]
            stop: cython.Py_ssize_t = start + tokens.count + 4
            self.entries[start] = self.entries[start + 1] = BEFORE_ENTRY
            self.entries[stop - 2] = self.entries[stop - 1] = AFTER_ENTRY
            self.bounds[number + 1] = stop
            for at in range(tokens.count):
                self.entries[start + at + 2] = self._entry(tokens, at)
            self._set_truths(start, sentence, state.tagset.labels, openers)

    def _set_truths(
        self,
        start: cython.Py_ssize_t,
        sentence: Sentence,
        labels: Mapping[str, int],
        openers: cython.int[::1],
    ) -> cython.void:
        """An I-X that continues no span is read as B-X, as the CoNLL scorer reads it."""
        last: cython.int = -1
        self.truths[start] = self.truths[start + 1] = last
        at: cython.Py_ssize_t
        for at in range(len(sentence)):
            if (tag := sentence[at][self._atoms.columns + 1]) == NOT_GIVEN:
                continue
            label: cython.int = labels[tag]
            after_gap: cython.bint = at > 0 and not self.given[start + at + 1]
            last = label if after_gap or may_follow(openers[label], label, last) else openers[label]
            self.truths[start + at + 2], self.given[start + at + 2] = last, True

    def _entry(self, tokens: Tokens, token: cython.Py_ssize_t) -> cython.int:
        """Describe a word once in each fold. Most look the same from all, and share an entry."""
        key: cython.ulonglong = self._atoms.key(tokens, token)
        place: cython.int = self._by_fold.find(mix(key ^ self._atoms.fold << 8))
        if not place:
            place = self._by_fold.add(mix(key ^ self._atoms.fold << 8))
            self._atoms.describe(SPARE + self._distinct.size, tokens, token)
            base: cython.Py_ssize_t = (SPARE + self._distinct.size) * self._atoms.width
            key = mix(key ^ self._atoms.values[base + ODDS]) ^ self._atoms.values[base + STEM]
            self._twins[place] = SPARE + (self._distinct.find(key) or self._distinct.add(key))
        return self._twins[place]
