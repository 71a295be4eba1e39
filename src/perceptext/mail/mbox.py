"""Split a stream into messages, whichever dialect of mbox wrote it.

mboxo and mboxcl2 files may hold body lines that start with "From ". So such a line starts a message
only if it reads as an envelope, a header field follows it, and no Content-Length spans it.
"""

import re
from collections.abc import Iterator

from perceptext.errors import DataError

LARGEST_MESSAGE = 1 << 29
FIELD_START = rb"[!-9;-~]{1,200}[ \t]*:"
_DATED = rb"[^\n]{0,400}?\b(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\b[^\n]{1,20}?\d:\d\d"
_BARE = rb"(?:[^\s@]{1,300}@\S{1,300}|-|MAILER-DAEMON)?[ \r]{0,4}(?=\n)"
_ENVELOPE = re.compile(
    rb"\nFrom (?:%b|%b)[^\n]{0,99}\n(?:%b|>From )" % (_DATED, _BARE, FIELD_START)
)
_LOOK_AHEAD = 2000  # More than an envelope can match.
_LENGTH = re.compile(rb"\n[Cc]ontent-[Ll]ength: *(\d{1,9})\s")
_HEADER_END = re.compile(rb"\n\r?\n")
_GAP = re.compile(rb"[\r\n]{0,4}")
_QUOTED = re.compile(rb"\n>(?=>*+From )")
_LONGEST_TRUSTED = 1 << 26  # A sender can write any Content-Length, and checking it takes memory.


class _Buffer:
    """The unread part of a stream."""

    def __init__(self, blocks: Iterator[bytes], name: str) -> None:
        self.data = bytearray()
        self._blocks, self._name = blocks, name

    def reach(self, size: int) -> bool:
        """Read until there are `size` bytes. Return False if the stream ends first."""
        while len(self.data) < size:
            block = next(self._blocks, None)
            if block is None:
                return False
            self.data += block
            if len(self.data) > LARGEST_MESSAGE:
                raise DataError(
                    f"{self._name} holds a message over the limit of {LARGEST_MESSAGE >> 20} MiB. "
                    "Leave it out, or pass it through `perceptext mail filter`, which has no limit."
                )
        return True

    def next_envelope(self, start: int) -> int:
        """Return where the first envelope line after `start` begins, or else the stream's end."""
        while not (found := _ENVELOPE.search(self.data, start)):
            start = max(start, len(self.data) - _LOOK_AHEAD)
            if not self.reach(len(self.data) + 1):
                return len(self.data)
        return found.start() + 1


def whole(blocks: Iterator[bytes], name: str) -> bytes:
    """Return a stream that is one message."""
    buffer = _Buffer(blocks, name)
    buffer.reach(LARGEST_MESSAGE + 1)
    return bytes(buffer.data)


def split(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Yield each message, without its envelope line and the empty line that closes it."""
    buffer = _Buffer(blocks, name)
    while buffer.reach(1):
        end = _declared_end(buffer, buffer.next_envelope(0))
        raw = bytes(memoryview(buffer.data)[buffer.data.find(b"\n", 0, end) + 1 or end : end])
        del buffer.data[:end]
        if raw.endswith((b"\n\n", b"\n\r\n")):
            raw = raw[: raw.rindex(b"\n", 0, -1) + 1]
        yield _QUOTED.sub(b"\n", raw) if b">From" in raw else raw


def _declared_end(buffer: _Buffer, end: int) -> int:
    """Return the end that Content-Length gives, if it is past `end` and a message can end there."""
    data = buffer.data
    header = _HEADER_END.search(data, 0, end)
    length = header and _LENGTH.search(data, 0, header.end())
    if not header or not length or int(length[1]) > _LONGEST_TRUSTED:
        return end
    declared = header.end() + int(length[1])
    if declared <= end or not buffer.reach(declared):
        return end
    buffer.reach(declared + _LOOK_AHEAD)
    gap = _GAP.match(data, declared)
    declared = gap.end() if gap else declared
    return declared if declared == len(data) or _ENVELOPE.match(data, declared - 1) else end
