import csv
import gzip
import io
import json
import subprocess
import sys

import openpyxl
import pytest

from perceptext import DataError
from perceptext.formats import delimited
from perceptext.formats.labelled import LabelledFiles, read_labelled
from perceptext.formats.table import Hints

CLEAN = [
    ("Hello, are you there, Zoë?", "ham"),
    ("Win £100 now; it’s free, just reply to this message", "spam"),
    ('"Never mind, she said', "ham"),
    ("Claim the prize that you have won", "spam"),
    ('see you at the café at 6"', "ham"),
    ('"All of it in quotes"', "ham"),
    ("=cheap loans for everyone", "spam"),
    ("ok then", "ham"),
]
ROWS = [[label, text] for text, label in CLEAN]
HEADED = [["label", "text"], *ROWS]
MARKED = [[f"__label__{label}", text] for label, text in ROWS]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def spilled(label, text):
    return [label, *text.split(","), "", "", ""][:5]


def records():
    return [{"id": at, "text": text, "label": label} for at, (text, label) in enumerate(CLEAN)]


SHAPES = {
    "clean": table(HEADED),
    "no header": table(ROWS),
    "no header, text first": table(CLEAN),
    "bare quote marks in TSV": "".join(f"{label}\t{text}\n" for label, text in ROWS),
    "v1,v2,,, in Windows-1252": table(
        [["v1", "v2", "", "", ""], *(spilled(*row) for row in ROWS)], lineterminator="\r\n"
    ).encode("cp1252"),
    "unquoted commas": table([["label", "text"], *([a, *b.split(",")] for a, b in ROWS)]),
    "semicolons and a BOM": table(HEADED, delimiter=";").encode("utf-8-sig"),
    "semicolons and no header": table(ROWS, delimiter=";"),
    "Excel's Unicode text": table(HEADED, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "pipes": table(HEADED, delimiter="|"),
    "a declared separator": "sep=;\n" + table(HEADED, delimiter=";"),
    "old Mac line ends": table(HEADED, lineterminator="\r"),
    "all in quotes": table(HEADED, quoting=csv.QUOTE_ALL),
    "a title": table([["Messages, March"], [], ["Exported by", "Ann"], *HEADED]),
    "a title over unknown names": table([["Report", ""], ["Art", "Anliegen"], *ROWS]),
    "empty rows": table([[], *HEADED[:3], ["", ""], [" "], *HEADED[3:], ["", ""], []]),
    "other names": table([[" Category", "Customer message "], *ROWS]),
    "more columns": table(
        [["", "when", "kind", "said"], *([at, "2 Jan 2024", *row] for at, row in enumerate(ROWS))]
    ),
    "R's row numbers": table([["label", "text"], *([at, *row] for at, row in enumerate(ROWS))]),
    "pandas' numbers for names": table([[0, 1], *ROWS]),
    "joined files": table([*HEADED[:4], HEADED[0], *HEADED[4:]]),
    "labels in other cases": table([HEADED[0], [" HAM", ROWS[0][1]], ["Spam ", ROWS[1][1]]])
    + table(ROWS[2:]),
    "guarded formulas": table(HEADED).replace(",=", ",'="),
    "compressed": gzip.compress(table(HEADED).encode()),
    "JSON Lines": "".join(json.dumps(record) + "\n" for record in records()),
    "a JSON array": json.dumps(records(), indent=2),
    "JSON under a key": json.dumps({"description": "Texts", "n": [1], "data": records()}, indent=1),
    "JSON pairs": json.dumps(CLEAN),
    "JSON pairs, one a line": "".join(json.dumps(row) + "\n" for row in ROWS),
    "JSON lists with a header": json.dumps(HEADED, indent=1),
    "JSON columns": json.dumps({"label": [a for a, _ in ROWS], "text": [b for _, b in ROWS]}),
    "pandas' JSON": json.dumps(
        {key: {row["id"]: row[key] for row in records()} for key in ("text", "label")}
    ),
    "pandas' JSON by index": json.dumps({row["id"]: row for row in records()}),
    "pandas' split JSON": json.dumps({"columns": HEADED[0], "index": [*range(8)], "data": ROWS}),
    "fastText in CSV": table(MARKED),
    "fastText in CSV, label last": table(row[::-1] for row in MARKED),
    "fastText in CSV with a header": table([HEADED[0], *MARKED]),
    "fastText with semicolons": table(MARKED, delimiter=";", quoting=csv.QUOTE_ALL),
    "fastText in a spreadsheet's TSV": table(MARKED, delimiter="\t"),
    "fastText in a script's TSV": "".join(f"{label}\t{text}\n" for label, text in MARKED),
    "fastText in a sheet of one column": table([" ".join(row)] for row in MARKED),
    "fastText in a workbook": workbook(Data=MARKED),
    "fastText": "".join(f"__label__{label} {text}\n" for label, text in ROWS),
    "fastText, label last": "".join(f"{text}\t__label__{label}\n\n" for label, text in ROWS),
    "xlsx": workbook(Data=HEADED),
    "xlsx with notes": workbook(Notes=[["Read me"]], Data=[["Title"], [], *HEADED], Empty=[]),
}


def read(path, notes=None, **options):
    return list(read_labelled(path, notify=([] if notes is None else notes).append, **options))


def read_with(path, known=(), **hints):
    return list(LabelledFiles(Hints(**hints), lambda _: None, known).read([path]))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_examples_of_the_clean_file(saved, any_block_size, shape):
    assert read(saved(SHAPES[shape])) == CLEAN


def test_parquet_gives_the_examples_of_the_clean_file(tmp_path):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pyarrow.Table.from_pylist(records()), tmp_path / "data")
    assert read(tmp_path / "data") == CLEAN


