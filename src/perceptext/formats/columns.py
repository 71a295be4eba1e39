"""Parse tagged sentences from column files and from word/TAG text."""

import re
from typing import Any

import cython

from perceptext.errors import DataError
from perceptext.formats.lines import Passage

_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_WORD_NAMES = {"word", "words", "token", "tokens", "form"}
_TAG_NAMES = {"tag", "tags", "label", "labels", "pos", "upos", "xpos", "ner", "chunk"}


def column_sentences(
    passage: Passage,
    name: str,
    separator: str,
    width: cython.Py_ssize_t,
    numbers: list[int] | None = None,
) -> list[list[tuple[str, ...]]]:
    """Parse a word a line, in `width` fields, with blank lines between the sentences.

    Each word's line within the passage is added to `numbers`.
    """
    sentences = []
    sentence: list[tuple[str, ...]] = []
    number: cython.Py_ssize_t
    line: str
    for number, line in enumerate(passage.lines()):
        fields = split_fields(line, separator)
        if not fields or (line[0] == "-" and line.startswith("-DOCSTART-")):
            if sentence:
                sentences.append(sentence)
                sentence = []
        elif len(fields) == width and (sentence or not is_remark(line)):
            sentence.append(tuple(fields))
            if numbers is not None:
                numbers.append(number)
        elif sentence or not line.startswith(("# ", "#\t")):
            raise DataError(
                f"{name}, line {passage.line + number}: there are {len(fields)} columns here, and "
                f"{width} on other lines. Give each word a line, with a value in every column."
            )
    return [*sentences, sentence] if sentence else sentences


@cython.ccall
def split_fields(line: str, separator: str) -> list[str]:
    """Split at tabs or at spaces, where a run counts as one. Other white space may be a word."""
    fields = line.split(separator)
    spaces: cython.bint = False
    quotes: cython.bint = False
    char: cython.Py_UCS4
    if separator == "\t":
        for char in line:
            spaces |= char == " "
            quotes |= char == '"'
    if spaces or not all(fields):
        fields = [field.strip(" ") for field in fields if field.strip(" \t")]
    return _unquoted(fields) if quotes else fields


def _unquoted(fields: list[str]) -> list[str]:
    """Undo a spreadsheet's quote marks: around every cell, or around `,` and a doubled `"`."""
    inner = [_QUOTED.fullmatch(field) for field in fields]
    return [
        found[1].replace('""', '"')
        if found and (all(inner) or "," in found[1] or '"' in found[1])
        else field
        for field, found in zip(fields, inner, strict=True)
    ]


@cython.ccall
def is_remark(line: str) -> cython.bint:
    """Know the start of a document, and a comment such as `# id = 7`. A word may be `#`."""
    return line.startswith("-DOCSTART-") or (line.startswith("# ") and " = " in line)


def is_header(fields: list[str]) -> bool:
    return fields[0].lower() in _WORD_NAMES and fields[len(fields) - 1].lower() in _TAG_NAMES


def slashed_sentences(passage: Passage, name: str) -> list[list[tuple[str, ...]]]:
    """Parse a sentence a line. The tag follows the last slash, so `1/2/CD` is a word and a tag."""
    sentences = []
    token: str
    for number, line in enumerate(passage.lines(), passage.line):
        sentence: list[tuple[str, ...]] = []
        for token in split_fields(line.replace("\t", " "), " "):
            slash: cython.Py_ssize_t = token.rfind("/", 0, len(token) - 1)
            if slash < 1:
                raise DataError(
                    f"{name}, line {number}: {token[:40]!r} has no tag. Write it as word/TAG."
                )
            sentence.append((token[:slash], token[slash + 1 :]))
        if sentence:
            sentences.append(sentence)
    return sentences


def as_bio(sentence: Any) -> Any:
    """Open each span with B-, where IOB1 opens most with I-. Other tag sets stay as they are."""
    previous: str = "O"
    tag: str
    opened = []
    at: cython.Py_ssize_t
    for at in range(len(sentence)):
        tag = sentence[at][len(sentence[at]) - 1]
        if tag.startswith("I-"):
            if tag[2:] != previous[2:]:
                opened.append(at)
        elif tag != "O" and not tag.startswith("B-"):
            return sentence
        previous = tag
    for at in opened:
        *rest, tag = sentence[at]
        sentence[at] = (*rest, "B" + tag[1:])
    return sentence
