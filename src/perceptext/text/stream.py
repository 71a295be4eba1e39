"""Cut a stream of text into pieces that can be split into sentences independently."""

from collections.abc import Iterable, Iterator


def pieces(chunks: Iterable[str | None], rules: str, size: int = 1 << 16) -> Iterator[str | None]:
    """Yield the same text in pieces of about `size` characters.

    A `None` chunk says that the input has stalled: all that is held up to the last line end comes
    out, then `None`.
    """
    held = ""
    for chunk in chunks:
        held += chunk or ""
        start = 0
        while end := held.find("\n", start + size) + 1:
            yield held[start:end]
            start = end
        if chunk is None and (end := held.rfind("\n", start) + 1):
            yield held[start:end]
            start = end
        held = held[start:]
        if chunk is None:
            yield None
    if held:
        yield held
