"""The tagger's side of training: what to count, what to hold back, and how to finish."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, compress
from operator import index, itemgetter

from perceptext.engine.amending import amended, widened
from perceptext.engine.calibration import Curve, fit_curve
from perceptext.engine.weights import BYTE_LEVELS, ByteWeights
from perceptext.errors import DataError
from perceptext.evaluation.result import Evaluation
from perceptext.evaluation.tally import Tally
from perceptext.tagger.counts import TagCounts
from perceptext.tagger.encoded import count_tags
from perceptext.tagger.inputs import Sentence, examples
from perceptext.tagger.regimen import Regimen, check_limit, usual_epochs
from perceptext.tagger.schema import CURRENT, FOR_ENTITIES, MAX_COLUMNS
from perceptext.tagger.state import TaggerState, TagSet, check_size
from perceptext.tagger.trainer import TaggerTrainer
from perceptext.tagger.worker import TaggerWorker
from perceptext.text import NOT_GIVEN
from perceptext.text.rules import TextRules, english_lead
from perceptext.text.spacing import MOST_SPACED, Spacing, spacing_of
from perceptext.text.texts import composed
from perceptext.training import driver
from perceptext.training.folds import Folds
from perceptext.training.local import LocalCorpus
from perceptext.training.shard import Shard
from perceptext.training.task import Outline, Plan, Progress
lazy from perceptext.training.splitting import Splitting

type Example = tuple[int, Sentence]  # With its fold.

BLOCK_WORDS = 400_000
# On a corpus this large, features whose weights all stay below this are not worth their space.
_LARGE_CORPUS = 500_000
_LEAST_WEIGHT = 0.8
_SPARSE_SPANS = 2 / 3  # With O for this share of the words, spans are entities and not chunks.
_HELD_ONE_IN, _LEAST_HELD, _MOST_HELD = 20, 50, 300  # Sentences.
_BRIEF_LESSON, _MOST_REPEATS = 200, 8  # Words; times.
_PLAINLY_ENGLISH = 100_000  # Such a lead takes about 30,000 words. No more spacing need be kept.
_word_of, _tag_of = itemgetter(0), itemgetter(-1)


class TaggerTask:
    """The driver's `Task`. It goes on from any state, to at most that many `features`."""

    last_epochs = 0

    def __init__(
        self, state: TaggerState, seed: int, holds_back: bool = False, features: int | None = None
    ) -> None:
        self._features, self._outermost = features and index(features), True
        self.state, self.seed, self.block_weight = state, index(seed), BLOCK_WORDS
        self._holds_back, self._chooses_rules, self._words = holds_back, False, 0
        self._spaced: list[tuple[Example, Spacing]] = []

    @classmethod
    def new(
        cls,
        seed: int,
        clusters: Mapping[str, str] | None,
        hints: Mapping[str, str | Iterable[str]] | None,
        tokenizer: str | None,
        features: int | None = None,
        holds_back: bool = True,
    ) -> TaggerTask:
        check_limit(features)
        blank = TaggerState(rules=TextRules.current("generic" if tokenizer is None else tokenizer))
        lexicon = blank.lexicon.with_clusters(clusters or {}).with_hints(hints or {})
        task = cls(blank._replace(lexicon=lexicon), seed, holds_back, features)
        task._chooses_rules = tokenizer is None
        return task

    def read(self, given: Iterable[object]) -> Iterator[Example]:
        """Stop as soon as there are too many tags, as the stream may be endless."""
        tags: set[str] = set()
        folds, words, english = Folds(), 0, 0
        width = self.state.columns + 2 if self.state.trained_words else 0
        for sentence in examples(given, width, self.state.labels):
            tags.update(map(_tag_of, sentence))
            tags.discard(NOT_GIVEN)
            check_size(tags)
            forms = list(map(_word_of, sentence))
            example = folds.of(forms), sentence[:]
            if self._chooses_rules and words < MOST_SPACED and len(sentence[0]) == 2:
                if spacing := spacing_of(sentence, forms):
                    self._spaced.append((example, spacing))
                words, english = words + len(sentence), english + english_lead(forms)
                words = MOST_SPACED if english > _PLAINLY_ENGLISH else words
            yield example

    def weigh(self, example: Example) -> int:
        return len(example[1])

    def text(self, example: Example) -> str:
        return composed(" ".join(map(_word_of, example[1])))

    def outline(self, examples: list[Example]) -> Outline:
        words = list(chain.from_iterable(sentence for _, sentence in examples))
        totals = Counter(words=len(words), fields=len(words) * len(words[0]) if words else 0)
        totals["English"] = english_lead(list(map(_word_of, words)))
        return Outline(len(examples), Counter(map(_tag_of, words)), totals)

    def plan(self, whole: Outline, mixed: bool) -> Plan:
        words, tags = whole.totals["words"], whole.labels.keys() - {NOT_GIVEN}
        if not tags:
            raise DataError("There are no tagged words to learn from. Give at least one sentence.")
        columns = whole.totals["fields"] // words - 2
        if columns > MAX_COLUMNS:
            raise DataError(
                f"Each word has {columns} extra columns, and the limit is {MAX_COLUMNS}. "
                "Keep the word, the most useful columns and the tag."
            )
        tagset = self.state.tagset.extended(tags)
        if len(tagset.tags) == 1:
            raise DataError(
                f"Every word has the tag {tagset.tags[0]!r}, so there is nothing to learn. "
                "Give at least two different tags, and check that they are in the last column."
            )
        self.state, self._words = _with_tags(self.state, tagset)._replace(columns=columns), words
        sparse = tagset.is_bio and whole.labels["O"] > _SPARSE_SPANS * words
        if sparse and self.state.schema is CURRENT and not self.state.trained_words:
            self.state = self.state._replace(schema=FOR_ENTITIES)
        if self._chooses_rules and whole.totals["English"] > 0:
            self.state, self._spaced = self.state._replace(rules=TextRules.current("english")), []
        if 2 * sum(self.weigh(each) for each, _ in self._spaced) < min(words, MOST_SPACED):
            self._spaced = []
        # Reviews do the work of most epochs, but they do not mix the shards.
        epochs = usual_epochs(words, reviewed=not tagset.is_bio and not mixed)
        return Plan(epochs, sentences_to_hold(whole.examples) if self._holds_back else 0)

    def survey(self, blocks: Iterable[list[Example]]) -> TagCounts:
        counts = TagCounts()
        for block in blocks:
            count_tags(counts, block, self.state)
        return counts

    def trainers(self, survey: TagCounts, epochs: int) -> Callable[[], TaggerTrainer]:
        large = self._words > self.block_weight
        regimen = Regimen.choose(self.state, self._words, epochs, self._features, large)
        survey.limit(regimen.known_words)
        return partial(TaggerTrainer, self.state, survey, regimen)

    def freeze(self, trainer: TaggerTrainer) -> TaggerState:
        state, most = self.state, trainer.regimen.features
        if state.trained_words:
            weights = amended(state.weights, trainer.index, trainer.learner, most)
        else:
            least = _LEAST_WEIGHT * min(1, self._words / _LARGE_CORPUS)
            weights = ByteWeights.freeze(
                trainer.index, trainer.learner, BYTE_LEVELS, least, most=most
            )
        seen = state.lexicon.seen.extended(trainer.counts.summaries())
        if self._outermost:
            trainer.regimen.report(max(weights.size, trainer.index.size), trainer.counts.too_few)
        return state._replace(
            weights=weights,
            lexicon=state.lexicon._replace(seen=seen),
            trained_words=state.trained_words + self._words,
            held_out=None,
        )

    def finish(
        self,
        state: TaggerState,
        scored: list[Example],
        held: list[Example],
        sample: Iterable[Example],
        progress: Progress | None,
    ) -> tuple[TaggerState, Evaluation | None]:
        if self._spaced:
            state = state._replace(rules=self._learned_rules())
        if not held:
            brief = self.state.trained_words and self._words <= _BRIEF_LESSON and self._outermost
            return (self._insisted(state, sample) if brief else state), None
        score = None
        if len(scored) >= _LEAST_HELD / 5:
            state, tally = calibrated(state, [sentence for _, sentence in scored])
            score = tally.result(unlearned=sum(map(self.weigh, held)) / self._words)
        state = self._taught(state, [sentence for _, sentence in held])
        numbers = score.numbers(state.labels) if score else None
        return state._replace(weights=state.weights.merged(), held_out=numbers), score

    def _learned_rules(self) -> TextRules:
        spaced = (
            (fold, list(map(_word_of, sentence)), list(map(_tag_of, sentence)), spacing)
            for (fold, sentence), spacing in self._spaced
        )
        return Splitting(spaced, self.seed).rules()

    def _insisted(self, state: TaggerState, lesson: Iterable[Example]) -> TaggerState:
        """Repeat what averaging and rounding have left wrong. A lesson may contradict itself."""
        whole = [sentence for _, sentence in lesson]
        for _ in range(_MOST_REPEATS):
            worker = TaggerWorker(state)
            wrong = [sentence for sentence in whole if not _is_right(worker, sentence)]
            if not wrong:
                break
            state = self._taught(state, wrong)
        return state

    def _taught(self, state: TaggerState, sentences: list[Sentence]) -> TaggerState:
        """Go on with sentences whose words have been counted already."""
        task = TaggerTask(state, self.seed, features=self._features)
        task._outermost = False
        with Shard(task, sentences) as shard:
            taught = driver.train(task, LocalCorpus(shard))[0]
        return taught._replace(trained_words=state.trained_words)


