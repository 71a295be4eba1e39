import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from perceptext.integrations.nltk import PerceptronTagger, pos_tag

nltk = pytest.importorskip("nltk")

LESSONS = [[("The", "DT"), ("zork", "GAME"), ("ended", "VBD")]] * 3
VERB, NOUN = ["We", "will", "record", "it"], ["Play", "the", "record", "."]


@pytest.fixture
def chain():
    numbers = nltk.RegexpTagger([(r"\d+$", "DIGITS")], backoff=PerceptronTagger())
    return nltk.BigramTagger(LESSONS, backoff=nltk.UnigramTagger(LESSONS, backoff=numbers))


def test_it_tags_what_the_taggers_before_it_leave(chain):
    words = ["The", "zork", "went", "to", "7", "cities"]
    expected = list(zip(words, ["DT", "GAME", "VBD", "TO", "DIGITS", "NNS"], strict=True))

    assert chain.tag(words) == expected


def test_a_chain_that_has_been_used_pickles():
    bigrams = nltk.BigramTagger(LESSONS, backoff=PerceptronTagger())
    expected = bigrams.tag(["The", "zork", *VERB])

    assert pickle.loads(pickle.dumps(bigrams)).tag(["The", "zork", *VERB]) == expected


def test_a_tagger_learns_only_what_its_backoff_gets_wrong():
    ours = PerceptronTagger()
    unigrams = nltk.UnigramTagger(LESSONS, backoff=ours)

    assert (unigrams.size(), unigrams.backoff, ours.backoff) == (1, ours, None)


def test_one_list_may_be_filled_again(chain):
    words, history = list(VERB), [None, None]

    assert chain.tag_one(words, 2, history) == "VB"
    words[:] = NOUN
    assert chain.tag_one(words, 2, history) == "NN"


def test_taggers_do_not_share_answers_nor_keep_them_after_training():
    ours = PerceptronTagger(load=False)
    ours.train([[("zork", "GAME")], [("bed", "PLACE")]])
    assert ours.tag_one(["zork"], 0, []) == "GAME" != PerceptronTagger().tag_one(["zork"], 0, [])
    assert ours.tag_one(["zork"], -1, []) == "GAME"

    ours.train([[("zork", "PLACE")], [("chess", "GAME")]] * 50)

    assert ours.tag_one(["zork"], 0, []) == "PLACE"


def test_a_long_list_is_tagged_as_a_whole_in_linear_work():
    class Counted(list):
        reads = 0

        def __getitem__(self, place):
            found = super().__getitem__(place)
            self.reads += len(found) if isinstance(place, slice) else 1
            return found

    class Counting(PerceptronTagger):
        words = 0

        def tag(self, tokens):
            self.words += len(tokens)
            return super().tag(tokens)

    words, ours = Counted([*VERB, ".", *NOUN, "!", "Yes"] * 500), Counting()

    assert nltk.RegexpTagger([], backoff=ours).tag(words) == pos_tag(list(words))
    assert ours.words < 2 * len(words) and words.reads < 200 * len(words)


def test_threads_can_share_a_chain(chain):
    sentences = [VERB * 20, NOUN * 20, NOUN + VERB] * 100

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(chain.tag, sentences)) == list(map(pos_tag, sentences))
