"""Find HTML's tags and entities, and keep them apart from the words that decide on sentences."""

import cython

from perceptext.engine.arrays import zeros
from perceptext.text.window import Window

if not cython.compiled:
    from perceptext.text.blocks import BLOCK_LIMIT, ends_line
    from perceptext.text.chars import DIGIT, LETTER, SPACE, UPPER
    from perceptext.text.window import ALNUM, BLOCK_TAG

LONGEST_TAG = cython.declare(cython.Py_ssize_t, 500)


class Markup:
    """The first `count` tags and entities of a block. Item `i` comes before word `words[i]`."""

    def __init__(self, text: Window) -> None:
        size = BLOCK_LIMIT // 3 + 2
        self.starts, self.stops, self.words = zeros("q", size), zeros("q", size), zeros("q", size)
        self._text, self.count = text, 0

    def take(self, at: cython.Py_ssize_t, word: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Add the item at `at` and return its end, or else `at`. "&amp;" is a word."""
        end: cython.Py_ssize_t = at
        if self._text.among(at, b"<"):
            end = _tag_end(self._text, at)
        elif not self._text.spells(at, b"&amp;"):
            end = entity_end(self._text, at)
        if end > at:
            self.starts[self.count], self.stops[self.count], self.words[self.count] = at, end, word
            self.count += 1
        return end

    def breaks(self, item: cython.Py_ssize_t, lower_case_follows: cython.bint) -> cython.bint:
        """Does this item end a sentence? One "<br>" may only wrap a line."""
        at: cython.Py_ssize_t = self.starts[item]
        if lower_case_follows and self._text.spells(at, b"<br"):
            second: cython.bint = item > 0 and self.words[item - 1] == self.words[item]
            return second and self._text.spells(self.starts[item - 1], b"<br")
        name: cython.Py_ssize_t = at + 1 + self._text.among(at + 1, b"/")
        classes: cython.int = self._text.classes(name, self._text.run_end(name))
        return self._text.among(at, b"<") and classes & BLOCK_TAG != 0

    def closes(self, item: cython.Py_ssize_t) -> cython.bint:
        """Between two sentences, does this item belong to the first?"""
        at: cython.Py_ssize_t = self.starts[item]
        if self._text.among(at, b"&"):
            return not self._text.traits(at - 1) & SPACE
        return self._text.spells(at, b"</") or self._text.spells(at, b"<br")


def entity_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of "&amp;", "&#39;" or the like, or else `at`. "Q&As;" holds none."""
    if not text.among(at, b"&"):
        return at
    name: cython.Py_ssize_t = at + 1 + text.among(at + 1, b"#")
    end: cython.Py_ssize_t = text.skip(name, ALNUM)
    if name > at + 1:
        sound: cython.bint = text.traits(name) & DIGIT != 0 or text.among(name, b"x")
    else:
        sound = text.traits(name) & LETTER and end - name >= (4 if text.traits(name) & UPPER else 2)
    return end + 1 if sound and end - name <= 8 and text.among(end, b";") else at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _tag_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of a tag on one line, or else `at`. "a <b and c> d" holds none."""
    end: cython.Py_ssize_t = at + 1 + text.among(at + 1, b"/")
    if not text.traits(end) & LETTER or text.folded(end) > ord("z"):
        return at
    end = text.skip(end, ALNUM)
    rest: cython.Py_ssize_t = text.skip_among(end, b" /")
    if text.among(rest, b">") and (rest == end or text.among(rest - 1, b"/")):
        return rest + 1
    if not (text.among(end, b" ") and text.traits(rest) & LETTER):
        return at
    valued: cython.bint = False
    for end in range(rest, min(text.stop, at + LONGEST_TAG)):
        if text.among(end, b"<>\t") or ends_line(text.texts, end, text.stop):
            return end + 1 if valued and text.among(end, b">") else at
        valued |= text.among(end, b"=") and text.traits(end - 1) & LETTER != 0
    return at
