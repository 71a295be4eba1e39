"""Show what a threshold on the probability gains in precision, and costs in coverage."""

from perceptext.evaluation.metrics import Metrics, Step
from perceptext.text import printable

_SHOWN = 0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99
_HEADING = "Threshold  Precision  Coverage  Answered"


def overview(result: Metrics) -> list[Step]:
    """Return a few steps. Where there are several labels, the least likely were not counted."""
    shown = (0.1, *_SHOWN[1:]) if result.sets else _SHOWN
    return [step for step in result.coverage() if step.threshold in shown]


def meaning(result: Metrics) -> str:
    if result.sets:
        return "Coverage is the share of the true labels that are given at a threshold."
    return "Coverage is the share of the guesses that reach a threshold."


def table(result: Metrics) -> str:
    return "\n".join([_HEADING, *map(_row, overview(result)), meaning(result)])


def table_for(result: Metrics, precision: float) -> str:
    """Return the threshold that gives a precision: for all the guesses, and for each label's."""
    lines = [f"For {precision * 100:g}% precision:", f"{_HEADING}  Label"]
    lines.append(f"{_row(result.step_for(precision))}  (all)")
    lines += [f"{_row(result.step_for(precision, x))}  {printable(x)}" for x in result.labels]
    if any(line.lstrip().startswith("-") for line in lines):
        lines.append(
            "A dash means that no threshold is shown to give it, perhaps for lack of texts."
        )
    return "\n".join(lines)


def _row(step: Step | None) -> str:
    if step is None:
        return f"{'-':>9} {'-':>10} {'-':>9} {'-':>9}"
    return f"{step.threshold:9g} {step.precision:10.2%} {step.coverage:9.2%} {step.answered:9,}"
