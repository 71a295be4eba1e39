"""A corpus with more features and words than the model may hold."""

import pickle
import random

import pytest

from perceptext import DataError, Tagger
from perceptext.tagger import counts, task, trainer
from perceptext.text.spelling import Spelling


@pytest.fixture(scope="module")
def noisy():
    """Words that never return fill any table, and the twenty that matter come only after them."""
    chooser = random.Random(0)
    noise = [[(chooser.randbytes(5).hex(), chooser.choice("AB"))] for _ in range(6000)]
    late = [[(chooser.randbytes(5).hex(), "CD"[n % 2])] for n in range(20)]
    return noise + late * 30, late


@pytest.fixture
def little_room(monkeypatch):
    monkeypatch.setattr(trainer, "most_rows", lambda _: 2000)
    monkeypatch.setattr(task, "BLOCK_WORDS", 1500)


@pytest.mark.usefixtures("little_room")
def test_the_useful_features_and_words_are_kept_and_the_limit_is_reported(noisy):
    sentences, late = noisy
    with pytest.warns(UserWarning, match="heaviest 400 features.*count as new") as caught:
        tagger = Tagger.train(sentences, max_features=400)

    assert len(caught) == 1
    assert 300 < tagger.info()["features"] <= 400
    assert 20 <= tagger.info()["known_words"] <= 400
    assert tagger.evaluate(late).accuracy == 1


@pytest.mark.usefixtures("little_room")
@pytest.mark.filterwarnings("ignore:The tagger reached its limit")
@pytest.mark.parametrize("stop", [0.3, 0.8])
def test_resuming_around_the_pruning_equals_an_unbroken_run(noisy, tmp_path, monkeypatch, stop):
    monkeypatch.setattr("perceptext.training.local._LEAST_SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr("perceptext.training.local._WORK_PER_CHECKPOINT", 0)
    options = {"max_features": 400, "checkpoint": tmp_path / "checkpoint"}

    def interrupt(share):
        if share > stop:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Tagger.train(noisy[0], **options, progress=interrupt)
    resumed = Tagger.train(noisy[0], **options)

    assert pickle.dumps(resumed) == pickle.dumps(Tagger.train(noisy[0], max_features=400))


def test_common_words_that_come_late_are_known_though_the_counts_had_filled_up(noisy, monkeypatch):
    monkeypatch.setattr(counts, "MOST_CASES", 1000)
    with pytest.warns(UserWarning, match="words met under 2 times count as new"):
        tagger = Tagger.train(noisy[0])
    seen = tagger._state.lexicon.seen

    assert all(seen.get(Spelling().keys(word)[0]) for [(word, _)] in noisy[1])


@pytest.mark.filterwarnings("error")
def test_a_limit_that_does_not_bind_changes_nothing(corpus):
    limited = Tagger.train(corpus[:100], max_features=100_000)

    assert limited.to_bytes() == Tagger.train(corpus[:100]).to_bytes()


@pytest.mark.parametrize("limit", [0, -1, 2.5, "many", 10**9])
def test_a_bad_limit_is_refused(corpus, limit):
    with pytest.raises(DataError, match="max_features"):
        Tagger.train(corpus[:5], max_features=limit)
