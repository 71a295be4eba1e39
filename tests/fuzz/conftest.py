"""Seeded fuzzing. PERCEPTEXT_FUZZ_SECONDS makes each test go on for that long.

`.ci/fuzz` runs it on a build with bounds checks, where a stray index is an IndexError. A kernel
without the GIL can only report that as unraisable, so that fails a test too.
"""

import os
import random
import time
from itertools import count

import pytest

PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#',-./01:;<=>@[\\]_{|}\xff"),
    *map(str.encode, ["²", "\ufeff", "😀", "\u2028", "’", "\u0301", "語", "9" * 5000]),
    *(b"text", b"label", b"sep=", b"__label__", b"NaN", b"\nFrom ", b"=?", b"--b", b"://", b"n't"),
]


@pytest.fixture
def rounds():
    """Yield a differently seeded generator for each round, at least `least` times."""

    def each(least):
        end = time.monotonic() + float(os.environ.get("PERCEPTEXT_FUZZ_SECONDS", 0))
        for seed in count():
            if seed >= least and time.monotonic() > end:
                return
            yield random.Random(seed)

    return each


@pytest.fixture
def mutated():
    def mutate(data, choose):
        data = bytearray(data)
        for _ in range(choose.choice([1, 1, 2, 4, 12])):
            at = choose.randrange(len(data) + 1)
            piece = choose.choice([*PIECES, b"", choose.randbytes(1), data[at : at + 20] * 3])
            data[at : at + choose.choice([0, 1, len(piece), 8])] = piece
        return bytes(data[: choose.randrange(len(data) + 1)] if choose.random() < 0.1 else data)

    return mutate


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "data").write_bytes(data)
        return tmp_path / "data"

    return save
