"""Words, lemmas, tags and features from raw text: beside UDPipe 1, and in English beside spaCy."""

import math
import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness.bench import Bench, Result
from benchmarks.harness.corpora import load, prose
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.treebanks import (
    as_conllu,
    gold_rows,
    official_scores,
    opening,
    running_text,
)
from benchmarks.harness.worker import give_up_after, timed
from benchmarks.systems import OURS
from benchmarks.systems.annotators import BUNDLED, BUNDLED_LEMMAS, SPACY, SYSTEMS, UDPIPE, Annotator
from benchmarks.systems.contest import model_path, time_start

FRENCH, CHINESE = "ud-fr-sequoia", "ud-zh-gsdsimp"
FEW_WORDS = 20_000
SMALL = f"{FRENCH}-{FEW_WORDS}"
OTHERS = ("ud-ru-taiga", "ud-ko-gsd", "ud-pt-bosque")
MOST_MINUTES = 30  # Of CPU time, for training one model.


class Figures(NamedTuple):
    """What is measured of one system on one treebank."""

    training: Result
    raw: Result
    gold: Result
    conllu: Result
    objects: Result
    start: Result


def run(bench: Bench) -> Iterator[Table | Target]:
    results = {}
    for treebank in (FRENCH, SMALL, CHINESE, *OTHERS):
        with bench.skipping():
            results[treebank] = measure(bench, treebank)
    yield from accuracy_tables(results)
    yield from speed_tables(results)
    for treebank, figures in results.items():
        yield from accuracy_targets(treebank, figures[OURS], figures[UDPIPE])
    for treebank, figures in results.items():
        yield from speed_targets(treebank, figures[OURS], figures[UDPIPE])
    for part in (english_lemmas, english_speed):
        with bench.skipping():
            yield from part(bench)


def measure(bench: Bench, treebank: str) -> dict[str, Figures]:
    folder = f"tagging/{FRENCH if treebank == SMALL else treebank}"
    source, test = bench.file(f"{folder}/train.conllu"), bench.file(f"{folder}/test.conllu")
    if treebank == SMALL:
        source = opening(bench, source, FEW_WORDS)
    unseen = [test] if treebank == CHINESE else [bench.file(f"{folder}/dev.conllu"), test]
    models = {name: model_path(bench, f"{treebank}-annotator", name) for name in (OURS, UDPIPE)}
    # Training is slow, so here `--only` decides that too.
    chosen = {n: path for n, path in models.items() if re.search(bench.only, f"{treebank}, {n}")}
    trained = bench.remember({path: partial(train, n, path, source) for n, path in chosen.items()})
    training = {name: trained.get(path, Result()) for name, path in models.items()}
    ready = {name: path for name, path in models.items() if "seconds" in training[name]}
    for name in models:
        if "gave_up" in training[name]:
            bench.note(f"Skipped {name} on {treebank}: {MOST_MINUTES} minutes did not train it.")

    def compare(call: Callable, *args: object, repeats: int | None = None) -> dict[tuple, Result]:
        measures = {(treebank, n): partial(call, n, path, *args) for n, path in ready.items()}
        return bench.compare(measures, repeats=repeats)

    first_sentence = re.search(r"(?m)^# text = (.*)", test.read_text(encoding="utf-8"))[1]
    parts = [
        compare(score_raw, test, repeats=1),
        compare(score_gold, test, repeats=1),
        compare(time_treebanks, "conllu", unseen),
        compare(time_treebanks, "one", unseen),
        compare(partial(time_start, "annotators"), first_sentence),
    ]
    return {
        name: Figures(training[name], *(part.get((treebank, name), Result()) for part in parts))
        for name in models
    }


