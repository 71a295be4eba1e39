"""Give a trained model what it keeps of its examples: hashes, a warm cache and strong words."""

from perceptext.classifier import kept, strongest
from perceptext.classifier.inputs import Lesson
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.state import ClassifierState
from perceptext.engine.random import Random
from perceptext.training import groups
from perceptext.training.holdout import lot
from perceptext.training.task import Reading

_WARMING_TEXTS = 10_000
_OPENING = 1000  # Characters.


def describe(
    state: ClassifierState,
    earlier: ClassifierState | None,
    sample: list[Lesson],
    whole: bool,
    task: Reading[Lesson],
) -> None:
    """The sample is `whole` if the model has learned no other examples."""
    shuffled = list(map(sample.__getitem__, Random(task.seed).order(len(sample))))
    if earlier:
        state.strongest, state.text_columns = dict(earlier.strongest), earlier.text_columns
    scorer = Scorer(state)
    if state.features.fragments:
        state.warm = scorer.warm_cache([lesson[0] for lesson in shuffled[:_WARMING_TEXTS]])
    strongest.offer_all(scorer, sample)
    if earlier and earlier.kept.closed:
        state.kept = kept.Kept(True)
        return
    chosen = kept.chosen(shuffled, state.features.schema)
    whole = whole and len(chosen) == len(sample)
    if not whole:  # The openings of many texts are worth more than the whole of a few.
        openings = [(x[0][:_OPENING], *x[1:]) if type(x[0]) is str else x for x in shuffled]
        chosen = kept.chosen(openings, state.features.schema)
    _keep(state, chosen, list(map(task.text, chosen)))
    state.kept.whole = whole


def _keep(state: ClassifierState, lessons: list[Lesson], texts: list[str]) -> None:
    numbers = {label: number for number, label in enumerate(state.labels)}
    for lesson, leader in zip(lessons, groups.leaders(texts), strict=True):
        state.kept.add(lesson, numbers, lot(texts[leader], 0) or 1, state.features.schema)
    state.kept.settled = len(state.kept)
