"""Cut a stream of text into pieces that can be split into sentences independently."""

from collections.abc import Iterable, Iterator

from perceptext.text.blocks import block_end
from perceptext.text.texts import Texts


def pieces(chunks: Iterable[str | None], size: int = 1 << 16) -> Iterator[str | None]:
    """Yield the same text in pieces that split exactly as the whole would, under any rules.

    A piece is a run of whole blocks, about `size` characters long where the blocks allow. A `None`
    chunk says that the input has stalled: all that is held up to the last line end comes out, and
    then `None`.
    """
    texts = Texts()
    held: list[str] = []
    length, due = 0, size
    for part in _parts(chunks, size):
        if part is None:
            text = "".join(held)
            end = max(text.rfind("\n"), text.rfind("\r")) + 1
        else:
            held.append(part)
            length += len(part)
            if length <= due:
                continue
            text = "".join(held)
            end = _last_block_start(texts, text)
        if end:
            yield text[:end]
        if part is None:
            yield None
        held, length = [text[end:]], len(text) - end
        due = size if end else max(size, 2 * length)  # Doubling keeps a vain search linear.
    if length:
        yield "".join(held)


def _parts(chunks: Iterable[str | None], size: int) -> Iterator[str | None]:
    step = max(size // 4, 1)
    for chunk in chunks:
        if chunk is None:
            yield None
        else:
            for start in range(0, len(chunk), step):
                yield chunk[start : start + step]


def _last_block_start(texts: Texts, text: str) -> int:
    texts.clear()
    texts.add(text)
    start = 0
    while (end := block_end(texts, start, len(text))) < len(text):
        start = end
    return start
