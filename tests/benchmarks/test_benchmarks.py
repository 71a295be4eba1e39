"""The harness's own promises. No test here depends on how long anything takes."""

import ast
import json
import lzma
import math
import os
import subprocess
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[2]
if sys.platform != "linux" or not (ROOT / "benchmarks").is_dir():
    pytest.skip("the benchmarks need Linux and a checkout", allow_module_level=True)
sys.path.insert(0, str(ROOT))

from benchmarks.harness import corpora, jobs, samples, treebanks, worker  # noqa: E402
from benchmarks.harness.bench import Bench  # noqa: E402
from benchmarks.harness.chart import chart  # noqa: E402
from benchmarks.harness.tables import Panel, Target  # noqa: E402
from benchmarks.systems import OURS  # noqa: E402
from benchmarks.systems.contest import Contest  # noqa: E402
from perceptext.formats.labelled import read_labelled  # noqa: E402
from perceptext.formats.tagged import read_tagged  # noqa: E402

TEXTS = ([f"{text} {n}" for n in range(5) for text in ("win a prize", "see you")], ["a", "b"] * 5)
SENTENCES = ([["Time", "flies"], ["Go"]] * 5, [["NOUN", "VERB"], ["VERB"]] * 5)
TREEBANK = """\
# text = Va au
1 Va aller VERB _ Mood=Imp 0 root _ _
2-3 au _ _ _ _ _ _ _ {misc}
2 à à ADP _ _ 1 obl _ _
3 le le DET _ _ 2 det _ _

"""


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "data", tmp_path / "cache", repeats=1)


def sample_of(bench, corpus):
    return samples.Sample(corpora.stored(bench, "sample", lambda: corpus), "", None)


def treebank_of(folder, sentences, misc="_"):
    comment, _, words = TREEBANK.format(misc=misc).partition("\n")
    path = folder / "train.conllu"
    path.write_text((comment + "\n" + words.replace(" ", "\t")) * sentences, encoding="utf-8")
    return path


def test_a_measurement_gets_one_core_and_reports_its_commands_memory(bench):
    code = "import os; b'x' * 10**8; assert len(os.sched_getaffinity(0)) == 1"
    code += "; assert os.environ['PERCEPTEXT_THREADS'] == '1'"

    results = bench.compare({"big": partial(worker.time_command, sys.executable, "-c", code)})

    assert 100 < results["big"]["peak_mb"] < 150


def test_a_missing_peer_is_skipped_but_a_crash_fails_the_run(bench):
    results = bench.compare({"absent": partial(import_module, "no_such_peer")})
    assert math.isnan(results["absent"]["seconds"])
    assert (bench.notes, bench.failed) == (
        ["Skipped, because no_such_peer is not installed."],
        False,
    )

    bench.compare({"broken": partial(os._exit, 3)})
    assert bench.failed


def test_a_measurement_that_gives_up_is_remembered_and_fails_nothing(bench):
    endless = "from benchmarks.harness.worker import *; give_up_after(0.01)\nwhile True: pass"
    model = bench.path("models/slow")

    first = bench.remember({model: partial(exec, endless, {})})
    second = bench.remember({model: partial(os._exit, 3)})

    assert first == second == {model: {"gave_up": True}}
    assert not bench.failed


@pytest.mark.parametrize(("misc", "gap"), [("_", " "), ("SpaceAfter=No", "")])
def test_a_treebanks_text_has_eight_sentences_to_a_paragraph(tmp_path, misc, gap):
    text = treebanks.running_text(treebank_of(tmp_path, 9, misc))

    assert text == gap.join(["Va au"] * 8) + "\n\nVa au"


def test_a_treebanks_opening_is_whole_sentences(bench, tmp_path):
    opening = treebanks.opening(bench, treebank_of(tmp_path, 5), 4)

    forms = [[row[0] for row in sentence] for sentence in treebanks.gold_rows(opening)]
    assert forms == [["Va", "à", "le"]] * 2


