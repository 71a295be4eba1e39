"""Take the words out of HTML, in one pass and without building a tree.

A sender chooses the markup, and HTML5's rules for mending it are quadratic: 22 KB of unclosed
<b> tags make a conforming parser allocate a gigabyte.
"""

import cython

TEXT_CHARS = 1 << 13
# These stand inside words, and any other tag ends one.
_INLINE = cython.declare(
    frozenset, frozenset(("b", "i", "u", "em", "strong", "font", "span", "small", "big", "wbr"))
)


def visible_text(page: str) -> str:
    """Return the start of a page's text, without its tags, comments, styles and scripts."""
    pieces: list[str] = []
    size: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t = 0
    while at < len(page) and size < TEXT_CHARS:
        tag: cython.Py_ssize_t = _find(page, "<", at)
        if tag > at:
            piece: str = page[at:tag]
            if piece.isspace():
                pieces.append(" ")
            else:
                pieces.append(piece)
                size += len(piece.strip())
        at = _skip_tag(page, tag, pieces)
    text = "".join(pieces)
    if "&" not in text:
        return text
    from html import unescape

    # Python refuses to read a number with thousands of digits.
    return "".join([unescape(f"&{run[:40]}") + run[40:] for run in f"#32;{text}".split("&")])


@cython.cfunc
def _skip_tag(page: str, start: cython.Py_ssize_t, pieces: list[str]) -> cython.Py_ssize_t:
    """Return where the markup that opens at `start` ends, and add what stands in for it."""
    if page.startswith("<!--", start):
        return _find(page, "-->", start + 2) + 3
    closing: cython.bint = page.startswith("</", start)
    first: cython.Py_ssize_t = start + 1 + closing
    stop: cython.Py_ssize_t = first
    while stop < len(page) and page[stop].isalnum():
        stop += 1
    if stop == first and not closing and not page.startswith(("<!", "<?"), start):
        pieces.append(page[start:first])
        return first
    name = page[first:stop].lower()
    if name not in _INLINE:
        pieces.append(" ")
    if not closing and name in ("style", "script"):
        stop = _find(page, "</", stop)
    return _find(page, ">", stop) + 1


@cython.cfunc
def _find(page: str, mark: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    at: cython.Py_ssize_t = page.find(mark, start)
    return at if at >= 0 else len(page)
