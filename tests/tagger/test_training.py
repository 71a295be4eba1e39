import pickle
import random

import numpy as np
import pytest

from perceptext import NOT_GIVEN, ModelFileError, PerceptextError, Tagger
from perceptext.tagger import task


def words_of(sentence):
    return [word for word, _ in sentence]


def test_it_learns_to_use_the_context(tagger, corpus):
    assert tagger.evaluate(corpus[200:]).accuracy == 1


@pytest.mark.parametrize(
    "sentence", [[("a", "X"), ("b", "y"), ("c", "x")], [("猫", "名詞"), ("が", "")]]
)
def test_any_tag_set_trains_even_from_a_few_words(sentence):
    assert Tagger.train([sentence]).tag(words_of(sentence)) == sentence


def test_the_same_seed_gives_the_same_bytes_from_any_container(corpus):
    saved = pickle.dumps(Tagger.train(corpus[:50], seed=3))

    assert pickle.dumps(Tagger.train(map(np.array, corpus[:50]), seed=np.int64(3))) == saved
    assert pickle.dumps(Tagger.train(corpus[:50], seed=4)) != saved


def test_held_back_sentences_are_scored_and_then_learned(corpus):
    chooser = random.Random(0)
    unique = [
        [*sentence, (chooser.randbytes(4).hex(), chooser.choice("XY"))] for sentence in corpus
    ]
    tagger = Tagger.train(unique)

    assert 0.9 < tagger.held_out.accuracy < 0.98
    assert tagger.info()["trained_words"] == sum(map(len, unique))
    assert tagger.evaluate(unique).accuracy > 0.995


def test_a_corpus_larger_than_a_block_trains_from_disk_even_when_sorted(corpus, monkeypatch):
    monkeypatch.setattr(task, "BLOCK_WORDS", 1000)
    shouted = [[(word.upper(), "LOUD") for word, _ in sentence] for sentence in corpus[:400]]

    tagger = Tagger.train(iter(corpus[:400] + shouted))

    assert tagger.evaluate(corpus[400:] + shouted).accuracy == 1


def test_resuming_from_a_checkpoint_equals_an_unbroken_run(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(task, "BLOCK_WORDS", 3000)
    checkpoint, shares = tmp_path / "checkpoint", []

    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Tagger.train(corpus, checkpoint=checkpoint, progress=interrupt)
    resumed = Tagger.train(corpus, checkpoint=checkpoint, progress=shares.append)

    assert pickle.dumps(resumed) == pickle.dumps(Tagger.train(corpus))
    assert shares[0] == pytest.approx(2 * (shares[1] - shares[0])) and shares[-1] == 1
    with pytest.raises(ModelFileError, match="other data or options"):
        Tagger.train(corpus[1:], checkpoint=checkpoint)


@pytest.mark.parametrize(
    "known",
    [
        {"clusters": {f"{n:x}": "0110" if n % 3 else "10" for n in range(400)}},
        {"lexicon": {f"{n:x}": ["city"] if n % 3 else "river" for n in range(400)}},
    ],
)
def test_clusters_or_a_lexicon_tell_the_tags_of_unseen_words(known):
    sentences = [[(f"{n:x}", "A" if n % 3 else "B")] for n in range(400)]

    assert Tagger.train(sentences[:300], **known).evaluate(sentences[300:]).accuracy == 1
    assert Tagger.train(sentences[:300]).evaluate(sentences[300:]).accuracy < 0.9


def test_a_word_that_stands_alone_gets_its_commonest_tag():
    tags = {f"w{n}": "ABC"[n % 3] for n in range(60)}
    usual = [[pair] for pair in tags.items()] * 9
    odd = [[(word, "ABC"["ABC".index(tag) - 1])] for word, tag in tags.items()]

    assert Tagger.train(usual + odd).evaluate(usual).accuracy == 1


def test_the_tokenizer_follows_the_language_and_is_saved():
    english = [[("I", "PRON"), ("do", "AUX"), ("n't", "PART")]]
    french = [[("Je", "PRON"), ("sais", "VERB")]]

    def count(tagger):
        return len(pickle.loads(pickle.dumps(tagger)).tag_text("don't")[0])

    assert (count(Tagger.train(english)), count(Tagger.train(french))) == (2, 1)
    assert count(Tagger.train(french, tokenizer="english")) == 2


def test_learning_adds_a_tag_and_keeps_the_rest():
    tagger = Tagger.english()
    frames = ["Take {} with food .", "She was given {} today .", "{} can help ."]
    lessons = [
        [
            (word, "DRUG" if word == drug else tag)
            for word, tag in tagger.tag(frame.format(drug).split())
        ]
        for drug in ("aspirin", "ibuprofen", "warfarin")
        for frame in frames
    ]
    plain = [
        "She",
        "was",
        "given",
        "flowers",
        ",",
        "and",
        "the",
        "dog",
        "barked",
        "at",
        "the",
        "old",
        "postman",
        ".",
    ]
    before = tagger.tag(plain)

    tagger.learn(lessons)

    assert tagger.tag(["He", "needs", "warfarin", "."])[2] == ("warfarin", "DRUG")
    assert tagger.tag(plain) == before


def test_learning_after_loading_equals_an_unbroken_run(corpus, tmp_path):
    unbroken = Tagger.train(corpus[:20])
    unbroken.save(tmp_path / "m")
    loaded = Tagger.load(tmp_path / "m")
    for tagger in (unbroken, loaded):
        tagger.learn([[("Wow", "INTJ")], *corpus[20:30]])

    assert pickle.dumps(loaded) == pickle.dumps(unbroken)


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        ([], "no tagged words"),
        ([[]], "no tagged words"),
        ("The dog", "tagged sentences, but got the str"),
        (["The dog"], "sentence 0 as a list"),
        ([["The", "dog"]], "Word 0 of sentence 0"),
        ([("The", "DET"), ("dog", "NOUN")], "Give a tuple"),
        ([[("a", "X"), ("b", "X")]], "Every word has the tag 'X'"),
        ([[("a", "X")], [("b", "c", "Y")]], "Word 0 of sentence 1 .* 3 fields"),
        ([[("a", "X"), ("b", None)]], "Word 1 of sentence 0 has the NoneType"),
        ([[("a", str(n))] for n in range(3000)], "wrong column"),
        ([[tuple("abcdefghijklX"), tuple("abcdefghijklY")]], "limit is 8"),
    ],
)
def test_bad_data_gets_a_clear_error(sentences, message):
    with pytest.raises(PerceptextError, match=message):
        Tagger.train(sentences)


@pytest.mark.parametrize("tags", [("D", "N", "V"), ("B-NP", "I-NP", "O")])
def test_a_word_whose_tag_is_not_given_is_only_context(tags):
    whole = list(zip(["the", "dog", "ran"], tags, strict=True))
    gaps = [[*whole[:at], (whole[at][0], NOT_GIVEN), *whole[at + 1 :]] for at in range(3)]
    tagger = Tagger.train([*gaps * 5, [("unknown", NOT_GIVEN)]])

    assert set(tagger.tags) == set(tags)
    assert tagger.tag(["the", "dog", "ran"]) == whole
    assert tagger.evaluate(gaps).count == 6
