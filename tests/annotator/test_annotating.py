import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from perceptext import Annotator, DataError, Span, Tagger, Word
from perceptext.engine import modelfile
from perceptext.errors import InputTypeError
from perceptext.models import bundled_path

TEXT = "Bill Gates didn't buy the two old geese in New York. They were running away."


def test_english_has_every_layer(english):
    document = english.annotate(TEXT)

    assert " ".join(word.lemma for word in document.words) == (
        "Bill Gates do not buy the two old goose in New York . they be run away ."
    )
    assert document.words[8] == Word("geese", 34, 39, "goose", "NOUN", "NNS", "Number=Plur")
    assert document.entities == [Span("Bill Gates", "PER", 0, 10), Span("New York", "LOC", 43, 51)]
    assert [span.text for span in document.noun_phrases] == [
        "Bill Gates",
        "the two old geese",
        "New York",
        "They",
    ]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("She saw the saw.", "she see the saw ."),
        ("He left the leaves.", "he leave the leaf ."),
        ("They fled and swam home.", "they flee and swim home ."),
        ("Blorfing companies blorfed.", "blorf company blorf ."),
        ("THE CHILDREN ARE SLEEPING", "the child be sleep"),
        ("It’s the best opera.", "it be the good opera ."),
        ("We ran experi-\nments.", "we run experiment ."),
    ],
)
def test_english_lemmas(english, text, lemmas):
    assert " ".join(word.lemma for word in english.annotate(text).words) == lemmas


def test_english_tags_are_those_of_the_bundled_taggers(english):
    words = english.annotate(TEXT).words

    for tagset, layer in ("upos", "upos"), ("penn", "xpos"):
        tokens = itertools.chain(*Tagger.english(tagset).tag_text(TEXT))
        assert [(w.text, getattr(w, layer), w.start, w.end) for w in words] == list(tokens)


@pytest.mark.parametrize("layer", ["lemma", "upos", "xpos", "features"])
def test_a_layer_alone_is_as_it_is_among_all(english, layer):
    blank = dict.fromkeys({"lemma", "upos", "xpos", "features"} - {layer})
    alone = english.annotate(TEXT, [layer])

    assert alone.words == [word._replace(**blank) for word in english.annotate(TEXT).words]
    assert alone.entities == alone.noun_phrases == []


def test_a_layer_that_is_not_asked_for_is_not_even_loaded(monkeypatch):
    loaded, load = [], modelfile.load
    monkeypatch.setattr(
        modelfile, "load", lambda path, *kind: loaded.append(path) or load(path, *kind)
    )
    Annotator.english().annotate(TEXT, ["upos"])

    assert bundled_path("english") in loaded
    assert {bundled_path("english-penn"), bundled_path("english-entities")}.isdisjoint(loaded)


def test_many_texts_give_as_many_documents_on_any_threads(english):
    texts = [TEXT, "", " \n", (TEXT + "\n\n") * 2000, "\ud800 \0", *map(str, range(3000))]
    expected = list(map(english.annotate, texts))

    assert english.annotate_many(texts, threads=1) == expected
    assert english.annotate_many(iter(texts), threads=3) == expected
    assert texts[3][slice(*expected[3].entities[-1][2:])] == "New York"
    assert len(expected[3].sentences) == 4000


def test_a_stream_is_read_only_a_little_ahead(english):
    numbers = itertools.count()
    documents = english.stream((f"Page {number}" for number in numbers), ["upos"], threads=2)

    assert [next(documents).words[1].text for _ in range(3)] == ["0", "1", "2"]
    assert next(numbers) < 20_000


def test_answers_do_not_depend_on_what_came_before(annotator):
    text = "O zuzito faloulhe na casa verde."
    expected = annotator.annotate(text)
    annotator.annotate_many(f"O w{number:x}to k{number:x}ou." for number in range(80_000))

    assert annotator.annotate(text) == expected


def test_threads_share_one_annotator(english):
    texts = [f"{TEXT} Word{number}s came." for number in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(english.annotate, texts)) == english.annotate_many(texts)


def test_given_words_keep_their_places(english):
    [words, empty] = english.annotate_words([("Dogs", "", "ran"), []], ["lemma"])

    assert [word[:4] for word in words] == [
        ("Dogs", 0, 1, "dog"),
        ("", 1, 2, ""),
        ("ran", 2, 3, "run"),
    ]
    assert empty == []


def test_conllu_has_the_range_and_its_words(annotator):
    assert annotator.to_conllu("No livro 12 000.", ["lemma", "upos"]).split("\n") == [
        "# sent_id = 0",
        "# text = No livro 12 000.",
        "1-2\tNo" + "\t_" * 8,
        "1\tEm\tem\tADP" + "\t_" * 6,
        "2\to\to\tDET" + "\t_" * 6,
        "3\tlivro\tlivro\tNOUN" + "\t_" * 6,
        "4\t12 000\t12 000\tNUM" + "\t_" * 5 + "\tSpaceAfter=No",
        "5\t.\t.\tPUNCT" + "\t_" * 6,
        *("", ""),
    ]


def test_a_saved_english_annotator_needs_no_bundled_file(english, tmp_path, monkeypatch):
    english.save(tmp_path / "model")
    stored = modelfile.load(tmp_path / "model")
    monkeypatch.setattr(modelfile, "load", None)

    assert Annotator.from_file(stored).annotate(TEXT) == english.annotate(TEXT)


def test_the_wrong_input_is_named(english):
    with pytest.raises(InputTypeError, match="annotate_many"):
        english.annotate(["The dog"])
    with pytest.raises(InputTypeError, match="for one text, use annotate"):
        english.annotate_many("The dog")
    with pytest.raises(InputTypeError, match="Text 1 is the float nan"):
        english.annotate_many(["The dog", float("nan")])
    with pytest.raises(DataError, match="no layer 'stems'"):
        english.annotate("The dog", ["stems"])


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("The phone is smaller, lighter, faster.", ["The phone"]),
        ("It costs $20, and sales rose 5%.", ["It", "$20", "sales", "5%"]),
        (
            "She gave the dog's bowl of milk to Ann Lee.",
            ["She", "the dog's bowl", "milk", "Ann Lee"],
        ),
    ],
)
def test_noun_phrases(english, text, phrases):
    assert [span.text for span in english.annotate(text).noun_phrases] == phrases


def test_an_address_is_its_own_lemma(annotator):
    assert annotator.annotate("O gato https://a.pt/falou").words[2].lemma == "https://a.pt/falou"
