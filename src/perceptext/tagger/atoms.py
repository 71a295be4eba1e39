"""Work out the atoms of a word: all that the templates can ask about it, whatever its context."""

from typing import TYPE_CHECKING

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.tagger.casing import ONE_CASE, Casing
from perceptext.tagger.counts import TAG_BITS, TagCounts
from perceptext.tagger.schema import Atom
from perceptext.tagger.standins import StandIns
from perceptext.text.spelling import Spelling
from perceptext.text.texts import Tokens

if not cython.compiled:
    from perceptext.engine.hashing import hash_codes, mix

if TYPE_CHECKING:
    from perceptext.tagger.state import TaggerState

# These entries stand for no word.
HISTORY_ENTRY, BEFORE_ENTRY, AFTER_ENTRY, FIRST_ENTRY = range(4)
_AT_EDGES = (Atom.WORD, Atom.TAGS, Atom.TOP_TAG, Atom.SHAPE, Atom.CASE, Atom.CASE_AND_SHAPE)
NEW_WORD = 1 << 32  # The value of the atom TAGS for a word that training never saw.

WORD = cython.declare(cython.int, Atom.WORD)
TAGS = cython.declare(cython.int, Atom.TAGS)
TOP_TAG = cython.declare(cython.int, Atom.TOP_TAG)
SHAPE = cython.declare(cython.int, Atom.SHAPE)
FIXED_TAG = cython.declare(cython.int, Atom.FIXED_TAG)
FORM = cython.declare(cython.int, Atom.FORM)
STEM = cython.declare(cython.int, Atom.STEM)
HINT = cython.declare(cython.int, Atom.HINT)
CLUSTER = cython.declare(cython.int, Atom.CLUSTER)
CLUSTER_4 = cython.declare(cython.int, Atom.CLUSTER_4)
CLUSTER_6 = cython.declare(cython.int, Atom.CLUSTER_6)
CLUSTER_10 = cython.declare(cython.int, Atom.CLUSTER_10)
PREFIX_1 = cython.declare(cython.int, Atom.PREFIX_1)
SUFFIXES = cython.declare(cython.int[5], [Atom[f"SUFFIX_{size}"] for size in range(1, 6)])
SHAPE_AND_TAGS = cython.declare(cython.int, Atom.SHAPE_AND_TAGS)
SHAPE_AND_HINT = cython.declare(cython.int, Atom.SHAPE_AND_HINT)
CASE = cython.declare(cython.int, Atom.CASE)
ODDS = cython.declare(cython.int, Atom.ODDS)
_WITH_CASE = [atom for atom in Atom if atom.name.startswith("CASE_AND_")]
JOINED = cython.declare(cython.int[6], _WITH_CASE)
JOINED_WITH = cython.declare(cython.int[6], [Atom[atom.name[9:]] for atom in _WITH_CASE])
BIAS = cython.declare(cython.int, Atom.BIAS)
COLUMN = cython.declare(cython.int, Atom.COLUMN)
_NEW_WORD = cython.declare(cython.ulonglong, NEW_WORD)
_ONE_TAG = cython.declare(cython.uint, (1 << TAG_BITS) - 1)
_ALL_TAGS = cython.declare(cython.uint, (1 << 3 * TAG_BITS) - 1)
_SURE = cython.declare(cython.uint, 3 << 3 * TAG_BITS)
_ONE_CASE = cython.declare(cython.int, ONE_CASE)
CAPITALS_SHIFT = 3  # Above a word's casing in CASE: 0 no letter, 1 none, 2 the first, 3 all.
_CAPITALS_SHIFT = cython.declare(cython.int, CAPITALS_SHIFT)


