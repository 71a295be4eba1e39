"""Make the word lists that the English taggers share, from spacy-lookups-data."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

LISTED_WORDS = 150_000


@cache
def table(name: str) -> Any:
    path = files("spacy_lookups_data") / "data" / f"en_{name}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))


def clusters() -> dict[str, str]:
    """The package stores a path as a number, from its lowest bit up. Common words come first."""
    paths = table("lexeme_cluster")
    return {word: f"{path:b}"[::-1] for word, path in paths.items() if path and word.count("-") < 2}


def lexicon() -> dict[str, set[str]]:
    """Return the word classes that WordNet gives each common word, and how it is capitalised."""
    chances, lemmas = table("lexeme_prob"), table("lemma_lookup")
    wordnet = defaultdict(set)
    for word_class, words in table("lemma_index").items():
        for word in words:
            wordnet[word].add(word_class)
    entries = {}
    for word in {word.lower() for word in list(chances)[:LISTED_WORDS] if word.isalpha()}:
        inflected = {f"inflected {name}" for name in wordnet[lemmas.get(word)] & {"noun", "verb"}}
        odds = chances.get(word.capitalize(), -20) - chances.get(word, -20)
        case = "mostly" if odds > 0.3 else "often" if odds > -1.2 else "seldom"
        entries[word] = wordnet[word] | inflected | {f"{case} capitalised"}
    return dict(sorted(entries.items()))


def irregular() -> Iterator[tuple[str, tuple[str, str], str]]:
    """Yield WordNet's common irregular forms that are no lemmas, with their tags and lemmas."""
    common = set(list(table("lexeme_prob"))[: 2 * LISTED_WORDS])
    for word_class, forms in table("lemma_exc").items():
        lemmas = set(table("lemma_index")[word_class])
        for word, (lemma, *_) in forms.items():
            if word in common and word.isalpha() and len(word) > 3 and word not in lemmas:
                for penn in _penn_tags(word, word_class):
                    yield word, (word_class.upper(), penn), lemma


def _penn_tags(word: str, word_class: str) -> list[str]:
    if word_class == "verb":
        return ["VBG"] if word.endswith("ing") else ["VBZ"] if word[-1] == "s" else ["VBD", "VBN"]
    degree = "S" if word.endswith("st") else "R"
    return [{"noun": "NNS", "adj": "JJ" + degree, "adv": "RB" + degree}[word_class]]
