"""Say in the user's own words why a text got its label."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import nlargest

from perceptext.classifier.features import Vectorizer
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.terms import BIAS_KEY
from perceptext.engine.learner import Example
from perceptext.evaluation.explanation import Explanation, Reason
from perceptext.text import Label
from perceptext.text.texts import Texts

Place = tuple[int, int]

_MOST_REASONS = 20


def explain(scorer: Scorer, text: str, wanted: Label | None) -> Explanation:
    """Share a label's lead among the terms. A word's share includes its fragments'.

    Where labels do not compete, it is the label's whole score, and any label may be `wanted`.
    """
    state = scorer.state
    features, weights, labels = state.features, state.weights, state.labels
    numbers, chances = scorer.ranked([text], len(labels) if state.several else 2)
    place = 0 if wanted not in labels else numbers.tolist().index(labels.index(wanted))
    signs = {numbers[place]: 1} | ({} if state.several else {numbers[1]: -1})
    texts = Texts()
    texts.add(text)

    def lead(row: int) -> float:
        return weights.unit * sum(sign * weights.level(row, at) for at, sign in signs.items())

    texts = texts.composed() if features.schema.composed else texts
    reasons = _reasons(text, *_votes(Vectorizer(features), texts, lead))
    tilt = sum(signs.get(at, 0) * gain for at, gain in enumerate(state.verdicts.tilts))
    reasons.append(Reason("(any text)", features.bias * lead(weights.index.find(BIAS_KEY)) + tilt))
    strongest = nlargest(_MOST_REASONS, reasons, key=lambda reason: abs(reason.weight))
    shown = tuple(reason for reason in strongest if reason.weight)
    rival = None if state.several else labels[numbers[1]]
    return Explanation(text, labels[numbers[place]], chances[place], rival, shown)


def _votes(
    vectorizer: Vectorizer, texts: Texts, lead: Callable[[int], float]
) -> tuple[dict[int, float], dict[int, list[Place]]]:
    """Return each term's vote, and its places, by key."""
    vectorizer.read(texts, 0)
    keys = memoryview(vectorizer.terms.keys)[: vectorizer.terms.size].tolist()
    places = defaultdict(list)
    for key, place in zip(keys, vectorizer.terms.places(texts), strict=True):
        places[key].append((texts.origin(place[0]), texts.origin(place[1])))
    values, scale = dict(_items(vectorizer.known)), vectorizer.term_scale()
    rows = zip(places, map(vectorizer.features.index.find, places), strict=True)
    votes = {key: scale * values[row] * lead(row) for key, row in rows if row}
    word_votes = {}
    for word in memoryview(vectorizer.new_words)[: vectorizer.new]:
        vectorizer.split_word(texts, word)
        word_votes[keys[word]] = sum(
            value * lead(row) for row, value in _items(vectorizer.fragments)
        )
    vectorizer.weigh_words()
    for key, vote in word_votes.items():
        votes[key] = votes.get(key, 0) + vectorizer.fragment_scale() * vote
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
