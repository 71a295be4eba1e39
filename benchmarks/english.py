"""English as shipped: from raw text, in other letter cases, and in the place of NLTK."""

import re
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.corpora import load, prose, stored, tagged
from benchmarks.harness.nltk_data import nltk_file
from benchmarks.harness.tables import Table, Target
from benchmarks.harness.treebanks import as_conllu, official_scores
from benchmarks.harness.worker import timed

EWT = "ud-en-ewt"
BY_LINES = "A sentence a line, with `lines=True`"
LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    "A paragraph a line": " ".join,
    "Wrapped at 80 columns": lambda sentences: textwrap.fill(
        " ".join(sentences), 80, break_long_words=False, break_on_hyphens=False
    ),
    "A sentence a line": "\n".join,
    BY_LINES: "\n".join,
}
CASES = {"As typed": str, "Lower case": str.lower, "Capitals": str.upper}
LEAST_ACCURACY = {"upos": 0.97, "penn": 0.965}
OURS, NLTK = "perceptext.integrations.nltk", "nltk"
ONLY_IN_EWT = ("ADD", "AFX", "GW", "NFP")


def run(bench: Bench) -> Iterator[Table | Target]:
    for part in (raw_text, letter_cases, first_words, nltk_swap, adaptors):
        with bench.skipping():
            yield from part(bench)


def raw_text(bench: Bench) -> Iterator[Table | Target]:
    gold = bench.file(f"tagging/{EWT}/test.conllu")
    results = bench.compare({name: partial(score_raw, gold, name) for name in LAYOUTS}, repeats=1)
    yield Table(
        "From raw text: EWT test",
        {"Layout": "", "Words F1": ".2%", "Sentences F1": ".2%", "UPOS F1": ".2%"},
        [[name, *result.pick("Words Sentences UPOS")] for name, result in results.items()],
        "By the official scorer, with a blank line between paragraphs. The first layout is that "
        "of the CoNLL 2018 task.",
    )
    for name in list(LAYOUTS)[:2]:
        for score, least in {"Words": 0.989, "Sentences": 0.83, "UPOS": 0.964}.items():
            yield Target(f"{name}: {score} F1", results[name][score], least, spec=".2%")


def paragraphs(treebank: Path) -> list[list[str]]:
    parts = re.split(r"(?m)^# new(?:par|doc)\b", treebank.read_text(encoding="utf-8"))
    return [texts for part in parts if (texts := re.findall(r"(?m)^# text = (.*)", part))]


def score_raw(gold: Path, layout: str) -> dict[str, float]:
    from perceptext import Tagger

    text = "\n\n".join(map(LAYOUTS[layout], paragraphs(gold)))
    sentences = Tagger.english().tag_text(text, lines=layout == BY_LINES)
    guess = as_conllu([(token.text, "_", token.tag) for token in words] for words in sentences)
    return official_scores(gold.read_text(encoding="utf-8"), guess)


def letter_cases(bench: Bench) -> Iterator[Table | Target]:
    corpora = {"upos": tagged(bench, EWT, "test"), "penn": tagged(bench, EWT, "test", "xpos")}
    measures = {name: partial(score_cases, name, corpus) for name, corpus in corpora.items()}
    results = bench.compare(measures, repeats=1)
    yield Table(
        "Letter case: EWT test, gold tokens",
        {"Bundled model": "", **dict.fromkeys(CASES, ".2%")},
        [[name, *(result[case] for case in CASES)] for name, result in results.items()],
    )
    for name, result in results.items():
        yield Target(f"As typed, {name}", result["As typed"], LEAST_ACCURACY[name], spec=".2%")
        for case in list(CASES)[1:]:
            loss = 100 * (result["As typed"] - result[case])
            yield Target(f"{case}, {name}: points lost", loss, at_most=0.8)


def score_cases(tagset: str, corpus: Path) -> dict[str, float]:
    from perceptext import Tagger

    tagger, pairs = Tagger.english(tagset), list(zip(*load(corpus), strict=True))
    return {
        name: tagger.evaluate(
            [list(zip(map(recase, words), tags, strict=True)) for words, tags in pairs]
        ).accuracy
        for name, recase in CASES.items()
    }


