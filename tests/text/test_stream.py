import itertools
from random import Random

import pytest

from perceptext.text.blocks import pieces

WORDS = [
    "the",
    "Mr.",
    "cat",
    "sat.",
    "It",
    "U.S.",
    "don't",
    "a.b@c.org",
    "(",
    ")",
    "?",
    "Then",
    "quietly.",
    "3.5",
    "e\u0301te\u0301",
]


def random_text(random, gaps):
    return "".join(random.choice(WORDS) + random.choice(gaps) for _ in range(9000))


@pytest.mark.parametrize(
    "gaps",
    [[" "], [""], [" "] * 9 + ["\r\n"], [" "] * 60 + ["\n", "\r\n\r\n", "\n \n\n", "\r\r"]],
)
@pytest.mark.parametrize(("size", "longest_chunk"), [(1, 9), (500, 3000), (30_000, 100_000)])
@pytest.mark.parametrize("lines", [False, True])
def test_pieces_split_exactly_as_the_whole_does(offsets, gaps, size, longest_chunk, lines):
    random = Random(size)
    text, chunks, start = random_text(random, gaps), [], 0
    while start < len(text):
        chunks.append(text[start : (start := start + random.randint(0, longest_chunk))])

    found, start = [], 0
    parts = list(pieces(chunks, True, size, lines))
    for piece in parts:
        sentences = offsets(piece, lines=lines)
        found += [[(start + a, start + b) for a, b in sentence] for sentence in sentences]
        start += len(piece)

    assert len(parts) > 1
    assert "".join(parts) == text
    assert found == offsets(text, lines=lines)


@pytest.mark.parametrize("chunk", ["x" * 999, " " * 999, "word " * 200, "line\n" * 200])
def test_an_endless_stream_comes_out_in_bounded_pieces(chunk):
    first = itertools.islice(pieces(itertools.repeat(chunk), True, 30_000), 5)

    assert all(0 < len(piece) < 60_000 for piece in first)


def test_a_stall_releases_the_finished_lines():
    chunks = ["One line.\nTwo", None, None, " more\n", None, "End"]

    assert list(pieces(chunks, True)) == [
        *["One line.\n", None, None],
        *["Two more\n", None],
        "End",
    ]


def test_no_text_gives_no_piece():
    assert list(pieces(["", ""], True)) == []
