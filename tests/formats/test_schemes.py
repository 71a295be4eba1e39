import json
from types import SimpleNamespace

import pytest

from perceptext import DataError, Tagger

WORDS = ["Ann", "Mary", "Lee", "met", "Bob", "Oslo"]
BIO = "B-PER I-PER I-PER O B-PER B-LOC"
BIOES = "B-PER I-PER E-PER O S-PER S-LOC"
SCHEMES = [BIOES, "B-PER I-PER L-PER O U-PER U-LOC", "B-PER M-PER E-PER O S-PER S-LOC"]
WRITERS = {
    "columns": lambda pairs: "".join(f"{w} {t}\n" for w, t in pairs) + "\n",
    "slash": lambda pairs: "\n" + " ".join(map("/".join, pairs)),
    "conllu": lambda pairs: "".join(f"1\t{w}\t_\t{t}" + "\t_" * 6 + "\n" for w, t in pairs),
    "csv": lambda pairs: "word,tag\n" + "".join(f"{w},{t}\n" for w, t in pairs),
    "json": lambda pairs: json.dumps([pairs, []]),
}


def pairs(tags):
    return list(zip(WORDS, tags.split(), strict=True))


def slashed(tags):
    return [" ".join(map("/".join, pairs(tags)))]


@pytest.mark.parametrize("shape", WRITERS)
@pytest.mark.parametrize("tags", SCHEMES)
def test_every_scheme_is_read_as_bio_in_every_format(export, shape, tags):
    assert export(WRITERS[shape](pairs(tags)))[0] == slashed(BIO)


@pytest.mark.parametrize(
    "tags", ["B M E S S S", "S-a S-b S-a S-c S-a S-b", "E-a L-b O U-c M-a E-c", "B-a S-a E-b N V N"]
)
def test_tags_that_only_look_alike_stay(export, tags):
    assert export(WRITERS["columns"](pairs(tags)))[0] == slashed(tags)
    assert set(Tagger.train([pairs(tags)]).tags) == set(tags.split())


@pytest.mark.parametrize(
    ("shape", "line"), [("columns", 4), ("slash", 2), ("conllu", 4), ("csv", 5)]
)
@pytest.mark.parametrize(("stray", "read"), [("0", "O"), ("B_PER", "<not given>")])
@pytest.mark.parametrize("tags", [BIO, BIOES])
def test_a_stray_tag_is_named_and_leaves_the_spans_on(export, shape, line, stray, read, tags):
    found, notes = export(WRITERS[shape]([*pairs(tags.replace(" O ", f" {stray} ")), ("so", "O")]))
    assert found == [slashed(BIO)[0].replace("met/O", f"met/{read}") + " so/O"]
    assert f"read the tag '{stray}' as " in notes
    assert f"at line {line})" in notes


def test_the_scheme_is_told_after_a_long_run_of_o_and_a_late_stray_is_found(export):
    text = "a O\nb O\n\n" * 30_000 + WRITERS["columns"](pairs(BIOES)) * 5000 + "c 0\n"
    found, notes = export(text)
    assert found[-2:] == [*slashed(BIO), "c/O"]
    assert "line 125001" in notes


def test_many_other_tags_are_no_strays(export):
    found, notes = export("a B-X\nb O\nc O\nd PUNCT\n\n" * 9)
    assert found[0].endswith("d/PUNCT")
    assert "line 4: the tag 'PUNCT' is not O, B-X or I-X, so there will be no spans" in notes
    with pytest.raises(DataError, match="many such as 'NN' do not"):
        export("a B-X\nb O\n\n" * 40_000 + "c NN\n\n" * 20_000)


@pytest.mark.parametrize("tags", SCHEMES)
def test_python_reads_every_scheme_as_bio_too(tags):
    given = [pairs(tags)] * 20
    tagger = Tagger.train(given)
    assert tagger.to_bytes() == Tagger.train([pairs(BIO)] * 20).to_bytes()
    assert given[0] == pairs(tags)
    assert tagger.evaluate(given).span_f1 == 1
    tagger.learn([[("Acme", tags.split()[-1].replace("LOC", "ORG"))]])
    assert tagger.spans(["Acme"])[0].label == "ORG"


def test_python_keeps_a_stray_tag_and_names_it():
    with pytest.warns(UserWarning, match="sentence 3: the tag '0' is not O"):
        assert "0" in Tagger.train([pairs(BIO)] * 3 + [[("a", "0")]]).tags


def test_a_model_that_has_bioes_tags_keeps_them(export, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("perceptext.formats.schemes.allows_spans", lambda _: False)
        tagger = Tagger.train([pairs(BIOES)] * 20)
    tagger.learn([pairs(BIOES)])
    assert set(tagger.tags) == set(BIOES.split())
    assert tagger.evaluate([pairs(BIOES)]).accuracy == 1
    assert export(WRITERS["columns"](pairs(BIOES)), model=tagger)[0] == slashed(BIOES)


def test_a_bio_model_finds_its_column_in_any_scheme(export):
    model = SimpleNamespace(tags=["O", "B-LOC"], columns=0)
    assert export("Oslo S-LOC NNP\nUlm S-LOC NNP\n", model=model)[0] == ["Oslo/B-LOC Ulm/B-LOC"]