def first_words(bench: Bench) -> Iterator[Table | Target]:
    results = bench.compare(
        {name: partial(score_openers, name) for name in LEAST_ACCURACY}, repeats=1
    )
    yield Table(
        "The first word",
        {"Bundled model": "", "Of 50 commands, verbs": ".0%", "Of 30 statements, nouns": ".0%"},
        [[name, *result.pick("commands statements")] for name, result in results.items()],
        "The sentences are in `benchmarks/openers.txt`. Most open with a word that can be either.",
    )
    for name, result in results.items():
        yield Target(f"Commands that open with a verb, {name}", result["commands"], 0.9, spec=".0%")


def score_openers(tagset: str) -> dict[str, float]:
    from perceptext import Tagger

    def share(part: str, tags: tuple[str, ...]) -> float:
        sentences = tagger.tag_text(part.partition("\n")[2], lines=True)
        return sum(sentence[0].tag in tags for sentence in sentences) / len(sentences)

    tagger = Tagger.english(tagset)
    commands, statements = Path(__file__).with_name("openers.txt").read_text().split("\n\n")
    nouns = ("NOUN", "NN", "NNS")
    return {"commands": share(commands, ("VERB", "VB")), "statements": share(statements, nouns)}


def nltk_swap(bench: Bench) -> Iterator[Table | Target]:
    treebank = bench.file(f"tagging/{EWT}/test.conllu")
    ewt = partial(score_ewt, treebank, tagged(bench, EWT, "test", "xpos"))
    measures = {("EWT test", module): partial(ewt, module) for module in (OURS, NLTK)}
    with bench.skipping():
        sample = stored(bench, "treebank-sample", treebank_sample)
        for module in (OURS, NLTK):
            measures["Treebank sample", module] = partial(score_sample, sample, module)
    results = bench.compare(measures, repeats=1)
    yield Table(
        "pos_tag on NLTK's tokens and conventions",
        {"Corpus": "", "Module": "", "Scored": ",.0f", "Errors": ",.0f"}
        | {"Errors, punctuation aside": ",.0f", "Accuracy": ".2%"},
        [[*key, *r.pick("scored errors word_errors accuracy")] for key, r in results.items()],
        "EWT is split by NLTK. A token is scored if it is one gold word, with a tag in NLTK's set. "
        "NLTK's model was trained on the newspaper that the Treebank sample is from.",
    )
    for corpus in dict.fromkeys(corpus for corpus, _ in results):
        ours, theirs = (results[corpus, module]["errors"] for module in (OURS, NLTK))
        yield Target(f"{corpus}: errors fewer than NLTK's", theirs - ours, above=0, spec=",.0f")
    same = bench.compare({"tokens": partial(score_tokens, treebank)}, repeats=1)["tokens"]
    yield Table(
        "word_tokenize: EWT test",
        {"NLTK's tokens": ",.0f", "That ours also gives": ".2%"},
        [same.pick("tokens share")],
        "Each paragraph is one call, with straight apostrophes.",
    )


def treebank_sample() -> tuple[list, list]:
    files = sorted(nltk_file("corpora/treebank/combined").glob("*.mrg"))
    trees = [tree for path in files for tree in re.split(r"(?m)^\(", path.read_text())[1:]]
    brackets = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
    leaves = [re.findall(r"\((?!-NONE-)(\S+) ([^\s()]+)\)", tree) for tree in trees]
    words = [[brackets.get(word, word) for _, word in sentence] for sentence in leaves]
    return words, [[brackets.get(tag, tag) for tag, _ in sentence] for sentence in leaves]


def by_nltk_conventions(word: str, tag: str) -> str | None:
    if word.lower() == "to":
        return "TO"
    if tag == "HYPH" or re.fullmatch(r"[-–—]+|\.\.\.|…|[:;]", word):
        return ":"
    if word == "#":
        return "#"
    return None if tag in ONLY_IN_EWT else {"-LRB-": "(", "-RRB-": ")"}.get(tag, tag)


def spans(words: list[str]) -> Iterator[tuple[int, int]]:
    """Place words among the characters that are not spaces. NLTK writes " as two characters."""
    start = 0
    for word in words:
        end = start + len(re.sub(r"\s", "", re.sub("``|''", '"', word)))
        yield start, end
        start = end


def score_ewt(treebank: Path, corpus: Path, module: str) -> dict[str, float]:
    from nltk import word_tokenize

    texts = [text for paragraph in paragraphs(treebank) for text in paragraph]
    sentences, truths = [word_tokenize(text) for text in texts], []
    for tokens, words, tags in zip(sentences, *load(corpus), strict=True):
        gold = dict(zip(spans(words), map(by_nltk_conventions, words, tags), strict=True))
        truths.append([gold.get(span) for span in spans(tokens)])
    return count_errors(module, sentences, truths)


