"""Find where a token ends: a word, a number, punctuation, an emoticon or an emoji."""

import cython

from perceptext.text.window import Window

if not cython.compiled:
    from perceptext.text.addresses import address_end, file_end, option_end, path_end, rooted_end
    from perceptext.text.chars import DIGIT, LETTER, SPACE, SYMBOL, UPPER
    from perceptext.text.hyphens import joins_code
    from perceptext.text.markup import entity_end
    from perceptext.text.window import (
        ALNUM,
        ATTACHED,
        CLITIC,
        ELISION,
        EXCLAIMED,
        EXTENSION,
        FUNCTION_WORD,
        PREFIX,
        SLASHED,
        SUFFIX,
        UNIT,
    )


JOINER = cython.declare(cython.uint, 0x200D)


def punctuation_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of the token that starts at `at` with neither a letter nor a digit."""
    char: cython.uint = text.folded(at)
    end: cython.Py_ssize_t = emoticon_end(text, at)
    if end > at:
        pass
    elif text.traits(at) & SYMBOL or char >= 0x1F000:  # Emoji may be newer than Python's tables.
        return _emoji_end(text, at)
    elif char in (ord("."), ord("?"), ord("!")):
        end = text.skip_among(at, b".")
        if not (text.revised and text.english and (end > at + 2 or text.is_doubled(at))):
            end = text.skip_among(end, b".?!")
    elif char in (ord("-"), ord("="), ord("<"), ord(">")):
        end = _arrow_end(text, at)
    else:
        end = at + 1
        if not text.among(at, b'"()[]{}'):
            while text.folded(end) == char:
                end += 1
    return text.skip(end, ATTACHED)


def emoticon_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of the emoticon at `at`, or `at` if there is none."""
    if text.folded(at) in (ord(")"), ord(","), ord("."), ord('"')):  # The commonest, for speed.
        return at
    end: cython.Py_ssize_t = at
    apart: cython.bint = text.traits(at - 1) & SPACE != 0
    if text.among(at, b":;=") or (apart and text.spells(at, b">:")):
        mouth: cython.Py_ssize_t = at + 1 + text.among(at, b">")
        mouth += text.among(mouth, b"-'^")
        if text.among(mouth, b")("):
            end = text.skip_among(mouth, b")" if text.among(mouth, b")") else b"(")
        elif apart and text.among(mouth, b"dpos3/\\|*]["):
            end = mouth + 1
        elif text.among(mouth, b"dp") and text.traits(mouth) & UPPER:
            end = mouth + 1 if text.traits(at - 1) & (LETTER | UPPER) != LETTER | UPPER else at
    elif text.spells(at, b"<3") or (apart and text.spells(at, b"(:")):
        end = at + 2
    elif text.among(at, b"^-><*") and text.among(at + 1, b"_"):
        end = text.skip_among(at + 1, b"_")
        end = end + 1 if text.among(end, b"^-><*") else at
    if text.traits(end) & ALNUM or (text.among(end, b".,/") and text.traits(end + 1) & ALNUM):
        return at
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _arrow_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of a dash, a rule, an arrow or a comparison."""
    end: cython.Py_ssize_t = text.skip_among(text.skip_among(at, b"<"), b"-=")
    if end > at and text.among(end - 1, b"<"):
        return end
    end = text.skip_among(end, b">")
    return end + (end == at + 1 and text.spells(at, b">="))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _emoji_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of one picture: a flag's two letters, skin tones and joined parts included."""
    end: cython.Py_ssize_t = at + 1
    if 0x1F1E6 <= text.folded(at) <= 0x1F1FF and 0x1F1E6 <= text.folded(end) <= 0x1F1FF:
        end += 1
    while (
        text.traits(end) & ATTACHED
        or 0x1F3FB <= text.folded(end) <= 0x1F3FF
        or (text.folded(end - 1) == JOINER and text.folded(end) > 0x2100)
    ) and not text.traits(end) & (SPACE | LETTER):
        end += 1
    return end


