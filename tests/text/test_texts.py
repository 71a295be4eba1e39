from array import array
from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st

from perceptext.text.texts import Texts


def held(texts):
    codes, bounds = memoryview(texts.codes), texts.bounds
    return ["".join(map(chr, codes[bounds[at] : bounds[at + 1]])) for at in range(texts.count)]


def from_utf8(parts):
    texts = Texts()
    texts.add_utf8(b"".join(parts), array("q", [0, *accumulate(map(len, parts))]))
    return held(texts)


@given(st.lists(st.text()))
def test_strings_and_their_utf8_give_the_same_code_points(strings):
    texts = Texts()
    for string in strings:
        texts.add(string)

    assert held(texts) == from_utf8([string.encode() for string in strings]) == strings


def test_broken_utf8_becomes_replacement_characters():
    assert from_utf8([b"a\xe2\x82", b"\x80b"]) == ["a\ufffd", "\ufffdb"]
