"""Spark on two local executors: the accuracy of mixed training, and labelling beside the peers."""

import os
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import ROOT, Bench
from benchmarks.harness.corpora import enlarged, load, messages, prose, stored, tagged
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.worker import timed
from benchmarks.systems import OURS
from benchmarks.systems.contest import Contest

PARTITIONS = (2, 8, 32)
USUAL = 10_000_000  # Characters of prose.
FASTTEXT, NLTK = "fastText, tuned", "NLTK tokenizers and tagger"


def run(bench: Bench) -> Iterator[Table | Target]:
    for part in (mixed_training, labelling):
        with bench.skipping():
            yield from part(bench)


def mixed_training(bench: Bench) -> Iterator[Table | Target]:
    rows = []
    for name, corpus in (("ud-en-ewt", tagged), ("banking77", messages)):
        train, test = corpus(bench, name, "train"), corpus(bench, name, "test")
        measures = {count: partial(trained, train, test, count) for count in (0, *PARTITIONS)}
        results = bench.compare(measures, repeats=1, threads=dict.fromkeys(PARTITIONS, 2))
        for count, result in results.items():
            rows.append([name, str(count or "no Spark"), *result.pick("score seconds model_mb")])
            if count:
                loss = 100 * (results[0]["score"] - result["score"])
                yield Target(f"{name}, {count} partitions: points lost", loss, at_most=0.5)
    columns = {
        "Corpus": "",
        "Partitions": "",
        "Accuracy": ".2%",
        "Seconds": ".1f",
        "Model MB": ".1f",
    }
    yield Table("Training on Spark", columns, rows)


def labelling(bench: Bench) -> Iterator[Table | Target]:
    models = Contest(bench, "classifiers", [OURS, FASTTEXT], messages(bench, "banking77", "train"))
    rows = []
    for job, peer, copies in (("classify", FASTTEXT, 10), ("tag", NLTK, 1)):
        usual = load(prose(bench, USUAL, "sentences"))
        corpus = stored(bench, f"prose-{USUAL}-times-{copies}", partial(enlarged, usual, copies))
        measures = {
            n: partial(labelled, job, n, models.models.get(n), corpus) for n in (OURS, peer)
        }
        results = bench.compare(measures, repeats=1, threads=dict.fromkeys(measures, 2))
        ours, theirs = results[OURS]["seconds"], results[peer]["seconds"]
        rows.append([job, copies * USUAL / 1e6, ours, peer, theirs, theirs / ours])
        yield Target(f"{job} on Spark, times {peer}", theirs / ours, 5)
    yield Table(
        "Labelling on Spark",
        {
            "Job": "",
            "MB": ".0f",
            "Ours, s": ".2f",
            "Peer": "",
            "Peer, s": ".2f",
            "Times as fast": ".1f",
        },
        rows,
        "The peer runs in batches through `mapInArrow` too, and loads its model once a worker. "
        "Before the timed job, the rows pass through unchanged, and a model labels one word.",
    )


def session() -> Any:
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    os.environ.update(PYTHONPATH=str(ROOT), SPARK_WORKER_DIR=tempfile.gettempdir())
    builder = SparkSession.builder.master("local-cluster[2,1,2048]")
    return builder.config("spark.ui.enabled", "false").getOrCreate()


def trained(train: Path, test: Path, partitions: int) -> dict[str, float]:
    import pickle

    from perceptext import Classifier, Tagger

    (inputs, labels), held = load(train), load(test)
    texts = isinstance(inputs[0], str)
    if partitions:
        import pyspark  # noqa: F401 (so that its absence is a skip)

        from perceptext.integrations import spark

        rows = sorted(zip(inputs, labels, strict=True), key=lambda row: row[1])
        df = session().createDataFrame(rows, ["x", "y"]).repartitionByRange(partitions, "y")
        call = spark.train_classifier if texts else spark.train_tagger
        model, seconds = timed(partial(call, df, "x", "y", partitions=partitions))
    elif texts:
        model, seconds = timed(Classifier.train, inputs, labels)
    else:
        model, seconds = timed(Tagger.train, list(map(list, map(zip, inputs, labels))))
    score = model.evaluate(*held) if texts else model.evaluate(map(zip, *held))
    return {"score": score.accuracy, "seconds": seconds, "model_mb": len(pickle.dumps(model)) / 1e6}


def labelled(job: str, name: str, model: Path | None, corpus: Path) -> dict[str, float]:
    import pyarrow as pa

    spark = session()
    apply = our_job(job, model) if name == OURS else peer_job(job, name, model)
    first, df = (
        spark.createDataFrame(pa.table({"text": texts})).repartition(2).persist()
        for texts in (["Hello"] * 20, load(corpus)[0])
    )
    df.count()

    def finish(rows: Any) -> None:
        apply(rows).write.format("noop").mode("overwrite").save()

    df.mapInArrow(lambda batches: batches, df.schema).count()  # The JVM compiles its side.
    finish(first)
    return {"seconds": timed(finish, df)[1]}


def our_job(job: str, model: Path | None) -> Any:
    from perceptext import Classifier, Tagger
    from perceptext.integrations import spark

    loaded = Tagger.english("penn") if job == "tag" else Classifier.load(model)
    return partial(getattr(spark, job), model=loaded, column="text")


def peer_job(job: str, name: str, model: Path | None) -> Any:
    answer = "array<array<struct<text:string,tag:string>>>" if job == "tag" else "string"
    work = partial(peer_batches, job, name, model)
    return lambda df: df.mapInArrow(lambda batches: work(batches), f"text string, answer {answer}")


def peer_batches(job: str, name: str, model: Path | None, batches: Any) -> Iterator[Any]:
    import pyarrow as pa

    system = peer(job, name, model)
    tokens = pa.list_(pa.list_(pa.struct({"text": pa.string(), "tag": pa.string()})))
    for batch in batches:
        texts = batch.column(0).to_pylist()
        if job == "tag":
            answers = pa.array(list(map(system.one, texts)), tokens)
        else:
            answers = pa.array(system.labels(system.many(texts)))
        yield batch.append_column("answer", answers)


@cache
def peer(job: str, name: str, model: Path | None) -> Any:
    from benchmarks.systems import classifiers, taggers

    system = (taggers if job == "tag" else classifiers).SYSTEMS[name]()
    system.load(str(model))
    return system
