"""Show an evaluation as the options ask: as tables or JSON, and as a page."""

import argparse
from typing import Any

from perceptext.cli import options, outputs
from perceptext.cli.console import as_json, note
from perceptext.evaluation import thresholds
from perceptext.evaluation.metrics import Step
from perceptext.evaluation.result import Evaluation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_json(parser)
    parser.add_argument("--report", metavar="PAGE", help="also write a self-contained HTML page")
    options.add_precision(parser, "find the thresholds that give this precision, such as 0.95")


def show(
    scores: Evaluation,
    title: str,
    tables: list[str],
    facts: dict[str, Any],
    args: argparse.Namespace,
) -> None:
    """`facts` go into the JSON. If another result takes standard output, this is a note."""
    if args.precision:
        tables = [*tables, thresholds.table_for(scores, args.precision)]
        steps = {label: scores.step_for(args.precision, label) for label in [None, *scores.labels]}
        facts = facts | {"thresholds": [_record(label, step) for label, step in steps.items()]}
    text = as_json(scores.to_dict() | facts) if args.json else "\n\n".join(tables)
    if args.report:
        outputs.write_all([scores.report(title)], args.report)
        if not outputs.is_stdout(args.report):
            note(f"Wrote the report to {args.report}.")
    results = filter(None, [args.report, getattr(args, "output", None)])
    (note if any(map(outputs.is_stdout, results)) else print)(text)


def _record(label: object, step: Step | None) -> dict[str, Any]:
    names = "threshold", "answered", "precision", "coverage"
    return {"label": label} | {name: getattr(step, name, None) for name in names}
