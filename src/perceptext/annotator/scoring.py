"""Score an annotator on a treebank: on its words, and from its raw text as the UD scorer does."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple, Self

from perceptext.annotator.results import Document, Word
from perceptext.annotator.state import WORD_LAYERS
from perceptext.errors import DataError
from perceptext.text.spacing import Spacing, typed_tokens

type Row = tuple[Any, ...]  # A word and its `WORD_LAYERS`, with None for one not given.
type Gold = tuple[list[Row], Spacing]
type Place = tuple[int, int, str]  # Where a word is typed, and its text in lower case.

_PARAGRAPH = 8  # Sentences.
_BATCH = 64  # Paragraphs.
_TITLES = {"upos": "UPOS", "xpos": "XPOS", "lemma": "Lemmas"}


class AnnotatorEvaluation(NamedTuple):
    """`accuracy` has each layer's on the treebank's own `words`, which it counts.

    `f1` has each layer's from raw text, and those of "words" and "sentences".
    """

    words: int
    accuracy: dict[str, float]
    f1: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()

    @classmethod
    def from_dict(cls, numbers: dict[str, Any]) -> Self:
        shares = [
            {str(k): float(v) for k, v in dict(numbers[key]).items()} for key in cls._fields[1:]
        ]
        order = ("words", "sentences", *WORD_LAYERS)
        return cls(int(numbers["words"]), *[{k: s[k] for k in order if k in s} for s in shares])

    def __str__(self) -> str:
        lines = [f"{'':10} From raw text, F1  On {self.words:,} given words"]
        for name, f1 in self.f1.items():
            given = f"{self.accuracy[name]:9.2%}" if name in self.accuracy else ""
            lines.append(f"{_TITLES.get(name, name.capitalize()):10} {f1:17.2%}{given}")
        return "\n".join(lines)


def evaluation(
    gold: Iterable[Gold],
    on_words: Callable[[list[list[str]]], list[list[Word]]],
    on_texts: Callable[[list[str]], list[Document]],
) -> AnnotatorEvaluation:
    """Sentences are joined into paragraphs, so that their ends have to be found."""
    counts = Counter[object]()
    for batch in _runs(_runs(gold, _PARAGRAPH), _BATCH):
        rows = [rows for paragraph in batch for rows, _ in paragraph]
        guesses = on_words([[row[0] for row in each] for each in rows])
        _count_layers(counts, "given", zip(chain(*rows), chain(*guesses), strict=True))
        typed = list(map(_typed, batch))
        found = on_texts([text for text, _, _ in typed])
        for (_, places, ends), document in zip(typed, found, strict=True):
            _count_raw(counts, document, places, ends)
    if not counts["words"]:
        raise DataError("There is nothing to evaluate. Give at least one sentence.")
    layers = [name for name in WORD_LAYERS if counts["given", name]]
    f1 = {
        name: 2 * counts[name, "right"] / (counts[name] + counts[name, "found"])
        for name in ("words", "sentences")
    }
    scale = 2 * counts["words"] / (counts["words"] + counts["words", "found"])
    f1 |= {name: scale * counts["raw", name, "right"] / counts["given", name] for name in layers}
    accuracy = {name: counts["given", name, "right"] / counts["given", name] for name in layers}
    return AnnotatorEvaluation(counts["words"], accuracy, f1)


def _runs(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    items = iter(items)
    return iter(lambda: list(islice(items, size)), [])


def _typed(paragraph: list[Gold]) -> tuple[str, dict[Place, Row], set[tuple[int, int]]]:
    """Return the text, with the places of its words and of its sentences."""
    texts, size = [], 0
    places: dict[Place, Row] = {}
    sentences = set()
    for rows, spacing in paragraph:
        start = end = size
        for form, spaced, first, stop in typed_tokens([row[0] for row in rows], spacing):
            end, at = size + len(form), size
            sliced = "".join([row[0] for row in rows[first:stop]]).lower() == form.lower()
            for row in rows[first:stop]:
                place = (at, at + len(row[0])) if sliced else (size, end)
                places[*place, row[0].lower()] = row
                at += len(row[0])
            texts.append(form + " " * spaced)
            size = end + spaced
        sentences.add((start, end))
    return "".join(texts), places, sentences


def _count_raw(
    counts: Counter[object], found: Document, places: dict[Place, Row], ends: set[tuple[int, int]]
) -> None:
    words = {(word.start, word.end, word.text.lower()): word for word in found.words}
    sentences = {(sentence[0].start, sentence[-1].end) for sentence in found.sentences}
    for name, truth, guess in (
        ("words", places.keys(), words.keys()),
        ("sentences", ends, sentences),
    ):
        counts.update({name: len(truth), (name, "found"): len(guess)})
        counts[name, "right"] += len(truth & guess)
    _count_layers(counts, "raw", [(places[at], words[at]) for at in places.keys() & words.keys()])


def _count_layers(counts: Counter[object], source: str, pairs: Iterable[tuple[Row, Word]]) -> None:
    pairs = list(pairs)
    for at, name in enumerate(WORD_LAYERS, 1):
        answers = [(row[at], word[at + 2]) for row, word in pairs]
        rights = [truth == guess for truth, guess in answers if None not in (truth, guess)]
        counts.update({(source, name): len(rights), (source, name, "right"): sum(rights)})
