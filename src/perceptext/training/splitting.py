"""Learn a treebank's way to split text: its tokens, its sentences and its fused words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias
from zlib import crc32

import cython

from perceptext.engine.arrays import zeros
from perceptext.engine.choices import Chooser
from perceptext.engine.lessons import Lessons
from perceptext.engine.sightings import VALUES, Census, Sightings
from perceptext.text.edits import AS_TYPED, edit_between, lowered
from perceptext.text.expansion import Expansion
from perceptext.text.gaps import ROLES, Gaps
from perceptext.text.rewriting import BETWEEN_WORDS
from perceptext.text.rules import TextRules
from perceptext.text.spacing import MOST_SPACED, Spacing, typed_tokens
from perceptext.text.texts import Tokens, composed
from perceptext.text.tokenizer import Tokenizer
from perceptext.training.choosing import trained
from perceptext.training.rewrites import Rewrites, read_word

if not cython.compiled:
    from perceptext.text.blocks import BLOCK_LIMIT
    from perceptext.text.chars import DIGIT, LETTER, MARK, TRAITS, UNSPACED, look_up
    from perceptext.text.segments import JOIN, PADDING, SENTENCE, SPLIT

Example: TypeAlias = tuple[int, list[str], list[str], Spacing]  # A fold, words and their tags.
# A token's form, whether white space follows, and its words. Then the tag of each, as a number.
Token: TypeAlias = tuple[str, bool, tuple[str, ...], tuple[int, ...]]

_PARAGRAPH = 12  # Sentences.
_LEAST_FUSED_STEM = 3


class Splitting:
    def __init__(self, examples: Iterable[Example], seed: int) -> None:
        sentences, generic = _sentences(examples), TextRules.current("generic")
        self._seed, self._fused = seed, None
        self._gaps = trained(_GapSubject(generic), _paragraphs(sentences), seed)
        if [token for _, tokens in sentences for token in tokens if len(token[2]) > 1]:
            self._fused = trained(_FusedSubject(generic), sentences, seed)

    def also(self, examples: Iterable[Example]) -> None:
        """Learn a few more examples, such as those that were held back."""
        sentences = _sentences(examples)
        self._gaps.also(list(_paragraphs(sentences)), self._seed)
        if self._fused:
            self._fused.also(sentences, self._seed)

    def rules(self) -> TextRules:
        fused = self._fused.frozen() if self._fused else None
        return TextRules.current("generic")._replace(gaps=self._gaps.frozen(), fused=fused)


def _sentences(examples: Iterable[Example]) -> list[tuple[int, list[Token]]]:
    sentences, size = [], 0
    for fold, words, tags, spacing in examples:
        if tokens := _tokens(words, tags, spacing):
            sentences.append((fold, tokens))
        size += len(words)
        if size >= MOST_SPACED:
            break
    return sentences


def _tokens(words: list[str], tags: list[str], spacing: Spacing) -> list[Token]:
    """Tokens that meet within a run of letters count as the words of a fused one."""
    tokens: list[Token] = []
    numbers = [crc32(tag.encode(errors="replace")) % VALUES for tag in tags]
    words = [" ".join(composed(word).split()) for word in words]
    for form, spaced, first, stop in typed_tokens(words, spacing):
        form, parts, kinds = composed(form), tuple(words[first:stop]), tuple(numbers[first:stop])
        if not (form and all(parts)) or len(form) > BLOCK_LIMIT // 2:
            continue
        last = tokens[len(tokens) - 1] if tokens else None
        if last and not last[1] and _in_one_run(ord(last[0][len(last[0]) - 1]), ord(form[0])):
            tokens.pop()
            form, parts, kinds = composed(last[0] + form), last[2] + parts, last[3] + kinds
        tokens.append((form, spaced, parts, kinds))
    return tokens


@cython.cfunc
def _in_one_run(left: cython.uint, right: cython.uint) -> cython.bint:
    for code in (left, right):
        if not TRAITS[code]:
            look_up(code)
    if (TRAITS[left] | TRAITS[right]) & UNSPACED:
        return False
    letters: cython.bint = TRAITS[left] & (LETTER | MARK) and TRAITS[right] & (LETTER | MARK)
    return letters or TRAITS[left] & TRAITS[right] & DIGIT != 0


def _paragraphs(sentences: list[tuple[int, list[Token]]]) -> Iterator[tuple[int, list[Any]]]:
    """Yield runs of `(text, role of the gap before, tag)`, a token each.

    Where a treebank has no space between sentences, people may still type one, so some runs do.
    """
    for number, start in enumerate(range(0, len(sentences), _PARAGRAPH)):
        run = []
        for _, tokens in sentences[start : start + _PARAGRAPH + 1]:  # So that no gap is missed.
            for at, (form, spaced, _, tags) in enumerate(tokens):
                spaced |= at == len(tokens) - 1 and number % 3 == 2
                run.append((form + " " * spaced, SPLIT if at else SENTENCE, tags[0]))
        yield sentences[start][0], run


@cython.final
@cython.cclass
class _GapSubject:
    options = cython.declare(Census, visibility="readonly")
    facts = cython.declare(Census, visibility="readonly")
    _tokenizer: Tokenizer
    _tokens: Tokens
    _roles: cython.uchar[::1]  # For each character, the role of a gap before it.
    _tags: cython.int[::1]  # And the tag of its token.

    def __init__(self, rules: TextRules) -> None:
        self.options, self.facts = Census(), Census()
        self._tokenizer, self._tokens = Tokenizer(rules), Tokens()
        self._roles, self._tags = zeros("B", BLOCK_LIMIT), zeros("i", BLOCK_LIMIT)

    def values(self) -> tuple[tuple[str, ...], list[list[int]]]:
        return ROLES, [[role] for role in range(len(ROLES))]

    def count(self, fold: cython.int, runs: list[Any]) -> None:
        gaps: Gaps = Gaps(Chooser(*self.values(), Sightings(), Sightings()))
        gap: cython.Py_ssize_t
        for run in runs:
            self._open(gaps, run)
            for gap in range(PADDING + 1, gaps.segments.end + 1):
                tag: cython.int = self._tags[gaps.segments.starts[gap - 1]]
                gaps.record(self.options, self.facts, gap, self._role(gaps, gap), tag, fold)
                gaps.advance(gap, self._role(gaps, gap))

    def pose(self, chooser: Chooser, runs: list[Any], lessons: Lessons) -> None:
        gaps: Gaps = Gaps(chooser)
        gap: cython.Py_ssize_t
        for run in runs:
            self._open(gaps, run)
            for gap in range(PADDING + 1, gaps.segments.end):
                if gaps.ask(gap) > 1:
                    gaps.describe(gap)
                    gaps.question.expect(self._role(gaps, gap))
                    lessons.add(gaps.question)
                gaps.advance(gap, self._role(gaps, gap))

    @cython.cfunc
    def _role(self, gaps: Gaps, gap: cython.Py_ssize_t) -> cython.int:
        return self._roles[gaps.segments.starts[gap]] if gap < gaps.segments.end else SENTENCE

    @cython.cfunc
    def _open(self, gaps: Gaps, run: list[Any]) -> cython.void:
        """Split as much of a run as fits in a block."""
        texts = []
        size: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        for text, role, tag in run:
            if size + len(text) >= BLOCK_LIMIT:
                break
            for at in range(size, size + len(text)):
                self._roles[at], self._tags[at] = role if at == size else JOIN, tag
            texts.append(text)
            size += len(text)
        self._tokens.clear()
        whole = "".join(texts)
        self._tokens.texts.add(
            whole if composed(whole) == whole else ""
        )  # Else offsets would move.
        self._tokenizer.split(self._tokens)
        gaps.segments.texts = self._tokens.texts
        gaps.segments.cut(self._tokens, 0, size)
        gaps.begin()


class _FusedSubject(Rewrites):
    def __init__(self, rules: TextRules) -> None:
        super().__init__()
        self._rules = rules

    def count(self, fold: int, runs: list[list[Token]]) -> None:
        seen = Counter([(form, words, tags) for run in runs for form, _, words, tags in run])
        for (form, words, tags), count in seen.items():
            edit = self._edit(form, words)
            read_word(self._recorder, form)
            self._recorder.record(
                self.options, edit, _LEAST_FUSED_STEM if edit else BLOCK_LIMIT, fold, count
            )
            for word, tag in zip(words, tags, strict=True):
                read_word(self._recorder, word)
                self._recorder.record_result(self.facts, tag, fold, count)

    def _edit(self, form: str, words: tuple[str, ...]) -> int:
        if len(words) == 1:
            return 0
        return self.number(edit_between(lowered(form), lowered(BETWEEN_WORDS.join(words))))

    def pose(self, chooser: Chooser, runs: list[list[Token]], lessons: Lessons) -> None:
        expansion: Expansion = Expansion(self._rules._replace(fused=chooser))
        tokens: Tokens = Tokens()
        expansion.rewriter.texts = tokens.texts
        at: cython.Py_ssize_t
        option: cython.int
        for run in runs:
            tokens.clear()
            for token in run:
                tokens.add_word(token[0])
            tokens.close_sentence()
            for at in range(tokens.count):
                if expansion.ask(tokens, 0, at) > 1:
                    wanted = lowered(BETWEEN_WORDS.join(run[at][2]))
                    question = expansion.rewriter.question
                    for option in range(question.count):
                        result = self.written(expansion.rewriter, question.values[option], AS_TYPED)
                        question.right[option] = lowered(result) == wanted
                    lessons.add(question)
