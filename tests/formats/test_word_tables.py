import csv
import io
import json
from types import SimpleNamespace

import openpyxl
import pandas
import pyarrow.parquet
import pytest

from perceptext import DataError
from perceptext.formats.tagged import read_tagged

TEXT = [
    '"/O Ann/B-PER Lee/I-PER ,/O NA/O word/O ./O "/O',
    "null/O left/O Oslo/B-LOC !/O",
    "Zoë/B-PER paid/O 1,000/O ./O",
]
PAIRS = [[token.split("/") for token in line.split()] for line in TEXT]
ROWS = [(n, at, *pair) for n, pairs in enumerate(PAIRS, 1) for at, pair in enumerate(pairs)]
LISTS = [{"tokens": [w for w, _ in pairs], "ner_tags": [t for _, t in pairs]} for pairs in PAIRS]
NAMES = ["O", "B-PER", "I-PER", "B-LOC"]
NUMBERED = [{**row, "ner_tags": list(map(NAMES.index, row["ner_tags"]))} for row in LISTS]
TABLES = {
    "kaggle": [("Sentence #", "Word", "POS", "Tag")]
    + [(f"Sentence: {n}" * (not at), w, "X" + w[0], t) for n, at, w, t in ROWS],
    "numbered": [("sentence_id", "words", "labels")] + [(n, w, t) for n, _, w, t in ROWS],
    "by document": [("doc_id", "sent_id", "token", "ner")] + [(n, 1, w, t) for n, _, w, t in ROWS],
    "no header": [(n, w, t) for n, _, w, t in ROWS],
    "other names": [("Frase", "Parola", "Etichetta")] + [(n, w, t) for n, _, w, t in ROWS],
    "tag first": [("Tag", "Word")] + [(t, w) for _, _, w, t in ROWS],
    "full stops": [("Word", "Tag")] + [(w, t) for _, _, w, t in ROWS],
    "bare": [(w, t) for _, _, w, t in ROWS],
    "title": [("Entities, March",), (), ("Word", "Tag")] + [(w, t) for _, _, w, t in ROWS],
    "blank for O": [("Word", "Tag")] + [(w, t * (t != "O")) for _, _, w, t in ROWS],
}


def as_csv(rows, separator=",", end="\r\n"):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def as_parquet(rows, metadata=None):
    pyarrow.parquet.write_table(
        pyarrow.Table.from_pylist(rows).replace_schema_metadata(metadata), file := io.BytesIO()
    )
    return file.getvalue()


