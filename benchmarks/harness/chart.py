"""Draw speed against accuracy as SVG, in middle tones that read on light and dark pages alike."""

import math
from collections.abc import Iterator
from html import escape

from benchmarks.harness.tables import Panel

type Box = tuple[float, float, float, float]  # Left, top, right, bottom.

WIDTH, HEIGHT = 440, 340
LEFT, TOP, RIGHT, BOTTOM = 44, 48, WIDTH - 26, HEIGHT - 48
LETTER_WIDTH = 7
TICKS = {
    number * 1000**power: f"{number}{suffix}"
    for power, suffix in enumerate(["", "k", "M"])
    for number in (1, 3, 10, 30, 100, 300)
}
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #737d89 }
line { stroke: #737d89; stroke-opacity: .25 }
circle { fill: #737d89 }
.title { font-size: 15px; font-weight: 600 }
.ours { fill: #d9571c; font-weight: 700 }
"""


def chart(panels: list[Panel]) -> str:
    size = f'width="{WIDTH * len(panels)}" height="{HEIGHT}"'
    box = f'viewBox="0 0 {WIDTH * len(panels)} {HEIGHT}"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {box} role="img">']
    lines += ["<title>Speed against accuracy, on one core</title>", f"<style>{STYLE}</style>"]
    for number, panel in enumerate(panels):
        lines += [f'<g transform="translate({number * WIDTH})">', *_plot(panel), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _plot(panel: Panel) -> Iterator[str]:
    points = {name: point for name, point in panel.points.items() if None not in point}
    yield _text(0, 16, panel.title, "start", "title")
    if not points:
        return
    powers = [math.log10(speed) for speed, _ in points.values()]
    percents = [100 * accuracy for _, accuracy in points.values()]
    slow, fast = min(powers) - 0.3, max(powers) + 0.3
    step = next(step for step in (1, 2, 5, 10, 20) if max(percents) - min(percents) <= 6 * step)
    low = step * math.floor(min(percents) / step - 0.25)
    high = step * math.ceil(max(percents) / step + 0.25)

    def place(power: float, percent: float) -> tuple[float, float]:
        x = LEFT + (RIGHT - LEFT) * (power - slow) / (fast - slow)
        return round(x, 1), round(BOTTOM - (BOTTOM - TOP) * (percent - low) / (high - low), 1)

    yield _text(0, TOP - 13, "Accuracy", "start")
    yield _text(RIGHT, TOP - 13, panel.note, "end")
    for percent in range(low, min(high, 100) + 1, step):
        y = place(slow, percent)[1]
        yield f'<line x1="{LEFT}" x2="{RIGHT}" y1="{y}" y2="{y}"/>'
        yield _text(LEFT - 8, y + 4, f"{percent}%", "end")
    for speed in (speed for speed in TICKS if slow <= math.log10(speed) <= fast):
        x = place(math.log10(speed), low)[0]
        yield f'<line x1="{x}" x2="{x}" y1="{TOP}" y2="{BOTTOM}"/>'
        yield _text(x, BOTTOM + 18, TICKS[speed], "middle")
    yield _text((LEFT + RIGHT) / 2, HEIGHT - 8, f"{panel.unit}, one core (log scale)", "middle")
    yield from _dots(dict(zip(points, map(place, powers, percents), strict=True)))


def _dots(places: dict[str, tuple[float, float]]) -> Iterator[str]:
    """Draw each dot, with its name on whichever side covers least."""
    taken: list[Box] = [(x - 6, y - 6, x + 6, y + 6) for x, y in places.values()]
    for number, (name, (x, y)) in enumerate(places.items()):
        width = LETTER_WIDTH * len(name)
        corners = [(x + 10, y), (x - 10 - width, y)]
        corners += [(x - width * share, y + dy) for share in (0.5, 0, 1) for dy in (-16, 16)]
        boxes = [(left, middle - 7, left + width, middle + 7) for left, middle in corners]
        box = min(boxes, key=lambda box: _clashes(box, taken))
        taken.append(box)
        kind, radius = ("peer", 4.5) if number else ("ours", 6)
        yield f'<circle class="{kind}" cx="{x}" cy="{y}" r="{radius}"/>'
        anchor = "start" if box[0] >= x else "end" if box[2] <= x else "middle"
        at = {"start": box[0], "end": box[2], "middle": x}[anchor]
        yield _text(at, box[3] - 3, name, anchor, kind)


def _clashes(box: Box, taken: list[Box]) -> int:
    left, top, right, bottom = box
    outside = left < LEFT or right > RIGHT
    return 2 * outside + sum(
        left < other[2] and other[0] < right and top < other[3] and other[1] < bottom
        for other in taken
    )


def _text(x: float, y: float, words: str, anchor: str, kind: str = "axis") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text class="{kind}" {place}>{escape(words)}</text>'
