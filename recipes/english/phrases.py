"""Read noun phrases from a dependency tree: a noun or pronoun with the words that lead up to it."""

from recipes.english.corpora import Node

_HEADS = ("NOUN", "PROPN", "PRON")
_BEFORE = {"det", "det:predet", "amod", "compound", "nummod", "nmod:poss", "nmod:desc"}
_AFTER = {"flat", "goeswith"}  # As in "Ann Lee".
_NO_PHRASE = {*_BEFORE, *_AFTER, "fixed", "reparandum"}


def _is_head(node: Node) -> bool:
    amount = node.upos == "SYM" and (node.penn == "$" or node.form == "%")
    return (amount or node.upos in _HEADS) and node.relation not in _NO_PHRASE


def noun_phrases(tree: list[Node]) -> list[str]:
    """Return BIO tags. Phrases do not nest: "the dog's bowl" is one, and "a bowl of milk" two."""
    children: dict[int, list[Node]] = {}
    for node in tree:
        children.setdefault(node.head, []).append(node)

    def first(node: Node) -> int:
        """Return the number of the first word under a node, but for a comma or the like."""
        inner = [each for each in children.get(node.number, ()) if each.upos != "PUNCT"]
        return min([node.number, *map(first, inner)])

    tags = ["O"] * len(tree)
    for head in reversed(tree):
        if _is_head(head) and tags[head.number - 1] == "O":
            after = {"nummod"} if head.upos == "SYM" else _AFTER  # As in "$20".
            own = children.get(head.number, [])
            start = min([head.number, *[first(each) for each in own if each.relation in _BEFORE]])
            end = max([head.number, *[each.number for each in own if each.relation in after]])
            end = end if set(tags[start - 1 : end]) == {"O"} else head.number
            tags[start - 1 : end] = ["B-NP"] + ["I-NP"] * (end - start)
    return tags
