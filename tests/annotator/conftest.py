"""A small made-up language, with fused words, elision, agreement and regular endings."""

import random
import warnings

import pytest

from perceptext import Annotator

FUSED = {("de", "o"): "do", ("de", "a"): "da", ("em", "o"): "no", ("em", "a"): "na"}


def stem(choose):
    return "".join(choose.choice("bcfglmprstv") + choose.choice("aeiu") for _ in range(2)) + "t"


def phrase(choose, stems):
    gender, number = choose.choice(["Masc", "Fem"]), choose.choice(["Sing", "Plur"])
    ending, features = "oa"[gender == "Fem"], f"Gender={gender}|Number={number}"
    lemma, plural = choose.choice(stems) + ending, "s" * (number == "Plur")
    words = [
        (ending + plural, "o", "DET", "D", features),
        (lemma + plural, lemma, "NOUN", "N", features),
    ]
    if choose.random() < 0.3:  # Only its noun tells this adjective's gender.
        words.append(("verde" + plural, "verde", "ADJ", "A", features))
    return words


def sentence_lines(choose, stems):
    verb, preposition = choose.choice(stems), choose.choice(["de", "em"])
    groups = [[word] for word in phrase(choose, stems)]
    groups.append([(verb + "ou", verb + "ar", "VERB", "V", "Tense=Past")])
    if choose.random() < 0.3:
        groups[-1].append(("lhe", "ele", "PRON", "P", "Case=Dat"))
    first, *rest = phrase(choose, stems)
    marker = (preposition, preposition, "ADP", "S", "_")
    groups += [[marker, first]] if (preposition, first[0]) in FUSED else [[marker], [first]]
    groups += [[word] for word in rest]
    if choose.random() < 0.2:
        groups.append([(f"{choose.randrange(1, 99)} 000", "_", "NUM", "_", "_")])
    groups.append([(".", ".", "PUNCT", "F", "_")])
    groups[0][0] = (groups[0][0][0].capitalize(), *groups[0][0][1:])
    lines, number = [], 1
    for at, group in enumerate(groups):
        misc, forms = "SpaceAfter=No" if at == len(groups) - 2 else "_", tuple(w[0] for w in group)
        if len(group) > 1:
            lines.append(
                [f"{number}-{number + 1}", FUSED.get(forms, "".join(forms)), *"_" * 7, misc]
            )
        for word in group:
            lines.append([str(number), *word, "0", "dep", "_", "_" if len(group) > 1 else misc])
            number += 1
    return "".join("\t".join(line) + "\n" for line in lines) + "\n"


def write_treebank(path, sentences, seed):
    choose = random.Random(seed)
    stems = ["gat", "cas", "livr", "fal", *(stem(choose) for _ in range(sentences // 2))]
    path.write_text("".join(sentence_lines(choose, stems) for _ in range(sentences)), "utf-8")
    return path


@pytest.fixture(scope="session")
def treebank(tmp_path_factory):
    return write_treebank(tmp_path_factory.mktemp("treebank") / "train.conllu", 1200, 0)


@pytest.fixture(scope="session")
def unseen(tmp_path_factory):
    """A treebank whose nouns and verbs are nearly all new."""
    return write_treebank(tmp_path_factory.mktemp("treebank") / "test.conllu", 200, 1)


@pytest.fixture(scope="session")
def annotator(treebank):
    return Annotator.train(treebank)


@pytest.fixture(scope="session")
def english():
    return Annotator.english()


@pytest.fixture
def conllu(tmp_path):
    """Write sentences of `(form, lemma, upos, xpos, features)`, with this in MISC."""

    def write(sentences, misc="_", name="made.conllu"):
        lines = [
            "".join(
                f"{n}\t" + "\t".join(word) + f"\t0\tdep\t_\t{misc}\n"
                for n, word in enumerate(each, 1)
            )
            for each in sentences
        ]
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def quietly():
    def train(*paths, **options):
        with warnings.catch_warnings(action="ignore"):
            return Annotator.train(*paths, **options)

    return train
