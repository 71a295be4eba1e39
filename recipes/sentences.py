"""Train a sentence splitter, as the bundled one was: python recipes/sentences.py DATA OUTPUT

DATA/tagging holds a folder for each treebank named below, with its train.conllu.xz. The treebanks'
paragraphs are laid out in the ways that people lay out text, so that line ends can be learned too.
Bundle a better one under a new name: `perceptext.text.rules` says why.
"""

import argparse
import lzma
import re
import zlib
from array import array
from collections.abc import Iterator
from pathlib import Path
from random import Random

from perceptext.engine import modelfile
from perceptext.engine.learner import Example, Learner
from perceptext.engine.updates import on_mistake, rival_within
from perceptext.text.rules import SENTENCE_ROWS, TextRules
from perceptext.text.sentences import Boundaries
from perceptext.text.words import Words

TREEBANKS = {
    "english": ["ud-en-ewt", "ud-en-gum-open"],
    "generic": ["ud-pt-bosque", "ud-ru-taiga", "ud-ko-gsd", "ud-en-gum-open"],
}
EPOCHS = 10
MARGIN = 30
DROPOUT = 0.3
LISTS = 1500  # Of a few brief lines, which can look as even as wrapped ones.
MOST_SENTENCES = 12  # In a paragraph; some treebanks mark none.

Question = tuple[array, int]  # The rows of the features, and whether a sentence starts.


def paragraphs(path: Path) -> Iterator[list[str]]:
    sentences: list[str] = []
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        for line in lines:
            if sentences and re.match(r"# new(par|doc)\b", line):
                yield sentences
                sentences = []
            elif line.startswith("# text = "):
                sentences.append(line.removeprefix("# text = ").strip())
    yield sentences


def in_parts(sentences: list[str]) -> Iterator[list[str]]:
    for start in range(0, len(sentences), MOST_SENTENCES):
        yield sentences[start : start + MOST_SENTENCES]


def wrapped(text: str, width: int, raggedness: float, random: Random) -> str:
    """Turn some spaces into line ends. People and proportional fonts leave a ragged edge."""
    lines = []
    while text:
        room = round(width * (1 - raggedness * random.random()))
        end = len(text) if len(text) <= room else text.rfind(" ", 0, room + 1)
        end = end if end > 0 else (text + " ").find(" ", 1)
        lines.append(text[:end])
        text = text[end + 1 :]
    return "\n".join(lines)


def layouts(run: list[list[str]], random: Random) -> Iterator[tuple[list[str], list[str]]]:
    """Lay out a run of paragraphs. Yield its sentences, and the units that start a new line."""
    sentences = [sentence for paragraph in run for sentence in paragraph]
    joined = [" ".join(paragraph) for paragraph in run]
    for width, raggedness in (
        (random.randint(65, 80), 0),
        (random.randint(50, 120), random.choice([0, 0.1, 0.2])),
        (random.randint(20, 60), random.choice([0, 0.2, 0.5])),
    ):
        for paragraph, text in zip(run, joined, strict=True):
            yield paragraph, [wrapped(text, width, raggedness, random)]
    width = random.randint(60, 100)
    for paragraph in run:  # Text with no capitals or stops gets wrapped too.
        bare = [sentence.lower().rstrip(". ") or sentence for sentence in paragraph]
        yield bare, [wrapped(" ".join(bare), random.randint(65, 80), 0, random)]
    yield sentences, [wrapped(text, width, 0, random) for text in joined]
    yield sentences, random.choice([sentences, joined])
    chat = as_chat([sentence for sentence in sentences if len(sentence) < 90], random)
    yield chat, chat


def as_chat(sentences: list[str], random: Random) -> list[str]:
    """Drop the full stops, as people do in messages and lists."""
    lines = [sentence.rstrip(".! ") or sentence for sentence in sentences]
    if random.random() < 0.6:
        return [line.lower() for line in lines]
    bullet = random.choice(["- ", "* ", "• ", "{}. ", "{}) "]) if random.random() < 0.3 else ""
    return [bullet.format(number) + line for number, line in enumerate(lines, 1)]


def starts(parts: list[str]) -> set[int]:
    offsets = [0]
    for part in parts:
        offsets.append(offsets[-1] + len(part) + 1)
    return set(offsets)


def disguised(text: str) -> str:
    """Swap letters, to stand for a language whose words were never seen."""
    return text.translate(str.maketrans("aeiostnrAEIOSTNR", "eioatnrsEIOATNRS"))


def gap_questions(splitter: Boundaries, sentences: list[str]) -> Iterator[Question]:
    truth = starts(sentences)
    for offset, _, rows in splitter.examples(" ".join(sentences), truth):
        yield array("i", rows), offset in truth


def line_questions(
    splitter: Boundaries, sentences: list[str], units: list[str]
) -> Iterator[Question]:
    truth, meant = starts(sentences), starts(units)
    for offset, about_line, rows in splitter.examples("\n".join(units), truth):
        # A full line that happens to end a sentence teaches nothing.
        if about_line and (offset in meant or offset not in truth):
            yield array("i", rows), offset in meant


def questions(rules: str, corpus: list[list[str]], random: Random) -> Iterator[Question]:
    splitter = Boundaries(Words(TextRules.first(rules)), array("b", bytes(SENTENCE_ROWS)))
    for paragraph in corpus:
        yield from gap_questions(splitter, paragraph)
        if random.random() < 0.3:
            recase = random.choice([str.lower, str.lower, str.upper])
            yield from gap_questions(splitter, [recase(sentence) for sentence in paragraph])
        if rules == "generic":
            yield from gap_questions(splitter, [disguised(sentence) for sentence in paragraph])
    start = 0
    while run := corpus[start : start + random.choice([1, 2, 3, 4, 12])]:
        start += len(run)
        if rules == "generic" and random.random() < 0.5:
            run = [[disguised(sentence) for sentence in paragraph] for paragraph in run]
        for sentences, units in layouts(run, random):
            yield from line_questions(splitter, sentences, units)
    for longest in (12, 20, 30):
        brief = [line for paragraph in corpus for line in paragraph if len(line) <= longest]
        for _ in range(LISTS):
            lines = as_chat(random.sample(brief, random.randint(2, 5)), random)
            yield from line_questions(splitter, lines, lines)


def train(asked: list[Question], random: Random) -> array:
    """Return the averaged weights for "starts" over "goes on", as signed bytes."""
    learner, example = Learner(SENTENCE_ROWS, 2), Example()
    for _ in range(EPOCHS):
        random.shuffle(asked)
        for rows, truth in asked:
            example.clear()
            for row in rows:
                if random.random() >= DROPOUT:
                    example.add(row, 1)
            learner.score(example)
            on_mistake(learner, example, truth, rival_within(learner, truth, MARGIN), 1)
    weights = [learner.mean(row, 1) - learner.mean(row, 0) for row in range(SENTENCE_ROWS)]
    unit = max(map(abs, weights)) / 127
    return array("B", [round(weight / unit) & 0xFF for weight in weights])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    folder = args.data / "tagging"
    arrays = {}
    for rules, names in TREEBANKS.items():
        corpus = [
            part
            for name in names
            for paragraph in paragraphs(folder / name / "train.conllu.xz")
            for part in in_parts(paragraph)
        ]
        random = Random(0)
        weights = train(list(questions(rules, corpus, random)), random)
        arrays[rules] = bytearray(zlib.compress(weights, 9))
    modelfile.save(args.output, modelfile.pack("perceptron", {}, arrays))


if __name__ == "__main__":
    main()
