import os
import shutil
from pathlib import Path
from random import Random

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


@pytest.fixture(scope="session")
def tagged_tickets():
    """Make texts, and for each a list of up to three labels."""
    topics = {
        "billing": ["invoice", "refund", "charged", "payment", "overdue"],
        "delivery": ["parcel", "courier", "tracking", "shipped", "warehouse"],
        "login": ["password", "locked", "username", "reset", "account"],
    }
    filler = "please my the is was help with about today still again why it not thanks hello"

    def make(count, seed=0):
        random = Random(seed)
        lists = [random.sample(list(topics), random.choice([0, 1, 1, 2, 3])) for _ in range(count)]
        texts = []
        for labels in lists:
            words = [word for label in labels for word in random.sample(topics[label], 2)]
            words += random.sample(filler.split(), 5)
            texts.append(" ".join(random.sample(words, len(words))))
        return texts, lists

    return make