def test_parquet_without_pyarrow_gives_the_install_command(saved):
    code = "import sys; sys.modules['pyarrow'] = None; import perceptext.__main__"
    path = saved(b"PAR1\x15\x04")
    done = subprocess.run([sys.executable, "-c", code, "review", path], capture_output=True)

    assert b"[arrow]" in done.stderr and b"Traceback" not in done.stderr


def test_a_folder_per_label_gives_the_examples_of_the_clean_file(saved, tmp_path):
    for number, (text, label) in enumerate(CLEAN):
        saved(text.encode("utf-16" if number else "utf-8"), f"{label}/inner/{number}.txt")
    saved(b"\0\1", "ham/.DS_Store")
    saved("About this folder", "README")
    notes = []
    assert read(tmp_path, notes) == sorted(CLEAN, key=lambda pair: pair[1])
    assert "skipped 1 row with no label (file README)" in notes[0]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_cell_may_be_long_and_hold_anything(saved, separator):
    text = 'a, "b";\tc\r\n\n' * 50_000
    path = saved(table([*HEADED, ["ham", text], ["spam", "last"]], delimiter=separator))
    assert read(path) == [*CLEAN, (text, "ham"), ("last", "spam")]


def test_old_mac_line_ends_may_have_line_feeds_inside_cells(saved):
    path = saved(table([*HEADED, ["ham", "a\nb"]], lineterminator="\r", quoting=csv.QUOTE_ALL))
    assert read(path) == [*CLEAN, ("a\nb", "ham")]


def test_a_script_without_spaces_is_told_from_its_labels(saved):
    pairs = [("今天天气很好我们去公园吧", "闲聊"), ("恭喜您中奖了请点击领取", "广告")] * 2
    pairs = [(text + "啊" * at, label) for at, (text, label) in enumerate(pairs)]
    assert read(saved(table(pairs))) == pairs


def test_the_choice_of_columns_and_every_liberty_taken_is_reported(saved):
    notes = []
    read(saved("Title\nlabel,text\nham,a,b\nham,c\nHam,d\n,e\nspam,\nspam, \n"), notes)
    told = "\n".join(notes)
    assert "starts at line 2" in told
    assert "texts from column 'text', labels from column 'label'" in told
    assert "line 3: the text runs on" in told
    assert "Merged the label 'Ham' into 'ham'" in told
    assert "skipped 1 row with no label (line 6)" in told
    assert "skipped 2 rows with no text (lines 7, 8)" in told


def test_a_skipped_row_gives_a_warning_when_no_one_is_notified(saved):
    with pytest.warns(UserWarning, match="no label"):
        assert list(read_labelled(saved("label,text\nham,a\n,b\n"))) == [("a", "ham")]


def test_a_skipped_row_of_a_workbook_has_its_own_number(saved):
    notes = []
    read(saved(workbook(Data=[[], [], *HEADED[:2], [None, "lost"]])), notes)
    assert "(row 5)" in notes[-1]


def test_a_label_that_is_merged_down_several_rows_counts_in_each(tmp_path):
    book = openpyxl.Workbook()
    for row in [["label", "text"], ["a", "one"], [None, "two"], ["b", "three"]]:
        book.active.append([None, *row])
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "data.xlsx")
    assert read(tmp_path / "data.xlsx") == [("one", "a"), ("two", "a"), ("three", "b")]


TWO_WAYS = "topic,sentiment,question,comment\na,b,c c,d d\ne,f,g g,h h\n"


def test_real_ambiguity_lists_the_candidates_and_options_settle_it(saved):
    path = saved(TWO_WAYS)
    with pytest.raises(DataError, match=r"--text-column: 'question' .*, 'comment'"):
        read(path)
    with pytest.raises(DataError, match=r"--label-column: 'topic' .*, 'sentiment'"):
        read(path, text_column="4")
    assert read(path, text_column=" Comment", label_column="1") == [("d d", "a"), ("h h", "e")]


