import pytest

from perceptext import Tagger
from perceptext.integrations.nltk import sent_tokenize

textblob = pytest.importorskip("textblob")

from perceptext.integrations.textblob import PerceptronTagger  # noqa: E402


def test_a_sentence_gets_penn_tags_without_its_punctuation():
    sentence = textblob.Sentence("I didn't go to Rome (again).", pos_tagger=PerceptronTagger())

    assert [tag for _, tag in sentence.tags] == ["PRP", "VBD", "RB", "VB", "TO", "NNP", "RB"]


def test_a_blob_is_tagged_a_sentence_at_a_time(monkeypatch):
    # TextBlob splits sentences with NLTK's downloaded data, whatever the tagger.
    monkeypatch.setattr("nltk.tokenize.sent_tokenize", sent_tokenize)

    blob = textblob.Blobber(pos_tagger=PerceptronTagger())("Shut the gate. It is cold.")

    assert [tag for _, tag in blob.tags] == ["VB", "DT", "NN", "PRP", "VBZ", "JJ"]


def test_the_blobs_own_tokenizer_is_used():
    tokenizer = pytest.importorskip("nltk").tokenize.TabTokenizer()
    sentence = textblob.Sentence("in\tNew York", tokenizer=tokenizer, pos_tagger=PerceptronTagger())

    assert [word for word, _ in sentence.tags] == ["in", "New York"]


def test_another_tagger_and_ready_split_words_can_be_given():
    tagger = PerceptronTagger(Tagger.english())

    assert tagger.tag("the U.S.", tokenize=False) == [("the", "DET"), ("U.S.", "PROPN")]
