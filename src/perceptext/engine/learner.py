"""Score sparse examples, update the weights, and average them exactly.

Every example advances the step, whether or not the guess was right, and a change made at step t
counts for the steps after t. Beside each weight we keep its lag, the sum of t * change, so the sum
of a weight over N steps is N * weight - lag. Averaging leaves the live weights alone, so training
can resume.
"""

from typing import TYPE_CHECKING, Any

import cython

from perceptext.engine.arrays import grown, zeros
from perceptext.engine.sparse import SparseRows

if TYPE_CHECKING:
    from perceptext.engine.modelfile import ModelFile

Stored = cython.fused_type(cython.float, cython.double)
FAINT = cython.declare(cython.double, 0.002)  # A smaller fall is not worth a new cell.


class Example:
    """A sparse vector: the first `size` rows, with their values. A kernel may fill it directly."""

    def __init__(self) -> None:
        self.rows = zeros("i", 64)
        self.values = zeros("d", 64)
        self.size = 0

    def reserve(self, size: cython.Py_ssize_t) -> cython.int:
        if size > self.rows.shape[0]:
            with cython.gil:
                self.rows, self.values = grown(self.rows, size), grown(self.values, size)
        return 0

    def clear(self) -> cython.void:
        self.size = 0

    def add(self, row: cython.int, value: cython.double) -> cython.int:
        self.reserve(self.size + 1)
        self.rows[self.size] = row
        self.values[self.size] = value
        self.size += 1
        return 0


