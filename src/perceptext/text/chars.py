"""What each character is, as 32 bits of traits that a kernel can read without the GIL.

The low bits hold the character's folded form: in lower case, with typographic and compatibility
variants mapped to the plain character. Saved models depend on that folding. The high bits are
flags; a character with none is punctuation.

Describing all of Unicode would take a second, so `TRAITS[code]` is zero until `look_up(code)`.
`Texts` looks up every character that it holds, and its folded form.
"""

import unicodedata

import cython

from perceptext.engine.arrays import zeros

FOLDED = 0x1FFFFF
KNOWN = 1 << 21
LETTER = 1 << 22
UPPER = 1 << 23
DIGIT = 1 << 24
MARK = 1 << 25  # An accent or vowel sign: part of the character before it.
SPACE = 1 << 26
INVISIBLE = 1 << 27  # Controls, joiners, soft hyphens and variation selectors.
SYMBOL = 1 << 28  # Emoji and other pictures, but not currency or mathematical signs.
UNSPACED = 1 << 29  # From a script that puts no spaces between words.
UNSTABLE = 1 << 30  # Unicode's composed form, NFC, may write it otherwise...
FOLLOWS = 1 << 31  # ...and may join it to the character before.

TRAITS = zeros("I", 0x110000)
OTHER_CASE = zeros("I", 0x110000)  # A character itself if it has none.

_PLAIN = {
    **dict.fromkeys("‘’‚‛′ʼ´", "'"),
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    "…": ".",
    "ς": "σ",
}
UNSPACED_RANGES = (
    (0x0E00, 0x109F),  # Thai, Lao, Tibetan, Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x3007),  # Han iteration marks
    (0x3040, 0x30FF),  # Kana
    (0x3400, 0x9FFF),  # Han
    (0xF900, 0xFAFF),
    (0x20000, 0x323AF),
)
_BLANKS = "\u034f\u115f\u1160\u3164\uffa0"  # Classed as letters or marks, but drawn as nothing.
_CATEGORY_FLAGS = {
    "L": LETTER,
    "N": DIGIT,
    "M": MARK,
    "So": SYMBOL,
    "Cc": INVISIBLE,
    "Cf": INVISIBLE,
}


def _plain(char: str) -> str:
    compatible = unicodedata.normalize("NFKC", char)
    if len(compatible) == 1:
        char = compatible
    return _PLAIN.get(char, char)


def _flags(char: str) -> object:
    if char.isspace():
        return SPACE
    if char in _BLANKS or "\ufe00" <= char <= "\ufe0f" or "\U000e0100" <= char <= "\U000e01ef":
        return INVISIBLE
    category = unicodedata.category(char)
    flags = _CATEGORY_FLAGS.get(category) or _CATEGORY_FLAGS.get(category[0], 0)
    if char.isupper():
        flags |= UPPER
    if flags & (LETTER | MARK):
        for first, last in UNSPACED_RANGES:
            if first <= ord(char) <= last:
                flags |= UNSPACED
    return flags


def _composing_flags(char: str) -> object:
    jamo = "\u1161" <= char <= "\u11c2"  # The vowels and final consonants of Korean.
    if jamo or (unicodedata.category(char)[0] == "M" and _flags(char) != INVISIBLE):
        return UNSTABLE | FOLLOWS
    return 0 if unicodedata.is_normalized("NFC", char) else UNSTABLE


def look_up(code: cython.uint) -> cython.void:
    """Fill in `TRAITS[code]`. Threads that race here write the same value."""
    plain = _plain(chr(code))
    folded: cython.uint = ord(plain.lower()[0])
    flags: cython.uint = _flags(plain)
    if code >= 0x300:
        flags |= cython.cast(cython.uint, _composing_flags(chr(code)))
    if folded != code and not TRAITS[folded]:
        look_up(folded)
    swapped = chr(code).swapcase()
    OTHER_CASE[code] = ord(swapped[0]) if len(swapped) == 1 or flags & UPPER else code
    TRAITS[code] = KNOWN | flags | folded


for _code in range(128):
    look_up(_code)
