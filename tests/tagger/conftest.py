import random

import pytest

from perceptext import Tagger

WORDS = {
    "DET": ["the", "a", "this"],
    "ADJ": ["old", "green", "famous", "curious"],
    "NOUN": ["dog", "station", "nation", "walk", "watch", "cat"],
    "VERB": ["jumped", "likes", "opened", "walk", "watch"],
}
CHUNKS = {"DET": "B-NP", "ADJ": "I-NP", "NOUN": "I-NP", "VERB": "B-VP", "PUNCT": "O"}


@pytest.fixture(scope="session")
def corpus():
    """Sentences in which "walk" and "watch" need their context."""
    chooser = random.Random(0)

    def phrase():
        return ["DET", *["ADJ"] * chooser.randrange(3), "NOUN"]

    patterns = [[*phrase(), "VERB", *phrase()] for _ in range(1200)]
    return [[*[(chooser.choice(WORDS[t]), t) for t in tags], (".", "PUNCT")] for tags in patterns]


@pytest.fixture(scope="session")
def tagger(corpus):
    return Tagger.train(corpus[:200])


@pytest.fixture(scope="session")
def chunker(corpus):
    """Its words are random, so only the extra column can tell the chunks."""
    chooser = random.Random(0)
    return Tagger.train(
        [(chooser.randbytes(2).hex(), tag, CHUNKS[tag]) for _, tag in sentence]
        for sentence in corpus[:200]
    )


@pytest.fixture(scope="session")
def english():
    return Tagger.english()


@pytest.fixture(scope="session")
def penn():
    return Tagger.english("penn")


@pytest.fixture(scope="session")
def entities():
    return Tagger.english("entities")


@pytest.fixture(scope="session")
def taught():
    """It holds a lesson apart from the bundled weights."""
    tagger = Tagger.english()
    tagger.learn([[("the", "DET"), ("record", "ADJ"), ("blorfing", "NOUN"), ("up", "X")]])
    assert tagger._state.weights.recent is not None
    return tagger
