"""Find the end of what a computer reads: a URL, a mail address, a path or a command's option."""

import cython

from perceptext.text.window import Window

if not cython.compiled:
    from perceptext.text.chars import LETTER, SPACE, SYMBOL, UNSPACED, UPPER
    from perceptext.text.window import ALNUM, ATTACHED, EXTENSION, FUNCTION_WORD, LEADER


def address_end(text: Window, start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of the address whose first letters run from `start` to `at`, or else `at`."""
    if text.spells(at, b"://") or (
        text.traits(at + 1) & ALNUM
        and (text.spells(start, b"www.") or text.spells(start, b"mailto:"))
    ):
        return max(path_end(text, at), at)
    if text.among(start - 1, b"._%+-") and text.traits(start - 2) & ALNUM:
        return at  # The search from the word before has failed.
    end: cython.Py_ssize_t = at
    while text.among(end, b"._%+-") and end - start < 64:  # The longest name that mail allows.
        end = text.skip(end + 1, ALNUM | ATTACHED)
    if not (text.among(end, b"@") and text.traits(end + 1) & ALNUM):
        return at
    while text.traits(end + 1) & ALNUM and not text.is_doubled(end):
        end = text.skip(end + 1, ALNUM | ATTACHED)
        if not text.among(end, b".-_"):
            break
    return end


def path_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of the URL that goes on at `at`, without the punctuation that follows it."""
    end: cython.Py_ssize_t = at
    depth: cython.int = 0
    while not (
        text.traits(at) & (SPACE | SYMBOL)
        or text.among(at, b'<>"')
        or text.is_doubled(at)
        or (text.folded(at) >= 0x80 and not text.traits(at) & (ALNUM | ATTACHED | UNSPACED))
    ):
        depth += text.among(at, b"([{") - text.among(at, b")]}")
        if depth < 0:
            break
        at += 1
        if not text.among(at - 1, b".,;:!?'*([{"):
            end = at
    return end


def file_end(text: Window, start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of the path whose first letters run from `start` to `at`, or else `at`.

    One that has no drive or backslash looks like "and/or", so it must end in a known extension.
    """
    if at == start + 1 and text.traits(start) & LETTER and _is_drive(text, at):
        return path_end(text, at)
    if text.traits(start - 1) & ALNUM or text.among(start - 1, b"/\\-_.~#"):
        return at  # The search from the word before has failed.
    end: cython.Py_ssize_t = at
    last: cython.Py_ssize_t = start
    slashes: cython.int = 0
    while text.among(end, b"/\\-_.~") and not text.is_doubled(end) and end - start < 256:
        after: cython.Py_ssize_t = end + 1 + (text.spells(end, b"/.") or text.spells(end, b"-#"))
        after = text.skip_among(after, b"_")
        after += text.spells(after - 1, b"_.")
        if not text.traits(after) & ALNUM:
            break
        if text.among(end, b"\\"):
            return path_end(text, end)
        slashes += text.among(end, b"/")
        last, end = after, text.run_end(after)
    if not (text.among(last - 1, b".") and text.classes(last, end) & EXTENSION):
        return at
    names: cython.bint = slashes == 1 and text.traits(start) & UPPER != 0  # As in "Vue/Node.js".
    return at if names else end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_drive(text: Window, colon: cython.Py_ssize_t) -> cython.bint:
    if text.spells(colon, b":/"):
        return text.traits(colon + 2) & LETTER != 0
    return text.spells(colon, b":\\")


def rooted_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of a path that starts at the root, at home or with dots, or else `at`."""
    slash: cython.Py_ssize_t = at + text.among(at, b"~.") + text.spells(at, b"..")
    if not text.among(slash, b"/\\") or not _stands_apart(text, at):
        return at
    name: cython.Py_ssize_t = text.skip_among(slash + 1 + text.spells(slash, b"\\\\"), b"._")
    if slash > at and (name == slash + 1 or text.among(name, b"/\\")):
        return path_end(text, slash)
    if not text.traits(name) & LETTER:
        return at
    end: cython.Py_ssize_t = path_end(text, slash)
    return at if text.classes(name, end) & (FUNCTION_WORD | LEADER) else end  # As in "and /or".


def option_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of the option that starts with the hyphen at `at`, or else `at`."""
    name: cython.Py_ssize_t = at + 1 + text.spells(at, b"--")
    if not text.traits(name) & LETTER or text.folded(name) > ord("z"):
        return at
    if text.texts.codes[at] != ord("-") or not _stands_apart(text, at):
        return at
    end: cython.Py_ssize_t = text.run_end(name)
    while text.among(end, b"-_") and text.traits(end + 1) & ALNUM and not text.is_doubled(end):
        end = text.run_end(end + 1)
    if name == at + 1:
        return end if _are_flags(text, name, end) else at
    # Otherwise this is a dash before a signature or a clause.
    plain: cython.bint = text.classes(name, end) & (FUNCTION_WORD | LEADER) != 0
    return at if text.traits(name) & UPPER or (plain and not text.spells(name, b"all")) else end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _are_flags(text: Window, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
    """Are these letters such as "v" or "xzf", and not a word after a bullet or a dash?"""
    if start == text.start + 1 or text.among(start - 2, b"\n\r"):
        if text.traits(start) & UPPER or text.among(start, b"ai"):
            return text.among(end, b",")
    elif text.traits(start) & UPPER and text.among(start - 3, b".?!"):
        return False  # A signature.
    elif end - start <= 3 and text.english and not text.traits(start) & UPPER:
        return end == start + 1 or not text.classes(start, end) & (FUNCTION_WORD | LEADER)
    at: cython.Py_ssize_t
    for at in range(start, end):
        if text.among(at, b"aeiouy") and not (at == start and not text.traits(at + 1) & LETTER):
            return False
    return end - start <= 5 and not text.among(end, b"'")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _stands_apart(text: Window, at: cython.Py_ssize_t) -> cython.bint:
    """Does a space come before, or something that opens?"""
    if text.among(at - 1, b"\"'`"):
        return not text.traits(at - 2) & ALNUM and not text.among(at - 2, b".,?!")
    return text.traits(at - 1) & SPACE != 0 or text.among(at - 1, b"([=>")
