import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptext import PerceptextError, Tagger
from perceptext.tagger.results import Span

TAGS = {"a": "B-NP", "b": "I-NP", "c": "B-creative-work", "d": "I-creative-work", "o": "O"}


@pytest.fixture(scope="module")
def finder():
    return Tagger.train([list(TAGS.items())]).with_lexicon(TAGS)


def test_the_bundled_tagger_finds_people_firms_and_places(entities):
    assert entities.spans("Bill Gates works for Microsoft in Seattle.") == [
        Span("Bill Gates", "PER", 0, 10),
        Span("Microsoft", "ORG", 21, 30),
        Span("Seattle", "LOC", 34, 41),
    ]


@given(st.lists(st.lists(st.sampled_from(list(TAGS)), min_size=1)))
def test_spans_are_those_that_the_tags_mark(finder, sentences):
    text = "\n".join(map(" ".join, sentences))
    marked = []
    for tokens in finder.tag_text(text, lines=True):
        for _, tag, start, end in tokens:
            if tag[0] == "I":
                start = marked.pop().start
            if tag != "O":
                marked.append(Span(text[start:end], tag[2:], start, end))

    assert finder.spans(text, lines=True) == marked
    assert [span[:2] for words in sentences for span in finder.spans(iter(words))] == [
        span[:2] for span in marked
    ]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_long_text_has_the_spans_of_its_parts(entities, threads):
    part = "Cafe\u0301 owners in New York met Bill Gates.\n\n"
    once = entities.spans(part)

    assert [span.text for span in once] == ["New York", "Bill Gates"]
    assert entities.spans(part * 5000, threads) == [
        Span(text, label, start + at, end + at)
        for at in range(0, 5000 * len(part), len(part))
        for text, label, start, end in once
    ]


def test_a_tagger_without_bio_tags_names_one_that_has_them(english):
    with pytest.raises(PerceptextError, match="entities"):
        english.spans("London")


@pytest.mark.parametrize("copies", [1, 5000])
def test_with_lines_a_sentence_is_a_line_and_only_for_that_call(english, copies):
    text = "It rained. We left and\nwent home\n\n" * copies

    assert [len(each) for each in english.tag_text(text, lines=True)] == [6, 2] * copies
    assert [len(each) for each in english.tag_text(text)] == [3, 5] * copies


def test_a_list_of_lines_is_not_taken_for_words(entities):
    for call in (entities.spans, entities.explain):
        with pytest.raises(TypeError, match="Join the lines"):
            call(["One line", "Another"], lines=True)
