"""One corpus in each shape that an interface takes: lists, raw text, and files of every format."""

import csv
import gzip
import io
import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.harness.corpora import load


class Sample:
    """`inputs` are texts, or sentences' words.

    `source` is a bundled model's name, or the file of a model trained on the corpus `training`.
    """

    def __init__(self, corpus: Path, source: Path | str, training: Path | None) -> None:
        self.corpus, self.source, self.training = corpus, source, training
        self.inputs, self.labels = load(corpus)
        self.tagged = not isinstance(self.inputs[0], str)

    @cached_property
    def model(self) -> Any:
        return self.load()

    def load(self) -> Any:
        import perceptext

        if self.source == "english-penn":
            return perceptext.Tagger.english("penn")
        return (perceptext.Tagger if self.tagged else perceptext.Classifier).load(self.source)

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        return list(zip(self.inputs, self.labels, strict=True))

    @property
    def sentences(self) -> list[list[tuple[str, str]]]:
        return [list(zip(words, tags, strict=True)) for words, tags in self.pairs]

    @property
    def lines(self) -> list[str]:
        return [" ".join(item if self.tagged else item.split()) for item in self.inputs]

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def file(self, ending: str) -> Path:
        """Return the corpus as a file with that ending, writing it the first time."""
        path = self.corpus.with_name(f"{self.corpus.stem}-as.{ending}")
        draft = path.with_name(f"draft-{path.name}")
        if not path.exists():
            if ending in _WRITERS:
                _WRITERS[ending](self, draft)
            else:
                draft.write_bytes(_TEXTS[ending](self).encode())
            draft.replace(path)
        return path


def _table(sample: Sample, **dialect: str) -> str:
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([("text", "label"), *sample.pairs])
    return text.getvalue()


def _word_lines(sample: Sample, line: str) -> str:
    labels = sample.labels or [["_"] * len(words) for words in sample.inputs]
    return _lines(
        _lines(map(line.format, range(1, len(words) + 1), words, tags))
        for words, tags in zip(sample.inputs, labels, strict=True)
    )


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"


def _write_workbook(sample: Sample, path: Path) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("text", "label"), *zip(sample.lines, sample.labels, strict=True)]:
        sheet.append(row)
    book.save(path)


def _write_folders(sample: Sample, path: Path) -> None:
    for number, (text, label) in enumerate(sample.pairs):
        (path / label).mkdir(parents=True, exist_ok=True)
        (path / label / f"{number}.txt").write_bytes(text.encode())


_TEXTS = {
    "txt": lambda s: s.text,
    "conllu": lambda s: _word_lines(s, "{}\t{}\t_\t{}\t_\t_\t_\t_\t_\t_"),
    "conll": lambda s: _word_lines(s, "{1}\t{2}"),
    "slash": lambda s: _lines(" ".join(map("/".join, pairs)) for pairs in s.sentences),
    "lexicon": lambda s: _lines("\t".join(pair) for pairs in s.sentences for pair in pairs),
    "clusters": lambda s: _lines(f"{len(w):b}\t{w}\t1" for words in s.inputs for w in words),
    "csv": _table,
    "tsv": lambda s: _table(s, delimiter="\t"),
    "jsonl": lambda s: _lines(
        json.dumps({"text": text, "label": label}, ensure_ascii=False) for text, label in s.pairs
    ),
    "fasttext": lambda s: _lines(map("__label__{} {}".format, s.labels, s.lines)),
}
_WRITERS = {
    "csv.gz": lambda s, path: path.write_bytes(gzip.compress(_table(s).encode(), 1)),
    "utf16.csv": lambda s, path: path.write_bytes(_table(s).encode("utf-16")),
    "xlsx": _write_workbook,
    "folders": _write_folders,
}
