import json


def test_a_label_is_explained_in_the_texts_own_words(command, corpus):
    text = command("explain", "my Refund", "-m", corpus.classifier).out
    assert text.startswith("billing (") and "Refund" in text
    record = json.loads(command("explain", "my Refund", "-m", corpus.classifier, "--json").out)
    assert record["reasons"][0]["spans"] == [[3, 9]]


def test_a_tagger_explains_every_word_or_the_one_that_is_named(command, corpus):
    arguments = ("explain", "the big dog runs", "-m", corpus.tagger)
    records = json.loads(command(*arguments, "--json").out)
    assert [record["label"] for record in records] == ["DT", "JJ", "NN", "VBZ"]
    assert command(*arguments, "--word", "Dog").out.startswith("dog: NN")
    assert command("explain", "a cafe\u0301", "-m", "english", "--word", "Café").out
    assert "no word 'cat'" in command(*arguments, "--word", "cat", status=1).err


def test_lines_can_be_explained_as_sentences(command, corpus):
    out = command("explain", "the dog\nruns", "-m", corpus.tagger, "--lines", "--json").out

    assert [record["text"] for record in json.loads(out)] == ["the dog", "the dog", "runs"]
    assert "for taggers" in command("explain", "a", "-m", "sms-spam", "--lines", status=2).err
