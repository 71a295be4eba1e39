"""Rebuild the bundled English taggers and then the annotator, which names them, on a CPU.

    pip install spacy-lookups-data==1.0.5
    python -m recipes.english DATA_FOLDER [MODEL...]

The folder is laid out as benchmarks/README.md describes. The model card gives credit and licences.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from perceptext.engine import modelfile
from perceptext.models import bundled_path
from perceptext.tagger.lexicon import SHARED_LISTS, Lexicon
from perceptext.tagger.schema import CURRENT, FOR_ENTITIES
from perceptext.tagger.state import TaggerState
from perceptext.tagger.task import TaggerTask, calibrated
from perceptext.training import driver
from perceptext.training.local import LocalCorpus
from perceptext.training.shard import Shard
from recipes.english import annotator, corpora, lists
from recipes.english.copies import Copier
from recipes.english.corpora import ENTITY, FORM, PENN, UPOS, Sentence

Source = Callable[[Path, str], Iterable[Sentence]]  # Of a folder and a split.


class Recipe(NamedTuple):
    layer: int
    gold: dict[Source, int]  # How often each is repeated among the model-labelled text.


_TREEBANKS: dict[Source, int] = {
    partial(corpora.treebank, corpora.EWT): 12,
    partial(corpora.treebank, corpora.GUM): 3,
}
RECIPES = {
    "english": Recipe(UPOS, _TREEBANKS),
    "english-penn": Recipe(PENN, _TREEBANKS),
    "english-entities": Recipe(ENTITY, {corpora.entities: 5}),
}
EPOCHS, FEATURES = 4, 240_000
# With this much text, parts of speech gain nothing from these, and each costs time.
SPARED = {"tags", "hint", "cluster_4", "prefix_4", "suffix_2@-1", "suffix_2@1", "last_tag"}
SPARED |= {"cluster_6 cluster_6@1"}


def sentences(folder: Path, recipe: Recipe) -> Iterator[Sentence]:
    """A sentence's repeats and copies stay together, so that they share its fold."""
    copier = Copier(0)
    for source, repeats in recipe.gold.items():
        yield from copier.with_copies(
            sentence for sentence in source(folder, "train") for _ in range(repeats)
        )
    yield from copier.with_copies(corpora.model_labelled(folder))


def tagged(given: Iterable[Sentence], layer: int) -> Iterator[list[tuple[str, ...]]]:
    return (list(map(itemgetter(FORM, layer), sentence)) for sentence in given)


def trained(folder: Path, recipe: Recipe) -> TaggerState:
    task = TaggerTask.new(0, lists.clusters(), lists.lexicon(), "english", FEATURES, False)
    schema = FOR_ENTITIES if recipe.layer == ENTITY else CURRENT
    templates = [each for each in schema.templates if recipe.layer == ENTITY or each not in SPARED]
    # So much text has new marks enough to learn from.
    atom_ids = {name: id for name, id in schema.atom_ids.items() if name != "stand_in"}
    task.state = task.state._replace(schema=schema._replace(atom_ids=atom_ids, templates=templates))
    with Shard(task, tagged(sentences(folder, recipe), recipe.layer)) as shard:
        return driver.train(task, LocalCorpus(shard), EPOCHS)[0]


def save_lists(lexicon: Lexicon) -> int:
    """Write the word lists that the taggers share, and return their checksum."""
    lists_alone = Lexicon()._replace(
        clusters=lexicon.clusters, hints=lexicon.hints, hint_names=lexicon.hint_names
    )
    modelfile.save(bundled_path(SHARED_LISTS), modelfile.pack("word lists", *lists_alone.stored()))
    return modelfile.load(bundled_path(SHARED_LISTS)).checksum


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "models", nargs="*", metavar="MODEL", help=", ".join([*RECIPES, annotator.NAME])
    )
    args = parser.parse_args()
    for name in filter(RECIPES.__contains__, args.models or RECIPES):
        recipe = RECIPES[name]
        dev = (sentence for source in recipe.gold for sentence in source(args.data, "dev"))
        state, tally = calibrated(trained(args.data, recipe), list(tagged(dev, recipe.layer)))
        data, score = state.pack(save_lists(state.lexicon)), tally.result()
        modelfile.save(bundled_path(name), data)
        print(f"{name}: {len(data):,} bytes; {score.span_f1 or score.accuracy:.2%} on the dev sets")
    modelfile.save(bundled_path(annotator.NAME), annotator.build(args.data))


if __name__ == "__main__":
    main()
