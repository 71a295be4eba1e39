"""Cut a text into blocks: paragraphs, or lines if each is a sentence, or parts of very long ones.

Nothing outside a block bears on its words and sentences. That bounds the tokenizer's memory, and
lets a stream be cut between any two blocks.
"""

from collections.abc import Iterable, Iterator

import cython

from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.text.chars import FOLDED, LETTER, SPACE, TRAITS, UPPER

BLOCK_LIMIT = 20_000  # Characters.
PIECE = 1 << 16  # The characters that one thread splits at a time.
_BEST = cython.declare(cython.int, 6)


def block_end(
    texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, lines: cython.bint
) -> cython.Py_ssize_t:
    """Return the end of the block at `start`. One before `stop` holds whatever text follows."""
    limit: cython.Py_ssize_t = min(stop, start + BLOCK_LIMIT)
    at: cython.Py_ssize_t = start
    while at < limit:
        if 13 < texts.codes[at] < 0x85:
            at += 1
            continue
        line_ends: cython.int = 0
        while at < limit and TRAITS[texts.codes[at]] & SPACE:
            line_ends += ends_line(texts, at, stop) + (texts.codes[at] == 0x2029)
            at += 1
            if line_ends >= (1 if lines else 2):
                return at
        at += 1
    if limit == stop or (lines and _is_full_line(texts, limit)):
        return limit
    return _forced_end(texts, limit)


def ends_line(texts: Texts, at: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.bint:
    if texts.codes[at] == ord("\r"):
        return at + 1 == stop or texts.codes[at + 1] != ord("\n")
    return texts.codes[at] in (0x0A, 0x0B, 0x0C, 0x85, 0x2028, 0x2029)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_full_line(texts: Texts, limit: cython.Py_ssize_t) -> cython.bint:
    """Does a line fit in a block but for its line end? This reads nothing past `limit`."""
    return ends_line(texts, limit, limit + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _forced_end(texts: Texts, limit: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the likeliest end of a sentence in the second half of a full block."""
    end: cython.Py_ssize_t = limit
    best: cython.int = 0
    at: cython.Py_ssize_t = limit - 1
    while at > limit - BLOCK_LIMIT // 2 and best < _BEST:
        merit: cython.int = _merit(texts, at)
        if merit > best:
            end, best = at, merit
        at -= 1
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _merit(texts: Texts, at: cython.Py_ssize_t) -> cython.int:
    """Rate a cut before `at`, from 0 inside a word to `_BEST` after a plain end of a sentence."""
    if texts.codes[at - 1] == 0x3002:  # An ideographic full stop needs no space.
        return _BEST
    if not TRAITS[texts.codes[at - 1]] & SPACE or TRAITS[texts.codes[at]] & SPACE:
        return 0
    last: cython.Py_ssize_t = at - (3 if TRAITS[texts.codes[at - 2]] & SPACE else 2)
    new_line: cython.bint = ends_line(texts, at - 1, at + 1)
    if TRAITS[texts.codes[last]] & FOLDED not in (ord("."), ord("?"), ord("!")):
        return 3 if new_line else 1
    letters: cython.int = 0
    while letters < 5 and TRAITS[texts.codes[last - letters - 1]] & (LETTER | UPPER) == LETTER:
        letters += 1
    if letters < 5:  # It may be an abbreviation.
        return 4 if new_line else 2
    return _BEST if TRAITS[texts.codes[at]] & UPPER else 5 if new_line else 2


def pieces(
    chunks: Iterable[str | None], composing: bool, size: int = PIECE, lines: bool = False
) -> Iterator[str | None]:
    """Yield the same text in pieces that split exactly as the whole would.

    A piece is a run of whole blocks, about `size` characters long where the blocks allow. A `None`
    chunk says that the input has stalled: all that is held up to the last line end comes out, and
    then `None`. `lines` is the tokenizer's.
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
            end = _last_block_start(texts, text, composing, lines)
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


def _last_block_start(texts: Texts, text: str, composing: bool, lines: bool) -> int:
    texts.clear()
    texts.add(text)
    texts = texts.composed() if composing else texts
    start: cython.Py_ssize_t = 0
    while (end := block_end(texts, start, texts.bounds[1], lines)) < texts.bounds[1]:
        start = end
    return texts.origin(start)
