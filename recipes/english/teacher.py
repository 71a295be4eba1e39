"""Fine-tune RoBERTa to tag, and label plain sentences with it: the source of DATA/labelled.

    pip install torch transformers
    python -m recipes.english.teacher DATA SENTENCES.txt DATA/labelled/english-1.tsv.xz

SENTENCES has a sentence a line, with a space between tokens. It must share no text with a dev or
test split. The output has the columns word, UPOS, Penn tag and entity, from the mean of several
teachers. For 28 million tokens it takes ten minutes on one large GPU.
"""

import argparse
import lzma
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import torch
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from perceptext.evaluation.tally import Tally
from perceptext.text import NOT_GIVEN
from recipes.english import corpora
from recipes.english.corpora import ENTITY, FORM, PENN, UPOS, Sentence

LAYERS = {"UPOS": UPOS, "Penn": PENN, "entities": ENTITY}
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
START, PAD, END, IGNORED = 0, 1, 2, -100
MOST_PIECES = 5  # Of one word.
MOST_WORDS = 100  # That are read at once, so that their pieces fit RoBERTa's 512.
TRAINING_BATCH, LABELLING_BATCH = 96, 768
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")  # RoBERTa would spell curly quotes as bytes.


class Teacher(torch.nn.Module):
    """Each layer's tag is read from the states of a word's first and last pieces."""

    def __init__(self, base: str, tagsets: list[list[str]]) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(base, add_pooling_layer=False, dtype=torch.float32)
        width = 2 * self.body.config.hidden_size
        self.base, self.drop = base, torch.nn.Dropout(0.1)
        self.heads = torch.nn.ModuleList(torch.nn.Linear(width, len(tags)) for tags in tagsets)

    def forward(self, batch: list[Sentence]) -> list[torch.Tensor]:
        ids, firsts, lasts = tensors(self.base, batch)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            states = self.body(ids, attention_mask=ids != PAD).last_hidden_state.flatten(0, 1)
            words = self.drop(torch.cat([states[firsts], states[lasts]], 1))
            return [head(words).float() for head in self.heads]


_tokenizer = cache(AutoTokenizer.from_pretrained)


@cache
def pieces(base: str, form: str) -> list[int]:
    spelled = " " + form.translate(_STRAIGHT)
    return _tokenizer(base).encode(spelled, add_special_tokens=False)[:MOST_PIECES]


def tensors(base: str, batch: list[Sentence]) -> list[torch.Tensor]:
    """Return the padded pieces, and the place among them of each word's first and last."""
    split = [[pieces(base, word[FORM]) for word in sentence] for sentence in batch]
    width = 2 + max(sum(map(len, words)) for words in split)
    rows, firsts, lasts = [], [], []
    for number, words in enumerate(split):
        row = [START]
        for word in words:
            firsts.append(number * width + len(row))
            row += word
            lasts.append(number * width + len(row) - 1)
        rows.append([*row, END] + [PAD] * (width - len(row) - 1))
    return [torch.tensor(values, device=DEVICE) for values in (rows, firsts, lasts)]


def in_parts(sentences: list[Sentence]) -> list[Sentence]:
    return [
        each[at : at + MOST_WORDS] for each in sentences for at in range(0, len(each), MOST_WORDS)
    ]


def train(
    base: str, tagsets: list[list[str]], lessons: list[Sentence], epochs: int, seed: int
) -> Teacher:
    torch.manual_seed(seed)
    random, model = Random(seed), Teacher(base, tagsets).to(DEVICE).train()
    groups = [{"params": model.body.parameters()}, {"params": model.heads.parameters(), "lr": 5e-4}]
    optimiser = torch.optim.AdamW(groups, lr=6e-5, fused=DEVICE == "cuda")
    starts = range(0, len(lessons), TRAINING_BATCH)
    steps = epochs * len(starts)
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 16, steps)
    for _ in range(epochs):
        order = sorted(lessons, key=lambda sentence: len(sentence) + 20 * random.random())
        for start in random.sample(starts, len(starts)):
            loss(model, tagsets, order[start : start + TRAINING_BATCH]).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    return model.eval()


