"""One corpus of entities, written as each tool exports it, beside the clean file."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import Corpus, load, tagged
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.worker import timed

type Text = tuple[str, list[tuple[int, int, str]]]  # With its spans.

CLEAN, UNMARKED, SEEDS = "Clean columns", "CSV, with no sentences marked", (0, 1, 2)


def run(bench: Bench) -> Iterator[Table | Target]:
    with bench.skipping():
        corpus = load(tagged(bench, "uner-en-ewt", "train"))
        texts = paragraphs(corpus, bench.file("tagging/ud-en-ewt/train.conllu"))
        files = {CLEAN: bench.file("tagging/uner-en-ewt/train.txt")}
        for name, make in (of_words(corpus) | of_texts(texts)).items():
            files[name] = bench.made("exports/" + re.sub(r"\W+", "-", name), make)
        test = tagged(bench, "uner-en-ewt", "test")
        results = bench.compare({n: partial(score, files[n], test) for n in files}, repeats=1)
        yield Table(
            "Entities, learned from exports",
            {"Format": "", "Span F1": ".2%", "Lowest": ".2%", "Highest": ".2%"}
            | {"Sentences": ",", "Spans": ",", "Words read a second": ",.0f"},
            [[n, *r.pick("f1 low high sentences spans speed")] for n, r in results.items()],
            f"Trained on UNER's English with {len(SEEDS)} seeds, and scored on its clean test "
            "file. Offsets refer to the treebank's own paragraphs, which our tokenizer splits. "
            "With no sentences marked, those that lack a full stop run on into the next.",
        )
        loss = max(results[CLEAN]["f1"] - results[n]["f1"] for n in files if n != UNMARKED)
        yield Target(
            "Most span F1 lost, where sentences can be told", loss, at_most=0.01, spec=".2%"
        )


def score(path: Path, test: Path) -> dict[str, float]:
    from perceptext import Tagger
    from perceptext.formats.tagged import read_tagged

    sentences, seconds = timed(lambda: list(read_tagged(path, notify=lambda _: None)))
    taggers = (Tagger.train(sentences, seed=seed) for seed in SEEDS)
    scores = [tagger.evaluate(map(zip, *load(test))).span_f1 for tagger in taggers]
    tags = [row[-1] for sentence in sentences for row in sentence]
    return {
        **{"f1": sum(scores) / len(scores), "low": min(scores), "high": max(scores)},
        **{"sentences": len(sentences), "spans": sum(tag[0] == "B" for tag in tags)},
        **{"seconds": seconds, "speed": len(tags) / seconds},
    }


def of_words(corpus: Corpus) -> dict[str, Callable[[], bytes]]:
    """Return what writes each format that keeps the corpus's own words."""
    pairs = [list(zip(words, tags, strict=True)) for words, tags in zip(*corpus, strict=True)]
    kaggle = [["Sentence #", "Word", "POS", "Tag"]] + [
        [f"Sentence: {number}" * (not at), word, word[-2:].upper(), tag]
        for number, sentence in enumerate(pairs, 1)
        for at, (word, tag) in enumerate(sentence)
    ]
    parted = [("Word", "Tag"), *(row for sentence in pairs for row in (*sentence, ()))]
    lists = [{"tokens": words, "ner_tags": tags} for words, tags in zip(*corpus, strict=True)]
    return {
        "BIOES columns": partial(as_columns, map(closed, pairs), "{} {}\n"),
        "Label Studio CoNLL": partial(as_columns, pairs, "{} -X- _ {}\n"),
        "CSV, as on Kaggle": partial(as_csv, kaggle),
        "CSV, with blank rows": partial(as_csv, parted),
        UNMARKED: partial(as_csv, list(filter(None, parted))),
        "JSON Lines of lists": partial(as_lines, lists),
        "JSON of pairs": partial(as_json, pairs),
        "Parquet, as on Hugging Face": partial(as_parquet, corpus),
    }


def of_texts(texts: list[Text]) -> dict[str, Callable[[], bytes]]:
    """Return what writes each format that has offsets."""
    triples = [{"text": text, "label": spans} for text, spans in texts]
    prodigy = [
        {"text": text, "spans": [{"start": a, "end": b, "label": x} for a, b, x in spans]}
        | {"answer": "accept"}
        for text, spans in texts
    ]
    return {
        "doccano": partial(as_lines, triples),
        "Label Studio JSON": partial(as_json, list(map(studio_task, texts))),
        "Prodigy": partial(as_lines, prodigy),
        "spaCy": partial(as_json, [[text, {"entities": spans}] for text, spans in texts]),
    }


def paragraphs(corpus: Corpus, treebank: Path) -> list[Text]:
    """Find the corpus's entities in the text that its words came from."""
    comments = re.findall(r"(?m)^# (new(?:par|doc)|text = .*)", treebank.read_text("utf-8"))
    groups = groupby(comments, lambda comment: comment.startswith("text"))
    words, texts = chain.from_iterable(map(zip, *corpus)), []
    for lines in [list(group) for is_text, group in groups if is_text]:
        text, spans, at = " ".join(line.removeprefix("text = ") for line in lines), [], 0
        while text[at:].strip():
            word, tag = next(words)
            start = text.index(word, at)
            at = start + len(word)
            if tag != "O":
                spans.append((start if tag[0] == "B" else spans.pop()[0], at, tag[2:]))
        texts.append((text, spans))
    return texts


def closed(sentence: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for (word, tag), (_, after) in zip(sentence, [*sentence[1:], ("", "O")], strict=True):
        yield word, tag if after[0] == "I" else {"B": "S", "I": "E", "O": "O"}[tag[0]] + tag[1:]


def studio_task(given: Text) -> dict[str, Any]:
    text, spans = given
    values = [{"start": a, "end": b, "text": text[a:b], "labels": [x]} for a, b, x in spans]
    result = [{"type": "labels", "value": value} for value in values]
    return {"annotations": [{"result": result, "was_cancelled": False}], "data": {"text": text}}


def as_columns(sentences: Iterable[Iterable[tuple[str, str]]], line: str) -> bytes:
    return "\n".join("".join(line.format(*row) for row in rows) for rows in sentences).encode()


def as_csv(rows: list[Any]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def as_json(value: object) -> bytes:
    return json.dumps(value).encode()


def as_lines(rows: list[Any]) -> bytes:
    return b"".join(as_json(row) + b"\n" for row in rows)


def as_parquet(corpus: Corpus) -> bytes:
    import pyarrow.parquet

    names = sorted({tag for tags in corpus[1] for tag in tags})
    features = {"ner_tags": {"feature": {"names": names, "_type": "ClassLabel"}}}
    columns = {"tokens": corpus[0], "ner_tags": [list(map(names.index, t)) for t in corpus[1]]}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pyarrow.parquet.write_table(pyarrow.table(columns, metadata=metadata), file := io.BytesIO())
    return file.getvalue()