def test_the_labels_of_a_model_settle_which_column_is_meant(saved):
    pairs = read_with(saved(TWO_WAYS), ["b", "f"], text_columns=["question", "comment"])
    assert pairs == [("c c\nd d", "b"), ("g g\nh h", "f")]


def test_whether_there_is_a_header_can_be_said(saved):
    path = saved("greeting,hello there\nthanks,many thanks to you\n")
    assert len(read_with(path, header=False)) == 2
    assert len(read_with(path, header=True)) == 1


def test_a_first_row_with_a_label_of_its_own_is_not_a_header(saved):
    pairs = [("hello there", "greeting"), ("see you", "farewell"), ("bye now", "farewell")]
    assert read(saved(table(pairs))) == pairs


def test_two_likely_sheets_are_listed_and_one_can_be_named(saved):
    path = saved(workbook(Train=HEADED, Test=HEADED[:2]))
    with pytest.raises(DataError, match="--sheet: 'Train', 'Test'"):
        read(path)
    assert read_with(path, sheet="test") == CLEAN[:1]


def test_spellings_become_the_labels_of_a_model(saved):
    path = saved("label,text\n1,a\n-1,b\n1.0,c\nTRUE,d\nnew,e\nA,f\na,g\n")
    labels = [label for _, label in read_with(path, [1, -1, True, "A", "a"])]
    assert list(map(repr, labels)) == ["1", "-1", "1", "True", "'new'", "'A'", "'a'"]


