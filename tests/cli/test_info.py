import json

from perceptext import Classifier, Tagger


def test_a_classifier_shows_its_labels_and_strongest_words(command, corpus):
    text = command("info", corpus.classifier).out
    words = Classifier.load(corpus.classifier).info()["strongest"]["billing"]
    assert "Labels: billing, login, shipping\n" in text
    assert f"  billing: {', '.join(words)}\n" in text


def test_a_bundled_model_is_found_by_its_name(command):
    assert json.loads(command("info", "english", "--json").out) == Tagger.english().info()


def test_the_entity_tagger_is_bundled(command):
    facts = json.loads(command("info", "english-entities", "--json").out)

    assert facts == Tagger.english("entities").info()
    assert set(facts["tags"]) == {"O", *(f"{e}-{x}" for e in "BI" for x in ("PER", "ORG", "LOC"))}


def test_a_model_that_is_missing_foreign_or_of_another_kind_is_named(command, corpus):
    assert "english-penn" in command("info", "englsh", status=1).err
    assert "not a Perceptext model" in command("info", corpus.tickets, status=1).err
    assert "'tagger'" in command("classify", "a", "-m", corpus.tagger, status=1).err
