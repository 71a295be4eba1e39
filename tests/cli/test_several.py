import json
from pathlib import Path

import pytest

from perceptext import MultiLabelClassifier
from perceptext.formats.labelled import read_labelled

BOTH = "refund the overdue invoice and the courier lost my parcel"
SPELLINGS = {
    "bars.csv": lambda text, labels: f"{text},{'|'.join(labels)}",
    "semicolons.csv": lambda text, labels: f"{text},{'; '.join(labels)}",
    "commas.csv": lambda text, labels: f'{text},"{", ".join(labels)}"',
    "pandas.csv": lambda text, labels: f'{text},"{labels}"',
    "lists.jsonl": lambda text, labels: json.dumps({"text": text, "labels": labels}),
    "cats.jsonl": lambda text, x: json.dumps(
        {"text": text, "label": {"no": 0} | dict.fromkeys(x, 1)}
    ),
    "fasttext.txt": lambda text, labels: "".join(f"__label__{x} " for x in labels) + text,
}


def write(name, texts, lists):
    header = ["text,labels"] if name.endswith(".csv") else []
    Path(name).write_text("\n".join([*header, *map(SPELLINGS[name], texts, lists)]))


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_reads_the_same_and_never_becomes_one_label(command, tagged_tickets, name):
    texts, lists = tagged_tickets(60)
    write(name, texts, lists)

    assert list(read_labelled(name, multi_label=True, notify=len)) == [
        *zip(texts, lists, strict=True)
    ]
    error = command("train", "classifier", name, "-o", "m", status=1).err.splitlines()[-1]
    assert f"{name}, line" in error and "--multi-label" in error and not Path("m").exists()


@pytest.mark.parametrize(
    ("label", "options", "remark"),
    [("a;b", ["--keep-label", "a;b"], False), ("a|c", [], True), ("Smith, J.", [], False)],
)
def test_a_label_that_only_may_be_a_list_is_learned(command, label, options, remark):
    Path("t.csv").write_text(f'text,label\none,a\ntwo,b\nthree,"{label}"\n')

    notes = command("train", "classifier", "t.csv", "-o", "m", *options).err

    assert ("looks like a list of labels" in notes) == remark


def test_every_command_takes_several_labels(command, tagged_tickets):
    write("bars.csv", *tagged_tickets(300))
    Path("new.csv").write_text(f"id,text\n1,{BOTH}\n2,hello again\n")

    assert "micro F1" in command("train", "classifier", "bars.csv", "--multi-label", "-o", "m").out
    command("train", "classifier", "bars.csv", "--from", "m", "-o", "m")
    command("classify", "-m", "m", "-i", "new.csv", "-o", "out.csv")
    lines = command("classify", "-m", "m", "-i", "new.csv", "--format", "jsonl").out.splitlines()
    labels, chances = MultiLabelClassifier.load("m").best_many([BOTH, "hello again"])

    assert sorted(labels[0]) == ["billing", "delivery"] and not labels[1]
    assert [json.loads(line)["labels"] for line in lines] == labels
    assert json.loads(lines[0])["probabilities"] == pytest.approx(chances[0], abs=1e-3)
    assert [x for _, x in read_labelled("out.csv", multi_label=True, notify=len)] == labels
    assert command("classify", "-m", "m", BOTH, "--top", "3").out.count("|") == 4
    assert "Micro F1" in command("evaluate", "m", "bars.csv", "--report", "page.html").out
    assert "micro F1" in command("review", "bars.csv", "--multi-label", "-o", "check.csv").out
    assert len(json.loads(command("explain", BOTH, "-m", "m", "--json").out)) == 2
    assert "Kind: multi-label classifier" in command("info", "m").out


def test_parquet_gets_lists(command, tagged_tickets):
    parquet = pytest.importorskip("pyarrow.parquet")
    model = MultiLabelClassifier.train(*tagged_tickets(100))
    model.save("m")
    command("classify", "-m", "m", BOTH, "-o", "out.parquet")

    assert parquet.read_table("out.parquet")["labels"].to_pylist() == [model.classify(BOTH)]


@pytest.mark.parametrize(
    "sheet",
    [
        "text,label,label 2\none,a,b\ntwo,b,\n",
        "id,text,a,b\n7,one,1,TRUE\n8,two,0,TRUE\n",
        "text,tag\none,a\none,b\ntwo,b\n",
    ],
)
def test_labels_may_be_spread_over_columns_or_rows(tmp_path, sheet):
    (tmp_path / "t.csv").write_text(sheet)
    found = dict(read_labelled(tmp_path / "t.csv", multi_label=True))

    assert found == {"one": ["a", "b"], "two": ["b"]}


@pytest.mark.parametrize(("cell", "remedy"), [("[0, 1, 0]", "flags"), ("a, b", "one separator")])
def test_what_would_become_a_false_label_is_refused(command, cell, remedy):
    Path("t.csv").write_text(f'text,labels\none,a;b\ntwo,"{cell}"\n')

    error = command("train", "classifier", "t.csv", "--multi-label", "-o", "m", status=1).err

    assert "t.csv, line 3" in error and remedy in error
