"""Load the model that a command names: a file, or a bundled one."""

import os
from typing import Any

import perceptext
from perceptext import models
from perceptext.engine import modelfile
from perceptext.errors import ModelFileError

MODEL_HELP = f"a model file, or a bundled model: {', '.join(models.NAMES)}"


def open_model(name: str, kind: str | None = None) -> modelfile.ModelFile:
    """Read a model's file. A bundled name always means that model: write ./english for a file."""
    if name in models.NAMES:
        stored = modelfile.load(models.bundled_path(name), kind)
    elif os.path.lexists(name):
        stored = modelfile.load(name, kind)
    else:
        raise ModelFileError(f"There is no model {name!r}. Name {MODEL_HELP}.")
    if stored.kind not in ("tagger", "classifier"):
        raise ModelFileError(
            f"{name} holds a model of the kind '{stored.kind}'. Name a tagger or a classifier."
        )
    return stored


def model_class(kind: str) -> Any:
    return perceptext.Tagger if kind == "tagger" else perceptext.Classifier


def build_model(stored: modelfile.ModelFile) -> Any:
    return model_class(stored.kind).from_file(stored)


def load_model(name: str, kind: str) -> Any:
    """Return a `Tagger` or a `Classifier`, as `kind` says."""
    return build_model(open_model(name, kind))
