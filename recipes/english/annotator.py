"""Build the English annotator: the bundled taggers, and choosers that read their tags."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from perceptext import Tagger
from perceptext.annotator.basis import keys_of
from perceptext.annotator.decoding import hints_of
from perceptext.annotator.state import AnnotatorState, Layer
from perceptext.annotator.subjects import LemmaSubject, TagSubject
from perceptext.annotator.training import runs
from perceptext.engine import modelfile
from perceptext.models import bundled_path
from perceptext.tagger.state import TaggerState
from perceptext.text.rules import TextRules
from perceptext.training import choosing
from perceptext.training.folds import Folds
from recipes.english import corpora, lists
from recipes.english.phrases import noun_phrases

NAME = "english-annotator"
TAGGERS = {"upos": "english", "xpos": "english-penn", "entities": "english-entities"}
# Where GUM has a slip, or differs from EWT.
_LEMMAS = {("fled", "flead"): "flee", ("people", "person"): "people", ("whom", "who"): "whom"}
# The fields of a row. Phrases learn to live with the taggers' mistakes, but lemmas and features
# should fit the tags that come out with them.
FORM, LEMMA, FEATURES, PHRASE, UPOS, PENN, GUESSED_UPOS, GUESSED_PENN = range(8)
CHOSEN = {
    "features": (FEATURES, [UPOS, PENN]),
    "noun_phrases": (PHRASE, [GUESSED_UPOS, GUESSED_PENN]),
    "lemma": (LEMMA, [UPOS, PENN]),
}


def sentences(folder: Path, split: str) -> Iterator[list[tuple]]:
    taggers = Tagger.english(), Tagger.english("penn")
    trees = [tree for name in corpora.TREEBANKS for tree in corpora.trees(name, folder, split)]
    counts = Counter((node.form.lower(), node.lemma) for tree in trees for node in tree)
    for tree in trees:
        guesses = [tagger.tag([node.form for node in tree]) for tagger in taggers]
        yield [
            (
                *(node.form, _lemma(node, counts), node.features.strip("_")),
                *(phrase, node.upos, corpora.as_in_ewt(node), upos, penn),
            )
            for node, phrase, (_, upos), (_, penn) in zip(
                tree, noun_phrases(tree), *guesses, strict=True
            )
        ]


def _lemma(node: corpora.Node, counts: Counter[tuple[str, str]]) -> str | None:
    """The treebanks also mend misspelt words. A rare slip would teach "the" to be "they"."""
    pair = node.form.lower(), node.lemma
    rare = "Typo=Yes" in node.features and counts[pair] < 2
    return None if rare or node.lemma == "_" else _LEMMAS.get(pair, node.lemma)


def build(folder: Path) -> bytes:
    folds = Folds()
    examples = [(folds.of(row[FORM] for row in rows), rows) for rows in sentences(folder, "train")]
    states = {
        name: TaggerState.read(modelfile.load(bundled_path(model)))
        for name, model in TAGGERS.items()
    }
    layers = {name: Layer.of(state) for name, state in states.items()}
    known = {(row[FORM].lower(), row[UPOS]) for _, rows in examples for row in rows}
    for name, (place, basis) in CHOSEN.items():
        subject = LemmaSubject(hints_of(states["upos"])) if name == "lemma" else TagSubject()
        for word, tags, lemma in lists.irregular() if name == "lemma" else ():
            if (word, tags[0]) not in known:
                subject.add_irregular(word, *keys_of(tags), lemma)
        trainer = choosing.trained(subject, runs(examples, place, basis), 0)
        layers[name] = Layer.of(trainer.frozen(), ("upos", "xpos"))
    words = sum(len(rows) for _, rows in examples)
    return AnnotatorState(TextRules.current("english"), layers, words).pack(TAGGERS)
