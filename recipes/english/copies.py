"""Rewrite tagged sentences in the ways that people write and the corpora mostly lack.

Each way returns a copy with its tags, or an empty one where the sentence does not lend itself.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from recipes.english.corpora import ENTITY, FORM, PENN, UPOS, Sentence, Word
from recipes.english.lists import table

_CLITICS = {"n't", "'s", "'m", "'re", "'ve", "'ll", "'d"}
_ARTICLES = {"a", "an", "the"}
_SHORTHAND = {
    "you": "u", "your": "ur", "are": "r", "please": "pls", "thanks": "thx", "because": "cuz",
    "people": "ppl", "though": "tho", "through": "thru", "tomorrow": "tmrw", "really": "rly",
    "about": "abt", "probably": "prob", "okay": "ok", "with": "w/", "and": "&",
}  # fmt: skip
_QUOTES = {"``": "``", "''": "''"}
_ESCAPES = {"and": "&amp;", "&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;"}
_MARKUP = ("<br>", "<br/>", "<br />", "&nbsp;", "<{}>", "</{}>", '<{} class="x">')
_ELEMENTS = ("a", "b", "code", "div", "em", "h1", "i", "li", "p", "span", "strong", "td", "ul")
_IN_SHELL = ("-{0:.1}", "--{0}", "--{0}-{1}", "/{0}/{1}", "~/{0}", "./{0}/{1}.txt", "C:\\{0}\\{1}")
_IN_PHRASE = {"DET", "ADJ", "NOUN", "PROPN", "NUM", "PRON", "ADP", "ADV"}
_ENDS_PHRASE = {"NOUN", "PROPN", "PRON", "ADV"}
_FINITE = {"VBZ", "VBP", "VBD", "MD"}
_MINOR = {"DET", "ADP", "CCONJ", "PART"}
_IRREGULAR = {"be": "is", "have": "has"}
_STOP = (".", "PUNCT", ".", "O")
_USES_PER_VERB = 12  # Past this many, copies grow ever rarer, so that rare verbs have their say.


class Copier:
    def __init__(self, seed: int) -> None:
        self._random, self._uses = Random(seed), Counter[str]()
        self._subject: Sentence = []
        self._ways = {
            self._lower: 0.06,
            self._chat: 0.03,
            self._capitals: 0.03,
            self._unsplit: 0.05,
            self._nltk_quotes: 0.1,
            self._markup: 0.004,
            self._shell: 0.004,
            self._headline: 0.08,
            self._statement: 0.1,
        }

    def with_copies(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Yield each sentence as written, and then any copies of it."""
        for words in sentences:
            yield words
            for way, share in self._ways.items():
                if self._chance(share) and (copy := way(words)) and copy != words:
                    yield copy
            yield from self._made_of_verbs(words)

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _lower(self, words: Sentence) -> Sentence:
        return [(word[FORM].lower(), *word[1:]) for word in words]

    def _capitals(self, words: Sentence) -> Sentence:
        return [(word[FORM].upper(), *word[1:]) for word in words]

    def _chat(self, words: Sentence) -> Sentence:
        """Lower case and shorthand, with no apostrophes, commas or full stop."""
        copy = []
        for form, *tags in self._lower(self._unsplit(words) if self._chance(0.3) else words):
            bare = form.replace("'", "").replace("’", "")
            if bare not in ("", ",", "."):
                copy.append((_SHORTHAND.get(bare, bare) if self._chance(0.4) else bare, *tags))
        return copy

    def _unsplit(self, words: Sentence) -> Sentence:
        """A contraction takes the tags of its first word."""
        copy: Sentence = []
        for word in words:
            if copy and word[FORM].replace("’", "'") in _CLITICS:
                copy[-1] = (copy[-1][FORM] + word[FORM], *copy[-1][1:])
            else:
                copy.append(word)
        return copy

    def _nltk_quotes(self, words: Sentence) -> Sentence:
        return [(_QUOTES.get(word[PENN], word[FORM]), *word[1:]) for word in words]

    def _markup(self, words: Sentence) -> Sentence:
        """As scraped from a page, with escapes and a stray HTML tag."""
        copy = [(_ESCAPES.get(word[FORM], word[FORM]), *word[1:]) for word in words]
        gaps = [at for at, word in enumerate(words) if word[ENTITY][0] != "I"]
        tag = self._random.choice(_MARKUP).format(self._random.choice(_ELEMENTS))
        copy.insert(self._random.choice([*gaps, len(copy)]), (tag, "SYM", "NFP", "O"))
        return copy

    def _shell(self, words: Sentence) -> Sentence:
        """A path or a command's option stands where a noun did."""
        nouns = [at for at, word in enumerate(words) if word[PENN] == "NN" and word[ENTITY] == "O"]
        if not nouns:
            return []
        at, other = self._random.choice(nouns), self._random.choice(nouns)
        form = self._random.choice(_IN_SHELL).format(words[at][FORM], words[other][FORM])
        return [*words[:at], (form, *words[at][1:]), *words[at + 1 :]]

    def _headline(self, words: Sentence) -> Sentence:
        """A first clause in the present tense, with no articles, no "is" and mostly in capitals."""
        clause = _before_punctuation(words)
        subject = next((at for at, word in enumerate(clause) if word[PENN] in _FINITE), 0)
        if not subject or clause[subject - 1][UPOS] not in ("NOUN", "PROPN"):
            return []
        if any(word[UPOS] in ("VERB", "SCONJ") for word in clause[:subject]):
            return []
        if clause[subject][1:3] == ("VERB", "VBD") and (verb := _lemma(clause[subject][FORM])):
            clause[subject] = _present(verb, clause[subject - 1])
        elif clause[subject][FORM] in ("is", "are", "was", "were"):
            del clause[subject]
        clause = clause if len(clause) < 14 else _phrase(clause, subject + 1)
        return self._titled(_without_articles(clause))

    def _statement(self, words: Sentence) -> Sentence:
        """Open with a noun, so that commands do not turn every first word into a verb."""
        start = next((at for at, word in enumerate(words) if word[UPOS] == "NOUN"), len(words))
        verb = next((at for at, word in enumerate(words) if word[PENN] in _FINITE), 0)
        if not start < verb or any(word[UPOS] not in ("DET", "ADJ") for word in words[:start]):
            return []
        short = words[verb][UPOS] == "VERB" and self._chance(0.5)
        return _opened([*_phrase(words, verb + 1)[start:], _STOP] if short else words[start:])

    def _made_of_verbs(self, words: Sentence) -> Iterator[Sentence]:
        """From "We sorted the list by date" make "Sort the list", and "Court Sorts List"."""
        for at, word in enumerate(words[:-1]):
            if word[PENN] in _FINITE and (subject := _subject(words, at)):
                self._subject = subject
            if not _is_active_verb(word, words[at + 1]):
                continue
            verb = word[FORM] if word[PENN] in ("VB", "VBP") else _lemma(word[FORM])
            if not verb or not self._chance((_USES_PER_VERB / (self._uses[verb] + 1)) ** 2):
                continue
            self._uses[verb] += 1
            rest = _phrase(words, at + 1)[at + 1 :]
            if rest:
                yield self._command(verb, rest)
            if self._subject:
                yield self._news(verb, rest)

    def _command(self, verb: str, rest: Sentence) -> Sentence:
        rest = _without_articles(rest) if self._chance(0.4) else rest
        copy = [(verb, "VERB", "VB", "O"), *rest, *[_STOP] * self._chance(0.7)]
        return self._lower(copy) if self._chance(0.15) else _opened(copy)

    def _news(self, verb: str, rest: Sentence) -> Sentence:
        """The subject is the last that was met, as only its tags matter."""
        clause = [*self._subject, _present(verb, self._subject[-1]), *_without_articles(rest)]
        return self._titled(clause) if rest and self._chance(0.8) else _opened([*clause, _STOP])

    def _titled(self, clause: Sentence) -> Sentence:
        if self._chance(0.25):
            return _opened(clause)
        minor = _MINOR if self._chance(0.6) else set()
        return _opened([word if word[UPOS] in minor else _capitalised(word) for word in clause])


