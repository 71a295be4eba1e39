import csv
import io
import json
import re

import pytest

from perceptext import DataError, Tagger
from perceptext.formats.tagged import read_tagged

TEXTS = [
    ("Ann Lee flew to Oslo. She didn't stay with you.", [(0, 7, "PER"), (16, 20, "LOC")]),
    ("Nothing here", []),
    ("Acme's Leeds-based staff", [(0, 4, "ORG"), (7, 12, "LOC")]),
]
EXPECTED = [
    "Ann/B-PER Lee/I-PER flew/O to/O Oslo/B-LOC ./O",
    "She/O did/O n't/O stay/O with/O you/O ./O",
    "Nothing/O here/O",
    "Acme/B-ORG 's/O Leeds/B-LOC -/O based/O staff/O",
]


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def objects(spans, start="start", end="end"):
    return [{start: a, end: b, "label": label} for a, b, label in spans]


def values(text, spans):
    return [{"start": a, "end": b, "text": text[a:b], "labels": [label]} for a, b, label in spans]


def annotation(text, spans, **more):
    result = [{"type": "labels", "value": value} for value in values(text, spans)]
    others = [{"type": "relation", "from_id": "a"}, {"value": {"choices": ["good"]}}]
    return {"result": result + others * bool(spans), "was_cancelled": False, **more}


def task(text, *annotations):
    guess = [annotation(text, [(0, 1, "GUESS")])]
    return {"id": 7, "annotations": annotations, "predictions": guess, "data": {"body": text}}


def minimal(text, spans, number=1):
    return {"text": text, "annotation_id": number} | ({"ner": values(text, spans)} if spans else {})


def in_csv(rows):
    csv.writer(text := io.StringIO()).writerows([("text", "label", "annotation_id"), *rows])
    return text.getvalue()


TOKENS = [{"id": 0, "start": 0, "end": 3, "text": "Ann", "tag": "NNP"}]
UNDONE = "Not done"
EXPORTS = {
    "doccano": lines({"id": 1, "text": t, "label": s, "Comments": []} for t, s in TEXTS),
    "older doccano": lines({"data": t, "labels": s} for t, s in TEXTS),
    "doccano with relations": lines(
        {"text": t, "entities": objects(s, "start_offset", "end_offset"), "relations": []}
        for t, s in TEXTS
    ),
    "Label Studio": json.dumps(
        [task(UNDONE), task(UNDONE, annotation(UNDONE, [], was_cancelled=True))]
        + [task(t, annotation(t, s)) for t, s in TEXTS]
    ),
    "JSON-MIN": json.dumps([minimal(UNDONE, [], None), *(minimal(*x) for x in TEXTS)], indent=2),
    "Label Studio CSV": in_csv(
        [(UNDONE, "", ""), *((t, json.dumps(values(t, s)) if s else "", 1) for t, s in TEXTS)]
    ),
    "Prodigy": lines(
        [{"text": UNDONE, "spans": [], "answer": answer} for answer in ("reject", "ignore")]
        + [{"text": UNDONE, "spans": objects([(0, 3, "X")]), "answer": "accept", "_view_id": "ner"}]
        + [
            {"text": t, "tokens": TOKENS, "answer": "accept"} | ({"spans": objects(s)} if s else {})
            for t, s in TEXTS
        ]
    ),
    "spaCy": json.dumps([[t, {"entities": s}] for t, s in TEXTS]),
    "spaCy in lines": lines([t, {"entities": s}] for t, s in TEXTS),
    "NER Annotator": json.dumps(
        {"classes": ["A PERSON"], "annotations": [None, *([t, {"entities": s}] for t, s in TEXTS)]}
    ),
    "Doc.to_json": lines(
        [{"text": UNDONE, "tokens": TOKENS}]
        + [{"text": t, "ents": objects(s), "tokens": TOKENS} for t, s in TEXTS]
    ),
}


@pytest.fixture
def one(export):
    return lambda text, spans, **options: export(lines([{"text": text, "label": spans}]), **options)


@pytest.mark.parametrize("tool", EXPORTS)
def test_every_tool_gives_the_same_sentences(export, any_block_size, tool):
    found, notes = export(EXPORTS[tool])
    assert found == EXPECTED
    assert ("skipped" in notes) >= (UNDONE in EXPORTS[tool])


def test_spans_may_start_late_in_a_file(export):
    rows = [{"text": "and so on " * 20, "answer": "accept", "_view_id": "ner_manual"}] * 1500
    last = {"text": "Ann", "spans": objects([(0, 3, "PER")]), "answer": "accept"}
    assert export(lines([*rows, last]))[0][-1] == "Ann/B-PER"


def test_of_several_annotations_the_ground_truth_or_the_latest_counts(export):
    old, new = (annotation("Ann", [(0, 3, day)], updated_at=day) for day in ("2020", "2021"))
    assert export(json.dumps(task("Ann", new, old)))[0] == ["Ann/B-2021"]
    assert export(json.dumps([task("Ann", new, old | {"ground_truth": True})]))[0] == ["Ann/B-2020"]


def test_a_sentence_is_not_cut_inside_a_span(one):
    text = "We saw Stop! Or My Mom Will Shoot. It was bad."
    assert len(one(text, [])[0]) == 3
    assert len(one(text, [(7, 33, "FILM")])[0]) == 2


