"""Canonically equal texts get equal answers, with tokens and offsets as they were typed."""

from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptext import Classifier, Tagger
from perceptext.integrations.nltk import sent_tokenize
from perceptext.tagger.writing import Layout
from perceptext.text.texts import composed

LETTERS = "ae .,\néÅ한글ệ≠;\u0301\u0323\u0344\u037e\u212b\u0958\u093c\u1112\u1161\u11ab\u2000が"
TEXTS = st.text(LETTERS, max_size=30)
SENTENCES = [
    [("Zoë", "PROPN"), ("a", "AUX"), ("été", "VERB"), (".", "PUNCT")],
    [("한글", "NOUN"), ("éé", "ADJ"), ("ệ", "X")],
]
EXAMPLES = [("été à Orléans", "fr"), ("한글 글", "ko"), ("Việt ệ", "vi")]


def decomposed(value):
    return (
        normalize("NFD", value) if isinstance(value, str) else type(value)(map(decomposed, value))
    )


@pytest.fixture(scope="module")
def tagger():
    return Tagger.train(SENTENCES)


@pytest.fixture(scope="module")
def classifier():
    return Classifier.train(EXAMPLES)


@given(TEXTS | st.text(max_size=30))
def test_composing_is_unicodes_nfc(text):
    assert composed(text) == normalize("NFC", text)


def test_a_flood_of_marks_is_composed_in_pieces():
    assert len(composed("x" + "\u0301\u0323" * 500_000)) == 1_000_001


@given(TEXTS)
def test_raw_text_gets_the_same_tokens_and_tags_in_any_form(tagger, text):
    def answers(text):
        sentences = tagger.tag_text(text, confidence=True)
        assert all(text[t.start : t.end] == t.text for each in sentences for t in each)
        return [[(composed(t.text), t.tag, t.confidence) for t in each] for each in sentences]

    assert answers(text) == answers(decomposed(text)) == answers(composed(text))


@given(st.lists(TEXTS, max_size=4))
def test_words_come_back_as_typed_with_the_same_tags(tagger, words):
    usual, other = (tagger.tag(each, confidence=True) for each in (words, decomposed(words)))

    assert [word[1:] for word in other] == [word[1:] for word in usual]
    assert [word[0] for word in other] == decomposed(words)


def test_a_long_paragraph_is_cut_at_the_same_places(tagger):
    text = "Zoë a été 한글 " * 20_000
    usual, other = tagger.tag_text(text), tagger.tag_text(decomposed(text))

    assert list(map(len, other)) == list(map(len, usual))


def test_written_output_and_sentences_are_as_typed(tagger):
    text = decomposed("Zoë a été. Été")

    assert tagger.write_text([(0, text, None)], Layout("text", 3, False)).startswith(
        b"Zoe\xcc\x88/PROPN a/"
    )
    assert tagger.write_sents([[text[:4]]], Layout("text", 3, False)) == b"Zoe\xcc\x88/PROPN\n"
    assert sent_tokenize(text) == decomposed(sent_tokenize(composed(text)))


def test_lexicons_and_explanations_know_both_forms(tagger):
    word = decomposed("été")

    assert tagger.with_lexicon({word: "X"}).tag(["été", word]) == [("été", "X"), (word, "X")]
    assert [r[:2] for r in tagger.explain([word], 0).reasons] == [
        r[:2] for r in tagger.explain(["été"], 0).reasons
    ]


def test_training_gives_the_same_model_from_any_form(tagger, classifier):
    assert Tagger.train(decomposed(SENTENCES)).to_bytes() == tagger.to_bytes()
    assert Classifier.train(decomposed(EXAMPLES)).to_bytes() == classifier.to_bytes()


@given(TEXTS)
def test_a_text_gets_the_same_probabilities_in_any_form(classifier, text):
    assert classifier.probabilities(decomposed(text)) == classifier.probabilities(text)
    assert classifier.classify(decomposed(text)) == classifier.classify(text)


def test_a_reason_points_at_the_word_as_it_was_typed(classifier):
    text = decomposed("é é Orléans")
    reason = classifier.explain(text).reasons[0]

    assert reason.feature == text[slice(*reason.spans[0])] == decomposed("Orléans")
