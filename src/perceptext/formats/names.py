"""Recognise the names that people give to columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# For each role, the surest names, the likely ones, and any that serve only if no other does.
TEXT = (
    {"text", "texto", "texte", "testo", "tekst", "текст", "文本"},
    {
        *("body", "comment", "complaint", "content", "description", "document", "feedback"),
        *("message", "msg", "narrative", "phrase", "post", "query", "question", "review"),
        *("sentence", "sms", "tweet", "utterance", "nachricht", "mensaje", "mensagem", "内容"),
    },
    {
        *("abstract", "beschreibung", "descrição", "descripción", "descrizione", "описание"),
        *("detail", "example", "pattern"),
    },
)
LABEL = (
    {"label"},
    {
        *("category", "class", "classification", "emotion", "intent", "polarity", "sentiment"),
        *("spam", "tag", "target", "topic", "kategorie", "klasse", "catégorie", "classe"),
        *("categoría", "categoria", "etiqueta", "категория", "метка", "标签", "类别"),
    },
)
HEADING = (  # Of a text, which is read with it.
    {"subject", "title", "summary", "headline", "heading", "subjectline", "shortdescription"},
    {
        *("betreff", "titel", "objet", "sujet", "titre", "asunto", "assunto", "título", "oggetto"),
        *("titolo", "onderwerp", "temat", "тема", "заголовок", "标题", "主题", "件名", "제목"),
    },
)
# A list under one of these holds several texts, and not the pieces of one.
EXAMPLES = {"examples", "patterns", "phrases", "queries", "questions", "texts", "utterances"}
# In a table of tagged words, with the surest name first.
WORDS = ("token", "word", "form", "wordform", "wort", "mot", "palabra", "palavra", "слово", "text")
TAGS = (
    *("nertag", "ner", "nerlabel", "tag", "label", "biotag", "bio", "iobtag", "iob", "netag"),
    *("entity", "slot", "chunktag", "chunk", "upos", "postag", "pos", "xpos"),
)
SENTENCES = tuple(
    start + end
    for start in ("sentence", "sent", "satz", "sequence", "seq")
    for end in ("id", "", "no", "nr", "num", "number", "idx", "index")
)
DOCUMENTS = ("docid", "documentid", "doc", "document", "file", "filename")
_OTHERS = {"id", "index", "date", "type", "v1", "v2"}
_KNOWN = _OTHERS.union(*TEXT, *LABEL, *HEADING)
_LONGEST = 40
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*")  # Splits camelCase and snake_case.


def plain(name: str) -> str:
    """Drop the differences of letter case, spacing and Unicode form."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_known(name: str) -> bool:
    return len(name) <= _LONGEST and _is_among(plain(name), _KNOWN)


def rank(name: str, role: tuple[set[str], ...]) -> float:
    """Say how surely a column of this name has the role: 0 for no sign, and higher for surer."""
    if len(name) > _LONGEST:
        return 0
    for sureness, names in zip((3, 2, 0.5), role, strict=False):
        if _is_among(plain(name), names):
            return sureness
    words = _WORD.findall(name)  # As in "ticket_text" or "Issue category".
    return float(
        1 < len(words) <= 3 and any(_is_among(plain(words[-1]), names) for names in role[:2])
    )


def first_named(names: Sequence[str], among: Iterable[int], wanted: Sequence[str]) -> int | None:
    """Return the column that has the earliest of the `wanted` names, marks and plurals aside."""
    bare = {at: "".join(filter(str.isalnum, plain(names[at][:_LONGEST]))) for at in among}
    return next((at for name in wanted for at in bare if bare[at] in (name, name + "s")), None)


def names_words_and_tags(row: Sequence[str]) -> bool:
    cells = range(min(len(row), 100))
    words = first_named(row, cells, WORDS[:-1])  # A text may be more than a word.
    return words is not None and first_named(row, cells, TAGS) is not None


def _is_among(name: str, names: set[str]) -> bool:
    return name in names or name.removesuffix("s") in names
