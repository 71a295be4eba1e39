import gzip
import json
import os
import signal
import subprocess
import sys

import pytest

from perceptext import MailFilter

ENVELOPE = b"From someone@example.org Thu Jan  1 00:00:00 2026\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@pytest.fixture
def box(tmp_path, message):
    path = tmp_path / "box"
    path.write_bytes(b"".join(ENVELOPE + message(k, 99) + b"\n" for k in ("spam", "ham")))
    return path


def test_check_prints_a_line_for_each_message_as_the_library_judges_it(run, box, mail, message):
    status, out, _ = run("check", box)

    spam, ham = (mail.check(message(label, 99)).score for label in ("spam", "ham"))
    assert (status, out) == (0, f"spam\t{spam:.12f}\t{box}:1\nham\t{ham:.12f}\t{box}:2\n")


def test_learn_and_forget_say_what_they_did(run, box):
    assert run("learn", "--ham", box)[2].endswith("2 new, 0 corrected, 0 already known.\n")
    assert run("learn", box, "--spam", box)[2].endswith("0 new, 2 corrected, 2 already known.\n")
    assert json.loads(run("status", "--json")[1])["spam"] == 22
    assert run("forget", box) == (0, "", "Forgot 2; 0 had not been learned.\n")
    assert "20 ham, 20 spam" in run("status")[1]


def test_explain_shows_one_message_s_reasons(run, tmp_path, box, message):
    (tmp_path / "one.eml").write_bytes(message("spam", 99))

    out = run("explain", tmp_path / "one.eml")[1]

    assert out.startswith("Verdict: spam\n") and "deals.example.biz" in out
    assert "takes one message" in run("explain", box)[2]


def test_a_missing_or_foreign_file_is_named_and_nothing_is_learned(run, tmp_path, box):
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")

    for paths in ([box, tmp_path / "missing"], [tmp_path / "photo.png"]):
        status, out, err = run("learn", "--ham", *paths)
        assert (status, out) == (1, "") and paths[-1].name in err
    assert "20 ham" in run("status")[1]


@pytest.mark.parametrize("part", ["", "cur"])
@pytest.mark.parametrize(
    "data",
    [b"\x28\xb5\x2f\xfd\0\0", gzip.compress(b"Subject: cut short\n")[:-9], b"CRYPTED\3\7\2\0\0"],
    ids=["damaged zstandard", "damaged gzip", "encrypted"],
)
def test_an_unreadable_file_is_skipped_unless_it_is_all_there_is(run, tmp_path, part, data):
    folder = tmp_path / "folder"
    (folder / part).mkdir(parents=True)
    (folder / part / "1-bad").write_bytes(data)
    for action in (["learn", "--ham"], ["check"], ["forget"]):
        status, _, err = run(*action, folder)
        assert status == 1 and f"No file in {folder} could be read" in err

    (folder / part / "2-good").write_bytes(b"Subject: good\n")
    status, _, err = run("learn", "--ham", folder)

    assert status == 0 and "1-bad" in err
    assert err.endswith("1 new, 0 corrected, 0 already known. Skipped: 1 unreadable.\n")


@posix
@pytest.mark.parametrize("part", ["", "cur"])
def test_a_file_that_cannot_be_opened_is_skipped(run, tmp_path, part):
    folder = tmp_path / "folder" / part
    folder.mkdir(parents=True)
    (folder / "1-loop").symlink_to("1-loop")  # Permissions would not stop root.
    (folder / "2-good").write_bytes(b"Subject: good\n")

    err = run("learn", "--ham", tmp_path / "folder")[2]

    assert err.endswith("1 new, 0 corrected, 0 already known. Skipped: 1 unreadable.\n")


def test_an_empty_mailbox_is_noted_but_is_no_error(run, tmp_path):
    (tmp_path / "Junk/cur").mkdir(parents=True)

    assert run("check", tmp_path / "Junk") == (
        0,
        "",
        f"There are no messages in {tmp_path / 'Junk'}.\n",
    )


@pytest.mark.parametrize(
    "words", [["learn"], ["learn", "--ham", "--spam"], ["check", "--ham"], ["check", "--unread"]]
)
def test_wrong_usage_prints_nothing_like_a_verdict(run, capsys, words):
    with pytest.raises(SystemExit, match="2"):
        run(*words)
    assert capsys.readouterr().out == ""


def test_with_no_store_mail_is_unsure_and_only_learning_makes_one(command, tmp_path):
    result = command("filter", stdin=b"A: 1\n\nx")
    assert result.stdout == b"A: 1\nX-Perceptext: unsure, score=0.500\n\nx"
    assert b"unsure, because it has learned 0 ham" in command("status").stdout
    assert not (tmp_path / "home").exists()

    assert command("learn", "--ham", stdin=b"A: 1\n\nx").returncode == 0

    [file] = (tmp_path / "home").rglob("mail.sqlite3")
    assert MailFilter(file.parent).status()["ham"] == 1


def test_the_filter_passes_a_huge_message_whole(command, store, message):
    raw = message("spam", 99).replace(b"\n", b"\r\n") + b"cash \0\xff\r\n" * 500_000

    result = command("filter", f"--store={store}", stdin=raw)

    before, _, rest = result.stdout.partition(b"X-Perceptext: spam, score=")
    assert (result.returncode, before + rest[len("0.999\r\n") :]) == (0, raw)


@pytest.mark.parametrize(("option", "fault"), [("--store", b"is damaged"), ("--oops", b"option")])
def test_a_fault_is_named_and_the_message_still_passes(command, store, option, fault):
    (store / "mail.sqlite3").write_bytes(b"rubbish" * 100)

    result = command("filter", option, store, stdin=b"A: 1\n\nx")

    first, ours, *rest = result.stdout.split(b"\n")
    assert (result.returncode, first, rest) == (0, b"A: 1", [b"", b"x"])
    assert ours.startswith(b"X-Perceptext: unsure") and fault in ours and fault in result.stderr


@posix
def test_the_filter_exits_75_when_it_cannot_read_or_write(command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        assert command("filter", stdin=b"A: 1\n\nx", stdout=closed).returncode == 75
        assert command("filter", "--oops", stdin=b"A: 1\n\nx", stderr=closed).returncode == 0
    assert command("filter", preexec_fn=lambda: os.close(0)).returncode == 75


def test_the_filter_imports_nothing_heavy(store, message):
    script = "import sys, perceptext.cli.main as m; m.main(sys.argv[1:]); print(*sys.modules)"
    words = [sys.executable, "-c", script, "mail", "filter", "--store", store]

    output = subprocess.check_output(words, input=message("ham", 99)).decode()

    heavy = {"argparse", "email", "hashlib", "json", "logging", "perceptext.mail.replay"}
    assert "X-Perceptext: ham" in output
    if not sys.modules["perceptext.mail.features"].__file__.endswith(".py"):
        assert not heavy & set(output.split())


@posix
def test_ctrl_c_stops_learning_quietly_and_leaves_the_store_whole(store, scores, message):
    before = scores(store)
    words = [sys.executable, "-m", "perceptext", "mail", "learn", "--ham", "--store", store]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as learner:
        # This is more than a pipe holds, so the command is running when the write returns.
        learner.stdin.write(b"".join(ENVELOPE + message("ham", n) for n in range(100, 600)))
        learner.stdin.flush()
        learner.send_signal(signal.SIGINT)
        learner.stdin.close()

        assert (learner.wait(30), learner.stderr.read()) == (130, b"")
    assert scores(store) == before
