import pickle

import pytest

from perceptext import Classifier
from perceptext.classifier import wordvectors

FEW = {
    "animals": ["my dog barks", "the cat sleeps", "a horse in the field", "feeding the rabbits"],
    "food": ["a bowl of soup", "baking some bread", "pizza for dinner", "the cheese is tasty"],
    "money": ["pay the invoice", "a loan from the bank", "my salary is late", "the price went up"],
}
PAIRS = [(text, label) for label, texts in FEW.items() for text in texts]
UNSEEN = {"puppy": "animals", "kitten": "animals", "pasta": "food", "mortgage": "money"}
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз")


def test_words_that_training_never_met_get_the_labels_of_their_kin():
    assert Classifier.train(PAIRS).classify_many([*UNSEEN]) == list(UNSEEN.values())


def test_a_saved_model_needs_no_vectors(monkeypatch):
    model = Classifier.train(PAIRS)
    saved = pickle.dumps(model)
    monkeypatch.setattr(wordvectors, "english", None)

    assert pickle.loads(saved).top_many([*UNSEEN], 3) == model.top_many([*UNSEEN], 3)


def test_an_explanation_names_the_borrowed_word():
    assert Classifier.train(PAIRS).explain("the Puppy").reasons[0].feature == "Puppy"


def test_another_language_gets_no_share():
    model = Classifier.train((text.translate(CYRILLIC), label) for text, label in PAIRS)

    assert model.info()["borrowed_words"] == 0


def test_borrowed_words_alone_give_no_confident_answer(model):
    assert model.top("zebras gallop across savannah plains")[0][1] < 0.5


@pytest.mark.parametrize(
    "disguised",
    ["Cоngrаtulаtіоns, уоu wоn а frее рhоnе", "ᴄᴏɴɢʀᴀᴛᴜʟᴀᴛɪᴏɴꜱ, ʏᴏᴜ ᴡᴏɴ ᴀ ғʀᴇᴇ ᴘʜᴏɴᴇ"],
)
def test_look_alike_letters_hide_nothing(disguised):
    model = Classifier.sms_spam()
    why = model.explain(f"{disguised}. Claim your prize now")

    assert why.label == "spam" and why.probability > 0.9
    assert {reason.feature for reason in why.reasons} & set(disguised.split())


def test_that_a_word_was_disguised_can_be_learned(tickets):
    texts = tickets(200)[0]
    pairs = [(text.replace("e", "е") if n % 2 else text, n % 2) for n, text in enumerate(texts)]

    assert Classifier.train(pairs).classify_many(["the parcel", "thе parcеl"]) == [0, 1]
