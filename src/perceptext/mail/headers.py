"""Know which header fields belong to a message, and which were added to say where it is filed."""

import re
from functools import lru_cache
from itertools import islice
lazy from hashlib import sha256

OURS = "X-Perceptext"
MESSAGE_BYTES = 1 << 20  # A longer message is judged on this much of it.

# A filter's verdict or a folder's name would give the label away, and the rest changes as a
# message is read, moved or exported.
_FILING_NAMES = frozenset(
    {"content-length", "lines", "status", "x-account-key", "x-keywords", "x-status", "x-tuid"}
)
_FILING_PREFIXES = (
    OURS.lower(),
    *("x-bogosity", "x-clx-", "x-crm114", "x-evolution", "x-forefront", "x-getmail", "x-gm-msgid"),
    *("x-gm-thrid", "x-gmail-", "x-icloud", "x-imap", "x-kmail", "x-message-delivery"),
    *("x-mozilla-", "x-ms-exchange-", "x-offlineimap", "x-pm-", "x-sieve", "x-ui-filter", "x-uid"),
    "x-yahoofiltered",
)
_FILING_WORDS = ("spam", "junk", "folder", "label", "verdict", "classif", "phish")
_FIELD = rb"(?:([!-9;-~]{1,200}+)[ \t]*+:)?+.*+(?:\n[ \t].*+)*+\n?"
_MOST_FIELDS = 5000  # Any more count as body.


@lru_cache(1024)
def is_filing(name: str) -> bool:
    """Say whether a field, named in lower case, was added by a filter or a mailbox."""
    if name in _FILING_NAMES or name.startswith(_FILING_PREFIXES):
        return True
    return any(word in name for word in _FILING_WORDS)


def split(raw: bytes) -> tuple[list[tuple[str, bytes]], bytes]:
    """Return a message's own fields, each with its name, and its body, all with LF line ends.

    A line that is no field, such as the envelope line, has the name "".
    """
    text = raw.replace(b"\r\n", b"\n") if b"\r" in raw else raw
    end = 0 if text.startswith(b"\n") else text.find(b"\n\n") + 1 or len(text)
    fields, stop = [], 0
    for found in islice(re.finditer(_FIELD, text[:end]), _MOST_FIELDS):
        name, stop = (found[1] or b"").decode().lower(), found.end()
        if found[0] and not is_filing(name):
            fields.append((name, found[0].removesuffix(b"\n")))
    return fields, text[stop:].removeprefix(b"\n")


def identity(raw: bytes) -> int:
    """Return 63 bits that stay the same as a message is delivered, filed and exported.

    Each kind of mbox quotes "From " in its own way, so that quoting does not count.
    """
    fields, body = split(raw)
    if fields and fields[0][1].startswith((b"From ", b">From ")) and not fields[0][0]:
        del fields[0]
    digest = sha256(b"\n".join(field for _, field in fields) + b"\n\n")
    body = body.rstrip(b"\r\n")
    digest.update(re.sub(rb"(?<!>)>++From ", b"From ", body) if b">From " in body else body)
    return int.from_bytes(digest.digest()[:8]) >> 1
