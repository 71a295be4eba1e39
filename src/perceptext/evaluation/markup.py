"""Build HTML in which whatever is not already `Html` is escaped, so users' text stays text."""

from collections.abc import Iterable
from html import escape

_LONGEST_LABEL = 120


class Html(str):
    """Markup that we made."""


def element(name: str, /, *children: object, **attributes: object) -> Html:
    """Return one element. In an attribute's name `_` stands for `-`, and `class_` for `class`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{written}>{joined(children)}</{name}>")


def joined(parts: Iterable[object]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def shortened(label: object) -> str:
    text = str(label)
    return text if len(text) <= _LONGEST_LABEL else text[:_LONGEST_LABEL] + "…"


def label_name(label: object, kind: str = "name") -> Html:
    """A label, isolated so that right-to-left text does not reorder what is around it."""
    return element("bdi", Html(escape(shortened(label)).replace("_", "_<wbr>")), class_=kind)
