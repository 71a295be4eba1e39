"""Perceptext and its peers, each behind the same few methods.

Start-up is timed through these modules, so they import next to nothing until a system is made.
"""

from typing import Any

OURS = "Perceptext"


class System:
    """Making one imports its library. Then it trains and saves, or loads and predicts.

    `train`, `one` and `many` are timed. They are the library's fastest documented calls, with any
    feature extraction that it leaves to its user.
    """

    model: Any

    def prepare(self, inputs: list, labels: list, path: str) -> tuple:
        """Put the examples into the shape that `train` takes. The model is to go to `path`."""
        return inputs, labels

    def train(self, *prepared: Any) -> None:
        raise NotImplementedError

    def save(self, path: str) -> None:
        self.model.save(path)

    def load(self, path: str) -> None:
        raise NotImplementedError

    def one(self, item: Any) -> Any:
        return self.many([item])[0]

    def many(self, items: list) -> Any:
        return list(map(self.one, items))

    def labels(self, results: Any) -> list:
        """Turn the results of `one` or `many` into a label, or a list of tags, for each input."""
        return list(results)
