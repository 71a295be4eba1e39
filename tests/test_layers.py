"""Imports point down the layers, never up or sideways, and start-up imports nothing heavy."""

import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "src" / "perceptext"
LAYERS = [
    {"cli"},
    {"integrations"},
    {"mail", "annotator"},
    {"tagger", "classifier", "perceptron"},
    {"training"},
    {"evaluation", "formats"},
    {"text"},
    {"engine"},
    {"models", "errors"},
]
DEPTHS = {package: depth for depth, layer in enumerate(LAYERS) for package in layer}
IMPORT = re.compile(
    r"^ *(?:lazy )?(?:from|import) (?:cython\.cimports\.)?perceptext(?:\.| import )(\w+)", re.M
)


def test_imports_point_down_the_layers():
    upward = [
        f"{path.relative_to(SOURCE)} imports {target}"
        for path in [*SOURCE.glob("*/**/*.py"), *SOURCE.glob("*/**/*.pxd")]
        for home in path.relative_to(SOURCE).parts[:1]
        for target in IMPORT.findall(path.read_text(encoding="utf-8"))
        if target not in (home, "__version__") and DEPTHS.get(target, -1) <= DEPTHS[home]
    ]

    assert upward == []


def test_predicting_imports_no_heavy_library():
    code = (
        "import sys; from perceptext import Classifier, Tagger;"
        "Tagger.english().tag_text('Hello.'); Classifier.sms_spam().classify('Hello');"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert {"numpy", "chardet", "tqdm", "Cython", "sqlite3"}.isdisjoint(modules)