def test_numbers_as_labels_are_spelled_alike_in_every_format(saved):
    expected = [("a b", "1"), ("c d", "0")]
    assert read(saved(workbook(Data=[["text", "label"], ["a b", 1], ["c d", 0]]))) == expected
    assert read(saved('{"text": "a b", "label": 1.0}\n{"text": "c d", "label": [0]}')) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__label__a x\ny __label__a __label__b\n", r'line 2 has several labels: \["a", "b"\]'),
        ('{"text": "x", "label": "a"}\n{"text": "y", "label": [1, 2]}', "line 2 has several"),
        ('{"text": "x", "label": "a"}\n\n{"text": "y" "label": "b"}\n', "line 3: this is not a JS"),
        ('{"text": "x", "label": "a"}\n{"text": "y",', "line 2: this is not a JSON"),
        ('{"text": ' + "[" * 100_000, "too deep"),
        ('label,text\na,"x\ny"\nb,"open\na,"z"\n', "line 4: a cell opens with a quote mark"),
        ('label,text\na,x\nb,"cut sho', "line 3: a cell opens with a quote mark"),
        ("text,label\nx,a\nsome, words,b\n", "line 3: this row has more than the table's 2"),
        ("label,text\na," + "," * 20_000, "limit of 16,384 columns"),
        ("label,text\n" + "".join(f"{n},x\n" for n in range(5000)), "limit of 4,096 different"),
        ("label,text\n", "no row with both"),
        ("just\nlines\n", "only one column"),
        ("", "is empty"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_place(saved, text, message):
    with pytest.raises(DataError, match=message):
        read(saved(text))


def test_a_quote_mark_that_never_closes_is_refused_at_the_limit(saved, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_CHARACTERS", 1000)
    with pytest.raises(DataError, match="line 2: a row passes the limit"):
        read(saved('label,text\na,"' + "words\n" * 1000))


def test_a_quoted_fasttext_cell_may_span_lines(saved):
    path = saved('__label__a\t"Hello,\nI paid.\nThanks"\n__label__b\t"Hi,\nlate.\nBye"\n')
    assert read(path) == [("Hello,\nI paid.\nThanks", "a"), ("Hi,\nlate.\nBye", "b")]


@pytest.mark.parametrize(
    "document",
    [
        {
            "intents": [
                {"tag": "a", "patterns": ["b c", "d"], "responses": ["Yes"]},
                {"tag": "e", "patterns": ["f"], "responses": []},
            ]
        },
        {"a": ["b c", "d"], "e": ["f"]},
        {"text": ["b c", "d", "f"], "label": ["a", "a", "e"], "tags": [["x"], ["y", "z"], []]},
    ],
)
def test_json_may_list_the_texts_of_each_label(saved, document):
    assert read(saved(json.dumps(document))) == [("b c", "a"), ("d", "a"), ("f", "e")]


def test_labels_in_json_may_sound_like_columns(saved):
    path = saved(json.dumps({"spam": ["win now"], "ham": ["see you"]}))
    assert read(path) == [("win now", "spam"), ("see you", "ham")]


def test_several_lists_in_json_are_named_and_one_can_be_chosen(saved):
    path = saved(json.dumps({"train": CLEAN, "test": CLEAN[:2]}, indent=1))
    with pytest.raises(DataError, match=r"--sheet: 'train' \(8 rows\), 'test' \(2 rows\)"):
        read(path)
    assert read_with(path, sheet="train") == CLEAN


def test_one_json_row_is_not_mistaken_for_the_lists_in_it(saved):
    row = {"message": "a b", "label": "c", "files": [{"size": 1}, {"size": 2}]}
    assert read(saved(json.dumps(row))) == [("a b", "c")]


@pytest.mark.parametrize(
    "names", [("Subject", "Description"), ("Ticket title", "Body"), ("Betreff", "Anliegen")]
)
def test_a_subject_is_read_with_its_description(saved, names):
    rows = [["Refund", "I paid for it twice", "a"], ["Late again", "", "b"], ["", "It broke", "a"]]
    assert read(saved(table([[*names, "Category"], *rows]))) == [
        ("Refund\nI paid for it twice", "a"),
        ("Late again", "b"),
        ("It broke", "a"),
    ]


def test_a_subject_that_is_the_label_is_no_part_of_the_text(saved):
    assert read(saved(table([["subject", "text"], *ROWS]))) == CLEAN


@pytest.mark.parametrize("sign", ["N/A", "n/a ", "NULL", "nan", "-", "—", "?", "#N/A", "\\N"])
def test_a_sign_for_no_label_is_skipped_and_counted_unless_it_is_kept(saved, sign):
    path, notes = saved(table([*HEADED, [sign, "who knows"]])), []
    assert read(path, notes) == CLEAN
    assert f"skipped 1 row with {sign.strip()!r} for a label (line 10)" in notes[-1]
    kept = [*CLEAN, ("who knows", sign.strip())]
    assert read(path, keep_labels=[sign]) == read_with(path, [sign.strip()]) == kept


@pytest.mark.parametrize("labels", [["NA", "none", "None of these"], ["-", "+"]])
def test_labels_that_can_be_real_are_kept(saved, labels):
    pairs = [("some text", label) for label in labels]
    assert read(saved(table([["text", "label"], *pairs]))) == pairs


def test_a_minus_that_proves_to_be_real_is_never_dropped(saved):
    with pytest.raises(DataError, match="--keep-label -"):
        read(saved("label,text\n" + "-,a bad day\n" * 50_000 + "+,good\n"))


def test_a_folder_of_parquet_parts_is_one_table(tmp_path):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    whole = pyarrow.Table.from_pylist(records())
    parquet.write_to_dataset(whole, tmp_path / "by label", partition_cols=["label"])
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/_SUCCESS").touch()
    for number, part in enumerate([whole[:0], whole[:3], whole[3:]]):
        parquet.write_table(part, tmp_path / f"parts/part-{number}.snappy.parquet")
    assert read(tmp_path / "parts") == CLEAN
    assert read(tmp_path / "by label") == sorted(CLEAN, key=lambda pair: pair[1])


def test_a_folder_of_csv_parts_is_read_in_turn(saved, tmp_path):
    for number, rows in enumerate([[], HEADED[:1], HEADED[:4], [HEADED[0], *HEADED[4:]]]):
        saved(table(rows), f"part-{number}.csv")
    saved("", "_SUCCESS")
    assert read(tmp_path) == CLEAN


@pytest.mark.parametrize("separator", ",\t")
def test_a_fasttext_label_in_a_cell_of_its_own_may_have_spaces(saved, separator):
    pairs = [(text, f"{label} or so") for text, label in CLEAN]
    rows = [[f"__label__{label}", text] for text, label in pairs]
    assert read(saved(table(rows, delimiter=separator))) == pairs


def test_a_comma_in_every_fasttext_line_separates_nothing(saved):
    pairs = [(f"{word}, thanks", "a") for word in ("yes", "no", "well then", "hi")]
    assert read(saved("".join(f"__label__{label} {text}\n" for text, label in pairs))) == pairs


@pytest.mark.parametrize("header", ["abstract,sentence", "Title,Comment", "Job title,Comment"])
def test_a_column_that_only_sounds_like_text_is_left_out(saved, header):
    assert read(saved(f"{header},label\nMrs,I paid,a\nDr.,Late,b\n")) == [
        ("I paid", "a"),
        ("Late", "b"),
    ]


def test_the_names_of_partitions_stay_as_they_are(tmp_path):
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    columns = {"text": ["a b", "c d"], "label": ["007", "7"]}
    pandas.DataFrame(columns).to_parquet(tmp_path / "pandas", partition_cols=["label"])
    polars.DataFrame(columns).write_parquet(tmp_path / "polars", partition_by="label")
    (tmp_path / "polars/README.md").write_text("About")
    for name in ("pandas", "polars"):
        assert sorted(read(tmp_path / name)) == [("a b", "007"), ("c d", "7")]
