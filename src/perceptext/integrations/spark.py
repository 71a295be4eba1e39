"""Label, tag and train on Spark DataFrames. It uses no RDD, so it also suits Spark Connect."""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, starmap
from typing import TYPE_CHECKING, Any

from perceptext.errors import (
    DataError,
    InputTypeError,
    MissingExtraError,
    PerceptextError,
)

if TYPE_CHECKING:
    from perceptext.classifier.base import TextModel
    from perceptext.evaluation.result import Evaluation
    from perceptext.tagger.model import Tagger
    from perceptext.training.task import Progress, Task

try:
    import pyarrow as pa
    from pyspark.sql import Column, DataFrame, functions, types
    from pyspark.sql.pandas.types import from_arrow_type
except ImportError:
    raise MissingExtraError("Working on Spark", "spark") from None

from perceptext.integrations import arrow

_OUTCOME = "outcome binary"
_KEPT_MODELS = 4

_models: dict[bytes, Any] = {}  # Those that this worker has loaded, by digest.


def classify(df: DataFrame, model: TextModel, column: str) -> DataFrame:
    """Return `df` with each row's `prediction` and its `probability`, or lists of them."""
    added = arrow.columns_of(model)
    return _extended(
        df, model, column, added, lambda texts, loaded: arrow.classify(texts, loaded, 1).columns
    )


def tag(df: DataFrame, model: Tagger, column: str) -> DataFrame:
    """Return `df` with each row's `tokens`: a list of (text, tag, start, end, sentence)."""
    return _extended(
        df,
        model,
        column,
        {"tokens": arrow.TOKENS},
        lambda texts, loaded: [arrow.tag(texts, loaded, 1)],
    )


def train_classifier(
    df: DataFrame,
    text_column: str,
    label_column: str,
    *,
    weight_column: str | None = None,
    balanced: bool = False,
    seed: int = 0,
    epochs: int | None = None,
    partitions: int | None = None,
    progress: Progress | None = None,
) -> Any:
    """Train on the executors, in as many shards as `df` has `partitions` with rows.

    Returns a `Classifier`, or for a column of arrays of labels a `MultiLabelClassifier`.
    """
    from perceptext.classifier.model import Classifier
    from perceptext.classifier.multilabel import MultiLabelClassifier
    from perceptext.classifier.task import ClassifierTask

    weights = functions.lit(1) if weight_column is None else _column(df, weight_column)
    rows = df.select(
        _column(df, text_column, types.StringType()), _column(df, label_column), weights
    )
    several = isinstance(rows.schema[1].dataType, types.ArrayType)
    task, decode = ClassifierTask(None, seed, several, balanced), partial(_lessons, several)
    trained = _train(task, rows, decode, epochs, partitions, progress)
    return (MultiLabelClassifier if several else Classifier)(*trained)


def train_tagger(
    df: DataFrame,
    words_column: str,
    tags_column: str,
    *,
    seed: int = 0,
    epochs: int | None = None,
    clusters: Mapping[str, str] | None = None,
    lexicon: Mapping[str, str | Iterable[str]] | None = None,
    tokenizer: str | None = None,
    max_features: int | None = None,
    partitions: int | None = None,
    progress: Progress | None = None,
) -> Tagger:
    """Train as `train_classifier` does, on rows that hold a sentence as two arrays of strings."""
    from perceptext.tagger.model import Tagger
    from perceptext.tagger.task import TaggerTask

    task = TaggerTask.new(seed, clusters, lexicon, tokenizer, max_features)
    strings = types.ArrayType(types.StringType())
    rows = df.select(_column(df, words_column, strings), _column(df, tags_column, strings))
    return Tagger(*_train(task, rows, _tagged_sentences, epochs, partitions, progress))


def _column(df: DataFrame, name: str, kind: types.DataType | None = None) -> Column:
    """Return a column by its exact name, which Spark would otherwise split at dots."""
    if df.columns.count(name) != 1:
        raise DataError(f"Name one of the DataFrame's columns, {df.columns}, and not {name!r}.")
    found = df.schema[name].dataType.simpleString()
    if kind and found != kind.simpleString():
        raise InputTypeError(
            f"The column {name!r} holds {found}. Cast it to {kind.simpleString()}."
        )
    return df["`" + name.replace("`", "``") + "`"]


