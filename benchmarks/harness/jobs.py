"""Every job through every interface, and the floor under each.

`prepare(sample)` does what is not to be timed, and returns the call that is.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from itertools import count, repeat
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness.corpora import load
from benchmarks.harness.samples import Sample
from benchmarks.harness.worker import PERCEPTEXT, command

type Prepare = Callable[[Sample], Callable[[], object]]

PROSE, PENN, RUSSIAN = "English prose, 49 tags", "EWT, 49 tags", "Russian, 17 tags"
SMS, BANKING = "SMS, 2 labels", "Banking77 in Cyrillic, 77 labels"
ENGLISH, WORDS, TAGGED, TEXTS = [PROSE], [PROSE, RUSSIAN], [PENN, RUSSIAN], [SMS, BANKING]
SIZES = ("one", "usual", "ten")


class Job(NamedTuple):
    """`under` names the batch call that a command or an adaptor should keep up with."""

    corpora: list[str]
    floor: str
    prepare: Prepare
    under: str = ""
    sizes: tuple[str, ...] = SIZES


def ours(name: str) -> Any:
    module, _, member = name.rpartition(".")
    return getattr(import_module(f"perceptext.{module}"), member)


def each(call: Callable, *inputs: Iterable) -> Callable[[], list]:
    return lambda: list(map(call, *inputs))


def cli(*arguments: object) -> Callable[[], None]:
    return partial(command, [*PERCEPTEXT, *arguments])


def labeller(name: str, ending: str, *options: str) -> Prepare:
    return lambda s: cli(name, "-m", s.source, "-i", s.file(ending), *options)


def reader(name: str, ending: str) -> Prepare:
    def prepare(sample: Sample) -> Callable[[], object]:
        read, path = ours(f"formats.{name}"), sample.file(ending)
        return lambda: deque(read(path), maxlen=0)

    return prepare


def spacy_pipe(sample: Sample, host_only: bool = False) -> Callable[[], list]:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.blank("en")
    docs = [Doc(nlp.vocab, words) for words in sample.inputs]
    if host_only:
        return each(lambda doc: doc.from_array(["TAG"], doc.to_array(["ORTH"])), docs)
    nlp.add_pipe("perceptext", config={"pos": None})  # One model, as in the batch call.
    return lambda: list(nlp.pipe(docs))


def estimator(sample: Sample, method: str) -> Callable[[], object]:
    model = ours("integrations.sklearn.TextClassifier")()
    if method == "fit":
        return partial(model.fit, sample.inputs, sample.labels)
    model.fit(*load(sample.training))
    return partial(getattr(model, method), sample.inputs)


def columnar(name: str) -> Prepare:
    def prepare(sample: Sample) -> Callable[[], object]:
        import pyarrow

        column = pyarrow.array(sample.lines if sample.tagged else sample.inputs)
        return partial(ours(f"integrations.arrow.{name}"), column, sample.model)

    return prepare


def report(sample: Sample) -> Callable[[], None]:
    examples = [sample.sentences] if sample.tagged else [sample.inputs, sample.labels[::-1]]
    return partial(sample.model.evaluate(*examples).write_report, os.devnull)


def pairs_floor(words: list[str]) -> list:
    return list(zip(words, repeat("X")))


def tokens_floor(line: str) -> list:
    return list(zip(line.split(), repeat("X"), count(), count()))


def file_floor(path: Path) -> None:
    with path.open(encoding="utf-8") as lines:
        deque(map(str.partition, lines, repeat("\t")), maxlen=0)


def process_floor(path: Path) -> Callable[[], None]:
    code = "import sys; sys.stdout.write(open(sys.argv[1], encoding='utf-8').read())"
    return partial(command, [sys.executable, "-c", code, path])


def model_floor(sample: Sample) -> Callable[[], bytes]:
    if isinstance(sample.source, Path):
        return sample.source.read_bytes
    return Path(ours("models.bundled_path")(sample.source)).read_bytes


HOST = "spaCy's own"
FLOORS: dict[str, Prepare] = {
    "pairs": lambda s: each(pairs_floor, s.inputs),
    "tokens": lambda s: each(tokens_floor, s.lines),
    "words": lambda s: s.text.split,
    "lines": lambda s: s.text.splitlines,
    "texts": lambda s: each(str.encode, s.inputs),
    "some": lambda s: each(str.split, s.lines[::100]),
    "file": lambda s: partial(file_floor, s.file("conll" if s.tagged else "tsv")),
    "files": lambda s: each(Path.read_bytes, list(s.file("folders").glob("*/*"))),
    "process": lambda s: process_floor(s.file("txt")),
    "model": model_floor,
    HOST: partial(spacy_pipe, host_only=True),
}

ONCE, MANY = SIZES[:1], SIZES[1:]
# fmt: off
JOBS = {
    "tag": Job(WORDS, "pairs", lambda s: each(s.model.tag, s.inputs)),
    "tag_sents": Job(WORDS, "pairs", lambda s: partial(s.model.tag_sents, s.inputs)),
    "tag_sents, with confidence": Job(WORDS, "pairs",
        lambda s: partial(s.model.tag_sents, s.inputs, confidence=True)),
    "tag_text": Job(WORDS, "tokens", lambda s: partial(s.model.tag_text, s.text)),
    "tag_text, a sentence a call": Job(WORDS, "tokens", lambda s: each(s.model.tag_text, s.lines)),
    "perceptext tag": Job(WORDS, "process", labeller("tag", "txt"), "tag_text"),
    "perceptext tag, to JSON Lines": Job(WORDS, "process",
        labeller("tag", "txt", "--format", "jsonl"), "tag_text"),
    "perceptext tag, to CoNLL-U": Job(WORDS, "process",
        labeller("tag", "txt", "--format", "conllu"), "tag_text"),
    "perceptext tag, from CoNLL-U": Job(WORDS, "process", labeller("tag", "conllu"), "tag_sents"),
    "NLTK's pos_tag": Job(ENGLISH, "pairs",
        lambda s: each(ours("integrations.nltk.pos_tag"), s.inputs), "tag_sents"),
    "NLTK's pos_tag_sents": Job(ENGLISH, "pairs",
        lambda s: partial(ours("integrations.nltk.pos_tag_sents"), s.inputs), "tag_sents"),
    "NLTK's word_tokenize": Job(ENGLISH, "words",
        lambda s: partial(ours("integrations.nltk.word_tokenize"), s.text), "tag_text"),
    "NLTK's sent_tokenize": Job(ENGLISH, "lines",
        lambda s: partial(ours("integrations.nltk.sent_tokenize"), s.text), "tag_text"),
    "TextBlob's tagger": Job(ENGLISH, "tokens",
        lambda s: each(ours("integrations.textblob.PerceptronTagger")().tag, s.lines), "tag_text"),
    "spaCy's pipe": Job(ENGLISH, HOST, spacy_pipe, "tag_sents"),
    "Arrow's tag": Job(WORDS, "tokens", columnar("tag"), "tag_text"),
    "Tagger.train": Job(TAGGED, "pairs", lambda s: partial(type(s.model).train, s.sentences)),
    "perceptext train tagger": Job(TAGGED, "process",
        lambda s: cli("train", "tagger", s.file("conllu"), "-o", os.devnull), "Tagger.train"),
    "Tagger.evaluate": Job(TAGGED, "pairs", lambda s: partial(s.model.evaluate, s.sentences)),
    "Tagger.explain, 1% of sentences": Job(TAGGED, "some",
        lambda s: each(s.model.explain, s.inputs[::100])),
    "perceptext evaluate, a tagger": Job(TAGGED, "process",
        lambda s: cli("evaluate", s.source, s.file("conllu")), "Tagger.evaluate"),
    "read CoNLL-U": Job(TAGGED, "file", reader("tagged.read_tagged", "conllu")),
    "read columns": Job(TAGGED, "file", reader("tagged.read_tagged", "conll")),
    "read word/TAG": Job(TAGGED, "file", reader("tagged.read_tagged", "slash")),
    "read a lexicon": Job([RUSSIAN], "file", reader("lexicon.read_lexicon", "lexicon")),
    "read clusters": Job([RUSSIAN], "file", reader("lexicon.read_clusters", "clusters")),

    "classify": Job(TEXTS, "texts", lambda s: each(s.model.classify, s.inputs)),
    "classify_many": Job(TEXTS, "texts", lambda s: partial(s.model.classify_many, s.inputs)),
    "probabilities": Job(TEXTS, "texts", lambda s: each(s.model.probabilities, s.inputs)),
    "perceptext classify": Job(TEXTS, "process", labeller("classify", "txt"), "classify_many"),
    "perceptext classify, CSV": Job(TEXTS, "process", labeller("classify", "csv"), "classify_many"),
    "perceptext classify, JSON Lines": Job(TEXTS, "process",
        labeller("classify", "jsonl"), "classify_many"),
    "scikit-learn's predict": Job(TEXTS, "texts",
        partial(estimator, method="predict"), "classify_many"),
    "scikit-learn's predict_proba": Job(TEXTS, "texts",
        partial(estimator, method="predict_proba"), "classify_many"),
    "Arrow's classify": Job(TEXTS, "texts", columnar("classify"), "classify_many"),
    "Classifier.train": Job(TEXTS, "texts",
        lambda s: partial(type(s.model).train, s.inputs, s.labels), sizes=MANY),
    "perceptext train classifier": Job([SMS], "process",
        lambda s: cli("train", "classifier", s.file("csv"), "-o", os.devnull),
        "Classifier.train", MANY),
    "scikit-learn's fit": Job([SMS], "texts",
        partial(estimator, method="fit"), "Classifier.train", MANY),
    "learn, 1% of texts": Job(TEXTS, "some",
        lambda s: each(s.model.learn, s.inputs[::100], s.labels[::100])),
    "Classifier.evaluate": Job(TEXTS, "texts",
        lambda s: partial(s.model.evaluate, s.inputs, s.labels)),
    "Classifier.explain, 1% of texts": Job(TEXTS, "some",
        lambda s: each(s.model.explain, s.inputs[::100])),
    "perceptext evaluate, a classifier": Job(TEXTS, "process",
        lambda s: cli("evaluate", s.source, s.file("csv")), "Classifier.evaluate"),
    **{
        f"read {name}": Job(corpora, "file", reader("labelled.read_labelled", ending))
        for name, ending, corpora in [
            ("CSV", "csv", TEXTS), ("TSV", "tsv", [SMS]), ("gzipped CSV", "csv.gz", [SMS]),
            ("UTF-16 CSV", "utf16.csv", [BANKING]), ("JSON Lines", "jsonl", TEXTS),
            ("fastText's format", "fasttext", TEXTS), ("xlsx", "xlsx", [SMS]),
        ]
    },
    "read a folder per label": Job([SMS], "files", reader("labelled.read_labelled", "folders")),

    "load": Job(WORDS + TEXTS, "model", lambda s: s.load, sizes=ONCE),
    "save": Job(WORDS + TEXTS, "model", lambda s: partial(s.model.save, os.devnull), sizes=ONCE),
    "write_report": Job(TAGGED + TEXTS, "model", report, sizes=("usual",)),
    "perceptext explain": Job(WORDS + TEXTS, "process",
        lambda s: cli("explain", s.lines[0], "-m", s.source), sizes=ONCE),
    "perceptext info": Job(WORDS + TEXTS, "process", lambda s: cli("info", s.source), sizes=ONCE),
}
# fmt: on
