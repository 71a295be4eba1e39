"""Read chunks and entities from BIO tags, as the CoNLL shared tasks' scorer does."""

from collections.abc import Iterable, Sequence

import cython


def is_bio(tags: Iterable[object]) -> bool:
    """Return whether each tag is `O`, `B-label` or `I-label`, and some tag is not `O`."""
    marked = [tag for tag in tags if tag != "O"]
    return bool(marked) and all(isinstance(tag, str) and _is_marked(str(tag)) for tag in marked)


def spans(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    """Return `(label, start, stop)` for each span in one sentence's tags.

    An `I-` tag that continues no span of its label begins one, so IOB1 is read too.

    >>> spans(["B-NP", "I-NP", "O", "I-VP"])
    [('NP', 0, 2), ('VP', 3, 4)]
    """
    found: list[tuple[str, int, int]] = []
    label: str | None = None
    start: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t = 0
    for item in tags:
        tag: str = item if type(item) is str else str(item)
        marked: cython.bint = _is_marked(tag)
        if label is not None and not (marked and tag[0] == "I" and tag[2:] == label):
            found.append((label, start, at))
            label = None
        if marked and label is None:
            label, start = tag[2:], at
        at += 1
    if label is not None:
        found.append((label, start, at))
    return found


@cython.cfunc
def _is_marked(tag: str) -> cython.bint:
    return len(tag) > 2 and tag[1] == "-" and (tag[0] == "B" or tag[0] == "I")
