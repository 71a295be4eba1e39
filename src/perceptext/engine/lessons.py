"""Keep questions with their right options, and teach weights to answer them."""

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.choices import MOST_KEYS, Chooser, Parts, Question
from perceptext.engine.index import Index
from perceptext.engine.learner import Example, Learner

if not cython.compiled:
    from perceptext.engine.hashing import mix

MARGIN = cython.declare(cython.double, 50)  # A step moves a lead by about as much.


class Lessons:
    """Questions, end to end in flat arrays."""

    def __init__(self) -> None:
        self.count = 0
        self._keys, self._numbers, self._starts = zeros("Q", 64), zeros("i", 64), zeros("q", 64)

    def add(self, question: Question) -> cython.int:
        """One that has no right option, or no wrong one, teaches nothing."""
        right: cython.int = 0
        at: cython.Py_ssize_t
        for at in range(question.count):
            right += question.right[at]
        if not 0 < right < question.count:
            return 0
        key: cython.Py_ssize_t = self._starts[2 * self.count]
        number: cython.Py_ssize_t = self._starts[2 * self.count + 1]
        self.count += 1
        self._reserve(key + question.bounds[question.groups], number + 2 * question.count + 3)
        for at in range(question.bounds[question.groups]):
            self._keys[key + at] = question.keys[at]
        self._numbers[number] = question.count
        for at in range(question.count):
            self._numbers[number + 1 + at] = question.values[at] << 1 | question.right[at]
        number += question.count + 1
        for at in range(question.groups):
            self._numbers[number + at] = question.bounds[at + 1]
        self._starts[2 * self.count] = key + question.bounds[question.groups]
        self._starts[2 * self.count + 1] = number + question.groups
        return 0

    def _reserve(self, keys: cython.Py_ssize_t, numbers: cython.Py_ssize_t) -> cython.int:
        if keys > len(self._keys):
            self._keys = grown(self._keys, keys)
        if numbers > len(self._numbers):
            self._numbers = grown(self._numbers, numbers)
        if 2 * self.count + 2 > len(self._starts):
            self._starts = grown(self._starts, 0)
        return 0

    def recall(self, lesson: cython.Py_ssize_t, question: Question) -> cython.void:
        key: cython.Py_ssize_t = self._starts[2 * lesson]
        number: cython.Py_ssize_t = self._starts[2 * lesson + 1]
        at: cython.Py_ssize_t
        for at in range(self._starts[2 * lesson + 2] - key):
            question.keys[at] = self._keys[key + at]
        question.count = self._numbers[number]
        for at in range(question.count):
            question.values[at] = self._numbers[number + 1 + at] >> 1
            question.right[at] = self._numbers[number + 1 + at] & 1
        number += question.count + 1
        question.groups = self._starts[2 * lesson + 3] - number
        for at in range(question.groups):
            question.bounds[at + 1] = self._numbers[number + at]


@cython.final
@cython.cclass
class Tutor:
    """Moves the weights until the best right option leads the best wrong one by a margin.

    One feature in 16 is dropped at random, so that the rest learn to do without them.
    """

    _index: Index
    _learner: Learner
    _room: cython.Py_ssize_t
    _parts: Parts
    _question: Question
    _example: Example
    _rows: cython.int[::1]  # Of the question's keys; -1 for one that is dropped.

    def __init__(self, chooser: Chooser, index: Index, learner: Learner, room: int) -> None:
        self._index, self._learner, self._room = index, learner, room
        self._parts, self._question = Parts(chooser.parts), Question()
        self._example, self._rows = Example(), zeros("i", MOST_KEYS)
        self._example.reserve(MOST_KEYS)

    def teach(self, lessons: Lessons, chosen: cython.int[::1], noise: cython.ulonglong) -> None:
        at: cython.Py_ssize_t
        with cython.nogil:
            for at in range(chosen.shape[0]):
                lessons.recall(chosen[at], self._question)
                self._look_up(self._question, mix(noise ^ chosen[at]))
                self._correct(self._question)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _look_up(self, question: Question, noise: cython.ulonglong) -> cython.void:
        """All options lose the same features, or the loss would be one more difference."""
        self._index.find_all(question.keys, self._rows, question.bounds[question.groups])
        group: cython.int
        at: cython.int
        for group in range(question.groups):
            bits: cython.ulonglong = 0
            for at in range(question.bounds[group + 1] - question.bounds[group]):
                bits = bits >> 4 if at & 15 else mix(noise ^ (at + (group > 0)))
                if not bits & 15:
                    self._rows[question.bounds[group] + at] = -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _correct(self, question: Question) -> cython.int:
        self._learner.steps += 1
        self._gather(question, 0, False)
        self._learner.score(self._example)
        best = cython.declare(cython.int[2], [-1, -1])  # Of the wrong ones, and of the right.
        top = cython.declare(cython.double[2], [0, 0])
        option: cython.int
        for option in range(question.count):
            score: cython.double = self._score(question, option)
            right: cython.int = question.right[option]
            if best[right] < 0 or score > top[right]:
                best[right], top[right] = option, score
        if top[1] - top[0] <= MARGIN:
            self._move(question, best[1], 1)
            self._move(question, best[0], -1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _score(self, question: Question, option: cython.int) -> cython.double:
        value: cython.int = question.values[option]
        score: cython.double = 0
        at: cython.Py_ssize_t
        for at in range(self._parts.bounds[value], self._parts.bounds[value + 1]):
            score += self._learner.scores[self._parts.labels[at]]
        if option + 1 < question.groups:
            for at in range(question.bounds[option + 1], question.bounds[option + 2]):
                score += self._learner.weight(max(self._rows[at], 0), 0)
        return score

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _move(self, question: Question, option: cython.int, amount: cython.double) -> cython.int:
        value: cython.int = question.values[option]
        at: cython.Py_ssize_t
        self._gather(question, 0, True)
        for at in range(self._parts.bounds[value], self._parts.bounds[value + 1]):
            self._learner.move(self._example, self._parts.labels[at], amount)
        if option + 1 < question.groups:
            self._gather(question, option + 1, True)
            self._learner.move(self._example, 0, amount)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _gather(self, question: Question, group: cython.int, admit: cython.bint) -> cython.int:
        """Make a group of features the example. Only those in an update ever need a row."""
        size: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(question.bounds[group], question.bounds[group + 1]):
            if admit and not self._rows[at] and self._index.size < self._room:
                self._rows[at] = self._index.add(question.keys[at])
            self._example.rows[size], self._example.values[size] = self._rows[at], 1
            size += self._rows[at] > 0
        self._example.size = size
        return self._learner.reserve(self._index.size, 0)
