"""Plot accuracy against confidence, over the number of guesses at each confidence, as SVG."""

from collections.abc import Iterator

from perceptext.evaluation.markup import Html, element
from perceptext.evaluation.metrics import Bin

_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 12, 420, 280
_BARS = 44  # The height of the tallest bar.
_FLOOR = _TOP + _HEIGHT + 24 + _BARS


def calibration_plot(bins: list[Bin]) -> Html:
    most = max(part.size for part in bins)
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
