"""The commands for annotators, and the folders and tables that `tag` takes too."""

import csv
import io
import json
from pathlib import Path

import pytest

from perceptext import Annotator

TEXT = "Ann Lee didn't feed the cats."


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def records(text):
    return list(map(json.loads, text.splitlines()))


@pytest.fixture
def folder(command):
    Path("news/old").mkdir(parents=True)
    Path("news/a b.txt").write_text("It rained. We flew to London.")
    Path("news/old/c.txt").write_text("Bill Gates left the café, naïve and déjà vu.", "cp1252")
    Path("news/empty.txt").touch()
    Path("news/logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    return "news"


@pytest.fixture
def table(command):
    Path("t.csv").write_text('id;Review\nk7;"Dogs barked.\n\nWe left Paris."\nk8;\nk9;@cmd ran\n')
    return "t.csv"


def test_the_default_is_conllu_with_spans_in_misc(command):
    lines = command("annotate", TEXT).out.splitlines()

    assert lines[2] == "1\tAnn\tAnn\tPROPN\tNNP\tNumber=Sing\t_\t_\t_\tChunk=B-NP|NER=B-PER"
    assert lines[4] == "3-4\tdidn't" + "\t_" * 8
    assert lines[9].endswith("\tcat\tNOUN\tNNS\tNumber=Plur\t_\t_\t_\tChunk=I-NP|SpaceAfter=No")


def test_every_format_agrees_with_python(command):
    text = f'{TEXT} She said "no\\way" to Bob.'
    document = Annotator.english().annotate(text)
    sentences = records(command("annotate", text, "--format", "jsonl").out)
    table = rows(command("annotate", text, "--format", "csv").out)

    assert [each["words"] for each in sentences] == [
        [word._asdict() for word in words] for words in document.sentences
    ]
    for layer in "entities", "noun_phrases":
        spans = [span for each in sentences for span in each[layer]]
        assert spans == [span._asdict() for span in getattr(document, layer)]
    assert [list(row.values())[1:8] for row in table] == [
        list(map(str, word)) for word in document.words
    ]
    assert (table[0]["entities"], table[-1]["sentence"]) == ("B-PER", "2")
    assert command("annotate", text).out == Annotator.english().to_conllu(text)


def test_only_the_layers_that_are_named_are_written(command):
    assert command("annotate", "Cats", "--layers", "lemma", "--format", "csv").out.split() == [
        "sentence,text,start,end,lemma",
        "1,Cats,0,4,cat",
    ]
    assert "no layer 'pos'" in command("annotate", "Cats", "--layers", "pos", status=1).err


def test_conllu_keeps_all_but_the_columns_of_the_layers(command):
    Path("a.conllu").write_text("# a note\n1\tCats\t_\tX\t_\tOld=1\t0\troot\t_\tKeep=1\n\n")
    command("annotate", "-i", "a.conllu", "-o", "a.conllu", "--layers", "lemma,feats")

    assert (
        Path("a.conllu").read_text()
        == "# a note\n1\tCats\tcat\tX\t_\tNumber=Plur\t0\troot\t_\tKeep=1\n\n"
    )
    assert (
        records(command("annotate", "-i", "a.conllu", "--format", "jsonl").out)[0]["words"][0][
            "lemma"
        ]
        == "cat"
    )
    assert rows(command("annotate", "-i", "a.conllu", "--format", "csv").out)[0]["lemma"] == "cat"


def test_each_file_of_a_folder_is_a_document(command, folder):
    done = command("annotate", "-i", folder, "--format", "jsonl")

    assert [(Path(each["document"]).name, each["start"]) for each in records(done.out)] == [
        ("a b.txt", 0),
        ("a b.txt", 11),
        ("c.txt", 0),
    ]
    assert "logo.png" in done.err and "read 3 files, and left out 1" in done.err


def test_conllu_names_its_documents(command, folder):
    comments = [
        line
        for line in command("tag", "-i", folder, "--format", "conllu").out.splitlines()
        if "id =" in line
    ]

    assert [line.replace("\\", "/") for line in comments] == [
        "# newdoc id = news/a b.txt",
        "# sent_id = news:a_b.txt-0",
        "# sent_id = news:a_b.txt-11",
        "# newdoc id = news/old/c.txt",
        "# sent_id = news:old:c.txt-0",
    ]


def test_the_names_in_a_folder_come_with_their_files(command, folder):
    command("tag", "-m", "english-entities", "--spans", "--lines", "-i", folder, "-o", "names.csv")

    assert [
        (row["text"], row["start"], row["line"], Path(row["document"]).name)
        for row in rows(Path("names.csv").read_text())
    ] == [
        ("London", "22", "1", "a b.txt"),
        ("Bill Gates", "0", "1", "c.txt"),
    ]


def test_each_row_of_a_table_is_a_document(command, table):
    found = rows(command("annotate", "-i", table, "--layers", "lemma", "--format", "csv").out)

    assert [
        (row["document"], row["sentence"], row["start"], row["lemma"]) for row in found[2:4]
    ] == [
        ("1", "1", "11", "."),
        ("1", "2", "14", "we"),
    ]
    assert (found[7]["document"], found[7]["sentence"], found[7]["start"]) == ("3", "1", "0")
    assert found[7]["text"] == "'@cmd"


def test_rows_can_be_named_by_a_column(command, table):
    lines = command(
        "tag", "-i", table, "--text-column", "review", "--id-column", "id"
    ).out.splitlines()

    assert [line.split("\t")[0] for line in lines] == ["k7", "k7", "k9"]
    assert lines[0] == "k7\tDogs/NOUN barked/VERB ./PUNCT"


def test_no_input_is_lost(command, folder, table):
    for name, output in (table, table), (folder, "news/a b.txt"):
        before = Path(output).read_bytes()
        assert "also reads it" in command("annotate", "-i", name, "-o", output, status=1).err
        assert Path(output).read_bytes() == before
    assert "Cannot write a .xlsx" in command("annotate", "Hi", "-o", "a.xlsx", status=1).err


def test_an_annotator_is_trained_scored_and_described(command, corpus):
    done = command("train", "annotator", corpus.treebank, "-o", "a.model")
    scores = json.loads(command("evaluate", "a.model", corpus.treebank, "--json").out)

    assert "Skipped the layer lemma" in done.err and "Skipped the layer features" in done.err
    assert scores["accuracy"] == {"upos": 1, "xpos": 1}
    assert "Layers: upos, xpos" in command("info", "a.model").out
    assert "\tNOUN\tNN\t" in command("annotate", "-m", "a.model", "the big dog runs").out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("train annotator x.conllu -o m --epochs 2", 2, "--epochs is not for annotators"),
        ("train annotator x.conllu -o m --from english", 2, "cannot go on"),
        ("train tagger x.conllu -o m --layers lemma", 2, "is for annotators"),
        ("annotate Hi -m english-penn", 1, "not 'annotator'"),
        ("tag Hi -m english-annotator", 1, "not 'tagger'"),
        ("explain Hi -m english-annotator", 1, "gives no reasons"),
        ("annotate Hi --text-column a", 2, "cannot go with a TEXT"),
    ],
)
def test_what_does_not_go_together_is_refused(command, arguments, status, message):
    assert message in command(*arguments.split(), status=status).err
