"""Count right and wrong guesses as they stream past.

Memory grows with the number of labels, never with the number of guesses.
"""

from collections.abc import Callable, Sequence, Sized
from heapq import heappush, heappushpop
from typing import Any

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.errors import DataError
from perceptext.evaluation.explanation import Explanation
from perceptext.evaluation.metrics import THRESHOLDS, Bin, Histograms, Mistake, Scores
from perceptext.evaluation.result import Evaluation
from perceptext.evaluation.spans import SpanTally
from perceptext.text import NOT_GIVEN, Label

BINS = cython.declare(cython.int, 10)
STEPS = cython.declare(cython.int, len(THRESHOLDS))
KEPT_MISTAKES = 50
MOST_LABELS = 100_000


@cython.final
@cython.cclass
class Tally:
    """Collects batches of guesses, and sums them up as an `Evaluation`."""

    count: cython.longlong
    numbers: dict[Label, int]  # Labels are numbered as they are first seen.
    hits: cython.longlong[::1]  # By label number.
    misses: dict[int, int]  # By truth's number * MOST_LABELS + guess's number.
    bin_counts: cython.longlong[::1]
    bin_hits: cython.longlong[::1]
    bin_sums: cython.double[::1]
    mistakes: list[tuple[float, int, Mistake]]  # A heap, with the least confident on top.
    least_kept: cython.double
    spans: SpanTally
    moments: cython.double[::1]  # Sums over sentences, of products of their words and mistakes.
    rows: cython.int[::1]  # By label number: from 1, its place among those that were guessed.
    guessed: list[Label]
    steps: cython.longlong[::1]  # By that place and by threshold: guesses, then right ones.
    most: cython.Py_ssize_t

    def __init__(self, most_mistakes: int = KEPT_MISTAKES) -> None:
        self.count, self.most = 0, most_mistakes
        self.rows, self.guessed, self.steps = zeros("i", 64), [], zeros("q", 0)
        self.numbers = {}
        self.hits = zeros("q", 64)
        self.misses = {}
        self.bin_counts = zeros("q", BINS)
        self.bin_hits = zeros("q", BINS)
        self.bin_sums = zeros("d", BINS)
        self.mistakes = []
        self.least_kept = -1
        self.spans = SpanTally()
        self.moments = zeros("d", 3)

    def add(
        self,
        truths: Sequence[Label],
        guesses: Sequence[Label],
        confidences: Sequence[float],
        items: Sequence[object] | None = None,
    ) -> None:
        """Count guesses. `items[i]` is what `explain` needs for guess `i`, such as its text."""
        truths, guesses, confidences = list(truths), list(guesses), list(confidences)
        items = [None] * len(truths) if items is None else list(items)
        _check_lengths(truths, guesses, confidences, len(items))
        at: cython.Py_ssize_t
        for at in range(len(truths)):
            if self._count(truths[at], guesses[at], confidences[at], False):
                text = items[at] if isinstance(items[at], str) else ""
                self._keep(truths[at], guesses[at], confidences[at], text, None, items[at])

    def add_sentences(
        self,
        truths: Sequence[str],
        guesses: Sequence[str],
        confidences: Sequence[float],
        sentences: Sequence[Sequence[Sequence[str]]],
    ) -> None:
        """Count the tags, and any BIO spans, of sentences of words or of `(word, ...)` tuples.

        The first three run flat over all the words. A mistake's item is `(sentence, position)`.
        A word whose true tag is `NOT_GIVEN` does not count.
        """
        truths, guesses, confidences = list(truths), list(guesses), list(confidences)
        _check_lengths(truths, guesses, confidences, sum(map(len, sentences)))
        start: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for sentence in sentences:
            stop: cython.Py_ssize_t = start + len(sentence)
            words: cython.double = -self.count
            wrong: cython.double = 0
            for at in range(start, stop):
                if truths[at] == NOT_GIVEN:
                    continue
                wrong += truths[at] != guesses[at]
                if self._count(truths[at], guesses[at], confidences[at], True):
                    text, focus = _joined(sentence, at - start)
                    item = (sentence, at - start)
                    self._keep(truths[at], guesses[at], confidences[at], text, focus, item)
            self.spans.end_sentence()
            words += self.count
            self.moments[0] += words * words
            self.moments[1] += words * wrong
            self.moments[2] += wrong * wrong
            start = stop

    def result(
        self,
        explain: Callable[[Any], Explanation] | None = None,
        unlearned: float = 0.0,
        draws: Any = None,
    ) -> Evaluation:
        """Sum up the guesses so far. `explain(item)` is called only when a report is written."""
        if not self.count:
            raise DataError("There is nothing to evaluate. Give at least one labelled example.")
        labels = list(map(_plain, self.numbers))
        confusion = {(label, label): n for label, n in zip(labels, self.hits, strict=False) if n}
        for pair, count in self.misses.items():
            confusion[labels[pair // MOST_LABELS], labels[pair % MOST_LABELS]] = count
        bins = [
            Bin(n / float(BINS), (n + 1) / float(BINS), count, hits, total / count)
            for n, (count, hits, total) in enumerate(
                zip(self.bin_counts, self.bin_hits, self.bin_sums, strict=True)
            )
            if count
        ]
        mistakes = [
            mistake._replace(
                truth=labels[self.numbers[mistake.truth]], guess=labels[self.numbers[mistake.guess]]
            )
            for _, _, mistake in sorted(self.mistakes, reverse=True)
        ]
        spans = {label: Scores(*counts) for label, counts in self.spans.result().items()}
        draws, histograms = draws or self._draws(), self.histograms()
        result = Evaluation(confusion, bins, mistakes, spans or None, draws, unlearned, histograms)
        result.explain = explain
        return result

    def histograms(self) -> Histograms:
        steps = memoryview(self.steps)
        return {
            _plain(label): {
                place: (steps[2 * (row * STEPS + place)], steps[2 * (row * STEPS + place) + 1])
                for place in range(STEPS)
                if steps[2 * (row * STEPS + place)]
            }
            for row, label in enumerate(self.guessed)
        }

    def _draws(self) -> float:
        """Mistakes cluster in sentences, so their words are worth fewer independent trials."""
        rate: cython.double = sum(self.misses.values()) / float(self.count)
        squares = rate * rate * self.moments[0] - 2 * rate * self.moments[1] + self.moments[2]
        share = self.count * rate * (1 - rate) / squares if squares > 1e-6 else 1.0
        return float(round(self.count * min(share, 1.0)))

    @cython.cfunc
    def _count(
        self, truth: object, guess: object, confidence: cython.double, is_word: cython.bint
    ) -> cython.bint:
        """Count one guess, and return whether it is a mistake confident enough to keep."""
        if not 0 <= confidence <= 1.000001:  # Single precision may round a little above 1.
            raise DataError(f"A confidence must lie between 0 and 1, but one is {confidence}.")
        true: cython.longlong = self._number(truth)
        guessed: cython.longlong = true if guess is truth else self._number(guess)
        place: cython.int = min(cython.cast(cython.int, confidence * BINS), BINS - 1)
        if is_word:
            self.spans.add(true, guessed)
        self.count += 1
        self.bin_counts[place] += 1
        self.bin_sums[place] += confidence
        self._step(guess, guessed, confidence, true == guessed)
        if true == guessed:
            self.hits[true] += 1
            self.bin_hits[place] += 1
            return False
        pair = true * MOST_LABELS + guessed
        self.misses[pair] = self.misses.get(pair, 0) + 1
        return confidence > self.least_kept

    @cython.cfunc
    def _step(
        self, guess: Any, number: cython.longlong, confidence: cython.double, right: cython.bint
    ) -> cython.void:
        if not self.rows[number]:
            self.guessed.append(guess)
            self.rows[number] = len(self.guessed)
            if 2 * STEPS * len(self.guessed) > len(self.steps):
                self.steps = grown(self.steps, 2 * STEPS * len(self.guessed))
        step: cython.double = max(100 * confidence, 1000 * confidence - 891)
        at: cython.Py_ssize_t = min(cython.cast(cython.int, step), STEPS - 1)
        at = 2 * ((self.rows[number] - 1) * STEPS + at)
        self.steps[at] += 1
        self.steps[at + 1] += right

    @cython.cfunc
    def _number(self, label: object) -> cython.longlong:
        number = self.numbers.get(label)
        if number is not None:
            return number
        number = len(self.numbers)
        if number == MOST_LABELS:
            raise DataError(
                f"There are more than {MOST_LABELS:,} different labels, which is the limit. "
                "Check that the labels come from the right column."
            )
        if number == len(self.hits):
            self.hits, self.rows = grown(self.hits, number + 1), grown(self.rows, number + 1)
        self.numbers[label] = number
        self.spans.add_tag(label)
        return number

    def _keep(
        self, truth: Label, guess: Label, confidence: Any, text: Any, focus: Any, item: Any
    ) -> None:
        """Keep the guess counted last. Of equally confident mistakes, the earlier ones stay."""
        mistake = Mistake(self.count - 1, truth, guess, float(confidence), text, focus, item)
        entry = (mistake.confidence, -mistake.number, mistake)
        if len(self.mistakes) < self.most:
            heappush(self.mistakes, entry)
        else:
            heappushpop(self.mistakes, entry)
            self.least_kept = self.mistakes[0][0]


def _plain(label: Any) -> Label:
    """NumPy's scalars become Python's, which JSON can hold."""
    return label.item() if hasattr(label, "item") else label


def _check_lengths(truths: Sized, guesses: Sized, confidences: Sized, examples: int) -> None:
    if not len(truths) == len(guesses) == len(confidences) == examples:
        raise DataError(
            f"There are {examples:,} examples, {len(truths):,} labels, {len(guesses):,} guesses "
            f"and {len(confidences):,} confidences. Give one of each for every example."
        )


def _joined(sentence: Sequence[Sequence[str]], position: int) -> tuple[str, tuple[int, int]]:
    """Return the sentence as a text, and the offsets in it of the word at `position`."""
    words = [word if isinstance(word, str) else word[0] for word in sentence]
    start = sum(map(len, words[:position])) + position
    return " ".join(words), (start, start + len(words[position]))
