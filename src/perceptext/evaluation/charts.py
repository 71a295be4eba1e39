"""Draw the report's two charts: the map of confusions, and the plot of calibration."""

from collections.abc import Iterator
from itertools import chain, islice

from perceptext.evaluation.markup import Html, element, joined, label_name, shortened
from perceptext.evaluation.metrics import Bin, Metrics
from perceptext.text import Label

MOST_LABELS = 80
_MOST_IN_ORDER = 24  # So few are easy to take in, and easier to find in alphabetical order.
_WIDTH = 960  # Pixels, for all the cells of a row.
_ROOMY = 28
_DIGIT_WIDTH = 7


def heat_map(result: Metrics) -> Html:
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


def _shown(labels: list[Label], confused: list[tuple[Label, Label, int]]) -> list[Label]:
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


def _heading(label: Label, scope: str) -> Html:
    return element("th", label_name(label), scope=scope, title=shortened(label))


def _cell(result: Metrics, truth: Label, guess: Label, worst: int, size: int) -> Html:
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


_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 12, 420, 280
_BARS = 44  # The height of the tallest bar.
_FLOOR = _TOP + _HEIGHT + 24 + _BARS


def calibration_plot(bins: list[Bin]) -> Html:
    most = max((part.size for part in bins), default=1)
    line = " ".join(f"{_x(part.confidence)},{_y(part.accuracy)}" for part in bins)
    return element(
        "svg",
        *_axes(),
        element("line", x1=_x(0), y1=_y(0), x2=_x(1), y2=_y(1), class_="ideal"),
        element("polyline", points=line),
        *(_bin(part, most) for part in bins),
        viewBox=f"0 0 {_LEFT + _WIDTH + 24} {_FLOOR + 44}",
        role="img",
        aria_label="Accuracy against confidence",
    )


def _axes() -> Iterator[Html]:
    for share in (0, 0.2, 0.4, 0.6, 0.8, 1):
        x, y = _x(share), _y(share)
        yield element("line", x1=_x(0), x2=_x(1), y1=y, y2=y)
        yield element("line", x1=x, x2=x, y1=_y(0), y2=_y(1))
        yield element("text", f"{share:.0%}", x=_LEFT - 20, y=y + 4)
        yield element("text", f"{share:.0%}", x=x, y=_FLOOR + 18)
    yield element("text", "Confidence", x=_x(0.5), y=_FLOOR + 38)
    yield element("text", "Accuracy", transform=f"translate(11 {_y(0.5)}) rotate(-90)")
    yield element("text", "Guesses", transform=f"translate(11 {_FLOOR - _BARS / 2}) rotate(-90)")


def _bin(part: Bin, most: int) -> Html:
    height = round(max(1.0, _BARS * part.size / most), 1)
    radius = round(3 + 5 * (part.size / most) ** 0.5, 1)
    size = f"{part.size:,}" if part.size < 10_000 else f"{part.size / 1000:,.0f}k"
    details = f"{part.size:,} guesses, {part.confidence:.1%} sure and {part.accuracy:.1%} right"
    return element(
        "g",
        element("title", details),
        element(
            "rect", x=_x(part.low) + 2, y=_FLOOR - height, width=_WIDTH / 10 - 4, height=height
        ),
        element("text", size, x=_x((part.low + part.high) / 2), y=_FLOOR - height - 4),
        element("circle", cx=_x(part.confidence), cy=_y(part.accuracy), r=radius),
    )


def _x(share: float) -> float:
    return round(_LEFT + _WIDTH * share, 1)


def _y(share: float) -> float:
    return round(_TOP + _HEIGHT * (1 - share), 1)
