import inspect
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

import pytest

from perceptext import PerceptextError, Tagger
from perceptext.integrations import nltk as ours
from perceptext.integrations.nltk import (
    PerceptronTagger,
    pos_tag,
    pos_tag_sents,
    sent_tokenize,
    word_tokenize,
)

PENN_TAGS = """# $ '' ( ) , . : `` CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP
PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB"""
PENN = set(PENN_TAGS.split())
LESSONS = [[("zork", "GAME"), ("to", "HYPH"), ("bed", "PLACE")]] * 20


def tags(text, **options):
    return " ".join(tag for _, tag in pos_tag(word_tokenize(text), **options))


@pytest.mark.parametrize(
    "name",
    [
        *["pos_tag", "pos_tag_sents", "word_tokenize", "sent_tokenize", "PerceptronTagger"],
        *["ne_chunk", "ne_chunk_sents"],
        *[f"PerceptronTagger.{method}" for method in ("tag", "tag_sents", "train", "accuracy")],
    ],
)
def test_signatures_are_those_of_nltk(name):
    def parameters(module):
        signature = inspect.signature(attrgetter(name)(module))
        return [(each.name, each.default) for each in signature.parameters.values()]

    assert parameters(ours) == parameters(pytest.importorskip("nltk", "3.10"))


def test_nltk_itself_is_not_needed():
    program = (
        "import sys; sys.modules['nltk'] = sys.modules['numpy'] = None\n"
        "from perceptext.integrations.nltk import *\n"
        "print(pos_tag(word_tokenize(sent_tokenize('The dog barks. It is late.')[0]))[0])"
    )

    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"('The', 'DT')"


def test_tags_follow_the_conventions_of_nltk():
    text = 'She went to Rome (a well-known city) -- "to rest"...'

    assert tags(text) == "PRP VBD TO NNP ( DT JJ NN ) : `` TO VB '' :"


def test_only_the_45_tags_come_out():
    words = [
        "see",
        "http://x.org",
        "or",
        "a@b.com",
        ":-)",
        "***",
        "non",
        "-",
        "stop",
        "<",
        "x",
        ">",
        "-",
        "to",
        "day",
    ]

    assert PerceptronTagger().classes == PENN
    assert {tag for _, tag in Tagger.english("penn").tag(words)} - PENN
    assert {tag for _, tag in pos_tag(words)} <= PENN


def test_universal_means_the_twelve_older_tags():
    text = "John will not go to Rome and his two big dogs."

    assert tags(text, tagset="universal") == "NOUN VERB ADV VERB PRT NOUN CONJ PRON NUM ADJ NOUN ."


def test_curly_forms_are_tagged_as_straight_ones_and_returned_as_typed():
    assert word_tokenize("“I don’t”") == ["“", "I", "do", "n’t", "”"]
    assert tags("“I don’t know—it’s John’s.”") == tags("\"I don't know--it's John's.\"")


def test_speech_front_ends_can_tell_a_verb_from_a_noun():
    tagged = pos_tag(["i", "don't", "want", "to", "record", "a", "new", "record"])

    assert [tag for word, tag in tagged if word == "record"] == ["VB", "NN"]


def test_every_way_of_tagging_agrees():
    sentences = [["Go", "to", "bed", "(", "now", ")"], [], [""]]
    expected = [pos_tag(words) for words in sentences]
    tagger = pickle.loads(pickle.dumps(PerceptronTagger()))

    assert pos_tag_sents(iter(sentences)) == tagger.tag_sents(sentences) == expected
    scored = tagger.tag(sentences[0], return_conf=True)
    assert [(word, tag) for word, tag, _ in scored] == expected[0]
    assert all(0 <= confidence <= 1 for *_, confidence in scored)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: pos_tag("a sentence"), TypeError),
        (lambda: pos_tag_sents(["a sentence"]), TypeError),
        (lambda: word_tokenize(b"bytes"), TypeError),
        (lambda: sent_tokenize(None), TypeError),
        (lambda: pos_tag(["да"], lang="rus"), NotImplementedError),
        (lambda: pos_tag(["a"], tagset="brown"), PerceptextError),
        (lambda: PerceptronTagger(load=False).tag(["a"]), PerceptextError),
        (lambda: PerceptronTagger().accuracy([]), PerceptextError),
    ],
)
def test_bad_arguments_are_refused(call, error):
    with pytest.raises(error):
        call()


def test_a_tagger_trained_from_nothing_gives_its_own_tags_after_saving(tmp_path):
    PerceptronTagger().train(LESSONS, tmp_path)
    PerceptronTagger(load=False).train(LESSONS, save_loc=tmp_path, nr_iter=3)

    tagger = PerceptronTagger(loc=tmp_path)

    assert tagger.classes == {"GAME", "HYPH", "PLACE"}
    assert tagger.accuracy(LESSONS) == 1
    assert tagger.accuracy([[("zork", "GAME"), ("to", "TO")]]) == 0.5


def test_training_the_bundled_tagger_keeps_its_conventions_and_leaves_pos_tag_alone(tmp_path):
    before = pos_tag(["zork", "to", "bed"])

    PerceptronTagger().train(LESSONS, tmp_path / "new")

    tagged = PerceptronTagger(loc=tmp_path / "new").tag(["zork", "to", "bed"])
    assert tagged[:2] == [("zork", "GAME"), ("to", "TO")]
    assert pos_tag(["zork", "to", "bed"]) == before


def test_sentences_come_back_as_typed():
    assert sent_tokenize("  Dr. Li  left.\nShe's back! ") == ["Dr. Li  left.", "She's back!"]


def test_other_languages_get_generic_sentences():
    words = word_tokenize("O Sr. Silva chegou cedo. Ninguém o viu.", "portuguese")

    assert words == ["O", "Sr.", "Silva", "chegou", "cedo", ".", "Ninguém", "o", "viu", "."]


def test_threads_can_split_at_once():
    texts = [f"This is text {number} of many. " * number for number in range(1, 200)]

    with ThreadPoolExecutor(4) as pool:
        assert [len(found) for found in pool.map(sent_tokenize, texts)] == list(range(1, 200))