@pytest.mark.parametrize("shape", TABLES)
@pytest.mark.parametrize(
    ("mark", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")]
)
def test_a_table_has_a_word_a_row(export, any_block_size, shape, mark, encoding):
    assert export(as_csv(TABLES[shape], mark).encode(encoding))[0] == TEXT


@pytest.mark.parametrize("shape", TABLES)
def test_a_workbook_has_a_word_a_row(export, shape):
    book = openpyxl.Workbook()
    for row in TABLES[shape]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert export(file.getvalue())[0] == TEXT


@pytest.mark.parametrize("write", [as_lines, as_parquet, lambda rows: json.dumps(rows, indent=1)])
def test_objects_have_a_word_each(export, write):
    assert export(write([{"sentence": n, "word": w, "tag": t} for n, _, w, t in ROWS]))[0] == TEXT


@pytest.mark.parametrize("mark", ",\t")
def test_a_script_may_leave_commas_and_quote_marks_bare(export, any_block_size, mark):
    rows = [row for row in TABLES["kaggle"] if row[1] != "1,000"]
    rows = [(number, word, word if word in ',"' else pos, tag) for number, word, pos, tag in rows]
    text = "Title\n" + "".join(mark.join(row) + "\n" for row in rows)
    assert export(text)[0] == [line.replace(" 1,000/O", "") for line in TEXT]


@pytest.mark.parametrize("end", ["\n", "\r\r\n", "\n\n"])
@pytest.mark.parametrize("blank", [(), ("", "")])
def test_blank_rows_end_sentences_where_there_are_any(export, end, blank):
    rows = [("Word", "Tag"), ("a", "X"), (".", "Y"), ("b", "X"), blank, ("c", "X"), ("d", "Y")]
    assert export(as_csv(rows, end=end))[0] == ["a/X ./Y b/X", "c/X d/Y"]


def test_a_stray_blank_row_does_not_join_the_other_sentences(export):
    assert export("word,tag\nHi,X\n\n" + "a,X\n.,Y\n" * 9)[0] == ["Hi/X"] + ["a/X ./Y"] * 9


def test_a_full_stop_inside_a_span_ends_no_sentence(export):
    assert export("St B-LOC\n. I-LOC\nIves I-LOC\n. O\nGo O\n")[0] == [
        "St/B-LOC ./I-LOC Ives/I-LOC ./O",
        "Go/O",
    ]


def test_gaps_in_a_table_are_reported(export):
    found, notes = export("sent,word,tag\n1,a,X\n1,,X\n1,b,\n2,c,Y\n2,d,Y\nsent,word,tag\n3,e,X\n")
    assert found == ["a/X b/<not given>", "c/Y d/Y", "e/X"]
    assert "no word (once, at line 3)" in notes
    assert "empty tag as not given (once, at line 4)" in notes


def test_a_tables_other_columns_are_input_only_if_asked_for(export):
    text = as_csv(TABLES["kaggle"])
    assert export(text, extra_columns=["pos"])[0][1].startswith("null/Xn/O left/Xl/O")
    assert export(text, model=SimpleNamespace(tags=NAMES, columns=1))[0][1][:9] == "null/Xn/O"
    assert export(text, tag_column="POS")[0][1].startswith("null/Xn left/Xl")
    assert export("He PRP B-NP\n", extra_columns=[])[0] == ["He/B-NP"]
    with pytest.raises(DataError, match="has the tags"):
        export(text, extra_columns=["tag"])


def test_constant_columns_are_not_input_unless_the_model_learned_them(export):
    text = "-DOCSTART- -X- O\nAnn -X- _ B-PER\nleft -X- _ O\n\n"
    assert export(text)[0] == ["Ann/B-PER left/O"]
    older = SimpleNamespace(tags=NAMES, columns=2)
    assert export(text, model=older)[0] == ["Ann/-X-/_/B-PER left/-X-/_/O"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "#\tsource\t\n1\tUni\tB-ORG\tO\n2\tKiel\tI-ORG\tB-LOC\n3\tUlm\tB-LOC\tO\n\n",
            "Uni/B-ORG Kiel/I-ORG Ulm/B-LOC",
        ),
        ("Ann B-PER O\nran O O\noff O O\n\n", "Ann/B-PER ran/O off/O"),
        ("Ann B-NP B-PER\nran B-VP O\nit B-NP O\n\n", "Ann/B-NP/B-PER ran/B-VP/O it/B-NP/O"),
        ("1 Ann B-PER - sam\n2 ran O - -\n3 off O - -\n\n", "Ann/B-PER ran/O off/O"),
        ("DET The\nNOUN dog\nVERB ran\nPUNCT .\n", "The/DET dog/NOUN ran/VERB ./PUNCT"),
        ("THE det\nDOG noun\nA det\n", "THE/det DOG/noun A/det"),
        ("dog N|sg\ncats N|pl\n", "dog/N|sg cats/N|pl"),
    ],
)
def test_the_columns_of_words_and_tags_are_found(export, text, expected):
    assert export(text)[0] == [expected]


def test_the_tags_may_come_first_in_any_letter_case(export):
    text = "".join(f"noun w{n}x\nverb v{n}x\n\n" for n in range(20))
    assert export(text)[0][0] == "w0x/noun v0x/verb"
    assert export("n dog\n", model=SimpleNamespace(tags=["n"], columns=0))[0] == ["dog/n"]


