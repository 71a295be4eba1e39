import subprocess
import sys

import pytest

from perceptext.integrations.nltk import ne_chunk, ne_chunk_sents, pos_tag, word_tokenize

TAGGED = pos_tag(word_tokenize('"Bill Gates works for Microsoft in Seattle," she said.'))


@pytest.fixture
def nltk():
    return pytest.importorskip("nltk")


def names(tree):
    return [
        (each.label(), " ".join(word for word, _ in each.leaves())) for each in tree.subtrees()
    ][1:]


def test_entities_are_subtrees_with_the_labels_of_nltk(nltk):
    tree = ne_chunk(TAGGED)

    assert type(tree) is nltk.Tree and tree.label() == "S"
    assert names(tree) == [
        ("PERSON", "Bill Gates"),
        ("ORGANIZATION", "Microsoft"),
        ("GPE", "Seattle"),
    ]
    assert nltk.tree2conlltags(tree)[:2] == [("``", "``", "O"), ("Bill", "NNP", "B-PERSON")]


def test_the_leaves_are_those_that_were_given(nltk):
    given = [[word, None] for word, _ in TAGGED]

    assert list(map(id, ne_chunk(iter(given)).leaves())) == list(map(id, given))


def test_binary_has_one_label(nltk):
    assert [label for label, _ in names(ne_chunk(TAGGED, binary=True))] == ["NE"] * 3


def test_sentences_are_chunked_one_at_a_time(nltk):
    trees = ne_chunk_sents(iter([TAGGED, []]), binary=True)

    assert next(trees) == ne_chunk(TAGGED, binary=True)
    assert list(trees) == [nltk.Tree("S", [])]


@pytest.mark.parametrize("given", ["Bill Gates", ["Bill", "Gates"], [()], [(1, "CD")], None])
def test_words_without_tags_are_refused(nltk, given):
    with pytest.raises(TypeError, match="pos_tag"):
        ne_chunk(given)


def test_without_nltk_the_error_names_the_extra():
    program = (
        "import sys; sys.modules['nltk'] = None\n"
        "from perceptext.integrations.nltk import *\n"
        "try: ne_chunk(pos_tag(['London']))\n"
        "except ImportError as error: print(error)"
    )

    assert b'pip install ".[nltk]"' in subprocess.check_output([sys.executable, "-c", program])
