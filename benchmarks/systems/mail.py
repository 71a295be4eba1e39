"""The SpamAssassin corpus in the forms that the mail suite needs, and bogofilter to run on it."""

import email
import email.policy
import random
import shutil
import subprocess
from base64 import encodebytes
from email.charset import BASE64, QP, Charset
from email.header import Header
from email.message import Message
from html import escape
from pathlib import Path

from benchmarks.harness.worker import Skip

LABELS = ("ham", "spam")
_SIGNATURES = ("ARC-Seal", "ARC-Message-Signature", "DKIM-Signature", "X-Google-DKIM-Signature")


def read(path: Path) -> list[bytes]:
    from perceptext.mail.sources import read_messages

    return [raw for _, raw in read_messages(path)]


def as_mbox(messages: list[bytes]) -> bytes:
    envelope = b"From someone@example.org Thu Jan  1 00:00:00 2004\n"
    quoted = (raw.replace(b"\nFrom ", b"\n>From ").rstrip(b"\n") for raw in messages)
    return b"".join(envelope + raw + b"\n\n" for raw in quoted)


def modernised(raw: bytes) -> bytes:
    """Return a message as it might be sent today. Its label has no say in how.

    It gets 4 KB of signatures, an encoded subject and UTF-8 in base64 or quoted-printable. One
    plain message in five becomes HTML only, and one message in twenty gains a 300 KB attachment.
    """
    chance = random.Random(raw)
    message = email.message_from_string(raw.decode("latin-1"))
    if subject := message["Subject"]:
        message.replace_header("Subject", Header(_unfolded(subject), "utf-8").encode())
    to_html = not message.is_multipart() and chance.random() < 0.2
    for part in message.walk():
        if part.get_content_maintype() == "text":
            _encode_again(part, chance.choice([BASE64, QP]), to_html)
    if chance.random() < 0.05:
        _attach(message, chance.randbytes(300_000))
    signed = b"".join(
        f"{name}: v=1; a=rsa-sha256; d=example.org; s=2024;\n b=".encode()
        + encodebytes(chance.randbytes(750)).rstrip().replace(b"\n", b"\n ")
        + b"\n"
        for name in _SIGNATURES
    )
    return signed + _flattened(message).encode("latin-1", "replace")


def _unfolded(value: str) -> str:
    """Return a header's text, with any encoded words decoded."""
    return str(email.policy.default.header_factory("subject", " ".join(value.split())))


def _encode_again(part: Message, encoding: int, to_html: bool) -> None:
    data = part.get_payload(decode=True) or b""
    try:
        text = data.decode(part.get_content_charset("latin-1"), "replace")
    except LookupError:
        text = data.decode("latin-1")
    subtype = part.get_content_subtype()
    if to_html and subtype == "plain":
        subtype = "html"
        text = f"<html><body><p>{escape(text).replace(chr(10), '<br>')}</p></body></html>"
    del part["Content-Type"], part["Content-Transfer-Encoding"]
    charset = Charset("utf-8")
    charset.body_encoding = encoding
    part["Content-Type"] = f"text/{subtype}; charset=utf-8"
    part["Content-Transfer-Encoding"] = "base64" if encoding == BASE64 else "quoted-printable"
    part.set_payload(charset.body_encode(text))


def _attach(message: Message, data: bytes) -> None:
    inner, attachment = Message(), Message()
    for name in ("Content-Type", "Content-Transfer-Encoding"):
        if message[name]:
            inner[name] = message[name]
            del message[name]
    inner.set_payload(message.get_payload())
    attachment["Content-Type"] = 'application/pdf; name="report.pdf"'
    attachment["Content-Transfer-Encoding"] = "base64"
    attachment.set_payload(encodebytes(data).decode())
    message["Content-Type"] = 'multipart/mixed; boundary="outer-boundary"'
    message.set_payload([inner, attachment])


def _flattened(message: Message) -> str:
    """Write a message out. The `email` generator would refold the headers, or refuse them."""
    body = message.get_payload()
    if message.is_multipart():
        parts = [_flattened(part) for part in body]
        line = f"--{message.get_boundary()}"
        mixed = "".join(f"{line}\n{part}\n" for part in parts) + f"{line}--\n"
        body = mixed if message.get_content_maintype() == "multipart" else "".join(parts)
    return "".join(f"{name}: {value}\n" for name, value in message.items()) + f"\n{body}"


def bogofilter(folder: Path, *options: object, stdin: bytes = b"") -> list[tuple[str, float]]:
    """Run bogofilter, and return the verdicts that it prints for -T."""
    if not shutil.which("bogofilter"):
        raise Skip("bogofilter is not installed")
    folder.mkdir(exist_ok=True)
    words = ["bogofilter", "-C", "-d", str(folder), *map(str, options)]
    lines = subprocess.run(words, input=stdin, capture_output=True).stdout.decode().splitlines()
    labels = {"S": "spam", "H": "ham", "U": "unsure"}
    return [(labels[line[0]], float(line.split()[1])) for line in lines]
