import pickle
from random import Random

import pytest

from perceptext import Classifier

TOPICS = {
    "billing": "invoice refund charged payment receipt overdue",
    "delivery": "parcel courier tracking shipped arrived warehouse",
    "login": "password locked username reset authenticator account",
}
FILLER = "please my the is was help with about today still again why it not thanks hello"


def make_tickets(count, seed=0, topics=TOPICS, noise=0.0):
    """Return texts and labels. With `noise`, that share of the labels is drawn at random."""
    random = Random(seed)
    texts, labels = [], []
    for number in range(count):
        label = list(topics)[number % len(topics)]
        words = random.sample(topics[label].split(), 2) + random.sample(FILLER.split(), 5)
        random.shuffle(words)
        texts.append(" ".join(words))
        labels.append(random.choice(list(topics)) if random.random() < noise else label)
    return texts, labels


@pytest.fixture(scope="session")
def tickets():
    return make_tickets


@pytest.fixture(scope="session")
def pickled():
    return pickle.dumps(Classifier.train(*make_tickets(600)))


@pytest.fixture
def model(pickled):
    return pickle.loads(pickled)


@pytest.fixture
def saved(tmp_path):
    def bytes_of(model, **options):
        model.save(tmp_path / "saved.model", **options)
        return (tmp_path / "saved.model").read_bytes()

    return bytes_of
