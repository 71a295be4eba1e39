"""Say which features a tagger uses. Its file holds its own schema, so they may change freely.

An atom is one fact about one word, such as its last three letters. A template names one to three
atoms, each at an offset from the word being tagged, and their values together are a feature. So
"word@-1 tags" is the word before, with this word's usual tags. A template that names `column`
stands for one for each extra column.

What an atom's name means must never change. Give a new meaning a new name.
"""

from enum import IntEnum
from typing import Any, NamedTuple, Self

from perceptext.engine.modelfile import ModelFile
from perceptext.engine.weights import MOST_BYTE_ROWS

REACH = 2  # Offsets run from -REACH to REACH.
HISTORY = REACH + 1  # A further "offset", whose atoms are the tags already chosen.
MAX_COLUMNS = 8


class Atom(IntEnum):
    """Each one's place in memory. Those read for every token come first, to share a cache line."""

    WORD = 0  # Folded to lower case.
    TAGS = 1  # Its usual tags in the training data.
    TOP_TAG = 2
    SHAPE = 3
    SUFFIX_2 = 4
    CLUSTER_6 = 5  # The first bits of its cluster's path.
    FIXED_TAG = 6  # From the user's lexicon; no feature.
    CASE = 7  # Whether it has capitals, and how its sentence uses them.
    STEM = 8  # For a new word, the tags of a known word within it.
    HINT = 9  # Its entry in a lexicon given for training.
    CLUSTER = 10
    CLUSTER_4 = 11
    CLUSTER_10 = 12
    PREFIX_1 = 13
    PREFIX_2 = 14
    PREFIX_3 = 15
    PREFIX_4 = 16
    SUFFIX_1 = 17
    SUFFIX_3 = 18
    SUFFIX_4 = 19
    SUFFIX_5 = 20
    SHAPE_AND_TAGS = 21
    SHAPE_AND_HINT = 22
    BIAS = 23
    FORM = 24  # With its case.
    ODDS = 25  # Its usual tags, and how far the commonest leads.
    CASE_AND_WORD = 26
    CASE_AND_SHAPE = 27
    CASE_AND_ODDS = 28
    CASE_AND_HINT = 29
    CASE_AND_CLUSTER = 30
    CASE_AND_SUFFIX_3 = 31
    COLUMN = 32  # The first extra column; the others follow.


_HISTORY_PLACES = {"last_tag": 0, "last_two_tags": 1}
_PLACES = {
    atom.name.lower(): int(atom) for atom in Atom if atom != Atom.FIXED_TAG
} | _HISTORY_PLACES
_OFFSETS = {"": 0} | {str(offset): offset for offset in range(-REACH, REACH + 1)}


class Part(NamedTuple):
    offset: int
    place: int  # Among the word's atoms.
    id: int  # What the feature's key is made from.


type Template = tuple[Part, ...]


class Schema(NamedTuple):
    """A word whose best tag has the `safe_lead` does without the features of several words.

    Among BIO tags, that holds only for O, and only if the schema `settles_outside`.
    """

    atom_ids: dict[str, int]
    templates: list[str]
    safe_lead: float
    settles_outside: bool = False

    def reads_case(self) -> bool:
        return "case" in self.atom_ids

    def has_stand_ins(self) -> bool:
        """Say whether a new mark is read as a known one. No template names this atom."""
        return "stand_in" in self.atom_ids

    def groups(self, columns: int, clustered: bool) -> list[list[Template]]:
        """Return the templates in the groups that the decoder treats differently.

        First, for each offset, those that read one word; then those that read several; and last
        those that wait for the tags before.
        """
        groups: list[list[Template]] = [[] for _ in range(2 * REACH + 3)]
        for text in self.templates:
            parts = [part.partition("@") for part in text.split()]
            names = [name for name, _, _ in parts]
            if not clustered and len(names) > 1 and all(n.startswith("cluster") for n in names):
                continue
            for column in range(columns if "column" in names else 1):
                template = tuple(self._part(name, at, column) for name, _, at in parts)
                waits = any(part.offset == HISTORY for part in template)
                groups[-1 if waits else -2 if template[1:] else template[0].offset + REACH].append(
                    template
                )
        return groups

    def _part(self, name: str, offset: str, column: int) -> Part:
        step = column if name == "column" else 0
        at = HISTORY if name in _HISTORY_PLACES else _OFFSETS[offset]
        return Part(at, _PLACES[name] + step, self.atom_ids[name] + step)

    def fits_16_bits(self, columns: int) -> bool:
        """Say whether a score, which is a sum of one weight for each template, cannot overflow."""
        count = sum(columns if "column" in text else 1 for text in self.templates)
        return count <= MOST_BYTE_ROWS

    def stored(self) -> dict[str, Any]:
        return {"schema": self._asdict()}

    @classmethod
    def read(cls, stored: ModelFile, columns: int) -> Self:
        if stored.version == 1:
            return cls(*VERSION_1)
        schema = cls(**stored.record("schema", CURRENT._asdict()))
        sound = all(type(id) is int for id in schema.atom_ids.values()) and all(
            type(text) is str and 1 <= len(text.split()) <= 3 for text in schema.templates
        )
        stored.require(sound and 0 < schema.safe_lead < 1e9, "the schema")
        parts = [part.partition("@") for part in set(" ".join(schema.templates).split())]
        stored.understand(all(name in _PLACES and at in _OFFSETS for name, _, at in parts))
        stored.require(all(name in schema.atom_ids for name, _, _ in parts), "the schema")
        stored.require(schema.fits_16_bits(columns), "the number of templates")
        return schema


