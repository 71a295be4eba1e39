"""Going on from a trained tagger."""

import pickle
import random

import pytest

from perceptext import Tagger
from perceptext.engine import amending


def pairs(text):
    return [tuple(word.rsplit("/", 1)) for word in text.split()]


def retagged(tagger, sentence):
    return tagger.tag([word for word, _ in sentence])


PLAIN_TEXT = "She was given flowers , and the dog barked at the old postman ."
PLAIN = PLAIN_TEXT.split()
LESSONS = [
    ("upos", "I/PRON love/VERB rice/PROPN ./PUNCT"),
    ("upos", "The/DET house/PROPN voted/VERB"),
    ("upos", "Play/VERB the/PROPN the/PROPN"),
    ("upos", "is/NOUN"),
    ("upos", "Take/VERB aspirin/DRUG daily/ADV"),
    ("penn", "Dogs/NNPS bark/NN ./."),
    ("entities", "Ask/O support/B-ORG about/O it/O"),
    ("entities", "I/O met/O Paris/B-PER in/O London/O"),
    ("entities", "He/O works/O at/O the/B-ORG bank/I-ORG ./O"),
    ("entities", "Take/O aspirin/B-DRUG daily/O"),
]


@pytest.mark.parametrize(("tagset", "text"), LESSONS)
def test_one_sentence_sticks_through_other_lessons_and_saving(tagset, text):
    tagger, lesson = Tagger.english(tagset), pairs(text)
    before = tagger.tag(PLAIN)
    assert retagged(tagger, lesson) != lesson

    tagger.learn([lesson])
    assert retagged(tagger, lesson) == lesson
    assert tagger.tag(PLAIN) == before

    tagger.learn([before])
    assert retagged(pickle.loads(pickle.dumps(tagger)), lesson) == lesson


def test_a_known_word_keeps_its_new_tag_in_other_sentences():
    tagger = Tagger.english()
    tagger.learn(
        pairs(text)
        for text in (
            "We/PRON talk/VERB on/ADP slack/PROPN ./PUNCT",
            "The/DET slack/PROPN channel/NOUN is/AUX busy/ADJ",
            "I/PRON opened/VERB slack/PROPN",
        )
    )

    assert tagger.tag(["She", "prefers", "slack", "to", "mail"])[2] == ("slack", "PROPN")


def test_a_new_kind_of_span_does_not_spread_to_other_names(entities):
    tagger = Tagger.english("entities")
    tagger.learn([pairs("Call/O me/O on/O Monday/B-DATE ./O")])
    text = "When was Miramar founded? Good Morning Debra - we met Zorbl at Quuxton and Acme."

    assert tagger.spans(text) == entities.spans(text) != []


def test_one_sentence_does_not_copy_the_weights():
    tagger = Tagger.english()
    before = tagger._state
    tagger.learn([pairs("Just/ADV zorblify/NOUN house/VERB")])
    after = tagger._state

    assert after.weights.index is before.weights.index and after.weights.recent.index.size < 500
    assert len(after.lexicon.seen) == len(before.lexicon.seen) + 1
    assert tagger.tag(["Just", "zorblify", "house"])[1:] == pairs("zorblify/NOUN house/VERB")


def test_a_tagger_that_shares_its_weights_is_not_taught(english):
    twin = english.with_lexicon({})
    twin.learn([pairs("The/DET house/PROPN voted/VERB")])

    assert english.tag(["The", "house", "voted"])[1] == ("house", "NOUN")


def test_lessons_give_the_same_model_whenever_they_are_merged(monkeypatch):
    chooser = random.Random(0)
    words = [*PLAIN, "blorf", "zorb"]
    lessons = [
        [(word, chooser.choice(["NOUN", "VERB", "X"])) for word in chooser.sample(words, 4)]
        for _ in range(6)
    ]

    def saved():
        tagger = Tagger.english()
        for lesson in lessons:
            tagger.learn([lesson])
        return tagger.to_bytes()

    apart = saved()
    monkeypatch.setattr(amending, "_MOST_RECENT", 0)

    assert saved() == apart


def test_a_small_tagger_learns_a_large_corpus_as_well_as_a_new_one(corpus):
    tagger = Tagger.train(corpus[:1])
    tagger.learn(corpus[1:200])

    assert tagger.evaluate(corpus[200:]).accuracy == 1