def score_sample(corpus: Path, module: str) -> dict[str, float]:
    return count_errors(module, *load(corpus))


def count_errors(module: str, sentences: list[list[str]], truths: list[list]) -> dict[str, float]:
    guesses = import_module(module).pos_tag_sents(sentences)
    scored = [
        (word, guess == truth)
        for guessed, tags in zip(guesses, truths, strict=True)
        for (word, guess), truth in zip(guessed, tags, strict=True)
        if truth
    ]
    wrong = [word for word, right in scored if not right]
    return {
        "scored": len(scored),
        "errors": len(wrong),
        "word_errors": sum(any(map(str.isalnum, word)) for word in wrong),
        "accuracy": 1 - len(wrong) / len(scored),
    }


def score_tokens(treebank: Path) -> dict[str, float]:
    texts = [re.sub("[‘’]", "'", " ".join(paragraph)) for paragraph in paragraphs(treebank)]
    ours, theirs = (
        {
            (number, span, word)
            for number, words in enumerate(map(import_module(module).word_tokenize, texts))
            for span, word in zip(spans(words), words, strict=True)
        }
        for module in (OURS, NLTK)
    )
    return {"tokens": len(theirs), "share": len(ours & theirs) / len(theirs)}


def adaptors(bench: Bench) -> Iterator[Table | Target]:
    texts = prose(bench, 1_000_000, "sentences")
    calls = {name: partial(time_adaptor, name, texts) for name in ADAPTORS}
    results = bench.compare(calls)
    ratios = {name: result["seconds"] / result["under"] for name, result in results.items()}
    yield Table(
        "Adaptors, on 1 MB of prose",
        {"Call": "", "Seconds": ".3f", "The Tagger's, seconds": ".3f", "Ratio": ".2f"},
        [[name, *result.pick("seconds under"), ratios[name]] for name, result in results.items()],
        "Both are fresh from loading, with nothing cached. TextBlob's is beside tag_text, as it "
        "splits words too. spaCy's sets both kinds of tag on documents of ten sentences.",
    )
    for name, ratio in ratios.items():
        yield Target(f"{name}: times the Tagger's time", ratio, at_most=2)


def time_adaptor(name: str, corpus: Path) -> dict[str, float]:
    call, under = ADAPTORS[name](load(corpus)[0])
    return {"seconds": timed(call)[1], "under": timed(under)[1]}


def with_nltk(batch: bool, texts: list[str]) -> tuple[Callable, Callable]:
    from perceptext import Tagger
    from perceptext.integrations.nltk import pos_tag, pos_tag_sents, word_tokenize

    sentences, tagger = list(map(word_tokenize, texts)), Tagger.english("penn")
    pos_tag([]), tagger.tag([])
    if batch:
        return partial(pos_tag_sents, sentences), partial(tagger.tag_sents, sentences)
    return partial(list, map(pos_tag, sentences)), partial(list, map(tagger.tag, sentences))


def with_textblob(texts: list[str]) -> tuple[Callable, Callable]:
    from perceptext import Tagger
    from perceptext.integrations.textblob import PerceptronTagger

    adaptor, tagger = PerceptronTagger(), Tagger.english("penn")
    adaptor.tag(""), tagger.tag_text("")
    return partial(list, map(adaptor.tag, texts)), partial(list, map(tagger.tag_text, texts))


def with_spacy(texts: list[str]) -> tuple[Callable, Callable]:
    import spacy

    from perceptext import Tagger

    nlp = spacy.blank("en")
    docs = [nlp(" ".join(texts[start : start + 10])) for start in range(0, len(texts), 10)]
    words = [[token.text for token in doc] for doc in docs]
    component, taggers = nlp.add_pipe("perceptext"), [Tagger.english(), Tagger.english("penn")]
    nlp("."), [tagger.tag([]) for tagger in taggers]
    return partial(list, map(component, docs)), lambda: [t.tag_sents(words) for t in taggers]


ADAPTORS = {
    "pos_tag": partial(with_nltk, False),
    "pos_tag_sents": partial(with_nltk, True),
    "TextBlob tagger": with_textblob,
    "spaCy component": with_spacy,
}
