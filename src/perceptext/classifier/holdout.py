"""Choose the examples that training holds back, to score and calibrate itself on."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

_MOST_COPIES = 100


def holds_back(text: str, share: float) -> bool:
    """Choose texts by content alone, so that shards agree and copies fall on one side."""
    sample = text[:: len(text) // 512 + 1]
    return zlib.crc32(sample.encode(errors="replace")) < share * 2**32


def held_back(examples: Iterable[tuple[str, Any]], share: float) -> Iterator[tuple[str, Any]]:
    """Yield what is held back, but only so many copies of one example: there may be millions."""
    copies: dict[tuple[str, Any], int] = {}
    for example in examples:
        if holds_back(example[0], share):
            copies[example] = copies.get(example, 0) + 1
            if copies[example] <= _MOST_COPIES:
                yield example
