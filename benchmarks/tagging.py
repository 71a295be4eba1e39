"""Taggers: trained on treebanks and chunks, as shipped, and on raw text."""

from collections.abc import Iterator
from functools import partial

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import prose, spaced, tagged
from benchmarks.harness.tables import Panel, Table, Target, measured
from benchmarks.harness.worker import PERCEPTEXT, time_command
from benchmarks.systems import OURS
from benchmarks.systems.contest import Contest

EWT = "ud-en-ewt"
USUAL = 1_000_000  # Characters of prose.
SENTENCE = "Time flies like an arrow ."
CRF, CRF_BEST = "CRFsuite perceptron", "CRFsuite L-BFGS"
UPOS, PENN, PRETRAINED = f"{OURS}, bundled UPOS", f"{OURS}, bundled Penn", "NLTK, pretrained"
RAW_UPOS, RAW_PENN = f"{OURS} tag_text, UPOS", f"{OURS} tag_text, Penn"
RAW_NLTK = "NLTK tokenizers and tagger"
# Each corpus, its peers, and the score to beat even if they do worse in this run.
OTHERS = {
    "ud-pt-bosque": ([CRF], 0.9644),
    "ud-ru-taiga": ([CRF], 0.9319),
    "ud-ko-gsd": ([CRF], 0.9407),
    "wnut17": ([CRF], 0.164),
    "conll2000": ([CRF, CRF_BEST], 0.94),
}
SPEEDS = {
    "Words/s, a sentence a call": ",.0f",
    "Words/s, batch": ",.0f",
    "Ours, times as fast": ".1f",
}
START = {"Start to first sentence, s": ".3f", "Start MB": ".0f"}
TRAINING = {"Training s": ".1f", "Training MB": ".0f", "Model MB": ".1f"}


def run(bench: Bench) -> Iterator[Table | Target | Panel]:
    for part in (trained_on_ewt, as_shipped, raw_text, other_corpora):
        with bench.skipping():
            yield from part(bench)


def trained_on_ewt(bench: Bench) -> Iterator[Table | Target | Panel]:
    names = [OURS, "NLTK", "rustling", CRF, CRF_BEST]
    contest = Contest(bench, "taggers", names, tagged(bench, EWT, "train"))
    words, train = prose(bench, USUAL, "words"), contest.training
    test = contest.predict("one", tagged(bench, EWT, "test"))
    one, many = contest.predict("one", words), contest.predict("many", words)
    start = contest.start(SENTENCE.split())
    lead = {name: many[OURS]["speed"] / many[name]["speed"] for name in names}
    yield Table(
        "Trained on EWT alone: predicting",
        {"System": "", "UPOS": ".2%", "Words/s, test set": ",.0f", **SPEEDS},
        [
            [n, test[n]["score"], test[n]["speed"], one[n]["speed"], many[n]["speed"], lead[n]]
            for n in names
        ],
        "The test set is tagged a sentence a call, from gold tokens. Other speeds are on 1 MB of "
        "unseen prose, and the ratio is that of the batches.",
    )
    yield Table(
        "Trained on EWT alone: training and starting",
        {"System": "", **TRAINING, **START},
        [
            [n, *train[n].pick("seconds peak_mb model_mb"), *start[n].pick("seconds peak_mb")]
            for n in names
        ],
    )
    points = {name: (many[name]["speed"], test[name]["score"]) for name in names}
    yield Panel("Tagging: English Web Treebank, UPOS", "Words a second", points)
    yield Target("EWT alone: UPOS", test[OURS]["score"], at_least=0.955, spec=".2%")
    yield Target("EWT alone: tag(), times NLTK", one[OURS]["speed"] / one["NLTK"]["speed"], 50)
    yield Target("The same on the test set", test[OURS]["speed"] / test["NLTK"]["speed"], 25)
    yield Target("EWT alone: tag_sents, times rustling", lead["rustling"], 5)
    yield Target("Training, times NLTK", train["NLTK"]["seconds"] / train[OURS]["seconds"], 15)
    yield Target("Training, peak MB", train[OURS]["peak_mb"], at_most=1000, spec=".0f")


