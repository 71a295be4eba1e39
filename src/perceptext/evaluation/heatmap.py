"""Draw the confusion counts as a table of coloured cells."""

from itertools import chain, islice
from typing import Any

from perceptext.evaluation.markup import Html, element, joined, label_name, shortened
from perceptext.evaluation.metrics import Evaluation

MOST_LABELS = 80
_MOST_IN_ORDER = 24  # So few are easy to take in, and easier to find in alphabetical order.
_WIDTH = 960  # Pixels, for all the cells of a row.
_ROOMY = 28
_DIGIT_WIDTH = 7


def heat_map(result: Evaluation) -> Html:
    confused = result.confused()
    labels = _shown(list(result.labels), confused)
    worst = confused[0][2] if confused else 1
    size = min(_WIDTH // len(labels), 52)
    heads = [_heading(label, "col") for label in labels]
    rows = [
        element(
            "tr",
            _heading(truth, "row"),
            *(_cell(result, truth, guess, worst, size) for guess in labels),
        )
        for truth in labels
    ]
    head = element("thead", element("tr", element("td", "True ↓  Guessed →"), *heads))
    level = all(len(str(label)) * _DIGIT_WIDTH < size for label in labels)
    table = element(
        "table",
        head,
        element("tbody", *rows),
        class_="heat level" if level else "heat",
        style=f"--cell:{size}px",
    )
    return joined(
        [element("p", _caption(len(result.labels))), element("div", table, class_="wide")]
    )


def _caption(count: int) -> str:
    caption = (
        "Blue is right, and deeper with the label's recall. Orange is wrong, and deeper with the "
        "number of mistakes. Point at a cell for its details."
    )
    if count > _MOST_IN_ORDER:
        caption += " Labels that are taken for each other lie together."
    if count > MOST_LABELS:
        caption += f" These are the {MOST_LABELS} labels of {count:,} in the commonest confusions."
    return caption


def _shown(labels: list[Any], confused: list[tuple[Any, Any, int]]) -> list[Any]:
    """Choose and order the labels: each confusion, the commonest first, joins two groups."""
    if len(labels) <= _MOST_IN_ORDER:
        return labels
    involved = (label for truth, guess, _ in confused for label in (truth, guess))
    groups = {
        label: [label] for label in islice(dict.fromkeys(chain(involved, labels)), MOST_LABELS)
    }
    for truth, guess, _ in confused:
        first, second = groups.get(truth), groups.get(guess)
        if first and second and first is not second:
            # Turn them so that the two labels end up as near as they can.
            if 2 * first.index(truth) < len(first) - 1:
                first.reverse()
            first += second if 2 * second.index(guess) < len(second) else second[::-1]
            groups.update(dict.fromkeys(second, first))
    return list(dict.fromkeys(chain(*groups.values())))


def _heading(label: Any, scope: str) -> Html:
    return element("th", label_name(label), scope=scope, title=shortened(label))


def _cell(result: Evaluation, truth: Any, guess: Any, worst: int, size: int) -> Html:
    count = result.confusion.get((truth, guess))
    if not count:
        return element("td")
    share = count / result.labels[truth].support
    # The square root keeps single mistakes visible beside the commonest.
    kind, heat = ("right", share) if truth == guess else ("wrong", (count / worst) ** 0.5)
    # Small cells keep their figures for the mistakes, which then stand out.
    fits = len(str(count)) * _DIGIT_WIDTH <= size + 2 and (kind == "wrong" or size >= _ROOMY)
    return element(
        "td",
        count if fits else "",
        class_=f"{kind} deep" if heat > 0.75 else kind,
        style=f"--heat:{0.15 + 0.85 * heat:.2f}",
        title=f"{shortened(truth)} → {shortened(guess)}: {count:,} ({share:.1%} of the row)",
    )
