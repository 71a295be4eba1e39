"""Say in the user's own words why a text got its label, and what speaks most for each label."""

from collections import Counter
from collections.abc import Iterable
from heapq import nlargest

from perceptext.classifier.features import BIAS_KEY, Reader, bias_value, fragment_scale, term_scale
from perceptext.classifier.inputs import batched
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.terms import Terms
from perceptext.classifier.weights import Weights
from perceptext.engine.learner import Example
from perceptext.evaluation.explanation import Explanation, Reason
from perceptext.text.texts import Texts

MOST_STRONGEST = 10  # Words for each label.
LONGEST_WORD = 40
_MOST_REASONS = 20
_SAMPLE_CHARACTERS = 1_000_000


def explain(weights: Weights, text: str) -> Explanation:
    """Share the winner's lead among the terms. A word's share includes its fragments'."""
    texts = Texts()
    texts.add(text)
    (label, rival), (chance, _) = weights.run(Scorer.ranked, texts, 2, True)
    table = weights.table
    cells, stride, unit = memoryview(table.weights), table.stride, table.unit

    def lead(row: int) -> float:
        return unit * (cells[row * stride + label] - cells[row * stride + rival])

    reader = Reader(weights.features)
    reader.read(texts, 0)
    votes = {
        key: term_scale(reader.mass)
        * reader.emphasis(term)
        * lead(row)
        * reader.features.rarities[row]
        for term, key in enumerate(reader.terms.keys[: reader.terms.size])
        for row in [table.index.find(key)]
    }
    fragment_votes, mass = [], 0.0
    for term in range(reader.words):
        reader.split_word(term)
        mass += reader.emphasis(term) ** 2 * reader.fragment_mass
        total = sum(value * lead(row) for row, value in _items(reader.fragments))
        fragment_votes.append(reader.emphasis(term) * total)
    for key, vote in zip(reader.terms.keys, fragment_votes, strict=False):
        votes[key] += fragment_scale(mass) * vote
    reasons = _reasons(text, votes, reader.terms.places())
    reasons.append(Reason("(any text)", bias_value() * lead(table.index.find(BIAS_KEY))))
    strongest = nlargest(_MOST_REASONS, reasons, key=lambda reason: abs(reason.weight))
    shown = tuple(reason for reason in strongest if reason.weight)
    return Explanation(text, weights.labels[label], chance, weights.labels[rival], shown)


def _items(example: Example) -> Iterable[tuple[int, float]]:
    return zip(memoryview(example.rows)[: example.size], memoryview(example.values), strict=False)


def _reasons(
    text: str, votes: dict[int, float], places: dict[int, list[tuple[int, int]]]
) -> list[Reason]:
    """Join the terms that begin at the same words, such as a word and its pair with an edge."""
    joined: dict[tuple[int, int], Reason] = {}
    for key, vote in votes.items():
        start, stop = place = places[key][0]
        if place in joined:
            joined[place] = joined[place]._replace(weight=joined[place].weight + vote)
        else:
            joined[place] = Reason(" ".join(text[start:stop].split()), vote, tuple(places[key]))
    return list(joined.values())


def words_of(sample: Iterable[str]) -> Counter[str]:
    """Count the texts that each word is in, over the first texts of a sample."""
    counts: Counter[int] = Counter()
    spellings: dict[int, str] = {}
    terms, texts, budget = Terms(), Texts(), _SAMPLE_CHARACTERS
    for text in sample:
        texts.clear()
        texts.add(text[:20_000])
        terms.read(texts, 0)
        keys = memoryview(terms.keys)[: terms.distinct_words].tolist()
        counts.update(keys)
        for term, key in enumerate(keys):
            if key not in spellings:
                spellings[key] = text[slice(*terms.word_place(term))]
        budget -= min(len(text), 20_000)
        if budget < 0:
            break
    return Counter({spellings[key]: count for key, count in counts.items()})


def strongest_words(weights: Weights, words: Iterable[str]) -> list[list[str]]:
    """Return for each label the words that, alone, put it furthest ahead of all others."""
    words = [word for word in dict.fromkeys(words) if len(word) <= LONGEST_WORD]
    leads: list[list[tuple[float, str]]] = [[] for _ in weights.labels]
    spellings = iter(words)
    for texts in batched(words):
        numbers, scores = weights.run(Scorer.ranked, texts, 2, False)
        for label, first, second in zip(numbers[::2], scores[::2], scores[1::2], strict=True):
            leads[label].append((first - second, next(spellings)))
    return [[word for _, word in nlargest(MOST_STRONGEST, rivals)] for rivals in leads]
