"""Search for the best valid BIO sequence: Viterbi's method, keeping a few labels at each token.

Where a span ends depends on words still to come, so here a greedy choice costs accuracy.
"""

from typing import Any

import cython

from perceptext.engine.arrays import grown, zeros

if not cython.compiled:
    from math import log

    from perceptext.engine.calibration import softmax

BEAM = cython.declare(cython.Py_ssize_t, 4)
NEVER = cython.declare(cython.double, -1e30)


def may_follow(opener: cython.int, label: cython.int, last: cython.int) -> cython.bint:
    """Say whether `label` may come after `last`. `opener` is its entry in `TagSet.openers`."""
    return opener < 0 or last in (opener, label)


class Lattice:
    """For each token in turn: `offer` the scores that follow each of `size` paths, and `advance`.

    A token has up to BEAM nodes, the best first, each the end of a path. Node `token * BEAM + slot`
    has a label, the slot before it on its path, and an edge from each slot before.
    """

    def __init__(self, openers: Any) -> None:
        self._openers, self._labels = openers, len(openers)
        self._offers, self._best = zeros("d", BEAM * self._labels), zeros("d", self._labels)
        self._best_slots = zeros("i", self._labels)
        self._totals, self._later = zeros("d", BEAM), zeros("d", BEAM * BEAM)
        self._nodes, self._backs = zeros("i", 0), zeros("i", 0)
        self._edges, self._masses = zeros("d", 0), zeros("d", 0)

    def start(self, length: cython.Py_ssize_t) -> cython.int:
        """Begin a sentence, with one empty path."""
        if length * BEAM > self._nodes.shape[0]:
            with cython.gil:
                self._edges = grown(self._edges, length * BEAM * BEAM)
                self._masses = grown(self._masses, length * BEAM)
                self._backs = grown(self._backs, length * BEAM)
                self._nodes = grown(self._nodes, length * BEAM)
        self._length, self.size, self._totals[0] = 0, 1, 0
        return 0

    def label(self, slot: cython.Py_ssize_t, back: cython.Py_ssize_t) -> cython.int:
        """Return a path's last label, or with `back` 2 the one before; -1 is the start."""
        if back > self._length:
            return -1
        if back == 2:
            slot = self._backs[(self._length - 1) * BEAM + slot]
        return self._nodes[(self._length - back) * BEAM + slot]

    def offer(self, slot: cython.Py_ssize_t, scores: cython.double[::1]) -> cython.void:
        last: cython.int = self.label(slot, 1)
        label: cython.int
        for label in range(self._labels):
            score: cython.double = (
                scores[label] if may_follow(self._openers[label], label, last) else NEVER
            )
            self._offers[slot * self._labels + label] = score
            if slot == 0 or self._totals[slot] + score > self._best[label]:
                self._best[label], self._best_slots[label] = self._totals[slot] + score, slot

    def advance(self) -> cython.void:
        """Keep the best labels as the next token's nodes. Some label is always allowed."""
        before: cython.Py_ssize_t = self.size
        self.size = 0
        slot: cython.Py_ssize_t
        other: cython.Py_ssize_t
        for slot in range(BEAM):
            top: cython.Py_ssize_t = 0
            for other in range(self._labels):
                top = other if self._best[other] >= self._best[top] else top
            node: cython.Py_ssize_t = self._length * BEAM + slot
            alive: cython.bint = slot == 0 or self._best[top] > NEVER / 2
            self._nodes[node], self._backs[node] = top, self._best_slots[top]
            self._totals[slot], self._best[top] = self._best[top], NEVER
            self.size += alive
            for other in range(BEAM):
                linked: cython.bint = alive and other < before
                self._edges[node * BEAM + other] = (
                    self._offers[other * self._labels + top] if linked else NEVER
                )
        self._length += 1

    def settle(self, label: cython.int) -> cython.void:
        """In place of offers and `advance`: every path takes this label, at no cost."""
        node: cython.Py_ssize_t = self._length * BEAM
        edge: cython.Py_ssize_t
        for edge in range(BEAM):
            self._nodes[node + edge], self._backs[node + edge] = label if edge == 0 else -1, 0
        for edge in range(BEAM * BEAM):
            self._edges[node * BEAM + edge] = 0 if edge < self.size else NEVER
        self._length, self.size = self._length + 1, 1

    def trace(self, labels: cython.int[::1], first: cython.Py_ssize_t) -> cython.void:
        """Write the best path into `labels`, from `first` on."""
        slot: cython.Py_ssize_t = 0
        token: cython.Py_ssize_t
        for token in range(self._length - 1, -1, -1):
            labels[first + token] = self._nodes[token * BEAM + slot]
            slot = self._backs[token * BEAM + slot]

    def weigh(
        self,
        sharpness: cython.double,
        labels: cython.int[::1],
        confidences: cython.double[::1],
        first: cython.Py_ssize_t,
    ) -> cython.void:
        """Scale each confidence by the share of all paths that pass through the traced label.

        This is the forward-backward method.
        """
        token: cython.Py_ssize_t
        slot: cython.Py_ssize_t
        edge: cython.Py_ssize_t
        for token in range(self._length):
            self._spread(token, sharpness)
        for token in range(self._length - 1, -1, -1):
            through: cython.double = 0
            for slot in range(BEAM):
                if self._nodes[token * BEAM + slot] == labels[first + token]:
                    through += self._masses[token * BEAM + slot]
            confidences[first + token] *= through
            for slot in range(BEAM if token else 0):
                share: cython.double = 0
                for edge in range(BEAM):
                    node: cython.Py_ssize_t = token * BEAM + edge
                    share += self._masses[node] * self._edges[node * BEAM + slot]
                self._masses[(token - 1) * BEAM + slot] = share

    def _spread(self, token: cython.Py_ssize_t, sharpness: cython.double) -> cython.void:
        """Set the chance of each node given the words so far, and its edges to shares of that."""
        base: cython.Py_ssize_t = token * BEAM
        edge: cython.Py_ssize_t
        for edge in range(BEAM * BEAM):
            mass: cython.double = self._masses[base - BEAM + edge % BEAM] if token else 1
            self._later[edge] = sharpness * self._edges[base * BEAM + edge] + log(mass + 1e-300)
        softmax(self._later, BEAM * BEAM, 1)
        slot: cython.Py_ssize_t
        for slot in range(BEAM):
            mass = 0
            for edge in range(slot * BEAM, (slot + 1) * BEAM):
                mass += self._later[edge]
            self._masses[base + slot] = mass
            for edge in range(slot * BEAM, (slot + 1) * BEAM):
                self._edges[base * BEAM + edge] = self._later[edge] / mass if mass else 0
