"""Cross-validate labelled texts: give an honest accuracy, and list the rows to check.

Each row is judged by a model that has learned neither it nor its near copies. The rows whose labels
are likeliest to be wrong come first. The files may be in any format that `perceptext train` reads.

Examples:
  perceptext review tickets.xlsx
  perceptext review tickets.csv -o check.csv --report review.html
  perceptext review questions.jsonl --multi-label --precision 90%
"""

import argparse
from collections.abc import Iterator
from typing import Any

from perceptext.cli import examples, options, outputs, summary
from perceptext.cli.console import note, progress_bar
from perceptext.evaluation.metrics import Mistake, spelled
from perceptext.evaluation.result import Evaluation
from perceptext.formats import writers
from perceptext.formats.labelled import Rows
from perceptext.formats.places import Places
from perceptext.formats.table import Batch, Table
from perceptext.text import printable

_COLUMNS = "file", "row", "label", "text"
_EXCERPT = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="labelled texts; - is standard input")
    add("-o", "--output", metavar="FILE", help="write all the rows to check, as CSV or JSON Lines")
    add("--show", type=options.positive, default=30, metavar="N", help="print N rows (default: 30)")
    add("--folds", type=options.positive, metavar="N", help="(default: 5, or 10 for few texts)")
    add("--seed", type=int, default=0, metavar="N", help="the shuffle's seed (default: 0)")
    summary.add_arguments(parser)
    options.add_encoding(parser)
    options.add_table_options(parser, labelled=True)
    options.add_learning(parser)


def run(args: argparse.Namespace) -> None:
    if args.output:
        outputs.check_suffix(args.output, ".csv, .tsv or .jsonl", ".parquet")
        outputs.check(args.output, [*args.files, args.report])
    if args.report:
        outputs.check(args.report, args.files)
    places = Places()
    batches = examples.batches(examples.labelled_files(args, None), args)
    with progress_bar("Reviewing") as progress:
        scores = examples.classifier_class(args).cross_validate(
            examples.pairs(_placed(batches, places)),
            folds=args.folds,
            balanced=args.balanced,
            seed=args.seed,
            progress=progress,
        )
    scores.place = places.name
    if args.output:
        outputs.write_all(_table(scores, places, args.output), args.output)
        if not outputs.is_stdout(args.output):
            note(f"Wrote {len(scores.mistakes):,} rows to {args.output}.")
    records = scores.to_dict()["mistakes"]
    for record in records:
        record["file"], _, record["row"] = places.rows[record["number"]]
    tables = ["Cross-validated " + scores.headline("texts"), _listing(scores, places, args.show)]
    summary.show(scores, f"Review of {', '.join(args.files)}", tables, {"mistakes": records}, args)


def _placed(batches: Iterator[Rows], places: Places) -> Iterator[Rows]:
    for rows in batches:
        places.add(rows)
        yield rows


def _listing(scores: Evaluation, places: Places, most: int) -> str:
    count = len(scores.mistakes)
    if not count:
        return "The model agrees with every label."
    shown = f" These are the first {most:,}; -o writes them all." if count > most else ""
    heading = (
        f"It disagrees with {count:,} of the labels. The likeliest to be wrong come first.{shown}"
    )
    return "\n\n".join([heading, *(_entry(each, places) for each in scores.mistakes[:most])])


def _entry(mistake: Mistake, places: Places) -> str:
    text = " ".join(mistake.text[: 4 * _EXCERPT].split())
    text = text[: _EXCERPT - 3] + "..." if len(text) > _EXCERPT else text
    verdict = f"labelled {spelled(mistake.truth)}, but looks like {spelled(mistake.guess)}"
    heading = f"{places.name(mistake.number)}: {verdict} ({mistake.confidence:.0%})"
    return f"{printable(heading)}\n  {printable(text)}"


def _table(scores: Evaluation, places: Places, path: str) -> Iterator[str]:
    """Write the rows as `classify` would, with the model's labels added."""
    mistakes, suffix = scores.mistakes, outputs.suffix(path)
    as_json = suffix in (".jsonl", ".ndjson")
    own: list[list[Any]] = [
        [places.rows[each.number][0] for each in mistakes],
        [places.rows[each.number][2] for each in mistakes],
        [x.truth if as_json or not scores.sets else writers.joined(x.truth) for x in mistakes],
        [each.text for each in mistakes],
    ]
    table = Table(path, "csv", list(_COLUMNS), [], iter(()))
    added = {"suggested": list[object] if scores.sets else object, "probability": float}
    new = [[each.guess for each in mistakes], [each.confidence for each in mistakes]]
    answered = [(table, Batch(own.__getitem__, range(len(mistakes))), new)] if mistakes else []
    if as_json:
        yield from writers.as_jsonl(added, answered)
        return
    if places.from_spreadsheet and suffix:  # Without this mark, Excel misreads UTF-8.
        yield "\ufeff"
    separator = "\t" if suffix == ".tsv" else places.separator
    yield from writers.as_csv(table, added, answered, separator)