def sentences_to_hold(count: int) -> int:
    held = min(count // _HELD_ONE_IN, _MOST_HELD)
    return held if held >= _LEAST_HELD else 0


def _is_right(worker: TaggerWorker, sentence: Sentence) -> bool:
    truths, guesses, _, _ = worker.judge([sentence])
    return all(truth in (guess, NOT_GIVEN) for truth, guess in zip(truths, guesses, strict=True))


def _with_tags(state: TaggerState, tagset: TagSet) -> TaggerState:
    """A new kind of span starts as a weaker copy of the others. From zero it would outrank them."""
    kin = list(map(state.tagset.kin, tagset.tags[len(state.labels) :]))
    weights = widened(state.weights, kin) if kin and state.labels else state.weights
    return state._replace(tagset=tagset, weights=weights)


def calibrated(state: TaggerState, sentences: list[Sentence]) -> tuple[TaggerState, Tally]:
    """Return the state with the sharpness that suits the sentences, and a tally of its answers."""
    worker = TaggerWorker(state)
    truths, guesses, _, _ = worker.judge(sentences)
    given = [truth != NOT_GIVEN for truth in truths]

    def confidences(curve: Curve) -> array[float]:
        worker.decoder.sharpness = curve.sharpness
        return array("d", compress(worker.judge(sentences)[2], given))

    rights = bytes(compress(map(str.__eq__, truths, guesses), given))
    sharpness = fit_curve(confidences, rights, state.sharpness, caution=0.0).sharpness
    worker.decoder.sharpness, tally = sharpness, Tally()
    tally.add_sentences(*worker.judge(sentences))
    return state._replace(sharpness=sharpness), tally
