"""Take one measurement in this fresh process: unpickle a function, call it, and save its result."""

import gc
import json
import os
import pickle
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

PERCEPTEXT = (sys.executable, "-m", "perceptext")

_CPU_TIME = bool(os.environ.get("BENCHMARK_CPU_TIME"))
_command_peaks_kb: list[int] = []


class Skip(Exception):
    """A peer or a corpus is absent. The message becomes a note, and the run goes on."""


def timed(call: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    """Return what the call returns, and the seconds that it took."""
    clock = _cpu_time if _CPU_TIME else time.perf_counter
    gc.collect()
    start = clock()
    result = call(*args)
    return result, clock() - start


def give_up_after(cpu_seconds: float) -> None:
    """End this measurement, even inside compiled code. Its result is then `{"gave_up": True}`."""
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def command(arguments: Sequence[object], stdin: Path | str = os.devnull) -> None:
    """Run a program to its end, and discard its output."""
    with open(stdin, "rb") as source:
        words = list(map(str, arguments))
        subprocess.run(words, stdin=source, stdout=subprocess.DEVNULL, check=True)
    _command_peaks_kb.append(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)


def time_command(*arguments: object) -> dict[str, float]:
    """Measure a whole process."""
    return {"seconds": timed(command, arguments)[1]}


def _cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _own_peak_kb() -> int:
    # getrusage would also count the process that started this one.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def main(exchange: Path) -> None:
    measure, threads = pickle.loads(exchange.read_bytes())
    if not _CPU_TIME:  # On a busy machine, any free core will do.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-threads:])
    try:
        result = measure()
        result.setdefault("peak_mb", max(_command_peaks_kb or [_own_peak_kb()]) * 1024 / 1e6)
    except ModuleNotFoundError as error:
        if (error.name or "").startswith(("perceptext", "benchmarks")):
            raise
        result = {"skipped": f"{error.name} is not installed"}
    except Skip as reason:
        result = {"skipped": str(reason)}
    exchange.write_text(json.dumps(result))
