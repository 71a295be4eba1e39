"""Go between the English Web Treebank's tokens and 49 tags, and NLTK's tokens and 45 tags."""

from typing import Any

import cython

_BY_WORD = {
    **dict.fromkeys(["to", "To", "TO", "tO"], "TO"),
    **dict.fromkeys(["``", "“", "‘‘"], "``"),
    **dict.fromkeys(["''", "”", "’’"], "''"),
    **dict.fromkeys(["(", "[", "{", "-LRB-", "-LSB-", "-LCB-"], "("),
    **dict.fromkeys([")", "]", "}", "-RRB-", "-RSB-", "-RCB-"], ")"),
    **dict.fromkeys([":", ";", "-", "--", "‒", "–", "—", "―", "...", "…"], ":"),
    **dict.fromkeys([".", "?", "!"], "."),
    "#": "#",
}
_BY_TAG = {
    "-LRB-": "(",
    "-RRB-": ")",
    "ADD": "NN",
    "AFX": "JJ",
    "GW": "NN",
    "HYPH": ":",
    "NFP": "SYM",
}
# The treebank's spellings of marks, with how each is typed.
AS_TYPED = {
    **dict.fromkeys(["``", "''"], '"'),
    **dict(zip(["-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"], "()[]{}", strict=True)),
}
_IN_UNIVERSAL = {
    ".": "# $ '' ( ) , . : ``",
    "ADJ": "JJ JJR JJS",
    "ADP": "IN",
    "ADV": "RB RBR RBS WRB",
    "CONJ": "CC",
    "DET": "DT EX PDT WDT",
    "NOUN": "NN NNP NNPS NNS",
    "NUM": "CD",
    "PRON": "PRP PRP$ WP WP$",
    "PRT": "POS RP TO",
    "VERB": "MD VB VBD VBG VBN VBP VBZ",
    "X": "FW LS SYM UH",
}
# Each of the 45 tags, with its class among the 12 of Petrov, Das and McDonald (2012).
UNIVERSAL = {tag: name for name, tags in _IN_UNIVERSAL.items() for tag in tags.split()}


def relabel(tagged: list[Any], universal: cython.bint = False) -> list[Any]:
    """Change the tags of a sentence's `(word, tag, ...)` tuples in place, and return it."""
    by_word: dict[str, str] = _BY_WORD
    by_tag: dict[str, str] = _BY_TAG
    at: cython.Py_ssize_t
    for at in range(len(tagged)):
        token: tuple[Any, ...] = tagged[at]
        word, old = token[0], token[1]
        tag = by_word.get(word) if len(word) <= 3 or len(word) == 5 else None
        if tag is None:
            tag = by_tag.get(old, old)
        if universal:
            tag = UNIVERSAL[tag]
        if tag is not old:
            tagged[at] = (word, tag) if len(token) == 2 else (word, tag, token[2])
    return tagged
