"""Fit one vector to each word, so that a text's words add up to MiniLM's embedding of it.

    python recipes/teach_vectors.py MINILM_FOLDER WORDS.txt TEXTS.txt OUT.npy

WORDS has a lower-case word a line, and TEXTS a text a line. The columns are principal components,
the strongest first, so any leading part of them can be used alone. A vector's length is the word's
importance.
"""

import os
import re
import sys
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
WIDTH, STEPS, BATCH = 256, int(os.environ.get("STEPS", 4000)), 4096
torch.backends.cuda.enable_cudnn_sdp(False)  # It would plan anew for each length of text.


@torch.inference_mode()
def embed(folder, texts, size=4096):
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.enable_truncation(64), tokenizer.enable_padding()
    model = (
        AutoModel.from_pretrained(folder, dtype=torch.half if DEVICE == "cuda" else torch.float)
        .to(DEVICE)
        .eval()
    )
    order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
    result = torch.empty(len(texts), model.config.hidden_size, device=DEVICE)
    for start in range(0, len(order), size):
        batch = order[start : start + size]
        ids = torch.tensor(
            np.array([each.ids for each in tokenizer.encode_batch([texts[at] for at in batch])])
        ).to(DEVICE)
        states = (
            model(ids, attention_mask=ids != 0).last_hidden_state.float() * (ids != 0)[..., None]
        )
        result[batch] = torch.nn.functional.normalize(states.sum(1))
    return result


def main(folder, words_path, texts_path, out):
    words, texts = (Path(path).read_text().split("\n")[:-1] for path in (words_path, texts_path))
    texts = words + texts  # A word that no text has still gets the embedding of itself.
    numbers = {word: number for number, word in enumerate(words, 1)}
    bags = np.zeros((len(texts), 48), np.int32)
    for row, text in enumerate(texts):
        known = [numbers[word] for word in re.findall(r"[^\W_]+", text.lower()) if word in numbers][
            :48
        ]
        bags[row, : len(known)] = known
    bags, targets = torch.tensor(bags).to(DEVICE), embed(folder, texts).clone()
    targets -= targets[len(words) :].mean(0)
    targets = targets @ torch.linalg.eigh(targets[len(words) :].T.cov())[1].flip(1)[:, :WIDTH]
    vectors = torch.cat([targets[:1] * 0, targets[: len(words)]]).requires_grad_()
    gains = torch.zeros(len(vectors), 1, device=DEVICE, requires_grad=True)
    optimiser = torch.optim.Adam(
        [{"params": [vectors], "lr": 1.5e-3}, {"params": [gains], "lr": 2e-2}]
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
    for step in range(STEPS):
        rows = torch.randint(len(texts), (BATCH,), device=DEVICE)
        sums = torch.nn.functional.embedding_bag(
            bags[rows], vectors * gains.exp(), mode="sum", padding_idx=0
        )
        loss = 1 - torch.cosine_similarity(sums + 1e-6, targets[rows]).mean()
        loss.backward(), optimiser.step(), schedule.step(), optimiser.zero_grad()
        if step % 1000 == 0 or step == STEPS - 1:
            print(f"step {step}: cosine {1 - loss.item():.3f}", flush=True)
    np.save(out, (vectors * gains.exp())[1:].detach().cpu().numpy().astype(np.float16))


if __name__ == "__main__":
    main(*sys.argv[1:])
