"""Rebuild the bundled word vectors: python recipes/vectors.py DATA/vectors/english.npz

That file has `words` (lower case, the commonest first), `vectors` (a row of int8 for each, whose
columns are principal components) and `scales`. `teach_vectors.py` beside this one fits them.
"""

import argparse

import numpy as np

from perceptext.classifier import wordvectors
from perceptext.classifier.terms import Terms
from perceptext.engine import modelfile
from perceptext.models import bundled_path

WORDS, WIDTH = 42_000, 128


def packed(path: str, count: int = WORDS, width: int = WIDTH) -> bytes:
    source, terms, places = np.load(path), Terms(False), {}
    for place, word in enumerate(source["words"].tolist()):
        terms.take(word.decode())
        if terms.words == 1 and len(places) < count:
            places.setdefault(terms.keys[0], place)
    kept = list(places.values())
    arrays = {
        "keys": memoryview(np.array(list(places), np.uint64)).cast("B").cast("Q"),
        "cells": source["vectors"][kept, :width].ravel(),
        "scales": source["scales"][kept].astype(np.float32).ravel(),
    }
    return modelfile.pack("word vectors", {"width": width}, arrays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors")
    modelfile.save(bundled_path(wordvectors.NAME), packed(parser.parse_args().vectors))
