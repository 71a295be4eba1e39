"""Teach the bundled tagger a few hundred sentences of another domain: the gain and the cost."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import load, tagged
from benchmarks.harness.tables import Table

DOMAIN = "ud-en-eslspok"


def run(bench: Bench) -> Iterator[Table]:
    with bench.skipping():
        tests = [tagged(bench, name, "test") for name in (DOMAIN, "ud-en-ewt")]
        measure = partial(adapted, tagged(bench, DOMAIN, "train"), *tests)
        results = bench.compare({n: partial(measure, n) for n in (0, 100, 300, 1000)}, repeats=1)
        yield Table(
            "Adapting the bundled UPOS tagger",
            {"Sentences learned": ",d", "The domain's test set": ".2%", "EWT test": ".2%"},
            [[count, *result.pick("domain general")] for count, result in results.items()],
            "The domain is learners' spoken English (ESLSpok). It tags some common words otherwise "
            "than EWT does, so part of the loss is what it was taught.",
        )


def adapted(train: Path, domain: Path, general: Path, count: int) -> dict[str, float]:
    from perceptext import Tagger

    tagger = Tagger.english()
    if count:
        tagger.learn(list(map(zip, *load(train)))[:count])
    tests = {"domain": domain, "general": general}
    return {name: tagger.evaluate(map(zip, *load(path))).accuracy for name, path in tests.items()}
