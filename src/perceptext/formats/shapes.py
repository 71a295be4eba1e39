"""Tell which format a text file of tagged words has."""

from collections import Counter

from perceptext.formats import columnfiles, conllu, delimited, documents, fasttext
from perceptext.formats.grid import MAX_TITLE_ROWS
from perceptext.formats.names import SENTENCES, first_named, is_known
from perceptext.formats.opening import suffixes_of
from perceptext.formats.sources import Text

_SAMPLE_LINES = 1000


def format_of(text: Text) -> str:
    """Return "conllu", "table" (which may be JSON), "fasttext", "slash" or "columns"."""
    start = text.start
    if conllu.looks_like_conllu(start.text) or ".conllu" in text.name[-12:].lower():
        return "conllu"
    if documents.looks_like_json(start):
        return "table"
    if fasttext.looks_like_fasttext(start):
        return "fasttext"
    tokens = start.text[:20_000].split()
    if sum("/" in token[1:] for token in tokens) > 0.6 * len(tokens):
        return "slash"
    return "table" if _is_table(text) else "columns"


def _is_table(text: Text) -> bool:
    separator, plainly = delimited.find_separator(text.start)
    rows = delimited.first_rows(text.start, separator)[:MAX_TITLE_ROWS]
    header = next((row for row in rows if len(row) > 1 and columnfiles.is_header(row)), None)
    if separator != "\t":
        return plainly or header is not None or _is_separated(text, separator)
    if header is None:
        return any(sum(map(is_known, row)) > 1 for row in rows[:1])
    # With its header on top and blank lines between its sentences, it is a column file.
    return (
        header is not rows[0]
        or first_named(header, range(len(header)), SENTENCES) is not None
        or not columnfiles.has_breaks(text.start)
        or columnfiles.layout(text.start)[1] != len(header)
    )


def _is_separated(text: Text, separator: str) -> bool:
    """Each tag of a column file may hold the separator, as in `dog N|sg`."""
    lines = [line for line in text.start.lines()[:_SAMPLE_LINES] if line.strip()]
    if not lines or sum(separator in line for line in lines) < 0.8 * len(lines):
        return False
    width, count = Counter(len(line.split()) for line in lines).most_common(1)[0]
    spaced = 2 * sum(separator + " " in line for line in lines) > len(lines)
    return width < 2 or count < 0.9 * len(lines) or spaced or "csv" in suffixes_of(text.name)
