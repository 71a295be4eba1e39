"""The classifier as people train it: on few examples, some wrong, and more of them later."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.classifying import SETS
from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import load, messages
from benchmarks.harness.tables import Table, Target

type Pairs = list[tuple[str, str]]
type Files = list[Path]  # For training, and for testing.

DRAWS, MORE_DRAWS = range(3), range(10)
STAGES = {
    "30 rows of Banking77, then 2,970": "grown",
    "The same, a row at a time": "singly",
    "Its labels seven at a time": "batches",
    "All of it at once": "at_once",
    "SMS, then 2,000 rows of Banking77: on SMS": "old",
    "The same: on Banking77": "new",
}


def run(bench: Bench) -> Iterator[Table | Target]:
    with bench.skipping():
        files = {x: [messages(bench, x, part) for part in ("train", "test")] for x in SETS}
        banking, sms = files["banking77"], files["sms-spam"]
        few = bench.compare({name: partial(few_examples, files[name]) for name in SETS}, repeats=1)
        measures = {
            "wrong": partial(wrong_labels, banking),
            "others": partial(other_labels, banking),
            "rare": partial(rare_label, sms),
            "further": partial(further, banking, sms),
        }
        wrong, others, rare, more = bench.compare(measures, repeats=1).values()
        yield Table(
            "Few examples",
            {"Set": "", "Accuracy, ten a label": ".1%"}
            | {"50 rows: accuracy": ".1%", "Mean probability": ".1%"},
            [[name, *result.pick("ten fifty chance")] for name, result in few.items()],
            "Means of three draws, and of ten for 50 rows, which are tested on their own labels.",
        )
        yield Table(
            "Further training",
            {"Training": "", "Accuracy": ".1%", "Mean probability": ".1%"},
            [[title, *more.pick(f"{key} {key}_chance")] for title, key in STAGES.items()],
        )
        yield Table(
            "A rare label: 490 ham and 10 spam",
            {"Training": "", "Spam caught": ".1%", "Ham kept": ".1%"},
            [[way, *rare.pick(f"{way}_spam {way}_ham")] for way in ("plain", "copies", "balanced")],
            "With copies, each spam is there 49 times.",
        )
        gaps = [abs(each["fifty"] - each["chance"]) for each in few.values()]
        gaps += [abs(more[key] - more[f"{key}_chance"]) for key in STAGES.values()]
        ten, lost = fmean(each["ten"] for each in few.values()), more["at_once"] - more["batches"]
        yield Target("Ten examples a label: mean accuracy", ten, 0.675, spec=".1%")
        yield Target(
            "Of 25 wrong labels in 500, among the first 30", wrong["found"], 23, spec=".1f"
        )
        yield Target("Widest gap from probability to accuracy", max(gaps), at_most=0.05, spec=".1%")
        yield Target("Lost by adding labels in batches", lost, at_most=0.04, spec=".1%")
        yield Target("Other labels' questions at 0.9", others["sure"], at_most=0.08, spec=".1%")


def pairs(files: Files) -> list[Pairs]:
    return [list(zip(*load(path), strict=True)) for path in files]


def among(rows: Pairs, labels: Collection[str]) -> Pairs:
    return [row for row in rows if row[1] in labels]


def labels_of(rows: Pairs) -> list[str]:
    return sorted({label for _, label in rows})


def trained(rows: Pairs, **options: bool) -> Any:
    from perceptext import Classifier

    return Classifier.train(rows, **options)


def score(model: Any, test: Pairs) -> tuple[float, float]:
    """Return the accuracy and the mean probability."""
    return model.evaluate(test).accuracy, fmean(model.best_many(text for text, _ in test)[1])


def few_examples(files: Files) -> dict[str, float]:
    train, test = pairs(files)
    groups = [among(train, [label]) for label in labels_of(train)]
    tens = ([x for group in groups for x in Random(n).sample(group, 10)] for n in DRAWS)
    models = (trained(Random(n).sample(train, 50)) for n in MORE_DRAWS)
    fifty, chance = zip(*(score(each, among(test, each.labels)) for each in models), strict=True)
    ten = fmean(score(trained(rows), test)[0] for rows in tens)
    return {"ten": ten, "fifty": fmean(fifty), "chance": fmean(chance)}


def wrong_labels(files: Files) -> dict[str, float]:
    from perceptext import Classifier

    train, found = pairs(files)[0], []
    for random in map(Random, MORE_DRAWS):
        labels = random.sample(labels_of(train), 10)
        rows, planted = random.sample(among(train, labels), 500), random.sample(range(500), 25)
        for at in planted:
            rows[at] = rows[at][0], random.choice([x for x in labels if x != rows[at][1]])
        first = Classifier.cross_validate(rows).mistakes[:30]
        found.append(sum(mistake.number in planted for mistake in first))
    return {"found": fmean(found)}


def other_labels(files: Files) -> dict[str, float]:
    (train, test), shares = pairs(files), []
    for random in map(Random, MORE_DRAWS):
        labels = random.sample(labels_of(train), 8)
        others = (text for text, label in test if label not in labels)
        shares.append(fmean(x >= 0.9 for x in trained(among(train, labels)).best_many(others)[1]))
    return {"sure": fmean(shares)}


def rare_label(files: Files) -> dict[str, float]:
    (train, test), recalls = pairs(files), defaultdict(list)
    for random in map(Random, MORE_DRAWS):
        ham, spam = (random.sample(among(train, [x]), n) for x, n in (("ham", 490), ("spam", 10)))
        models = trained(ham + spam), trained(ham + spam * 49), trained(ham + spam, balanced=True)
        for way, model in zip(("plain", "copies", "balanced"), models, strict=True):
            for label, scores in model.evaluate(test).labels.items():
                recalls[f"{way}_{label}"].append(scores.recall)
    return {name: fmean(each) for name, each in recalls.items()}


def further(banking: Files, sms: Files) -> dict[str, float]:
    (train, test), (old, old_test) = pairs(banking), pairs(sms)
    rows, labels = Random(0).sample(train, 3000), labels_of(train)
    grown, singly, both = trained(rows[:30]), trained(rows[:30]), trained(old)
    grown.learn_many(rows[30:])
    for row in rows[30:]:
        singly.learn(*row)
    both.learn_many(rows[:2000])
    batches = trained(among(train, labels[:7]))
    for start in range(7, len(labels), 7):
        batches.learn_many(among(train, labels[start : start + 7]))
    models = {"grown": grown, "singly": singly, "batches": batches, "at_once": trained(train)}
    scores = {name: score(model, test) for name, model in models.items()}
    scores |= {"old": score(both, old_test), "new": score(both, test)}
    return {x + end: scores[x][at] for x in scores for at, end in enumerate(["", "_chance"])}
