"""Re-cut a stream of text at the ends of its lines or sentences. `None`, a stall, passes through.

A line ends at LF, so separators such as U+2028 stay inside it. Only in a file that is written
that way throughout, as old Mac programs do, does it end at CR.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from perceptext.errors import DataError
from perceptext.formats.scanning import count

MAX_CHARACTERS = 1 << 25  # In one line, row or sentence.
_OPENING_CHARACTERS = 1 << 17


class Block(NamedTuple):
    """Whole lines of a file, and the number of the first."""

    text: str
    line: int

    def lines(self) -> list[str]:
        """Return the lines without their ends."""
        text = self.text.replace("\r\n", "\n") if "\r" in self.text else self.text
        return text.removesuffix("\n").split("\n")


def too_long(name: str, line: int, thing: str, remedy: str) -> DataError:
    return DataError(
        f"{name}, line {line}: a {thing} passes the limit of {MAX_CHARACTERS:,} characters. "
        + remedy
    )


def whole_lines(chunks: Iterable[str | None], name: str) -> Iterator[Block | None]:
    held: list[str] = []
    size, line = 0, 1
    for chunk in _with_line_feeds(iter(chunks)):
        if chunk is None:
            yield None
            continue
        cut = chunk.rfind("\n") + 1
        if size + (chunk.find("\n") if cut else len(chunk)) > MAX_CHARACTERS:
            raise too_long(name, line, "line", "Break it into shorter lines.")
        if cut:
            block = Block("".join([*held, chunk[:cut]]), line)
            held, size, line = [], 0, line + count(chunk, "\n", 0, cut)
            yield block
        held.append(chunk[cut:])
        size += len(chunk) - cut
    if size:
        yield Block("".join(held), line)


def _with_line_feeds(chunks: Iterator[str | None]) -> Iterator[str | None]:
    """Turn each CR into LF if the first line ends that come are nearly all CRs."""
    held = ""  # A CR that may yet prove to be half of a CRLF.
    for chunk in chunks:
        if chunk is None:
            yield None
            continue
        text = (held + chunk).removesuffix("\r")
        held = (held + chunk)[len(text) :]
        feeds, returns = text.count("\n"), text.count("\r")
        if feeds or returns:
            rest = chain([text + held], chunks)
            yield from rest if returns <= 4 * feeds else (c and c.replace("\r", "\n") for c in rest)
            return
        yield text
    yield held and "\n"


def whole_sentences(blocks: Iterable[Block | None], name: str) -> Iterator[Block | None]:
    """Cut only after a blank line, for files that give each word a line of its own."""
    held: list[str] = []
    size, line = 0, 1
    for block in blocks:
        if block is None:
            yield None
            continue
        cut = _after_last_blank_line(block.text)
        if cut:
            yield Block("".join([*held, block.text[:cut]]), line)
            held, size, line = [], 0, block.line + count(block.text, "\n", 0, cut)
        held.append(block.text[cut:])
        size += len(block.text) - cut
        if size > MAX_CHARACTERS:
            raise too_long(name, line, "sentence", "Put a blank line after each sentence.")
    if size:
        yield Block("".join(held), line)


def _after_last_blank_line(text: str) -> int:
    stop = text.rfind("\n") + 1
    while stop:
        start = text.rfind("\n", 0, stop - 1) + 1
        if not text[start:stop].strip(" \t\r\n"):
            break
        stop = start
    return stop


def with_opening(blocks: Iterator[Block | None]) -> tuple[Block, Iterator[Block | None]]:
    """Return enough of a file's start to tell its shape by, and all its blocks with that first."""
    held: list[Block] = []
    stall: list[None] = []
    size = 0
    for block in blocks:
        if block is not None:
            held.append(block)
            size += len(block.text)
        elif held:
            stall.append(block)
        if stall or size >= _OPENING_CHARACTERS:
            break
    opening = Block("".join(block.text for block in held), held[0].line if held else 1)
    return opening, chain([opening] if held else [], stall, blocks)
