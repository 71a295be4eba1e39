"""Choose the labels of tokens, without the GIL: greedily, or for BIO tags through a lattice.

The model is linear, so all the features that a word gives from one offset add up to one row of
scores. Those rows are kept for the words met so far, and a token costs little more than adding
five of them. Only where that leaves its label in doubt are its joint features looked up.
"""

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.index import Cache
from perceptext.tagger.atoms import AFTER_ENTRY, BEFORE_ENTRY, FIRST_ENTRY, Atoms
from perceptext.tagger.keys import FeatureKeys
from perceptext.tagger.lattice import Lattice
from perceptext.tagger.schema import Atom
from perceptext.tagger.state import TaggerState
from perceptext.text.texts import Tokens

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals

if not cython.compiled:
    from perceptext.engine.calibration import softmax

CACHE_BYTES = 32 << 20
WINDOW = cython.declare(cython.Py_ssize_t, 64)  # Tokens looked up together; a power of 2.
BEFORE = cython.declare(cython.int, BEFORE_ENTRY)
AFTER = cython.declare(cython.int, AFTER_ENTRY)
SPARE = cython.declare(cython.int, FIRST_ENTRY - 1)  # Entries before the cache's first.
FIXED_TAG = cython.declare(cython.int, Atom.FIXED_TAG)
UNFORESEEN = cython.declare(cython.int, -2)
INSISTENCE = cython.declare(cython.double, 1e7)  # Outweighs any score.
LOWEST = cython.declare(cython.short, -32768)
HIGHEST = cython.declare(cython.short, 32767)


