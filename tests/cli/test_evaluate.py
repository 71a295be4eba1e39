import json
from pathlib import Path

from perceptext import Classifier


def test_scores_come_as_a_table_as_json_and_as_a_page(command, corpus):
    table = command("evaluate", corpus.classifier, corpus.tickets).out
    assert "Precision" in table and "shipping" in table
    result = command("evaluate", corpus.classifier, corpus.tickets, "--json", "--report", "p.html")
    scores = json.loads(result.out)
    assert (scores["accuracy"], scores["count"]) == (1.0, 600)
    assert "shipping" in Path("p.html").read_text(encoding="utf-8")


def test_a_tagger_is_scored_on_the_column_that_fits_it(command, corpus):
    result = command("evaluate", corpus.tagger, corpus.treebank, "--json")
    assert json.loads(result.out)["accuracy"] == 1.0
    assert "XPOS" in result.err


def test_labels_that_the_model_cannot_give_are_pointed_out(command, corpus):
    result = command("evaluate", corpus.tagger, corpus.treebank, "--tag-column", "upos")
    assert "100.0% of the data has labels that the model does not know: 'ADJ'" in result.err


def test_labels_in_a_file_match_the_integers_of_a_model(command):
    Classifier.train(["good fine", "bad awful"], [1, -1]).save("m")
    Path("test.csv").write_text("text,label\ngood fine,1\nbad awful,-1\n")
    assert json.loads(command("evaluate", "m", "test.csv", "--json").out)["accuracy"] == 1.0


def test_the_report_never_replaces_an_input(command, corpus):
    result = command("evaluate", corpus.classifier, "a.csv", "--report", "a.csv", status=1)
    assert "also reads it" in result.err
