"""What the package asks for and says of itself. `.ci/lowest` runs the tests at its lower bounds."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.licenses import canonicalize_license_expression
from packaging.requirements import Requirement

from perceptext.engine.pool import Pool
from perceptext.models import NAMES

ROOT = Path(__file__).parent.parent
MODELS = ROOT / "src/perceptext/models"
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = SETTINGS["project"]
GROUPS = {
    "build": SETTINGS["build-system"]["requires"],
    "base": PROJECT["dependencies"],
    **PROJECT["optional-dependencies"],
}
MESSAGE = b"Subject: Hello\n\nLunch?\n"
LICENCES = {
    "MIT": "MIT",
    "CC BY-SA 4.0": "CC-BY-SA-4.0",
    "CC BY 4.0": "CC-BY-4.0",
    "Apache 2.0](": "Apache-2.0",
    "UNICODE LICENSE V3": "Unicode-3.0",
    "WordNet": "LicenseRef-WordNet-3.0",
}


def requirement(name, lines):
    [found] = [each for each in map(Requirement, lines) if each.name == name]
    return found


def prose(path):
    return " ".join(path.read_text(encoding="utf-8").split())


def test_every_requirement_has_a_lower_bound_to_test():
    assert [line for lines in GROUPS.values() for line in lines if ">=" not in line] == []


@pytest.mark.parametrize(
    ("name", "version", "group"),
    [
        ("chardet", "7.7.0", "base"),
        ("pyarrow", "17.0.0", "arrow"),
        ("pyarrow", "17.0.0", "spark"),
        ("Cython", "3.3.0", "build"),
        ("Cython", "3.3.0", "test"),
    ],
)
def test_a_release_that_is_known_to_fail_is_not_allowed(name, version, group):
    assert version not in requirement(name, GROUPS[group]).specifier


def test_a_kernel_frees_an_attribute_only_once_it_is_replaced():
    """Freeing a model gives up the GIL, and another thread would then tag with the freed one."""
    seen = []

    class State:
        def __del__(self):
            seen.append(pool.state == "new")

    pool = Pool(None, State())
    pool.replace(lambda _: "new")

    assert seen == [True]


def test_the_mail_parser_is_held_to_one_series():
    usual = requirement("fast-mail-parser", GROUPS["base"]).specifier

    assert list(usual.filter(["0.9.0", "0.10.0", "0.11.0", "1.0.0"])) == ["0.10.0"]
    assert requirement("fast-mail-parser", GROUPS["mail"]).specifier == usual


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("darwin", "x86_64", False),
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
    ],
)
def test_the_mail_parser_is_required_where_it_has_a_wheel(system, machine, has_wheel):
    marker = requirement("fast-mail-parser", GROUPS["base"]).marker
    platform = {"sys_platform": system, "platform_machine": machine}

    assert (marker is None or marker.evaluate(platform)) == has_wheel


@pytest.fixture
def without_parser(tmp_path):
    """Return a function that runs a command where the mail parser cannot be imported."""
    code = (
        "import runpy, sys; sys.modules['fast_mail_parser'] = None;"
        "runpy.run_module('perceptext', run_name='__main__')"
    )
    return lambda *words: subprocess.run(
        [sys.executable, "-c", code, *words], input=MESSAGE, capture_output=True, cwd=tmp_path
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [(["tag", "The gate"], b"gate/NOUN"), (["classify", "See you"], b"ham"), (["-h"], b"mail")],
)
def test_other_jobs_work_without_the_mail_parser(without_parser, words, expected):
    done = without_parser(*words)

    assert done.returncode == 0 and expected in done.stdout


def test_learning_mail_without_the_parser_names_the_extra(without_parser):
    done = without_parser("mail", "learn", "--ham", "--store", "store")

    assert done.returncode != 0
    assert b'pip install ".[mail]"' in done.stderr and b"Traceback" not in done.stderr


def test_a_message_is_passed_on_without_the_parser(without_parser):
    done = without_parser("mail", "filter", "--store", "store")

    subject, ours, rest = done.stdout.split(b"\n", 2)
    assert (done.returncode, subject + b"\n" + rest) == (0, MESSAGE)
    assert ours.startswith(b"X-Perceptext: unsure") and b"'mail' extra" in ours


def test_the_licence_expression_has_each_licence_of_the_cards():
    cards = " ".join(map(prose, MODELS.glob("*.md")))
    named = {identifier for name, identifier in LICENCES.items() if name in cards}

    assert set(canonicalize_license_expression(PROJECT["license"]).split(" AND ")) == named


def test_each_model_is_credited_in_a_licence_file():
    files = {path for pattern in PROJECT["license-files"] for path in ROOT.glob(pattern)}
    credits = " ".join(map(prose, files))

    assert {ROOT / "LICENSE", MODELS / "NOTICES.md"} <= files
    assert [path.name for path in MODELS.glob("*.model") if path.name not in credits] == []


def test_each_bundled_name_has_its_model():
    assert set(NAMES) <= {path.stem for path in MODELS.glob("*.model")}


def test_the_english_card_says_that_the_whole_of_gum_is_not_open():
    assert "as a whole is licensed for non-commercial use" in prose(MODELS / "english.md")


def test_the_readme_is_no_surer_of_the_sms_licence_than_its_card():
    doubt = "not checked that at the source"

    assert (doubt in prose(ROOT / "README.md")) == (doubt in prose(MODELS / "sms-spam.md"))
