"""What `evaluate` returns: metrics that can be printed, reported, and saved as numbers."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from perceptext.engine.files import StrPath, replacing
from perceptext.evaluation.explanation import Explanation
from perceptext.evaluation.metrics import THRESHOLDS, Bin, Metrics, Scores, Sets
from perceptext.text import Label, printable
lazy from perceptext.evaluation.report import page


class Evaluation(Metrics):
    """`explain(mistake.item)`, if it is set, gives a report its reasons.

    After cross-validation, `place(mistake.number)` tells a report where an example is.
    """

    explain: Callable[[Any], Explanation] | None = None
    place: Callable[[int], str] | None = None

    def numbers(self, labels: Sequence[Label]) -> dict[str, Any]:
        """Return all but the mistakes, with each label as its place in `labels`: no text at all."""
        places = {label: at for at, label in enumerate(labels)}
        spans = (self.spans or {}).items()
        histograms = [
            [places[label], *(n for place in sorted(each) for n in (place, *each[place]))]
            for label, each in self.histograms.items()
        ]
        scores = [[places[label], *each] for label, each in self.labels.items() if self.sets]
        return {
            "histograms": sorted(histograms),
            "sets": [*self.sets[:2], scores] if self.sets else [],
            "confusion": sorted([*map(places.get, pair), n] for pair, n in self.confusion.items()),
            "bins": [[*part[:4], round(part.confidence, 6)] for part in self.calibration],
            "spans": [[places[f"B-{label}"], *scores] for label, scores in spans],
            "draws": self.draws,
            "unlearned": self.unlearned,
        }

    @classmethod
    def from_numbers(cls, numbers: dict[str, Any], labels: Sequence[Label]) -> Self:
        histograms = {
            labels[at]: {
                range(len(THRESHOLDS))[flat[i]]: (max(int(flat[i + 1]), 1), int(flat[i + 2]))
                for i in range(0, len(flat), 3)
            }
            for at, *flat in numbers.get("histograms", ())
        }
        texts, exact, rows = numbers.get("sets") or (0, 0, ())
        scores = {labels[at]: Scores(*map(int, counts)) for at, *counts in rows}
        return cls(
            {(labels[truth], labels[guess]): int(n) for truth, guess, n in numbers["confusion"]},
            [Bin(*part) for part in numbers["bins"]],
            [],
            {labels[at][2:]: Scores(*map(int, scores)) for at, *scores in numbers["spans"]} or None,
            numbers["draws"],
            numbers["unlearned"],
            histograms,
            Sets(int(texts), int(exact), scores) if texts else None,
        )

    def write_report(self, path: StrPath, title: str = "Evaluation") -> None:
        """Write one HTML page that needs no other file. It quotes the texts of the mistakes."""
        with replacing(path) as file:
            file.write(self.report(title))

    def report(self, title: str = "Evaluation") -> bytes:
        """Return the page that `write_report` writes."""
        return page(self, title, self.explain, self.place).encode("utf-8", "replace")

    def headline(self, unit: str) -> str:
        """Return the main score in a line, with what was counted: texts or words."""
        likely = "likely {:.1%} to {:.1%}".format(*self.interval)
        accuracy = f"{self.accuracy:.1%} of {self.count:,} {unit}"
        if self.sets:
            return f"micro F1: {self.micro_f1:.1%}; all labels right in {accuracy} ({likely})"
        spans = "" if self.span_f1 is None else f", span F1 {self.span_f1:.1%}"
        return f"accuracy: {accuracy} ({likely}){spans}"

    def __str__(self) -> str:
        whole = " with all labels right" if self.sets else ""
        summary = [
            f"Accuracy           {self.accuracy:7.2%}  ({self.right:,} of {self.count:,}{whole})",
            *([f"Micro F1           {self.micro_f1:7.2%}"] if self.sets else []),
            f"Macro F1           {self.macro_f1:7.2%}",
            *([] if self.span_f1 is None else [f"Span F1            {self.span_f1:7.2%}"]),
            f"Calibration error  {self.calibration_error:7.2%}",
            "The true accuracy is likely from {:.1%} to {:.1%}.".format(*self.interval),
        ]
        tables = [_table("Label", self.labels), _table("Span", self.spans) if self.spans else ""]
        return "\n\n".join(filter(None, [*tables, "\n".join(summary)]))

    def __repr__(self) -> str:
        score = f"micro F1 {self.micro_f1:.2%}" if self.sets else f"accuracy {self.accuracy:.2%}"
        return f"<Evaluation: {score} of {self.count:,}>"

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the scores without the model that explains the mistakes."""
        return {**vars(self), "explain": None, "place": None}


def _table(heading: str, scores: dict[Label, Scores]) -> str:
    """Labels come last, so columns line up whatever their script or length."""
    lines = [f"Precision   Recall       F1    Support  {heading}"]
    for label, each in scores.items():
        name = printable(label)
        lines.append(
            f"{each.precision:9.2%} {each.recall:8.2%} {each.f1:8.2%} {each.support:10,}  {name}"
        )
    return "\n".join(lines)
