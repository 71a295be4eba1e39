"""What the user asks of a reader of tagged words, and the model that they are read for."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from perceptext.errors import DataError
from perceptext.formats.table import Hints
lazy from perceptext.text.rules import TextRules


class TaggerLike(Protocol):
    """A tagger, as far as reading for it goes."""

    @property
    def tags(self) -> Collection[str]: ...
    @property
    def columns(self) -> int: ...
    @property
    def rules(self) -> TextRules: ...


class Request(NamedTuple):
    """Columns go by name, or by a number from 1. What is not given is found from the contents."""

    format: str | None = None
    text_column: str | None = None
    tag_column: str | None = None
    sentence_column: str | None = None
    extra_columns: Sequence[str] | None = None
    tag_names: Sequence[str] = ()  # Of the tags 0, 1, 2 and so on.
    keeps: Collection[str] = ()  # Tags that are no strays.
    hints: Hints = Hints()
    model: TaggerLike | None = None

    @property
    def known(self) -> Collection[str]:
        return self.model.tags if self.model else ()

    def check_extra_columns(self, name: str, found: int) -> None:
        """Refuse a file with less extra input than the model reads or the user named."""
        if self.model and self.model.columns > found:
            raise DataError(
                f"The model reads extra columns between the word and the tag: {self.model.columns}"
                f", and {name} has {found}. Give it the columns that it learned from."
            )
        if len(self.extra_columns or ()) > found:
            raise DataError(f"{name} cannot give that extra input. Leave out --extra-column.")
