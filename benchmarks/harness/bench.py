"""Run measurements in fresh processes, turn about, and keep what is slow to make."""

import hashlib
import json
import lzma
import math
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.harness.worker import Skip

Key = TypeVar("Key")
type Measure = Callable[[], dict[str, Any]]

ROOT = Path(__file__).parents[2]
_WORKER = "import sys; from benchmarks.harness.worker import *; main(Path(sys.argv[1]))"
_THREAD_LIMITS = ("PERCEPTEXT_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS")
_ENOUGH_SECONDS = 5  # A measurement is not repeated once its processes have taken this long.


class Result(dict[str, Any]):
    """A measurement's figures. One that was not measured is NaN."""

    def __missing__(self, key: str) -> float:
        return math.nan

    def pick(self, keys: str) -> list[Any]:
        return [self[key] for key in keys.split()]


@dataclass
class Bench:
    """What a suite is given: the data folder, a cache folder for it, and the means to measure."""

    data: Path
    cache: Path
    repeats: int = 3
    environment: dict[str, str] = field(default_factory=dict)
    only: str = ""
    notes: list[str] = field(default_factory=list)
    failed: bool = False

    def compare(
        self,
        measures: Mapping[Key, Measure],
        *,
        repeats: int | None = None,
        threads: Mapping[Key, int] | None = None,
    ) -> dict[Key, Result]:
        """Take the measurements in turn, in several rounds, and return the fastest of each.

        Each must pickle, as a `partial` of a module's function does, and return a dict that JSON
        can hold. "peak_mb" is added to it. It gets one core, unless `threads` says otherwise.
        """
        chosen = {key: measures[key] for key in measures if re.search(self.only, _name(key))}
        results = self._fastest(chosen, repeats or self.repeats, threads or {})
        return {key: results.get(key, Result()) for key in measures}

    def remember(self, measures: Mapping[Path, Measure]) -> dict[Path, Result]:
        """Like `compare`, for measurements that each make the file named: they are taken once."""
        records = {path: Path(f"{path}.json") for path in measures}
        due = {path: measures[path] for path in measures if not records[path].exists()}
        results = self._fastest(due, self.repeats, {})
        for path, record in records.items():
            if path not in due:
                results[path] = Result(json.loads(record.read_text()))
                self.note("Some training figures are from an earlier run; --fresh takes them anew.")
            elif results[path]:
                record.write_text(json.dumps(results[path]))
        return results

    def file(self, name: str) -> Path:
        """Return the data folder's file `name`, or a decompressed copy of `name`.xz."""
        plain, packed = self.data / name, self.data / f"{name}.xz"
        if plain.exists():
            return plain
        if not packed.exists():
            raise Skip(f"{name} is not in the data folder")
        return self.made(f"data/{name}", lambda: lzma.decompress(packed.read_bytes()))

    def made(self, name: str, make: Callable[[], bytes]) -> Path:
        """Return the cache's file `name`, which holds what `make` returns."""
        path = self.path(name)
        if not path.exists():
            draft = Path(f"{path}.{os.getpid()}.tmp")
            draft.write_bytes(make())
            draft.replace(path)
        return path

    def path(self, name: str) -> Path:
        """Return a place in the cache, whose folder exists."""
        (self.cache / name).parent.mkdir(parents=True, exist_ok=True)
        return self.cache / name

    def forget_models(self) -> None:
        shutil.rmtree(self.cache / "models", ignore_errors=True)

    @contextmanager
    def skipping(self) -> Iterator[None]:
        """Leave the block with a note, if a corpus that it needs is absent."""
        try:
            yield
        except Skip as reason:
            self.note(f"Skipped, because {reason}.")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def _fastest(
        self, measures: Mapping[Key, Measure], repeats: int, threads: Mapping[Key, int]
    ) -> dict[Key, Result]:
        best = {key: Result() for key in measures}
        spent = dict.fromkeys(measures, 0.0)
        for _ in range(repeats):
            for key in [key for key in measures if spent[key] < _ENOUGH_SECONDS]:
                start = time.perf_counter()
                result = self._measure(_name(key), measures[key], threads.get(key, 1))
                spent[key] += time.perf_counter() - start if "seconds" in result else math.inf
                if not best[key] or result["seconds"] < best[key]["seconds"]:
                    best[key] = result
        return best

    def _measure(self, name: str, measure: Measure, threads: int) -> Result:
        if sys.stderr.isatty():
            print(f"\x1b[K{name[-70:]}", end="\r", file=sys.stderr, flush=True)
        limits = dict.fromkeys(_THREAD_LIMITS, str(threads))
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(pickle.dumps((measure, threads)))
            process = subprocess.run(
                [sys.executable, "-c", _WORKER, file.name],
                cwd=ROOT,
                env={**os.environ, **self.environment, **limits},
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
            if process.returncode == -signal.SIGPROF:  # Sent by `give_up_after`.
                return Result(gave_up=True)
            if process.returncode:
                self.failed = True
                self.note(f"FAILED, with exit status {process.returncode}: {name}.")
                print(f"{name}:\n{process.stderr.decode(errors='replace')}", file=sys.stderr)
                return Result()
            result = Result(json.loads(Path(file.name).read_text()))
        if "skipped" in result:
            self.note(f"Skipped, because {result['skipped']}.")
            return Result()
        return result


def _name(key: object) -> str:
    return ", ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def fingerprint(folder: Path) -> str:
    """Name the state of a package's source, so that changed code never meets an older model."""
    source = b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(source).hexdigest()[:10]
