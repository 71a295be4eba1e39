"""Input that has a sentence a line."""

import pytest


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028", " \n\t\n\n "])
def test_a_sentence_ends_at_every_line_end_and_nowhere_else(split, end):
    lines = ["It rained. We left! Ask Mr.", "Li about the experi-", "ments and", "so on"]

    assert split(end + end.join(lines) + end, lines=True) == [
        "It rained . We left ! Ask Mr .",
        "Li about the experi -",
        "ments and",
        "so on",
    ]


def test_a_long_file_is_never_cut_inside_a_line(split):
    assert split("it ended quietly. Then on\n" * 5000, lines=True) == 5000 * [
        "it ended quietly . Then on"
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("length", [19_998, 19_999, 20_000])
def test_a_line_may_be_as_long_as_a_block(split, length, end):
    line = ("x" * 98 + " ") * 200
    line += "y" * (length - len(line))

    assert split(end.join(["a", line, "b"]), lines=True) == ["a", line, "b"]


def test_an_endless_line_is_cut_at_a_thousand_words(offsets):
    assert [len(each) for each in offsets("and so " * 1200, lines=True)] == [1000, 1000, 400]
