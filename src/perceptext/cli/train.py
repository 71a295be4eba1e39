"""Train a tagger, an annotator or a classifier, and report its accuracy on data that was held back.

A tagger learns from CoNLL-U, column files, word/TAG text, tables of words, or the exports of
tools such as doccano and Label Studio. An annotator learns lemmas, tags and features from CoNLL-U.
A classifier learns from CSV, TSV, xlsx, JSON, Parquet, fastText's format or a folder per label.
Files may be compressed.

Examples:
  perceptext train classifier tickets.xlsx -o tickets.model
  perceptext train classifier new.csv --from tickets.model -o tickets.model
  perceptext train classifier questions.csv --multi-label -o tags.model
  perceptext train tagger train.conllu --tag-column xpos -o penn.model
  perceptext train annotator fr_sequoia-ud-train.conllu -o french.model
  perceptext train tagger clinic.txt --from english -o clinic.model
"""

import argparse
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import tee
from typing import Any

lazy from filelock import FileLock, Timeout

from perceptext.cli import examples, options, outputs
from perceptext.cli.console import note, progress_bar
from perceptext.cli.options import open_model
from perceptext.training.task import Progress
lazy from perceptext.annotator.model import Annotator
lazy from perceptext.classifier.base import TextModel
lazy from perceptext.formats.lexicon import read_clusters, read_lexicon
lazy from perceptext.tagger.model import Tagger

_TAGGER_OPTIONS = ("clusters", "lexicon", "tokenizer", "max_features")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=list(_TRAINERS), help="what to train")
    add("files", nargs="+", metavar="FILE", help="labelled data; - is standard input")
    add("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add("--from", dest="start", metavar="MODEL", help="go on training this file or bundled model")
    add("--seed", type=int, default=0, metavar="N", help="the shuffle's seed (default: 0)")
    add("--epochs", type=options.positive, metavar="N", help="passes (default: from the data)")
    add("--checkpoint", metavar="FILE", help="keep progress here; run again to resume")
    options.add_layers(parser, "an annotator learns only these: any of lemma,upos,xpos,features")
    examples.add_arguments(parser)
    add = options.add_learning(parser).add_argument
    add("--weight-column", metavar="COLUMN", help="how much each row counts: a number from 0 up")
    add(
        "--drop-examples",
        action="store_true",
        default=None,
        help="keep no hashed examples for --from, as for a model that others will have",
    )
    add = parser.add_argument_group("a new tagger").add_argument
    add("--clusters", metavar="FILE", help="Brown clusters: a bit string and a word on each line")
    add("--lexicon", metavar="FILE", help="a word and the tags it can have on each line")
    add(
        "--tokenizer",
        choices=("english", "generic"),
        help="rules to split by (default: from the data)",
    )
    add("--max-features", type=options.positive, metavar="N", help="keep only the heaviest")


def run(args: argparse.Namespace) -> None:
    if args.kind == "classifier":
        options.refuse(args, _TAGGER_OPTIONS, "is for taggers, not classifiers")
    if args.kind == "annotator":
        others = ("epochs", "checkpoint", "clusters", "lexicon", "max_features")
        options.refuse(args, (*others, *options.READING_OPTIONS), "is not for annotators")
        if args.start:
            args.usage_error("an annotator cannot go on --from another. Name all its treebanks")
    else:
        options.refuse(args, ("layers",), f"is for annotators, not {args.kind}s")
    if args.start:
        fixed = ("epochs", "checkpoint", "balanced", *_TAGGER_OPTIONS)
        options.refuse(args, fixed, "cannot go with --from")
    _check_outputs(args)
    shared = args.start and outputs.same_file(args.output, args.start)
    with _locked(args.output) if shared else nullcontext():
        with progress_bar("Training") as progress, warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: note(str(message))
            model = _TRAINERS[args.kind](args, progress)
        outputs.write_all([model.to_bytes()], args.output)
    if args.checkpoint:
        with suppress(FileNotFoundError):
            os.remove(args.checkpoint)
    if outputs.is_stdout(args.output):
        _report(model, args, note)
    else:
        note(f"Saved the {args.kind} as {args.output}.")
        _report(model, args, print)


def _check_outputs(args: argparse.Namespace) -> None:
    inputs = [*args.files, args.clusters, args.lexicon]
    outputs.check(args.output, [*inputs, args.checkpoint], binary=True)
    outputs.check(args.output, [args.start], kept=True)
    if args.checkpoint:
        outputs.check(args.checkpoint, inputs)
        if outputs.is_streamed(args.checkpoint):
            args.usage_error("--checkpoint must be a file, as it is read again")


def _tagger(args: argparse.Namespace, progress: Progress | None) -> Tagger:
    model = Tagger.from_file(open_model(args.start, "tagger")) if args.start else None
    sentences = examples.with_tags_counted(examples.sentences(args, model))
    if model:
        model.learn(sentences, seed=args.seed, progress=progress)
        return model
    return Tagger.train(
        sentences,
        seed=args.seed,
        epochs=args.epochs,
        clusters=args.clusters and read_clusters(args.clusters, args.encoding, note),
        lexicon=args.lexicon and read_lexicon(args.lexicon, args.encoding, note),
        tokenizer=args.tokenizer,
        max_features=args.max_features,
        checkpoint=args.checkpoint,
        progress=progress,
    )


def _annotator(args: argparse.Namespace, progress: Progress | None) -> Annotator:
    return Annotator.train(
        *args.files,
        seed=args.seed,
        layers=args.layers,
        tokenizer=args.tokenizer,
        encoding=args.encoding,
        progress=progress,
    )


def _classifier(args: argparse.Namespace, progress: Progress | None) -> TextModel:
    model: TextModel | None = options.load_classifier(args.start) if args.start else None
    files = examples.labelled_files(args, model)
    batches = examples.with_labels_counted(examples.batches(files, args))
    shared = {"seed": args.seed, "progress": progress}
    if args.weight_column:
        batches, again = tee(batches)
        shared["weights"] = examples.weights(again)
    if model:
        model.learn_many(examples.pairs(batches), **shared)
    else:
        shared |= {"balanced": args.balanced, "epochs": args.epochs, "checkpoint": args.checkpoint}
        model = examples.classifier_class(args).train(examples.pairs(batches), **shared)
    if files.text_columns and (args.text_column or not args.start):
        model.text_columns = files.text_columns
    if args.drop_examples:
        model.drop_examples()
    return model


_TRAINERS: dict[str, Callable[..., Any]] = {
    "tagger": _tagger,
    "annotator": _annotator,
    "classifier": _classifier,
}


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """Take turns with others who continue this model, so that no one's lessons are lost."""
    folder, name = os.path.split(os.path.realpath(path))
    lock = FileLock(os.path.join(folder, f".{name}.lock"))
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        note(f"Waiting for another command to finish with {path}.")
        held = lock.acquire()
    with held:
        yield


def _report(model: Any, args: argparse.Namespace, say: Callable[[str], object]) -> None:
    if model.KIND == "annotator" and model.held_out:
        say(f"Held-out scores:\n{model.held_out}")
    elif model.KIND != "annotator" and (scores := model.held_out) is not None:
        say("Held-out " + scores.headline("words" if args.kind == "tagger" else "texts"))
    elif args.start:
        note("No data was held back. To measure the model, use `perceptext evaluate`.")
    else:
        note("There is too little data, apart from copies, to hold some back and measure accuracy.")