def accuracy_tables(results: dict[str, dict[str, Figures]]) -> Iterator[Table]:
    def table(title: str, part: str, scores: str, caption: str) -> Table:
        columns = {"Treebank": "", "System": "", **dict.fromkeys(scores.split(), ".2%")}
        rows = [[*key, *getattr(figures, part).pick(scores)] for key, figures in each(results)]
        return Table(title, columns, rows, caption)

    yield table(
        "From raw text",
        "raw",
        "Words Sentences UPOS XPOS UFeats Lemmas",
        "F1 by the official scorer, on the test set's text joined eight sentences to a paragraph. "
        f"{SMALL} is the first {FEW_WORDS:,} words of the training set. XPOS is left out where "
        "most of the test set has none.",
    )
    yield table(
        "From gold tokens",
        "gold",
        "UPOS XPOS UFeats Lemmas",
        "The same models, given the test set's sentences and words.",
    )


def speed_tables(results: dict[str, dict[str, Figures]]) -> Iterator[Table]:
    yield Table(
        "Annotating",
        {"Treebank": "", "System": "", "Words/s, to CoNLL-U": ",.0f", "Peak MB": ".0f"}
        | {"Words/s, to objects": ",.0f", "Peak MB, objects": ".0f"}
        | {"Start to first sentence, s": ".3f", "Start MB": ".0f"},
        [
            [
                *key,
                *figures.conllu.pick("speed peak_mb"),
                *figures.objects.pick("speed peak_mb"),
                *figures.start.pick("seconds peak_mb"),
            ]
            for key, figures in each(results)
        ],
        "One call on the raw text of the dev and test sets, whose gold words are counted. Chinese "
        "has only a test set. UDPipe's objects are handles to sentences that stay in C++.",
    )
    yield Table(
        "Training",
        {"Treebank": "", "System": "", "CPU s": ".1f", "Wall s": ".1f"}
        | {"Training MB": ".0f", "Model MB": ".1f"},
        [
            [*key, *figures.training.pick("cpu_seconds seconds peak_mb model_mb")]
            for key, figures in each(results)
        ],
        "From the CoNLL-U file, with no held-out data. UDPipe has 15 epochs for its tokenizer, 8 "
        "iterations for its tagger, and no parser.",
    )


def each(results: dict[str, dict[str, Figures]]) -> list[tuple[tuple[str, str], Figures]]:
    return [((bank, name), results[bank][name]) for bank in results for name in results[bank]]


def accuracy_targets(treebank: str, ours: Figures, theirs: Figures) -> Iterator[Target]:
    if treebank == FRENCH:
        for score in ("Words", "Sentences", "UPOS", "Lemmas", "UFeats"):
            title = f"{treebank}: {score} F1, against {UDPIPE}"
            yield Target(title, ours.raw[score], above=theirs.raw[score], spec=".2%")
    elif treebank == SMALL:
        errors, their_errors = (100 * (1 - system.raw["Lemmas"]) for system in (ours, theirs))
        title = f"{treebank}: lemma errors in 100 words, a third fewer than {UDPIPE}"
        yield Target(title, errors, at_most=their_errors * 2 / 3)
    elif treebank == CHINESE:
        for score in ("Words", "UPOS"):
            lead = 100 * (ours.raw[score] - theirs.raw[score])
            yield Target(f"{treebank}: {score} F1, points above {UDPIPE}", lead, at_least=3)
    else:
        title = f"{treebank}: UPOS F1, within a point of gold tokens or above {UDPIPE}"
        near_gold = ours.gold["UPOS"] - 0.01
        if theirs.raw["UPOS"] < near_gold:  # Either will do, so the easier is the bound.
            yield Target(title, ours.raw["UPOS"], above=theirs.raw["UPOS"], spec=".2%")
        else:
            yield Target(title, ours.raw["UPOS"], at_least=near_gold, spec=".2%")


def speed_targets(treebank: str, ours: Figures, theirs: Figures) -> Iterator[Target]:
    for job, ratio, least in (
        ("to CoNLL-U", ours.conllu["speed"] / theirs.conllu["speed"], 100),
        ("to objects", ours.objects["speed"] / theirs.objects["speed"], 100),
        ("training", theirs.training["cpu_seconds"] / ours.training["cpu_seconds"], 20),
    ):
        yield Target(f"{treebank}: {job}, times {UDPIPE}", ratio, least, spec=".1f")


