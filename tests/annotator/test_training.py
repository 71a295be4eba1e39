import pickle
import random

import pytest

from perceptext import Annotator, DataError, ModelFileError, Tagger
from perceptext.errors import InputTypeError

DOG = [("Hunde", "Hund", "NOUN", "NN", "Number=Plur"), ("bellen", "bellen", "VERB", "VV", "_")]


def test_new_words_get_all_their_layers(annotator, unseen):
    score = annotator.evaluate(unseen)

    assert list(score.f1) == ["words", "sentences", "lemma", "upos", "xpos", "features"]
    assert min(score.f1.values()) > 0.98 and min(score.accuracy.values()) > 0.98


def test_features_agree_with_a_neighbour(annotator):
    words = annotator.annotate("A casa verde falou do livro verde.").words

    assert [word.features for word in words if word.text in ("verde", "de")] == [
        "Gender=Fem|Number=Sing",
        "",
        "Gender=Masc|Number=Sing",
    ]


def test_the_score_counts_mistakes_as_the_official_scorer_does(conllu, quietly):
    annotator = quietly(conllu([DOG]), tokenizer="generic")
    other = [("Hunde", "hund", *DOG[0][2:]), ("bel", "_", "VERB", "VV", "_"), ("len", *DOG[1][1:])]
    path = conllu([other], name="other.conllu")
    path.write_text(
        path.read_text().replace("VV\t_\t0\tdep\t_\t_", "VV\t_\t0\tdep\t_\tSpaceAfter=No")
    )
    score = annotator.evaluate(path)

    assert score.words == 3
    assert [score.f1["words"], score.f1["upos"]] == pytest.approx([2 * 1 / (3 + 2)] * 2)
    assert (score.f1["sentences"], score.f1["lemma"]) == (1, 0)


def test_the_held_out_score_is_saved(annotator, conllu, quietly, tmp_path):
    annotator.save(tmp_path / "model")

    assert annotator.held_out.words > 300 and annotator.held_out.f1["lemma"] > 0.95
    assert Annotator.load(tmp_path / "model").held_out == annotator.held_out
    assert quietly(conllu([DOG])).held_out is None


def test_what_was_held_back_is_learned_too(conllu, quietly):
    choose = random.Random(0)
    words = ["".join(choose.choices("abcdefghijklmnop", k=8)) for _ in range(1200)]
    sentences = [[(word, word[::-1], "XY"[n % 2], f"T{n}", "_")] for n, word in enumerate(words)]
    annotator = quietly(conllu(sentences), tokenizer="generic", layers=["lemma"])

    assert annotator.held_out.accuracy["lemma"] < 0.1
    assert annotator.evaluate(conllu(sentences)).accuracy["lemma"] > 0.99


def test_thousands_of_tags_can_be_learned(conllu):
    stems, endings = (
        [f"{a}{b}k" for a in "abcdefgh" for b in "aeiou"],
        [f"t{a}{b}" for a in "lmnprs" for b in "aeiou"],
    )
    words = [
        (s + e, "_", "NOUN" if n % 2 else "VERB", f"{s}+{e}", "_")
        for s in stems
        for n, e in enumerate(endings)
    ]
    sentences = [random.Random(seed).sample(words, 10) for seed in range(900)]
    with pytest.warns(UserWarning):
        annotator = Annotator.train(conllu(sentences))

    assert annotator.info()["different_tags"]["xpos"] > 1100
    assert annotator.evaluate(conllu(sentences[:50])).accuracy["xpos"] > 0.99


def test_an_empty_layer_is_skipped_with_a_note(conllu):
    with pytest.warns(UserWarning, match="Skipped the layer xpos") as notes:
        annotator = Annotator.train(conllu([[(*word[:3], "_", word[4]) for word in DOG]]))

    assert len(notes) == 1
    assert annotator.layers == ("lemma", "upos", "features")
    assert [word[3:] for word in annotator.annotate("Hunde bellen").words] == [
        ("Hund", "NOUN", None, "Number=Plur"),
        ("bellen", "VERB", None, ""),
    ]
    with pytest.raises(DataError, match=r"no layer 'xpos'\. Choose from lemma, upos, features"):
        annotator.annotate("Hunde", ["xpos"])


@pytest.mark.parametrize("kept", [(1,), (3,), (4,), (1, 3)])
def test_any_layers_can_be_learned_without_upos(conllu, quietly, kept):
    sentence = [tuple(x if at in (0, *kept) else "_" for at, x in enumerate(word)) for word in DOG]
    [word, _] = quietly(conllu([sentence] * 3)).annotate("Hunde bellen").words

    assert word[3:] == tuple(DOG[0][at] if at in kept else None for at in range(1, 5))


def test_a_file_with_no_features_does_not_teach_their_absence(conllu, quietly):
    bare = conllu([[(*word[:4], "_") for word in DOG]] * 50, name="bare.conllu")

    assert quietly(bare, conllu([DOG])).annotate("Hunde").words[0].features == "Number=Plur"


@pytest.mark.parametrize(
    ("form", "lemma"),
    [
        ("gemacht", "machen"),
        ("war", "sein"),
        ("i", "I"),
        ("PARIS", "Paris"),
        ("İyi", "iyi"),
        ("mcd", "McD"),
        ("ΟΔΟΣ", "οδός"),
    ],
)
def test_any_known_lemma_comes_back(conllu, quietly, form, lemma):
    annotator = quietly(conllu([[(form, lemma, "X", "_", "_"), *DOG]]))

    assert annotator.annotate_words([[form, "Hunde", "bellen"]])[0][0].lemma == lemma


def test_the_same_seed_gives_the_same_bytes(unseen):
    first, again, other = (Annotator.train(unseen, seed=seed).to_bytes() for seed in (1, 1, 2))

    assert first == again != other


def test_a_saved_or_pickled_annotator_answers_alike(annotator, unseen, tmp_path):
    annotator.save(tmp_path / "model")
    text = "O zuzito faloulhe na casa verde."

    for copy in Annotator.load(tmp_path / "model"), pickle.loads(pickle.dumps(annotator)):
        assert copy.annotate(text) == annotator.annotate(text)
        assert copy.to_bytes() == annotator.to_bytes()
    with pytest.raises(ModelFileError, match="kind 'annotator', not 'tagger'"):
        Tagger.load(tmp_path / "model")


def test_progress_rises_to_one(unseen):
    shares = []
    Annotator.train(unseen, progress=shares.append)

    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) > 2


def test_what_is_no_treebank_is_refused(conllu, quietly, tmp_path):
    (tmp_path / "words.txt").write_text("dog NOUN\n")

    with pytest.raises(DataError, match=r"words.txt has no sentences in CoNLL-U"):
        Annotator.train(tmp_path / "words.txt")
    with pytest.raises(DataError, match="nothing to learn for lemma, upos"):
        quietly(conllu([[("dog", *"____")]]))
    with pytest.raises(DataError, match="no treebank"):
        Annotator.train()
    with pytest.raises(InputTypeError, match="one by one"):
        Annotator.train([conllu([DOG])])


def test_one_universal_tag_for_all_words_gives_a_model_that_loads(conllu, quietly):
    annotator = quietly(conllu([[(*word[:2], "X", *word[3:]) for word in DOG]]))

    assert pickle.loads(pickle.dumps(annotator)).annotate("Hunde").words[0][3:6] == (
        "Hund",
        "X",
        "NN",
    )
