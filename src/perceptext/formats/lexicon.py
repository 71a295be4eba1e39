"""Read the word lists that a tagger can train with: lexicons and Brown clusters."""

from collections.abc import Iterator

from perceptext.engine.files import StrPath
from perceptext.errors import DataError
from perceptext.formats.columns import split_fields
from perceptext.formats.lines import whole_lines
from perceptext.formats.opening import Notify, name_of, read_chunks


def read_lexicon(
    path: StrPath, encoding: str | None = None, notify: Notify | None = None
) -> dict[str, list[str]]:
    """Read lines of a word and its tags. A word may come on several lines."""
    lexicon: dict[str, list[str]] = {}
    for _, (word, *rest) in _entries(path, encoding, notify, "a word and then its tags"):
        tags = lexicon.setdefault(word, [])
        tags += [tag for tag in dict.fromkeys(" ".join(rest).split()) if tag not in tags]
    return lexicon


def read_clusters(
    path: StrPath, encoding: str | None = None, notify: Notify | None = None
) -> dict[str, str]:
    """Read lines of a bit string, a word and perhaps a count, as wcluster's `paths` has them."""
    clusters = {}
    for number, (bits, word, *_) in _entries(
        path, encoding, notify, "a bit string and then a word"
    ):
        if bits.strip("01"):
            raise DataError(
                f"{name_of(path)}, line {number}: {bits[:40]!r} is not a bit string. "
                "Write each line as 0110, a tab and a word."
            )
        clusters[word] = bits
    return clusters


def _entries(
    path: StrPath, encoding: str | None, notify: Notify | None, shape: str
) -> Iterator[tuple[int, list[str]]]:
    name = name_of(path)
    for block in filter(None, whole_lines(read_chunks(path, encoding, notify, stalls=False), name)):
        for number, line in enumerate(block.lines(), block.line):
            fields = split_fields(line, "\t" if "\t" in line.strip() else " ")
            if len(fields) == 1:
                raise DataError(f"{name}, line {number}: write {shape}, separated by a tab.")
            if fields:
                yield number, fields
