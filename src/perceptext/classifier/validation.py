"""Score every example with a model that has learned neither it nor its near copies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from perceptext.classifier.calibrating import Trial
from perceptext.classifier.inputs import Labels, Lesson
from perceptext.classifier.scorer import Scorer
from perceptext.errors import DataError
from perceptext.evaluation.explanation import Explanation
from perceptext.evaluation.metrics import Mistake
from perceptext.evaluation.result import Evaluation
from perceptext.training import groups
from perceptext.training.task import Progress
lazy from perceptext.classifier.explaining import explain
lazy from perceptext.classifier.task import ClassifierTask

_FEWEST_SCORED = 10
_ENOUGH = 800  # Answers, for training to report and calibrate on.
_SMALL = 200  # Fewer examples have ten folds, as each that is left out costs more.


def is_fair(scored: list[Lesson], taught: Mapping[Labels, int]) -> bool:
    """With an example or two of each label, holding one back says nothing of the whole."""
    starved = sum(max(map(taught.get, zip(x[1]), [0] * len(x[1])), default=2) < 2 for x in scored)
    return len(scored) >= _FEWEST_SCORED and 2 * starved < len(scored)


def _trials(
    task: ClassifierTask, lessons: list[Lesson], leaders: list[int], count: int | None
) -> Iterator[tuple[list[int], Trial]]:
    """Yield each fold's places, and its trial."""
    count = count or (10 if len(lessons) < _SMALL else 5)
    for fold in groups.folds(leaders, [lesson[1][:1] for lesson in lessons], count, task.seed):
        held = set(fold)
        taught = [lesson for at, lesson in enumerate(lessons) if at not in held]
        yield fold, task.tried(taught, list(map(lessons.__getitem__, fold)))


def enough_trials(
    task: ClassifierTask, lessons: list[Lesson], progress: Progress | None
) -> tuple[list[Trial], float]:
    """Return trials of one example in each group, and the share that each has not learned."""
    leaders = groups.leaders(list(map(task.text, lessons)))
    distinct = [lessons[at] for at in set(leaders)]
    others = Counter(label for lesson in distinct for label in zip(lesson[1]))
    others.subtract(list(others))
    if not is_fair(distinct, others):
        return [], 0.0
    trials, scored, left_out = [], 0, 0
    for fold, trial in _trials(task, lessons, leaders, None):
        if firsts := [lessons[at] for at in fold if leaders[at] == at]:
            trials.append(trial._replace(lessons=firsts))
            scored, left_out = scored + len(firsts), left_out + len(fold)
        if progress:
            progress(min(scored / min(len(distinct), _ENOUGH), 0.99))
        if scored >= _ENOUGH:
            break
    return trials, left_out / len(trials) / len(lessons)


def cross_validate(
    task: ClassifierTask, given: Iterable[Lesson], folds: int | None, progress: Progress | None
) -> Evaluation:
    lessons = list(task.read(given))
    task.plan(task.outline(lessons), False)
    task.settle(task.survey([lessons]))
    leaders = groups.leaders([lesson[0] for lesson in lessons])
    if len(set(leaders)) < 2:
        raise DataError("All the texts are copies of one. Give some different ones.")
    places: list[int] = []
    trials: list[Trial] = []
    for fold, trial in _trials(task, lessons, leaders, folds):
        places += fold
        trials.append(trial)
        if progress:
            progress(len(places) / len(lessons))
    tally = task.calibrate(trials[0].state, trials, len(lessons))
    result: Evaluation = tally.result(_explain, 1 / len(trials), float(len(set(leaders))))
    owners = [scorer for each in trials for scorer in [Scorer(each.state)] * len(each.lessons)]
    mistakes = [
        each._replace(number=places[each.number], item=(owners[each.number].state, each.item))
        for each in result.mistakes
    ]
    if not task.several:
        doubts = {places[x.number]: _doubt(owners[x.number], x) for x in result.mistakes}
        mistakes.sort(key=lambda each: (-doubts[each.number], each.number))
    result.mistakes, result.place = mistakes, "position {}".format
    return result


def _doubt(scorer: Scorer, mistake: Mistake) -> float:
    """A wrong label is told more by how badly it fits than by how well the guess does."""
    labels = scorer.state.labels
    scores = scorer.matrix([mistake.text], (len(labels), False))
    return scores[labels.index(mistake.guess)] - 2 * scores[labels.index(mistake.truth)]


def _explain(item: Any) -> Explanation:
    state, given = item
    text, label = given if state.several else (given, None)
    return explain(Scorer(state), text, label)
