"""Split texts as the tagger will split raw text, and turn their spans into BIO tags."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from unicodedata import category

from perceptext.errors import DataError
from perceptext.formats.findings import Findings
from perceptext.formats.offsets import Document, Span
from perceptext.formats.schemes import Sentence, Tagged, is_marked
from perceptext.text.expansion import Expansion
from perceptext.text.rules import TextRules, english_lead
from perceptext.text.spacing import Spaced, is_unspaced, unspaced_letter
from perceptext.text.texts import Tokens
from perceptext.text.tokenizer import Tokenizer

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")  # In UTF-16, which JavaScript counts in.
_SAMPLE_CHARACTERS = 1 << 18
_FARTHEST = 200  # Characters that a span may lie from its offsets.
_LEAST_ASTRAY = 10
_FEW_JOINTS = 30  # One in so many spans.


def language_of(documents: list[Document]) -> str | None:
    """Name the tokenizer that suits texts like these, or None if the splitting must be learned."""
    text = "\n\n".join(document.text for document in documents)[:_SAMPLE_CHARACTERS]
    if is_unspaced(text):
        return None
    if english_lead(Aligner(TextRules.current("english")).split(text).words) > 0:
        return "english"
    aligner = Aligner(TextRules.current("generic"))
    joints = sum(len(aligner.split(each.text).joints(each.spans)) for each in documents)
    return None if _FEW_JOINTS * joints > sum(len(each.spans) for each in documents) else "generic"


class _Split:
    """A text's words, and the first word of each sentence."""

    def __init__(self, text: str, tokens: Tokens) -> None:
        self.text = text
        self.starts: list[int] = memoryview(tokens.starts)[: tokens.count].tolist()
        self.stops: list[int] = memoryview(tokens.stops)[: tokens.count].tolist()
        self.firsts = memoryview(tokens.sentence_bounds)[: tokens.sentence_count].tolist()
        self.words = [text[a:b] for a, b in zip(self.starts, self.stops, strict=True)]

    def joints(self, spans: list[Span]) -> set[int]:
        """Return the edges of spans that part words within a token, as in "d'Orléans" or "서울에".

        Between two letters that have a case, or two digits, an edge is more likely a slip.
        """
        edges = {edge for span in spans for edge in self.trimmed(span)}
        inner = {at for at in edges if bisect_right(self.stops, at) < bisect_left(self.starts, at)}
        pairs = {at: self.text[at - 1 : at + 1].lower() for at in inner}
        return {
            at for at, pair in pairs.items() if not (pair.isdigit() or all(map(str.islower, pair)))
        }

    def letters(self) -> set[int]:
        """Return the edges of each letter from a script without spaces."""
        return {at for letter in unspaced_letter().finditer(self.text) for at in letter.span()}

    def cut(self, edges: set[int]) -> None:
        """Cut the words there, but not between a letter and its marks."""
        cuts = {at for at in edges if category(self.text[at : at + 1] or " ")[0] != "M"}
        everywhere = sorted({*cuts, *self.starts, *self.stops})
        places = [(a, b) for a, b in pairwise(everywhere) if self.text[a:b].strip()]
        firsts = [self.starts[at] for at in self.firsts]
        self.starts, self.stops = [a for a, _ in places], [b for _, b in places]
        self.firsts = [bisect_left(self.starts, start) for start in firsts]
        self.words = [self.text[a:b] for a, b in places]

    def spaced(self, rows: Sentence, first: int) -> Spaced:
        """Return a sentence that begins at the word `first`, with how it was typed."""
        sentence, stops = Spaced(rows), self.stops[first : first + len(rows)]
        sentence.spacing = bytes([not self.text[at : at + 1].strip() for at in stops]), []
        return sentence

    def trimmed(self, span: Span) -> tuple[int, int]:
        part = self.text[max(span.start, 0) : max(span.end, 0)]
        start = max(span.start, 0) + len(part) - len(part.lstrip())
        return start, start + len(part.strip())

    def touched(self, span: Span) -> range:
        start, end = self.trimmed(span)
        first = bisect_right(self.stops, start)
        return range(first, bisect_left(self.starts, end) if start < end else first)

    def fit(self, span: Span) -> tuple[bool, bool]:
        """Say whether the span starts where a word does, and whether it ends where one does."""
        (start, end), words = self.trimmed(span), self.touched(span)
        if not words:
            return False, False
        return self.starts[words[0]] == start, self.stops[words[-1]] == end

    def has(self, span: Span) -> bool:
        """Say whether the text has the span's own text there. A line end may be spelled \\n."""
        own = self.text[max(span.start, 0) : span.end]
        return span.quote is None or _bare(span.quote) == _bare(own)

    def score(self, spans: list[Span]) -> tuple[int, ...]:
        """Rate one reading of the offsets."""
        exact = sum(self.trimmed(span) == span[:2] for span in spans)
        return sum(map(self.has, spans)), sum(sum(self.fit(span)) for span in spans), exact


def _bare(text: str) -> str:
    return "".join(text.replace("\\n", " ").split())


