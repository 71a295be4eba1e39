"""Re-cut a stream of text at the ends of its lines or sentences. `None`, a stall, passes through.

A line ends at LF, so separators such as U+2028 stay inside it. Only in a file with no LF, as old
Mac programs write, does it end at CR.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from perceptext.errors import DataError

MAX_CHARACTERS = 1 << 25  # In one line, row or sentence.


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
        f"{name}, line {line}: a {thing} passes the limit of {MAX_CHARACTERS:,} characters. {remedy}"
    )


def whole_lines(chunks: Iterable[str | None], name: str) -> Iterator[Block | None]:
    held: list[str] = []
    size, line, end = 0, 1, ""
    for chunk in chunks:
        if chunk is None:
            yield None
            continue
        end = end or ("\n" if "\n" in chunk else "\r" if "\r" in chunk[:-1] else "")
        if end == "\r":
            chunk = chunk.replace("\r", "\n")
        cut = chunk.rfind("\n") + 1
        if size + (chunk.find("\n") if cut else len(chunk)) > MAX_CHARACTERS:
            raise too_long(name, line, "line", "Break it into shorter lines.")
        if cut:
            block = Block("".join([*held, chunk[:cut]]), line)
            held, size, line = [], 0, line + chunk.count("\n")
            yield block
        held.append(chunk[cut:])
        size += len(chunk) - cut
    if size:
        yield Block("".join(held), line)


def whole_sentences(blocks: Iterable[Block | None], name: str) -> Iterator[Block | None]:
    """Cut only after a blank line, for files that give each word a line of its own."""
    held: list[str] = []
    size, line = 0, 1
    for block in blocks:
        if block is None:
            yield None
            continue
        cut, later = _last_blank_line(block.text)
        if cut:
            yield Block("".join([*held, block.text[:cut]]), line)
            held, size, line = [], 0, block.line + block.text.count("\n") - later
        held.append(block.text[cut:])
        size += len(block.text) - cut
        if size > MAX_CHARACTERS:
            raise too_long(name, line, "sentence", "Put a blank line after each sentence.")
    if size:
        yield Block("".join(held), line)


def _last_blank_line(text: str) -> tuple[int, int]:
    """Return where the last blank line ends, or 0, and the number of line ends after it."""
    stop, later = text.rfind("\n") + 1, 0
    while stop:
        start = text.rfind("\n", 0, stop - 1) + 1
        if not text[start:stop].strip(" \t\r\n"):
            break
        stop, later = start, later + 1
    return stop, later
