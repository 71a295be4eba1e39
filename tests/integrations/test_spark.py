"""These run on a real cluster of two executor processes, on loopback."""

import pickle
import random
import shutil
import sys
import threading

import pytest

from perceptext import Classifier, DataError, PerceptextError, Tagger

sql = pytest.importorskip("pyspark.sql", reason="needs the 'spark' extra")
psutil = pytest.importorskip("psutil")
if not shutil.which("java"):
    pytest.skip("Spark needs Java", allow_module_level=True)
spark = pytest.importorskip("perceptext.integrations.spark")

TOPICS = {1: "invoice refund card price", 2: "password locked reset code", 3: "parcel late box van"}
WORDS = {"DET": "the a", "ADJ": "big red old", "NOUN": "dog cat walk", "VERB": "runs sings walk"}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_WORKER_DIR", str(tmp_path_factory.mktemp("spark")))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = sql.SparkSession.builder.master("local-cluster[2,1,2048]")
        options = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "2"}
        with builder.config(map=options).getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def tickets():
    chooser = random.Random(0)
    labels = sorted(list(TOPICS) * 200)
    return [(" ".join(chooser.choices(TOPICS[n].split(), k=6)), n) for n in labels]


def test_labelling_and_tagging_agree_with_local_calls(session):
    texts = ["WIN a free prize! Call 0800 now.", None, "Zoë isn’t here"]
    df = session.createDataFrame(list(enumerate(texts)), "id int, `the.text` string").repartition(5)
    model, tagger = Classifier.sms_spam(), Tagger.english()

    both = spark.tag(spark.classify(df, model, "the.text"), tagger, "the.text")
    first, null, last = sorted(both.collect())

    assert [(first.prediction, first.probability)] == model.top(texts[0], 1)
    assert tuple(null) == (1, None, None, None, None)
    assert [token[:4] for token in last.tokens] == tagger.tag_text(texts[2])[0]


def test_sorted_and_empty_partitions_and_a_killed_executor_do_no_harm(session, tickets):
    df = session.createDataFrame(tickets, "text string, label int")
    awkward = df.repartition(7, "label")
    driver = psutil.Process(session.sparkContext._gateway.proc.pid)
    children = driver.children(True)
    victim = next(
        child
        for child in psutil.process_iter(["cmdline"])  # It allows for workers that have just ended.
        if child in children and "ExecutorBackend" in " ".join(child.info["cmdline"] or [])
    )

    def kill_soon(share):
        if 0.1 < share < 0.3:  # After the first epoch.
            threading.Timer(0.1, victim.kill).start()

    options = {"partitions": 4, "epochs": 3}
    calm = spark.train_classifier(df, "text", "label", **options)
    stormy = spark.train_classifier(awkward, "text", "label", progress=kill_soon, **options)

    assert not victim.is_running()
    assert pickle.dumps(stormy) == pickle.dumps(calm)
    assert calm.classify_many(["refund", "password", "parcel"]) == [1, 2, 3]
    assert calm.held_out.accuracy == 1 and calm.held_out.mistakes == []


def test_a_tagger_trains_on_arrays_of_words_and_tags(session):
    chooser = random.Random(0)
    rows = [([chooser.choice(w.split()) for w in WORDS.values()], list(WORDS)) for _ in range(1200)]
    df = session.createDataFrame([*rows, ([], [])], "words array<string>, tags array<string>")

    tagger = spark.train_tagger(df.repartition(2), "words", "tags", epochs=2)

    assert [tag for _, tag in tagger.tag(["a", "old", "walk", "walk"])] == list(WORDS)


def test_bad_data_on_an_executor_is_our_own_error(session):
    df = session.createDataFrame([("a", "x"), (None, "y")], "text string, label string")

    with pytest.raises(DataError, match="text is missing"):
        spark.train_classifier(df, "text", "label", partitions=1)
    with pytest.raises(DataError, match="no examples"):
        spark.train_classifier(df.limit(0), "text", "label")


@pytest.mark.parametrize(
    ("column", "message"), [("txt", "Name one of"), ("n", "Cast it"), ("prediction", "already has")]
)
def test_the_wrong_column_is_refused_at_once(session, column, message):
    df = session.createDataFrame([], "n int, prediction string")

    with pytest.raises(PerceptextError, match=message):
        spark.classify(df, Classifier.sms_spam(), column)


def test_several_labels_with_weights_train_and_come_as_arrays(session, tagged_tickets):
    texts, lists = tagged_tickets(600)
    rows = [(text, labels, 1.0) for text, labels in zip(texts, lists, strict=True)]
    df = session.createDataFrame(
        [*rows, ("x", ["junk"], 0.0)], "t string, y array<string>, w double"
    )

    model = spark.train_classifier(df, "t", "y", weight_column="w", partitions=2)
    answers = spark.classify(df, model, "t").collect()

    assert model.labels == ("billing", "delivery", "login")
    assert model.evaluate(*tagged_tickets(200, seed=1)).micro_f1 > 0.95
    assert [row.prediction for row in answers] == model.classify_many(row.t for row in answers)
