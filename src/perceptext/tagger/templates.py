"""Say which features the tagger uses. Changing them changes the version of its files.

An atom is one fact about one word, such as its last three letters. A template names one to three
atoms, each at an offset from the word being tagged, and their values together are a feature.
"""

from enum import IntEnum
from typing import TypeAlias

REACH = 2  # Offsets run from -REACH to REACH.
HISTORY = REACH + 1  # A further "offset", whose atoms are the tags already chosen.
MAX_COLUMNS = 8


class Atom(IntEnum):
    """Those that the decoder reads for every token come first, to share a cache line."""

    WORD = 0  # Folded to lower case.
    TAGS = 1  # Its usual tags in the training data.
    TOP_TAG = 2
    SHAPE = 3
    SUFFIX_2 = 4
    CLUSTER_6 = 5  # The first bits of its cluster's path.
    FIXED_TAG = 6  # From the user's lexicon; no feature.
    FORM = 7  # With its case.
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
    COLUMN = 24  # The first extra column; the others follow.


LAST_TAG = (HISTORY, 0)
LAST_TWO_TAGS = (HISTORY, 1)

Template: TypeAlias = tuple[tuple[int, int], ...]  # (offset, atom) for each part.


def _atoms(names: str) -> list[Atom]:
    return [Atom[name] for name in names.split()]


_NEAR = _atoms("WORD TAGS TOP_TAG SHAPE SUFFIX_2 SUFFIX_3 CLUSTER CLUSTER_6 HINT")
_SINGLES: dict[int, list[Atom]] = {
    -2: _atoms("WORD SHAPE"),
    -1: _NEAR,
    0: [atom for atom in Atom if atom not in (Atom.FIXED_TAG, Atom.COLUMN)],
    1: _NEAR,
    2: _atoms("WORD TAGS SHAPE"),
}
_JOINT: list[Template] = [
    ((-1, Atom.WORD), (0, Atom.WORD)),
    ((0, Atom.WORD), (1, Atom.WORD)),
    ((-1, Atom.WORD), (0, Atom.TAGS)),
    ((0, Atom.TAGS), (1, Atom.WORD)),
    ((0, Atom.WORD), (1, Atom.TOP_TAG)),
    ((0, Atom.TAGS), (1, Atom.TOP_TAG), (2, Atom.TOP_TAG)),
    ((-1, Atom.SHAPE), (0, Atom.SHAPE), (1, Atom.SHAPE)),
]
_CLUSTER_PAIRS: list[Template] = [
    ((-1, Atom.CLUSTER_6), (0, Atom.CLUSTER_6)),
    ((0, Atom.CLUSTER_6), (1, Atom.CLUSTER_6)),
]
_WITH_HISTORY: list[Template] = [
    (LAST_TAG,),
    (LAST_TWO_TAGS,),
    (LAST_TAG, (0, Atom.WORD)),
    (LAST_TAG, (0, Atom.TAGS), (1, Atom.TOP_TAG)),
]


def groups(columns: int, clustered: bool) -> list[list[Template]]:
    """Return the templates in the groups that the decoder treats differently.

    First, for each offset, those that read one word; then those that read several; and last those
    that wait for the tags before.
    """
    extra = range(Atom.COLUMN, Atom.COLUMN + columns)
    singles: list[list[Template]] = [
        [((offset, atom),) for atom in (*atoms, *extra)] for offset, atoms in _SINGLES.items()
    ]
    joint, with_history = [*_JOINT, *(_CLUSTER_PAIRS if clustered else [])], list(_WITH_HISTORY)
    for column in extra:
        joint += [
            tuple((first + step, column) for step in range(length))
            for length in (2, 3)
            for first in range(-REACH, REACH + 2 - length)
        ]
        joint += [((0, Atom.WORD), (offset, column)) for offset in (-1, 0, 1)]
        joint += [((offset, Atom.WORD), (0, column)) for offset in (-1, 1)]
        with_history += [(LAST_TAG, (0, column)), (LAST_TAG, (0, column), (1, column))]
    return [*singles, joint, with_history]
