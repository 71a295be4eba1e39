"""Say in the user's own words why a text got its label."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import nlargest

from perceptext.classifier.features import BIAS_SIZE, Reader, fragment_scale, term_scale
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.terms import BIAS_KEY
from perceptext.classifier.weights import Weights
from perceptext.engine.learner import Example
from perceptext.evaluation.explanation import Explanation, Reason
from perceptext.text.texts import Texts

Place = tuple[int, int]

_MOST_REASONS = 20


def explain(weights: Weights, text: str) -> Explanation:
    """Share the winner's lead among the terms. A word's share includes its fragments'."""
    texts = Texts()
    texts.add(text)
    (label, rival), (chance, _) = weights.pool.run(Scorer.ranked, [text], 2, True)
    table = weights.table
    cells, stride, unit = memoryview(table.weights), table.stride, table.unit

    def lead(row: int) -> float:
        return unit * (cells[row * stride + label] - cells[row * stride + rival])

    reasons = _reasons(text, *_votes(Reader(weights.features), texts, lead))
    reasons.append(Reason("(any text)", BIAS_SIZE * lead(table.index.find(BIAS_KEY))))
    strongest = nlargest(_MOST_REASONS, reasons, key=lambda reason: abs(reason.weight))
    shown = tuple(reason for reason in strongest if reason.weight)
    return Explanation(text, weights.labels[label], chance, weights.labels[rival], shown)


def _votes(
    reader: Reader, texts: Texts, lead: Callable[[int], float]
) -> tuple[dict[int, float], dict[int, list[Place]]]:
    """Return each term's vote, and its places, by key."""
    reader.read(texts, 0)
    keys = memoryview(reader.terms.keys)[: reader.terms.size].tolist()
    places = defaultdict(list)
    for key, place in zip(keys, reader.terms.places(texts), strict=True):
        places[key].append(place)
    values, scale = dict(_items(reader.known)), term_scale(reader.mass)
    rows = zip(places, map(reader.features.index.find, places), strict=True)
    votes = {key: scale * values[row] * lead(row) for key, row in rows if row}
    word_votes = {}
    for word in memoryview(reader.new_words)[: reader.new]:
        reader.split_word(texts, word)
        word_votes[keys[word]] = sum(value * lead(row) for row, value in _items(reader.fragments))
    reader.weigh_words()
    for key, vote in word_votes.items():
        votes[key] = votes.get(key, 0) + fragment_scale(reader.fragment_mass) * vote
    return votes, places


def _items(example: Example) -> Iterable[tuple[int, float]]:
    return zip(memoryview(example.rows)[: example.size], memoryview(example.values), strict=False)


def _reasons(text: str, votes: dict[int, float], places: dict[int, list[Place]]) -> list[Reason]:
    """Make a reason of each term. A word at an end of the text takes in its pair with the edge."""
    owners: dict[Place, int] = {}
    for key, found in places.items():
        for place in found:
            owners.setdefault(place, key)
    joined: dict[int, float] = defaultdict(float)
    for key, vote in votes.items():
        joined[owners[places[key][0]]] += vote
    return [
        Reason(" ".join(text[slice(*places[key][0])].split()), vote, tuple(places[key]))
        for key, vote in joined.items()
    ]