def _extended(
    df: DataFrame, model: Any, column: str, added: dict[str, Any], work: Callable[..., Any]
) -> DataFrame:
    _column(df, column, types.StringType())
    if taken := [name for name in df.columns if name.lower() in added]:
        raise DataError(f"The DataFrame already has a column {taken[0]!r}. Rename or drop it.")
    # `mapInArrow` fails on names with dots, so the columns go through it under their numbers.
    names, place = [f"c{at}" for at in range(len(df.columns))], df.columns.index(column)
    plain, packed = df.toDF(*names), pickle.dumps(model)
    digest = hashlib.sha256(packed).digest()

    def extend(batches: Iterable[Any]) -> Iterator[Any]:
        loaded = _loaded(digest, packed)
        for batch in batches:
            new = [chunks.combine_chunks() for chunks in work(batch.column(place), loaded)]
            yield pa.record_batch([*batch.columns, *new], [*names, *added])

    fields = [types.StructField(name, from_arrow_type(kind)) for name, kind in added.items()]
    schema = types.StructType([*plain.schema.fields, *fields])
    return plain.mapInArrow(extend, schema).toDF(*df.columns, *added)


def _loaded(digest: bytes, packed: bytes) -> Any:
    """Spark keeps its Python workers between tasks, and so each loads a model once."""
    if digest not in _models:
        if len(_models) == _KEPT_MODELS:
            del _models[next(iter(_models))]
        _models[digest] = pickle.loads(packed)
    return _models[digest]


def _lessons(
    several: bool, texts: list[Any], labels: list[Any], weights: list[Any]
) -> Iterable[Any]:
    from perceptext.classifier import inputs

    checked = map(inputs.label_set if several else inputs.one_label, labels)
    pairs = zip(map(inputs.checked_text, texts), checked, strict=True)
    return inputs.lessons(pairs, weights, placed=False)


def _tagged_sentences(sentences: list[Any], tag_lists: list[Any]) -> Iterator[Any]:
    for words, tags in zip(sentences, tag_lists, strict=True):
        if words is None or tags is None or len(words) != len(tags):
            raise DataError(f"The words {words!r:.200} have the tags {tags!r:.200}. Give one each.")
        yield list(zip(words, tags, strict=True))


def _train(
    task: Task[Any, Any],
    rows: DataFrame,
    decode: Callable[..., Any],
    epochs: int | None,
    partitions: int | None,
    progress: Progress | None,
) -> tuple[Any, Evaluation | None]:
    """Deal and order the rows by their content alone.

    So a shard is an even sample however the input was sorted, and a retried task sees the same.
    """
    from perceptext.training import cluster, driver

    driver.check_options(epochs=epochs, partitions=partitions)
    if partitions is None:
        partitions = rows.select(functions.spark_partition_id()).distinct().count() or 1
    names = ["x", "y", "z"][: len(rows.columns)]
    lot = functions.xxhash64(functions.lit(task.seed), "x", "y")
    dealt = rows.toDF(*names).repartition(partitions, lot).sortWithinPartitions(lot, *names)
    dealt.persist()
    try:
        corpus = cluster.ClusterCorpus(task, _Shards(dealt, decode))
        return driver.train(task, corpus, epochs, progress)
    finally:
        dealt.unpersist()


class _Shards:
    """A `Cluster`, on the partitions of a DataFrame."""

    def __init__(self, rows: DataFrame, decode: Callable[..., Any]) -> None:
        self._rows, self._decode = rows, decode

    def map[R](self, work: Callable[[Iterator[Any]], R]) -> list[R]:
        return [_result(row[0]) for row in self._outcomes(work).collect()]

    def gather[R](self, choose: Callable[[Iterator[Any]], Any], work: Callable[..., R]) -> R:
        def finish(batches: Iterable[Any]) -> Iterator[Any]:
            parts = [part for batch in batches for part in batch.column(0).to_pylist()]
            # They arrive in any order.
            yield _outcome(lambda: work(sorted(chain(*map(_result, parts)), key=repr)))

        chosen = self._outcomes(lambda examples: list(choose(examples)))
        return _result(chosen.repartition(1).mapInArrow(finish, _OUTCOME).collect()[0][0])

    def _outcomes(self, work: Callable[[Iterator[Any]], Any]) -> DataFrame:
        decode = self._decode

        def run(batches: Iterable[Any]) -> Iterator[Any]:
            filled = filter(len, batches)
            if (first := next(filled, None)) is not None:
                lists = (batch.to_pydict().values() for batch in chain([first], filled))
                yield _outcome(lambda: work(chain.from_iterable(starmap(decode, lists))))

        return self._rows.mapInArrow(run, _OUTCOME)


def _outcome(work: Callable[[], Any]) -> Any:
    """Pack a result as a row. An error for bad data is one too, as retrying would not help."""
    try:
        result = work()
    except PerceptextError as error:
        result = error
    return pa.record_batch({"outcome": [pickle.dumps(result)]})


def _result(outcome: bytes) -> Any:
    result = pickle.loads(outcome)
    if isinstance(result, PerceptextError):
        raise result
    return result
