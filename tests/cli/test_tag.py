import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptext import Tagger
from perceptext.tagger.writing import Layout

TEXT = 'I don’t like "cafe\u0301s"\n(or C:\\bars). They\'re loud!\n\n日本語 😀'
CONLLU = (
    "# text = Dogs don't\r\n"
    "1\tDogs\tdog\t_\tOLD\tNumber=Plur\t2\tnsubj\t_\t_\r\n"
    "2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\r\n"
    "2\tdo\tdo\t_\tOLD\t_\t0\troot\t_\t_\r\n"
    "3\tn't\tnot\t_\tOLD\t_\t2\tadvmod\t_\t_\r\n"
    "3.1\tbark\t_\tX\tX\t_\t_\t_\t_\t_\r\n\r\n"
)


@pytest.fixture(scope="module")
def english():
    return Tagger.english()


def test_text_comes_out_a_sentence_a_line(command):
    assert command("tag", "It rained. I don't.").out == (
        "It/PRON rained/VERB ./PUNCT\nI/PRON do/AUX n't/PART ./PUNCT\n"
    )


@given(text=st.text())
def test_json_lines_hold_what_the_library_returns(english, text):
    lines = english.write_text([(0, text, None)], Layout("jsonl", 3, False)).decode().splitlines()
    sentences = list(map(json.loads, lines))

    assert all(each["text"] == text[each["start"] : each["end"]] for each in sentences)
    assert [each["tokens"] for each in sentences] == [
        [token._asdict() for token in tokens] for tokens in english.tag_text(text)
    ]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_long_file_gets_the_librarys_offsets_and_confidences(command, english, threads):
    text = (TEXT + "\r\n\r\n") * 3000
    Path("in.txt").write_bytes(text.encode())
    out = command("tag", "-i", "in.txt", "--format=jsonl", "--confidence", "--threads", threads).out
    found = [tuple(t.values()) for line in out.splitlines() for t in json.loads(line)["tokens"]]
    expected = [token for tokens in english.tag_text(text, confidence=True) for token in tokens]

    assert [token[:4] for token in found] == [token[:4] for token in expected]
    assert all(abs(a[4] - b[4]) < 1e-4 for a, b in zip(found, expected, strict=True))


@pytest.mark.parametrize("options", [[], ["-m", "english-penn", "--confidence"]])
def test_the_official_validator_accepts_our_conllu(command, options):
    validator = pytest.importorskip("udtools.validator").Validator(lang="en", level=1)
    command("tag", TEXT, "--format", "conllu", "-o", "out.conllu", *options)

    assert validator.validate_files(["out.conllu"]).passed()
    assert "2-3\tdon’t\t" in Path("out.conllu").read_text(encoding="utf-8")


def test_given_conllu_only_the_tag_column_changes(command):
    Path("in.conllu").write_bytes(CONLLU.encode())
    upos, penn = CONLLU, CONLLU
    for universal, tag in (("NOUN", "NNS"), ("AUX", "VBP"), ("PART", "RB")):
        upos, penn = upos.replace("_\tOLD", f"{universal}\tOLD", 1), penn.replace("OLD", tag, 1)

    assert command("tag", "-i", "in.conllu").out == upos
    assert command("tag", "-i", "in.conllu", "-m", "english-penn").out == penn
    assert command("tag", "-i", "in.conllu", "--format=text").out == "Dogs/NOUN do/AUX n't/PART\n"
    assert json.loads(command("tag", "-i", "in.conllu", "--format=jsonl").out)["tokens"][0] == {
        "text": "Dogs",
        "tag": "NOUN",
    }


def test_a_chunker_keeps_every_line_and_adds_a_column(command):
    Tagger.train([[("the", "DT", "B-NP"), ("dog", "NN", "I-NP"), ("ran", "VB", "O")]]).save("m")
    Path("in.txt").write_text("-DOCSTART- -X-\n\nthe DT\ndog NN\n\n# id = 2\nran VB\n")

    assert command("tag", "-m", "m", "-i", "in.txt").out == (
        "-DOCSTART- -X-\n\nthe DT B-NP\ndog NN I-NP\n\n# id = 2\nran VB O\n"
    )
    assert "extra columns" in command("tag", "-m", "m", "a cat", status=1).err


def test_a_lexicon_file_fixes_tags(command):
    Path("words.txt").write_text("bark\tX\n")

    assert command("tag", "Dogs bark", "--lexicon", "words.txt").out.endswith(" bark/X\n")


def test_an_interactive_pipe_is_answered_line_by_line():
    arguments = [sys.executable, "-m", "perceptext", "tag"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for word in (b"Dogs", b"Cats"):
            process.stdin.write(word + b" sleep\n")
            process.stdin.flush()
            assert process.stdout.readline().startswith(word + b"/NOUN sleep/")


def test_every_input_is_read_and_none_runs_into_the_next(command):
    Path("a").write_text("The cat sat")
    Path("b").write_text("The dog ran")
    Path("c").write_bytes(CONLLU.rstrip().encode())

    assert command("tag", "-i", "a", "-i", "b").out == (
        "The/DET cat/NOUN sat/VERB\nThe/DET dog/NOUN ran/VERB\n"
    )
    lines = command("tag", "-i", "a", "b", "--format=conllu").out.splitlines()
    assert len({line for line in lines if line.startswith("# sent_id")}) == 2
    one = command("tag", "-i", "c").out
    assert command("tag", "-i", "c", "c").out == one + "\n\n" + one


@pytest.mark.parametrize("threads", [1, 3])
def test_with_lines_each_line_that_is_not_blank_is_a_sentence(command, threads):
    lines = ["It rained. We left!", "", "so the dog", " ", "barked at Mr.", "Li"] * 4000
    Path("in.txt").write_text("\n".join(lines))
    out = command("tag", "-i", "in.txt", "--lines", "--format=jsonl", "--threads", threads).out

    assert [json.loads(line)["text"] for line in out.splitlines()] == [*filter(str.strip, lines)]


def test_lines_are_refused_for_input_that_is_already_split(command):
    Path("in.conllu").write_bytes(CONLLU.encode())

    assert "omit --lines" in command("tag", "-i", "in.conllu", "--lines", status=2).err


def test_white_space_in_a_token_breaks_no_format(command, english):
    text = "Two experi-\r\nments<br />failed, <br\t/> and\u2028so did more experi-\n  ments."
    [tokens] = english.tag_text(text)
    words = ["".join(token.text.split()) for token in tokens]

    [slashed] = command("tag", text).out.splitlines()
    [in_json] = command("tag", text, "--format=jsonl").out.splitlines()
    _, comment, *rows, _ = command("tag", text, "--format=conllu").out.splitlines()

    assert [each.rpartition("/")[0] for each in slashed.split()] == words
    assert json.loads(in_json)["tokens"] == [token._asdict() for token in tokens]
    assert [row.split("\t")[1] for row in rows] == words
    gaps = ["" if row.endswith("SpaceAfter=No") else " " for row in rows]
    assert comment == "# text = " + "".join(map(str.__add__, words, gaps)).rstrip()
