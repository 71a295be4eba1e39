"""The examples that one process holds, and the steps of training that each shard takes alone."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import repeat
from typing import Any, cast

from perceptext.training.holdout import LARGEST_GROUP, HoldOut, Matcher, lot
from perceptext.training.spool import Spool
from perceptext.training.task import Outline, Reading, Survey, Task


class Shard(Spool[Any]):
    """It serves one run of training, and so one set of candidates for the hold-out."""

    def __init__(self, task: Reading[Any], given: Iterable[Any]) -> None:
        super().__init__(task.read(given), task.weigh, task.block_weight, task.seed)
        self.task = task
        self._groups: list[list[tuple[int, int]]] = []  # The block and place of each member.

    def outlines(self) -> list[Outline]:
        return list(map(self.task.outline, self))

    def candidates(self, count: int) -> list[tuple[int, bytes]]:
        """Return the lot and sketch of that many distinct texts: those with the lowest lots."""
        drawn: dict[int, str] = {}
        for block in self:
            texts = list(map(self.task.text, block))
            drawn.update(zip(map(lot, texts, repeat(self.task.seed)), texts, strict=True))
            drawn = {number: drawn[number] for number in nsmallest(count, drawn)}
        return list(zip(drawn, map(Matcher(HoldOut()).sketch, drawn.values()), strict=True))

    def group_sizes(self, holdout: HoldOut) -> list[int]:
        return list(map(len, self._members(holdout)))

    def survey(self, holdout: HoldOut) -> Survey:
        task = cast("Task[Any, Any]", self.task)
        return task.survey(self.taught(block, holdout) for block in range(len(self)))

    def taught(self, block: int, holdout: HoldOut) -> list[Any]:
        """Return a block without what is held back."""
        held = self._held_places(holdout).get(block)
        return (
            [each for at, each in enumerate(self[block]) if at not in held] if held else self[block]
        )

    def held(self, holdout: HoldOut) -> Iterator[Any]:
        for block, places in sorted(self._held_places(holdout).items()):
            yield from map(self[block].__getitem__, sorted(places))

    def _held_places(self, holdout: HoldOut) -> dict[int, set[int]]:
        places: dict[int, set[int]] = {}
        for number in holdout.chosen:
            for block, at in self._members(holdout)[number]:
                places.setdefault(block, set()).add(at)
        return places

    def _members(self, holdout: HoldOut) -> list[list[tuple[int, int]]]:
        """Find each candidate's group. Of one that is too large, a part shows that it is."""
        if holdout.lots and not self._groups:
            self._groups = [[] for _ in holdout.lots]
            groups_of, seed = Matcher(holdout).groups_of, self.task.seed
            for block, examples in enumerate(self):
                for at, text in enumerate(map(self.task.text, examples)):
                    for number in groups_of(text, seed):
                        if len(self._groups[number]) <= LARGEST_GROUP:
                            self._groups[number].append((block, at))
        return self._groups