def _is_active_verb(word: Word, following: Word) -> bool:
    """Without an object, a participle may be passive or may modify a noun."""
    participle = word[PENN] in ("VBG", "VBN") and following[UPOS] != "DET"
    return word[UPOS] == "VERB" and word[FORM].islower() and not participle


def _subject(words: Sentence, verb: int) -> Sentence:
    start = verb
    while start and words[start - 1][UPOS] in ("NOUN", "PROPN", "ADJ"):
        start -= 1
    whole = words[start][ENTITY][0] != "I" and words[verb - 1][UPOS] != "ADJ"
    return words[start:verb] if whole else []


def _phrase(words: Sentence, start: int) -> Sentence:
    """Cut the sentence after the objects and prepositional phrases that follow `start`."""
    stop = start
    while stop < len(words) and words[stop][UPOS] in _IN_PHRASE and words[stop][PENN][0] != "W":
        stop += 1
    if stop < len(words) and words[stop][PENN] in _FINITE:  # They were a subject.
        stop = start
    while stop > start and words[stop - 1][UPOS] not in _ENDS_PHRASE:
        stop -= 1
    return words[:stop]


def _before_punctuation(words: Sentence) -> Sentence:
    ends = (at for at, word in enumerate(words) if word[UPOS] == "PUNCT" and word[PENN] != "HYPH")
    return words[: next(ends, len(words))]


def _without_articles(words: Sentence) -> Sentence:
    return [w for w in words if w[FORM].lower() not in _ARTICLES or w[ENTITY] != "O"]


def _capitalised(word: Word) -> Word:
    whole = word[FORM].replace("’", "'") not in _CLITICS
    return (word[FORM][0].upper() + word[FORM][1:], *word[1:]) if whole else word


def _opened(words: Sentence) -> Sentence:
    return [*map(_capitalised, words[:1]), *words[1:]]


def _lemma(form: str) -> str | None:
    lemma = table("lemma_lookup").get(form)
    return lemma if lemma != form else None


def _present(lemma: str, subject: Word) -> Word:
    if subject[PENN].endswith("S"):
        return (lemma, "VERB", "VBP", "O")
    if lemma in _IRREGULAR:
        return (_IRREGULAR[lemma], "VERB", "VBZ", "O")
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        return (lemma[:-1] + "ies", "VERB", "VBZ", "O")
    ending = "es" if lemma.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
    return (lemma + ending, "VERB", "VBZ", "O")
