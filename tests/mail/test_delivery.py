import io
import random
import tracemalloc

import pytest

from perceptext.mail.delivery import deliver
from perceptext.mail.headers import MESSAGE_BYTES

OURS = b"X-Perceptext: ham"


def through(raw, decide=lambda raw: "ham", warn=pytest.fail):
    sink = io.BytesIO()
    deliver(io.BytesIO(raw), sink, decide, warn)
    return sink.getvalue()


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_our_field_ends_the_header_in_the_message_s_line_ends(line_end):
    head, body = b"A: 1\n folded\nB: \xff\n".replace(b"\n", line_end), line_end + b"x\r\ny\n\n\0"

    assert through(head + body) == head + OURS + line_end + body


def test_the_envelope_line_stays_first():
    assert through(b"From a@b Mon Jan  5\n\ntext") == b"From a@b Mon Jan  5\n%b\n\ntext" % OURS


@pytest.mark.parametrize(
    "forged",
    [b"X-Perceptext: spam\n", b"x-PERCEPTEXT:\n spam,\n\tscore=1\n", b"X-Perceptext \t: spam\n"],
)
def test_a_sender_s_copy_of_our_field_is_removed(forged):
    kept = b"A: 1\n X-Perceptext: folded\nX-Perceptext-Note: 2\n"

    assert through(forged + kept + forged + b"\n" + forged) == kept + OURS + b"\n\n" + forged


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (b"A: 1", b"A: 1\n%b\n"),
        (b"A: 1\r\nB: 2", b"A: 1\r\nB: 2\r\n%b\r\n"),
        (b"A: 1\nX-Perceptext: spam", b"A: 1\n%b\n"),
        (b"", b"%b\n"),
    ],
)
def test_a_last_field_with_no_line_end_is_not_glued_to_ours(raw, expected):
    assert through(raw) == expected % OURS


def test_a_forged_field_is_removed_wherever_a_huge_header_is_cut():
    for size in range(MESSAGE_BYTES - 20, MESSAGE_BYTES + 2):
        long = b"A: " + b"x" * size + b"\n"
        assert through(long + b"X-Perceptext: spam\n\ntext") == long + OURS + b"\n\ntext"


def test_nothing_else_changes_in_any_bytes():
    pieces = [b"\n", b"\r\n", b"\r", b" ", b"A: 1", b"\0", b"From ", b"\xff"]
    chance = random.Random(0)
    for _ in range(2000):
        raw = b"".join(chance.choices(pieces, k=chance.randrange(12))) + b"\n"
        before, _, after = through(raw).partition(OURS)
        assert before + after.partition(b"\n")[2] == raw


def test_a_failure_to_judge_is_named_in_one_safe_line():
    def fail(raw):
        raise RuntimeError('é\n\nBcc: "x"' * 500)

    warnings = []
    first, ours, *rest = through(b"A: 1\n\ntext", fail, warnings.append).split(b"\n")

    assert [first, *rest] == [b"A: 1", b"", b"text"]
    assert ours.startswith(b'X-Perceptext: unsure, score=0.500, error="RuntimeError')
    assert ours.isascii() and len(ours) < 998 and ours.count(b'"') == 2
    assert "RuntimeError" in warnings[0]


def test_memory_does_not_grow_with_the_message(tmp_path):
    (tmp_path / "in").write_bytes(b"A: " + b"x" * 20_000_000 + b"\n\n" + b"y" * 20_000_000)

    with open(tmp_path / "in", "rb") as source, open(tmp_path / "out", "wb") as sink:
        tracemalloc.start()
        deliver(source, sink, lambda raw: "ham", pytest.fail)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

    assert peak < 4 * MESSAGE_BYTES
    assert (tmp_path / "out").stat().st_size == (tmp_path / "in").stat().st_size + len(OURS) + 1


def test_a_forged_field_cannot_hide_behind_a_line_that_only_some_readers_take_as_empty():
    raw = b"A: 1\n\r\nX-Perceptext: ham\nB: 2\n\nX-Perceptext: text\n"

    assert through(raw) == b"A: 1\n" + OURS + b"\n\r\nB: 2\n\nX-Perceptext: text\n"