def signed_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of a word that starts with a sign, such as "#tag" or "'s", or else `at`."""
    end: cython.Py_ssize_t = _technical_end(text, at) if text.revised else at
    if end > at or not text.traits(at + 1) & ALNUM or text.is_doubled(at):
        return end
    apart: cython.bint = text.traits(at - 1) & SPACE or text.among(at - 1, b"([")
    digit: cython.bint = text.traits(at + 1) & DIGIT != 0
    if text.among(at, b"'`"):
        end = text.run_end(at + 1)
        if text.among(end, b"'") and apart:
            return at
        if text.classes(at + 1, end) & (CLITIC | ELISION):
            return end
        year: cython.bint = digit and end - at - text.among(end - 1, b"s") == 3
        return end if year and apart else at
    if text.among(at, b"@#_") and not digit:
        return at if text.traits(at - 1) & ALNUM else word_end(text, at + 1)
    if text.revised and text.among(at - 1, b"$" if digit else b")"):  # "$.50" or "a (1).doc".
        apart = True
    if apart and text.among(at, b".+" if digit else b"."):
        end = word_end(text, at + 1)
        return end if digit or text.classes(at + 1, end) & EXTENSION else at
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _technical_end(text: Window, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    char: cython.uint = text.folded(at)
    if char == ord("-"):
        return option_end(text, at)
    if char in (ord("/"), ord("\\"), ord("~"), ord(".")):
        return rooted_end(text, at)
    if char == ord("_"):
        return file_end(text, at, at)
    return entity_end(text, at) if char == ord("&") else at


def word_end(text: Window, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of the word that starts with a letter or a digit."""
    end: cython.Py_ssize_t = text.run_end(start)
    further: cython.Py_ssize_t = end
    if not (text.traits(end) | text.traits(end + 1)) & SPACE:
        further = address_end(text, start, end)
        if further == end and text.revised:
            further = file_end(text, start, end)
    if further > end:
        return further
    if text.traits(start) & DIGIT:
        further = _number_end(text, start)
        end = text.run_end(further)
        if text.classes(further, end) & UNIT or (text.revised and text.spells(further, b"y/o")):
            return further
    while True:
        further = _joined_end(text, start, end)
        if further == end:
            return _suffixed_end(text, start, end)
        end = further


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _number_end(text: Window, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of a number, a time, a date or a telephone number. A range is split."""
    end: cython.Py_ssize_t = text.skip(start, DIGIT)
    first: cython.Py_ssize_t = end - start
    hyphens: cython.int = 0
    while text.traits(end + 1) & DIGIT and not text.is_doubled(end):
        further: cython.Py_ssize_t = text.skip(end + 1, DIGIT)
        digits: cython.Py_ssize_t = further - end - 1
        if text.among(end, b"-"):
            more: cython.bint = text.spells(further, b"-") and (
                text.traits(further + 1) & DIGIT != 0
            )
            if text.english and not (hyphens or more or (digits == 4 and first in (1, 3, 5))):
                break
            hyphens += 1
        elif text.among(end, b","):
            if text.english and digits != 3:
                break
        elif not text.among(end, b".:/"):
            break
        end = further
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _joined_end(text: Window, start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """If a joiner stands at `at`, return the end of the run after it, and else `at`."""
    char: cython.uint = text.folded(at)
    after: cython.Py_ssize_t = at + 1
    if char in (ord("_"), ord("*")):
        after = text.skip_among(at, b"_*")
    if char == ord(" ") or not text.traits(after) & ALNUM or text.is_doubled(at):
        return at
    end: cython.Py_ssize_t = text.run_end(after)
    letters: cython.bint = text.traits(at - 1) & text.traits(after) & LETTER != 0
    joins: cython.bint = char in (ord("_"), 0xB7, 0x5F3, 0x5F4)  # Catalan's and Hebrew's signs.
    if char == ord("."):
        return _dotted_end(text, start, at)
    elif char == ord("-"):
        prefix: cython.bint = text.classes(start, at) & PREFIX != 0
        joins = not text.english or prefix or text.classes(after, end) & SUFFIX != 0
        joins = joins or (text.revised and joins_code(text, start, at))
    elif char in (ord("'"), ord("`")):
        joins = _apostrophe_joins(text, at, end)
    elif char == ord("&"):
        joins = letters and at - start <= 3 and end - after <= 2
        joins = joins and not (text.revised and entity_end(text, at) > at)
    elif char == ord("*"):
        joins = letters and end - start > 3 and not text.among(end, b"*")
    elif char == ord("/"):
        joins = text.classes(start, end) & SLASHED != 0
    return end if joins else at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _apostrophe_joins(text: Window, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
    """It does in "O'Neill" and "1960's". Korean and Japanese put no space after a quote."""
    if text.traits(at + 1) & DIGIT or text.folded(at + 1) >= 0x3000:
        return False
    return text.spells(at - 1, b"0's") or not text.classes(at + 1, end) & CLITIC


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _dotted_end(text: Window, start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of initials, a version, a host or a file. Else a space was left out."""
    end: cython.Py_ssize_t = text.run_end(at + 1)
    both: cython.uint = text.traits(at - 1) & text.traits(at + 1)
    if both & DIGIT:
        return end
    last: cython.Py_ssize_t = at + 1
    while text.spells(end, b".") and text.traits(end + 1) & ALNUM:
        if text.is_doubled(end):
            break
        last = end + 1
        end = text.run_end(last)
    if text.classes(last, end) & EXTENSION:
        return path_end(text, end) if text.among(end, b"/") else end
    if text.revised and _is_glued(text, start, at):
        return at
    if last > at + 1 or text.traits(last) & (LETTER | UPPER) == LETTER:
        return end
    initial: cython.bint = at - start == 1 or text.traits(start) & UPPER != 0
    return end if both & LETTER and initial and end - start <= 4 else at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_glued(text: Window, start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.bint:
    """Is this the first period of "fine.Thanks.Bye"?"""
    lower: cython.uint = text.traits(start) | text.traits(at - 1) | text.traits(at + 2)
    return text.traits(at + 1) & UPPER != 0 and lower & (ALNUM | UPPER) == LETTER


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _suffixed_end(
    text: Window, start: cython.Py_ssize_t, at: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """Take in the sign that ends "C++", "C#", "US$", "w/" or "Yahoo!"."""
    if text.folded(at) == ord("!") and text.classes(start, at) & EXCLAIMED:
        after: cython.Py_ssize_t = text.skip(at + 1, SPACE)
        last: cython.bint = after >= text.stop or (
            text.traits(after) & UPPER and text.classes(after, text.run_end(after)) & FUNCTION_WORD
        )
        if text.traits(start) & UPPER and not (last or text.among(at + 1, b"!")):
            return text.skip(at + 1, ATTACHED)
    if at - start > 2 or not text.traits(start) & LETTER or text.traits(at) & SPACE:
        return at
    if text.spells(start, b"c++"):
        return text.skip(start + 3, ATTACHED)
    if (
        text.spells(start, b"c#")
        or (text.among(at, b"$") and text.traits(start) & UPPER)
        or (text.spells(start, b"w/") and text.english)
    ):
        return text.skip(at + 1, ATTACHED)
    return at
