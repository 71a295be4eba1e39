"""Train systems on the same corpus, then time and score them on the same inputs."""

import os
import sys
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench, Result, fingerprint
from benchmarks.harness.corpora import load
from benchmarks.harness.worker import Skip, time_command, timed
from benchmarks.systems import OURS, System


class Contest:
    """Some systems of one `family`, "taggers" or "classifiers". Results come by system's name.

    With a `corpus`, they are trained on it, or found in the cache. Without, they come trained.
    """

    def __init__(
        self, bench: Bench, family: str, names: Iterable[str], corpus: Path | None = None
    ) -> None:
        self.bench, self.family = bench, family
        self.models = dict.fromkeys(names, Path())
        self.absent: set[str] = set()  # Those that were skipped once are not tried again.
        if corpus is None:
            return
        self.models = {name: model_path(bench, corpus.stem, name) for name in self.models}
        results = bench.remember(
            {
                path: partial(_train, family, name, path, corpus)
                for name, path in self.models.items()
            }
        )
        self.training = {name: results[path] for name, path in self.models.items()}
        self.absent = {name for name, result in self.training.items() if not result}

    def predict(self, call: str, corpus: Path, names: Iterable[str] = ()) -> dict[str, Result]:
        """Time "one" call for each input, or "many" in a batch. Score them if there are labels."""
        results = self._compare(_predict, names, call, corpus)
        self.absent.update(name for name in names or self.models if not results[name])
        return results

    def start(self, item: str | list[str], names: Iterable[str] = ()) -> dict[str, Result]:
        """Time a whole process that imports the library, loads the model and predicts once."""
        return self._compare(time_start, names, item)

    def _compare(self, measure: Any, names: Iterable[str], *args: Any) -> dict[str, Result]:
        ready = [name for name in names or self.models if name not in self.absent]
        results = self.bench.compare(
            {name: partial(measure, self.family, name, self.models[name], *args) for name in ready}
        )
        return {name: results.get(name, Result()) for name in self.models}


def model_path(bench: Bench, corpus: str, name: str) -> Path:
    """Return a model's place in the cache. Only ours moves when our source changes."""
    if name == OURS:
        name += " " + fingerprint(Path(find_spec("perceptext").origin).parent)
    return bench.path(f"models/{corpus}/{name}")


def _make(family: str, name: str) -> System:
    return import_module(f"benchmarks.systems.{family}").SYSTEMS[name]()


def _train(family: str, name: str, model: Path, corpus: Path) -> dict[str, float]:
    system = _make(family, name)
    _, seconds = timed(system.train, *system.prepare(*load(corpus), str(model)))
    system.save(str(model))
    return {"seconds": seconds, "model_mb": os.path.getsize(model) / 1e6}


def _predict(family: str, name: str, model: Path, call: str, corpus: Path) -> dict[str, Any]:
    inputs, truths = load(corpus)
    raw = isinstance(inputs[0], str)
    system = _make(family, name)
    try:
        system.load(str(model))
        system.one("Hello" if raw else inputs[0][:1])  # Loading lazily is part of starting up.
    except LookupError as error:
        if "NLTK Downloader" in str(error):
            raise Skip("NLTK's pretrained models are not in NLTK_DATA") from None
        raise
    predict = system.many if call == "many" else lambda items: list(map(system.one, items))
    results, seconds = timed(predict, inputs)
    size = sum(len(text.encode()) for text in inputs) / 1e6 if raw else sum(map(len, inputs))
    figures = {"seconds": seconds, "speed": size / seconds, "inputs_per_s": len(inputs) / seconds}
    if truths:
        figures |= _scores(inputs, truths, system.labels(results))
    return figures


def _scores(inputs: list, truths: list, guesses: list) -> dict[str, float]:
    from perceptext.evaluation.tally import Tally

    tally = Tally()
    if isinstance(inputs[0], str):
        tally.add(truths, guesses, [1] * len(truths))
    else:
        truths, guesses = list(chain(*truths)), list(chain(*guesses))
        tally.add_sentences(truths, guesses, [1] * len(truths), inputs)
    result = tally.result()
    return {"score": result.accuracy if result.span_f1 is None else result.span_f1}


def time_start(family: str, name: str, model: Path, item: str | list[str]) -> dict[str, float]:
    code = (
        f"from benchmarks.systems.{family} import SYSTEMS; system = SYSTEMS[{name!r}](); "
        f"system.load({str(model)!r}); system.one({item!r})"
    )
    return time_command(sys.executable, "-c", code)
