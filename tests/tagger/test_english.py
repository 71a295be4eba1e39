"""The bundled taggers, on text as people write it."""

import shutil
from pathlib import Path

import pytest

from perceptext import ModelFileError, Tagger
from perceptext.integrations.nltk import pos_tag
from perceptext.models import bundled_path
from perceptext.tagger import lexicon
from perceptext.text.rules import TextRules
from perceptext.text.spelling import Spelling

COMMANDS = ["List every open ticket.", "Sort the list.", "Plot the results.", "Water the plants."]
COMMANDS += ["Phone the dentist.", "shut the gate", "TURN OFF THE LIGHTS"]
COOKING = "Chop Dice Slice Peel Fry Brown Grate Mince Roast Grill Add Stir Cook Drain Saute Boil"
COOKING += " Halve Quarter Season Soften"


def tags(tagger, text):
    return [token.tag for sentence in tagger.tag_text(text) for token in sentence]


@pytest.mark.parametrize("text", COMMANDS)
def test_a_command_opens_with_a_verb(english, penn, text):
    assert (tags(english, text)[0], tags(penn, text)[0]) == ("VERB", "VB")


def test_most_cooking_verbs_are_verbs_even_before_a_bare_noun(english):
    assert sum(tags(english, f"{verb} onions.")[0] == "VERB" for verb in COOKING.split()) >= 16


@pytest.mark.parametrize(
    "text", ["Water is scarce.", "Phone bills are rising.", "Plot holes ruin films.", "Dogs bark."]
)
def test_a_noun_that_opens_a_statement_stays_one(english, text):
    assert tags(english, text)[0] == "NOUN"


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("Senate Passes Budget Bill", 1),
        ("Storm Hits Coast as Thousands Flee", 1),
        ("Scientists Discover New Species in Brazil", 1),
        ("Oil Prices Fall After Talks", 2),
    ],
)
def test_a_headline_has_its_verb(english, text, verb):
    assert tags(english, text)[verb] == "VERB"


def test_chat_is_tagged(english):
    assert tags(english, "i think u r right") == ["PRON", "VERB", "PRON", "AUX", "ADJ"]


@pytest.mark.parametrize("word", ["well-lit", "long-term", "hand-made", "state-of-the-art"])
def test_a_compound_that_nltk_leaves_whole_is_an_adjective_before_a_noun(word):
    assert pos_tag(["It", "is", "a", word, "room", "."])[3] == (word, "JJ")


def test_markup_and_the_shell_do_not_upset_their_neighbours(english):
    found = tags(english, "Run it with --dry-run in /tmp/logs &amp; wait<br />for me")

    assert " ".join(found) == "VERB PRON ADP NOUN ADP NOUN CCONJ VERB SYM ADP PRON"


@pytest.mark.parametrize("gap", ["-\n", "-\r\n", "-\n   ", "\xad\n"])
def test_a_word_hyphenated_over_a_line_end_is_tagged_as_on_one_line(penn, gap):
    [whole] = penn.tag_text("The experiments failed.", confidence=True)
    [broken] = penn.tag_text(f"The experi{gap}ments failed.", confidence=True)

    assert [(t.tag, t.confidence) for t in broken] == [(t.tag, t.confidence) for t in whole]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("the zorb fell", "is in a sentence of one letter case"),
        ("The Zorb Fell", "has a capital among many capitals"),
        ("The Zorb really fell", "has a capital"),
    ],
)
def test_reasons_say_how_the_sentence_uses_capitals(english, text, phrase):
    assert any(phrase in reason.feature for reason in english.explain(text, 1).reasons)


def test_a_hyphen_in_the_unread_middle_of_a_long_word_takes_no_letter_away(english):
    ending = "\n" + "a" * 31
    unread, plain = english.tag_sents([["\u200b" * 40 + "-" + ending], ["a" * 31]], confidence=True)

    assert unread[0][0].endswith(ending) and unread[0][1] in english.tags
    assert Spelling().keys(unread[0][0]) == Spelling().keys(plain[0][0])


def test_no_reason_is_given_twice(entities):
    for explanation in entities.explain("We saw New York"):
        reasons = [reason.feature for reason in explanation.reasons]

        assert len(set(reasons)) == len(reasons)


def test_the_taggers_share_their_word_lists_and_fit_in_20_mb(english, penn, entities):
    names = ("english", "english-penn", "english-entities", lexicon.SHARED_LISTS)
    lists = [tagger._state.lexicon.clusters for tagger in (english, penn, entities)]

    assert lists[0] is lists[1] is lists[2]
    assert sum(Path(bundled_path(name)).stat().st_size for name in names) <= 20e6


def test_a_saved_tagger_outlives_the_bundled_lists_and_a_bare_copy_says_that_it_cannot(
    english, tmp_path, monkeypatch
):
    english.save(tmp_path / "saved")
    shutil.copy(bundled_path("english"), tmp_path / "copied")
    monkeypatch.setattr(lexicon, "_shared_lists", lambda: (0, lexicon.Lexicon()))
    text = "Quokkas browse nocturnally."

    assert Tagger.load(tmp_path / "saved").tag_text(text, True) == english.tag_text(text, True)
    with pytest.raises(ModelFileError, match="another release's bundled model"):
        Tagger.load(tmp_path / "copied")


def test_only_the_second_edition_joins_a_word_over_a_line_end():
    first, current = Spelling(TextRules.first("english")), Spelling(TextRules.current("english"))

    assert current.keys("experi-\nments") == current.keys("experiments")
    assert first.keys("experi-\nments") != first.keys("experiments")
