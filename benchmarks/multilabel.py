"""Classifiers on two sets in which a text may have several labels."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import load, messages
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.worker import timed
from benchmarks.systems.contest import Contest
from benchmarks.systems.multilabel import SYSTEMS

SETS = {"goemotions": 0.582, "cooking": 0.571}  # With the best micro F1 known for the SVM.
COLUMNS = {"System": "", "Micro F1": ".2%", "Texts/s": ",.0f", "Ours, times as fast": ".1f"}


def run(bench: Bench) -> Iterator[Table | Target]:
    for corpus in SETS:
        with bench.skipping():
            yield from one_set(bench, corpus)


def one_set(bench: Bench, corpus: str) -> Iterator[Table | Target]:
    train, dev, test = (messages(bench, corpus, part, True) for part in ("train", "dev", "test"))
    contest = Contest(bench, "multilabel", SYSTEMS, train)
    ready = {name: path for name, path in contest.models.items() if name not in contest.absent}
    chosen = bench.compare({n: partial(choose, n, ready[n], dev) for n in ready}, repeats=1)
    results = bench.compare(
        {n: partial(predict, n, ready[n], test, chosen[n]["threshold"]) for n in ready}
    )
    ours, svm, fasttext = (results.get(name, contest.training[name]) for name in SYSTEMS)
    rows = [
        [
            n,
            *r.pick("f1 speed"),
            ours["speed"] / r["speed"],
            *contest.training[n].pick("seconds model_mb"),
        ]
        for n, r in results.items()
    ]
    yield Table(corpus, COLUMNS | {"Training s": ".1f", "Model MB": ".1f"}, rows)
    yield Target(f"{corpus}: micro F1", ours["f1"], above=max(SETS[corpus], svm["f1"]), spec=".2%")
    yield Target(f"{corpus}: batch, times fastText", ours["speed"] / fasttext["speed"], 3)


def choose(name: str, model: Path, dev: Path) -> dict[str, float]:
    thresholds = getattr(SYSTEMS[name], "thresholds", [0.0])
    return {"threshold": max(thresholds, key=lambda x: predict(name, model, dev, x)["f1"])}


def predict(name: str, model: Path, corpus: Path, threshold: float) -> dict[str, float]:
    texts, truths = load(corpus)
    system = SYSTEMS[name]()
    system.load(str(model))
    system.threshold = threshold
    system.one("Hello")
    results, seconds = timed(system.many, texts)
    pairs = list(zip(map(set, truths), map(set, system.labels(results)), strict=True))
    f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    return {"f1": f1, "seconds": seconds, "speed": len(texts) / seconds}