def _each(offset: int, names: str) -> list[str]:
    return [f"{name}@{offset}" if offset else name for name in names.split()]


# Files of version 1 have no schema of their own, so this one must never change.
_NAMES_1 = (
    "word tags top_tag shape suffix_2 cluster_6 fixed_tag form stem hint cluster cluster_4 "
    "cluster_10 prefix_1 prefix_2 prefix_3 prefix_4 suffix_1 suffix_3 suffix_4 suffix_5 "
    "shape_and_tags shape_and_hint bias column"
)
_NEAR_1 = "word tags top_tag shape suffix_2 suffix_3 cluster cluster_6 hint column"
VERSION_1 = Schema(
    {name: id for id, name in enumerate(_NAMES_1.split())} | {"last_tag": 0, "last_two_tags": 1},
    [
        *_each(-2, "word shape column"),
        *_each(-1, _NEAR_1),
        *_each(0, _NAMES_1.replace("fixed_tag", "")),
        *_each(1, _NEAR_1),
        *_each(2, "word tags shape column"),
        *("word@-1 word", "word word@1", "word@-1 tags", "tags word@1", "word top_tag@1"),
        *("tags top_tag@1 top_tag@2", "shape@-1 shape shape@1"),
        *("cluster_6@-1 cluster_6", "cluster_6 cluster_6@1"),
        *(f"column@{at} column@{at + 1}" for at in (-2, -1, 0, 1)),
        *(f"column@{at} column@{at + 1} column@{at + 2}" for at in (-2, -1, 0)),
        *("word column@-1", "word column", "word column@1", "word@-1 column", "word@1 column"),
        *("last_tag", "last_two_tags", "last_tag word", "last_tag tags top_tag@1"),
        *("last_tag column", "last_tag column column@1"),
    ],
    # Training's margin is 40. On dev sets, joint features overturned this lead for under one word
    # in 30,000.
    50.0,
)

_NEW_NAMES = (
    "case odds case_and_word case_and_shape case_and_odds case_and_hint case_and_cluster "
    "case_and_suffix_3 stand_in"
)
_REPLACED = {
    *("form", "shape", "shape_and_tags", "shape_and_hint", "shape@-1", "shape@1"),
    *("shape@-1 shape shape@1", "cluster_6@-1 cluster_6"),
}
# What a new tagger gets, unless it finds a few spans among many other words.
CURRENT = Schema(
    VERSION_1.atom_ids | {name: id for id, name in enumerate(_NEW_NAMES.split(), 40)},
    [
        *(template for template in VERSION_1.templates if template not in _REPLACED),
        "case_and_shape@-1",
        *_each(0, "odds case_and_word case_and_shape case_and_odds case_and_hint"),
        "case_and_shape@1",
        "case@-1 case case@1",
    ],
    40.0,
)
FOR_ENTITIES = CURRENT._replace(
    templates=[
        *CURRENT.templates,
        *("shape", "shape@-1", "shape@1", "shape_and_tags", "shape@-1 shape shape@1"),
        *_each(-2, "tags cluster"),
        *_each(-1, "cluster_10 odds case_and_odds"),
        *_each(0, "case_and_cluster case_and_suffix_3"),
        *_each(1, "cluster_10 odds case_and_odds"),
        *_each(2, "cluster"),
        *("word@-1 case", "case word@1", "word@-2 word@-1 case", "case word@1 word@2"),
        *("cluster_10@-1 case", "case cluster_10@1", "top_tag@-1 case_and_odds top_tag@1"),
    ],
    settles_outside=True,
)
