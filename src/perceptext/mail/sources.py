"""Find the messages in a file, an mbox, a Maildir or a folder of files."""

import codecs
import os
import re
from collections.abc import Iterator
from itertools import chain

from perceptext.engine.files import StrPath
from perceptext.errors import DataError
from perceptext.formats.encoding import Notify
from perceptext.formats.opening import read_blocks
from perceptext.mail import mbox

_MAIL_START = re.compile(rb"From |" + mbox.FIELD_START)
_OPENING_BYTES = 256


def read_messages(path: StrPath, notify: Notify | None = None) -> Iterator[tuple[str, bytes]]:
    """Yield the name and bytes of each message at `path`, which is "-" for standard input.

    Folders inside a folder are not read: in an Inbox, one of them may be Junk. `notify` is told
    of whatever is left out.
    """
    path, tell = os.fspath(path), notify or (lambda _: None)
    if path == "-" or not os.path.isdir(path):
        yield from _read_file(path)
    elif any(os.path.isdir(os.path.join(path, part)) for part in ("new", "cur")):
        yield from _read_maildir(path)
    else:
        yield from _read_folder(path, tell)


def looks_like_mail(raw: bytes) -> bool:
    """Say whether the bytes start with an envelope line or a header field."""
    return _MAIL_START.match(raw) is not None


def _read_file(path: str) -> Iterator[tuple[str, bytes]]:
    start, rest = _opened(path)
    if start.startswith(b"From "):
        for number, raw in enumerate(mbox.split(chain([start], rest), path), 1):
            yield f"{path}:{number}", raw
    elif start:
        yield path, mbox.whole(chain([start], rest), path)


def _opened(path: str) -> tuple[bytes, Iterator[bytes]]:
    """Return a file's first bytes and the rest, less what a text editor did when it saved them."""
    blocks: Iterator[bytes] = filter(None, read_blocks(path, stalls=False))
    start = b""
    while len(start) < _OPENING_BYTES and (block := next(blocks, None)):
        start += block
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        blocks = map(str.encode, codecs.iterdecode(chain([start], blocks), "utf-16", "replace"))
        start = next(blocks, b"")
    if b"\r" in start.rstrip() and b"\n" not in start:  # The line ends of old Macs.
        blocks = (block.replace(b"\r", b"\n") for block in chain([start], blocks))
        start = next(blocks)
    start = start.removeprefix(codecs.BOM_UTF8)
    return start.lstrip(b"\r\n") if looks_like_mail(start.lstrip(b"\r\n")) else start, blocks


def _read_folder(folder: str, notify: Notify) -> Iterator[tuple[str, bytes]]:
    inner, found = [], False
    for entry in _visible(folder):
        if not entry.is_file():
            inner.append(entry.path)
            continue
        for name, raw in _read_file(entry.path):
            if name != entry.path or looks_like_mail(raw) or name.lower().endswith(".eml"):
                found = True
                yield name, raw
            else:
                notify(f"Skipped {name}, which is not mail.")
    if inner and not found:
        raise DataError(f"{folder} holds no mail itself. Name what is in it, such as {inner[0]}.")
    for path in inner:
        notify(f"Skipped {path}. Name it to have it read.")


def _read_maildir(folder: str) -> Iterator[tuple[str, bytes]]:
    """Mail programs rename files as we read, so list again after one has vanished."""
    done: set[str] = set()
    again = True
    while again:
        again = False
        for part in (os.path.join(folder, "new"), os.path.join(folder, "cur")):
            for entry in _visible(part) if os.path.isdir(part) else []:
                unique = re.split("[:;!]2,", entry.name)[0]  # The flags follow.
                if unique in done or not entry.is_file():
                    continue
                try:
                    start, rest = _opened(entry.path)
                except DataError:
                    if os.path.lexists(entry.path):
                        raise
                    again = True
                    continue
                done.add(unique)
                if start:
                    yield entry.path, mbox.whole(chain([start], rest), entry.path)


def _visible(folder: str) -> list[os.DirEntry[str]]:
    try:
        entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except OSError as error:
        raise DataError(f"Cannot read {folder}: {error.strerror}. Check the path.") from error
    return sorted(entries, key=lambda entry: entry.name)
