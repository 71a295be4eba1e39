"""Copy a message from one stream to another, with our header field added.

Memory does not grow with the message. Nothing that can fail, short of the two streams, stops the
copy: even the code that judges is imported where its failure is caught.
"""

import io
from collections.abc import Callable, Iterator
from typing import BinaryIO

from perceptext.errors import PerceptextError
from perceptext.mail.headers import MESSAGE_BYTES, OURS
lazy from perceptext.mail.filter import MailFilter

_BLOCK_BYTES = 1 << 16
_ERROR_CHARS = 300
_OUR_NAME = OURS.lower().encode()


def judge(raw: bytes, directory: str | None) -> str:
    """Return the value of our header field."""
    with MailFilter(directory, create=False) as mail:
        label, score = mail.check(raw)
    return f"{label}, score={score:.3f}"


def deliver(
    source: BinaryIO, sink: BinaryIO, decide: Callable[[bytes], str], warn: Callable[[str], object]
) -> None:
    """Copy `source` to `sink`, with what `decide` says of its first part as our field."""
    first = source.read(MESSAGE_BYTES) + source.readline(_BLOCK_BYTES)  # No field's name is cut.
    try:
        value = decide(first)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # A panic in the parser is not an Exception.
        fault = f"{error}" if isinstance(error, PerceptextError) else f"{error!r}"
        warn(fault)
        value = f'unsure, score=0.500, error="{_header_safe(fault)}"'
    start = io.BytesIO(first)

    def read_line() -> bytes:
        return start.readline(_BLOCK_BYTES) or source.readline(_BLOCK_BYTES)

    sink.writelines(_rewritten_header(read_line, f"{OURS}: {value}".encode()))
    sink.write(start.read())
    while block := source.read(_BLOCK_BYTES):
        sink.write(block)
    sink.flush()


def _rewritten_header(read_line: Callable[[], bytes], field: bytes) -> Iterator[bytes]:
    """Yield the header block and the empty line after it. A long line is read in pieces."""
    line_end = tail = piece = b""
    at_line_start, forged, closed = True, False, True
    while piece := read_line():
        if at_line_start:
            if piece == b"\r\n" and line_end == b"\n" and field:
                # Some readers end the header here, and others read on. Both must see only ours.
                yield field + line_end
                field = b""
            elif piece == b"\n" or (piece == b"\r\n" and field):
                break
            if not piece.startswith((b" ", b"\t")):
                name = piece.partition(b":")[0].rstrip(b" \t")
                forged = name.lower() == _OUR_NAME and name != piece
        at_line_start, tail = piece.endswith(b"\n"), (tail + piece)[-2:]
        if at_line_start:
            line_end = b"\r\n" if tail == b"\r\n" else b"\n"
        if not forged:
            closed = at_line_start
            yield piece
    line_end = piece or line_end or b"\n"
    yield (b"" if closed else line_end) + field + line_end + piece if field else piece


def _header_safe(text: str) -> str:
    return "".join(c if " " <= c <= "~" and c not in '"\\' else "?" for c in text[:_ERROR_CHARS])
