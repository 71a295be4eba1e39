import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from perceptext import Classifier, Tagger
from perceptext.formats.labelled import read_labelled


def test_the_command_gives_the_model_of_the_library(command, corpus):
    result = command("train", "classifier", corpus.tickets, "-o", "m")
    assert Path("m").read_bytes() == corpus.classifier.read_bytes()
    line = r"Held-out accuracy: 100.0% of \d+ texts \(likely 9\d.\d% to 100.0%\)\n"
    assert re.fullmatch(line, result.out)
    assert "texts from column 'text', labels from column 'label'" in result.err


def test_a_spreadsheets_files_give_the_model_of_the_clean_one(command, corpus):
    rows = [f"{label};{text};;" for text, label in read_labelled(corpus.tickets)]
    rows[5] = rows[5].replace("billing;", " Billing;")
    for name, part in (("a.csv", rows[:300]), ("b.csv", rows[300:])):
        Path(name).write_bytes("\r\n".join(["Tickets;;;", "", "v1;text;;", *part]).encode("utf-16"))
    command("train", "classifier", "a.csv", "-o", "m", "b.csv")
    assert Path("m").read_bytes() == corpus.classifier.read_bytes()


def test_a_tagger_trains_on_the_column_that_is_named(command, corpus):
    result = command("train", "tagger", corpus.treebank, "--tag-column", "xpos", "-o", "m")
    assert Path("m").read_bytes() == corpus.tagger.read_bytes()
    assert "Held-out accuracy: 100.0%" in result.out


def test_a_tagger_keeps_to_its_limit_and_says_so(command, corpus):
    result = command("train", "tagger", corpus.treebank, "--max-features", "50", "-o", "m")

    assert 0 < Tagger.load("m").info()["features"] <= 50
    assert "\nThe tagger reached its limit of size" in "\n" + result.err
    assert "heaviest 50 features" in result.err and "Warning" not in result.err


def test_a_lexicon_and_clusters_reach_the_tagger(command):
    Path("data").write_text("the/D dog/N runs/V\na/D cat/N eats/V\n")
    Path("lexicon").write_text("sings V\n")
    Path("clusters").write_text("01 dog\n01 cat\n")
    result = command(
        "train", "tagger", "data", "-o", "m", "--lexicon=lexicon", "--clusters=clusters"
    )
    assert result.out == "" and "too little data" in result.err
    sentences = [
        [("the", "D"), ("dog", "N"), ("runs", "V")],
        [("a", "D"), ("cat", "N"), ("eats", "V")],
    ]
    clusters = {"dog": "01", "cat": "01"}
    Tagger.train(sentences, lexicon={"sings": ["V"]}, clusters=clusters).save("expected")
    assert Path("m").read_bytes() == Path("expected").read_bytes()


@pytest.mark.parametrize("output", ["absent/m", ".", "data.csv"])
def test_an_unusable_output_is_refused_before_any_reading(command, output):
    Path("data.csv").write_text("not even a table")
    result = command("train", "classifier", "data.csv", "-o", output, status=1)
    assert f"Cannot write {output}" in result.err
    assert Path("data.csv").read_text() == "not even a table"