def test_output_without_a_tree_is_scored(tmp_path):
    pytest.importorskip("udtools")
    gold = treebank_of(tmp_path, 1).read_text(encoding="utf-8")
    unsplit = treebanks.as_conllu([[("Va", "va", "VERB"), ("au", None, "ADP")]])

    scores = treebanks.official_scores(gold, unsplit)

    assert [scores[name] for name in ("Sentences", "Words", "UPOS", "Lemmas")] == [1, 0.4, 0.4, 0]


@pytest.mark.parametrize(("family", "corpus"), [("classifiers", TEXTS), ("taggers", SENTENCES)])
def test_a_system_is_trained_once_and_scored(bench, family, corpus):
    path = corpora.stored(bench, "tiny", lambda: corpus)

    first, second = (Contest(bench, family, [OURS], path) for _ in range(2))

    assert second.training == first.training
    assert second.predict("many", path)[OURS]["score"] == 1


def test_copies_of_a_corpus_share_no_words():
    inputs, labels = corpora.enlarged((["Hello", "привет"], [1, 2]), 10)

    assert (inputs[:2], len(set(inputs)), labels) == (["Hello", "привет"], 20, [1, 2] * 10)


@pytest.mark.parametrize(
    "ending", ["csv", "tsv", "csv.gz", "utf16.csv", "jsonl", "fasttext", "xlsx", "folders"]
)
def test_each_file_of_texts_holds_the_corpus(bench, ending):
    sample = sample_of(bench, TEXTS)

    assert sorted(read_labelled(sample.file(ending))) == sorted(sample.pairs)


@pytest.mark.parametrize("ending", ["conllu", "conll", "slash"])
def test_each_file_of_sentences_holds_the_corpus(bench, ending):
    sample = sample_of(bench, SENTENCES)

    assert list(read_tagged(sample.file(ending))) == sample.sentences


def test_every_job_has_its_floor_and_its_batch_call_on_the_same_corpora():
    for job in jobs.JOBS.values():
        assert job.floor in jobs.FLOORS
        assert not job.under or set(job.corpora) <= set(jobs.JOBS[job.under].corpora)


@pytest.mark.parametrize(
    ("target", "verdict"),
    [
        (Target("", 2, at_least=2), "met"),
        (Target("", 2, above=2), "**missed**"),
        (Target("", 3, at_most=2), "**missed**"),
        (Target("", math.nan, at_most=2), "not measured"),
    ],
)
def test_a_target_gets_its_verdict(target, verdict):
    assert target.row()[-1] == verdict


def test_the_chart_puts_the_faster_right_and_the_better_higher():
    points = {"ours": (1e6, 0.96), "a<b": (5e4, 0.94), "absent": (None, None)}

    svg = ElementTree.fromstring(chart([Panel("Title", "Words", points)]))

    ours, peer = ((float(c.get("cx")), float(c.get("cy"))) for c in svg.iterfind(".//{*}circle"))
    assert ours[0] > peer[0] and ours[1] < peer[1]
    assert "a<b" in svg.itertext()


def test_the_command_prints_tables_and_saves_json(tmp_path):
    treebank = tmp_path / "tagging" / "ud-en-ewt"
    treebank.mkdir(parents=True)
    for split in ("dev", "test"):
        line = b"1\tGo\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n"
        (treebank / f"{split}.conllu.xz").write_bytes(lzma.compress(line))
    options = ["--repeats", "1", "--cache", tmp_path / "cache", "--output", tmp_path]

    printed = subprocess.check_output(
        [sys.executable, "-m", "benchmarks", tmp_path, "perceptron", "classifying", *options],
        cwd=ROOT,
        env={**os.environ, "NLTK_DATA": str(tmp_path)},
        text=True,
    )

    assert "Accuracy: ours 100.00%" in printed
    assert "messages/sms-spam/train.csv is not in the data folder" in printed
    assert len(json.loads((tmp_path / "perceptron.json").read_text())["targets"]) == 2


def is_core(module):
    return module.startswith("perceptext") and "integrations" not in module


def test_all_that_the_benchmarks_and_recipes_import_from_the_package_exists():
    for path in [*ROOT.glob("benchmarks/**/*.py"), *ROOT.glob("recipes/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and is_core(node.module or ""):
                module = __import__(node.module, fromlist=[each.name for each in node.names])
                assert all(hasattr(module, each.name) for each in node.names), path
