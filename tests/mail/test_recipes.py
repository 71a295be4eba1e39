"""Run the recipes of docs/mail.md, as they are printed there, with the real programs."""

import imaplib
import os
import re
import shlex
import shutil
import smtplib
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import fast_mail_parser
import pytest

import perceptext
from perceptext import MailFilter

PAGE = (Path(__file__).parents[2] / "docs/mail.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^`([~/]\S+)`:\n\n```\w+\n(.*?)^```", PAGE, re.M | re.S))
STORE = (
    "Library/Application Support/perceptext"
    if sys.platform == "darwin"
    else ".local/share/perceptext"
)
ENVELOPE = b"From someone@example.org  Thu Jan  1 00:00:00 2026\n"
SERVER = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap lmtp
listen = 127.0.0.1
ssl = no
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = password=secret
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/home
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {imap}
  }}
}}
service lmtp {{
  inet_listener lmtp {{
    port = {lmtp}
  }}
}}
!include {root}/etc/dovecot/conf.d/*.conf
"""


def program(name):
    path = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    return path or pytest.skip(f"{name} is not installed")


def put(path, text, mode=0o755):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def install(path, python=None):
    python = python or shlex.quote(sys.executable)
    put(path, f'#!/bin/sh\nexec {python} -m perceptext "$@"\n')


def delivered(folder):
    return [path.read_bytes() for path in folder.glob("new/*")]


@pytest.fixture(params=["procmail", "maildrop"])
def agent(request, tmp_path, teach, lessons):
    """Return a function that delivers a message to a Maildir in `tmp_path`."""
    rules = tmp_path / "rules"
    if request.param == "procmail":
        words = [program("procmail"), "-m", f"HOME={tmp_path}", f"MAILDIR={tmp_path}", rules]
        put(rules, RECIPES["~/.procmailrc"], 0o600)
    else:
        words = [program("maildrop"), rules]
        put(rules, f'HOME="{tmp_path}"\n' + RECIPES["~/.mailfilter"], 0o600)
    for folder in ("new", "cur", "tmp", ".Junk/new", ".Junk/cur", ".Junk/tmp"):
        (tmp_path / "Maildir" / folder).mkdir(parents=True)
    install(tmp_path / ".local/bin/perceptext")
    teach(tmp_path / STORE, lessons)
    return lambda raw: subprocess.run(words, input=raw, env={}, cwd=tmp_path).returncode


def test_a_delivery_agent_files_spam_in_junk(agent, tmp_path, message):
    forged = b"x-perceptext: spam, score=1.000\n" + message("ham", 99) + b"more text\n" * 20_000

    assert agent(ENVELOPE + message("spam", 99)) == agent(ENVELOPE + forged) == 0

    [spam], [ham] = delivered(tmp_path / "Maildir/.Junk"), delivered(tmp_path / "Maildir")
    assert message("spam", 99) in re.sub(rb"X-Perceptext: spam, .*\n", b"", spam)
    assert forged.partition(b"\n")[2] in re.sub(rb"X-Perceptext: ham, .*\n", b"", ham)


def test_a_delivery_agent_delivers_despite_a_damaged_store(agent, tmp_path, message):
    (tmp_path / STORE / "mail.sqlite3").write_bytes(b"rubbish" * 100)

    assert agent(message("spam", 99)) == 0
    assert b"X-Perceptext: unsure" in delivered(tmp_path / "Maildir")[0]


def test_a_delivery_agent_defers_when_the_filter_cannot_write(agent, tmp_path, message):
    launcher = tmp_path / ".local/bin/perceptext"
    put(launcher, launcher.read_text().replace('"$@"', '"$@" >&-'))

    assert agent(message("ham", 99)) == 75
    assert delivered(tmp_path / "Maildir") == []


def python_for_anyone(folder):
    """Copy what we run on: Dovecot drops root's rights, and root's Python may be private."""
    library = Path(sysconfig.get_path("stdlib"))
    copy = folder / "lib" / library.name
    unused = ("site-packages", "test", "config-*", "idlelib", "ensurepip", "*.opt-?.pyc")
    shutil.copytree(library, copy, ignore=shutil.ignore_patterns(*unused))
    for package in (perceptext, fast_mail_parser):
        shutil.copytree(package.__path__[0], copy / package.__name__)
    for shared in Path(sysconfig.get_config_var("LIBDIR")).glob("libpython*.so.*"):
        shutil.copy(shared, folder / "lib")
    shutil.copy(sys.executable, folder / "python")
    return f"env PYTHONHOME={folder} LD_LIBRARY_PATH={folder}/lib {folder}/python"


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


def set_up_dovecot(root, imap, lmtp):
    import grp
    import pwd

    user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    group = grp.getgrgid(user.pw_gid).gr_name
    for name, text in RECIPES.items():
        if name.startswith("/"):
            put(root / name[1:], re.sub("/etc/|/usr/local/", rf"{root}\g<0>", text))
    python = python_for_anyone(root / "python") if os.getuid() == 0 else None
    install(root / "usr/local/bin/perceptext", python)
    settings = SERVER.format(root=root, user=user.pw_name, group=group, imap=imap, lmtp=lmtp)
    put(root / "dovecot.conf", settings)
    scripts = root / "etc/dovecot/perceptext"
    subprocess.run([program("sievec"), "-c", root / "dovecot.conf", scripts], check=True)
    for path in [root, root / "home", *root.glob("home/**/*")]:
        os.chown(path, user.pw_uid, user.pw_gid)


