"""Turn a stream of bytes into text, in the encoding that was named or that chardet finds."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

lazy import chardet

from perceptext.errors import DataError
from perceptext.formats.lines import count

type Blocks = Iterator[bytes | None]
type Notify = Callable[[str], object]  # Told of each choice that a reader makes.

SAMPLE_BYTES = 1 << 22  # What chardet sees.
_PRIORS: dict[str | None, float] = {"cp1252": 1.2}  # By far the commonest, so it wins a near tie.
# Logs and DOS files have these controls, which chardet takes for signs of a binary file.
_TERMINAL_CODES = re.compile(rb"[\a\x08\x1a\x1b](?!(?<=\x1b)[$(][@-J()](?!\x1b\[))")


def choose_encoding(
    blocks: Blocks, name: str, encoding: str | None, notify: Notify | None
) -> tuple[str, Blocks]:
    """Return the encoding that was named, or else the one that chardet finds, and the blocks."""
    if encoding is not None:
        return encoding, blocks
    start = _opening_blocks(blocks)
    encoding = _detect(b"".join(filter(None, start)), name)
    if notify and not encoding.startswith("utf"):
        notify(f"{name}: read as {encoding}. If that is wrong, use --encoding.")
    return encoding, chain(_drained(start), blocks)


def decode(blocks: Blocks, name: str, encoding: str) -> Iterator[str | None]:
    """Decode strictly: a byte that does not fit the encoding is an error, never a wrong letter."""
    decoder = _decoder(encoding)
    line, first = 1, True
    for block in chain(blocks, [b""]):
        if block is None:
            yield None
            continue
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise DataError(
                f"{name}, line {line}: this is not {encoding} text. "
                "Name the file's encoding with --encoding, such as --encoding cp1252."
            ) from None
        if text:
            line += count(text, "\n", 0, len(text))
            yield text.removeprefix("\ufeff") if first else text
            first = False


def _opening_blocks(blocks: Iterable[bytes | None]) -> list[bytes | None]:
    start: list[bytes | None] = []
    size = 0
    for block in blocks:
        start.append(block)
        if block is None or (size := size + len(block)) >= SAMPLE_BYTES:
            break
    return start


def _drained(blocks: list[bytes | None]) -> Blocks:
    while blocks:
        yield blocks.pop(0)


def _detect(sample: bytes, name: str) -> str:
    guesses = chardet.detect_all(
        _TERMINAL_CODES.sub(b" ", sample),
        ignore_threshold=True,
        max_bytes=SAMPLE_BYTES,
        prefer_superset=True,
        compat_names=False,
        exclude_encodings=("hz", "utf-7"),  # Plain ASCII can look like these.
        no_match_encoding=None,
    )
    found = max(guesses, key=lambda g: g["confidence"] * _PRIORS.get(g["encoding"], 1))["encoding"]
    if found is None:
        raise DataError(
            f"{name} has bytes that are unusual in text. If it is text, name its encoding, "
            "as in --encoding utf-8."
        )
    # The sample may end before the first accent.
    return "utf-8" if found == "cp1252" and sample[:SAMPLE_BYTES].isascii() else found


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Refuses codecs such as "zip", which make no text.
        return codecs.getincrementaldecoder(encoding)()
    except LookupError, ValueError:
        raise DataError(
            f"There is no encoding named {encoding!r}. Try utf-8, utf-16 or cp1252."
        ) from None