class Aligner:
    """It serves one file. A span is widened to whole words, since no model can tag less.

    With no `rules`, words are also cut at `joints`, and each letter of a script without spaces is
    one. A tagger then learns to split so.
    """

    def __init__(self, rules: TextRules | None) -> None:
        self._tokenizer, self._tokens = Tokenizer(rules or TextRules.current("generic")), Tokens()
        self._cuts, self._expansion = (
            rules is None,
            Expansion(rules) if rules and rules.fused else None,
        )
        self._spans = self._astray = 0
        self._first_astray: object = None

    def split(self, text: str) -> _Split:
        self._tokens.clear()
        self._tokens.texts.add(text)
        self._tokenizer.split(self._tokens)
        if self._expansion:
            self._expansion.expand(self._tokens, False)
            self._expansion.collapse(self._tokens)
        self._tokens.restore()
        split = _Split(text, self._tokens)
        if self._cuts:
            split.cut(split.letters())
        return split

    def tagged(self, documents: list[Document], findings: Findings) -> Tagged:
        sentences: list[Sentence] = []
        lines: list[object] = []
        for text, given, line in documents:
            split = self.split(text)
            spans = _in_characters(split, given, line, findings)
            self._spans += len(spans)
            spans = [_found(split, span, line, findings) for span in spans]
            if self._cuts:
                split.cut(split.joints(spans))
            if astray := sum(not (split.fit(span)[0] and split.has(span)) for span in spans):
                self._astray, self._first_astray = self._astray + astray, self._first_astray or line
            if not _belong(split, spans, line, findings):
                continue
            if not spans:
                findings.add("read a text with no spans as having no entities", line)
            tags = _tags(split, spans, line, findings)
            firsts = [at for at in split.firsts if not at or tags[at][0] != "I"]
            rows: Sentence = list(zip(split.words, tags, strict=True))
            for first, stop in pairwise([*firsts, len(rows)]):
                sentence = rows[first:stop]
                sentences.append(split.spaced(sentence, first) if self._cuts else sentence)
            lines += [line] * len(rows)
        return Tagged(sentences, lines.copy)

    def check(self, findings: Findings) -> None:
        """Refuse offsets that mostly miss. Many ends may, where words take endings."""
        if self._astray >= _LEAST_ASTRAY and 2 * self._astray > self._spans:
            raise DataError(
                f"{findings.place(self._first_astray)}: {self._astray:,} of the file's "
                f"{self._spans:,} spans do not start at a word. "
                "Count offsets in characters from 0."
            )


def _in_characters(
    split: _Split, spans: list[Span], line: object, findings: Findings
) -> list[Span]:
    """Count as other programs do, if the spans then have their own texts or fit better."""
    text = split.text
    if not spans or (text.isascii() and "\r\n" not in text):
        return spans
    wide = [found.start() + n + 1 for n, found in enumerate(_TWO_UNITS.finditer(text))]
    narrow = [found.start() - n for n, found in enumerate(re.finditer("\r\n", text))]
    for places, step, way in (
        (wide, -1, "counted an emoji as two characters, as JavaScript does"),
        (narrow, 1, "counted a Windows line end as one character, as browsers do"),
    ):
        moved = [
            Span(a + step * bisect_left(places, a), b + step * bisect_left(places, b), label, quote)
            for a, b, label, quote in spans
        ]
        if moved != spans and split.score(moved) > split.score(spans):
            findings.add(way, line)
            return moved
    return spans


def _found(split: _Split, span: Span, line: object, findings: Findings) -> Span:
    """Move a span to the nearest place that has its own text."""
    if not span.quote or split.has(span):
        return span
    low, high = max(span.start - _FARTHEST, 0), span.start + _FARTHEST + len(span.quote)
    near = (
        split.text.find(span.quote, max(span.start, 0), high),
        split.text.rfind(span.quote, low, span.start + len(span.quote)),
    )
    start = min((at for at in near if at >= 0), key=lambda at: abs(at - span.start), default=None)
    if start is None:
        return span
    findings.add("moved a span to where its own text is", line, repr(span.quote[:40]))
    return span._replace(start=start, end=start + len(span.quote))


def _belong(split: _Split, spans: list[Span], line: object, findings: Findings) -> bool:
    """One span that is not in the text would leave an entity unmarked, and casts doubt on all."""
    for span in spans:
        if not split.has(span) or span.start >= len(split.text) or span.end < max(span.start, 0):
            shown = f"{span.start} to {span.end} of {len(split.text):,} characters"
            example = f"{span.quote[:40]!r}, {shown}" if span.quote else shown
            findings.add("skipped a text that does not hold one of its spans", line, example)
            return False
    return True


def _tags(split: _Split, spans: list[Span], line: object, findings: Findings) -> list[str]:
    tags = ["O"] * len(split.words)
    placed: set[tuple[range, str]] = set()
    for span in sorted(spans, key=lambda span: span.start - span.end):
        words = split.touched(span)
        if span.label == "O" or (words, span.label) in placed:
            continue
        own = repr(split.text[slice(*split.trimmed(span))][:40])
        if not words:
            findings.add("left out a span that holds no word", line, f"{span.start} to {span.end}")
            continue
        if any(tags[at] != "O" for at in words):
            findings.add("left out a span that shares a word with a longer one", line, own)
            continue
        if span.start < 0 or span.end > len(split.text):
            findings.add("cut a span short at the edge of its text", line, own)
        if not all(split.fit(span)):
            whole = split.text[split.starts[words[0]] : split.stops[words[-1]]]
            findings.add("widened a span to whole words", line, f"{own} to {whole[:60]!r}")
        # Some annotators are given B-X and I-X to mark with.
        opener = span.label if is_marked(span.label, "BI") else "B-" + span.label
        tags[words.start : words.stop] = [opener] + ["I" + opener[1:]] * (len(words) - 1)
        placed.add((words, span.label))
    return tags
