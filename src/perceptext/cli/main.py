"""Start the command that is named, importing nothing that belongs to another."""

import sys

lazy from perceptext.cli import dispatch
lazy from perceptext.cli.mail import main as mail


def main(argv: list[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    try:
        if argv[:1] == ["mail"]:  # It starts once per message, so it cannot wait for argparse.
            return mail(argv[1:])
        return dispatch.run(argv)
    except KeyboardInterrupt:
        return 130
