"""Entities and chunks from `perceptext tag`."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from perceptext import Tagger

TAGS = {"New": "B-LOC", "York": "I-LOC", "Zoë": "B-PER", "@home": "B-ORG", "in": "O", "is": "O"}
TEXT = "😀 Zoe\u0308 is in New\r\nYork. It is.\n\nZoë is in New\tYork, @home.\n\n"
CONLLU = "".join(
    "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words.split(), 1)) + "\n"
    for words in ("Zoë is", "in New York")
)


@pytest.fixture
def finder(command):
    """A tagger whose answers for these texts are fixed, in the file `m`."""
    others = dict.fromkeys(["😀", "It", ".", ","], "O")
    tagger = Tagger.train([list(TAGS.items())], tokenizer="english").with_lexicon(TAGS | others)
    tagger.save("m")
    return tagger


def records(text):
    return list(map(json.loads, text.splitlines()))


def test_the_bundled_tagger_lists_names(command):
    out = command("tag", "-m", "english-entities", "--spans", "Bill Gates lives in Seattle.").out

    assert out == "Bill Gates\tPER\t0\t10\nSeattle\tLOC\t20\t27\n"


def test_a_row_of_text_is_one_line_with_four_fields(command, finder):
    assert command("tag", "-m", "m", "--spans", TEXT).out.splitlines() == [
        "Zoe\u0308\tPER\t2\t6",
        "New York\tLOC\t13\t22",
        "Zoë\tPER\t32\t35",
        "New York\tLOC\t42\t50",
        "@home\tORG\t52\t57",
    ]


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.tsv", "\t")])
def test_a_table_has_the_exact_text_but_no_formula(command, finder, name, separator):
    command("tag", "-m", "m", "--spans", TEXT, "-o", name)
    with open(name, encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter=separator)

    assert header == ["text", "label", "start", "end"]
    assert rows[:-1] == [list(map(str, span)) for span in finder.spans(TEXT)[:-1]]
    assert rows[-1] == ["'@home", "ORG", "52", "57"]


@pytest.mark.parametrize("threads", [1, 3])
def test_every_format_has_the_librarys_spans_over_long_files(command, finder, threads):
    text = TEXT * 3000
    Path("in.txt").write_bytes(text.encode())
    arguments = ("tag", "-m", "m", "-i", "in.txt", "in.txt", "--format=jsonl", "--threads", threads)
    expected = [span._asdict() for span in finder.spans(text + text)]
    sentences = records(command(*arguments).out)

    assert len(expected) == 30_000
    assert records(command(*arguments, "--spans").out) == expected
    assert [span for sentence in sentences for span in sentence["spans"]] == expected
    assert [len(sentence["spans"]) for sentence in sentences[:3]] == [2, 0, 3]


def test_other_taggers_write_no_list_of_spans(command):
    assert "spans" not in json.loads(command("tag", "Hello", "--format=jsonl").out)


def test_with_lines_a_row_has_its_line_number(command, finder):
    Path("a").write_bytes("Zoë is\r\n\r\nIt is\r\n".encode() * 8000 + b"in New York")
    Path("b").write_text("in New York. New York\n")
    out = command("tag", "-m", "m", "-i", "a", "b", "--spans", "--lines", "--format=jsonl").out

    assert [row["line"] for row in records(out)] == [*range(1, 24_002, 3), 24_002, 24_002]


def test_words_that_came_split_are_counted_as_words(command, finder):
    Path("in.conllu").write_text(CONLLU, encoding="utf-8")
    arguments = ("tag", "-m", "m", "-i", "in.conllu")

    assert command(*arguments, "--spans").out == "Zoë\tPER\t0\t1\nNew York\tLOC\t3\t5\n"
    assert records(command(*arguments, "--format=jsonl").out)[1]["spans"] == [
        span._asdict() for span in finder.spans(["in", "New", "York"])
    ]


def test_a_chunker_lists_the_chunks_of_a_column_file(command):
    Tagger.train([[("the", "DT", "B-NP"), ("dog", "NN", "I-NP"), ("ran", "VB", "O")]]).save("m")
    Path("in.txt").write_text("-DOCSTART- -X- O\n\n" + "the DT O\ndog NN O\nran VB O\n\n" * 2)

    assert command("tag", "-m", "m", "-i", "in.txt", "--spans").out == (
        "the dog\tNP\t0\t2\nthe dog\tNP\t3\t5\n"
    )


@pytest.mark.parametrize("text", ["", "It is."])
def test_a_text_without_spans_gives_no_rows(command, finder, text):
    formats = ("text", "jsonl", "csv")
    outs = [command("tag", "-m", "m", "--spans", "--format", each, text).out for each in formats]

    assert outs == ["", "", "text,label,start,end\n"]


@pytest.mark.parametrize(
    ("arguments", "status", "remedy"),
    [
        ("Hi --spans", 1, "-m english-entities"),
        ("Hi -m m --format csv", 2, "add --spans"),
        ("Hi -m m --spans --format conllu", 2, "text, csv or jsonl"),
        ("Hi -m m --spans --confidence", 2, "--format jsonl"),
        ("Hi -m m --spans --tag-column xpos", 2, "is for CoNLL-U"),
        ("-m m --spans --format csv -i missing", 1, "Check the path"),
        ("-m m --spans -i in.conllu -o in.conllu", 1, "also reads it"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_output(
    command, finder, arguments, status, remedy
):
    Path("in.conllu").write_text(CONLLU, encoding="utf-8")
    done = command("tag", *arguments.split(), status=status)

    assert remedy in done.err and done.out == ""


def test_an_interactive_pipe_gets_each_lines_spans_at_once(finder):
    arguments = [sys.executable, "-m", "perceptext", "tag", "-m", "m", "--spans", "--lines"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for row in (b"New York\tLOC\t3\t11\t1\n", b"New York\tLOC\t15\t23\t2\n"):
            process.stdin.write(b"in New York\n")
            process.stdin.flush()
            assert process.stdout.readline() == row


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_whatever_ends_them(command, end):
    Path("news").write_bytes(end.join(["It rained", "", "We flew to London", ""]).encode())
    result = command("tag", "-m", "english-entities", "--spans", "--lines", "-i", "news")

    assert result.out.startswith("London\tLOC") and result.out.endswith("\t3\n")