@pytest.mark.parametrize(
    ("spans", "expected", "note"),
    [
        ([(2, 7, "X"), (3, 6, "X")], "O B-X O", "tokenizer.$"),
        ([(3, 5, "X")], "O B-X O", r"widened .*\(once, at line 1: 'Ne' to 'New'\)"),
        ([(7, 11, "Y"), (3, 11, "X")], "O B-X I-X", "shares a word with a longer one .*'York'"),
        ([(7, 40, "X")], "O O B-X", "cut a span short"),
        ([(2, 3, "X")], "O O O", "holds no word"),
        ([(3, 6, "B-X"), (7, 11, "I-X"), (0, 2, "O")], "O B-X I-X", ""),
    ],
)
def test_a_span_that_does_not_fit_is_mended_and_reported(one, spans, expected, note):
    (found,), notes = one("in New York", spans)
    assert [token.partition("/")[2] for token in found.split()] == expected.split()
    assert re.search(note, notes)


@pytest.mark.parametrize("span", [(30, 34, "X"), (4, 2, "X"), *values("Bob", [(0, 3, "X")])])
def test_a_text_that_lacks_its_span_is_skipped(one, span):
    with pytest.raises(DataError, match=r"no sentences: skipped a text .* line 1: .*characters"):
        one("in New York", [span])


def test_a_span_is_moved_to_its_own_text(one):
    found, notes = one("a \nb \nOslo", values("a\nb\nOslo", [(4, 8, "LOC")]))
    assert found[-1].endswith("Oslo/B-LOC")
    assert "moved a span" in notes


@pytest.mark.parametrize("shift", [0, 2])
@pytest.mark.parametrize("quoted", [False, True])
def test_an_emoji_may_count_as_one_character_or_two(one, shift, quoted):
    span = {"start": 4 + shift, "end": 7 + shift, "label": "PER"} | (
        {"text": "Ann"} if quoted else {}
    )
    found, notes = one("😀 😀 Ann is in", [span])
    assert found[-1].endswith("Ann/B-PER is/O in/O")
    assert ("JavaScript" in notes) == bool(shift)


def test_offsets_refer_to_the_text_as_typed(one):
    assert one("Zoe\u0308 in Oslo", [(8, 12, "LOC")])[0] == ["Zoe\u0308/O in/O Oslo/B-LOC"]


def test_offsets_that_mostly_miss_are_refused(export):
    with pytest.raises(DataError, match="line 1: 20 of the file's 20 spans do not start at a word"):
        export(lines([{"text": "Yesterday Ann left", "label": [[1, 2, "PER"]]}] * 20))


def test_what_is_no_span_is_named(export):
    with pytest.raises(DataError, match="line 2: PER is not a span"):
        export(lines([{"text": "Ann", "label": [[0, 3, "PER"]]}, {"text": "a", "label": ["PER"]}]))


def test_the_rules_are_the_models_or_those_asked_for_or_those_that_suit(one):
    generic = Tagger.train([[("a", "O"), ("b", "B-X")]], tokenizer="generic")
    english = ["I/O did/O n't/O"]
    assert one("I didn't", [])[0] == english
    assert (
        english
        != one("I didn't", [], model=generic)[0]
        == one("I didn't", [], tokenizer="generic")[0]
    )
    assert "generic tokenizer" in one("Je suis ici", [])[1]
    with pytest.raises(DataError, match="model's tags are not O, B-X and I-X"):
        one("Ann", [], model=Tagger.english())


def test_spans_in_a_script_without_spaces_are_learned_by_the_letter(tmp_path):
    texts = [f"{name}去了{place}。" for name in ("王明", "李小红") for place in ("北京", "上海市")]
    rows = [
        {
            "text": text,
            "label": [[0, text.index("去"), "PER"], [text.index("了") + 1, len(text) - 1, "LOC"]],
        }
        for text in texts
    ]
    (tmp_path / "a.jsonl").write_text(lines(rows * 5), "utf-8")
    tagger = Tagger.train(read_tagged(tmp_path / "a.jsonl"))

    assert [span[:2] for span in tagger.spans("李小红去了北京。")] == [
        ("李小红", "PER"),
        ("北京", "LOC"),
    ]


@pytest.mark.parametrize(
    ("frame", "names"),
    [
        ("Le maire d'{} vient.", ["Orléans", "Arles", "Agen"]),
        ("그는 {}에서 일한다.", ["서울", "부산", "대전시"]),
    ],
)
def test_words_are_cut_where_many_spans_need_it(tmp_path, frame, names):
    start = frame.index("{")
    rows = [
        {"text": frame.format(name), "label": [[start, start + len(name), "LOC"]]} for name in names
    ]
    (tmp_path / "a.jsonl").write_text(lines(rows * 5), "utf-8")
    tagger = Tagger.train(read_tagged(tmp_path / "a.jsonl"))

    assert [span.text for span in tagger.spans(frame.format(names[0]))] == names[:1]
    assert tagger.evaluate(read_tagged(tmp_path / "a.jsonl", model=tagger)).span_f1 == 1


def test_a_windows_line_end_may_count_as_one_character(tmp_path):
    row = {"text": "Hi,\r\n\r\nAnn met\r\nBob in Oslo.", "label": [[5, 8, "PER"], [13, 16, "PER"]]}
    (tmp_path / "a.jsonl").write_text(lines([row]))
    with pytest.warns(UserWarning, match="Windows line end"):
        words = [word for each in read_tagged(tmp_path / "a.jsonl") for word in each]

    assert [word for word, tag in words if tag != "O"] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"text": "Great", "label": ["pos"]}\n', "train classifier"),
        ("a.ann", "T1\tPER 0 3\tAnn\nT2\tLOC 9 13\tOslo\n", "brat"),
    ],
)
def test_an_export_with_no_tagged_words_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)

    with pytest.raises(DataError, match=message):
        list(read_tagged(tmp_path / name))
