"""The kernels are plain Python, and the interpreter, which checks every index, must agree."""

import subprocess
import sys
from pathlib import Path

SCENARIO = Path(__file__).with_name("uncompiled_scenario.py")


def run_scenario(folder, environment=None):
    folder.mkdir()
    command = [sys.executable, str(SCENARIO)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_compiled_and_uncompiled_kernels_give_equal_results(tmp_path, uncompiled_environment):
    compiled = run_scenario(tmp_path / "compiled")
    uncompiled = run_scenario(tmp_path / "uncompiled", uncompiled_environment)

    assert (compiled[0], uncompiled[0]) == ("'compiled'", "'uncompiled'")
    assert compiled[1:] == uncompiled[1:]
