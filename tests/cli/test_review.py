import csv
import json
from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def rows(corpus):
    """A sheet with a title, a blank row, a cell of three lines, and a wrong label in row 50."""
    with open(corpus.tickets, newline="") as file:
        header, *rows = list(csv.reader(file))[::4]
    rows = [["Tickets"], [], header, *rows]
    rows[5][0] += "\nthanks\nAnn"
    rows[9] = []
    rows[20][1] = "N/A"
    rows[49] = ["=password locked, reset my account", "shipping"]
    return rows


def write_csv(path, rows, **options):
    with open(path, "w", newline="") as file:
        csv.writer(file, **options).writerows(rows)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_wrong_label_is_named_by_its_row_in_the_sheet(command, rows, name):
    write_csv("sheet.csv", rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell.lstrip("=") for cell in row])
    book.save("sheet.xlsx")

    shown = command("review", name, "-o", "check.csv", "--report", "page.html").out
    first = next(csv.DictReader(Path("check.csv").read_text("utf-8-sig").splitlines()))

    assert "Cross-validated accuracy: 99." in shown
    assert "Row 50: labelled shipping, but looks like login" in shown
    assert (first["row"], first["label"], first["suggested"]) == ("50", "shipping", "login")
    assert not first["text"].startswith("=")
    assert "Row 50" in Path("page.html").read_text("utf-8")
    assert json.loads(command("review", name, "--json").out)["mistakes"][0]["row"] == 50


def test_the_sheet_is_never_replaced(command, rows):
    write_csv("sheet.csv", rows)

    assert "also reads it" in command("review", "sheet.csv", "-o", "sheet.csv", status=1).err


def test_thresholds_are_found_and_used(command, corpus):
    shown = command("evaluate", corpus.classifier, corpus.tickets, "--precision", "95%").out
    result = command("evaluate", corpus.classifier, corpus.tickets, "--precision", "0.95", "--json")
    used = command("classify", "-m", corpus.classifier, "my refund", "--precision", "95")

    assert "For 95% precision" in shown and "Threshold  Precision  Coverage" in shown
    labels = [each["label"] for each in json.loads(result.out)["thresholds"]]
    assert labels == [None, "billing", "login", "shipping"]
    assert "The threshold for 95% precision is" in used.err and used.out.startswith("billing")


def test_weights_come_from_a_column(command):
    rows = [
        ["text", "label", "w"],
        ["odd one", "a", "0"],
        ["odd one", "b", "1,5"],
        ["x y", "a", "1"],
    ]
    write_csv("w.csv", rows, delimiter=";")
    command("train", "classifier", "w.csv", "--weight-column", "w", "--drop-examples", "-o", "m")
    write_csv("w.csv", [*rows, ["z", "a", "heavy"]], delimiter=";")
    refused = command("train", "classifier", "w.csv", "--weight-column", "w", "-o", "m", status=1)

    assert command("classify", "-m", "m", "odd one").out.startswith("b")
    assert "Kept examples: 0" in command("info", "m").out
    assert "w.csv, line 5: the weight is 'heavy'" in refused.err
