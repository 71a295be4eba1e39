"""Any bytes give a result or a PerceptextError."""

import gzip
import io
import lzma
import zipfile
from importlib.util import find_spec

import openpyxl
import pytest

from perceptext import PerceptextError
from perceptext.formats import conllu, opening, writers
from perceptext.formats.labelled import read_labelled
from perceptext.formats.lexicon import read_clusters, read_lexicon
from perceptext.formats.lines import whole_lines, whole_sentences
from perceptext.formats.roles import TextColumns
from perceptext.formats.sources import open_tables
from perceptext.formats.table import Hints
from perceptext.formats.tagged import read_tagged, with_new_column

CSV = 'Title\n\nid,label,text,,\n1,ham,"a, ""b""\nc",,\n2,spam,\'=é,d,\n3,ham,e f,,\n'.encode()
SAMPLES = {
    "csv": CSV,
    "tsv": b'ham\t"a b\nspam\tc "d"\nham\te f g\n',
    "jsonl": b'{"text": "a\\n\\ud800", "label": 1}\n[{"text": null,\n"label": ["b"]}, {}]\n',
    "json lists": b'[["text", "label"],\n["a b", 1], ["c", ["d"]]]\n',
    "json columns": b'{"text": {"0": "a b", "1": "c"}, "label": {"0": 1, "1": null}}',
    "json document": b'{"a": {"b": [{"tag": "x", "patterns": ["c d", "e"]}]},\n"f": {"g": [1]}}',
    "fasttext cells": b'__label__a,"b\nc"\n__label__d,e,f\n',
    "fasttext": b"__label__a b c\nd __label__e\n",
    "conllu": b"# c\n1-2\tab" + b"\t_" * 8 + b"\n1\ta\t_\tX" + b"\t_" * 6 + b"\n\n",
    "columns": b"-DOCSTART- O O\n\n1 a I-X\n2 # O\n\n01 b B-X\n",
    "slash": b"a/X 1/2/CD\n\nb/I-Y\n",
    "word rows": b'Sentence #,Word,Tag\ns1,",B-X\n,,,E-X\n\ns2,.,0\n,b,O\n',
    "word lists": b'{"tokens": ["a", "b"], "tags": ["U-X", "O"]}\n{"tokens": [], "tags": []}\n',
    "word pairs": b'[[["a", "X"], ["b", "Y"]],\n[["c", "X"]]]\n',
    "offsets": b'{"text": "a \\ud83d\\ude00 bc", "label": [[0, 1, "X"], [5, 7, "Y"]]}\n',
    "tasks": b'[{"data": {"text": "a b"}, "annotations": [{"result": [{"value": '
    b'{"start": 2, "end": 3, "text": "b", "labels": ["X"]}}]}]}]',
    "gzip": gzip.compress(CSV),
    "xz": lzma.compress(CSV),
}


def quiet(_note):
    pass


def answer(path):
    for table in open_tables(path, Hints(), quiet, live=True):
        batches = list(filter(None, table.batches))
        texts = TextColumns(table, Hints(), quiet)
        answered = [(table, batch, [texts.of(batch)]) for batch in batches]
        added = writers.free_names(table, {"label": str})
        yield from writers.as_jsonl(added, answered)
        yield from writers.as_csv(table, added, answered, table.separator)


def retag(path):
    for batch in conllu.read_batches(opening.read_chunks(path, "latin-1"), "file"):
        yield batch.filled({3: [tag for words in batch.tagged(4) for _, tag in words]})


def add_column(path):
    for block in whole_sentences(whole_lines(opening.read_chunks(path, "latin-1"), "file"), "file"):
        yield with_new_column(block, "file", lambda sentences: [["X"]] * sum(map(len, sentences)))


TABLE_READERS = [answer, lambda path: read_labelled(path, notify=quiet)]
READERS = [
    *TABLE_READERS,
    lambda path: read_labelled(path, notify=quiet, encoding="latin-1"),
    lambda path: read_tagged(path, notify=quiet),
    lambda path: read_tagged(path, notify=quiet, encoding="latin-1"),
    *(retag, add_column, read_lexicon, read_clusters),
]


def outcomes(path, readers):
    for reader in readers:
        try:
            yield bool(list(reader(path)))
        except PerceptextError:
            yield False


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_damaged_text_file_gives_a_result_or_our_error(rounds, mutated, saved, monkeypatch, kind):
    assert any(outcomes(saved(SAMPLES[kind]), READERS))
    for choose in rounds(60):
        monkeypatch.setattr(opening, "BLOCK_BYTES", choose.choice([5, 16, 4096]))
        list(outcomes(saved(mutated(SAMPLES[kind], choose)), READERS))


def test_a_damaged_workbook_gives_a_result_or_our_error(rounds, mutated, saved):
    book, whole = openpyxl.Workbook(), io.BytesIO()
    for row in [["label", "text"], [1, "a b"], [True, "c d"]]:
        book.active.append(row)
    book.save(whole)
    assert all(outcomes(saved(whole.getvalue()), TABLE_READERS))
    parts = zipfile.ZipFile(whole)
    for choose in rounds(60):
        victim = choose.choice([name for name in parts.namelist() if "xl/" in name])
        damaged = io.BytesIO()
        with zipfile.ZipFile(damaged, "w") as archive:
            for name in parts.namelist():
                data = parts.read(name)
                archive.writestr(name, mutated(data, choose) if name == victim else data)
        list(outcomes(saved(damaged.getvalue()), TABLE_READERS))
        list(outcomes(saved(mutated(whole.getvalue(), choose)), TABLE_READERS))


@pytest.mark.skipif(not find_spec("pyarrow"), reason="PyArrow is not installed")
def test_a_damaged_parquet_file_gives_a_result_or_our_error(rounds, mutated, saved):
    import pyarrow.parquet

    whole = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"text": ["a b", None], "label": [1, 2]}), whole)
    assert all(outcomes(saved(whole.getvalue()), TABLE_READERS))
    for choose in rounds(60):
        list(outcomes(saved(mutated(whole.getvalue(), choose)), TABLE_READERS))
