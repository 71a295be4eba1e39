"""What a tagger knows about words apart from its weights."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, Self

from perceptext.engine import modelfile
from perceptext.engine.keymap import KeyMap
from perceptext.engine.modelfile import ModelFile
from perceptext.errors import DataError, ModelFileError
from perceptext.models import bundled_path
from perceptext.text.rules import TextRules
from perceptext.text.spelling import Spelling

SHARED_LISTS = "english-words"
_LONGEST_PATH = 31
_EMPTY = KeyMap()


class Lexicon(NamedTuple):
    seen: KeyMap = _EMPTY  # The summary of its tags in training (see counts.py).
    clusters: KeyMap = _EMPTY  # Its Brown cluster, by exact form or else by folded word.
    hints: KeyMap = _EMPTY  # Its position in `hint_names`, plus one.
    fixed: KeyMap = _EMPTY  # The label that the user gave its exact form, plus one.
    hint_names: tuple[str, ...] = ()

    def with_clusters(self, clusters: Mapping[str, str]) -> Self:
        """A form that is not listed takes the cluster of the first that differs only in case."""
        spelling = Spelling()
        paths: dict[int, int] = {}
        for word, bits in clusters.items():
            if not (isinstance(word, str) and isinstance(bits, str)) or bits.strip("01"):
                raise DataError(
                    f"The cluster of {word!r} is {bits!r}. Give each word a path such as '0110'."
                )
            folded, form = spelling.keys(str(word))
            path = int("1" + bits[:_LONGEST_PATH][::-1], 2)
            if paths.setdefault(folded, path) != path:
                paths[form] = path
        return self._replace(clusters=KeyMap(paths.items()))

    def with_hints(self, hints: Mapping[str, str | Iterable[str]]) -> Self:
        spelling = Spelling()
        merged: dict[int, set[str]] = {}
        for word, classes in hints.items():
            known = merged.setdefault(spelling.keys(str(word))[0], set())
            known.update([classes] if isinstance(classes, str) else map(str, classes))
        names: dict[str, int] = {}
        numbers = {
            word: names.setdefault(", ".join(sorted(classes)), len(names) + 1)
            for word, classes in merged.items()
        }
        return self._replace(hints=KeyMap(numbers.items()), hint_names=tuple(names))

    def with_fixed(
        self, tags: Mapping[str, str], labels: Mapping[str, int], rules: TextRules
    ) -> Self:
        spelling = Spelling(rules)
        fixed = list(self.fixed.items())
        for word, tag in tags.items():
            if not isinstance(tag, str) or tag not in labels:
                raise DataError(
                    f"The lexicon gives {word!r} the tag {tag!r}, which this tagger lacks. "
                    f"Use one of {', '.join(labels)}, or teach it the new tag with `learn`."
                )
            fixed.append((spelling.keys(str(word))[1], labels[tag] + 1))
        return self._replace(fixed=KeyMap(fixed))

    def stored(self, shared_lists: int | None = None) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the settings and arrays for a model file."""
        arrays = self.seen.arrays("seen") | self.fixed.arrays("fixed")
        if shared_lists is not None:
            return {"shared lists": shared_lists}, arrays
        lists = self.clusters.arrays("clusters") | self.hints.arrays("hints")
        return {"hint names": self.hint_names}, arrays | lists

    @classmethod
    def read(cls, stored: ModelFile, labels: int) -> Lexicon:
        if "shared lists" not in stored:
            lists = _read_lists(stored)
        else:
            checksum, lists = _shared_lists()
            if checksum != stored.setting("shared lists", int):
                raise ModelFileError(
                    f"{stored.name} is a copy of another release's bundled model, and lacks that "
                    "release's word lists. Load it there, and `save` it to get a whole copy."
                )
        return lists._replace(
            seen=KeyMap.read(stored, "seen"), fixed=KeyMap.read(stored, "fixed", labels + 1)
        )


def _read_lists(stored: ModelFile) -> Lexicon:
    names = tuple(stored.distinct("hint names", str))
    hints = KeyMap.read(stored, "hints", len(names) + 1)
    return Lexicon(clusters=KeyMap.read(stored, "clusters"), hints=hints, hint_names=names)


@cache
def _shared_lists() -> tuple[int, Lexicon]:
    """The bundled English taggers have one copy of their clusters and hints, in memory too."""
    stored = modelfile.load(bundled_path(SHARED_LISTS), "word lists")
    return stored.checksum, _read_lists(stored)
