"""Choose each word's tag from a set of any size, given the tags that a tagger gave the sentence.

A word is offered the tags that it had in training and, if it is rare, those of words that end like
it. Most common words then have one option. What a word says of itself is scored once and kept.
"""

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.choices import MOST_OPTIONS, Chooser, Judge, Question
from perceptext.engine.index import Cache
from perceptext.engine.sightings import Census
from perceptext.text.spelling import Spelling
from perceptext.text.texts import Tokens

if not cython.compiled:
    from perceptext.engine.choices import both
    from perceptext.engine.hashing import hash_codes

LONGEST_ENDING = cython.declare(cython.int, 4)
ENOUGH_OPTIONS = cython.declare(cython.int, 6)
SURE_SPREAD = cython.declare(cython.int, 5)  # A word that was seen so widely has shown its tags.
SAFE_LEAD = 200.0  # On dev sets, its context made up for this much in under one word in 5,000.
ANY_LEAD = 1 << 20
FEW_TAGS = cython.declare(cython.int, 4)  # With no more, any word may well have any.
OWN_WORD = cython.declare(cython.int, 8)  # As grounds; the others are sizes of endings.
MEMORY = cython.declare(cython.int, 4)  # The tags within this reach count, wherever they stand.
_MOST_OPTIONS = cython.declare(cython.int, MOST_OPTIONS)
# The fields of an entry.
WORD = cython.declare(cython.int, 0)
ENDING_1 = cython.declare(cython.int, 1)
ENDING_2 = cython.declare(cython.int, 2)
FIRST_OPTION = cython.declare(cython.int, 3)
COMMONEST = cython.declare(cython.int, 4)
WIDTH = cython.declare(cython.int, 5)


