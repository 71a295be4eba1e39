"""Hold the fast decoder to a plain one, which has no cache, window, guess or 16-bit sum."""

import random
from array import array
from itertools import chain

import pytest

from perceptext import ModelFileError, Tagger
from perceptext.engine.index import Index
from perceptext.engine.learner import Learner
from perceptext.engine.random import Random
from perceptext.engine.weights import MOST_BYTE_ROWS, ByteWeights
from perceptext.tagger.atoms import AFTER_ENTRY, BEFORE_ENTRY, FIRST_ENTRY, Atoms
from perceptext.tagger.inputs import add_sentence
from perceptext.tagger.schema import CURRENT, FOR_ENTITIES, HISTORY, MAX_COLUMNS, Atom
from perceptext.text.texts import Tokens

BEAM = 4
ODD = ["Zoë", "well-lit", "3.5", "QUICKLY", "record", "that", "'s", "", "—", "blorfing", "up"]
ODD += ["New", "York", "Smith", "Google"]


class Reference:
    """What the decoder means. A path is a list of labels, and a tie goes to the last label."""

    def __init__(self, state, words):
        self.state, self.length = state, len(words)
        self.templates = list(chain(*state.templates()))
        self.atoms, tokens = Atoms(state), Tokens()
        add_sentence(tokens, words, state.columns, False)
        self.atoms.open(tokens, 0, len(words))
        for at in range(len(words)):
            self.atoms.describe(FIRST_ENTRY + at, tokens, at)

    def atom(self, at, place):
        entry = BEFORE_ENTRY if at < 0 else AFTER_ENTRY if at >= self.length else FIRST_ENTRY + at
        return self.atoms.values[entry * self.atoms.width + place]

    def key(self, template, path):
        """Each atom times a random odd factor, summed."""
        before_last, last = (label + 2 for label in [-1, -1, *path][-2:])
        history = [last, before_last << 16 | last]
        factors = Random(*chain(*[(part.offset, part.id) for part in template]))
        values = [
            history[place] if offset == HISTORY else self.atom(len(path) + offset, place)
            for offset, place, _ in template
        ]
        return sum(value * (factors.bits() | 1) for value in values) % 2**64

    def scores(self, templates, path):
        """Score each label of the word that follows a path."""
        weights = self.state.weights
        rows = [weights.find(self.key(template, path)) for template in templates]
        return [sum(weights.level(row, label) for row in rows) for label in range(weights.labels)]

    def settled(self, path):
        """Return the label that has the safe lead by the single features alone, if any has."""
        singles = [each for each in self.templates if len(each) == 1 and each[0].offset != HISTORY]
        scores = self.scores(singles, path)
        second, first = sorted(scores)[-2:]
        safe_lead = int(self.state.schema.safe_lead / self.state.weights.unit)
        return scores.index(first) if first - second >= safe_lead else None

    def greedy(self):
        path = []
        for at in range(self.length):
            scores, label = self.scores(self.templates, path), self.settled(path)
            if label is None:
                label = max(range(len(scores)), key=lambda n: (scores[n], n))
            fixed = self.atom(at, Atom.FIXED_TAG)
            path.append(fixed - 1 if fixed else label)
        return path

    def search(self):
        """Keep the best valid path to each label, and of those the best few."""
        tags, beam = self.state.labels, [(0, [])]
        for _ in range(self.length):
            if self.settled(beam[0][1]) == self.state.outside():
                beam = [(beam[0][0], [*beam[0][1], self.state.outside()])]
                continue
            best = {}
            for total, path in beam:
                last = tags[path[-1]] if path else "O"
                for label, score in enumerate(self.scores(self.templates, path)):
                    valid = tags[label][0] != "I" or tags[label][2:] == last[2:]
                    if valid and (label not in best or total + score > best[label][0]):
                        best[label] = total + score, [*path, label]
            beam = sorted(best.values(), key=lambda end: (end[0], end[1][-1]), reverse=True)[:BEAM]
        return beam[0][1]


def reference_tags(tagger, words):
    state = tagger._state
    reference = Reference(state, words)
    path = reference.search() if state.tagset.is_bio else reference.greedy()
    return [state.labels[label] for label in path]


@pytest.mark.parametrize(
    "name", ["english", "penn", "entities", "tagger", "fixed", "taught", "chunker"]
)
def test_the_decoder_gives_the_tags_of_the_reference(request, corpus, name):
    tagger = request.getfixturevalue("english" if name == "fixed" else name)
    tagger = tagger.with_lexicon({"that": "X"}) if name == "fixed" else tagger
    chooser = random.Random(0)
    vocabulary = [*{pair: 0 for each in corpus for pair in each}, *((word, "X") for word in ODD)]
    for length in [1, 2, 3, 20, 64, 65, 131]:
        words = [
            pair if tagger.columns else pair[0] for pair in chooser.choices(vocabulary, k=length)
        ]
        expected = reference_tags(tagger, words)

        assert [word[-1] for word in tagger.tag(words)] == expected
        assert [word[-2] for word in tagger.tag(words, confidence=True)] == expected


def test_the_widest_tagger_cannot_overflow_16_bits():
    assert FOR_ENTITIES.fits_16_bits(MAX_COLUMNS)
    assert sum(map(len, FOR_ENTITIES.groups(MAX_COLUMNS, True))) <= MOST_BYTE_ROWS


def test_scores_are_exact_with_the_most_templates_and_the_largest_weights(tagger, tmp_path):
    state = tagger._state._replace(schema=CURRENT._replace(templates=["bias"] * MOST_BYTE_ROWS))
    key = Reference(state, ["a"]).key(state.templates()[2][0], [])
    learner = Learner(2, len(state.labels))
    for label, weight in enumerate([-127, 127, 126, -127, 1]):
        learner.put(1, label, weight)
    state = state._replace(weights=ByteWeights.freeze(Index.of(array("Q", [key])), learner, 127))

    assert Tagger(state).tag(["a"]) == [("a", state.labels[1])]
    Tagger(state._replace(schema=CURRENT._replace(templates=["bias"] * 256))).save(tmp_path / "m")
    with pytest.raises(ModelFileError, match="number of templates"):
        Tagger.load(tmp_path / "m")
