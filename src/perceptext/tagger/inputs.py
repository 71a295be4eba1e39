"""Check the sentences that callers give as Python objects, and copy them into `Tokens`."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from reprlib import repr as brief
from typing import Any, TypeAlias

import cython

from perceptext.errors import DataError, InputTypeError
from perceptext.text import NOT_GIVEN
from perceptext.text.spacing import Spaced
from perceptext.text.texts import Tokens

Word: TypeAlias = Sequence[str]  # A `str`, or a tuple of it with its columns and any tag.
Sentence: TypeAlias = list[tuple[str, ...]]  # Of `(word, *columns, tag)`.

WORDS_EXPECTED = "a list of words (for raw text, use tag_text or annotate)"
_BATCH_WORDS, _BATCH_SENTENCES = 8192, 512


def iterate(values: Any, expected: str) -> Iterator[Any]:
    """Iterate over a list, tuple, array or generator. A `str` is never what was meant."""
    if not isinstance(values, (str, bytes, dict, set)):
        with suppress(TypeError):
            return iter(values)
    raise InputTypeError(f"Expected {expected}, but got {_show(values)}.")


def as_list(values: Any, expected: str) -> list[Any]:
    return list(values if type(values) in (list, tuple) else iterate(values, expected))


def examples(sentences: object, width: int, known: Collection[str]) -> Iterator[Sentence]:
    """Check tagged sentences, and read BIOES and the like as BIO if the `known` tags allow."""
    from perceptext.formats.schemes import sentences_in_bio

    checked = checked_examples(sentences, width)
    return sentences_in_bio(iter(lambda: list(islice(checked, _BATCH_SENTENCES)), []), known)


def checked_examples(sentences: object, width: cython.Py_ssize_t) -> Iterator[Sentence]:
    """Yield each sentence that has a tag, as a new list of tuples of exact strings.

    Each tuple has `width` fields or, if that is 0, as many as the first.
    """
    at: cython.Py_ssize_t
    for number, given in enumerate(iterate(sentences, "a list of tagged sentences")):
        spaced = given if type(given) is Spaced else None
        if type(given) is not list:
            given = as_list(given, f"sentence {number} as a list of (word, tag) pairs")
        sentence: list[Any] = list(given)
        for at in range(len(sentence)):
            if not _is_plain(sentence[at], width):
                sentence[at] = _plain(sentence[at], width, f"Word {at} of sentence {number}")
                width = len(sentence[at])
        for token in sentence:
            if token[width - 1] != NOT_GIVEN:
                yield sentence if spaced is None else spaced.with_words(sentence)
                break


@cython.cfunc
def _is_plain(token: object, width: cython.Py_ssize_t) -> cython.bint:
    if type(token) is not tuple or len(token) != width or not width:
        return False
    for field in cython.cast(tuple, token):  # noqa: SIM110 (a generator is ten times as slow)
        if type(field) is not str:
            return False
    return True


def _plain(token: Any, width: int, place: str) -> tuple[str, ...]:
    if isinstance(token, (str, bytes)) or not hasattr(token, "__len__") or len(token) < 2:
        raise InputTypeError(f"{place} is {_show(token)}. Give a tuple, such as ('dog', 'NOUN').")
    if width and len(token) != width:
        raise DataError(
            f"{place} is {brief(token)}, with {len(token)} fields. Each must have {width}."
        )
    return tuple([_text(field, place) for field in token])


def _text(value: object, place: str) -> str:
    if not isinstance(value, str):
        raise InputTypeError(f"{place} has {_show(value)}. Words, columns and tags must be str.")
    return str.__str__(value)


def _show(value: object) -> str:
    return f"the {type(value).__name__} {brief(value)}"


def add_sentence(
    tokens: Tokens,
    words: list,  # type: ignore[type-arg]
    columns: cython.Py_ssize_t,
    tagged: cython.bint,
) -> cython.void:
    """Add words, or tuples of a word and its columns. Tuples that are `tagged` were checked."""
    count: cython.Py_ssize_t = len(words)
    tokens.reserve(count)
    at: cython.Py_ssize_t = 0
    column: cython.Py_ssize_t
    for word in words:
        if at == count:  # Another thread is adding to the list.
            break
        text: cython.Py_ssize_t = tokens.texts.count
        if columns or tagged:
            if not (tagged or _is_plain(word, columns + 1)):
                word = _plain(word, columns + 1, f"This tagger takes extra columns. Word {at}")
            for column in range(columns + 1):
                tokens.texts.add(word[column])
        else:
            tokens.texts.add(word if type(word) is str else _text(word, f"Position {at}"))
        tokens.starts[tokens.count] = tokens.texts.bounds[text]
        tokens.stops[tokens.count] = tokens.texts.bounds[text + 1]
        tokens.count += 1
        at += 1  # noqa: SIM113
    tokens.end_sentence()


def batches(sentences: Iterable[Any]) -> Iterator[list[list[Any]]]:
    """Yield the sentences, each as a list, in batches that take a moment to work on."""
    batch: list[list[Any]] = []
    size: cython.Py_ssize_t = 0
    for sentence in sentences:
        words = sentence if type(sentence) is list else as_list(sentence, WORDS_EXPECTED)
        batch.append(words)
        size += len(words) + 1
        if size >= _BATCH_WORDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def kept(sentences: object, columns: cython.Py_ssize_t) -> Iterable[Any]:
    """Return sentences that stay as they are, though a generator may fill one list again."""
    given = iterate(sentences, "a list of sentences, each a list of words")
    return given if type(sentences) is list else map(_copied_rows if columns else _copied, given)


def _copied(sentence: object) -> list[Any]:
    return as_list(sentence, WORDS_EXPECTED)


def _copied_rows(sentence: object) -> list[Any]:
    return [tuple(row) if type(row) is list else row for row in iterate(sentence, WORDS_EXPECTED)]