class TagChooser:
    """One thread's workspace. `choose` sets `labels` to places among the chooser's values.

    Each word comes with the key of a `coarse` tag, and of a `fine` one that may say more.
    """

    def __init__(self, chooser: Chooser) -> None:
        self._options, self._judge, self.question = chooser.options, Judge(chooser), Question()
        self._trusts_words = len(chooser.values) > FEW_TAGS
        lead = SAFE_LEAD / chooser.weights.unit
        self._safe_lead = int(lead) if self._trusts_words and lead < ANY_LEAD else ANY_LEAD
        self._spelling, self._cache = Spelling(), Cache(1 << 16)
        self._fields, self._kept = zeros("Q", 64 * WIDTH), zeros("i", 4 * MOST_OPTIONS)
        self.labels, self._entries = zeros("i", 64), zeros("i", 64)

    def open(
        self, words: Tokens, coarse: cython.ulonglong[::1], fine: cython.ulonglong[::1]
    ) -> cython.void:
        self._words, self._coarse, self._fine = words, coarse, fine
        if words.count > len(self.labels):
            self.labels, self._entries = zeros("i", words.count), zeros("i", words.count)
        if self._cache.size > self._cache.capacity:
            self._cache.clear()
        word: cython.Py_ssize_t
        with cython.nogil:
            for word in range(words.count):
                self._entries[word] = self._entry(word)

    def choose(
        self, words: Tokens, coarse: cython.ulonglong[::1], fine: cython.ulonglong[::1]
    ) -> cython.void:
        self.open(words, coarse, fine)
        sentence: cython.Py_ssize_t
        word: cython.Py_ssize_t
        with cython.nogil:
            for sentence in range(self._words.sentence_count):
                self._first = self._words.sentence_bounds[sentence]
                self._end = self._words.sentence_bounds[sentence + 1]
                for word in range(self._first, self._end):
                    self.labels[word] = self._best(word)

    def _best(self, word: cython.Py_ssize_t) -> cython.int:
        first: cython.Py_ssize_t = self._fields[self._entries[word] * WIDTH + FIRST_OPTION]
        stop: cython.Py_ssize_t = self._fields[(self._entries[word] + 1) * WIDTH + FIRST_OPTION]
        if stop - first == 2:
            return self._kept[first]
        self.question.open()
        self.question.count = (stop - first) // 2
        option: cython.int
        for option in range(self.question.count):
            self.question.values[option] = self._kept[first + 2 * option]
            self.question.scores[option] = self._kept[first + 2 * option + 1]
        self._describe_context(word)
        self.question.close()
        return self._judge.choose(self.question)

    def pose(self, sentence: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.bint:
        """Put the whole question about a word, if there is one, after the `labels` before it."""
        self._first = self._words.sentence_bounds[sentence]
        self._end = self._words.sentence_bounds[sentence + 1]
        self._read(word)
        self._ask(word)
        self.labels[word] = self.question.values[0]
        if self.question.count > 1:
            self._describe_word(word)
            self._describe_context(word)
            self._describe_options(word)
        return self.question.count > 1

    def _entry(self, word: cython.Py_ssize_t) -> cython.int:
        start: cython.Py_ssize_t = self._words.starts[word]
        key: cython.ulonglong = hash_codes(
            self._words.texts.codes, start, self._words.stops[word], self._fine[word] >> 1
        )
        entry: cython.int = self._cache.find(key)
        if not entry:
            entry = self._cache.add(key)
            self._fill(entry, word)
        return entry

    def _fill(self, entry: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.int:
        size: cython.Py_ssize_t = self._fields[entry * WIDTH + FIRST_OPTION]
        if (entry + 2) * WIDTH > self._fields.shape[0]:
            with cython.gil:
                self._fields = grown(self._fields, 0)
        if size + 2 * _MOST_OPTIONS > self._kept.shape[0]:
            with cython.gil:
                self._kept = grown(self._kept, 0)
        self._read(word)
        self._fields[entry * WIDTH + WORD] = self._word
        self._fields[entry * WIDTH + ENDING_1] = self._spelling.ending(1)
        self._fields[entry * WIDTH + ENDING_2] = self._spelling.ending(2)
        self._ask(word)
        if self.question.count > 1:
            self._describe_word(word)
            self._describe_options(word)
            self._judge.choose(self.question)
        top: cython.int = self.question.scores[0]
        option: cython.int
        for option in range(self.question.count):
            top = max(top, self.question.scores[option])
        self._fields[entry * WIDTH + COMMONEST] = self.question.values[0]
        for option in range(self.question.count):
            if top - self.question.scores[option] <= self._safe_lead:
                self._kept[size] = self.question.values[option]
                self._kept[size + 1] = self.question.scores[option]
                size += 2
        self._fields[(entry + 1) * WIDTH + FIRST_OPTION] = size
        return 0

    def _read(self, word: cython.Py_ssize_t) -> cython.void:
        self._spelling.read(self._words.texts, self._words.starts[word], self._words.stops[word])
        self._word = self._spelling.part(0, self._spelling.length)

    def record(
        self, options: Census, word: cython.Py_ssize_t, tag: cython.int, fold: cython.int
    ) -> cython.void:
        """Note a word's tag. For endings, each different word counts once."""
        self._read(word)
        new: cython.bint = options.add(both(self._word, self._fine[word]), tag, fold, 1)
        size: cython.int
        for size in range(self._longest_ending() + 1):
            options.add(both(self._spelling.ending(size), self._fine[word]), tag, fold, new)
        options.add(both(1, self._coarse[word]), tag, fold, new)
        options.add(both(1, 1), tag, fold, new)

    def _ask(self, word: cython.Py_ssize_t) -> cython.void:
        self.question.open()
        spread: cython.int = self._offer(both(self._word, self._fine[word]), OWN_WORD)
        if spread >= SURE_SPREAD and self._trusts_words:
            return
        size: cython.int
        for size in range(self._longest_ending(), -1, -1):
            if self.question.count < ENOUGH_OPTIONS:
                self._offer(both(self._spelling.ending(size), self._fine[word]), size)
        if not self.question.count and not self._offer(both(1, self._coarse[word]), 0):
            self._offer(both(1, 1), 0)
            self.question.offer(0, 0)

    def _longest_ending(self) -> cython.int:
        return (
            min(self._spelling.length - 1, LONGEST_ENDING if self._trusts_words else 1)
            if self._spelling.length
            else 0
        )

    def _offer(self, key: cython.ulonglong, source: cython.int) -> cython.int:
        """Offer the key's tags, and return the sum of their spreads."""
        entry: cython.int = self._options.first(key)
        spread: cython.int = 0
        rank: cython.int = 0
        while entry and (source == OWN_WORD or self.question.count < 2 * ENOUGH_OPTIONS):
            self.question.offer(
                self._options.value(entry), self._options.grounds(entry, source, rank)
            )
            spread += self._options.spread(entry)
            rank += 1
            entry = self._options.after(entry)
        return spread

    def _describe_word(self, word: cython.Py_ssize_t) -> cython.void:
        tag: cython.ulonglong = self._coarse[word]
        self.question.cue(self._fine[word], 0)
        self.question.cue(self._word, tag)
        self.question.cue(self._spelling.shape(), tag)
        self.question.cue(min(self._spelling.length, 12), self._spelling.ending(1))
        self.question.cue(self._spelling.ending(2), 0)
        size: cython.int
        for size in range(1, LONGEST_ENDING + 1):
            self.question.cue(self._spelling.ending(size), tag)
        for size in range(1, 4):
            self.question.cue(self._spelling.part(0, min(size, self._spelling.length)), tag)
        self.question.cue(self._spelling.part(0, max(self._spelling.length - 1, 0)), 0)
        self.question.cue(self._spelling.part(0, max(self._spelling.length - 2, 0)), 0)

    def _describe_options(self, word: cython.Py_ssize_t) -> cython.void:
        self.question.close()
        option: cython.int
        for option in range(self.question.count):
            self.question.cue(self.question.grounds[option], self._coarse[word])
            self.question.cue(self.question.grounds[option], self.question.grounds[0])
            self.question.cue(self.question.values[option], self._coarse[word])
            self.question.close()

    def _describe_context(self, word: cython.Py_ssize_t) -> cython.void:
        tag: cython.ulonglong = self._fine[word]
        own: cython.ulonglong = self._field(word, WORD)
        before: cython.ulonglong = self._tag(word - 1)
        after: cython.ulonglong = self._tag(word + 1)
        self.question.turn_to(1)
        self.question.cue(self._field(word - 1, WORD), tag)
        self.question.cue(self._field(word + 1, WORD), tag)
        self.question.cue(self._field(word - 2, WORD), before + tag)
        self.question.cue(self._field(word - 1, ENDING_2), tag)
        self.question.cue(self._field(word + 1, ENDING_1), after + tag)
        self.question.cue(both(self._tag(word - 2), before), tag)
        self.question.cue(both(before, after), tag)
        self.question.cue(both(after, self._tag(word + 2)), tag)
        self.question.cue(own, after)
        self.question.cue(both(self._label(word - 1), before), tag)
        self.question.cue(both(self._label(word - 1), before), self._field(word, ENDING_1))
        self.question.cue(both(self._likeliest(word + 1), after), tag)
        at: cython.Py_ssize_t
        for at in range(max(word - MEMORY, self._first), word - 1):
            self.question.turn_to(2)
            self.question.cue(both(self.labels[at], self._coarse[at]), tag)
        self._add_parts(self._label(word - 1), both(before, tag))
        self._add_parts(self._likeliest(word + 1), both(tag, after) >> 1)

    def _add_parts(self, value: cython.int, salt: cython.ulonglong) -> cython.void:
        """A neighbour's parts, such as its gender, are what a word agrees with."""
        at: cython.Py_ssize_t
        if value >= 0 and self._trusts_words:
            for at in range(self._judge.parts.bounds[value], self._judge.parts.bounds[value + 1]):
                self.question.add(both(salt, self._judge.parts.labels[at]))

    def _tag(self, word: cython.Py_ssize_t) -> cython.ulonglong:
        return self._fine[word] >> 2 if self._first <= word < self._end else 0

    def _field(self, word: cython.Py_ssize_t, field: cython.int) -> cython.ulonglong:
        inside: cython.bint = self._first <= word < self._end
        return self._fields[self._entries[word] * WIDTH + field] if inside else 0

    def _label(self, word: cython.Py_ssize_t) -> cython.int:
        return self.labels[word] if word >= self._first else -1

    def _likeliest(self, word: cython.Py_ssize_t) -> cython.int:
        """Return the first option of a word that has no label yet."""
        return cython.cast(cython.int, self._field(word, COMMONEST)) if word < self._end else -1