def loss(model: Teacher, tagsets: list[list[str]], batch: list[Sentence]) -> torch.Tensor:
    total = torch.zeros((), device=DEVICE)
    for layer, tags, scores in zip(LAYERS.values(), tagsets, model(batch), strict=True):
        numbers = {tag: number for number, tag in enumerate(tags)}
        truths = [numbers.get(word[layer], IGNORED) for sentence in batch for word in sentence]
        wanted = torch.tensor(truths, device=DEVICE)
        total += torch.nn.functional.cross_entropy(scores, wanted, reduction="sum")
    return total / (16 * TRAINING_BATCH)


@torch.inference_mode()
def label(
    teachers: list[Teacher], tagsets: list[list[str]], sentences: list[Sentence]
) -> list[Sentence]:
    """Return the sentences with the teachers' tags. Those of like length are read together."""
    order = sorted(range(len(sentences)), key=lambda at: len(sentences[at]))
    labelled = list(sentences)
    for start in range(0, len(order), LABELLING_BATCH):
        places = order[start : start + LABELLING_BATCH]
        votes = zip(
            *(teacher([sentences[at] for at in places]) for teacher in teachers), strict=True
        )
        columns = [
            [tags[number] for number in sum(each.softmax(1) for each in layer).argmax(1).tolist()]
            for tags, layer in zip(tagsets, votes, strict=True)
        ]
        rows = zip(*columns, strict=True)
        for at in places:
            labelled[at] = [(word[FORM], *next(rows)) for word in sentences[at]]
    return labelled


def gold(folder: Path, split: str) -> Iterator[Sentence]:
    for name in corpora.TREEBANKS:
        yield from corpora.treebank(name, folder, split)
    yield from corpora.entities(folder, split)


def report(truths: list[Sentence], guesses: list[Sentence]) -> None:
    for name, layer in LAYERS.items():
        tally = Tally()
        for truth, guess in zip(truths, guesses, strict=True):
            if truth[0][layer] != NOT_GIVEN:
                tags = [[word[layer] for word in sentence] for sentence in (truth, guess)]
                tally.add_sentences(*tags, [1.0] * len(truth), [truth])
        score = tally.result()
        print(f"{name}: {score.span_f1 or score.accuracy:.2%} on the dev sets")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path)
    add("sentences", type=Path)
    add("output", type=Path)
    add("--entities", type=Path, help="more BIO entities to learn, such as wikigold's, in xz")
    add("--base", default="FacebookAI/roberta-base", help="RoBERTa's name or folder")
    add("--teachers", type=int, default=3)
    add("--epochs", type=int, default=6)
    args = parser.parse_args()
    torch.backends.cuda.enable_cudnn_sdp(False)  # It would plan anew for each length of sentence.
    more = corpora.entity_file(args.entities) if args.entities else []
    lessons = in_parts([*gold(args.data, "train"), *more])
    tagsets = [
        sorted({word[layer] for sentence in lessons for word in sentence} - {NOT_GIVEN})
        for layer in LAYERS.values()
    ]
    seeds = range(args.teachers)
    teachers = [train(args.base, tagsets, lessons, args.epochs, seed) for seed in seeds]
    dev = in_parts(list(gold(args.data, "dev")))
    report(dev, label(teachers, tagsets, dev))
    lines = args.sentences.read_text(encoding="utf-8").split("\n")
    plain = in_parts([[(form,) for form in line.split()] for line in lines])
    with lzma.open(args.output, "wt", encoding="utf-8", newline="\n") as file:
        for sentence in label(teachers, tagsets, plain):
            file.write("".join("\t".join(word) + "\n" for word in sentence) + "\n")


if __name__ == "__main__":
    main()
