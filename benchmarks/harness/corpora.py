"""Turn the data folder's files into corpora, which every system reads alike.

A corpus is a JSON file in the cache, of `[inputs, labels]`. An input is a text, or a sentence's
words. `labels` is empty where there are none.
"""

import json
import random
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.nltk_data import nltk_file

type Corpus = tuple[list, list]

_LATIN = "abcdefghijklmnopqrstuvwxyz"
_CYRILLIC = "абцдефгхийклмнопярстужвьызчшщъэю"


def load(corpus: Path) -> Corpus:
    inputs, labels = json.loads(corpus.read_bytes())
    if isinstance(inputs[0][0], list):  # JSON has no tuples for words with extra columns.
        inputs = [list(map(tuple, sentence)) for sentence in inputs]
    return inputs, labels


def stored(bench: Bench, name: str, make: Callable[[], Corpus]) -> Path:
    return bench.made(f"corpora/{name}.json", lambda: json.dumps(make()).encode())


def messages(bench: Bench, name: str, split: str, several: bool = False) -> Path:
    from perceptext.formats.labelled import read_labelled

    path = bench.file(f"{'multilabel' if several else 'messages'}/{name}/{split}.csv")
    return stored(
        bench, f"{name}-{split}", lambda: _unzipped(read_labelled(path, multi_label=several))
    )


def tagged(bench: Bench, name: str, split: str, column: str | None = None) -> Path:
    from perceptext.formats.tagged import read_tagged

    if name == "conll2000":
        path = nltk_file(f"corpora/conll2000/{split}.txt")
    else:
        path = bench.file(f"tagging/{name}/{split}.{'conllu' if name[:3] == 'ud-' else 'txt'}")

    def make() -> Corpus:
        return _unzipped(
            _unzipped((row[0] if len(row) == 2 else row[:-1], row[-1]) for row in sentence)
            for sentence in read_tagged(path, tag_column=column)
        )

    return stored(bench, "-".join(filter(None, [name, split, column])), make)


def spaced(bench: Bench, name: str, split: str) -> Path:
    """A treebank's sentences with a word " ", tagged X, wherever their text has a space."""
    treebank = bench.file(f"tagging/{name}/{split}.conllu")

    def with_spaces(text: str, words: list[str], tags: list[str]) -> Iterable[tuple[str, str]]:
        for word, tag in zip(words, tags, strict=True):
            if text[:1].isspace():
                yield " ", "X"
            yield word, tag
            text = text.lstrip()[len(word) :]

    def make() -> Corpus:
        texts = re.findall(r"(?m)^# text = (.*)", treebank.read_text(encoding="utf-8"))
        return _unzipped(map(_unzipped, map(with_spaces, texts, *load(tagged(bench, name, split)))))

    return stored(bench, f"{name}-{split}-spaced", make)


def prose(bench: Bench, characters: int, form: str) -> Path:
    """That much English, as one "text", as "sentences" or as their "words".

    Paragraphs are drawn from all the books, so the vocabulary is as wide as it can be. Plain
    patterns split them, so that no system gets the words of its own tokenizer.
    """
    books = bench.file("text/textbooks.txt")

    def make() -> Corpus:
        paragraphs = books.read_text(encoding="utf-8").split("\n")
        random.Random(0).shuffle(paragraphs)
        text = "\n\n".join(paragraphs)[:characters].strip()
        if form == "text":
            return [text], []
        sentences = [part for part in re.split(r"\n+|(?<=[.?!]) (?=[A-Z])", text) if part.strip()]
        if form == "sentences":
            return sentences, []
        return [re.findall(r"\w+|\S", sentence) for sentence in sentences], []

    return stored(bench, f"prose-{characters}-{form}", make)


def cipher(copy: int) -> dict[int, int]:
    """Return a table for `str.translate` that makes every word new. Copy 0 changes nothing."""
    table = {}
    for letters in (_LATIN, _CYRILLIC):
        mixed = "".join(random.Random(copy).sample(letters, len(letters))) if copy else letters
        table |= _both_cases(letters, mixed)
    return table


def in_cyrillic(corpus: Corpus) -> Corpus:
    return translated(corpus, _both_cases(_LATIN, _CYRILLIC[: len(_LATIN)]))


def enlarged(corpus: Corpus, copies: int) -> Corpus:
    """The corpus, then copies of it that share no word with it, so no cache gains by them."""
    parts = [translated(corpus, cipher(copy))[0] for copy in range(copies)]
    return [item for part in parts for item in part], corpus[1] * copies


def translated(corpus: Corpus, table: dict[int, int]) -> Corpus:
    inputs, labels = corpus
    if isinstance(inputs[0], str):
        return [text.translate(table) for text in inputs], labels
    return [[word.translate(table) for word in words] for words in inputs], labels


def _both_cases(old: str, new: str) -> dict[int, int]:
    return str.maketrans(old + old.upper(), new + new.upper())


def _unzipped(pairs: Iterable[tuple]) -> Corpus:
    firsts, seconds = zip(*pairs, strict=True)
    return list(firsts), list(seconds)
