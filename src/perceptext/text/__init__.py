"""Characters, tokens and sentences."""

from typing import Any

# A `str`, an `int` or a `bool`. As a union, it would make users cast every answer.
type Label = Any
NOT_GIVEN = "<not given>"  # For a tag: the word is context, and is neither learned nor scored.


def printable(value: object) -> str:
    """Spell a label on one line, with no character that a terminal would act on."""
    return str(value) if str(value).isprintable() else repr(value)


def is_indicator(labels: list[Any]) -> bool:
    """Tell a row of flags, such as [0, 1, 0], from a list of labels."""
    return len(labels) > 2 and all(label in (0, 1, "0", "1") for label in labels)
