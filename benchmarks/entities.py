"""The bundled entity tagger beside spaCy's."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import load, prose, tagged
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.worker import timed

OURS, SPACY = "Perceptext", "spaCy en_core_web_md"
AS_IN_UNER = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}


def run(bench: Bench) -> Iterator[Table | Target]:
    with bench.skipping():
        corpora = tagged(bench, "uner-en-ewt", "test"), prose(bench, 1_000_000, "text")
        results = bench.compare({OURS: partial(ours, *corpora), SPACY: partial(spacy, *corpora)})
        ratios = {
            name: result["seconds"] / results[OURS]["seconds"] for name, result in results.items()
        }
        yield Table(
            "Entities, as shipped",
            {"System": "", "UNER test, span F1": ".2%", "MB/s": ".2f"}
            | {"Ours, times as fast": ".1f", "Peak MB": ".0f"},
            [
                [name, result["f1"], 1 / result["seconds"], ratios[name], result["peak_mb"]]
                for name, result in results.items()
            ],
            "F1 is on gold tokens, and speed from 1 MB of raw prose to spans. spaCy runs its "
            "recogniser alone. It learned other conventions, which cost it points: its labels are "
            'mapped to UNER\'s, less a leading "the" and a final "\'s".',
        )
        yield Target("UNER test: span F1", results[OURS]["f1"], 0.8, spec=".2%")
        yield Target("Entities: times spaCy's speed", ratios[SPACY], 100)


def ours(test: Path, text: Path) -> dict[str, float]:
    from perceptext import Tagger

    tagger = Tagger.english("entities")
    tagger.spans("One")
    seconds = timed(tagger.spans, load(text)[0][0])[1]
    return {"seconds": seconds, "f1": tagger.evaluate(map(zip, *load(test))).span_f1}


def spacy(test: Path, text: Path) -> dict[str, float]:
    import en_core_web_md
    from spacy.tokens import Doc

    from perceptext.evaluation.tally import Tally

    nlp, paragraphs = en_core_web_md.load(enable=["ner"]), load(text)[0][0].split("\n\n")
    nlp("One")
    seconds = timed(lambda: [doc.ents for doc in nlp.pipe(paragraphs)])[1]
    tally, (sentences, truths) = Tally(), load(test)
    docs = nlp.pipe(Doc(nlp.vocab, words) for words in sentences)
    for doc, words, tags in zip(docs, sentences, truths, strict=True):
        tally.add_sentences(
            tags, as_bio(doc), [1.0] * len(tags), [list(zip(words, tags, strict=True))]
        )
    return {"seconds": seconds, "f1": tally.result().span_f1}


def as_bio(doc: Any) -> list[str]:
    tags = ["O"] * len(doc)
    for span in doc.ents:
        start, end = (
            span.start + (span[0].lower_ == "the"),
            span.end - (span[-1].text in ("'s", "’s")),
        )
        for at in range(start, end if span.label_ in AS_IN_UNER else 0):
            tags[at] = ("B-" if at == start else "I-") + AS_IN_UNER[span.label_]
    return tags
