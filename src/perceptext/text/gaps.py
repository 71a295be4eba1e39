"""Split text as a treebank does: go over the gaps between segments, and correct the generic rules.

A kind of gap that training never met is left to the rules, and one that it only met in one role
gets that. So few gaps in a script with spaces need their features.
"""

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.choices import Chooser, Judge, Question
from perceptext.engine.sightings import Census
from perceptext.text.segments import Segments
from perceptext.text.texts import Tokens

if not cython.compiled:
    from perceptext.engine.choices import both
    from perceptext.text.blocks import BLOCK_LIMIT, block_end
    from perceptext.text.segments import (
        GLUED,
        JOIN,
        LOWER_CASE,
        NEW_LINE,
        PADDING,
        SENTENCE,
        SPLIT,
        UNSPACED_LETTER,
    )

ROLES = ("join", "split", "sentence")
SENTENCE_LIMIT = cython.declare(cython.Py_ssize_t, 1000)  # Tokens.
LONGEST_KNOWN = cython.declare(cython.int, 8)  # Segments in a word.
SURE_SPREAD = cython.declare(cython.int, 3)  # A kind of gap seen so widely has shown its roles.
# With a key, these give the keys of other facts than a word's tag.
BEGINS_WORD = cython.declare(cython.int, 1)
CAPITAL_USE = cython.declare(cython.int, 2)
SEARCHED = cython.declare(cython.int, 1)  # In `_known`, the bit of the length 0.


