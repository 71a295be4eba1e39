"""Number the edits that a subject meets, and note words with them."""

from perceptext.engine.choices import Chooser
from perceptext.engine.sightings import VALUES, Census, Sightings
from perceptext.errors import DataError
from perceptext.text.edits import NO_CHANGE
from perceptext.text.rewriting import Rewriter
from perceptext.text.texts import Texts


class Rewrites:
    """The common part of the subjects whose values are edits."""

    def __init__(self) -> None:
        self.options, self.facts = Census(), Census()
        self._numbers = {NO_CHANGE: 0}
        self._recorder = Rewriter(Chooser(*self.values(), Sightings(), Sightings()))
        self._result = Texts()

    def values(self) -> tuple[tuple[str, ...], list[list[int]]]:
        return tuple(self._numbers), [[] for _ in self._numbers]

    def number(self, edit: str) -> int:
        if edit not in self._numbers:
            if len(self._numbers) == VALUES:
                raise DataError(f"The words change in over {VALUES:,} ways. Train on less data.")
            self._numbers[edit] = len(self._numbers)
            self._recorder.edits.add(edit)
        return self._numbers[edit]

    def written(self, rewriter: Rewriter, edit: int, case: int) -> str:
        """Return what an edit makes of the word that the rewriter has read."""
        self._result.clear()
        rewriter.write(edit, case, self._result)
        return self._result.text(0)


def read_word(rewriter: Rewriter, word: str, coarse: int = 0, fine: int = 0) -> None:
    rewriter.texts.clear()
    rewriter.texts.add(word)
    rewriter.read(0, len(word), coarse, fine)
