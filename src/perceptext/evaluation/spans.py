"""Read chunks and entities from BIO tags, as the CoNLL shared tasks' scorer does.

An `I-` tag that continues no span of its label begins one, so IOB1 is read too.
"""

from collections.abc import Iterable

import cython

from perceptext.engine.arrays import grown, zeros


def is_bio(tags: Iterable[object]) -> bool:
    """Return whether each tag is `O`, `B-label` or `I-label`, and some tag is not `O`."""
    marked = [tag for tag in tags if tag != "O"]
    return bool(marked) and all(isinstance(tag, str) and _is_marked(str(tag)) for tag in marked)


@cython.cfunc
def _is_marked(tag: str) -> cython.bint:
    return len(tag) > 2 and tag[1] == "-" and (tag[0] == "B" or tag[0] == "I")


class SpanTags:
    """Numbers tags as they are added, and says what each means for a span.

    `labels` has the number of each tag's span label in `names`, from 1, or 0 outside any span.
    """

    def __init__(self, tags: Iterable[object] = ()) -> None:
        self.labels, self._inner, self._count = zeros("i", 8), zeros("i", 8), 0
        self.names = [""]
        self._numbers: dict[str, int] = {}
        self.all_bio = True
        for tag in tags:
            self.add(tag)

    def add(self, tag: object) -> None:
        if self._count == len(self.labels):
            self.labels, self._inner = grown(self.labels, 0), grown(self._inner, 0)
        if isinstance(tag, str) and _is_marked(text := str(tag)):
            label = self._numbers.setdefault(text[2:], len(self.names))
            if label == len(self.names):
                self.names.append(text[2:])
            self.labels[self._count], self._inner[self._count] = label, text[0] == "I"
        elif tag != "O":
            self.all_bio = False
        self._count += 1

    def continues(self, tag: cython.Py_ssize_t, label: cython.int) -> cython.bint:
        """Say whether a word with this tag joins an open span that has this label."""
        return self._inner[tag] and self.labels[tag] == label


class SpanFinder:
    """Steps through a sentence's spans. Each has a `label`, and the words `start` up to `stop`."""

    def __init__(self, tags: Iterable[str]) -> None:
        self.tags = SpanTags(tags)

    def open(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
        """Go to before the first span of the sentence that has the words `first` up to `end`."""
        self.stop, self._end = first, end

    def advance(self, given: cython.int[::1]) -> cython.bint:
        """Go to the next span, if there is one. `given` has the number of each word's tag."""
        at: cython.Py_ssize_t = self.stop
        while at < self._end and not self.tags.labels[given[at]]:
            at += 1
        if at == self._end:
            return False
        self.start, self.label = at, self.tags.labels[given[at]]
        at += 1
        while at < self._end and self.tags.continues(given[at], self.label):
            at += 1
        self.stop = at
        return True


class SpanTally:
    """Counts right, guessed and true spans word by word, from numbered tags, building no objects.

    `counts` holds the three counts of each span label in turn.
    """

    def __init__(self) -> None:
        self.tags, self.counts = SpanTags(), zeros("q", 3 * 8)
        self.true_label = self.guessed_label = 0
        self.agreeing = False  # Whether the two open spans began together, and have one label.

    def add_tag(self, tag: object) -> None:
        """Give the next number to `tag`."""
        self.tags.add(tag)
        if 3 * len(self.tags.names) > len(self.counts):
            self.counts = grown(self.counts, 0)

    def add(self, truth: cython.Py_ssize_t, guess: cython.Py_ssize_t) -> cython.void:
        """Count the next word. The caller has numbered both tags."""
        true_goes_on: cython.bint = self.tags.continues(truth, self.true_label)
        guess_goes_on: cython.bint = self.tags.continues(guess, self.guessed_label)
        if not true_goes_on and not guess_goes_on:
            self.counts[3 * self.true_label] += self.agreeing
            self.agreeing = self.tags.labels[truth] == self.tags.labels[guess]
        elif not true_goes_on or not guess_goes_on:
            self.agreeing = False
        self.true_label, self.guessed_label = self.tags.labels[truth], self.tags.labels[guess]
        self.counts[3 * self.guessed_label + 1] += not guess_goes_on
        self.counts[3 * self.true_label + 2] += not true_goes_on

    def end_sentence(self) -> cython.void:
        self.counts[3 * self.true_label] += self.agreeing
        self.true_label = self.guessed_label = 0
        self.agreeing = False

    def result(self) -> dict[str, list[int]]:
        """Return the three counts for each span label, or nothing unless all tags were BIO."""
        counts = list(self.counts)
        found = [(name, counts[3 * n : 3 * n + 3]) for n, name in enumerate(self.tags.names) if n]
        return {name: row for name, row in sorted(found) if self.tags.all_bio and any(row)}
