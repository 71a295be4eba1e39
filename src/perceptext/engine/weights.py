"""Hold finished weights as small integers, to predict with and to save.

A model predicts from the same integers that it saves, so a loaded model gives the same answers.
Rows are summed in blocks of a fixed width, whose sums the compiler keeps in registers.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any, Self

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.index import MAX_ROWS, Index
from perceptext.engine.learner import Example, Learner
from perceptext.engine.sparse import SparseRows

if not cython.compiled:
    from perceptext.engine.pruning import bar, peaks

if TYPE_CHECKING:
    from perceptext.engine.modelfile import ModelFile

Cell = cython.fused_type(cython.schar, cython.short)
# Times a single bit, this has top six bits that tell which it was.
DE_BRUIJN = cython.declare(cython.ulonglong, 0x03F79D71B4CB0A89)
BIT_AT = cython.declare(cython.int[64], [0] * 64)
for _bit in range(64):
    BIT_AT[DE_BRUIJN << _bit >> 58 & 63] = _bit
BYTE_LEVELS = 127
MOST_BYTE_ROWS = 32767 // 128  # So many rows of `ByteWeights` add up within 16 bits.


class Weights:
    """A feature's weight for a label is `unit * level(index.find(key), label)`.

    Row 0 is zero, and so is the padding that makes a row a whole number of 16-byte vectors. A
    subclass holds the `cells`, of the `struct` type `CODE`.
    """

    CODE = ""

    def __init__(self, index: Index, labels: cython.Py_ssize_t, unit: cython.double) -> None:
        self.index, self.labels, self.unit, self.stride = index, labels, unit, _stride(labels)

    def level(self, row: cython.Py_ssize_t, label: cython.Py_ssize_t) -> cython.int:
        """Return a weight, in units."""
        return self._get(row * self.stride + label)

    def _get(self, cell: cython.Py_ssize_t) -> cython.int:
        raise NotImplementedError

    def _set(self, row: cython.Py_ssize_t, label: cython.int, level: cython.int) -> cython.void:
        raise NotImplementedError

    def check(self) -> None:
        """Raise any error that a change could not."""

    def width(self, row: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Return for how many labels a row has cells."""
        return self.labels

    def label_at(self, row: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.int:
        return at

    def _fill(self, masks: cython.uchar[::1], levels: memoryview) -> bool:
        raise NotImplementedError

    @classmethod
    def freeze(
        cls,
        index: Index,
        learner: Learner,
        levels: cython.int,
        least: cython.double = 0,
        finest: cython.double = 0,
        most: cython.Py_ssize_t = MAX_ROWS,
    ) -> Self:
        """Round the averaged weights to integers within ±`levels`, in units of `finest` or more.

        Features are dropped if all their weights round to zero or are smaller than `least`, and
        the lightest also where there are over `most`. Sparse rows lose every weight below `least`.
        """
        sizes: cython.double[::1] = peaks(learner, index.size, False)
        row: cython.int
        at: cython.Py_ssize_t
        top: cython.double = 0
        for row in range(index.size):
            top = max(top, sizes[row])
        unit: cython.double = max(top / levels, finest) or 1
        least = max(least, unit / 2, bar(sizes, most) * (1 + 1e-12))
        kept: Index = Index()
        for row in range(1, index.size):
            if sizes[row] >= least:
                kept.add(index.key(row))
        weights: Weights = cls(kept, learner.labels, unit)
        place: cython.Py_ssize_t = 0
        faint: cython.double = unit / 2 if learner.sparse is None else least
        for row in range(1, index.size):
            place += sizes[row] >= least
            for at in range(learner.width(row) if sizes[row] >= least else 0):
                mean: cython.double = learner.mean_at(row, at)
                if abs(mean) >= faint:
                    weights._set(place, learner.label_at(row, at), _nearest(mean / unit))
        learner.check()
        weights.check()
        return weights  # type: ignore[return-value]

    def copy_to(self, learner: Learner) -> None:
        """Put these weights in a new learner that has at least as many rows and labels."""
        row: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for row in range(self.index.size):
            for at in range(self.width(row)):
                label: cython.int = self.label_at(row, at)
                if self.level(row, label):
                    learner.put(row, label, self.level(row, label) * self.unit)

    def arrays(self) -> dict[str, Any]:
        """Return the stored form: keys, a bit for each non-zero weight, and those weights."""
        mask_bytes: cython.Py_ssize_t = (self.labels + 7) // 8
        masks: cython.uchar[::1] = zeros("B", (self.index.size - 1) * mask_bytes)
        values: cython.short[::1] = zeros("h", self.index.size * self.labels)
        count: cython.Py_ssize_t = 0
        row: cython.Py_ssize_t
        label: cython.Py_ssize_t
        for row in range(1, self.index.size):
            for label in range(self.labels):
                if self.level(row, label):
                    masks[(row - 1) * mask_bytes + (label >> 3)] |= 1 << (label & 7)
                    values[count] = self.level(row, label)
                    count += 1
        used = memoryview(values)[:count]
        return {
            "keys": self.index.keys(),
            "masks": masks,
            "weights": used if self.CODE == "h" else array(self.CODE, used),
            "unit": array("d", [self.unit]),
        }

    @classmethod
    def read(cls, stored: ModelFile, labels: cython.Py_ssize_t) -> Self:
        """Rebuild weights from their `arrays`, checking every size."""
        unit = stored.array("unit", "d", 1)[0]
        stored.require(1e-30 < unit < 1e30, "the unit of the weights")
        weights = cls(Index.read(stored), labels, unit)
        weights._restore(stored, stored.array("weights", cls.CODE))
        return weights

    def _restore(self, stored: ModelFile, levels: memoryview) -> None:
        masks = stored.array("masks", "B", (self.index.size - 1) * ((self.labels + 7) // 8))
        stored.require(self._fill(masks, levels), "the weights")


class ByteWeights(Weights):
    """Weights of 8 bits, so that more of them stay in the processor's cache. They never change.

    Amended ones share their cells with the original, and hold what differs in `recent`, whose rows
    they number from -1 down. `size` is the number of rows that they would have when `merged`.
    """

    CODE = "b"

    def __init__(
        self, index: Index, labels: cython.Py_ssize_t, unit: cython.double, cells: Any = None
    ) -> None:
        super().__init__(index, labels, unit)
        self._cells = zeros("b", index.size * self.stride) if cells is None else cells
        self.recent: Any = None
        self.size, self._places = index.size, zeros("i", 1)

    def under(self, recent: ByteWeights, places: cython.int[::1], size: cython.int) -> ByteWeights:
        """Return these cells with other recent rows, each of which has its place among `size`."""
        result: ByteWeights = ByteWeights(self.index, self.labels, self.unit, self._cells)
        result.recent, result._places, result.size = recent, places, size
        return result

    def merged(self) -> ByteWeights:
        """Return the same weights with no recent rows."""
        if self.recent is None:
            return self
        index: Index = Index.of(self.index.keys())
        cells = zeros("b", self.size * self.stride)
        cells[: len(self._cells)] = memoryview(self._cells)
        row: cython.int
        label: cython.Py_ssize_t
        for row in range(1, self.recent.index.size):
            index.add(self.recent.index.key(row))
        result: ByteWeights = ByteWeights(index, self.labels, self.unit, cells)
        for row in range(1, self.recent.index.size):
            for label in range(self.labels):
                result.put(self._places[row], label, self.recent.level(row, label))
        return result

    def arrays(self) -> dict[str, Any]:
        return Weights.arrays(self.merged())

    def find(self, key: cython.ulonglong) -> cython.int:
        row: cython.int = 0 if self.recent is None else self.recent.index.find(key)
        return -row if row else self.index.find(key)

    def place(self, row: cython.int) -> cython.int:
        """Return the number that a row would have when `merged`."""
        return row if row >= 0 else self._places[-row]

    def level(self, row: cython.Py_ssize_t, label: cython.Py_ssize_t) -> cython.int:
        if row < 0:
            return self.recent._cells[label - row * self.stride]
        return self._cells[row * self.stride + label]

    def put(
        self, row: cython.Py_ssize_t, label: cython.Py_ssize_t, level: cython.double
    ) -> cython.void:
        """Set a cell of weights that are not yet in use, as nearly as it allows."""
        self._cells[row * self.stride + label] = _nearest(max(-127.0, min(level, 127.0)))

    def _set(self, row: cython.Py_ssize_t, label: cython.int, level: cython.int) -> cython.void:
        self._cells[row * self.stride + label] = level

    def _fill(self, masks: cython.uchar[::1], levels: memoryview) -> bool:
        small: cython.schar[::1] = levels
        return _unpack(self, self._cells, masks, small)

    def fetch(
        self, keys: cython.ulonglong[::1], rows: cython.int[::1], count: cython.Py_ssize_t
    ) -> cython.int:
        """Find the rows of the first `count` keys, and touch them so that the waits overlap.

        The result means nothing; it keeps the compiler from dropping the reads.
        """
        self.index.find_all(keys, rows, count)
        touched: cython.int = 0
        at: cython.Py_ssize_t
        for at in range(count):
            start: cython.Py_ssize_t = rows[at] * self.stride
            touched ^= self._cells[start] ^ self._cells[start + self.labels - 1]
        for at in range(0 if self.recent is None else count):
            row: cython.int = self.recent.index.find(keys[at])
            rows[at] = -row if row else rows[at]
        return touched

    def first_total(
        self, rows: cython.int[::1], start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.int:
        """Add up label 0 of `rows[start:stop]`, none of which may be recent."""
        total: cython.int = 0
        at: cython.Py_ssize_t
        for at in range(start, stop):
            total += self._cells[rows[at] * self.stride]
        return total

    def add_rows(
        self,
        rows: cython.int[::1],
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
        sums: cython.short[::1],
        to: cython.Py_ssize_t,
    ) -> cython.void:
        """Add `rows[start:stop]` to the `stride` sums from `to` on. See `MOST_BYTE_ROWS`."""
        done: cython.Py_ssize_t = 0
        while done + 32 <= self.stride:
            done += _add_block(self, rows, start, stop, sums, to, done, 32)
        if done + 24 <= self.stride:
            done += _add_block(self, rows, start, stop, sums, to, done, 24)
        while done + 8 <= self.stride:
            done += _add_block(self, rows, start, stop, sums, to, done, 8)
        while done < self.stride:
            done += _add_block(self, rows, start, stop, sums, to, done, 1)
        at: cython.Py_ssize_t
        for at in range(start, start if self.recent is None else stop):
            for done in range(self.stride if rows[at] < 0 else 0):
                sums[to + done] += self.recent._cells[done - rows[at] * self.stride]


class ShortWeights(Weights):
    """Weights of 16 bits, which can grow and change while no thread reads them."""

    CODE = "h"

    def __init__(self, index: Index, labels: cython.Py_ssize_t, unit: cython.double) -> None:
        super().__init__(index, labels, unit)
        self._cells = zeros("h", index.size * self.stride)

    def _get(self, cell: cython.Py_ssize_t) -> cython.int:
        return self._cells[cell]

    def _set(self, row: cython.Py_ssize_t, label: cython.int, level: cython.int) -> cython.void:
        self._cells[row * self.stride + label] = level

    def _fill(self, masks: cython.uchar[::1], levels: memoryview) -> bool:
        large: cython.short[::1] = levels
        return _unpack(self, self._cells, masks, large)

    def copy(self) -> ShortWeights:
        """Return the same weights with an index of their own. Dense only."""
        copy: ShortWeights = ShortWeights(Index.of(self.index.keys()), self.labels, self.unit)
        copy.rows(0, self.index.size)[:] = self.rows(0, self.index.size)
        return copy

    def rows(self, start: int, stop: int) -> memoryview:
        """Return the cells of some rows, padding included, to read or to write."""
        return memoryview(self._cells)[start * self.stride : stop * self.stride]

    def score(self, example: Example, scores: cython.double[::1]) -> cython.void:
        """Set the first `stride` scores to each label's dot product with the example, in units.

        Its values are whole numbers below 2048, so 32 products add up exactly in 32 bits.
        """
        first: cython.Py_ssize_t
        for first in range(self.stride):
            scores[first] = 0
        start: cython.Py_ssize_t
        for start in range(0, example.size, 32):
            first = 0
            while first + 40 <= self.stride:
                first += _score_block(self, example, start, scores, first, 40)
            if first + 24 <= self.stride:
                first += _score_block(self, example, start, scores, first, 24)
            while first + 8 <= self.stride:
                first += _score_block(self, example, start, scores, first, 8)
            while first + 2 <= self.stride:
                first += _score_block(self, example, start, scores, first, 2)
            if first < self.stride:
                _score_block(self, example, start, scores, first, 1)

    def reserve(self, rows: cython.Py_ssize_t, labels: cython.Py_ssize_t) -> None:
        """Grow to at least that many rows and labels."""
        stride: cython.Py_ssize_t = _stride(labels)
        row: cython.Py_ssize_t
        label: cython.Py_ssize_t
        if stride > self.stride:
            weights: cython.short[::1] = zeros("h", max(rows, self.index.size) * stride)
            for row in range(self.index.size):
                for label in range(self.labels):
                    weights[row * stride + label] = self._cells[row * self.stride + label]
            self._cells, self.stride = weights, stride
        elif rows * self.stride > len(self._cells):
            self._cells = grown(self._cells, rows * self.stride)
        self.labels = max(self.labels, labels)

    def add(
        self, row: cython.Py_ssize_t, label: cython.Py_ssize_t, change: cython.double
    ) -> cython.void:
        """Change a weight, as nearly as its integer allows."""
        units: cython.double = self.level(row, label) + change / self.unit
        self._set(row, label, _nearest(max(-32767.0, min(units, 32767.0))))

    def add_row(
        self, row: cython.Py_ssize_t, changes: cython.double[::1], scale: cython.double
    ) -> cython.void:
        """Add `scale` times the first `stride` changes to a row, and use them up. Dense only."""
        label: cython.Py_ssize_t
        scale /= self.unit
        for label in range(self.stride):
            changes[label] = scale * changes[label] + self._cells[row * self.stride + label]
        self.put_row(row, changes, 1)

    def put_row(
        self, row: cython.Py_ssize_t, weights: cython.double[::1], scale: cython.double
    ) -> cython.void:
        """Set a row to `scale` times the first `stride` weights, as nearly as it can hold them."""
        start: cython.Py_ssize_t = row * self.stride
        label: cython.Py_ssize_t
        for label in range(self.stride):
            # With the offset, cutting off the fraction rounds to the nearest, without a branch.
            units: cython.double = min(max(scale * weights[label] + 32768.5, 1.0), 65535.0)
            self._cells[start + label] = cython.cast(cython.int, units) - 32768


class SparseWeights(ShortWeights):
    """The same for thousands of labels, with only the weights that are not zero."""

    def __init__(self, index: Index, labels: cython.Py_ssize_t, unit: cython.double) -> None:
        Weights.__init__(self, index, labels, unit)
        self._rows = SparseRows(False)
        self._rows.reserve(index.size)

    def level(self, row: cython.Py_ssize_t, label: cython.Py_ssize_t) -> cython.int:
        return cython.cast(cython.int, self._rows.values[self._rows.find(row, label)])

    def _set(self, row: cython.Py_ssize_t, label: cython.int, level: cython.int) -> cython.void:
        cell: cython.Py_ssize_t = self._rows.place(row, label)
        self._rows.values[cell] = level if cell else 0

    def width(self, row: cython.Py_ssize_t) -> cython.Py_ssize_t:
        return self._rows.sizes[row]

    def label_at(self, row: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.int:
        return self._rows.labels[self._rows.starts[row] + at]

    def score(self, example: Example, scores: cython.double[::1]) -> cython.void:
        at: cython.Py_ssize_t
        for at in range(self.stride):
            scores[at] = 0
        for at in range(example.size):
            self._rows.add_row(example.rows[at], example.values[at], scores)

    def reserve(self, rows: cython.Py_ssize_t, labels: cython.Py_ssize_t) -> None:
        self._rows.reserve(rows)
        self.stride = max(self.stride, _stride(labels))
        self.labels = max(self.labels, labels)

    def check(self) -> None:
        if self._rows.starved:
            raise MemoryError

    def arrays(self) -> dict[str, Any]:
        arrays = self._rows.arrays(self.index.size)
        values: cython.float[::1] = arrays.pop("live")
        levels: cython.short[::1] = zeros("h", len(values))
        at: cython.Py_ssize_t
        for at in range(len(values)):
            levels[at] = cython.cast(cython.short, values[at])
        del arrays["lags"]
        return arrays | {
            "keys": self.index.keys(),
            "weights": levels,
            "unit": array("d", [self.unit]),
        }

    def _restore(self, stored: ModelFile, levels: memoryview) -> None:
        self._rows.restore(stored, self.index.size, self.labels, array("f", levels))


def short_weights(sparse: object) -> type[ShortWeights]:
    return SparseWeights if sparse else ShortWeights


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_block(
    weights: ByteWeights,
    rows: cython.int[::1],
    start: cython.Py_ssize_t,
    stop: cython.Py_ssize_t,
    out: cython.short[::1],
    to: cython.Py_ssize_t,
    first: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    sums = cython.declare(cython.short[32])
    at: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    for lane in range(width):
        sums[lane] = out[to + first + lane]
    for at in range(start, stop):
        cell: cython.Py_ssize_t = rows[at] * weights.stride + first
        # This skips recent rows. Without a test, GCC fuses two rounds and fails to vectorise them.
        if cell >= 0:
            for lane in range(width):
                sums[lane] += weights._cells[cell + lane]
    for lane in range(width):
        out[to + first + lane] = sums[lane]
    return width


@cython.cfunc
def _stride(labels: cython.Py_ssize_t) -> cython.Py_ssize_t:
    return labels if labels <= 4 else (labels + 7) // 8 * 8


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _score_block(
    weights: ShortWeights,
    example: Example,
    start: cython.Py_ssize_t,
    scores: cython.double[::1],
    first: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """Score 32 rows for a block of labels."""
    sums = cython.declare(cython.int[40])
    at: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    for lane in range(width):
        sums[lane] = 0
    for at in range(start, min(start + 32, example.size)):
        cell: cython.Py_ssize_t = example.rows[at] * weights.stride + first
        value: cython.short = cython.cast(cython.short, example.values[at])
        if value:  # A test helps GCC, as above.
            for lane in range(width):
                sums[lane] += value * weights._cells[cell + lane]
    for lane in range(width):
        scores[first + lane] += sums[lane]
    return width


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _nearest(value: cython.double) -> cython.int:
    return cython.cast(cython.int, value + (0.5 if value > 0 else -0.5))


@cython.cfunc
def _unpack(
    weights: Weights, cells: Cell[::1], masks: cython.uchar[::1], levels: Cell[::1]
) -> cython.bint:
    """Spread the levels over the cells that the masks name, and say whether the two agreed."""
    labels: cython.Py_ssize_t = weights.labels  # Else each write to a cell would reload these.
    stride: cython.Py_ssize_t = weights.stride
    mask_bytes: cython.Py_ssize_t = (labels + 7) // 8
    count: cython.Py_ssize_t = len(levels)
    used: cython.Py_ssize_t = 0
    row: cython.Py_ssize_t
    first: cython.Py_ssize_t
    byte: cython.Py_ssize_t
    for row in range(1, weights.index.size):
        for first in range(0, mask_bytes, 8):
            mask: cython.ulonglong = 0
            for byte in range(min(first + 8, mask_bytes) - 1, first - 1, -1):
                mask = mask << 8 | masks[(row - 1) * mask_bytes + byte]
            while mask:
                lowest: cython.ulonglong = mask & (mask ^ mask - 1)
                label: cython.Py_ssize_t = 8 * first + BIT_AT[lowest * DE_BRUIJN >> 58 & 63]
                if label >= labels or used == count:
                    return False
                cells[row * stride + label] = levels[used]  # type: ignore[index]
                used += 1
                mask ^= lowest
    return used == count