def connect(port):
    for _ in range(100):
        try:
            return imaplib.IMAP4("127.0.0.1", port, timeout=30)
        except ConnectionRefusedError:
            time.sleep(0.1)
    pytest.fail("Dovecot did not start")


@pytest.fixture
def dovecot(teach, lessons):
    """Yield a function that delivers, an IMAP session, and the user's store."""
    binary = program("dovecot")
    if not subprocess.check_output([binary, "--version"]).startswith(b"2.3."):
        pytest.skip("the recipe is for Dovecot 2.3")

    def deliver(raw):
        with smtplib.LMTP("127.0.0.1", lmtp, local_hostname="localhost", timeout=30) as session:
            session.sendmail("someone@example.org", "me", raw.replace(b"\n", b"\r\n"))

    with tempfile.TemporaryDirectory() as name:  # Unlike tmp_path, open to another user.
        root, (imap, lmtp) = Path(name), free_ports()
        teach(root / "home" / STORE, lessons)
        set_up_dovecot(root, imap, lmtp)
        server = subprocess.Popen([binary, "-F", "-c", root / "dovecot.conf"])
        try:
            with connect(imap) as session:
                session.login("me", "secret")
                yield deliver, session, root / "home" / STORE
        finally:
            server.terminate()
            server.wait()
            print((root / "log").read_text())


def test_dovecot_filters_on_delivery_and_learns_from_moves(dovecot, message):
    deliver, session, store = dovecot

    def contents(folder):
        numbers = range(1, int(session.select(folder)[1][0]) + 1)
        return [session.fetch(str(number), "(BODY[])")[1][0][1] for number in numbers]

    def move_last(source, target):
        session.select(source)
        assert session.uid("MOVE", "*", target)[0] == "OK"
        with MailFilter(store) as mail:
            return mail.status()["ham"], mail.status()["spam"]

    deliver(message("spam", 99))
    deliver(b"X-Perceptext: spam, score=1.000\n" + message("ham", 99))

    [spam], [ham] = contents("Junk"), contents("INBOX")
    for raw, label in [(spam, "spam"), (ham, "ham")]:
        ours = rb"X-Perceptext: %b, score=[\d.]+\r\n" % label.encode()
        assert re.sub(ours, b"", raw).endswith(message(label, 99).replace(b"\n", b"\r\n"))
        assert raw.count(b"X-Perceptext") == 1
    assert move_last("INBOX", "Junk") == (20, 21)
    assert move_last("Junk", "INBOX") == (21, 20)
    session.create("Trash")
    assert move_last("Junk", "Trash") == (21, 20)
