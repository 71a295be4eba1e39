"""Compile every module that imports `cython`. A failed build is an error.

PERCEPTEXT_BOUNDS_CHECKS=1 builds kernels that check every index, for fuzzing.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("PERCEPTEXT_BOUNDS_CHECKS") == "1"
BUILD = "build/checked" if CHECKED else "build/cython"
# One copy of Cython's memoryview support serves all kernels, so they build and import faster.
SUPPORT = "perceptext._cython_support"
# A fused multiply-add rounds differently, and a seed must give the same model on every machine.
FLAGS = ["/O2", "/fp:precise"] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]


def kernels() -> list[Extension]:
    return [
        Extension(".".join(path.with_suffix("").parts[1:]), [str(path)], extra_compile_args=FLAGS)
        for path in sorted(Path("src").rglob("*.py"))
        if "\nimport cython\n" in path.read_text(encoding="utf-8")
    ]


support = Extension(SUPPORT, [f"{BUILD}/_cython_support.c"], extra_compile_args=FLAGS)
os.makedirs(BUILD, exist_ok=True)
setup(
    ext_modules=cythonize(
        [*kernels(), support],
        build_dir=BUILD,
        include_path=["src"],
        shared_utility_qualified_name=SUPPORT,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "show_performance_hints": not CHECKED,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
