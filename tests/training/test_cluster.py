"""Parameter mixing, on a cluster that is a list of shards with pickling in between."""

import pickle
from types import SimpleNamespace

import pytest

from perceptext import Classifier, Tagger
from perceptext.classifier.task import ClassifierTask
from perceptext.engine.hashing import mix
from perceptext.engine.index import Index
from perceptext.engine.learner import Learner
from perceptext.tagger.task import TaggerTask
from perceptext.training import driver, mixing
from perceptext.training.cluster import ClusterCorpus


class Shards:
    def __init__(self, examples, count):
        self.shards = [examples[at::count] for at in range(count)]
        self.returned = b""  # All that reached the driver.

    def run(self, work, argument):
        return pickle.dumps(pickle.loads(pickle.dumps(work))(argument))

    def map(self, work):
        results = [self.run(work, iter(shard)) for shard in self.shards]
        self.returned += b"".join(results)
        return list(map(pickle.loads, results))

    def gather(self, choose, work):
        chosen = [each for s in self.shards for each in pickle.loads(self.run(choose, iter(s)))]
        result = self.run(work, chosen)
        self.returned += result
        return pickle.loads(result)


def train(task, shards):
    return driver.train(task, ClusterCorpus(task, shards))


def trainer_with(weights, room=8):
    trainer = SimpleNamespace(index=Index(), learner=Learner(8, 1), room=room)
    for feature, weight in weights.items():
        trainer.learner.put(trainer.index.add(mix(feature)), 0, weight)
    return trainer


def test_a_weight_moves_by_twice_the_sum_of_its_changes_over_one_more_than_their_number():
    driver = trainer_with({1: 1.0, 2: 1.0, 3: 1.0})
    start = mixing.pack_weights(driver)
    shards = [{1: 2.0, 2: 3.0, 3: 1.0}, {1: 3.0, 2: 1.0, 3: 1.0, 4: -1.0}, {1: 0.0, 2: 1.0, 3: 1.0}]

    mixing.mix(driver, [mixing.pack_changes(trainer_with(each), start) for each in shards], 1)

    mixed = [driver.learner.weight(driver.index.find(mix(n)), 0) for n in (1, 2, 3, 4)]
    assert mixed == pytest.approx([1 + 2 * 2 / 4, 1 + 2 * 2 / 2, 1, -1], abs=1e-3)


def test_where_room_is_short_each_shard_brings_its_heaviest_features():
    driver = trainer_with({}, room=3)
    start = mixing.pack_weights(driver)
    shards = [{1: 1.0, 2: 1.5, 3: -4.0}, {4: 1.0, 5: 2.0}]

    mixing.mix(driver, [mixing.pack_changes(trainer_with(each), start) for each in shards], 1)

    assert [n for n in range(1, 6) if driver.index.find(mix(n))] == [3, 5]


def test_a_feature_that_a_shard_dropped_keeps_its_weight():
    driver = trainer_with({1: 1.0, 2: 3.0})
    start = mixing.pack_weights(driver)

    mixing.mix(driver, [mixing.pack_changes(trainer_with({2: 3.0}), start)], 1)

    assert driver.learner.weight(driver.index.find(mix(1)), 0) == 1


@pytest.mark.parametrize("count", [1, 4, 16])
def test_a_classifier_from_shards_is_as_good_and_as_honest(texts, count):
    examples = [(start + text, label) for text, label in texts(1500) for start in ("", "RE: ")]
    shards = Shards([(text, (label,), 1.0) for text, label in examples], count)
    model, test = Classifier(*train(ClassifierTask(None, 0, False), shards)), texts(2000, seed=1)
    accuracy = model.evaluate(test).accuracy

    assert accuracy > Classifier.train(examples).evaluate(test).accuracy - 0.03
    assert model.held_out.interval[0] < accuracy < model.held_out.interval[1]
    assert not any(text.encode() in shards.returned for text, _ in examples[::20])


@pytest.mark.parametrize("count", [1, 4])
def test_a_tagger_from_shards_is_as_good(sentences, count):
    examples, test = sentences(1200), sentences(1000, seed=1)
    tagger = Tagger(*train(TaggerTask.new(0, None, None, None), Shards(examples, count)))

    assert tagger.evaluate(test).accuracy > Tagger.train(examples).evaluate(test).accuracy - 0.01
    assert tagger.held_out.count == 60 * 6 and tagger.held_out.mistakes == []
