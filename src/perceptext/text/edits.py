"""Turn a word into another, such as its lemma, by changing its two ends and its letter case.

An edit is written as four fields between tabs: what to cut from the start and what to put there,
and then the same for the end. What is cut matches in any case. The rest of the word is the stem.
"""

from collections.abc import Iterable

import cython

from perceptext.text.texts import Texts

if not cython.compiled:
    from perceptext.text.chars import FOLDED, LETTER, OTHER_CASE, TRAITS, UPPER

NO_CHANGE = "\t\t\t"
CASES = LOWER, AS_TYPED, TITLE, CAPITALS = range(4)
_LOWER = cython.declare(cython.int, LOWER)
_AS_TYPED = cython.declare(cython.int, AS_TYPED)
_CAPITALS = cython.declare(cython.int, CAPITALS)
_LONGEST_SEARCHED = 64  # Characters; the search for a stem takes quadratic time.


def lowered(word: str) -> str:
    """Return a word in lower case, with as many characters."""
    result = word.lower()
    return result if len(result) == len(word) else "".join([char.lower()[0] for char in word])


def edit_between(word: str, target: str) -> str:
    """Return the edit that keeps the longest stem. Both are in lower case."""
    size: cython.Py_ssize_t = 0
    while size < min(len(word), len(target)) and word[size] == target[size]:
        size += 1
    old = new = 0
    if 2 * size < min(len(word), len(target)) and len(word + target) < _LONGEST_SEARCHED:
        from difflib import SequenceMatcher

        match = SequenceMatcher(None, word, target, False).find_longest_match()
        old, new, size = match if match.size > max(size, 1) else (0, 0, size)
    return "\t".join([word[:old], target[:new], word[old + size :], target[new + size :]])


def replacement(word: str, target: str) -> str:
    """Return the edit that keeps nothing."""
    return f"\t\t{word}\t{target}"


class Edits:
    """Edits are numbered as they are added."""

    def __init__(self, edits: Iterable[str]) -> None:
        self._fields = Texts()
        for edit in edits:
            self.add(edit)

    def add(self, edit: str) -> None:
        for field in [*edit.split("\t"), "", "", ""][:4]:
            self._fields.add(field)

    def size(self, edit: cython.int, field: cython.int) -> cython.Py_ssize_t:
        return self._fields.bounds[4 * edit + field + 1] - self._fields.bounds[4 * edit + field]

    def fits(
        self, edit: cython.int, texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.bint:
        """Does the word have what the edit cuts, and would anything be left?"""
        stem: cython.Py_ssize_t = stop - start - self.size(edit, 0) - self.size(edit, 2)
        if stem < 0 or not stem + self.size(edit, 1) + self.size(edit, 3):
            return False
        ending: cython.Py_ssize_t = stop - self.size(edit, 2)
        return self._matches(4 * edit + 2, texts, ending) and self._matches(4 * edit, texts, start)

    def _matches(self, field: cython.int, texts: Texts, start: cython.Py_ssize_t) -> cython.bint:
        at: cython.Py_ssize_t
        for at in range(self._fields.bounds[field], self._fields.bounds[field + 1]):
            if (TRAITS[self._fields.codes[at]] ^ TRAITS[texts.codes[start]]) & FOLDED:
                return False
            start += 1
        return True

    def write(
        self,
        edit: cython.int,
        case: cython.int,
        texts: Texts,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        out: Texts,
    ) -> cython.int:
        """Add the edited word to `out`. The caller ensures that the edit `fits`, or is none."""
        out.start(stop - start + self.size(edit, 1) + self.size(edit, 3))
        if stop == start:
            return 0
        capital: cython.bint = TRAITS[texts.codes[start]] & UPPER != 0
        shouted: cython.bint = capital and stop - start > 1 and _is_upper(texts, start, stop)
        all_upper: cython.bint = case == _CAPITALS or (case == _AS_TYPED and shouted)
        first: cython.Py_ssize_t = out.bounds[out.count]
        self._put(4 * edit + 1, all_upper, out)
        at: cython.Py_ssize_t
        for at in range(start + self.size(edit, 0), stop - self.size(edit, 2)):
            initial: cython.bint = at == start and out.bounds[out.count] > first
            code: cython.uint = texts.codes[at]
            out.put(code if case == _AS_TYPED and not initial else _in_case(code, all_upper))
        self._put(4 * edit + 3, all_upper, out)
        if case != _LOWER and (capital or case != _AS_TYPED):
            at, out.bounds[out.count] = out.bounds[out.count], first
            out.put(_in_case(out.codes[first], True))
            out.bounds[out.count] = at
        return 0

    def _put(self, field: cython.int, upper: cython.bint, out: Texts) -> cython.int:
        at: cython.Py_ssize_t
        for at in range(self._fields.bounds[field], self._fields.bounds[field + 1]):
            out.put(_in_case(self._fields.codes[at], True) if upper else self._fields.codes[at])
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _in_case(code: cython.uint, upper: cython.bint) -> cython.uint:
    return code if (TRAITS[code] & UPPER != 0) == upper else OTHER_CASE[code]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_upper(texts: Texts, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.bint:
    at: cython.Py_ssize_t
    for at in range(start, stop):  # noqa: SIM110
        if TRAITS[texts.codes[at]] & (LETTER | UPPER) == LETTER:
            return False
    return True
