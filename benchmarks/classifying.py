"""Classifiers on four sets of labelled messages, with one set of settings for all."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import load, messages
from benchmarks.harness.tables import Panel, Table, Target, measured
from benchmarks.systems import OURS
from benchmarks.systems.classifiers import SYSTEMS
from benchmarks.systems.contest import Contest

PERCEPTRON, FASTTEXT, TUNED = "scikit-learn Perceptron", "fastText", "fastText, tuned"
# Each set, and the best accuracy known for a peer on it, which counts even if this run's is lower.
SETS = {"sms-spam": 0.9916, "banking77": 0.9117, "newsgroups20": 0.8664, "trec-questions": 0.9}
LONG_TEXTS = "newsgroups20"
MOST_MB = {"banking77": 20, "newsgroups20": 60}
COLUMNS = {
    "System": "",
    "Accuracy": ".2%",
    "MB/s, batch": ".2f",
    "Ours, times as fast": ".1f",
    "Texts/s, one a call": ",.0f",
    "Training s": ".2f",
    "Training MB": ".0f",
    "Model MB": ".1f",
}


def run(bench: Bench) -> Iterator[Table | Target | Panel]:
    summaries = []
    for name in SETS:
        with bench.skipping():
            summaries.append((yield from one_set(bench, name)))
    if len(summaries) == len(SETS):
        ours, best, leads = zip(*summaries, strict=True)
        yield Target("Mean accuracy, against the best peers", fmean(ours), fmean(best), spec=".2%")
        yield Target("Batch, times the fastest peer: geometric mean", geometric_mean(leads), 4)


def one_set(bench: Bench, corpus: str) -> Iterator[Table | Target | Panel]:
    """Also return our accuracy, the best peer's, and our speed as a multiple of the fastest's."""
    names = list(SYSTEMS)
    contest = Contest(bench, "classifiers", names, messages(bench, corpus, "train"))
    test, train = messages(bench, corpus, "test"), contest.training
    many = contest.predict("many", test)
    one = contest.predict("one", test, [OURS] if corpus == LONG_TEXTS else [OURS, FASTTEXT, TUNED])
    lead = {name: many[OURS]["speed"] / many[name]["speed"] for name in names}
    costs = {name: train[name].pick("seconds peak_mb model_mb") for name in names}
    rows = [
        [n, *many[n].pick("score speed"), lead[n], one[n]["inputs_per_s"], *costs[n]] for n in names
    ]
    yield Table(corpus, COLUMNS, rows)
    if corpus == "banking77":
        # Untuned fastText is so far below the rest that they could not be told apart beside it.
        points = {name: many[name].pick("inputs_per_s score") for name in names}
        speed, score = points.pop(FASTTEXT)
        note = f"Below: untuned fastText, {score:.0%} at {speed / 1000:.0f}k" if speed > 0 else ""
        yield Panel("Classifying: Banking77, 77 labels", "Texts a second", points, note)

    peers = [name for name in names[1:] if many[name]] or names[1:]
    rival = max(peers, key=lambda name: many[name]["score"])
    score, best = many[OURS]["score"], max(measured([SETS[corpus], many[rival]["score"]]))
    least_lead = min(lead[name] for name in peers)
    quicker = train[rival]["seconds"] / train[OURS]["seconds"]
    yield Target(f"{corpus}: accuracy, 0.7 points from the best", score, best - 0.007, spec=".2%")
    yield Target(
        f"{corpus}: against Perceptron", score, above=many[PERCEPTRON]["score"], spec=".2%"
    )
    yield Target(f"{corpus}: batch, times the fastest peer", least_lead, 2)
    yield Target(f"{corpus}: batch, times tuned fastText", lead[TUNED], 5)
    yield Target(f"{corpus}: training, times the most accurate peer ({rival})", quicker, 3)
    if corpus != LONG_TEXTS:
        single = one[OURS]["speed"] / one[FASTTEXT]["speed"]
        yield Target(f"{corpus}: one text a call, times fastText", single, 2)
    if corpus in MOST_MB:
        yield Target(f"{corpus}: model MB", train[OURS]["model_mb"], at_most=MOST_MB[corpus])
    checked = bench.compare({corpus: partial(calibration, contest.models[OURS], test)})[corpus]
    if checked["count"] > 1000:
        yield Target(f"{corpus}: calibration error", checked["error"], at_most=0.03, spec=".3f")
    return score, best, least_lead


def calibration(model: Path, corpus: Path) -> dict[str, float]:
    from perceptext import Classifier

    result = Classifier.load(model).evaluate(*load(corpus))
    return {"error": result.calibration_error, "count": result.count}
