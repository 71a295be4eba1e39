"""Weights, scoring, the update, averaging and the model file. Knows no language."""
