import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptext.text.treebank import treebank_words

FRAGMENTS = [
    *"   ,.:;''\"`-()[]<>?!*$&@«»“”—–\n\t1_é/abt",
    *["Do", "it", "n't", "'s", "'LL", "'ve", "cannot", "wanna", "Gonna", "d'ye", "more'n", "..."],
]
sentences = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(sentences)
def test_a_sentence_gives_the_tokens_of_nltk(text):
    nltk = pytest.importorskip("nltk")

    assert treebank_words(text, True) == nltk.word_tokenize(text, preserve_line=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('He said "go." Then we didn\'t.', "He said `` go . '' Then we did n't ."),
        ("Mr. J. Li paid $3.50 in the U.S. Army.", "Mr. J. Li paid $ 3.50 in the U.S. Army ."),
        ("We met in the U.S. The end", "We met in the U.S . The end"),
        ("a well-known cat, etc. and so... on", "a well-known cat , etc . and so ... on"),
        ("Item 5. the end. Item 5. The end", "Item 5. the end . Item 5 . The end"),
        ('One.\n"Two" (three.) four', "One . `` Two '' ( three . ) four"),
        (" \n", ""),
    ],
)
def test_only_the_last_period_of_each_sentence_is_split_off(text, words):
    assert treebank_words(text) == words.split()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(sentences.filter(lambda text: "''" not in text))
def test_curly_apostrophes_split_as_straight_ones_and_come_back_as_typed(text):
    expected = [word if word == "''" else word.replace("'", "’") for word in treebank_words(text)]

    assert treebank_words(text.replace("'", "’")) == expected
