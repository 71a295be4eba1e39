"""Lay out an evaluation as one HTML page, with no script and no other file."""

from collections.abc import Callable, Iterable
from importlib.resources import files
from typing import Any

from perceptext.evaluation import thresholds
from perceptext.evaluation.charts import calibration_plot, heat_map
from perceptext.evaluation.explanation import Explanation
from perceptext.evaluation.markup import Html, element, highlighted, joined, label_name
from perceptext.evaluation.metrics import Metrics, Mistake, Scores, Step, spelled
from perceptext.text import Label

MOST_ROWS = 200
_MOST_CONFUSIONS = 12
_MOST_REASONS = 4
_PRECISIONS = 0.9, 0.95, 0.99
_HEAD = Html(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)


def page(
    result: Metrics,
    title: str,
    explain: Callable[[Any], Explanation] | None,
    place: Callable[[int], str] | None,
) -> str:
    """`place` names the row of a mistake that cross-validation found. Those then come first."""
    mistakes = _mistakes(result, explain, place) if result.mistakes else ""
    style = Html(files("perceptext.evaluation").joinpath("report.css").read_text(encoding="utf-8"))
    body = [
        element("h1", title),
        _summary(result),
        mistakes if place else "",
        element("div", _calibration(result), _confusions(result), class_="pair"),
        element("div", _thresholds(result), _label_thresholds(result), class_="pair"),
        _section("Confusion", heat_map(result)) if result.labels else "",
        "" if place else mistakes,
        _scores("Span", result.spans) if result.spans else "",
        _scores("Label", result.labels),
    ]
    head = element("head", _HEAD, element("title", title), element("style", style))
    return "<!doctype html>\n" + element("html", head, element("body", *body), lang="en")


def _summary(result: Metrics) -> Html:
    span = "{:.1%} to {:.1%}".format(*result.interval)
    right = "wholly right" if result.sets else "right"
    figures = [
        ("Micro F1", result.micro_f1 if result.sets else None, "all labels taken together"),
        (
            "Accuracy",
            result.accuracy,
            f"{result.right:,} {right} of {result.count:,}; likely {span}",
        ),
        ("Span F1", result.span_f1, "both ends and the label right"),
        ("Macro F1", result.macro_f1, "every label counted alike"),
        ("Calibration error", result.calibration_error, "the gap from confidence to accuracy"),
    ]
    tiles = [
        element("div", element("dt", name), element("dd", f"{value:.2%}", element("small", note)))
        for name, value, note in figures
        if value is not None
    ]
    return element("dl", *tiles)


def _calibration(result: Metrics) -> Html:
    caption = "On the dashed line, the model is right as often as it says. Below, it is too sure."
    return _section("Calibration", element("p", caption), calibration_plot(result.calibration))


def _thresholds(result: Metrics) -> Html:
    rows = [
        [f"{step.threshold:g}", _bar(step.precision), _bar(step.coverage), f"{step.answered:,}"]
        for step in thresholds.overview(result)
    ]
    table = _table(["Threshold", "Precision", "Coverage", "Answered"], rows, "scores")
    return _section("Choosing a threshold", element("p", thresholds.meaning(result)), table)


def _label_thresholds(result: Metrics) -> Html:
    commonest = sorted(result.labels, key=lambda label: -result.labels[label].support)[:MOST_ROWS]
    rows = [
        [label_name(label), *(_reach(result.step_for(x, label)) for x in _PRECISIONS)]
        for label in commonest
    ]
    table = _table(["Label", *(f"{x:.0%}" for x in _PRECISIONS)], rows, "scores")
    caption = "The threshold that is shown to give each precision, if any is, and its coverage."
    return _section("By label", element("p", caption), element("div", table, class_="tall"))


def _reach(step: Step | None) -> Html:
    if step is None:
        return Html("–")
    return joined([f"{step.threshold:g} ", element("small", f"{step.coverage:.0%}")])