def test_the_checkpoint_outlives_a_failed_save_and_no_other(command, corpus, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device", "m")

    arguments = ("train", "classifier", corpus.tickets, "-o", "m", "--checkpoint", "progress")
    with monkeypatch.context() as patch:
        patch.setattr("perceptext.cli.outputs.write_all", full_disk)
        assert "m: No space left" in command(*arguments, status=1).err
    assert Path("progress").exists()
    command(*arguments)
    assert Path("m").read_bytes() == corpus.classifier.read_bytes()
    assert not Path("progress").exists()


def test_training_goes_on_from_a_model_with_its_own_labels(command):
    Classifier.train(["good fine", "bad awful"], [1, 0]).save("m")
    Path("more.csv").write_text("text,label\nsuperb,1\nwho knows,maybe\n")
    command("train", "classifier", "more.csv", "--from", "m", "-o", "m")
    assert Classifier.load("m").labels == (0, 1, "maybe")


def test_a_tagger_goes_on_with_the_column_that_fits_it(command, corpus):
    command("train", "tagger", corpus.treebank, "--from", corpus.tagger, "-o", "m")
    assert Tagger.load("m").tags == Tagger.load(corpus.tagger).tags


def test_two_who_continue_one_model_both_keep_their_lessons(tmp_path):
    model = Classifier.train(["good fine", "bad awful"], ["a", "b"])
    model.save(tmp_path / "m")
    (tmp_path / "more.csv").write_text("text,label\nsomething else,c\n")
    arguments = ["-m", "perceptext", "train", "classifier", "more.csv", "--from", "m", "-o", "m"]
    with FileLock(tmp_path / ".m.lock"):
        other = subprocess.Popen([sys.executable, *arguments], cwd=tmp_path, stderr=subprocess.PIPE)
        assert b"Waiting" in other.stderr.readline()
        model.learn("meanwhile", "d")
        model.save(tmp_path / "m")
    other.communicate(timeout=60)
    assert Classifier.load(tmp_path / "m").labels == ("a", "b", "d", "c")


@pytest.mark.parametrize(
    "arguments",
    [
        ("classifier", "--clusters", "x"),
        ("classifier", "--tag-column", "2"),
        ("classifier", "--tag-names", "a,b"),
        ("tagger", "--label-column", "x"),
        ("tagger", "--epochs", "2", "--from", "english"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(command, arguments):
    kind, option, *rest = arguments
    result = command("train", kind, "data", "-o", "m", option, *rest, status=2)
    assert f"error: {option} " in result.err


def test_training_says_what_it_read_and_skipped(command):
    rows = ["a b,x", "c d,x", "e f,y", "g h,N/A", "i j,", "k l,?"]
    Path("data.csv").write_text("\n".join(["text,label", *rows]))
    told = command("train", "classifier", "data.csv", "-o", "m").err
    assert "texts from column 'text', labels from column 'label'" in told
    assert "Read 3 texts with 2 labels:\n  2  x\n  1  y\n" in told
    assert "skipped 1 row with 'N/A' for a label (line 5)" in told
    assert Classifier.load("m").labels == ("x", "y")
    command("train", "classifier", "data.csv", "-o", "m", "--keep-label", "n/a")
    assert Classifier.load("m").labels == ("N/A", "x", "y")


def test_a_word_with_no_tag_is_context_and_is_neither_learned_nor_scored(command, corpus):
    lines = corpus.treebank.read_text().split("\n")
    lines[::7] = [re.sub(r"\t(DET|ADJ|NOUN|VERB)\t", r"\t_\t", line) for line in lines[::7]]
    Path("gaps.conllu").write_text("\n".join(lines))
    given = sum(line.split("\t")[3] != "_" for line in lines if line)
    result = command("train", "tagger", "gaps.conllu", "-o", "m")
    assert f"Read {given:,} words with 4 tags:" in result.err
    assert f"count only as context ({6000 - given:,})" in result.err
    assert Tagger.load("m").tags == ("ADJ", "DET", "NOUN", "VERB")
    scores = json.loads(command("evaluate", "m", "gaps.conllu", "--json").out)
    assert (scores["count"], scores["accuracy"]) == (given, 1.0)


SHEET = "Kind,Who,What,Notes\n" + "".join(
    f"{kind},{who},{what},some longer notes that say nothing at all\n"
    for kind, who, what in [("a", "ann", "refund"), ("b", "bob", "parcel")] * 3
)


@pytest.fixture
def remembering(command):
    Path("sheet.csv").write_text(SHEET)
    columns = ["--text-column", "Who", "--text-column", "3", "--label-column", "Kind"]
    command("train", "classifier", "sheet.csv", "-o", "m", *columns)


@pytest.mark.usefixtures("remembering")
@pytest.mark.parametrize(
    "words",
    [
        ["classify", "-m", "m", "-i", "new.csv"],
        ["evaluate", "m", "new.csv"],
        ["train", "classifier", "new.csv", "--from", "m", "-o", "m"],
    ],
)
def test_a_model_remembers_its_columns(command, words):
    Path("new.csv").write_text(SHEET.replace("Who,What", "WHO ,what"))
    assert "texts from columns 'WHO' and 'what'" in command(*words).err
    assert Classifier.load("m").text_columns == ("Who", "What")

    Path("new.csv").write_text("body,label\nann refund,a\nbob parcel,b\n")
    assert "texts from column 'body'" in command(*words).err

    Path("new.csv").write_text(SHEET.replace("Who", "Person"))
    assert "lacks 'Who'. Choose with --text-column" in command(*words, status=1).err
    assert "texts from column 'What'" in command(*words, "--text-column", "What").err


@pytest.mark.usefixtures("remembering")
@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", "What\nmy refund\n"), ("a", "What,Id\nx,1\n")]
)
def test_one_remembered_name_marks_a_header(command, name, text):
    Path(name).write_text(text)

    assert "lacks 'Who'" in command("classify", "-m", "m", "-i", name, status=1).err


def test_names_that_the_file_did_not_give_are_not_remembered(command):
    Path("data.txt").write_text("__label__a my refund\n__label__b late parcel\n")
    command("train", "classifier", "data.txt", "-o", "m")
    assert Classifier.load("m").text_columns == ()


def test_a_tagger_learns_from_offsets_and_keeps_the_rules_that_split_them(command):
    text = "Ann didn't see Oslo"
    Path("d.jsonl").write_text(f'{{"text": "{text}", "label": [[0, 3, "P"], [15, 19, "L"]]}}\n' * 9)
    for language, options in [("english", ()), ("generic", ("--tokenizer", "generic"))]:
        result = command("train", "tagger", "d.jsonl", "-o", "m", *options)
        assert f"split by the {language} tokenizer" in result.err
        assert Tagger.load("m").info()["tokenizer"] == language
        assert [span.text for span in Tagger.load("m").spans(text)] == ["Ann", "Oslo"]
        assert f"the {language} tokenizer" in command("evaluate", "m", "d.jsonl").err
        command("train", "tagger", "d.jsonl", "--from", "m", "-o", "m")


@pytest.mark.parametrize(
    ("options", "columns", "tags"),
    [
        ("--tag-names O,B-PER", 0, {"O", "B-PER"}),
        ("--tag-names O,B-PER --extra-column POS --sentence-column 1", 1, {"O", "B-PER"}),
        ("--tag-column pos --text-column Word --extra-column none", 0, {"NNP", "VBD"}),
    ],
)
def test_a_tagger_learns_from_a_table(command, options, columns, tags):
    Path("t.csv").write_text("Sentence #,Word,POS,Tag\nS 1,Ann,NNP,1\n,left,VBD,0\n")
    command("train", "tagger", "t.csv", "-o", "m", *options.split())
    assert (Tagger.load("m").columns, set(Tagger.load("m").tags)) == (columns, tags)


@pytest.mark.filterwarnings("default")
def test_a_stray_tag_can_be_kept(command):
    Path("t.txt").write_text("Ann B-PER\nleft O\nus O\n. END\n")
    command("train", "tagger", "t.txt", "-o", "m")
    assert "END" not in Tagger.load("m").tags
    assert "no spans" in command("train", "tagger", "t.txt", "-o", "m", "--keep-label", "END").err
    assert "END" in Tagger.load("m").tags


def test_a_classifiers_table_makes_no_tagger(command, corpus):
    result = command("train", "tagger", corpus.tickets, "-o", "m", status=1)
    assert "`perceptext train classifier`" in result.err
    assert result.err.count("\n") == 1
    assert not Path("m").exists()
