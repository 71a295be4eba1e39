"""Filter mail, and learn from your folders and corrections.

  learn    learn messages as --spam or --ham; a repeat does nothing, and a correction flips one
  check    print a line for each message: spam, ham or unsure, its score, and where it is
  filter   copy one message from standard input to standard output, adding X-Perceptext
  explain  show what decided one message's score
  forget   remove messages, and all that was learned from them
  status   describe the store

Examples:
  perceptext mail learn --ham ~/Maildir
  perceptext mail learn --spam ~/Maildir/.Junk
  perceptext mail check message.eml
  perceptext mail filter < message.eml
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
lazy import json
lazy from argparse import ArgumentParser, Namespace
lazy from collections import Counter
lazy from itertools import islice

lazy from tqdm import tqdm

from perceptext.errors import DataError
lazy from perceptext.cli import dispatch
lazy from perceptext.cli.console import note
lazy from perceptext.mail.delivery import deliver, judge
lazy from perceptext.mail.files import check_is_mail
lazy from perceptext.mail.filter import MailFilter
lazy from perceptext.mail.marks import UNREAD, Stored, reason_to_skip
lazy from perceptext.mail.sources import Reader

_TRY_LATER = 75  # EX_TEMPFAIL: the mail system keeps the message.
_BATCH_BYTES = 1 << 20


def main(argv: list[str]) -> int:
    if argv[:1] == ["filter"] and not {"-h", "--help"} & set(argv):
        return _filter(argv[1:])
    return dispatch.run(["mail", *argv])


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=[*_ACTIONS, "filter"], metavar="ACTION", help="one of the above")
    paths = "a message, an mbox, a Maildir or a folder of messages (default: standard input)"
    add("paths", nargs="*", default=[], metavar="PATH", help=paths)
    add("--spam", action="store_true", help="learn the messages as spam")
    add("--ham", action="store_true", help="learn the messages as good mail")
    add("--unread", action="store_true", help="learn mail that you have not read yet, too")
    add("--store", metavar="DIR", help="the store's folder (default: in your data folder)")
    add("--json", action="store_true", help="print the status as JSON")


def run(args: Namespace) -> int | None:
    if args.action == "filter":
        return _filter([*args.paths, *([] if args.store is None else ["--store", args.store])])
    if args.spam + args.ham != (args.action == "learn"):
        args.usage_error("learn takes one of --spam and --ham, and the other actions take neither")
    if args.unread and args.action != "learn":
        args.usage_error("only learn takes --unread")
    if args.paths if args.action == "status" else args.json:
        args.usage_error("status takes no PATH, and only status takes --json")
    with MailFilter(args.store, create=False) as mail:
        _ACTIONS[args.action](mail, args)
    return None


def _filter(options: list[str]) -> int:
    """Deliver the message even if the options are wrong, since nobody may be watching."""

    def decide(raw: bytes) -> str:
        words = options[0].split("=", 1) if len(options) == 1 else options
        if words and (len(words) != 2 or words[0] != "--store"):
            raise DataError("The only option of `mail filter` is --store DIR.")
        return judge(raw, words[1] if words else None)

    try:
        # With a stream of our own, a failed write is not tried again as Python exits.
        with open(sys.stdout.fileno(), "wb", closefd=False) as sink:
            deliver(sys.stdin.buffer, sink, decide, _warn)
    except BaseException as error:
        _warn(f"The message could not be passed on: {error!r}")
        return _TRY_LATER
    return 0


def _warn(fault: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            os.write(2, f"perceptext: error: {fault}\n".encode(errors="backslashreplace"))


def _learn(mail: MailFilter, args: Namespace) -> None:
    label, other = ("spam", "ham") if args.spam else ("ham", "spam")
    before: Counter[str | None] = Counter()
    reader, named = _reader(), set(args.paths)
    for message in _counted(_messages(args, reader), "Learning"):
        if message.name in named:
            check_is_mail(message.name, message.raw)
        if reason := reason_to_skip(message, label, args.unread):
            reader.skipped[reason] += 1
        else:
            before[mail.learn(message.raw, label)] += 1
    mail.commit()
    note(
        f"Learned as {label}: {before[None]:,} new, {before[other]:,} corrected, "
        f"{before[label]:,} already known.{_skipped(reader)}"
    )


def _forget(mail: MailFilter, args: Namespace) -> None:
    reader = _reader()
    messages = _counted(_messages(args, reader), "Forgetting")
    known = [mail.forget(message.raw) is not None for message in messages]
    mail.commit()
    note(f"Forgot {sum(known):,}; {known.count(False):,} had not been learned.{_skipped(reader)}")


def _skipped(reader: Reader) -> str:
    counts = ", ".join(f"{count:,} {reason}" for reason, count in sorted(reader.skipped.items()))
    hint = " Add --unread to learn unread mail too." if UNREAD in reader.skipped else ""
    return f" Skipped: {counts}.{hint}" if counts else ""


def _check(mail: MailFilter, args: Namespace) -> None:
    for batch in _batches(_messages(args, _reader())):
        verdicts = mail.check_many([message.raw for message in batch])
        lines = [
            f"{label}\t{score:.12f}\t{name if name.isprintable() else ascii(name)}\n"
            for (name, *_), (label, score) in zip(batch, verdicts, strict=True)
        ]
        sys.stdout.write("".join(lines))
    _note_waiting(mail)


def _explain(mail: MailFilter, args: Namespace) -> None:
    messages = [message.raw for message in islice(_messages(args, _reader()), 2)]
    if len(messages) != 1:
        raise DataError("explain takes one message. Save it to a file of its own.")
    print(f"Verdict: {mail.check(messages[0]).label}\n{mail.explain(messages[0])}")
    _note_waiting(mail)


def _status(mail: MailFilter, args: Namespace) -> None:
    status = mail.status()
    verdicts = f"ham up to {status['ham_cutoff']:.3f}, spam from {status['spam_cutoff']:.3f}"
    if status["waiting"]:
        verdicts = f"always unsure, because {status['waiting']}"
    lines = [
        f"Store:    {status['store']}",
        f"Learned:  {status['ham']:,} ham, {status['spam']:,} spam",
        f"Verdicts: {verdicts}",
    ]
    print(json.dumps(status) if args.json else "\n".join(lines))


def _note_waiting(mail: MailFilter) -> None:
    if waiting := mail.status()["waiting"]:
        note(f"The filter is unsure of everything, because {waiting}.")


def _reader() -> Reader:
    return Reader(note)


def _messages(args: Namespace, reader: Reader) -> Iterator[Stored]:
    for path in args.paths:  # A misspelt name should not come to light after half the work.
        if path != "-":
            os.stat(path)
    for path in args.paths or ["-"]:
        yield from reader.read(path)


def _counted(messages: Iterable[Stored], title: str) -> Iterable[Stored]:
    if not sys.stderr.isatty():
        return messages
    return tqdm(messages, title, unit=" messages", leave=False, delay=0.5)


def _batches(messages: Iterable[Stored]) -> Iterator[list[Stored]]:
    batch, size = [], 0
    for message in messages:
        batch.append(message)
        size += len(message.raw) + 100
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


_ACTIONS: dict[str, Callable[[MailFilter, Namespace], None]] = {
    "learn": _learn,
    "check": _check,
    "explain": _explain,
    "forget": _forget,
    "status": _status,
}
