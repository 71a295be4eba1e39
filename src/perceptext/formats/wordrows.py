"""Read tagged sentences from a table that has a word in each row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from perceptext.errors import DataError
from perceptext.formats.columns import is_remark
from perceptext.formats.encoding import Notify
from perceptext.formats.findings import Findings
from perceptext.formats.lines import Passage
from perceptext.formats.names import plain
from perceptext.formats.schemes import Sentence, Tagged, is_marked
from perceptext.formats.table import Batch, Table, as_texts, sampled
from perceptext.formats.wordroles import WordRoles, announce, not_tagged

NO_WORD = "left out a tag that has no word"
_STOP = re.compile(r"[.。．।۔።։]|[!?！？؟]+")
_CLOSERS = {")", "]", "”", "’", "''", "」", "』", "）"}
_LONG, _LONGEST = 100, 2000  # Words in a sentence. Past the second, it is cut.
_HAVE_BLANK_ROWS = ("csv", "workbook", "columns")


def read_word_rows(
    table: Table, roles: WordRoles, findings: Findings, notify: Notify
) -> Iterator[Tagged]:
    """A sentence ends as its own column says, or else at a blank row, or else at a full stop."""
    first, batches = sampled(table.batches)
    rows = len(table.sample[0])
    steps = Counter(b - a for a, b in pairwise(first.lines[:rows] if first else ()))
    # Some files have a blank line after every row.
    step = min(steps, default=1) if table.format in _HAVE_BLANK_ROWS and not roles.sentence else 0
    ends = steps.total() - steps[step] if step else 0
    if roles.sentence:
        ends = len(set(zip(*[table.sample[at] for at in roles.sentence], strict=True)))
    stops = sum(_STOP.fullmatch(word) is not None for word in table.sample[roles.word])
    # Marks that are so few end documents, or are slips.
    at_stops = not ends or rows > _LONG * (ends + 1) or (step > 0 and stops > 2 * (ends + 1))
    if rows >= _LONG and not (ends or stops or table.format == "columns"):
        raise not_tagged(table.name, "marks no sentences, by a column, blank rows or full stops")
    marks = [f"by column {table.title(at)}" for at in roles.sentence[:1]] or ["at blank rows"]
    marks = marks * bool(ends) + ["at full stops"] * at_stops
    announce(table, roles, notify, f", sentences ended {' and '.join(marks)}")
    gatherer = _Gatherer(table, roles, step, at_stops, findings)
    for batch in filter(None, batches):
        gatherer.add(batch)
        yield gatherer.taken()
    gatherer.close()
    yield gatherer.taken()


class _Gatherer:
    """Gathers rows into sentences. A blank row shows as more than `step` between two lines."""

    def __init__(
        self, table: Table, roles: WordRoles, step: int, at_stops: bool, findings: Findings
    ) -> None:
        self._table, self._roles, self._findings = table, roles, findings
        self._step, self._at_stops = step, at_stops
        self._header = tuple(table.columns[at].strip() for at in roles.fields)
        self._names = [""] * len(roles.sentence)
        self._done: list[Sentence] = []
        self._open: Sentence = []
        self._lines: list[int] = []
        self._next_line, self._stopped = 0, False

    def add(self, batch: Batch) -> None:
        if batch.overflowing:
            raise DataError(
                f"{self._table.place(batch.overflowing[0])}: this row has more than the table's "
                f"{len(self._table.columns)} columns. "
                f"Put quote marks around a cell that holds {self._table.separator!r}."
            )
        columns = [as_texts(batch.column(at)) for at in self._roles.fields]
        rows = zip(*[map(str.strip, column) for column in columns], strict=True)
        for row, line, starts in zip(
            rows, batch.lines, self._starts(batch, columns[0]), strict=True
        ):
            if starts or not any(row) or row == self._header or is_remark(row[0]):
                self.close()
                if not starts or row == self._header or is_remark(row[0]):
                    continue
            if not row[0]:
                if row[-1]:
                    self._findings.add(NO_WORD, line)
                continue
            if self._at_stops:
                self._watch(row)
            if len(self._open) >= _LONGEST and not _goes_on(row):
                self._findings.add(f"cut a sentence after {_LONGEST:,} words", line)
                self.close()
            self._open.append(row)
            self._lines.append(line)

    def _starts(self, batch: Batch, words: list[str]) -> list[bool]:
        starts = [False] * len(words)
        for which, column in enumerate(self._roles.sentence):
            for at, name in enumerate(as_texts(batch.column(column))):
                if name != self._names[which] and name.strip():
                    starts[at] |= plain(name) != plain(self._names[which])
                    self._names[which] = name
        for at, line in enumerate(batch.lines if self._step else ()):
            starts[at] = line > self._next_line
            self._next_line = line + self._step + words[at].count("\n")
        return starts

    def _watch(self, row: tuple[str, ...]) -> None:
        """Close the sentence before the first word after a full stop and its closing marks."""
        word, stop = row[0], _STOP.fullmatch(row[0]) is not None
        if self._stopped and not stop:
            if word in _CLOSERS or (word == '"' and sum(r[0] == '"' for r in self._open) % 2):
                return
            if not _goes_on(row):
                self.close()
        self._stopped = stop

    def close(self) -> None:
        if self._open:
            self._done.append(self._open)
        self._open, self._stopped = [], False

    def taken(self) -> Tagged:
        """Hand over the sentences that have ended."""
        done, count = self._done, len(self._lines) - len(self._open)
        lines, self._lines, self._done = self._lines[:count], self._lines[count:], []
        return Tagged(done, lines.copy)


def _goes_on(row: tuple[str, ...]) -> bool:
    return is_marked(row[-1], "IMEL")


def with_marks_quoted(
    start: Passage, passages: Iterable[Passage | None], separator: str
) -> Iterator[Passage]:
    """Quote the words `"` and `,` where a script joined cells without doing so.

    Two such quote marks would else make one cell of all the rows between them.
    """
    counts = Counter(line.count(separator) for line in start.lines() if line.strip())
    usual, rows = counts.most_common(1)[0] if counts else (0, 0)
    for passage in filter(None, passages):
        if not usual or 2 * rows <= counts.total():
            yield passage
            continue
        lines = [
            _quoted(line, separator, usual + 1)
            if '"' in line or line.count(separator) > usual
            else line
            for line in passage.lines()
        ]
        yield Passage("\n".join(chain(lines, [""])), passage.line)


def _quoted(line: str, separator: str, width: int) -> str:
    cells = line.split(separator)
    if len(cells) == width and '"' in cells:
        return separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
    if '"' in line or not cells[-1]:
        return line
    at = len(cells) - 1
    while at > 0 and len(cells) > width:
        if not cells[at] and not cells[at - 1]:
            cells[at - 1 : at + 1] = [f'"{separator}"']
        at -= 1
    return separator.join(cells) if len(cells) == width else line