SPELLINGS = {
    "lines": as_lines(LISTS),
    "with more": as_lines(
        {"id": "7", "text": " ".join(r["tokens"]), **r, "pos_tags": [1] * len(r["tokens"])}
        for r in LISTS
    ),
    "other keys": as_lines({"a": row["tokens"], "b": row["ner_tags"]} for row in LISTS),
    "array": json.dumps(LISTS, indent=2),
    "under a key": json.dumps({"version": 1, "data": LISTS}),
    "by column": json.dumps(pandas.DataFrame(LISTS).to_dict("list")),
    "pandas": pandas.DataFrame(LISTS).to_json(),
    "parquet": as_parquet(LISTS),
    "csv": pandas.DataFrame(LISTS).to_csv(),
    "numpy in csv": pandas.read_parquet(io.BytesIO(as_parquet(LISTS))).to_csv(),
    "spaced": as_csv([("text", "labels"), *[map(" ".join, row.values()) for row in LISTS]]),
    "pairs": json.dumps(PAIRS),
    "lines of pairs": as_lines(PAIRS),
    "pairs under a key": as_lines({"id": 1, "sentence": pairs} for pairs in PAIRS),
    "two lists": as_lines(list(row.values()) for row in LISTS),
}


@pytest.mark.parametrize("shape", SPELLINGS)
def test_a_row_may_hold_a_sentence(export, any_block_size, shape):
    assert export(SPELLINGS[shape])[0] == TEXT


@pytest.mark.parametrize("feature", [{"feature": {"names": NAMES}}, [{"names": NAMES}]])
def test_numbered_tags_take_the_names_in_the_file(export, feature):
    features = {"tokens": {"feature": {"dtype": "string"}}, "ner_tags": feature}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    assert export(as_parquet(NUMBERED, metadata))[0] == TEXT


@pytest.mark.parametrize("write", [as_lines, as_parquet])
def test_numbered_tags_need_names(export, write):
    with pytest.raises(DataError, match=r"'ner_tags' are numbers with no names.*--tag-names"):
        export(write(NUMBERED))
    assert export(write(NUMBERED), tag_names=NAMES)[0] == TEXT
    with pytest.raises(DataError, match="2: the tag '3' is not a number from 0 to 2"):
        export(write(NUMBERED), tag_names=NAMES[:3])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_lines([*LISTS, {"tokens": ["a"], "ner_tags": ["O", "O"]}]), "line 4: 'tokens' has 1"),
        (as_lines([*PAIRS, [["a", "O"], "b"]]), "row 4: this is not a list of pairs"),
        ("word,tag\na,O\n1,000,O\n", "line 3: this row has more than"),
        ("text,label\nSee you at six,ham\nWin a prize,spam\n", "train classifier"),
        ("ham\tSee you at six\nspam\tWin a prize\nham\tOn my way\n", "train classifier"),
        (as_lines([{"text": "See you at six", "label": ["ham"]}] * 3), "train classifier"),
        ("__label__ham See you\n__label__spam Win it\n", "train classifier"),
        ("sentence_id\twords\n0\ta\n0\tb\n1\tc\n", "no column seems to hold the tags"),
        ("1 a\n2 b\n3 c\n\n1 d\n2 e\n", "no column seems to hold the words"),
        ("name,kind\n" + "".join(f"n{n}x,k{n % 2}\n" for n in range(200)), "marks no sentences"),
        ("".join(f"a{n}x b{n}x\n\n" for n in range(200)), "no column seems to hold the tags"),
        (as_lines({"tokens": r["tokens"], "text": " ".join(r["tokens"])} for r in LISTS), "."),
    ],
)
def test_what_is_no_tagged_words_is_refused_in_a_line(export, text, message):
    with pytest.raises(DataError, match=message) as refusal:
        export(text)
    assert "\n" not in str(refusal.value)


def test_the_parts_of_a_data_set_keep_the_names_of_their_tags(saved):
    features = {"ner_tags": {"feature": {"names": NAMES}}}
    data = as_parquet(NUMBERED, {"huggingface": json.dumps({"info": {"features": features}})})
    saved(data, "train/part-0.parquet")
    folder = saved(data, "train/part-1.parquet").parent
    assert [list(map(list, rows)) for rows in read_tagged(folder)] == PAIRS * 2
