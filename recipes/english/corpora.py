"""Read the treebanks, the entity corpus and the model-labelled text as sentences of `Word`."""

import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from perceptext.text import NOT_GIVEN

type Word = tuple[str, ...]  # Its form, and its tag in each layer.
type Sentence = list[Word]
FORM, UPOS, PENN, ENTITY = range(4)
EWT, GUM = TREEBANKS = ("ud-en-ewt", "ud-en-gum-open")


class Node(NamedTuple):
    form: str
    upos: str
    penn: str
    number: int
    head: int
    relation: str
    space_after: bool
    lemma: str
    features: str


def model_labelled(folder: Path) -> Iterator[Sentence]:
    for path in sorted(folder.glob("labelled/english-*.tsv.xz")):
        yield from _rows(path)


def entities(folder: Path, split: str) -> Iterator[Sentence]:
    return entity_file(folder / "tagging" / "uner-en-ewt" / f"{split}.txt.xz")


def entity_file(path: Path) -> Iterator[Sentence]:
    """It has a word, a tab and a tag on each line."""
    for rows in _rows(path):
        yield [(form, NOT_GIVEN, NOT_GIVEN, tag) for form, tag in rows]


def treebank(name: str, folder: Path, split: str) -> Iterator[Sentence]:
    """Some training sentences come again with their compounds whole, as NLTK leaves them."""
    for number, tree in enumerate(trees(name, folder, split)):
        yield _words(tree)
        unsplit = _with_hyphens_unsplit(tree)
        if split == "train" and number % 2 and len(unsplit) < len(tree):
            yield _words(unsplit)


def _rows(path: Path) -> Iterator[list[tuple[str, ...]]]:
    for block in lzma.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        yield [tuple(line.split("\t")) for line in block.split("\n")]


def trees(name: str, folder: Path, split: str) -> Iterator[list[Node]]:
    for rows in _rows(folder / "tagging" / name / f"{split}.conllu.xz"):
        yield [
            Node(
                form,
                upos,
                penn,
                int(number),
                int(head),
                relation,
                "SpaceAfter=No" not in misc,
                lemma,
                features,
            )
            for number, form, lemma, upos, penn, features, head, relation, _, misc in (
                row for row in rows if row[0].isdigit()
            )
        ]


def _words(tree: list[Node]) -> Sentence:
    return [(node.form, node.upos, as_in_ewt(node), NOT_GIVEN) for node in tree]


def as_in_ewt(node: Node) -> str:
    """GUM gives these marks other Penn tags than EWT does, and a model can follow only one."""
    return "," if node.penn == ":" and node.form in (";", "--", "—", "–") else node.penn


def _with_hyphens_unsplit(tree: list[Node]) -> list[Node]:
    groups: list[list[Node]] = []
    for node in tree:
        last = groups[-1][-1] if groups else None
        if last and not last.space_after and "HYPH" in (node.penn, last.penn):
            groups[-1].append(node)
        else:
            groups.append([node])
    return [_compound(group) if len(group) > 1 else group[0] for group in groups]


def _compound(parts: list[Node]) -> Node:
    """It takes its head's tag, but before a noun it is an adjective, as in the Penn Treebank."""
    inside = {part.number for part in parts}
    heads = [part for part in parts if part.head not in inside and part.form != "-"]
    head = (heads or parts)[-1]
    if head.relation in ("amod", "compound") and head.upos not in ("PROPN", "NUM"):
        head = head._replace(upos="ADJ", penn="JJ")
    return head._replace(form="".join(part.form for part in parts))