class Gaps:
    """Steps through a block from gap to gap. Training steps through the true roles instead."""

    def __init__(self, chooser: Chooser) -> None:
        self._options, self._facts, self._judge = chooser.options, chooser.facts, Judge(chooser)
        self.segments, self.question, self._found = Segments(), Question(), Tokens()
        self._settled = zeros("Q", 256)  # Some kinds that have one role, with it in the low bits.
        self._known = zeros("i", BLOCK_LIMIT + 2 * PADDING)

    def correct(self, tokens: Tokens, lines: cython.bint) -> cython.void:
        """Replace the tokens and sentences that the rules found. With `lines`, only the tokens."""
        self.segments.texts = tokens.texts
        self._found.clear()
        sentence: cython.Py_ssize_t = 0
        text: cython.Py_ssize_t
        with cython.nogil:
            for text in range(tokens.texts.count):
                start: cython.Py_ssize_t = tokens.texts.bounds[text]
                while start < tokens.texts.bounds[text + 1]:
                    start = block_end(tokens.texts, start, tokens.texts.bounds[text + 1], lines)
                    sentence = self.segments.cut(tokens, sentence, start)
                    self._correct_block(lines)
                self._found.end_text()
        tokens.swap(self._found)

    def _correct_block(self, lines: cython.bint) -> cython.int:
        self.begin()
        gap: cython.Py_ssize_t
        for gap in range(PADDING + 1, self.segments.end + 1):
            role: cython.int = self._role(gap, lines)
            if role != JOIN:
                self._found.add(self.segments.starts[self._word], self.segments.stops[gap - 1])
                role = SENTENCE if self._length + 1 >= SENTENCE_LIMIT else role
                if role == SENTENCE:
                    self._found.close_sentence()
            self.advance(gap, role)
        return 0

    def _role(self, gap: cython.Py_ssize_t, lines: cython.bint) -> cython.int:
        """Treebanks have no line ends, so there the rules may always end a sentence."""
        ruled: cython.bint = self.segments.verdicts[gap] == SENTENCE
        if ruled and (lines or self.segments.spaces[gap] == NEW_LINE):
            return SENTENCE
        kind: cython.ulonglong = self.kind(gap)
        role: cython.int = self._settled[kind & 255] & 3
        if self._settled[kind & 255] >> 2 != kind >> 2 or (
            role == JOIN and not self.segments.may_join(gap)
        ):
            role = self._answer(gap)
        return SPLIT if lines and role == SENTENCE else role

    def _answer(self, gap: cython.Py_ssize_t) -> cython.int:
        if self.ask(gap) == 1:
            return self.question.values[0]
        self.describe(gap)
        return self._judge.choose(self.question)

    def begin(self) -> cython.void:
        self._word = self._sentence = PADDING
        self._length = self._last_word = self._lower_case = 0
        at: cython.Py_ssize_t
        for at in range(self.segments.end + PADDING):
            self._known[at] = 0

    def advance(self, gap: cython.Py_ssize_t, role: cython.int) -> cython.void:
        """Pass a gap that has this role."""
        self._lower_case += self.segments.classes[gap - 1] == LOWER_CASE
        if role != JOIN:
            self._last_word, self._word = self._word, gap
            self._length += 1
        if role == SENTENCE:
            self._sentence, self._length, self._lower_case = gap, 0, 0

    def kind(self, gap: cython.Py_ssize_t) -> cython.ulonglong:
        left: cython.ulonglong = self.segments.classes[gap - 1]
        spaced: cython.int = self.segments.spaces[gap] != GLUED
        right: cython.ulonglong = self.segments.classes[gap]
        return both(left << 32 | right, self.segments.verdicts[gap] << 1 | spaced)

    def ask(self, gap: cython.Py_ssize_t) -> cython.int:
        """Offer the gap's roles, and return how many there are."""
        self.question.open()
        kind: cython.ulonglong = self.kind(gap)
        entry: cython.int = self._options.first(kind)
        may_join: cython.bint = self.segments.may_join(gap)
        sure: cython.bint = self._options.spread(entry) >= SURE_SPREAD
        while entry:
            role: cython.int = self._options.value(entry)
            self.question.offer(role if may_join else max(role, SPLIT), 0)
            entry = self._options.after(entry)
        if not sure:
            self.question.offer(self.segments.verdicts[gap], 0)
        if self.question.count == 1 and may_join:
            self._settled[kind & 255] = kind >> 2 << 2 | self.question.values[0]
        return self.question.count

    def describe(self, gap: cython.Py_ssize_t) -> cython.void:
        glued: cython.bint = self.segments.spaces[gap] == GLUED
        word: cython.ulonglong = self.span(self._word, gap)
        self._describe_segments(gap, glued)
        self.question.cue(word, glued)
        self.question.cue(word, self.segments.key(gap) + glued)
        if glued:
            self._describe_word(gap, word)
        inside: cython.bint = self.segments.classes[gap - 1] == UNSPACED_LETTER
        if not (glued and inside and self.segments.classes[gap] == UNSPACED_LETTER):
            self._describe_sentence(gap, word, glued)
        self.question.close()

    def _describe_segments(self, gap: cython.Py_ssize_t, glued: cython.bint) -> cython.void:
        keys = cython.declare(cython.ulonglong[4])
        at: cython.int
        for at in range(4):
            keys[at] = self.segments.key(gap - 2 + at) >> 1 << 1 | glued
            self.question.cue(keys[at], 0)
        for at in range(3):
            self.question.cue(keys[at], keys[at + 1])
        kind: cython.ulonglong = self.kind(gap)
        self.question.cue(self.segments.verdicts[gap], glued)
        self.question.cue(kind, keys[1] == keys[2])
        self.question.cue(kind, self._look(gap - 2) << 1 | (self.segments.spaces[gap - 1] != GLUED))
        self.question.cue(kind, self._look(gap + 1) << 1 | (self.segments.spaces[gap + 1] != GLUED))

    def _look(self, segment: cython.Py_ssize_t) -> cython.ulonglong:
        size: cython.Py_ssize_t = self.segments.stops[segment] - self.segments.starts[segment]
        return min(size, 5) << 24 | self.segments.classes[segment]

    def _describe_word(self, gap: cython.Py_ssize_t, word: cython.ulonglong) -> cython.void:
        """Tell of the longest known words that end at the gap, start at it, and cross it."""
        ending: cython.int = 0
        crossing: cython.int = 0
        back: cython.int
        for back in range(1, min(LONGEST_KNOWN, gap - PADDING) + 1):
            sizes: cython.int = self._known_sizes(gap - back)
            ending = back if sizes >> back & 1 else ending
            crossing = max(crossing, _longest(sizes) if sizes >> back + 1 else 0)
            if self.segments.spaces[gap - back] != GLUED:
                break
        ending, crossing = min(ending, 4), min(crossing, 4)
        starting: cython.int = min(_longest(self._known_sizes(gap)), 4)
        size: cython.int = min(gap - self._word, LONGEST_KNOWN)
        sizes = self._known_sizes(self._word)
        goes_on: cython.int = (sizes >> size & 3) << 1 | (sizes >> size + 2 != 0)
        tag: cython.int = self._facts.usual(word)
        after: cython.int = self._facts.usual(self.span(gap, gap + max(starting, 1)))
        self.question.cue(crossing, self.segments.classes[gap])
        self.question.cue(ending, starting << 4 | crossing)
        self.question.cue(min(size, 5), goes_on << 4 | starting)
        self.question.cue(self.segments.key(gap), min(size, 3) << 1 | (tag > 0))
        self.question.cue(self.segments.key(gap), min(starting, 2) << 1 | (crossing > 0))
        self.question.cue(self.segments.key(gap - 1), min(size, 3) << 1 | (crossing > 0))
        self.question.cue(tag << 2 | min(size, 3), after << 2 | min(starting, 3))
        self.question.cue(tag << 2 | min(size, 3), crossing > 0)
        self.question.cue(after << 2 | min(starting, 3), min(size, 3) << 1 | (crossing > 0))

    def _describe_sentence(
        self, gap: cython.Py_ssize_t, word: cython.ulonglong, glued: cython.bint
    ) -> cython.void:
        kind: cython.ulonglong = self.kind(gap)
        right: cython.ulonglong = self.segments.classes[gap] << 1 | glued
        tag: cython.int = self._facts.usual(word)
        after: cython.int = self._facts.usual(self.span(gap, gap + 1))
        before: cython.ulonglong = self.span(self._last_word, self._word) if self._length else 0
        use: cython.int = self._facts.usual(both(self.segments.key(gap), CAPITAL_USE))
        length: cython.int = min(self._length, 3) + (self._length > 6) + (self._length > 12)
        self.question.cue(right, tag)
        self.question.cue(right, after)
        self.question.cue(both(right, tag), after)
        self.question.cue(both(right, tag), use)
        self.question.cue(kind, use)
        self.question.cue(both(right, word), before)
        self.question.cue(both(right, tag), self._facts.usual(before))
        self.question.cue(both(right, after), self._facts.usual(self.span(gap + 1, gap + 2)))
        self.question.cue(right, self.segments.key(gap))
        self.question.cue(kind, length << 1 | (self._lower_case > 0))
        self.question.cue(kind, self.segments.classes[self._sentence] << 3 | length)
        self.question.cue(right, self.segments.key(self._sentence))
        size: cython.int
        for size in range(1, 4):
            self.question.cue(right, self.segments.ending(gap - 1, size))
        self.question.cue(right, self.segments.ending(gap, 1))
        self.question.cue(right, self.segments.ending(gap, 2))
        self.question.cue(self.segments.ending(gap - 2, 1), self.segments.ending(gap - 1, 1))

    def span(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.ulonglong:
        """Return the key of the word that these segments would make."""
        key: cython.ulonglong = 0
        at: cython.Py_ssize_t
        for at in range(max(start, stop - 2 * LONGEST_KNOWN), stop):
            key = both(key, self.segments.key(at))
        return key

    def _known_sizes(self, start: cython.Py_ssize_t) -> cython.int:
        """Return a bit for each number of segments from `start` on that make a known word."""
        key: cython.ulonglong = 0
        size: cython.int
        for size in range(1, 0 if self._known[start] else LONGEST_KNOWN + 1):
            key = both(key, self.segments.key(start + size - 1))
            self._known[start] |= (self._facts.first(key) > 0) << size | SEARCHED
            if start + size >= self.segments.end or not self._facts.first(both(key, BEGINS_WORD)):
                break
        return self._known[start]

    def record(
        self,
        options: Census,
        facts: Census,
        gap: cython.Py_ssize_t,
        role: cython.int,
        tag: cython.int,
        fold: cython.int,
    ) -> cython.int:
        """Note a gap's true role, and the tag of the word that it ends or is in."""
        word: cython.ulonglong = self.span(self._word, gap)
        if gap < self.segments.end:
            options.add(self.kind(gap), role, fold, 1)
        if role == JOIN:
            return facts.add(both(word, BEGINS_WORD), 0, fold, 1)
        lower: cython.bint = self.segments.classes[self._word] == LOWER_CASE
        use: cython.int = 0 if lower else 1 if self._length else 2
        facts.add(both(self.segments.key(self._word), CAPITAL_USE), use, fold, 1)
        return facts.add(word, tag, fold, 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _longest(sizes: cython.int) -> cython.int:
    size: cython.int = 0
    while sizes >> size + 1:
        size += 1
    return size
