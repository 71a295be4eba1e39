"""What suites yield, and how it is printed as Markdown."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Table(NamedTuple):
    """`columns` maps each heading to its cells' format spec, which is empty for text."""

    title: str
    columns: dict[str, str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""

    def __str__(self) -> str:
        specs = self.columns.values()
        lines = [list(self.columns), ["--:" if spec else "---" for spec in specs]]
        lines += [list(map(_cell, row, specs)) for row in self.rows]
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return "\n\n".join(filter(None, [f"### {self.title}", self.caption, table]))


class Target(NamedTuple):
    """A figure and the one bound that it should keep. `spec` formats both."""

    title: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    above: float | None = None
    spec: str = ".2f"

    def row(self) -> list[str]:
        if self.at_least is not None:
            wanted, bound, met = "at least", self.at_least, self.value >= self.at_least
        elif self.at_most is not None:
            wanted, bound, met = "at most", self.at_most, self.value <= self.at_most
        else:
            wanted, bound, met = "above", self.above, self.value > self.above
        unknown = math.isnan(self.value) or math.isnan(bound)
        verdict = "not measured" if unknown else "met" if met else "**missed**"
        return [
            self.title,
            _cell(self.value, self.spec),
            f"{wanted} {_cell(bound, self.spec)}",
            verdict,
        ]


class Panel(NamedTuple):
    """One plot of the chart: `{system: (speed, accuracy from 0 to 1)}`, with ours first."""

    title: str
    unit: str
    points: dict[str, tuple[float, float]]
    note: str = ""


def targets_table(targets: Iterable[Target]) -> Table:
    columns = dict.fromkeys(["Figure", "Measured", "Target", "Verdict"], "")
    return Table("Targets", columns, [target.row() for target in targets])


def measured(values: Iterable[float]) -> list[float]:
    """Drop the NaNs, which would upset `min` and `max`, unless nothing else is left."""
    return [value for value in values if not math.isnan(value)] or [math.nan]


def _cell(value: Any, spec: str) -> str:
    return "-" if isinstance(value, float) and math.isnan(value) else format(value, spec)
