"""Find NLTK's data, and convert models in its older pickled form, which NLTK no longer loads."""

import json
import os
import pickle
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.worker import Skip

_TAGGER = "averaged_perceptron_tagger"
_PUNKT = "tokenizers/punkt_tab/english"


def nltk_file(name: str) -> Path:
    """Return the file `name` in the folders that NLTK_DATA lists, or else in ~/nltk_data."""
    for folder in _folders():
        if Path(folder, name).exists():
            return Path(folder, name).resolve()
    raise Skip(f"{name} is not in NLTK_DATA")


def make_readable(bench: Bench) -> None:
    """Let `nltk.pos_tag` and `nltk.sent_tokenize` work in the measurements, if the data allows."""
    converted = bench.cache / "nltk_data"
    folders = [*map(os.path.abspath, _folders()), str(converted)]
    bench.environment["NLTK_DATA"] = os.pathsep.join(folders)
    if find_spec("nltk") is None or (converted / _PUNKT).exists():
        return
    try:
        tagger = nltk_file(f"taggers/{_TAGGER}/{_TAGGER}.pickle")
        punkt = nltk_file("tokenizers/punkt/PY3/english.pickle")
    except Skip:
        return
    weights, tagdict, classes = pickle.loads(tagger.read_bytes())
    for part, value in {"weights": weights, "tagdict": tagdict, "classes": list(classes)}.items():
        name = f"nltk_data/taggers/{_TAGGER}_eng/{_TAGGER}_eng.{part}.json"
        bench.path(name).write_text(json.dumps(value))
    splitter = pickle.loads(punkt.read_bytes())._params
    tables = {
        "collocations.tab": map("\t".join, splitter.collocations),
        "sent_starters.txt": splitter.sent_starters,
        "abbrev_types.txt": splitter.abbrev_types,
        "ortho_context.tab": (f"{word}\t{case}" for word, case in splitter.ortho_context.items()),
    }
    for name, lines in tables.items():
        bench.path(f"nltk_data/{_PUNKT}/{name}").write_text("\n".join(lines), encoding="utf-8")


def _folders() -> list[str]:
    return os.environ.get("NLTK_DATA", os.path.expanduser("~/nltk_data")).split(os.pathsep)
