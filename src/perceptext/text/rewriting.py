"""Choose a word's edit: the one that gives its lemma, or the words that are fused in it.

A known word is offered the edits that it had in training, and a new one those of words that end
like it. The strongest sign for an edit is that its result is known.
"""

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.choices import Chooser, Judge, Question
from perceptext.engine.keymap import KeyMap
from perceptext.engine.sightings import Census
from perceptext.text.edits import LOWER, Edits
from perceptext.text.spelling import Spelling
from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.engine.choices import both

BETWEEN_WORDS = "\n"  # In what a fused word is rewritten to.
_BETWEEN_WORDS = cython.declare(cython.uint, ord(BETWEEN_WORDS))
_LOWER = cython.declare(cython.int, LOWER)
LONGEST_ENDING = cython.declare(cython.int, 6)
ENOUGH_OPTIONS = cython.declare(cython.int, 4)
MOST_GROWTH = cython.declare(cython.int, 5)  # An edit that adds more spells out an abbreviation.
# The grounds for an option are the size of an ending, or one of these.
EXACT = cython.declare(cython.int, 8)
SAME_TAG = cython.declare(cython.int, 9)
ANY_TAG = cython.declare(cython.int, 10)
TAG_MASK = cython.declare(cython.int, 0xFFFFF)