def _confusions(result: Metrics) -> Html:
    rows = [
        [label_name(truth), label_name(guess), f"{n:,}", f"{n / result.labels[truth].support:.1%}"]
        for truth, guess, n in result.confused()[:_MOST_CONFUSIONS]
    ]
    table = _table(["True", "Guessed", "Times", "Of true"], rows, "confusions")
    return _section("Commonest confusions", table if rows else element("p", "There were none."))


def _mistakes(
    result: Metrics,
    explain: Callable[[Any], Explanation] | None,
    place: Callable[[int], str] | None,
) -> Html:
    caption = element(
        "p",
        "Marked words spoke ",
        element("mark", "for the label in doubt" if result.sets else "for the guess", class_="for"),
        " or ",
        element("mark", "against it" if result.sets else "for the runner-up", class_="against"),
        ". The labels likeliest to be wrong come first."
        if place
        else ". Look here for wrong labels in the data, too.",
    )
    items = [_mistake(mistake, explain, place) for mistake in result.mistakes[:MOST_ROWS]]
    heading = "Rows to check" if place else "Most confident mistakes"
    return _section(heading, caption if explain else "", element("ol", *items))


def _mistake(
    mistake: Mistake,
    explain: Callable[[Any], Explanation] | None,
    place: Callable[[int], str] | None,
) -> Html:
    why = explain(mistake.item) if explain and mistake.item is not None else None
    # A model that has learned since may no longer make the mistake, and then has no reasons for it.
    if why is None or (why.runner_up is not None and why.label != mistake.guess):
        why = Explanation(mistake.text, mistake.guess, mistake.confidence, None, (), mistake.focus)
    facts = {
        "Where": place and element("bdi", place(mistake.number)),
        "Guessed": label_name(spelled(mistake.guess), "guess"),
        "Labelled" if place else "True": label_name(spelled(mistake.truth), "truth"),
        "Sure": f"{mistake.confidence:.1%}",
    }
    verdict = [element("div", element("small", name), fact) for name, fact in facts.items() if fact]
    reasons = [
        element("span", label_name(reason.feature), element("b", f"{reason.weight:+.2f}"))
        for reason in why.reasons[:_MOST_REASONS]
    ]
    rival = element("small", "Ahead of ", label_name(why.runner_up), " by")
    if why.runner_up is None:
        rival = element("small", "For ", label_name(why.label))
    evidence = [
        element("blockquote", highlighted(why), dir="auto"),
        element("div", rival, *reasons, class_="reasons") if reasons else "",
    ]
    return element("li", element("div", *verdict, class_="verdict"), element("div", *evidence))


def _scores(kind: str, scores: dict[Label, Scores]) -> Html:
    weakest = sorted(scores.items(), key=lambda pair: (pair[1].f1, -pair[1].support))[:MOST_ROWS]
    rows = [
        [label_name(label), *map(_bar, (s.precision, s.recall, s.f1)), f"{s.support:,}"]
        for label, s in weakest
    ]
    caption = "The weakest come first."
    if len(scores) > MOST_ROWS:
        caption += f" These are {MOST_ROWS} of {len(scores):,}; evaluate --json lists them all."
    table = _table([kind, "Precision", "Recall", "F1", "Support"], rows, "scores")
    return _section(f"{kind}s", element("p", caption), table)


def _bar(share: float) -> Html:
    return element("span", f"{share:.1%}", class_="bar", style=f"--share:{share:.0%}")


def _table(headings: list[str], rows: Iterable[Iterable[object]], kind: str) -> Html:
    head = element("tr", *(element("th", heading) for heading in headings))
    body = joined(element("tr", *(element("td", cell) for cell in row)) for row in rows)
    return element("table", element("thead", head), element("tbody", body), class_=kind)


def _section(heading: str, *content: object) -> Html:
    return element("section", element("h2", heading), *content)
