"""Count what a reader mended or left out, and say so once, with an example and its place."""

from collections import Counter

from perceptext.formats.encoding import Notify

_MOST_KINDS = 12


class Findings:
    """What was done to the file `name`. `unit` is what its places are called, such as "line"."""

    def __init__(self, name: str, unit: str, warn: Notify) -> None:
        self.name, self.unit, self.warn = name, unit, warn
        self.counts = Counter[str]()
        self._firsts: dict[str, str] = {}

    def add(self, done: str, line: object, example: str = "", count: int = 1) -> None:
        self.counts[done] += count
        if done not in self._firsts:
            self._firsts[done] = f"{self.unit} {line}" + (f": {example}" if example else "")

    def place(self, line: object) -> str:
        return f"{self.name}, {self.unit} {line}"

    def describe(self, done: str) -> str:
        count = self.counts[done]
        where = "once, at" if count == 1 else f"{count:,} times, first at"
        return f"{done} ({where} {self._firsts[done]})"

    def report(self) -> None:
        for done in list(self.counts)[:_MOST_KINDS]:
            self.warn(f"{self.name}: {self.describe(done)}.")
        if more := sum(list(self.counts.values())[_MOST_KINDS:]):
            self.warn(f"{self.name}: there are {more:,} more faults of such kinds.")
