"""Find the words in split tokens. A fused token, such as Portuguese "do", has several: "de", "o".

Where those are slices of the token, each has its own place in the text. Otherwise they are
`WRITTEN`, and all have the token's.
"""

from typing import Any

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.index import Cache
from perceptext.text.edits import AS_TYPED
from perceptext.text.rewriting import BETWEEN_WORDS, Rewriter
from perceptext.text.rules import TextRules
from perceptext.text.texts import Texts, Tokens

if not cython.compiled:
    from perceptext.engine.choices import both
    from perceptext.engine.hashing import hash_codes
    from perceptext.text.chars import FOLDED, LETTER, SPACE, TRAITS
    from perceptext.text.spelling import breaks_word

FOLLOWS, WRITTEN = 1, 2  # Marks: a word is of the same token as the last; it is no slice.
_AS_TYPED = cython.declare(cython.int, AS_TYPED)
_BETWEEN_WORDS = cython.declare(cython.uint, ord(BETWEEN_WORDS))
Value = cython.fused_type(cython.int, cython.double)
CUES = cython.declare(cython.int, 10)
SLIGHTLY_LONGER = cython.declare(cython.int, 3)  # Letters.


class Expansion:
    """`words` has a text for each word, to decode, and `marks` has its marks."""

    def __init__(self, rules: TextRules) -> None:
        self.words, self._places, self.marks = Tokens(), Tokens(), zeros("B", 256)
        self._by_rule, self._fuses = rules.gaps is None, rules.fused is not None
        rewriter: Any = None if rules.fused is None else Rewriter(rules.fused)
        self.rewriter, self._given, self._picks = rewriter, False, zeros("i", 64)
        self._plain, self._parts, self._context = Cache(1 << 16), Texts(), zeros("Q", CUES)

    def expand(self, tokens: Tokens, given: cython.bint) -> cython.void:
        """Make each of the tokens a word. They have been composed, and not yet restored.

        Those that were `given` as words stay whole, unless they can only be fused.
        """
        self.words.clear()
        self._places.clear()
        self._given = given
        if self._fuses:
            self.rewriter.texts = tokens.texts
        sentence: cython.Py_ssize_t
        token: cython.Py_ssize_t
        with cython.nogil:
            for sentence in range(tokens.sentence_count):
                stop: cython.Py_ssize_t = tokens.sentence_bounds[sentence + 1]
                for token in range(tokens.sentence_bounds[sentence], stop):
                    self._expand_token(tokens, sentence, token)
                self.words.close_sentence()
                self._places.close_sentence()
        self._places.text_bounds, self._places.text_count = tokens.text_bounds, tokens.text_count
        tokens.swap(self._places)

    def _expand_token(
        self, tokens: Tokens, sentence: cython.Py_ssize_t, token: cython.Py_ssize_t
    ) -> cython.int:
        start: cython.Py_ssize_t = tokens.starts[token]
        stop: cython.Py_ssize_t = tokens.stops[token]
        edit: cython.int = self._edit(tokens, sentence, token) if self._fuses else 0
        if edit:
            self._parts.clear()
            self.rewriter.write(edit, _AS_TYPED, self._parts)
            if self._is_sound(self._parts):
                return self._add_parts(tokens.texts, start, stop)
        clitic: cython.bint = self._by_rule and token > tokens.sentence_bounds[sentence]
        self._add(tokens.texts, start, stop, FOLLOWS * (clitic and _is_clitic(tokens, token)))
        return self._places.add(start, stop)

    def _edit(
        self, tokens: Tokens, sentence: cython.Py_ssize_t, token: cython.Py_ssize_t
    ) -> cython.int:
        start: cython.Py_ssize_t = tokens.starts[token]
        key: cython.ulonglong = hash_codes(tokens.texts.codes, start, tokens.stops[token], 0)
        if self._plain.find(key):
            return 0
        if self.ask(tokens, sentence, token) > 1:
            return 0 if self._given else self.rewriter.judge.choose(self.rewriter.question)
        if not self.rewriter.question.values[0]:
            if self._plain.size == self._plain.capacity:
                self._plain.clear()
            self._plain.add(key)
        return self.rewriter.question.values[0]

    def ask(
        self, tokens: Tokens, sentence: cython.Py_ssize_t, token: cython.Py_ssize_t
    ) -> cython.int:
        """Put the rewriter's question about a token, and return the number of options."""
        self.rewriter.read(tokens.starts[token], tokens.stops[token], 0, 0)
        if self.rewriter.ask() == 1 or self._given:
            return self.rewriter.question.count
        tags = cython.declare(cython.ulonglong[5])
        step: cython.int
        for step in range(-2, 3):
            start: cython.Py_ssize_t = 0
            stop: cython.Py_ssize_t = 0
            first: cython.Py_ssize_t = tokens.sentence_bounds[sentence]
            if first <= token + step < tokens.sentence_bounds[sentence + 1]:
                start, stop = tokens.starts[token + step], tokens.stops[token + step]
            self.rewriter.read(start, stop, 0, 0)
            tags[step + 2] = self.rewriter.facts.usual(self.rewriter.word) + (start < stop)
            if step in (-1, 1):
                self._context[step + 1] = self.rewriter.word
                self._context[step + 2] = self.rewriter.spelling.ending(2)
                self._context[4 + (step > 0)] = self.rewriter.spelling.ending(1) ^ tags[step + 2]
        self._context[6], self._context[7] = tags[1], tags[3]
        self._context[8], self._context[9] = both(tags[0], tags[1]), both(tags[1], tags[3])
        self.rewriter.read(tokens.starts[token], tokens.stops[token], 0, 0)
        self.rewriter.describe(self._context, CUES)
        return self.rewriter.question.count

    def _is_sound(self, parts: Texts) -> cython.bint:
        """Are there several words, none of them empty?"""
        words: cython.Py_ssize_t = 1
        empty: cython.bint = True
        at: cython.Py_ssize_t
        for at in range(parts.bounds[1]):
            if parts.codes[at] == _BETWEEN_WORDS and empty:
                return False
            empty = parts.codes[at] == _BETWEEN_WORDS
            words += empty
        return words > 1 and not empty

    def _add_parts(
        self, texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.int:
        sliced: cython.bint = _spell_same(self._parts, texts, start, stop)
        first: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for at in range(self._parts.bounds[1] + 1):
            if at == self._parts.bounds[1] or self._parts.codes[at] == _BETWEEN_WORDS:
                if sliced:
                    self._add(texts, start, start + at - first, FOLLOWS * (first > 0))
                    self._places.add(start, start + at - first)
                    start += at - first
                else:
                    self._add(self._parts, first, at, WRITTEN | FOLLOWS * (first > 0))
                    self._places.add(start, stop)
                first = at + 1
        return 0

    def _add(
        self, texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, marks: cython.int
    ) -> cython.int:
        """Add a word as it would stand on one line."""
        out: cython.Py_ssize_t = self.words.texts.bounds[self.words.count]
        first: cython.Py_ssize_t = out
        self.words.texts.start(stop - start)
        broken: cython.bint = False
        at: cython.Py_ssize_t
        for at in range(start, stop):
            code: cython.uint = texts.codes[at]
            if TRAITS[code] & SPACE and not broken:
                broken, code = breaks_word(texts, start, at), 0x20
                out -= broken
            self.words.texts.codes[out] = code
            out += not (broken and TRAITS[code] & SPACE)
        self.words.texts.bounds[self.words.count + 1] = out
        if self.words.count == self.marks.shape[0]:
            with cython.gil:
                self.marks = grown(self.marks, 0)
        self.marks[self.words.count] = marks
        return self.words.add(first, out)

    def collapse(self, tokens: Tokens) -> cython.void:
        """Make each token whole again that was given, or whose words are `WRITTEN`.

        Its first word speaks for it, as a preposition does before its article, unless another is
        much longer.
        """
        self._picks = self._picks if tokens.count <= len(self._picks) else zeros("i", tokens.count)
        inner: cython.int = FOLLOWS if self._given else FOLLOWS | WRITTEN
        size: cython.Py_ssize_t = 0
        longest: cython.Py_ssize_t = 0
        word: cython.Py_ssize_t = 0
        sentence: cython.Py_ssize_t
        for sentence in range(1, tokens.sentence_count + 1):
            while word < tokens.sentence_bounds[sentence]:
                length: cython.Py_ssize_t = self.words.stops[word] - self.words.starts[word]
                if self.marks[word] & inner != inner:
                    tokens.starts[size], longest = tokens.starts[word], -SLIGHTLY_LONGER - 1
                    size += 1
                if length > longest + SLIGHTLY_LONGER:
                    self._picks[size - 1], longest = word, length
                tokens.stops[size - 1] = tokens.stops[word]
                word += 1
            tokens.sentence_bounds[sentence] = size
        tokens.count = self._whole = size

    def pick(self, values: Value[::1], out: Value[::1]) -> None:
        """After `collapse`, give each token the value of its word. `out` may be the same array."""
        token: cython.Py_ssize_t
        for token in range(self._whole):
            out[token] = values[self._picks[token]]  # type: ignore[index]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _spell_same(
    parts: Texts, texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> cython.bint:
    at: cython.Py_ssize_t
    for at in range(parts.bounds[1]):
        if parts.codes[at] != _BETWEEN_WORDS:
            if start == stop or (TRAITS[parts.codes[at]] ^ TRAITS[texts.codes[start]]) & FOLDED:
                return False
            start += 1
    return start == stop


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_clitic(tokens: Tokens, token: cython.Py_ssize_t) -> cython.bint:
    """Did the rules split this token from the last within a run of letters, as in "don't"?"""
    joint: cython.Py_ssize_t = tokens.starts[token]
    if tokens.stops[token - 1] != joint:
        return False
    apostrophe: cython.bint = TRAITS[tokens.texts.codes[joint]] & FOLDED == 0x27
    after: cython.Py_ssize_t = min(joint + apostrophe, tokens.stops[token] - 1)
    return TRAITS[tokens.texts.codes[joint - 1]] & TRAITS[tokens.texts.codes[after]] & LETTER != 0