def english_lemmas(bench: Bench) -> Iterator[Table | Target]:
    test = bench.file("tagging/ud-en-ewt/test.conllu")
    measures = {("ud-en-ewt", n): partial(score_gold, n, Path(), test) for n in (BUNDLED, SPACY)}
    results = {name: result for (_, name), result in bench.compare(measures, repeats=1).items()}
    yield Table(
        "English as shipped: EWT test, gold tokens",
        {"System": "", "Lemmas": ".2%"},
        [[name, result["Lemmas"]] for name, result in results.items()],
        "spaCy learned other conventions, which cost it points.",
    )
    yield Target("EWT test: lemmas", results[BUNDLED]["Lemmas"], 0.976, spec=".2%")


def english_speed(bench: Bench) -> Iterator[Table]:
    text, names = prose(bench, 1_000_000, "text"), (BUNDLED, BUNDLED_LEMMAS, SPACY)
    results = bench.compare({("prose", name): partial(time_prose, name, text) for name in names})
    start = partial(time_start, "annotators", model=Path(), item="Time flies like an arrow.")
    starts = bench.compare({("prose", name): partial(start, name) for name in names})
    theirs = results["prose", SPACY]["speed"]
    yield Table(
        "English as shipped: 1 MB of raw prose",
        {"System": "", "MB/s": ".3f", "Times spaCy": ".1f", "Peak MB": ".0f"}
        | {"Start to first sentence, s": ".3f", "Start MB": ".0f"},
        [
            [
                key[1],
                result["speed"],
                result["speed"] / theirs,
                result["peak_mb"],
                *starts[key].pick("seconds peak_mb"),
            ]
            for key, result in results.items()
        ],
        "spaCy runs its whole pipeline, which also parses, on a batch of paragraphs.",
    )


def train(name: str, model: Path, treebank: Path) -> dict[str, float]:
    system = SYSTEMS[name]()
    give_up_after(60 * MOST_MINUTES)
    # Both clocks, since the figures are kept, and may have been taken on a busy machine.
    wall, cpu = time.perf_counter(), time.process_time()
    system.train(str(treebank))
    times = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
    system.save(str(model))
    return {**times, "model_mb": model.stat().st_size / 1e6}


def loaded(name: str, model: Path) -> Annotator:
    system = SYSTEMS[name]()
    system.load(str(model))
    return system


def score_raw(name: str, model: Path, test: Path) -> dict[str, float]:
    guess = loaded(name, model).conllu(running_text(test))
    return official_scores(test.read_text(encoding="utf-8"), guess) | absent_scores(test)


def score_gold(name: str, model: Path, test: Path) -> dict[str, float]:
    gold = gold_rows(test)
    guess = loaded(name, model).rows([[row[0] for row in sentence] for sentence in gold])
    return official_scores(as_conllu(gold), as_conllu(guess)) | absent_scores(test)


def absent_scores(test: Path) -> dict[str, float]:
    tags = [row[3] for sentence in gold_rows(test) for row in sentence]
    return {"XPOS": math.nan} if tags.count("_") > len(tags) / 2 else {}


def time_treebanks(name: str, model: Path, call: str, unseen: list[Path]) -> dict[str, float]:
    words = sum(len(sentence) for treebank in unseen for sentence in gold_rows(treebank))
    seconds = time_call(name, model, call, running_text(*unseen))
    return {"seconds": seconds, "speed": words / seconds}


def time_prose(name: str, corpus: Path) -> dict[str, float]:
    text = load(corpus)[0][0]
    seconds = time_call(name, Path(), "one", text)
    return {"seconds": seconds, "speed": len(text.encode()) / 1e6 / seconds}


def time_call(name: str, model: Path, call: str, text: str) -> float:
    annotate = getattr(loaded(name, model), call)
    annotate("Hello")  # Loading lazily is part of starting up.
    return timed(annotate, text)[1]
