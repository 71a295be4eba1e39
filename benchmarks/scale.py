"""Large inputs: two threads against one, and the commands' memory on 1 GB against 100 MB."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import cipher, load, messages, prose
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.worker import PERCEPTEXT, time_command, timed
from benchmarks.systems import OURS
from benchmarks.systems.contest import Contest

BULK = 20_000_000  # Characters of prose for a batch call.
SIZES = (100_000_000, 1_000_000_000)  # Bytes for a command.
CALLS = {"tag_sents": "words", "tag_text": "text", "classify_many": "sentences"}


def run(bench: Bench) -> Iterator[Table | Target]:
    banking = Contest(bench, "classifiers", [OURS], messages(bench, "banking77", "train"))
    model = banking.models[OURS]
    with tempfile.TemporaryDirectory(dir=bench.cache) as folder:
        small, large = (write_text(bench, Path(folder, f"{size}.txt"), size) for size in SIZES)
        commands = {
            "perceptext tag": partial(time_command, *PERCEPTEXT, "tag", "-i"),
            "perceptext classify": partial(
                time_command, *PERCEPTEXT, "classify", "-m", model, "-i"
            ),
        }
        jobs = {name: partial(call, name, model, prose(bench, BULK, CALLS[name])) for name in CALLS}
        yield from threads(bench, jobs | {n: partial(job, small) for n, job in commands.items()})
        yield from memory(bench, commands, small, large)


def threads(bench: Bench, jobs: dict[str, partial]) -> Iterator[Table | Target]:
    measures = {(name, count): job for name, job in jobs.items() for count in (1, 2)}
    results = bench.compare(measures, threads={key: key[1] for key in measures})
    rows = []
    for name in jobs:
        one, two = results[name, 1]["seconds"], results[name, 2]["seconds"]
        rows.append([name, one, two, one / two])
        yield Target(f"{name}: two threads against one", one / two, 1.7)
    yield Table(
        "Two threads against one",
        {"Job": "", "One thread, s": ".2f", "Two threads, s": ".2f", "Times as fast": ".2f"},
        rows,
        "The calls get 20 MB of prose, and the commands 100 MB. The classifier has 77 labels.",
    )


def memory(bench: Bench, commands: dict[str, partial], *files: Path) -> Iterator[Table | Target]:
    results = bench.compare(
        {(name, file): partial(job, file) for name, job in commands.items() for file in files},
        repeats=1,
    )
    rows = []
    for name in commands:
        small, large = (results[name, file] for file in files)
        growth, slowing = (large[key] / small[key] for key in ("peak_mb", "seconds"))
        speeds = [SIZES[0] / 1e6 / small["seconds"], SIZES[1] / 1e6 / large["seconds"]]
        rows.append([name, small["peak_mb"], large["peak_mb"], *speeds])
        yield Target(f"{name}: peak memory, 1 GB against 100 MB", growth, at_most=1.1)
        yield Target(f"{name}: time, 1 GB against 100 MB", slowing, at_most=12)
    yield Table(
        "Memory on an endless stream of new words",
        {"Command": "", "Peak MB, 100 MB in": ".0f", "Peak MB, 1 GB in": ".0f"}
        | {"MB/s, 100 MB in": ".1f", "MB/s, 1 GB in": ".1f"},
        rows,
        "The input is the books over and over, each time with other letters, so its words are new.",
    )


def call(name: str, model: Path, corpus: Path) -> dict[str, float]:
    from perceptext import Classifier, Tagger

    inputs, _ = load(corpus)
    owner = Classifier.load(model) if name == "classify_many" else Tagger.english()
    return {"seconds": timed(getattr(owner, name), inputs[0] if name == "tag_text" else inputs)[1]}


def write_text(bench: Bench, path: Path, size: int) -> Path:
    books = bench.file("text/textbooks.txt").read_bytes()
    with path.open("wb") as file:
        for copy, start in enumerate(range(0, size, len(books)), 1):
            letters = cipher(copy)
            table = bytes(letters.get(code, code) for code in range(256))
            file.write(books[: books.rfind(b"\n", 0, size - start) + 1].translate(table))
    return path
