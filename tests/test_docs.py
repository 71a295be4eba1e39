"""Run the examples in the manual.

A page's `python` blocks run in order in one namespace; those with `>>>` are doctests. In its
`console` blocks, each `$ command` must print what follows it, where `...` matches anything.
"""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_python(code, names, page):
    if ">>>" not in code:
        exec(compile(code, page.name, "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
    names.update(test.globs)


def run_console(code):
    for command, expected in COMMAND.findall(code):
        done = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8", input="")
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        same = doctest.OutputChecker().check_output(expected, done.stdout, FLAGS)
        assert same, f"{command}\n{done.stdout}"


@pytest.mark.skipif(os.name != "posix", reason="the examples use a POSIX shell")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_work(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {"__name__": "__main__"}
    for language, code in BLOCK.findall(text):
        if language == "console":
            run_console(code)
            continue
        for module in re.findall(r"^(?:>>> )?(?:from|import) ([\w.]+)", code, re.MULTILINE):
            pytest.importorskip(module, exc_type=ImportError)
        run_python(code, names, page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))

    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "name",
    [
        "perceptron.vocabulary",
        "perceptron.binary",
        "perceptron.averaged",
        "tagger.model",
        "annotator.model",
    ],
)
def test_the_examples_in_docstrings_work(name):
    result = doctest.testmod(importlib.import_module(f"perceptext.{name}"))

    assert result.attempted and not result.failed
