"""Lay tagged texts out in flat arrays, as Arrow holds lists of tokens."""

from typing import Any

import cython

from perceptext.engine.arrays import zeros
from perceptext.tagger.decoder import Decoder
from perceptext.text.output import Output
from perceptext.text.texts import Tokens


def flat_arrays(tokens: Tokens, decoder: Decoder) -> dict[str, Any]:
    """Return the arrays of decoded texts. All numbers have 32 bits.

    Text `i` has the tokens from `bounds[i]` up to `bounds[i + 1]`. Token `t` is the UTF-8 from
    `spelling_bounds[t]` on in `spellings`. Its offsets and sentence count from its own text.
    """
    result = {name: zeros("i", tokens.count) for name in ("start", "end", "sentence")}
    result["bounds"] = zeros("i", tokens.text_count + 1)
    result["spelling_bounds"] = zeros("i", tokens.count + 1)
    result["label"] = memoryview(decoder.labels)[: tokens.count].tobytes()
    _place(tokens, result["bounds"], result["start"], result["end"], result["sentence"])
    result["spellings"] = _spell(tokens, result["spelling_bounds"])
    return result


def _place(
    tokens: Tokens,
    bounds: cython.int[::1],
    starts: cython.int[::1],
    ends: cython.int[::1],
    sentences: cython.int[::1],
) -> None:
    text: cython.Py_ssize_t
    sentence: cython.Py_ssize_t
    token: cython.Py_ssize_t
    with cython.nogil:
        for text in range(tokens.text_count):
            first: cython.Py_ssize_t = tokens.text_bounds[text]
            for sentence in range(first, tokens.text_bounds[text + 1]):
                stop: cython.Py_ssize_t = tokens.sentence_bounds[sentence + 1]
                for token in range(tokens.sentence_bounds[sentence], stop):
                    starts[token] = tokens.starts[token] - tokens.texts.bounds[text]
                    ends[token] = tokens.stops[token] - tokens.texts.bounds[text]
                    sentences[token] = sentence - first
            bounds[text + 1] = tokens.sentence_bounds[tokens.text_bounds[text + 1]]


def _spell(tokens: Tokens, bounds: cython.int[::1]) -> bytes:
    output: Output = Output([])
    token: cython.Py_ssize_t
    with cython.nogil:
        for token in range(tokens.count):
            output.text(tokens.texts, tokens.starts[token], tokens.stops[token], False)
            bounds[token + 1] = output.size
    return output.take()
