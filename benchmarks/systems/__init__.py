"""Perceptext and its peers, each behind the same few methods.

Making a system imports its library. It then has `train(examples, path)`, `save(path)` and
`load(path)`, and predicts with `one(input)` and `many(inputs)`: the library's own fastest
documented calls, with any feature extraction that it leaves to its user. `labels(results)` turns
the results into plain labels, and is not timed.

Start-up is timed through these modules, so they import next to nothing themselves.
"""
