import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptext import Classifier, MultiLabelClassifier, PerceptextError, Tagger

pa = pytest.importorskip("pyarrow", reason="needs the 'arrow' extra")
arrow = pytest.importorskip("perceptext.integrations.arrow")

TEXTS = ["WIN a free prize! Call 0800 now.", None, "", "Zoë isn’t here 😀", "See you at 6"]


@pytest.fixture(scope="module")
def model():
    return Classifier.sms_spam()


@pytest.fixture(scope="module")
def tagger():
    return Tagger.english()


def labelled(model, texts):
    rows = [(None, None) if text is None else model.top(text, 1)[0] for text in texts]
    return [{"prediction": label, "probability": chance} for label, chance in rows]


def tagged(tagger, text):
    sentences = enumerate(tagger.tag_text(text))
    return [token._asdict() | {"sentence": number} for number, each in sentences for token in each]


@given(texts=st.lists(st.none() | st.text()), skipped=st.integers(0, 9))
def test_a_column_gets_the_answers_of_single_calls(model, tagger, texts, skipped):
    column = pa.array(["x"] * skipped + texts, pa.string()).slice(skipped)
    tokens = arrow.tag(column, tagger)
    tokens.validate(full=True)

    assert arrow.classify(column, model).to_pylist() == labelled(model, texts)
    assert tokens.to_pylist() == [None if text is None else tagged(tagger, text) for text in texts]


@pytest.mark.parametrize(
    "make",
    [
        lambda: pa.chunked_array([TEXTS[:2], [], TEXTS[2:]], pa.large_string()),
        lambda: pa.array(TEXTS, pa.string_view()),
        lambda: pa.array(TEXTS).dictionary_encode(),
        lambda: pytest.importorskip("pandas").Series(TEXTS),
        lambda: pytest.importorskip("pandas").Series(TEXTS, dtype=object),
        lambda: pytest.importorskip("pandas").Series(TEXTS, dtype="category"),
        lambda: pytest.importorskip("polars").Series(TEXTS),
        lambda: (pl := pytest.importorskip("polars")).Series(TEXTS, dtype=pl.Categorical),
    ],
)
def test_every_kind_of_string_column_will_do(model, make):
    assert arrow.classify(make(), model).to_pylist() == labelled(model, TEXTS)


def test_a_long_column_keeps_its_order_on_any_number_of_threads(model, tagger):
    column = pa.array(TEXTS * 8000)

    assert arrow.classify(column, model, 3).to_pylist() == labelled(model, TEXTS) * 8000
    assert arrow.tag(column, tagger, 3).equals(arrow.tag(column, tagger, 1))


def test_integer_labels_give_an_integer_column():
    model = Classifier.train(["yes please", "no thanks"], [1, 0])

    assert arrow.classify(pa.array(["yes"]), model)["prediction"].to_pylist() == [1]


@pytest.mark.parametrize("column", [pa.array([1]), pa.table({"text": ["a"]}), "text", 3, ["a", 1]])
def test_anything_else_is_refused(model, column):
    with pytest.raises(PerceptextError, match="one column of strings"):
        arrow.classify(column, model)


@pytest.mark.parametrize(("package", "extra"), [("pyarrow", "arrow"), ("pyspark", "spark")])
def test_a_missing_extra_names_the_install_command(package, extra):
    code = f"import sys; sys.modules['{package}'] = None; import perceptext.integrations.{extra}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    assert f'pip install ".[{extra}]"' in done.stderr


def test_several_labels_come_as_lists(tagged_tickets):
    texts, lists = tagged_tickets(200)
    model = MultiLabelClassifier.train(texts, [each or ["other"] for each in lists])
    labels, chances = model.best_many(texts)

    result = arrow.classify(pa.array(["", None, *texts]).slice(1), model)

    assert result.to_pydict() == {"prediction": [None, *labels], "probability": [None, *chances]}
    assert arrow.classify(pa.array([], pa.string()), model).schema == result.schema
