"""Go on training a classifier, on a batch or on the single lessons that have gathered."""

from collections.abc import Iterable

from perceptext.classifier.inputs import Lesson
from perceptext.classifier.kept import revised
from perceptext.classifier.likeness import Likeness
from perceptext.classifier.recalling import recalled
from perceptext.classifier.state import ClassifierState
from perceptext.classifier.task import ClassifierTask
from perceptext.evaluation.result import Evaluation
from perceptext.training import driver
from perceptext.training.local import LocalCorpus
from perceptext.training.shard import Shard
from perceptext.training.task import Progress

_GROWTH = 0.3
_FEWEST_DUE, _MOST_DUE = 10, 3000


def is_due(state: ClassifierState) -> bool:
    """Say whether training should go over the single lessons. Its cost for each stays level."""
    lessons = len(state.kept) - state.kept.settled
    return lessons >= (_FEWEST_DUE if state.growth >= _GROWTH else _MOST_DUE)


def trained(
    state: ClassifierState, new: Iterable[Lesson], seed: int, progress: Progress | None
) -> tuple[ClassifierState, Evaluation | None]:
    """Train on the new examples and the kept ones. A later lesson overrules an earlier."""
    task, schema = ClassifierTask(state, seed, state.several), state.features.schema
    old = state.kept.latest(state.labels, schema)
    old += [] if state.kept.settled else recalled(state, seed)
    task.stand_in = Likeness(old, schema).stand_in
    with Shard(task, revised(old, new, schema)) as examples:
        return driver.train(task, LocalCorpus(examples), None, progress)