class Atoms:
    """Atom `a` of entry `e` is `values[e * width + a]`, and 0 where the word has no such atom.

    In training, `counts` tell the tags of words that the lexicon lacks, leaving out `fold`. A
    token's sentence must be `open`, since a capital says less in a title than in prose.
    """

    def __init__(self, state: TaggerState, counts: TagCounts | None = None) -> None:
        lexicon, columns = state.lexicon, state.columns
        self._casing, self._reads_case = Casing(), state.schema.reads_case()
        self._seen, self._clusters = lexicon.seen, lexicon.clusters
        self._hints, self._fixed = lexicon.hints, lexicon.fixed
        self._counts, self.fold = counts, -1
        self._spelling = Spelling(state.rules)
        self._stand_ins, self._stands_in = StandIns(lexicon.seen), state.schema.has_stand_ins()
        self.columns, self.width = columns, (COLUMN + columns + 7) // 8 * 8
        self.values = zeros("Q", 256 * self.width)
        atom: cython.int
        entry: cython.int
        for entry in (BEFORE_ENTRY, AFTER_ENTRY):
            for atom in (*_AT_EDGES, *range(COLUMN, COLUMN + columns)):
                self.values[entry * self.width + atom] = mix(entry)

    def reserve(self, entries: cython.Py_ssize_t) -> cython.int:
        if entries * self.width > self.values.shape[0]:
            with cython.gil:
                self.values = grown(self.values, entries * self.width)
        return 0

    def open(
        self, tokens: Tokens, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.void:
        """Go to the sentence that has the tokens from `start` up to `stop`."""
        if self._reads_case:
            self._casing.read(tokens, start, stop)

    def key(self, tokens: Tokens, token: cython.Py_ssize_t) -> cython.ulonglong:
        """Hash a token exactly as it is written, with its casing and its columns."""
        key: cython.ulonglong = self._casing.of(token) * 0x10001
        column: cython.Py_ssize_t
        for column in range(self.columns):
            key = mix(key ^ self._column(tokens, token, column))
        return key ^ hash_codes(tokens.texts.codes, tokens.starts[token], tokens.stops[token], 0)

    def describe(
        self, entry: cython.Py_ssize_t, tokens: Tokens, token: cython.Py_ssize_t
    ) -> cython.int:
        """Write the atoms of a token into an entry."""
        self.reserve(entry + 1)
        base: cython.Py_ssize_t = entry * self.width
        self._spelling.read(tokens.texts, tokens.starts[token], tokens.stops[token])
        if self._stands_in and self._counts is None and not self._is_fixed():
            self._stand_ins.respell(self._spelling, tokens.texts, tokens.starts[token])
        self.values[base + BIAS] = 1
        self.values[base + WORD] = self._spelling.part(0, self._spelling.length)
        self.values[base + FORM] = self._spelling.form()
        self.values[base + SHAPE] = self._spelling.shape()
        self._affixes(base)
        self._look_up(base)
        self._cluster(base)
        self._case(base, self._casing.of(token))
        column: cython.Py_ssize_t
        for column in range(self.columns):
            self.values[base + COLUMN + column] = self._column(tokens, token, column)
        return 0

    def _is_fixed(self) -> cython.bint:
        return self._spelling.length <= 3 and self._fixed.get(self._spelling.form()) != 0

    def _column(
        self, tokens: Tokens, token: cython.Py_ssize_t, column: cython.Py_ssize_t
    ) -> cython.ulonglong:
        """Hash an extra column. Each is a text of its own, after that of its word."""
        text: cython.Py_ssize_t = token * (self.columns + 1) + column + 1
        start: cython.Py_ssize_t = tokens.texts.bounds[text]
        return hash_codes(tokens.texts.codes, start, tokens.texts.bounds[text + 1], 1)

    def _affixes(self, base: cython.Py_ssize_t) -> cython.void:
        length: cython.Py_ssize_t = self._spelling.length
        prefix: cython.ulonglong = 0
        suffix: cython.ulonglong = 0
        at: cython.Py_ssize_t
        for at in range(5):
            prefix = mix(prefix ^ self._spelling.folded[at]) if at < length else 0
            suffix = mix(suffix ^ self._spelling.folded[length - 1 - at]) if at < length else 0
            self.values[base + SUFFIXES[at]] = suffix
            if at < 4:
                self.values[base + PREFIX_1 + at] = prefix

    def _look_up(self, base: cython.Py_ssize_t) -> cython.void:
        fixed: cython.uint = self._fixed.get(self.values[base + FORM])
        odds: cython.uint = fixed | _SURE if fixed else self._odds(self.values[base + WORD])
        tags: cython.uint = odds & _ALL_TAGS
        hint: cython.uint = self._hints.get(self.values[base + WORD])
        shape: cython.ulonglong = mix(self.values[base + SHAPE])
        self.values[base + FIXED_TAG] = fixed
        self.values[base + TAGS] = tags or _NEW_WORD
        self.values[base + ODDS] = odds or _NEW_WORD
        self.values[base + TOP_TAG] = tags & _ONE_TAG or _NEW_WORD
        self.values[base + STEM] = 0 if tags else self._stem()
        self.values[base + HINT] = hint
        self.values[base + SHAPE_AND_TAGS] = shape ^ tags
        self.values[base + SHAPE_AND_HINT] = shape ^ hint if hint else 0

    def _cluster(self, base: cython.Py_ssize_t) -> cython.void:
        """A path is stored from the lowest bit up, with a 1 after its end."""
        path: cython.uint = self._clusters.get(self.values[base + FORM])
        if not path:
            path = self._clusters.get(self.values[base + WORD])
        self.values[base + CLUSTER] = path
        self.values[base + CLUSTER_4] = path & 0xF | 0x10 if path else 0
        self.values[base + CLUSTER_6] = path & 0x3F | 0x40 if path else 0
        self.values[base + CLUSTER_10] = path & 0x3FF | 0x400 if path else 0

    def _case(self, base: cython.Py_ssize_t, casing: cython.int) -> cython.void:
        """Where a whole sentence is in one case, it matters little which."""
        capitals: cython.int = self._spelling.capitals()
        capitals = min(capitals, 1) if casing & _ONE_CASE else capitals
        self.values[base + CASE] = (capitals << _CAPITALS_SHIFT | casing) if capitals else 1
        case: cython.ulonglong = mix(self.values[base + CASE])
        at: cython.Py_ssize_t
        for at in range(6):
            other: cython.ulonglong = self.values[base + JOINED_WITH[at]]
            self.values[base + JOINED[at]] = case ^ other if other else 0

    def _odds(self, word: cython.ulonglong) -> cython.uint:
        odds: cython.uint = self._seen.get(word)
        if odds or self._counts is None:
            return odds
        return self._counts.summary(word, self.fold)

    def _stem(self) -> cython.ulonglong:
        """Describe a word by its part after a hyphen, or else by a known stem and the ending."""
        length: cython.Py_ssize_t = self._spelling.length
        at: cython.Py_ssize_t
        for at in range(length - 2, 0, -1):
            if self._spelling.folded[at] == 0x2D:
                return _NEW_WORD | self._odds(self._spelling.part(at + 1, length)) & _ALL_TAGS
        for at in range(length - 1, max(length - 4, (length - 1) // 2), -1):
            top: cython.uint = self._odds(self._spelling.part(0, at)) & _ONE_TAG
            if top:
                return self._spelling.part(at, length) ^ top
        return 0
