"""Cut texts into pieces that threads can work on, and gather short ones into batches."""

from collections.abc import Iterable, Iterator

from perceptext.text.rules import TextRules
lazy from perceptext.text.blocks import pieces

type Document = str | int | None  # A file's name or a row's number, where there are several.
type Piece = tuple[int, str, Document]  # Its offset in the whole, its text, and that whole.

SHORT = 1 << 16  # The characters that one thread works on at a time.


def cut(
    chunks: Iterable[str | None],
    rules: TextRules,
    lines: bool,
    offset: int = 0,
    document: Document = None,
) -> Iterator[Piece | None]:
    """Cut a stream of text where that changes no answer. Stalls pass through."""
    for text in pieces(chunks, rules.composed, SHORT, lines):
        yield None if text is None else (offset, text, document)
        offset += len(text or "")


def of_text(text: str, rules: TextRules, lines: bool, document: Document) -> Iterable[Piece | None]:
    """Return at least one piece."""
    if len(text) <= SHORT:
        return [(0, text, document)]
    return cut([text], rules, lines, 0, document)


def batched(pieces: Iterable[Piece | None]) -> Iterator[list[Piece] | None]:
    batch: list[Piece] = []
    size = 0
    for piece in pieces:
        if piece is not None:
            batch.append(piece)
            size += len(piece[1]) + 16  # Even an empty one takes time.
        if batch and (piece is None or 2 * size >= SHORT):
            yield batch
            batch, size = [], 0
        if piece is None:
            yield None
    if batch:
        yield batch
