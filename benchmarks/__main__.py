"""Run the suites, print their results as Markdown, and save them as JSON."""

import argparse
import hashlib
import importlib
import json
import os
import pkgutil
import platform
import sys
from importlib.metadata import distributions
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.harness.bench import Bench
from benchmarks.harness.chart import chart
from benchmarks.harness.nltk_data import make_readable
from benchmarks.harness.tables import Panel, Table, Target, targets_table

SUITES = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if not module.ispkg and not module.name.startswith("_")
]
LIBRARIES = (
    "perceptext nltk python-crfsuite rustling litsea scikit-learn fasttext-wheel spacy ufal.udpipe"
)


def main() -> int:
    args = parse_arguments()
    data = args.data.resolve()
    cache = args.cache.resolve() / hashlib.sha256(bytes(data)).hexdigest()[:10]
    clock = {"BENCHMARK_CPU_TIME": "1" if args.cpu_time else ""}
    bench = Bench(data, cache, args.repeats, clock, args.only)
    if args.fresh:
        bench.forget_models()
    make_readable(bench)
    output = args.output or cache / "results"
    output.mkdir(parents=True, exist_ok=True)
    setting = describe_machine() + (" Times are CPU time." if args.cpu_time else "")
    print(setting, end="\n\n")
    for suite in args.suites or SUITES:
        saved = {"machine": setting, **run_suite(suite, bench)}
        plain = json.loads(json.dumps(saved), parse_constant=lambda _: None)  # JSON has no NaN.
        if not args.only:
            (output / f"{suite}.json").write_text(json.dumps(plain, indent=1))
    if not args.only:
        draw_chart(output)
        print(f"The results are saved in {output}", file=sys.stderr)
    return int(bench.failed)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, metavar="DATA_FOLDER", help="laid out as benchmarks/README.md says")
    add("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    add("--output", type=Path, help="the folder for the JSON and chart.svg (default: in the cache)")
    add("--cache", type=Path, default=user_cache_path("perceptext-benchmarks"), help="%(default)s")
    add("--fresh", action="store_true", help="train every model again")
    add("--only", default="", metavar="PATTERN", help="take matching measurements; save nothing")
    add("--repeats", type=int, default=3, help="the most runs of a measurement (default: 3)")
    add("--cpu-time", action="store_true", help="count CPU time, for a rough run on a busy machine")
    args = parser.parse_intermixed_args()
    if not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    if unknown := [suite for suite in args.suites if suite not in SUITES]:
        parser.error(f"there is no suite {unknown[0]}; choose from {', '.join(SUITES)}")
    return args


def describe_machine() -> str:
    processor = Path("/proc/cpuinfo").read_text().partition("model name\t: ")[2].partition("\n")[0]
    versions = {each.name.lower().replace("_", "-"): each.version for each in distributions()}
    libraries = [f"{name} {versions[name]}" for name in LIBRARIES.split() if name in versions]
    return (
        f"{processor or platform.machine()}, {len(os.sched_getaffinity(0))} cores; "
        f"Python {platform.python_version()}; {', '.join(libraries)}."
    )


def run_suite(suite: str, bench: Bench) -> dict[str, list]:
    """Print a suite's tables as they come, then its targets and notes. Return all of them."""
    print(f"## {suite.capitalize()}", end="\n\n", flush=True)
    found: dict[type, list] = {Table: [], Target: [], Panel: []}
    bench.notes = []
    with bench.skipping():
        for item in importlib.import_module(f"benchmarks.{suite}").run(bench):
            found[type(item)].append(item)
            if isinstance(item, Table):
                print(item, end="\n\n", flush=True)
    if found[Target]:
        print(targets_table(found[Target]), end="\n\n")
    for note in bench.notes:
        print(note, end="\n\n", flush=True)
    saved = {f"{kind.__name__.lower()}s": [i._asdict() for i in found[kind]] for kind in found}
    return {**saved, "notes": bench.notes}


def draw_chart(output: Path) -> None:
    """Draw the panels of every suite that has results in `output`, from this run or before."""
    paths = [output / f"{suite}.json" for suite in reversed(SUITES)]
    saved = [json.loads(path.read_text()) for path in paths if path.exists()]
    if panels := [Panel(**panel) for suite in saved for panel in suite["panels"]]:
        (output / "chart.svg").write_text(chart(panels), encoding="utf-8")


if __name__ == "__main__":
    sys.exit(main())
