"""A model splits by the edition of the rules that it was trained with."""

import pickle

import pytest

from perceptext import ModelFileError, Tagger
from perceptext.text.rules import EDITION

TEXT = "Run -v on COVID-19 experi-\nments<br />in ~/a."
SENTENCES = [[("The", "D"), ("dog", "N"), ("did", "V"), ("n't", "P"), (".", ".")]]


def words(tagger):
    return [token.text for sentence in tagger.tag_text(TEXT) for token in sentence]


def saved_with(**changes):
    state = Tagger.train(SENTENCES, tokenizer="english")._state
    return pickle.dumps(Tagger(state._replace(rules=state.rules._replace(**changes))))


def test_a_saved_tagger_keeps_its_edition():
    first, current = (words(pickle.loads(saved_with(edition=each))) for each in (1, EDITION))

    assert " ".join(first) == "Run - v on COVID - 19 experi - ments < br / > in ~ / a ."
    assert current == ["Run", "-v", "on", "COVID-19", "experi-\nments", "<br />", "in", "~/a", "."]


def test_a_later_edition_asks_for_an_upgrade():
    with pytest.raises(ModelFileError, match="newer release"):
        pickle.loads(saved_with(edition=EDITION + 1))
