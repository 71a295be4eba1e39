"""Train a tagger on a cluster, by the same steps as on one machine."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from zlib import crc32

from perceptext.engine.cluster import Cluster, run_epochs
from perceptext.engine.training import Progress
from perceptext.tagger import training
from perceptext.tagger.counts import FOLDS, TagCounts
from perceptext.tagger.holdout import held_count
from perceptext.tagger.model import Tagger
from perceptext.tagger.state import State
from perceptext.tagger.trainer import TaggerTrainer


def train(
    cluster: Cluster, blank: State, seed: int, epochs: int | None, progress: Progress | None
) -> Tagger:
    survey, sentences = training.Survey(), 0
    for tags, count in cluster.map(_survey):
        survey.tags |= tags
        survey.width, sentences = 2, sentences + count
    state = survey.applied(blank)
    share = held_count(sentences) / sentences
    spool = partial(_spool, share, seed)
    counts, words = TagCounts(), 0
    for more_counts, more_words in cluster.map(partial(_count, state, spool)):
        counts.merge(more_counts)
        words += more_words
    epochs = epochs or training.epochs_for(words, reviewed=False)  # Reviews do not mix the shards.
    new_trainer = partial(TaggerTrainer, state, counts, 1.0)
    trainer = run_epochs(cluster, new_trainer, spool, epochs, seed, progress)
    state = training.finished(state, trainer, counts, words)
    return Tagger(*cluster.gather(partial(_held, share), partial(_finish, state, seed)))


def _survey(sentences: Iterator[Any]) -> tuple[set[str], int]:
    survey = training.Survey(2)
    return survey.tags, sum(1 for _ in survey.examples(sentences))


def _lot(sentence: list[tuple[str, ...]]) -> int:
    """Draw by content alone, so that the result does not depend on where a sentence lies."""
    return crc32(" ".join([word[0] for word in sentence]).encode())


def _spool(share: float, seed: int, sentences: Iterator[Any]) -> Any:
    lots = ((_lot(sentence), sentence) for sentence in sentences if sentence)
    return training.spool(((lot % FOLDS, s) for lot, s in lots if lot >= share * 2**32), seed)


def _count(state: State, spool: Any, sentences: Iterator[Any]) -> tuple[TagCounts, int]:
    with spool(sentences) as shard:
        return training.counted(state, shard), shard.weight


def _held(share: float, sentences: Iterator[Any]) -> Iterator[Any]:
    """Yield one copy of each: there may be millions of "Thanks"."""
    return iter({tuple(s): s for s in sentences if s and _lot(s) < share * 2**32}.values())


def _finish(state: State, seed: int, held: list[Any]) -> tuple[State, Any]:
    state, score = training.learn_held_out(state, held, seed)
    if score:
        score.mistakes = []  # They quote the examples.
    return state, score