def as_shipped(bench: Bench) -> Iterator[Table | Target]:
    names = [UPOS, PENN, PRETRAINED]
    contest = Contest(bench, "taggers", names)
    test = contest.predict("many", tagged(bench, EWT, "test", "xpos"), [PENN, PRETRAINED])
    test[UPOS] = contest.predict("many", tagged(bench, EWT, "test"), [UPOS])[UPOS]
    words = prose(bench, USUAL, "words")
    one, many = contest.predict("one", words), contest.predict("many", words)
    start = contest.start(SENTENCE.split())
    speeds = {
        n: [one[n]["speed"], many[n]["speed"], many[PENN]["speed"] / many[n]["speed"]]
        for n in names
    }
    yield Table(
        "Models as shipped",
        {"System": "", "EWT test": ".2%", **SPEEDS, **START},
        [[n, test[n]["score"], *speeds[n], *start[n].pick("seconds peak_mb")] for n in names],
        "Ratios are to our Penn model. NLTK's tag conventions cost it about 2 points here.",
    )
    for name, accuracy in ((UPOS, 0.962), (PENN, 0.956)):
        speed_up = one[name]["speed"] / one[PRETRAINED]["speed"]
        head_start = start[PRETRAINED]["seconds"] / start[name]["seconds"]
        yield Target(f"{name}: EWT test", test[name]["score"], accuracy, spec=".2%")
        yield Target(f"{name}: tag(), times NLTK", speed_up, 40)
        yield Target(f"{name}: start, times NLTK", head_start, 10)
        yield Target(f"{name}: start, MB", start[name]["peak_mb"], at_most=80, spec=".0f")


def raw_text(bench: Bench) -> Iterator[Table | Target]:
    litsea = Contest(bench, "taggers", ["litsea"], spaced(bench, EWT, "train"))
    shipped = Contest(bench, "taggers", [RAW_UPOS, RAW_PENN, RAW_NLTK])
    results = shipped.predict("one", prose(bench, USUAL, "text"))
    results |= litsea.predict("many", prose(bench, USUAL, "sentences"))
    speeds = {name: result["speed"] for name, result in results.items()}
    books = bench.file("text/textbooks.txt")
    whole = bench.compare({"tag": partial(time_command, *PERCEPTEXT, "tag", "-i", books)})["tag"]
    command = speeds["perceptext tag, all the books"] = (
        books.stat().st_size / 1e6 / whole["seconds"]
    )
    yield Table(
        "Raw text",
        {"System": "", "MB/s": ".2f", "Times litsea": ".2f", "Times NLTK": ".1f"},
        [
            [n, speed, speed / speeds["litsea"], speed / speeds[RAW_NLTK]]
            for n, speed in speeds.items()
        ],
        "litsea is trained on EWT, and is given the text ready split into sentences. "
        "The command's time includes starting and writing.",
    )
    for name in (RAW_UPOS, RAW_PENN):
        yield Target(f"{name}: times litsea", speeds[name] / speeds["litsea"], 2)
        yield Target(f"{name}: times NLTK", speeds[name] / speeds[RAW_NLTK], 25)
    enough = min(measured([15, 3 * speeds["litsea"]]))
    yield Target("perceptext tag, MB/s (15, or else 3 times litsea)", command, enough)


def other_corpora(bench: Bench) -> Iterator[Table | Target]:
    rows = []
    for corpus, (peers, bar) in OTHERS.items():
        with bench.skipping():
            contest = Contest(bench, "taggers", [OURS, *peers], tagged(bench, corpus, "train"))
            test = contest.predict("many", tagged(bench, corpus, "test"))
            for name, result in test.items():
                speeds = [result["speed"], test[OURS]["speed"] / result["speed"]]
                training = contest.training[name].pick("seconds peak_mb model_mb")
                rows.append([corpus, name, result["score"], *speeds, *training])
            best = max(measured([bar, *(test[name]["score"] for name in peers)]))
            yield Target(f"{corpus}: score", test[OURS]["score"], above=best, spec=".2%")
    yield Table(
        "Other languages, chunks and entities",
        {"Corpus": "", "System": "", "Score": ".2%", "Words/s, batch": ",.0f"}
        | {"Ours, times as fast": ".1f", **TRAINING},
        rows,
        "The score is UPOS accuracy, or span F1 for wnut17 and conll2000 (with its POS column).",
    )
