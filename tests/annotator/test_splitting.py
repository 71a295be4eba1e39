"""What is learned from a treebank's spacing, by an annotator and by a plain tagger."""

import random
import unicodedata
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptext import Tagger
from perceptext.formats.tagged import read_tagged

TEXT = "O gato faloulhe do livro. As casas falou na casa 12 000."
HAN = [chr(0x4E00 + 7 * at) for at in range(120)]


@pytest.fixture(scope="module")
def tagger(treebank):
    return Tagger.train(read_tagged(treebank))


def texts(sentences):
    return [[token.text for token in sentence] for sentence in sentences]


def unspaced_sentences(count):
    choose = random.Random(0)
    words = [(word, "NOUN") for word in map("".join, zip(HAN[:40], HAN[40:80], strict=True))]
    words += [(char, "VERB") for char in HAN[80:]]
    return [[*choose.choices(words, k=6), ("。", "PUNCT")] for _ in range(count)]


def test_an_annotator_gives_the_words_of_a_fused_token(annotator):
    first, second = annotator.annotate(TEXT).sentences

    assert texts([first]) == [["O", "gato", "falou", "lhe", "de", "o", "livro", "."]]
    assert [word[:3] for word in first[2:6]] == [
        ("falou", 7, 12),
        ("lhe", 12, 15),
        ("de", 16, 18),
        ("o", 16, 18),
    ]
    assert texts([second]) == [["As", "casas", "falou", "em", "a", "casa", "12 000", "."]]


def test_a_taggers_token_stays_a_slice_and_gets_a_fitting_tag(tagger):
    first, second = tagger.tag_text(TEXT, confidence=True)

    assert [token[:2] for token in first[2:6]] == [
        ("falou", "VERB"),
        ("lhe", "PRON"),
        ("do", "ADP"),
        ("livro", "NOUN"),
    ]
    assert all(TEXT[token.start : token.end] == token.text for token in first + second)
    assert tagger.info()["tokenizer"] == "learned"


def test_a_fused_token_is_explained_by_its_words(tagger):
    words = [each.text[slice(*each.focus)] for each in tagger.explain("O gato falou do livro")]

    assert words == ["O", "gato", "falou", "de", "o", "livro"]


def test_arrow_splits_as_tag_text_does(tagger):
    pyarrow = pytest.importorskip("pyarrow")
    rows = (
        import_module("perceptext.integrations.arrow")
        .tag(pyarrow.array([TEXT, "", "Do gato"]), tagger)
        .to_pylist()
    )

    assert [[token["text"] for token in row] for row in rows] == [
        [token.text for sentence in tagger.tag_text(text) for token in sentence]
        for text in (TEXT, "", "Do gato")
    ]


@pytest.mark.parametrize(("typed", "words"), [("No", ["Em", "o"]), ("DA", ["DE", "A"])])
def test_the_words_of_a_fused_token_take_its_case(annotator, typed, words):
    assert texts(annotator.annotate(f"{typed} gato").sentences)[0][:2] == words


def test_a_new_word_loses_a_known_ending(annotator):
    assert texts(annotator.annotate("O gato zuzitoulhe").sentences)[0][2:] == ["zuzitou", "lhe"]


def test_a_number_is_not_joined_over_a_line_end(annotator):
    assert "12" in texts(annotator.annotate("O gato falou do livro 12\n000.").sentences)[0]


def test_what_the_treebank_lacks_is_left_to_the_rules(tagger):
    text = "Lista\n\nO gato (https://a.pt/do-gato?x=1), ana@b.pt <b> 👍🏽 falou! Viu?"

    assert texts(tagger.tag_text(text)) == [
        ["Lista"],
        [
            "O",
            "gato",
            "(",
            "https://a.pt/do-gato?x=1",
            ")",
            ",",
            "ana@b.pt",
            "<b>",
            "👍🏽",
            "falou",
            "!",
        ],
        ["Viu", "?"],
    ]


def test_lines_are_sentences_whatever_was_learned(tagger):
    assert len(tagger.tag_text(f"{TEXT}\n{TEXT}", lines=True)) == 2


def test_a_named_tokenizer_wins(treebank, quietly):
    tagger = Tagger.train(read_tagged(treebank), tokenizer="generic")
    annotator = quietly(treebank, tokenizer="generic", layers=["upos"])

    assert "faloulhe" in texts(tagger.tag_text(TEXT))[0]
    assert "do" in texts(annotator.annotate(TEXT).sentences)[0]


def test_english_splits_by_its_rules(conllu, quietly):
    sentence = [
        (word, "_", "X" + word[0], "_", "_") for word in ["I", "saw", "the", "well-known", "dog"]
    ]
    path = conllu([sentence] * 5)

    assert Tagger.train(read_tagged(path)).info()["tokenizer"] == "english"
    assert quietly(path).info()["tokenizer"] == "english"


def test_a_language_that_quotes_english_is_not_taken_for_it(treebank):
    quoted = [[(word, "X") for word in ["the", "and", "is", "of", "to", "was", "with", "n't"]]]
    plain = [list(sentence) for sentence in read_tagged(treebank)]

    assert Tagger.train(plain + quoted).info()["tokenizer"] == "generic"


