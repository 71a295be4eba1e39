"""Take text and words from CoNLL-U files, and score a system's output by the official scorer."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.harness.bench import Bench

SENTENCES_A_PARAGRAPH = 8
_WORD = re.compile(r"(?m)^\d+\t.*")  # Neither a token of several words nor an empty node.


def running_text(*treebanks: Path) -> str:
    """Join the sentences into paragraphs: with spaces, unless none ends in one, as in Chinese."""
    blocks = [block for treebank in treebanks for block in _blocks(treebank)]
    texts = [re.search(r"(?m)^# text = (.*)", block)[1] for block in blocks]
    gap = " " if any(map(_ends_in_space, blocks)) else ""
    starts = range(0, len(texts), SENTENCES_A_PARAGRAPH)
    return "\n\n".join(gap.join(texts[at : at + SENTENCES_A_PARAGRAPH]) for at in starts)


def gold_rows(treebank: Path) -> list[list[list[str]]]:
    """Return each sentence's words, as their form, lemma, UPOS, XPOS and features."""
    return [[line.split("\t")[1:6] for line in _WORD.findall(b)] for b in _blocks(treebank)]


def opening(bench: Bench, treebank: Path, words: int) -> Path:
    """Return a treebank of the fewest first sentences that hold so many words."""

    def make() -> bytes:
        kept, count = [], 0
        for block in _blocks(treebank):
            if count < words:
                kept.append(f"{block}\n\n")
                count += len(_WORD.findall(block))
        return "".join(kept).encode()

    return bench.made(f"corpora/{treebank.parent.name}-{treebank.stem}-{words}.conllu", make)


def as_conllu(sentences: Iterable[Iterable[Sequence[str | None]]]) -> str:
    """Write words that are shaped as in `gold_rows`. Columns may be empty, or left off the end."""
    lines = []
    for sentence in sentences:
        for number, row in enumerate(sentence, 1):
            cells = [str(number), *(cell or "_" for cell in row), *"_" * (9 - len(row))]
            lines.append("\t".join(cells))
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def official_scores(gold: str, guess: str) -> dict[str, float]:
    """Return the F1 of one CoNLL-U text against another, for all but the syntax."""
    from udtools import udeval

    truth, output = (
        udeval.load_conllu(io.StringIO(_WORD.sub(_chained, text)), name, {})
        for name, text in {"the treebank": gold, "the output": guess}.items()
    )
    scores = udeval.evaluate(truth, output)
    names = ("Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas")
    return {name: scores[name].f1 for name in names}


def _chained(word: re.Match[str]) -> str:
    """The scorer insists on a tree, so every word hangs from the one before."""
    cells = word[0].split("\t")
    cells[6:9] = str(int(cells[0]) - 1), "dep", "_"
    return "\t".join(cells)


def _blocks(treebank: Path) -> list[str]:
    return re.split(r"\n{2,}", treebank.read_text(encoding="utf-8").strip("\n"))


def _ends_in_space(block: str) -> bool:
    # A token of several words comes before the last of them, and holds their spacing.
    last = _WORD.findall(block)[-1].partition("\t")[0]
    return "SpaceAfter=No" not in re.search(rf"(?m)^(\d+-)?{last}\t.*", block)[0]
