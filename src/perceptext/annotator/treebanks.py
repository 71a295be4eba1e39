"""Hold the treebanks that an annotator learns from or is scored on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter

from perceptext.annotator.scoring import Gold, Row
from perceptext.annotator.state import WORD_LAYERS
from perceptext.text.rules import english_lead
from perceptext.text.spacing import Spaced, Spacing, spacing_of
from perceptext.text.texts import composed
from perceptext.training.folds import Folds
from perceptext.training.task import Outline

type Example = tuple[int, list[Row], Spacing, int]  # With its fold, and its file's number.

_word_of = itemgetter(0)


class Treebanks:
    """The `Reading` of files of sentences.

    `_` is a value that is not given, but among features it says that a word has none, unless its
    file has no others. Only a whole file tells, so take each example through `gold` afterwards.
    """

    block_weight = 250_000

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._with_features: set[int] = set()

    def read(self, given: Iterable[Iterable[Spaced]]) -> Iterator[Example]:
        folds = Folds()
        for number, sentences in enumerate(given):
            for sentence in sentences:
                rows = [_row(*word) for word in sentence]
                if any(map(itemgetter(4), rows)):
                    self._with_features.add(number)
                spaces, fused = spacing_of(sentence, list(map(_word_of, rows))) or sentence.spacing
                fused = [(first, stop, composed(form)) for first, stop, form in fused]
                yield folds.of(map(_word_of, rows)), rows, (spaces, fused), number

    def gold(self, example: Example) -> Gold:
        _, rows, spacing, number = example
        return rows if number in self._with_features else [(*r[:4], None) for r in rows], spacing

    def weigh(self, example: Example) -> int:
        return len(example[1])

    def text(self, example: Example) -> str:
        return " ".join(map(_word_of, example[1]))

    def outline(self, examples: list[Example]) -> Outline:
        """The labels are the layers, each with a value."""
        rows = [row for example in examples for row in example[1]]
        labels = Counter[tuple[str, str]]()
        for at, name in enumerate(WORD_LAYERS, 1):
            values = set(map(itemgetter(at), rows)) - {None, ""}
            labels.update([(name, "" if name == "lemma" else value) for value in values])
        english = english_lead(list(map(_word_of, rows)))
        return Outline(len(examples), labels, Counter(words=len(rows), English=english))


def _row(form: str, lemma: str, upos: str, xpos: str, features: str) -> Row:
    return (
        composed(form),
        None if lemma in ("_", "") else composed(lemma),
        None if upos in ("_", "") else upos,
        None if xpos in ("_", "") else xpos,
        "" if features == "_" else features,
    )
