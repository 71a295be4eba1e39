"""Number a model's tags, and say which may follow which."""

from collections.abc import Iterable
from typing import Any

from perceptext.engine.arrays import zeros
from perceptext.errors import DataError
from perceptext.evaluation.spans import is_bio

MAX_TAGS = 1000


class TagSet:
    """A label is a tag's position in `tags`.

    In a BIO tag set, I-X may only follow B-X or I-X. `openers` has, for each label, that of its
    B-X if it is an I-X, and else -1.
    """

    def __init__(self, tags: Iterable[str]) -> None:
        self.tags = tuple(tags)
        self.labels = {tag: label for label, tag in enumerate(self.tags)}
        self.is_bio = is_bio(self.tags)
        self.openers: Any = zeros("i", len(self.tags))
        for label, tag in enumerate(self.tags):
            inside = self.is_bio and tag.startswith("I-")
            self.openers[label] = self.labels.get("B" + tag[1:], -1) if inside else -1

    def extended(self, tags: set[str]) -> "TagSet":
        """Return this set with `tags` added after it. Each I-X of a BIO set brings its B-X."""
        if is_bio({*self.tags, *tags}):
            tags = tags | {"B" + tag[1:] for tag in tags if tag.startswith("I-")}
        result = TagSet([*self.tags, *sorted(tags.difference(self.tags))])
        check_size(result.tags)
        return result


def check_size(tags: set[str] | tuple[str, ...]) -> None:
    if len(tags) > MAX_TAGS:
        some = ", ".join(map(repr, sorted(tags)[:: len(tags) // 4]))
        raise DataError(
            f"There are over {MAX_TAGS:,} different tags, which is the limit; among them {some}. "
            "That usually means the wrong column: the tag must come last for each word."
        )
