"""Keep, for each label, the few words that speak most for it. We save no other text."""

import math
from collections import defaultdict
from heapq import nlargest
from operator import itemgetter, sub

import cython

from perceptext.classifier.inputs import Lesson
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.state import LONGEST_WORD, MOST_WORDS
from perceptext.classifier.terms import Terms
from perceptext.engine.index import Cache
from perceptext.text.texts import Texts

_MOST_CANDIDATES = 500
_SAMPLE_CHARACTERS = 50_000  # For each label.
_TEXT_CHARACTERS = 2000


def offer_all(scorer: Scorer, lessons: list[Lesson]) -> None:
    groups = defaultdict(list)
    for text, labels, _ in lessons:
        for label in labels if type(text) is str else ():
            groups[label].append(text)
    for number, label in enumerate(scorer.state.labels):
        offer(scorer, number, groups[label])


def offer(scorer: Scorer, label: int, sample: list[str]) -> None:
    """Choose a label's words again, from those that it has and those in some of its texts.

    A word is strong if it is common, and if alone it puts the label far ahead of all others.
    """
    strongest = scorer.state.strongest
    counts = _count_words(strongest.get(label, {}), sample, scorer.state.features.schema.unmasked)
    words = nlargest(_MOST_CANDIDATES, counts, key=itemgetter(1))
    depth = min(len(scorer.state.labels), 2)
    numbers, scores = scorer.leads([word for word, _ in words], depth)
    leads = scores if depth == 1 else map(sub, scores[::2], scores[1::2])
    strengths = [
        (lead * round(math.log(1 + count), 3), word, count)
        for (word, count), best, lead in zip(words, numbers[::depth], leads, strict=True)
        if best == label and lead > 0
    ]
    strongest[label] = {word: count for _, word, count in nlargest(MOST_WORDS, strengths)}


def _count_words(
    known: dict[str, int], sample: list[str], unmasking: bool
) -> list[tuple[str, int]]:
    """Add to `known` how often each word occurs. A word keeps its first spelling."""
    terms: Terms = Terms(unmasking)
    texts: Texts = Texts()
    entries: Cache = Cache(2**31 - 1)
    words: list[str] = []
    counts: list[int] = []
    budget: cython.Py_ssize_t = _SAMPLE_CHARACTERS
    term: cython.Py_ssize_t
    for text in [*known, *sample[:_SAMPLE_CHARACTERS]]:
        texts.clear()
        texts.add(text[:_TEXT_CHARACTERS])
        terms.read(texts, 0)
        times = known.get(text, 1)
        for term in range(min(terms.words, 1) if text in known else terms.words):
            entry: cython.int = entries.find(terms.keys[term])
            if entry:
                counts[entry - 1] += 1
            else:
                entries.add(terms.keys[term])
                start, stop = terms.word_place(texts, term)
                words.append(text[start:stop])
                counts.append(times)
        budget -= texts.bounds[1]
        if budget < 0:
            break
    return [pair for pair in zip(words, counts, strict=True) if _is_worth_showing(pair[0])]


def _is_worth_showing(word: str) -> bool:
    return len(word) <= LONGEST_WORD and (word[0].isalnum() or not word.isascii())
