"""Find each word's lemma from its tags: first the edit, and then the letter case."""

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.choices import Chooser
from perceptext.engine.index import Cache
from perceptext.engine.keymap import KeyMap
from perceptext.engine.sightings import Census
from perceptext.tagger.casing import Casing
from perceptext.text.edits import LOWER
from perceptext.text.rewriting import Rewriter
from perceptext.text.spelling import Spelling
from perceptext.text.texts import Texts, Tokens

if not cython.compiled:
    from perceptext.engine.choices import both
    from perceptext.engine.hashing import hash_codes
    from perceptext.text.chars import TRAITS, UPPER

_LOWER = cython.declare(cython.int, LOWER)
AS_LEMMA = cython.declare(cython.int, 7)  # With a form's key, it gives the key of that fact.
MOST_KEPT = cython.declare(cython.Py_ssize_t, 1 << 20)  # Characters.
SURE_SPREAD = cython.declare(cython.int, 2)


def casing_of(casing: Casing, words: Tokens, word: cython.Py_ssize_t) -> cython.int:
    """It only matters for a word that has a capital."""
    start: cython.Py_ssize_t = words.starts[word]
    capital: cython.bint = start < words.stops[word] and TRAITS[words.texts.codes[start]] & UPPER
    return casing.of(word) if capital else 0


class Lemmatiser:
    """One thread's workspace. `choose` sets `labels` to places in `lemmas`.

    Those only grow, until a call finds them too many and starts another `era`.
    """

    def __init__(self, chooser: Chooser, hints: KeyMap) -> None:
        self.rewriter, self.lemmas, self.era = Rewriter(chooser, hints), Texts(), 0
        self.labels, self._cache, self._casing = zeros("i", 64), Cache(1 << 16), Casing()
        self._result, self._spelling, self._hints = Texts(), Spelling(), hints
        self._no_context = zeros("Q", 1)

    def choose(
        self, words: Tokens, coarse: cython.ulonglong[::1], fine: cython.ulonglong[::1]
    ) -> cython.void:
        if words.count > len(self.labels):
            self.labels = zeros("i", words.count)
        if (
            self._cache.size > self._cache.capacity
            or self.lemmas.bounds[self.lemmas.count] > MOST_KEPT
        ):
            self._cache.clear()
            self.lemmas.clear()
            self.era += 1
        self.rewriter.texts = words.texts
        sentence: cython.Py_ssize_t
        word: cython.Py_ssize_t
        with cython.nogil:
            for sentence in range(words.sentence_count):
                stop: cython.Py_ssize_t = words.sentence_bounds[sentence + 1]
                self._casing.read(words, words.sentence_bounds[sentence], stop)
                for word in range(words.sentence_bounds[sentence], stop):
                    self.labels[word] = self._label(words, word, coarse[word], fine[word])

    def _label(
        self,
        words: Tokens,
        word: cython.Py_ssize_t,
        coarse: cython.ulonglong,
        fine: cython.ulonglong,
    ) -> cython.int:
        start: cython.Py_ssize_t = words.starts[word]
        casing: cython.int = casing_of(self._casing, words, word)
        salt: cython.ulonglong = fine >> 8 << 3 | casing
        key: cython.ulonglong = hash_codes(words.texts.codes, start, words.stops[word], salt)
        entry: cython.int = self._cache.find(key)
        if entry:
            return entry - 1
        self.rewriter.read(start, words.stops[word], coarse, fine)
        edit: cython.int = self._answer(self.ask_edit())
        self.rewriter.write(edit, self._answer(self.ask_case(edit, casing)), self.lemmas)
        return self._cache.add(key) - 1

    def _answer(self, options: cython.int) -> cython.int:
        if options == 1:
            return self.rewriter.question.values[0]
        return self.rewriter.judge.choose(self.rewriter.question)

    def ask_edit(self) -> cython.int:
        """Put the question about the word that the rewriter has read. Count the options."""
        if self.rewriter.ask() > 1:
            self.rewriter.describe(self._no_context, 0)
        return self.rewriter.question.count

    def ask_case(self, edit: cython.int, casing: cython.int) -> cython.int:
        """Likewise. A case counts as the value with its number, which has no parts."""
        self.rewriter.question.open()
        level: cython.int
        for level in range(3):
            entry: cython.int = self.rewriter.facts.first(self._case_key(level))
            sure: cython.bint = self.rewriter.facts.spread(entry) >= SURE_SPREAD
            while entry:
                grounds: cython.int = self.rewriter.facts.grounds(entry, level, 0)
                self.rewriter.question.offer(self.rewriter.facts.value(entry) & 3, grounds)
                entry = self.rewriter.facts.after(entry)
            if sure:
                break
        if not self.rewriter.question.count:
            self.rewriter.question.offer(_LOWER, 0)
        self.rewriter.question.close()
        option: cython.int
        for option in range(self.rewriter.question.count * (self.rewriter.question.count > 1)):
            self._describe_case(option, edit, casing)
        return self.rewriter.question.count

    def _case_key(self, level: cython.int) -> cython.ulonglong:
        """Return the key of the cases that this form had, or ever more forms like it."""
        form: cython.ulonglong = self.rewriter.spelling.capitals()
        form = form if level else self.rewriter.spelling.form()
        return both(form, level + 3 + (self.rewriter.coarse >> 1 if level < 2 else 0))

    def _describe_case(
        self, option: cython.int, edit: cython.int, casing: cython.int
    ) -> cython.int:
        case: cython.int = self.rewriter.question.values[option]
        kind: cython.ulonglong = both(
            case << 2 | self.rewriter.spelling.capitals(), self.rewriter.coarse
        )
        self._result.clear()
        self.rewriter.write(edit, case, self._result)
        self._spelling.read(self._result, 0, self._result.bounds[1])
        known: cython.int = self.rewriter.facts.usual(both(self._spelling.form(), AS_LEMMA))
        self.rewriter.question.turn_to(1)
        self.rewriter.question.cue(kind, casing)
        self.rewriter.question.cue(kind, self.rewriter.fine)
        self.rewriter.question.cue(kind, self.rewriter.spelling.shape())
        self.rewriter.question.cue(kind, self.rewriter.spelling.length)
        self.rewriter.question.cue(kind, self.rewriter.spelling.ending(2))
        self.rewriter.question.cue(kind, self.rewriter.spelling.ending(3))
        self.rewriter.question.cue(kind, self.rewriter.word)
        self.rewriter.question.cue(kind, both(self._hints.get(self.rewriter.word), casing > 0))
        self.rewriter.question.cue(kind, known)
        self.rewriter.question.cue(known > 0, casing > 0)
        self.rewriter.question.cue(self.rewriter.question.grounds[option], casing > 0)
        self.rewriter.question.close()
        return 0

    def record_case(
        self, facts: Census, case: cython.int, fold: cython.int, count: cython.int
    ) -> cython.void:
        level: cython.int
        for level in range(3):
            facts.add(self._case_key(level), case, fold, 1 if level else count)

    def record_lemma(self, facts: Census, fold: cython.int, count: cython.int) -> cython.void:
        """Note that the word which the rewriter has read is a lemma."""
        self.rewriter.record_result(facts, self.rewriter.coarse, fold, count)
        key: cython.ulonglong = both(self.rewriter.spelling.form(), AS_LEMMA)
        facts.add(key, self.rewriter.coarse & 0xFFFFF, fold, count)
