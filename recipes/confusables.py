"""Rewrite the table of look-alike letters: python recipes/confusables.py confusables.txt

That file is part of Unicode's UTS #39. Saved models depend on the table, which is from version 13.
"""

import argparse
import re
import sys
import unicodedata
from collections import defaultdict
from pathlib import Path

TARGET = Path(__file__).parent.parent / "src/perceptext/text/confusables.py"
SCRIPTS = ("LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "CHEROKEE", "COPTIC", "LISU")
IN_ALPHABETS = "ɣɩʋ"  # As are all the Latin letters before U+0250.
FROM_FANCY_FONTS = {"ғ": "f", "ǫ": "q"}  # What stands in for two small capitals that fonts lack.
HEADING = '''"""The letters that look like each Latin one, by Unicode's confusables.

`recipes/confusables.py` wrote this, and `models/NOTICES.md` has its licence. Saved models depend on
it, so it must not change.
"""
'''


def plain(text: str) -> str | None:
    """Return the letter, in lower case, that a text is in a small capital or under a mark."""
    if small := re.fullmatch("LATIN LETTER SMALL CAPITAL (.)", unicodedata.name(text[0], "")):
        text = small[1] + text[1:]
    marks = all(map(unicodedata.combining, text[1:]))
    return text[0].lower() if text[0].isascii() and text[0].isalpha() and marks else None


def lookalikes(path: Path) -> dict[str, str]:
    prototypes = {}
    for line in path.read_text(encoding="utf-8-sig").split("\n"):
        if len(fields := line.partition("#")[0].split(";")) > 1:
            source, target = ("".join(chr(int(x, 16)) for x in f.split()) for f in fields[:2])
            prototypes[source] = target
    found = {}
    for char in map(chr, range(0x250, sys.maxunicode)):
        name = unicodedata.name(char, "")
        if char.isalpha() and name.startswith(SCRIPTS) and char not in IN_ALPHABETS:
            # With a stroke, a Latin letter is of some alphabet, and a Cyrillic one a poor likeness.
            likes = [(x, prototypes.get(x, x)) for x in (char, char.upper())]
            likes = [(x, like) for x, like in likes if len(like) == 1 or name.startswith("GREEK")]
            for source, like in reversed([(char, char), *likes]):
                if letter := plain(like):
                    found[char] = "i" if like == "l" and source.isupper() else letter
    compatible = {char for char in found if unicodedata.normalize("NFKC", char).isascii()}
    return {char: found[char] for char in found.keys() - compatible} | FROM_FANCY_FONTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("confusables", type=Path)
    groups = defaultdict(str)
    for char, letter in sorted(lookalikes(parser.parse_args().confusables).items()):
        groups[letter] += char
    rows = "".join(f'    "{letter}": "{groups[letter]}",\n' for letter in sorted(groups))
    TARGET.write_text(f"{HEADING}\nLOOKALIKES = {{\n{rows}}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
