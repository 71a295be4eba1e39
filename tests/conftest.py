import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import perceptext

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def uncompiled_environment(tmp_path_factory):
    """Environment variables under which Python imports a copy of the package with no binaries."""
    folder = tmp_path_factory.mktemp("uncompiled")
    binaries = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(perceptext.__file__).parent, folder / "perceptext", ignore=binaries)
    return {**os.environ, "PYTHONPATH": str(folder)}
