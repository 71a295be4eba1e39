"""Every job through every interface, on one item, a usual corpus and ten times that."""

import gc
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import jobs
from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import enlarged, in_cyrillic, load, messages, prose, stored, tagged
from benchmarks.harness.jobs import FLOORS, HOST, JOBS, SIZES
from benchmarks.harness.samples import Sample
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.worker import timed
from benchmarks.systems import OURS
from benchmarks.systems.contest import Contest

COLUMNS = {
    "Job": "",
    "One item, ms": ",.2f",
    "Usual, ms": ",.1f",
    "Ten times, ms": ",.0f",
    "Growth": ".1f",
    "Floor, ms": ",.1f",
    "Times the floor": ",.1f",
    "Times the batch call": ".2f",
}


def bundled(large: Path) -> tuple[Path, str, None]:
    return large, "english-penn", None


def trained(bench: Bench, family: str, usual: Path) -> tuple[Path, Path, Path]:
    large = stored(bench, f"{usual.stem}-enlarged", lambda: enlarged(load(usual), 10))
    return large, Contest(bench, family, [OURS], usual).models[OURS], usual


def cyrillic(bench: Bench, corpus: Path) -> Path:
    return stored(bench, f"{corpus.stem}-cyrillic", lambda: in_cyrillic(load(corpus)))


# Each gives the large corpus, whose first tenth is the usual one, a model, and what trained it.
CORPORA = {
    jobs.PROSE: lambda b: bundled(prose(b, 10_000_000, "words")),
    jobs.PENN: lambda b: bundled(tagged(b, "ud-en-ewt", "train", "xpos")),
    jobs.RUSSIAN: lambda b: trained(b, "taggers", tagged(b, "ud-ru-taiga", "train")),
    jobs.SMS: lambda b: trained(b, "classifiers", messages(b, "sms-spam", "train")),
    jobs.BANKING: lambda b: trained(
        b, "classifiers", cyrillic(b, messages(b, "banking77", "train"))
    ),
}


def run(bench: Bench) -> Iterator[Table | Target]:
    growths, overheads = {}, {}
    for corpus in CORPORA:
        with bench.skipping():
            table = one_corpus(bench, corpus)
            yield table
            growths |= {f"{row[0]}; {corpus}": row[4] for row in table.rows}
            overheads |= {f"{row[0]}; {corpus}": row[7] for row in table.rows}
    yield from worst("Ten times the input, times the time", growths, 12)
    yield from worst("Times the batch call under it", overheads, 2)


def one_corpus(bench: Bench, corpus: str) -> Table:
    large, *model = CORPORA[corpus](bench)
    count = len(load(large)[0])
    files = {"one": first(bench, large, 1), "usual": first(bench, large, count // 10), "ten": large}
    chosen = {name: job for name, job in JOBS.items() if corpus in job.corpora}
    keys = [(name, size) for name, job in chosen.items() for size in job.sizes]
    keys += [(job.floor, job.sizes[-1]) for job in chosen.values()]
    results = bench.compare(
        {(name, size): partial(measure, name, files[size], *model) for name, size in keys},
        repeats=min(bench.repeats, 2),
    )
    times = {key: 1000 * result["seconds"] for key, result in results.items()}
    caption = f"The usual corpus has {count // 10:,} items."
    return Table(corpus, COLUMNS, [row(name, times) for name in chosen], caption)


def row(name: str, times: dict[tuple[str, str], float]) -> list:
    def net(name: str) -> float:
        return times.get((name, "ten"), math.nan) - times.get((name, "one"), 0)

    job = JOBS[name]
    one, usual, ten = (times.get((name, size), math.nan) for size in SIZES)
    largest, floor = times[name, job.sizes[-1]], times[job.floor, job.sizes[-1]]
    overhead = (net(name) - (floor if job.floor == HOST else 0)) / net(job.under)
    return [name, one, usual, ten, ten / usual, floor, largest / floor, overhead]


def worst(title: str, ratios: dict[str, float], limit: float) -> Iterator[Target]:
    """Yield each ratio that is over the limit, or else the one that comes nearest."""
    names = sorted((name for name in ratios if not math.isnan(ratios[name])), key=ratios.get)[::-1]
    for name in [name for name in names if ratios[name] > limit] or names[:1]:
        yield Target(f"{title}, at worst: {name}", ratios[name], at_most=limit)


def first(bench: Bench, corpus: Path, count: int) -> Path:
    return stored(bench, f"{corpus.stem}-{count}", lambda: [part[:count] for part in load(corpus)])


def measure(name: str, corpus: Path, source: Path | str, training: Path | None) -> dict[str, float]:
    if name in FLOORS:
        gc.disable()  # Collecting is no necessary part of building results.
    prepare = FLOORS.get(name) or JOBS[name].prepare
    return {"seconds": timed(prepare(Sample(corpus, source, training)))[1]}
