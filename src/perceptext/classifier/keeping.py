"""Give a trained model what it keeps of its examples: hashes, a warm cache and strong words."""

from perceptext.classifier import kept, strongest
from perceptext.classifier.inputs import Lesson
from perceptext.classifier.scorer import Scorer
from perceptext.classifier.state import ClassifierState
from perceptext.engine.random import Random
from perceptext.training import groups
from perceptext.training.holdout import lot

_WARMING_TEXTS = 10_000


def describe(
    state: ClassifierState,
    earlier: ClassifierState | None,
    sample: list[Lesson],
    whole: bool,
    seed: int,
) -> None:
    """The sample is `whole` if the model has learned no other examples."""
    shuffled = list(map(sample.__getitem__, Random(seed).order(len(sample))))
    if earlier:
        state.strongest, state.text_columns = dict(earlier.strongest), earlier.text_columns
    scorer = Scorer(state)
    if state.features.fragments:
        state.warm = scorer.warm_cache([lesson[0] for lesson in shuffled[:_WARMING_TEXTS]])
    strongest.offer_all(scorer, sample)
    _keep(state, kept.chosen(shuffled, state.features.schema))
    state.kept.whole = whole and len(state.kept) == len(sample)


def _keep(state: ClassifierState, lessons: list[Lesson]) -> None:
    numbers = {label: number for number, label in enumerate(state.labels)}
    texts = [kept.stand_in(lesson[0]) for lesson in lessons]
    for lesson, leader in zip(lessons, groups.leaders(texts), strict=True):
        state.kept.add(lesson, numbers, lot(texts[leader], 0), state.features.schema)
    state.kept.settled = len(state.kept)
