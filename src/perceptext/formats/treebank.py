"""Read all that an annotator learns from in CoNLL-U."""

from collections.abc import Iterator

from perceptext.engine.files import StrPath
from perceptext.errors import DataError
from perceptext.formats import conllu, opening
from perceptext.formats.encoding import Notify
from perceptext.formats.lines import whole_lines, whole_sentences, with_opening
from perceptext.text.spacing import Spaced

FIELDS = {"lemma": 2, "upos": 3, "xpos": 4, "features": 5}  # With their columns, counted from 0.


def read_treebank(
    path: StrPath, encoding: str | None = None, notify: Notify | None = None
) -> Iterator[Spaced]:
    """Yield each sentence as tuples of a word and its `FIELDS`."""
    name = opening.name_of(path)
    start, passages = with_opening(
        whole_lines(opening.read_chunks(path, encoding, notify, stalls=False), name)
    )
    found = False
    if conllu.looks_like_conllu(start.text) or ".conllu" in name[-12:].lower():
        for passage in filter(None, whole_sentences(passages, name)):
            sentences = conllu.Conllu(passage, name).tagged(*FIELDS.values())
            found = found or bool(sentences)
            yield from sentences
    if not found:
        raise DataError(
            f"{name} has no sentences in CoNLL-U, which is what an annotator takes. "
            "For other files of tagged words, use a tagger."
        )
