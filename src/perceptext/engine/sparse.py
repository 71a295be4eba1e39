"""Hold weights for thousands of labels, where a feature has one for only a few of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from perceptext.engine.arrays import grown, zeros

if TYPE_CHECKING:
    from perceptext.engine.modelfile import ModelFile

MOST_DENSE_LABELS = 256
CROWDED = cython.declare(cython.Py_ssize_t, 1 << 24)  # Cells, of about 30 bytes in training.


class SparseRows:
    """Row `r` is the `sizes[r]` cells from `starts[r]` on, in the order of their `labels`.

    A cell has a value, and perhaps a lag. Cell 0 stands for all that are absent, and stays zero. A
    row has room for a power of two of cells, and the room that it outgrows goes to the next.
    Kernels cannot raise an error, so `starved` says that memory ran out and a change was lost.
    """

    def __init__(self, lagging: cython.bint) -> None:
        self.starts, self.sizes = zeros("q", 1), zeros("i", 1)
        self.labels, self.values, self.lags = zeros("i", 1), zeros("f", 1), zeros("d", lagging)
        self._free = zeros("q", 32)  # For each power, a chain of spare rooms, through `labels`.
        self._used, self._count, self.starved = 1, 0, False

    def reserve(self, rows: cython.Py_ssize_t) -> cython.int:
        if rows > len(self.sizes):
            self.starts, self.sizes = grown(self.starts, rows), grown(self.sizes, rows)
        return 0

    def is_crowded(self) -> cython.bint:
        return self._count > CROWDED

    def find(self, row: cython.Py_ssize_t, label: cython.int) -> cython.Py_ssize_t:
        at: cython.Py_ssize_t = self._search(row, label)
        cell: cython.Py_ssize_t = self.starts[row] + at
        return cell if at < self.sizes[row] and self.labels[cell] == label else 0

    def place(self, row: cython.Py_ssize_t, label: cython.int) -> cython.Py_ssize_t:
        """Return a cell, adding it if it is absent. Return 0 only if that left us `starved`."""
        at: cython.Py_ssize_t = self._search(row, label)
        size: cython.Py_ssize_t = self.sizes[row]
        if at < size and self.labels[self.starts[row] + at] == label:
            return self.starts[row] + at
        if not size & size - 1 and not self._enlarge(row):
            return 0
        cell: cython.Py_ssize_t
        for cell in range(self.starts[row] + size, self.starts[row] + at, -1):
            self._copy(cell - 1, cell)
        cell = self.starts[row] + at
        self._copy(0, cell)
        self.labels[cell] = label
        self.sizes[row] += 1
        self._count += 1
        return cell

    def _search(self, row: cython.Py_ssize_t, label: cython.int) -> cython.Py_ssize_t:
        """Return how many of a row's labels are below this one."""
        start: cython.Py_ssize_t = self.starts[row]
        size: cython.Py_ssize_t = self.sizes[row]
        if not size or self.labels[start + size - 1] < label:
            return size
        # Labels are distinct, so in a row that is nearly full there is little to search.
        at: cython.Py_ssize_t = max(size - 1 - (self.labels[start + size - 1] - label), 0)
        size = min(size, label + 1) - at
        while size > 1:
            at += (size >> 1) * (self.labels[start + at + (size >> 1) - 1] < label)
            size -= size >> 1
        return at + (self.labels[start + at] < label)

    def _enlarge(self, row: cython.Py_ssize_t) -> cython.bint:
        size: cython.Py_ssize_t = self.sizes[row]
        power: cython.int = 0
        while 1 << power <= size:
            power += 1
        start: cython.Py_ssize_t = self._free[power]
        if start:
            self._free[power] = self.labels[start]
        else:
            start = self._used
            if start + (1 << power) > self.labels.shape[0]:
                with cython.gil:
                    if not self._grow(start + (1 << power)):
                        return False
            self._used += 1 << power
        at: cython.Py_ssize_t
        for at in range(size):
            self._copy(self.starts[row] + at, start + at)
        if size:
            self.labels[self.starts[row]] = self._free[power - 1]
            self._free[power - 1] = self.starts[row]
        self.starts[row] = start
        return True

    def _grow(self, cells: cython.Py_ssize_t) -> cython.bint:
        try:
            self.lags = grown(self.lags, cells) if len(self.lags) else self.lags
            self.values = grown(self.values, cells)
            self.labels = grown(self.labels, cells)  # Last, as its length vouches for the others.
        except MemoryError:
            self.starved = True
        return not self.starved

    def _copy(self, cell: cython.Py_ssize_t, to: cython.Py_ssize_t) -> cython.void:
        self.labels[to], self.values[to] = self.labels[cell], self.values[cell]
        if self.lags.shape[0]:
            self.lags[to] = self.lags[cell]

    def add_row(
        self, row: cython.Py_ssize_t, times: cython.double, scores: cython.double[::1]
    ) -> cython.void:
        cell: cython.Py_ssize_t
        for cell in range(self.starts[row], self.starts[row] + self.sizes[row]):
            scores[self.labels[cell]] += times * self.values[cell]

    def arrays(self, rows: cython.Py_ssize_t) -> dict[str, Any]:
        """Return the stored form of the first `rows` rows, with no gaps between them."""
        sizes = memoryview(self.sizes)[:rows]
        count: cython.Py_ssize_t = sum(sizes)
        labels: cython.short[::1] = zeros("h", count)
        values: cython.float[::1] = zeros("f", count)
        lags: cython.double[::1] = zeros("d", count if len(self.lags) else 0)
        row: cython.Py_ssize_t
        cell: cython.Py_ssize_t
        count = 0
        for row in range(rows):
            for cell in range(self.starts[row], self.starts[row] + self.sizes[row]):
                labels[count], values[count] = self.labels[cell], self.values[cell]
                if len(lags):
                    lags[count] = self.lags[cell]
                count += 1
        return {"row sizes": sizes, "cell labels": labels, "live": values, "lags": lags}

    def restore(
        self,
        stored: ModelFile,
        rows: cython.Py_ssize_t,
        most: cython.int,
        values: cython.float[::1],
    ) -> None:
        """Fill new rows from their `arrays`, with these values, for labels below `most`."""
        sizes: cython.int[::1] = stored.array("row sizes", "i", rows)
        labels: cython.short[::1] = stored.array("cell labels", "h", len(values))
        lags: cython.double[::1] = (
            stored.array("lags", "d", len(values)) if len(self.lags) else zeros("d", 0)
        )
        self.reserve(rows)
        done: cython.Py_ssize_t = 0
        row: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for row in range(rows):
            if not 0 <= sizes[row] <= min(len(values) - done, most if row else 0):
                break
            for at in range(done, done + sizes[row]):
                cell: cython.Py_ssize_t = (
                    self.place(row, labels[at]) if 0 <= labels[at] < most else 0
                )
                if cell:
                    self.values[cell] = values[at]
                if cell and len(lags):
                    self.lags[cell] = lags[at]
            done += self.sizes[row]
        if self.starved:
            raise MemoryError
        stored.require(done == len(values), "the weights")
