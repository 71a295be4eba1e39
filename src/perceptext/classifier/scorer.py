"""Score texts with finished weights, without the GIL."""

from array import array
from typing import Any

import cython

from perceptext.classifier.features import Vectorizer
from perceptext.classifier.inputs import checked_text
from perceptext.classifier.state import ClassifierState, WarmCache
from perceptext.engine.arrays import zeros
from perceptext.engine.index import Index
from perceptext.engine.learner import Example
from perceptext.engine.pool import Worker
from perceptext.engine.weights import ShortWeights
from perceptext.text import Label
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.classifier.terms import BIAS

_CACHE_CELLS = 2_000_000
_FEWEST_WORDS = 2048  # More than one text can bring.
_MOST_WORDS = 1 << 17
WORD_UNIT = cython.declare(cython.double, 1024)  # Of cached scores, which must fit in 16 bits.
SLICE = cython.declare(cython.Py_ssize_t, 24_000)  # Characters that stay in the processor's cache.


class Scorer(Worker):
    """One thread's scratch space, and its cache of the scores of each word's fragments.

    The cache starts warm, as training left it, so that a new process or thread is quick at once.
    A batch is a list of checked texts or bags, or the bytes and offsets of a column in UTF-8.
    """

    def __init__(self, state: ClassifierState) -> None:
        self.state, self._labels = state, state.labels
        self._weights, self._curve, self._schema = (
            state.weights,
            state.verdicts.curve,
            state.features.schema,
        )
        self._composing, self._familiar = self._schema.composed, self._schema.familiar
        self._texts, self._words = Texts(), Example()
        self._texts.reserve(1024, SLICE + SLICE // 4)
        self._allocate()
        if state.warm:
            self._vectorizer.remember(state.warm.keys, state.warm.masses)
            self._cached.rows(1, len(state.warm.keys) + 1)[:] = state.warm.scores

    def _allocate(self) -> None:
        width = self._weights.stride
        capacity = max(_FEWEST_WORDS, min(_CACHE_CELLS // width, _MOST_WORDS))
        self._scores, self._sums = zeros("d", width), zeros("d", width)
        self._vectorizer = Vectorizer(self.state.features, capacity)
        self._words.reserve(len(self._vectorizer.entries))
        self._cached = ShortWeights(Index(), width, 1)
        self._cached.reserve(capacity, width)
        self._weigh_bias()

    def _weigh_bias(self) -> None:
        row, self._bias = self._weights.index.find(BIAS), zeros("d", self._weights.stride)
        label: cython.Py_ssize_t
        for label in range(self._weights.labels):
            self._bias[label] = self._schema.bias * self._weights.level(row, label)
        for label, tilt in enumerate(self.state.verdicts.tilts):
            self._bias[label] += tilt / self._weights.unit

    def refresh(self) -> None:
        if self._cached.stride != self._weights.stride:
            self._allocate()
        self._vectorizer.forget()
        self._weigh_bias()

    def warm_cache(self, sample: list[Any]) -> WarmCache:
        """Return the cache as it is after the first words of a sample. It must start cold."""
        keys, most = array("Q"), WarmCache.most_words(self._weights)
        at: cython.Py_ssize_t
        for text in sample:
            self._read_one(text)
            for at in range(self._vectorizer.new):
                keys.append(self._vectorizer.terms.keys[self._vectorizer.new_words[at]])
            if len(keys) >= most:
                break
        count = min(len(keys), most)
        masses = array("i", memoryview(self._vectorizer.masses)[2 : 2 * count + 2])
        return WarmCache(
            keys[:count], masses, array("h", self._cached.rows(1, count + 1).tobytes())
        )

    def familiarities(self, batch: list[Any]) -> list[float]:
        return [self._read_one(text).familiarity() for text in batch]

    def _read_one(self, text: object) -> Vectorizer:
        self._score(self._slice([text], 0), 0)
        return self._vectorizer

    def label(self, text: Any, _: object) -> Label:
        """Return the label of one text, which need not have been checked."""
        if type(text) is not str or len(text) > 1000:
            text = checked_text(text)
        return self._labels[self._best(text)]

    def labels(self, batch: list[str], _: object) -> list[Label]:
        numbers: cython.int[::1] = self._ranked(batch, 1, False)[0]
        return [self._labels[numbers[at]] for at in range(len(numbers))]

    def _best(self, text: str) -> cython.int:
        self._texts.clear()
        self._texts.add(text)
        self._bagged = False
        texts: Texts = self._as_read()
        if len(text) < 4000:  # Waiting to get the GIL back could take far longer than the work.
            self._score(texts, 0)
        else:
            with cython.nogil:
                self._score(texts, 0)
        return _top(self._scores, self._weights.labels)

    def best(self, text: str, _: object) -> tuple[Label, float]:
        number = self._best(text)
        self._curve.apply(self._scores, self._weights.labels)
        return self._labels[number], self._scores[number]

    def ranked(self, batch: Any, depth: cython.Py_ssize_t) -> tuple[memoryview, Any]:
        """Return the numbers of each text's best `depth` labels, and their probabilities.

        Both are flat arrays. `depth` is from 1 to the number of labels.
        """
        return self._ranked(batch, depth, True)

    def leads(self, batch: list[Any], depth: cython.Py_ssize_t) -> tuple[memoryview, memoryview]:
        """Return the same with scores for probabilities."""
        return self._ranked(batch, depth, False)

    def _ranked(self, batch: Any, depth: cython.Py_ssize_t, calibrated: cython.bint) -> Any:
        count: cython.Py_ssize_t = len(batch) if type(batch) is list else len(batch[1]) - 1
        result = zeros("i", count * depth), zeros("d", count * depth)
        numbers: cython.int[::1] = result[0]
        chances: cython.double[::1] = result[1]
        done: cython.Py_ssize_t = 0
        text: cython.Py_ssize_t
        while done < count:
            texts: Texts = self._slice(batch, done)
            with cython.nogil:
                for text in range(texts.count):
                    self._score(texts, text)
                    self._rank(numbers, chances, (done + text) * depth, depth, calibrated)
            done += texts.count
        return result

    def _rank(
        self,
        numbers: cython.int[::1],
        chances: cython.double[::1],
        start: cython.Py_ssize_t,
        depth: cython.Py_ssize_t,
        calibrated: cython.bint,
    ) -> cython.void:
        at: cython.Py_ssize_t
        for at in range(self._weights.labels):
            self._sums[at] = self._scores[at]
        if calibrated:
            self._curve.apply(self._scores, self._weights.labels)
        for at in range(start, start + depth):
            label: cython.int = _top(self._sums, self._weights.labels)
            numbers[at], chances[at], self._sums[label] = label, self._scores[label], -1e300

    def chosen(self, batch: Any, rule: Any) -> tuple[memoryview, Any, Any]:
        """Return the labels that reach a score, or else perhaps the best: for several labels.

        Those are where each text's start, their numbers, the best first, and their probabilities.
        """
        cutoff: cython.double = rule[0]
        always: cython.bint = rule[1]
        count: cython.Py_ssize_t = len(batch) if type(batch) is list else len(batch[1]) - 1
        result = zeros("i", count + 1)
        bounds: cython.int[::1] = result
        chosen: Example = Example()
        done: cython.Py_ssize_t = 0
        text: cython.Py_ssize_t
        while done < count:
            texts: Texts = self._slice(batch, done)
            with cython.nogil:
                for text in range(texts.count):
                    self._score(texts, text)
                    self._choose(chosen, cutoff, always)
                    bounds[done + text + 1] = chosen.size
            done += texts.count
        size = chosen.size
        return result, memoryview(chosen.rows)[:size], memoryview(chosen.values)[:size]

    def lists(self, batch: list[str], rule: Any) -> tuple[list[list[Label]], Any]:
        """Return each text's `chosen` labels, and all their probabilities."""
        bounds: cython.int[::1]
        numbers: cython.int[::1]
        bounds, numbers, chances = self.chosen(batch, rule)
        return [
            [self._labels[numbers[at]] for at in range(bounds[text], bounds[text + 1])]
            for text in range(len(batch))
        ], chances

    def _choose(self, chosen: Example, cutoff: cython.double, always: cython.bint) -> cython.int:
        first: cython.Py_ssize_t = chosen.size
        label: cython.int
        at: cython.Py_ssize_t
        for label in range(self._weights.labels):
            if self._scores[label] >= cutoff:
                at = chosen.size
                chosen.add(label, 0)
                while at > first and self._scores[chosen.rows[at - 1]] < self._scores[label]:
                    chosen.rows[at], chosen.rows[at - 1] = chosen.rows[at - 1], label
                    at -= 1
        if always and chosen.size == first:
            chosen.add(_top(self._scores, self._weights.labels), 0)
        for at in range(first, chosen.size):
            chosen.values[at] = self._curve.chance(self._scores[chosen.rows[at]])
        return 0

    def matrix(self, batch: list[str], columns: tuple[int, bool]) -> memoryview:
        """Return a row for each text: for so many labels, their probabilities or else scores."""
        labels: cython.Py_ssize_t = columns[0]
        calibrated: cython.bint = columns[1]
        result = zeros("d", len(batch) * labels)
        cells: cython.double[::1] = result
        done: cython.Py_ssize_t = 0
        text: cython.Py_ssize_t
        label: cython.Py_ssize_t
        while done < len(batch):
            texts: Texts = self._slice(batch, done)
            with cython.nogil:
                for text in range(texts.count):
                    self._score(texts, text)
                    if calibrated:
                        self._curve.apply(self._scores, labels)
                    for label in range(labels):
                        cells[(done + text) * labels + label] = self._scores[label]
            done += texts.count
        return result

    def _slice(self, batch: Any, start: cython.Py_ssize_t) -> Texts:
        """Return the next texts of a batch. A bag comes alone, and is read at once."""
        self._texts.clear()
        self._bagged = type(batch) is list and type(batch[start]) is bytes
        if self._bagged:
            self._vectorizer.terms.take(batch[start])
            self._texts.add("")
        elif type(batch) is list:
            strings: list[Any] = batch
            while start < len(strings) and self._texts.bounds[self._texts.count] < SLICE:
                if type(strings[start]) is bytes:
                    break
                self._texts.add(strings[start])
                start += 1
        else:
            self._texts.add_utf8(*batch)
        return self._as_read()

    def _as_read(self) -> Texts:
        return self._texts.composed() if self._composing else self._texts

    def _score(self, texts: Texts, text: cython.Py_ssize_t) -> cython.int:
        """Set `_scores`, shrunk by how little of the text is familiar, so nonsense is unsure."""
        if not self._bagged:
            self._vectorizer.terms.read(texts, text)
        self._vectorizer.weigh()
        self._weights.score(self._vectorizer.known, self._scores)
        self._score_words(texts)
        terms: cython.double = self._vectorizer.term_scale()
        fragments: cython.double = self._vectorizer.fragment_scale() * WORD_UNIT
        known: cython.double = self._vectorizer.familiarity()
        scale: cython.double = self._weights.unit * _trust(self._familiar, known)
        label: cython.Py_ssize_t
        for label in range(self._weights.stride):
            self._scores[label] = scale * (
                terms * self._scores[label] + fragments * self._sums[label] + self._bias[label]
            )
        return 0

    def _score_words(self, texts: Texts) -> cython.void:
        """Set `_sums` to the scores of the text's fragments, caching those of its new words."""
        at: cython.Py_ssize_t
        for at in range(self._vectorizer.new):
            entry: cython.int = self._vectorizer.split_word(texts, self._vectorizer.new_words[at])
            self._weights.score(self._vectorizer.fragments, self._sums)
            self._cached.put_row(entry, self._sums, 1 / WORD_UNIT)
        self._vectorizer.weigh_words()
        for at in range(self._vectorizer.words):
            self._words.rows[at], self._words.values[at] = self._vectorizer.entries[at], 1
        self._words.size = self._vectorizer.words
        self._cached.score(self._words, self._sums)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _trust(familiar: cython.double, known: cython.double) -> cython.double:
    """Return the factor for a text's scores. It is never 0, so that the labels keep their order."""
    share: cython.double = min(known / familiar, 1.0)
    return max(share * share * share, 0.01)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _top(scores: cython.double[::1], labels: cython.Py_ssize_t) -> cython.int:
    """Return the label with the highest score. Ties go to the first."""
    best: cython.int = 0
    top: cython.double = scores[0]
    label: cython.int
    for label in range(1, labels):
        if scores[label] > top:
            best, top = label, scores[label]
    return best