class Decoder:
    """One thread's workspace for one model: `decode(tokens)` sets `labels`.

    Tokens that are written alike nearly always get the same small number in `word_ids`. Scores
    have 16 bits, which `Schema.fits_16_bits` makes safe.
    """

    def __init__(self, state: TaggerState) -> None:
        self._weights, self._openers = state.weights, state.tagset.openers
        self.sharpness = state.sharpness
        self._atoms = Atoms(state)
        self._features = FeatureKeys(self._atoms, state.templates(), WINDOW)
        self.labels, self.word_ids = zeros("i", 256), zeros("i", 256)
        self.confidences = zeros("d", 256)
        stride = self._weights.stride
        self._cache = Cache(CACHE_BYTES // (10 * stride + 8 * self._atoms.width))
        entries = SPARE + self._cache.capacity
        self._atoms.reserve(entries)  # Memory is only taken as the entries are written.
        self._sums, self._scores = zeros("h", entries * 5 * stride), zeros("h", stride)
        self._entries, self._rows = zeros("i", WINDOW + 4), zeros("i", len(self._features.keys))
        self._doubles = zeros("d", stride)
        self._history_rows = zeros("i", self._features.history_count)
        self._guesses, self._places = zeros("i", WINDOW + 2), zeros("i", WINDOW)
        self._settled, self._has_fixed = zeros("B", WINDOW), bool(state.lexicon.fixed)
        self._safe_lead = int(min(state.schema.safe_lead / state.weights.unit, HIGHEST))
        self._numbers, self._ceilings = zeros("h", stride), zeros("h", stride)
        label: cython.int
        for label in range(stride):
            self._numbers[label] = min(label, self._weights.labels - 1)
            self._ceilings[label] = HIGHEST if label < self._weights.labels else LOWEST  # Padding.
        self._lattice, self._searching = Lattice(self._openers), state.tagset.is_bio
        self._outside = state.outside()
        self._sum_singles(BEFORE)
        self._sum_singles(AFTER)

    def decode(self, tokens: Tokens, confident: cython.bint) -> cython.void:
        """Set each token's label and, if `confident`, the probability that it is right.

        The tokens are only read, so several models can share one split of a text.
        """
        if tokens.count > len(self.labels):
            self.confidences = grown(self.confidences, tokens.count)
            self.word_ids = grown(self.word_ids, tokens.count)
            self.labels = grown(self.labels, tokens.count)
        self._tokens, self._confident = tokens, confident
        at: cython.Py_ssize_t
        with cython.nogil:
            for at in range(tokens.sentence_count):
                self._sentence(tokens.sentence_bounds[at], tokens.sentence_bounds[at + 1])

    def _sentence(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        self._atoms.open(self._tokens, first, end)
        if self._searching:
            self._lattice.start(end - first)
        token: cython.Py_ssize_t
        for token in range(first, end):
            at: cython.Py_ssize_t = (token - first) & WINDOW - 1
            if cython.compiled and token & 0xFFFFF == 0xFFFFF:  # For Ctrl-C in a huge sentence.
                with cython.gil:
                    PyErr_CheckSignals()
            if not at:
                self._open_window(first, token, min(token + WINDOW, end), end)
            self.word_ids[token] = self._entries[at + 2]
            if self._searching:
                self._extend_paths(token, at)
            else:
                self._choose(token, at, first)
        if self._searching:
            self._lattice.trace(self.labels, first)
            if self._confident:
                self._lattice.weigh(
                    self.sharpness * self._weights.unit, self.labels, self.confidences, first
                )
        return 0

    def _open_window(
        self,
        first: cython.Py_ssize_t,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
    ) -> cython.int:
        """Look up the words and joint features of `start:stop`, in the sentence `first:end`."""
        if self._cache.size + WINDOW + 4 > self._cache.capacity:
            self._cache.clear()
        token: cython.Py_ssize_t
        for token in range(start - 2, stop + 2):
            entry: cython.int = BEFORE if token < first else AFTER
            self._entries[token - start + 2] = self._entry(token) if first <= token < end else entry
        # Guessing the history lets all the look-ups wait for memory at once.
        self._guesses[0] = self._guesses[1] = -1 if start == first else UNFORESEEN
        size: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(stop - start):
            self._guess(at)
            self._places[at] = size
            if not self._settled[at] or (self._confident and not self._searching):
                self._features.focus(self._entries, at)
                self._features.remember(self._guesses[at + 1], self._guesses[at])
                size = self._features.joint(size)
        self._weights.fetch(self._features.keys, self._rows, size)
        return 0

    def _guess(self, at: cython.Py_ssize_t) -> cython.void:
        """Guess the label of the window's token `at` from the five words alone."""
        self._sum_words(at)
        fixed: cython.int = self._fixed(at)
        self._guesses[at + 2] = fixed if fixed >= 0 else self._best()
        self._settled[at] = fixed >= 0 or self._contenders == 1
        if self._searching and (fixed >= 0 or self._guesses[at + 2] != self._outside):
            self._settled[at] = False

    def _choose(
        self, token: cython.Py_ssize_t, at: cython.Py_ssize_t, first: cython.Py_ssize_t
    ) -> cython.void:
        if self._confident or not self._settled[at]:
            last: cython.int = self.labels[token - 1] if token > first else -1
            self._score(at, last, self.labels[token - 2] if token > first + 1 else -1)
        self.labels[token] = self._guesses[at + 2] if self._settled[at] else self._best()
        if self._confident:
            fixed: cython.bint = self._fixed(at) >= 0
            self.confidences[token] = 1 if fixed else self._chance(self.labels[token])

    def _entry(self, token: cython.Py_ssize_t) -> cython.int:
        key: cython.ulonglong = self._atoms.key(self._tokens, token)
        entry: cython.int = SPARE + self._cache.find(key)
        if entry == SPARE:
            entry = SPARE + self._cache.size
            self._atoms.describe(entry, self._tokens, token)
            self._sum_singles(entry)
            self._cache.add(key)
        return entry

    def _sum_singles(self, entry: cython.Py_ssize_t) -> cython.int:
        """Work out the entry's row of scores for each of the five slots."""
        stride: cython.Py_ssize_t = self._weights.stride
        bounds = cython.declare(cython.Py_ssize_t[6])
        bounds[0] = 0
        at: cython.Py_ssize_t
        for at in range(5):
            bounds[at + 1] = self._features.singles(at, entry * self._atoms.width, bounds[at])
        self._weights.fetch(self._features.keys, self._rows, bounds[5])
        for at in range(5 * entry * stride, 5 * (entry + 1) * stride):
            self._sums[at] = 0
        for at in range(5):
            to: cython.Py_ssize_t = (5 * entry + at) * stride
            self._weights.add_rows(self._rows, bounds[at], bounds[at + 1], self._sums, to)
        return 0

    def _score(
        self, at: cython.Py_ssize_t, last: cython.int, before_last: cython.int
    ) -> cython.void:
        """Score the window's token `at`, after two labels."""
        self._sum_words(at)
        stop: cython.Py_ssize_t = self._places[at] + self._features.joint_count
        if last != self._guesses[at + 1] or before_last != self._guesses[at]:
            self._features.focus(self._entries, at)
            self._features.remember(last, before_last)
            size: cython.Py_ssize_t = self._features.with_history(0)
            self._weights.fetch(self._features.keys, self._history_rows, size)
            self._weights.add_rows(self._history_rows, 0, size, self._scores, 0)
            stop -= size
        self._weights.add_rows(self._rows, self._places[at], stop, self._scores, 0)

    def _sum_words(self, at: cython.Py_ssize_t) -> cython.void:
        """Set the scores to the sum of the rows that are kept for the five words around `at`."""
        stride: cython.Py_ssize_t = self._weights.stride
        far_left: cython.Py_ssize_t = 5 * self._entries[at] * stride
        left: cython.Py_ssize_t = (5 * self._entries[at + 1] + 1) * stride
        own: cython.Py_ssize_t = (5 * self._entries[at + 2] + 2) * stride
        right: cython.Py_ssize_t = (5 * self._entries[at + 3] + 3) * stride
        far_right: cython.Py_ssize_t = (5 * self._entries[at + 4] + 4) * stride
        label: cython.Py_ssize_t
        for label in range(stride):
            self._scores[label] = (
                self._sums[far_left + label]
                + self._sums[left + label]
                + self._sums[own + label]
                + self._sums[right + label]
                + self._sums[far_right + label]
            )

    def _fixed(self, at: cython.Py_ssize_t) -> cython.int:
        """Return the label that the user's lexicon gives the window's token `at`, or -1."""
        if not self._has_fixed:
            return -1
        return self._atoms.values[self._entries[at + 2] * self._atoms.width + FIXED_TAG] - 1

    def _best(self) -> cython.int:
        """Return the top label, and count those within the safe lead. Ties go to the last.

        Both passes compile to vector code.
        """
        top: cython.short = LOWEST
        best: cython.short = 0
        label: cython.Py_ssize_t
        for label in range(self._weights.stride):
            self._scores[label] = min(self._scores[label], self._ceilings[label])
            top = max(top, self._scores[label])
        bar: cython.short = max(top - self._safe_lead, LOWEST)
        contenders: cython.short = 0
        for label in range(self._weights.stride):
            contenders += self._scores[label] > bar
            is_top: cython.short = self._scores[label] == top
            number: cython.short = self._numbers[label] & -is_top
            best = max(best, number)
        self._contenders = contenders
        return best

    def _chance(self, label: cython.int) -> cython.double:
        each: cython.Py_ssize_t
        for each in range(self._weights.labels):
            self._doubles[each] = self._scores[each]
        softmax(self._doubles, self._weights.labels, self.sharpness * self._weights.unit)
        return self._doubles[label]

    def _extend_paths(self, token: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.void:
        self.confidences[token] = 1
        if not self._settled[at]:
            self._search(at)
            return
        self._lattice.settle(self._outside)
        if self._confident:
            self._sum_words(at)
            self.confidences[token] = self._chance(self._outside)

    def _search(self, at: cython.Py_ssize_t) -> cython.void:
        fixed: cython.int = self._fixed(at)
        slot: cython.Py_ssize_t
        label: cython.Py_ssize_t
        for slot in range(self._lattice.size):
            self._score(at, self._lattice.label(slot, 1), self._lattice.label(slot, 2))
            for label in range(self._weights.labels):
                self._doubles[label] = self._scores[label]
            if fixed >= 0:  # A fixed I-X that continues no span opens one.
                self._doubles[fixed] += INSISTENCE
                if self._openers[fixed] >= 0:
                    self._doubles[self._openers[fixed]] += INSISTENCE / 2
            self._lattice.offer(slot, self._doubles)
        self._lattice.advance()