class Learner:
    """A weight for each row and label. Callers `reserve` every row and label that they use.

    Arithmetic is in double precision. Weights are stored in single precision, which halves the
    waits for memory, unless the learner is `precise`. One thread uses a learner at a time.

    A `sparse` one is never precise, and holds only the weights that have been changed. To visit
    the weights of either kind, count up to a row's `width`.
    """

    def __init__(
        self,
        rows: cython.Py_ssize_t,
        labels: cython.Py_ssize_t,
        *,
        precise: cython.bint = False,
        averaged: cython.bint = True,
        sparse: cython.bint = False,
    ) -> None:
        self.precise, self.averaged = precise, averaged
        self.sparse: Any = SparseRows(averaged) if sparse else None
        self.rows = self.stride = self.steps = 0
        self._singles, self._doubles, self._lags = zeros("f", 0), zeros("d", 0), zeros("d", 0)
        self._resize(rows, labels)
        self.labels = labels

    def reserve(self, rows: cython.Py_ssize_t, labels: cython.Py_ssize_t) -> cython.int:
        """Grow to at least that many rows and labels. New weights are zero."""
        if rows > self.rows or labels > self.stride:
            with cython.gil:
                self._resize(
                    max(rows, 2 * self.rows) if rows > self.rows else self.rows,
                    labels + labels // 8 if labels > self.stride else self.stride,
                )
        self.labels = max(self.labels, labels)
        return 0

    def _resize(self, rows: cython.Py_ssize_t, stride: cython.Py_ssize_t) -> cython.void:
        # Nothing is replaced until all is allocated, so running out of memory does no harm.
        dense: cython.Py_ssize_t = rows if self.sparse is None else 0
        if self.sparse is not None:
            self.sparse.reserve(rows)
        singles = _copy(self._singles, self.stride, 0 if self.precise else dense, stride)
        doubles = _copy(self._doubles, self.stride, dense if self.precise else 0, stride)
        lags = _copy(self._lags, self.stride, dense if self.averaged else 0, stride)
        self.scores = zeros("d", stride)
        self._singles, self._doubles, self._lags = singles, doubles, lags
        self.rows, self.stride = rows, stride

    def score(self, example: Example) -> cython.void:
        """Set `scores` to each label's dot product with the example, under the live weights."""
        at: cython.Py_ssize_t
        if self.sparse is not None:
            for at in range(self.labels):
                self.scores[at] = 0
            for at in range(example.size):
                self.sparse.add_row(example.rows[at], example.values[at], self.scores)
        elif self.precise:
            _score(self, self._doubles, example)
        else:
            _score(self, self._singles, example)

    def check(self) -> None:
        """Raise the error that a kernel could not."""
        if self.sparse is not None and self.sparse.starved:
            raise MemoryError

    def best(self, excluded: cython.int) -> cython.int:
        """Return the top label but for `excluded`, or -1 if there is none. Ties go to the last."""
        best: cython.int = -1
        top: cython.double = 0
        label: cython.int
        for label in range(self.labels):
            if label != excluded and (best < 0 or self.scores[label] >= top):
                best, top = label, self.scores[label]
        return best

    def move(self, example: Example, label: cython.int, amount: cython.double) -> cython.void:
        """Add `amount` times the example to one label's weights. Every update is made of these."""
        if self.sparse is not None:
            self._move_sparse(example, label, amount)
        elif self.precise:
            _move(self, self._doubles, example, label, amount)
        else:
            _move(self, self._singles, example, label, amount)

    def _move_sparse(
        self, example: Example, label: cython.int, amount: cython.double
    ) -> cython.void:
        """Most changes are faint falls. Once memory is crowded, no fall makes a cell."""
        crowded: cython.bint = self.sparse.is_crowded()
        at: cython.Py_ssize_t
        for at in range(example.size):
            change: cython.double = amount * example.values[at]
            worth: cython.bint = change > 0 or (change < -FAINT and not crowded)
            row: cython.int = example.rows[at]
            cell: cython.Py_ssize_t = (
                self.sparse.place(row, label) if worth else self.sparse.find(row, label)
            )
            self._add_sparse(cell, change)

    def _add_sparse(self, cell: cython.Py_ssize_t, change: cython.double) -> cython.void:
        if cell:
            self.sparse.values[cell] += change
            if self.averaged:
                self.sparse.lags[cell] += self.steps * change

    def add(self, row: cython.Py_ssize_t, label: cython.int, change: cython.double) -> cython.void:
        cell: cython.Py_ssize_t = row * self.stride + label
        if self.sparse is None:
            self._store(cell, self.weight(row, label) + change)
            if self.averaged:
                self._lags[cell] += self.steps * change
        else:
            self._add_sparse(self.sparse.place(row, label), change)

    def width(self, row: cython.Py_ssize_t) -> cython.Py_ssize_t:
        return self.labels if self.sparse is None else self.sparse.sizes[row]

    def label_at(self, row: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.int:
        return at if self.sparse is None else self.sparse.labels[self.sparse.starts[row] + at]

    def mean_at(self, row: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.double:
        return self.mean(row, self.label_at(row, at))

    def weight(self, row: cython.Py_ssize_t, label: cython.Py_ssize_t) -> cython.double:
        if self.sparse is not None:
            return self.sparse.values[self.sparse.find(row, label)]
        cell: cython.Py_ssize_t = row * self.stride + label
        return self._doubles[cell] if self.precise else self._singles[cell]

    def total(self, row: cython.Py_ssize_t, label: cython.Py_ssize_t) -> cython.double:
        """Return the weight's sum over the steps so far. The learner must be `averaged`."""
        if self.sparse is not None:
            cell: cython.Py_ssize_t = self.sparse.find(row, label)
            weight: cython.double = self.sparse.values[cell]
            return self.steps * weight - self.sparse.lags[cell]
        return self.steps * self.weight(row, label) - self._lags[row * self.stride + label]

    def mean(self, row: cython.Py_ssize_t, label: cython.Py_ssize_t) -> cython.double:
        """Return the averaged weight, or the live one where there is nothing to average."""
        if self.averaged and self.steps:
            return self.total(row, label) / self.steps
        return self.weight(row, label)

    def put(
        self, row: cython.Py_ssize_t, label: cython.Py_ssize_t, weight: cython.double
    ) -> cython.void:
        """Set a weight, as if it had been so from the first step."""
        if self.sparse is None:
            self._store(row * self.stride + label, weight)
            if self.averaged:
                self._lags[row * self.stride + label] = 0
            return
        cell: cython.Py_ssize_t = self.sparse.place(row, label)
        if cell:
            self.sparse.values[cell] = weight
            if self.averaged:
                self.sparse.lags[cell] = 0

    def move_row(self, row: cython.Py_ssize_t, to: cython.Py_ssize_t) -> cython.void:
        """Give a row's weights and their past to the row `to`, or to none if 0. Dense only."""
        label: cython.Py_ssize_t
        for label in range(self.labels if to != row else 0):
            if to:
                self._store(to * self.stride + label, self.weight(row, label))
                if self.averaged:
                    self._lags[to * self.stride + label] = self._lags[row * self.stride + label]
            self.put(row, label, 0)

    def settle(self, rows: cython.Py_ssize_t) -> None:
        """Make the averaged weights of the first `rows` the live ones, and start a new average."""
        row: cython.Py_ssize_t
        label: cython.Py_ssize_t
        for row in range(rows):
            for label in range(self.labels):
                self.put(row, label, self.mean(row, label))
        self.steps = 0

    def _store(self, cell: cython.Py_ssize_t, weight: cython.double) -> cython.void:
        if self.precise:
            self._doubles[cell] = weight
        else:
            self._singles[cell] = weight

    def state(self, rows: cython.Py_ssize_t) -> dict[str, memoryview]:
        """Return all that `restore` needs to go on exactly, for the first `rows` rows."""
        steps = zeros("q", 1)
        steps[0] = self.steps
        if self.sparse is not None:
            return {**self.sparse.arrays(rows), "steps": steps}
        live = memoryview(self._doubles) if self.precise else memoryview(self._singles)
        return {
            "live": _copy(live, self.stride, rows, self.labels),
            "lags": _copy(self._lags, self.stride, rows if self.averaged else 0, self.labels),
            "steps": steps,
        }

    def restore(
        self, stored: ModelFile, rows: cython.Py_ssize_t, labels: cython.Py_ssize_t
    ) -> None:
        """Take over a `state` from a file."""
        cells = rows * labels if self.sparse is None else None
        live = stored.array("live", "d" if self.precise else "f", cells)
        lags = stored.array("lags", "d", len(live) if self.averaged else 0)
        steps = stored.array("steps", "q", 1)[0]
        stored.require(0 <= steps < 2**53, "the step count")
        stored.require(abs(sum(live)) + abs(sum(lags)) < 1e300, "the weights")  # No NaN.
        self.scores = zeros("d", labels)
        if self.sparse is not None:
            self.sparse = SparseRows(self.averaged)
            self.sparse.restore(stored, rows, labels, live)
        elif self.precise:
            self._doubles, self._lags = live, lags
        else:
            self._singles, self._lags = live, lags
        self.steps = steps
        self.rows, self.labels, self.stride = rows, labels, labels

    def adopt(self, live: Any) -> None:
        """Take over the "live" array of a `state`, which is all that a plain learner has."""
        if self.precise or self.averaged or len(live) != self.rows * self.stride:
            raise ValueError("these weights do not fit the learner")
        self._singles = live


def _copy(
    cells: Any, stride: cython.Py_ssize_t, rows: cython.Py_ssize_t, new_stride: cython.Py_ssize_t
) -> Any:
    """Return the matrix `cells`, cut or padded with zeros to `rows` by `new_stride`."""
    old = memoryview(cells)
    new = zeros(old.format, rows * new_stride)
    kept: cython.Py_ssize_t = min(rows, len(old) // stride) if stride else 0
    if stride == new_stride:
        new[: kept * stride] = old[: kept * stride]
    elif kept:
        for label in range(min(stride, new_stride)):
            new[label : kept * new_stride : new_stride] = old[label : kept * stride : stride]
    return new


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _move(
    learner: Learner,
    weights: Stored[::1],
    example: Example,
    label: cython.int,
    amount: cython.double,
) -> cython.void:
    """Do as `add` does for each row, with nothing but the cells read again."""
    stride: cython.Py_ssize_t = learner.stride
    steps: cython.double = learner.steps
    at: cython.Py_ssize_t
    for at in range(example.size):
        weights[example.rows[at] * stride + label] += amount * example.values[at]  # type: ignore[index]
    for at in range(example.size if learner.averaged else 0):
        learner._lags[example.rows[at] * stride + label] += steps * (amount * example.values[at])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _score(learner: Learner, weights: Stored[::1], example: Example) -> cython.void:
    """Score the labels in blocks of a fixed width, whose sums the compiler keeps in registers."""
    first: cython.Py_ssize_t = 0
    while first + 16 <= learner.labels:
        first += _score_block(learner, weights, example, first, 16)
    while first + 4 <= learner.labels:
        first += _score_block(learner, weights, example, first, 4)
    while first + 2 <= learner.labels:
        first += _score_block(learner, weights, example, first, 2)
    if first < learner.labels:
        _score_block(learner, weights, example, first, 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _score_block(
    learner: Learner,
    weights: Stored[::1],
    example: Example,
    first: cython.Py_ssize_t,
    width: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    sums = cython.declare(cython.double[16])
    at: cython.Py_ssize_t
    lane: cython.Py_ssize_t
    for lane in range(width):
        sums[lane] = 0
    for at in range(example.size):
        start: cython.Py_ssize_t = example.rows[at] * learner.stride + first
        value: cython.double = example.values[at]
        for lane in range(width):
            sums[lane] += value * weights[start + lane]  # type: ignore[index]
    for lane in range(width):
        learner.scores[first + lane] = sums[lane]
    return width