class Rewriter:
    """It works on the last word that it `read` in `texts`, with its `coarse` and `fine` tag or 0.

    The chooser's first value must be `NO_CHANGE`. `hints` give classes to any words.
    """

    def __init__(self, chooser: Chooser, hints: KeyMap | None = None) -> None:
        self.edits, self.question = Edits(chooser.values), Question()
        self.judge, self._options, self.facts = Judge(chooser), chooser.options, chooser.facts
        self._hints = KeyMap() if hints is None else hints
        self.spelling, self._result_spelling, self._result = Spelling(), Spelling(), Texts()
        self.texts = Texts()
        self._endings = zeros("Q", 5)  # The keys of the whole form, and of endings by their size.

    def read(
        self,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        coarse: cython.ulonglong,
        fine: cython.ulonglong,
    ) -> cython.void:
        self._start, self._stop, self.coarse, self.fine = start, stop, coarse, fine
        self.spelling.read(self.texts, start, stop)
        self.word = self.spelling.part(0, self.spelling.length)

    def record(
        self,
        options: Census,
        edit: cython.int,
        least_stem: cython.int,
        fold: cython.int,
        count: cython.int,
    ) -> cython.int:
        """Note that the word had this edit. With a shorter stem, other words are not offered it."""
        if self.fine != self.coarse:
            options.add(both(self.word, self.fine + 2), edit, fold, count)
        if edit and self.coarse:
            options.add(both(self.word, 0), edit, fold, count)
        new: cython.bint = options.add(both(self.word, self.coarse + 2), edit, fold, count)
        cut: cython.Py_ssize_t = self.edits.size(edit, 2)
        size: cython.int
        regular: cython.bint = self.edits.size(edit, 3) <= cut + MOST_GROWTH
        if regular and self._stop - self._start - self.edits.size(edit, 0) - cut >= least_stem:
            for size in range(min(cut, LONGEST_ENDING), LONGEST_ENDING + 1):
                if size <= self.spelling.length:
                    options.add(both(self.spelling.ending(size), self.coarse), edit, fold, new)
        return 0

    def record_result(
        self, facts: Census, tag: cython.ulonglong, fold: cython.int, count: cython.int
    ) -> cython.int:
        """Note that the word is one that edits may give."""
        return facts.add(self.word, tag & TAG_MASK, fold, count)

    def ask(self) -> cython.int:
        """Offer the word's options, and return how many there are. There is at least one."""
        self.question.open()
        if self.fine == self.coarse or self._offer(both(self.word, self.fine + 2), EXACT) < 2:
            self._offer(both(self.word, self.coarse + 2), SAME_TAG)
        if self.question.count:
            return self.question.count
        if self._is_address():
            self.question.offer(0, -1)
            return 1
        self._offer(both(self.word, 0), ANY_TAG)
        size: cython.int
        for size in range(min(LONGEST_ENDING, self.spelling.length), -1, -1):
            if self.question.count < ENOUGH_OPTIONS:
                self._offer(both(self.spelling.ending(size), self.coarse), size)
        self.question.offer(0, -1)
        return self.question.count

    def _is_address(self) -> cython.bint:
        at: cython.Py_ssize_t
        for at in range(1, self.spelling.length):
            if self.spelling.folded[at] == ord("@") or (
                self.spelling.folded[at] == ord("/") and self.spelling.folded[at - 1] == ord(":")
            ):
                return True
        return False

    def _offer(self, key: cython.ulonglong, source: cython.int) -> cython.int:
        """Offer the key's edits that fit. Return the spread of the commonest."""
        entry: cython.int = self._options.first(key)
        spread: cython.int = self._options.spread(entry)
        rank: cython.int = 0
        while entry and self.question.count < 2 * ENOUGH_OPTIONS:
            edit: cython.int = self._options.value(entry)
            if self.edits.fits(edit, self.texts, self._start, self._stop):
                self.question.offer(edit, self._options.grounds(entry, source, rank))
                rank += 1
            entry = self._options.after(entry)
        return spread

    def describe(self, context: cython.ulonglong[::1], count: cython.int) -> cython.int:
        """Give the options their features. The first `count` of `context` are about neighbours."""
        at: cython.int
        for at in range(5):
            self._endings[at] = self.spelling.ending(at) if at else self.spelling.form()
        self.question.close()
        option: cython.int
        for option in range(self.question.count):
            edit: cython.ulonglong = both(self.question.values[option], self.coarse)
            self._describe_edit(edit, self.question.grounds[option])
            self._describe_result(self.question.values[option], self.question.grounds[option])
            for at in range(count):
                self.question.cue(edit, context[at])
            self.question.close()
        return 0

    def _describe_edit(self, edit: cython.ulonglong, grounds: cython.int) -> cython.void:
        self.question.cue(grounds, self.coarse)
        self.question.cue(edit, self.spelling.capitals())
        self.question.cue(edit ^ self.fine, self._endings[2])
        size: cython.int
        for size in range(5):
            self.question.cue(edit, self._endings[size])

    def _describe_result(self, edit: cython.int, grounds: cython.int) -> cython.int:
        self._result.clear()
        self.edits.write(edit, _LOWER, self.texts, self._start, self._stop, self._result)
        self._read_longest_word()
        result: cython.ulonglong = self._result_spelling.part(0, self._result_spelling.length)
        entry: cython.int = self.facts.first(result)
        usual: cython.ulonglong = self.facts.value(entry) + 1 if entry else 0
        tag: cython.int = self.coarse & TAG_MASK
        while entry and self.facts.value(entry) != tag:
            entry = self.facts.after(entry)
        known: cython.int = 2 + (self.facts.spread(entry) > 2) if entry else usual > 0
        known = known << 1 | (edit == 0)
        self.question.cue(known, grounds >> 4)
        self.question.cue(both(known, self.coarse), usual)
        self.question.cue(both(known, self.coarse), edit)
        self.question.cue(self._hints.get(result) << 1 | (edit == 0), self.fine)
        self.question.cue(self._result_spelling.ending(3), self.coarse)
        self.question.cue(self._result_spelling.ending(4), self.coarse)
        return 0

    def _read_longest_word(self) -> cython.void:
        start: cython.Py_ssize_t = 0
        longest: cython.Py_ssize_t = -1
        at: cython.Py_ssize_t
        for at in range(self._result.bounds[1] + 1):
            if at == self._result.bounds[1] or self._result.codes[at] == _BETWEEN_WORDS:
                if at - start > longest:
                    longest = at - start
                    self._result_spelling.read(self._result, start, at)
                start = at + 1

    def write(self, edit: cython.int, case: cython.int, out: Texts) -> cython.int:
        return self.edits.write(edit, case, self.texts, self._start, self._stop, out)
