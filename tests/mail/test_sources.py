import gzip
import mailbox

import pytest

from perceptext import PerceptextError
from perceptext.mail import mbox
from perceptext.mail.sources import read_messages

ENVELOPE = b"From ann@example.org Thu Jan  1 00:00:00 2026\n"
FIRST = b"Subject: one\n\nHello.\n\nFrom here on, at 10:30 in May,\nNote: all is body.\n"
SECOND = b"Subject: two\n\nBye.\n"


def contents(path, notify=None):
    return [raw for _, raw in read_messages(path, notify)]


def split(data):
    """Split an mbox, making sure that it does not matter how the stream is cut."""
    whole = list(mbox.split(iter([data]), "box"))
    assert list(mbox.split((data[at : at + 3] for at in range(0, len(data), 3)), "box")) == whole
    return whole


@pytest.mark.parametrize(
    "envelope",
    [
        ENVELOPE,
        b"From - Thu Jan 01 00:00:00 2026\n",
        b"From 1790000000000@xxx Thu Jan 01 00:00:00 +0000 2026\n",
        b"From ann@example.org\n",
        b"From MAILER-DAEMON\n",
        b"From \n",
    ],
)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_unquoted_from_line_in_a_body_does_not_split_it(envelope, line_end):
    data = (envelope + FIRST + b"\n" + envelope + SECOND + b"\n").replace(b"\n", line_end)

    assert split(data) == [raw.replace(b"\n", line_end) for raw in (FIRST, SECOND)]


def test_mboxrd_quoting_is_undone():
    assert split(ENVELOPE + b"A: 1\n\n>From a\n>>From b\n") == [b"A: 1\n\nFrom a\n>From b\n"]


@pytest.mark.parametrize("after", [b"", b"\n" + ENVELOPE + SECOND])
def test_content_length_spans_an_envelope_in_a_body(after):
    body = b"See this:\n\n" + ENVELOPE + SECOND
    first = b"Content-Length: %d\n\n" % len(body) + body

    assert split(ENVELOPE + first + after) == ([first, SECOND] if after else [first])


@pytest.mark.parametrize("length", [0, 20, 999_999, 999_999_999])
def test_a_wrong_content_length_is_ignored(length):
    first = b"Content-Length: %d\n\ntext\n" % length

    assert split(ENVELOPE + first + b"\n" + ENVELOPE + SECOND) == [first, SECOND]


@pytest.mark.parametrize(
    "save",
    [
        bytes,
        gzip.compress,
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\n\n" + data,
        lambda data: data.decode().encode("utf-8-sig"),
        lambda data: data.decode().encode("utf-16"),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, save):
    (tmp_path / "box").write_bytes(save(ENVELOPE + FIRST + b"\n" + ENVELOPE + SECOND))
    (tmp_path / "one").write_bytes(save(FIRST))

    assert contents(tmp_path / "box") == [FIRST, SECOND]
    assert contents(tmp_path / "one") == [FIRST]


@pytest.mark.parametrize("start", [b"", ENVELOPE])
def test_a_file_that_expands_to_a_huge_message_is_refused(tmp_path, monkeypatch, start):
    monkeypatch.setattr(mbox, "LARGEST_MESSAGE", 1 << 20)
    (tmp_path / "bomb").write_bytes(gzip.compress(start + SECOND + b"x" * (2 << 20)))

    with pytest.raises(PerceptextError, match="bomb holds a message over the limit of 1 MiB"):
        contents(tmp_path / "bomb")


@pytest.fixture
def maildir(tmp_path):
    box = mailbox.Maildir(tmp_path / "box")
    box.add_folder("Junk").add(b"Subject: junk\n")
    for name in ("new/a", "new/b", "new/c", "cur/d!2,S", "tmp/e", "dovecot-uidlist"):
        (tmp_path / "box" / name).write_bytes(b"Subject: %b\n" % name[4:5].encode())
    return tmp_path / "box"


def test_a_maildir_gives_new_and_cur_but_not_its_other_folders(maildir):
    assert contents(maildir) == [b"Subject: %c\n" % letter for letter in b"abcd"]


def test_maildir_files_may_vanish_or_move_while_it_is_read(maildir):
    seen = []
    moves = {"a": [("new/a", "cur/a!2,"), ("new/b", "tmp/b"), ("new/c", "cur/c!2,")]}
    moves["c"] = [("cur/d!2,S", "cur/d!2,RS")]
    for _, raw in read_messages(maildir):
        seen.append(raw.split()[1].decode())
        for old, new in moves.get(seen[-1], []):
            (maildir / old).rename(maildir / new)

    assert seen == ["a", "c", "d"]


def test_a_maildir_name_is_not_a_message_s_identity(maildir, teach, tmp_path):
    teach(tmp_path / "store", [(raw, "ham") for raw in contents(maildir)])
    (maildir / "new/a").rename(maildir / "new/z")
    (maildir / "new/b").write_bytes(SECOND)

    known = teach(tmp_path / "store", [(raw, "ham") for raw in contents(maildir)])

    assert known == [None, "ham", "ham", "ham"]


def test_a_folder_gives_its_mail_and_names_what_it_skips(tmp_path):
    (tmp_path / "Junk").mkdir()
    files = {"1.eml": FIRST, "2.mbox": ENVELOPE + SECOND, "a.png": b"\x89PNG", "Junk/3.eml": FIRST}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    notes = []

    assert contents(tmp_path, notes.append) == [FIRST, SECOND]
    assert ["a.png" in notes[0], "Junk" in notes[1]] == [True, True]


def test_a_folder_of_folders_is_refused_with_a_hint(tmp_path):
    (tmp_path / "Inbox").mkdir()

    with pytest.raises(PerceptextError, match=r"such as .*Inbox"):
        contents(tmp_path)
