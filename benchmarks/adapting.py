"""Teach the bundled tagger a few hundred sentences of another domain: the gain and the cost."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import load, tagged
from benchmarks.harness.tables import Table
from benchmarks.harness.worker import timed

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
        [result] = bench.compare({"one by one": partial(corrected, tests[0])}).values()
        yield Table(
            "Correcting it a sentence at a time",
            {
                "Sentences": ",d",
                "Mean ms": ".1f",
                "Right at once": ".0%",
                "Right at the end": ".0%",
            },
            [result.pick("count ms at_once at_end")],
            "These are the sentences of the domain's test set in which it made a mistake.",
        )


def adapted(train: Path, domain: Path, general: Path, count: int) -> dict[str, float]:
    from perceptext import Tagger

    tagger = Tagger.english()
    if count:
        tagger.learn(list(map(zip, *load(train)))[:count])
    tests = {"domain": domain, "general": general}
    return {name: tagger.evaluate(map(zip, *load(path))).accuracy for name, path in tests.items()}


def corrected(corpus: Path) -> dict[str, float]:
    from perceptext import Tagger

    def is_right(sentence: list[tuple[str, str]]) -> bool:
        return tagger.tag([word for word, _ in sentence]) == sentence

    tagger, seconds, at_once = Tagger.english(), 0.0, 0
    wrong = [each for each in map(list, map(zip, *load(corpus))) if not is_right(each)]
    for sentence in wrong:
        seconds += timed(tagger.learn, [sentence])[1]
        at_once += is_right(sentence)
    shares = {"ms": 1000 * seconds, "at_once": at_once, "at_end": sum(map(is_right, wrong))}
    return {name: total / len(wrong) for name, total in shares.items()} | {
        "count": len(wrong),
        "seconds": seconds,
    }
