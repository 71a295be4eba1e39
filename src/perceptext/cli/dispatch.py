"""Parse the command line, run a command's module, and turn its errors into messages.

The module of a command has `add_arguments(parser)` and `run(args)`. Its docstring is its help:
the description, and after the word "Examples:" the examples.
"""

import argparse
import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module

from perceptext import __version__
from perceptext.cli.console import prepare_streams
from perceptext.errors import PerceptextError

COMMANDS = {
    "tag": "tag the words of a text",
    "annotate": "give the words of a text their lemmas, tags and features",
    "classify": "label texts, lines or the rows of a table",
    "train": "train a tagger, an annotator or a classifier",
    "evaluate": "score a model on labelled data",
    "review": "cross-validate labelled texts, and find the wrong labels",
    "explain": "show why a model chose its answer",
    "info": "describe a model",
    "mail": "filter mail, and learn from your folders",
}
_EXAMPLES = """\
examples:
  perceptext tag "Time flies like an arrow."
  perceptext train classifier tickets.xlsx -o tickets.model
  perceptext classify -m tickets.model "I was charged twice"

For a command's options, run: perceptext COMMAND --help"""
_OBJECTS_PER_COLLECTION = 100_000  # Rows come and go in their thousands, and form no cycles.
_CLOSED_PIPE = 141  # What a shell reports for a program that SIGPIPE ended.


def run(argv: list[str]) -> int:
    prepare_streams()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    with suppress(ValueError):  # Only the main thread may.
        signal.signal(signal.SIGTERM, _terminate)
    try:
        args = _parse(argv)
        status = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        _abandon_stdout()
        return _CLOSED_PIPE
    except PerceptextError as error:
        return _fail(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}.")
    except MemoryError:
        return _fail("There is not enough memory. Free some, or use fewer --threads.")
    return status or 0


def _parse(argv: list[str]) -> argparse.Namespace:
    if not argv or argv[0] not in COMMANDS:
        _overview().parse_args(argv or ["--help"])  # It exits, with help or an error.
    module = import_module(f"perceptext.cli.{argv[0]}")
    description, _, examples = (module.__doc__ or "").partition("Examples:")
    parser = argparse.ArgumentParser(
        prog=f"perceptext {argv[0]}",
        description=description,
        epilog=examples and f"examples:{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    module.add_arguments(parser)
    parser.set_defaults(run=module.run, usage_error=parser.error)
    return parser.parse_intermixed_args(argv[1:])


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="perceptext",
        description="Tag words, classify messages and filter mail with fast perceptrons.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"perceptext {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _terminate(number: int, _frame: object) -> None:
    """Unwind, so that a file that is half written is removed."""
    sys.exit(128 + number)


def _fail(message: str) -> int:
    print(f"perceptext: error: {message}", file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:
        _abandon_stdout()
    return 1


def _abandon_stdout() -> None:
    """Keep Python from trying again, and complaining, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
