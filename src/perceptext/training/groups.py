"""Sort texts into groups of near copies, and deal the groups into folds for cross-validation."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from perceptext.engine.random import Random
from perceptext.training.holdout import LARGEST_GROUP, HoldOut, Matcher


def leaders(texts: Sequence[str]) -> list[int]:
    """Return for each text the place of its group's first. It joins its earliest near copy."""
    sketches = list(map(Matcher(HoldOut()).sketch, texts))
    firsts: dict[bytes, int] = {}
    result = [firsts.setdefault(sketch[:8], at) for at, sketch in enumerate(sketches)]
    places = tuple(firsts.values())
    matcher = Matcher(HoldOut(places, tuple(map(sketches.__getitem__, places))))
    for at in places:
        result[at] = result[min([at, *map(places.__getitem__, matcher.like(sketches[at]))])]
    return [result[leader] for leader in result]


def folds(
    groups: Sequence[int], kinds: Sequence[Hashable], count: int, seed: int
) -> list[list[int]]:
    """Return the places in each of up to `count` folds, which share every kind of example evenly.

    A group stays whole unless it is so large that it is a formula, which new data has too.
    """
    sizes = Counter(groups)
    members = defaultdict(list)
    for at, group in enumerate(groups):
        members[group if sizes[group] <= LARGEST_GROUP else ~at].append(at)
    units, by_kind = list(members.values()), defaultdict(list)
    for unit in map(units.__getitem__, Random(seed).order(len(units))):
        by_kind[kinds[unit[0]]].append(unit)
    dealt = [unit for units in by_kind.values() for unit in units]
    return [
        sorted(at for unit in dealt[fold::count] for at in unit)
        for fold in range(min(count, len(dealt)))
    ]