@pytest.mark.parametrize("misc", ["SpaceAfter=No", "_", None])
def test_a_script_without_spaces_is_split_into_words(conllu, misc):
    *train, first, second = unspaced_sentences(300)
    if misc:
        train = read_tagged(
            conllu([[(w, "_", tag, "_", "_") for w, tag in s] for s in train], misc)
        )
    found = Tagger.train(train).tag_text("".join(word for word, _ in first + second))

    assert [[token[:2] for token in sentence] for sentence in found] == [first, second]


def test_further_training_and_saving_keep_the_splitting(tagger, tmp_path):
    tagger.save(tmp_path / "model")
    loaded = Tagger.load(tmp_path / "model")
    assert loaded.tag_text(TEXT) == tagger.tag_text(TEXT)

    loaded.learn([[("Ui", "INTJ")]])
    assert texts(loaded.tag_text(TEXT)) == texts(tagger.tag_text(TEXT))


def test_decomposed_text_splits_alike_with_offsets_as_typed(annotator):
    text = "O gáto zuzítoulhe do lívro."
    typed = unicodedata.normalize("NFD", text)
    words, expected = annotator.annotate(typed).words, annotator.annotate(text).words

    assert [word[3:] for word in words] == [word[3:] for word in expected]
    assert [typed[word.start : word.end] for word in words] == [
        unicodedata.normalize("NFD", text[word.start : word.end]) for word in expected
    ]


def test_a_long_text_splits_as_its_paragraphs_do(tagger):
    paragraph = " ".join([TEXT] * 30) + "\n\n"

    assert texts(tagger.tag_text(paragraph * 100)) == texts(tagger.tag_text(paragraph)) * 100
    assert max(map(len, tagger.tag_text("gato " * 9000))) <= 1000


PARTS = [
    "do",
    "No",
    "faloulhe",
    "12",
    "000",
    " ",
    " ",
    "\n",
    ".",
    "-",
    "é",
    "e\u0301",
    "日",
    "\0",
    "<b>",
    "ß",
]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=30).map("".join))
def test_every_character_but_white_space_is_in_one_token(tagger, annotator, text):
    tokens = [token for sentence in tagger.tag_text(text) for token in sentence]
    places = dict.fromkeys(word[1:3] for word in annotator.annotate(text).words)

    assert all(token.text == text[token.start : token.end] != "" for token in tokens)
    assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split())
    assert "".join("".join(text[a:b] for a, b in places).split()) == "".join(text.split())


def test_a_given_word_that_is_always_fused_is_tagged_by_its_words(tagger, annotator):
    words = ["O", "gato", "falou", "no", "livro", "faloulhe"]
    tags = ["DET", "NOUN", "VERB", "ADP", "NOUN"]
    [[], found] = annotator.annotate_words([[], words[:5]])

    assert tagger.tag(words[:5]) == list(zip(words, tags, strict=False))
    assert [(word.text, word.upos) for word in found] == list(zip(words, tags, strict=False))
    assert found[3].lemma == "em"
    assert [each[0] for each in tagger.tag_sents([words, [], words], True)[2]] == words


def test_only_thousands_are_joined(tagger):
    [tokens] = texts(tagger.tag_text("O gato 2019 300 falou 12 15 livros 7 000 000."))

    assert [token for token in tokens if token[0].isdigit()] == [
        "2019",
        "300",
        "12",
        "15",
        "7 000 000",
    ]


def test_an_address_is_parted_from_a_script_without_spaces():
    *train, (first, second, *_) = unspaced_sentences(300)
    tagger = Tagger.train(train)

    for address in "li@example.com", "https://example.com/a":
        text = f"{first[0]}{address}{second[0]}，{first[0]}"
        assert texts(tagger.tag_text(text)) == [[first[0], address, second[0], "，", first[0]]]


def test_marks_that_the_treebank_lacks_are_punctuation(tagger):
    [tokens] = tagger.tag_text("O gato falou do livro « » — “ ”")

    assert [token.tag for token in tokens if not token.text.isalpha()] == ["PUNCT"] * 5
    assert tagger.with_lexicon({"«": "NUM"}).tag(["«"]) == [("«", "NUM")]


def test_spacing_is_taken_from_the_text_where_it_is_not_marked(tmp_path):
    rows = "".join(
        f"{n}\t{word}\t_\t{tag}" + "\t_" * 6 + "\n"
        for n, word, tag in [(1, "l'", "DET"), (2, "ami", "NOUN")]
    )
    (tmp_path / "a.conllu").write_text(f"# text = l'ami\n{rows}\n")

    assert texts(Tagger.train(read_tagged(tmp_path / "a.conllu")).tag_text("l'ami")) == [
        ["l'", "ami"]
    ]


def test_tokens_that_compose_do_not_shift_what_is_learned(conllu, quietly):
    sentence = [
        (word, "_", tag, "_", "_") for word, tag in [("か", "A"), ("\u3099", "B"), ("日", "A")]
    ]
    others = [[(w, "_", tag, "_", "_") for w, tag in each] for each in unspaced_sentences(200)]
    annotator = quietly(conllu([sentence, *others], "SpaceAfter=No"))

    assert annotator.evaluate(conllu(others, "SpaceAfter=No")).f1["words"] == 1
