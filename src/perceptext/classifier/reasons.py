"""Say in the user's own words why a text got its label."""

from collections.abc import Iterable
from heapq import nlargest

from perceptext.classifier.features import BIAS_SIZE, Reader, fragment_scale, term_scale
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.terms import BIAS_KEY
from perceptext.classifier.weights import Weights
from perceptext.engine.learner import Example
from perceptext.evaluation.explanation import Explanation, Reason
from perceptext.text.texts import Texts

_MOST_REASONS = 20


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
        * reader.features.saliences[row]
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
    reasons.append(Reason("(any text)", BIAS_SIZE * lead(table.index.find(BIAS_KEY))))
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
