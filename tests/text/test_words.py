import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptext.errors import DataError
from perceptext.text.rules import LANGUAGES, TextRules
from perceptext.text.texts import Tokens
from perceptext.text.tokenizer import Tokenizer

FRAGMENTS = [
    *" \n\r.,:;'\"`-_*/@#&<>=()[]?!$+^0139aDsé’…—。\0\ud800\u200d\u0301\ufeff\u2029👍🏽🇫",
    *["n't", "its", "cannot", "http://", "www", "com", "Mr", "etc", "pm", "anti", "The", "  "],
    *["ab-\n", "\u00ad\n", "<p>", "</b>", "<br />", "&lt;", "\\", "~", "• ", "1) ", "2. ", "Yahoo"],
]
texts = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I don't, can't and won't", "I do n't , ca n't and wo n't"),
        ("She'd've seen John's, the dogs' too", "She 'd 've seen John 's , the dogs ' too"),
        ("I DON'T KNOW", "I DO N'T KNOW"),
        ("you cannot, im gonna", "you can not , i m gon na"),
        ("its a dog and its tail", "it s a dog and its tail"),
        ("O'Neill in the '60s or 1970's", "O'Neill in the '60s or 1970's"),
        ("a well-known e-mail of non-profits", "a well - known e-mail of non-profits"),
        ("$1,250.50 or 5% of 10kg by 9:30pm", "$ 1,250.50 or 5 % of 10 kg by 9:30 pm"),
        ("on 08/10/2000, the 3rd, pages 10-12", "on 08/10/2000 , the 3rd , pages 10 - 12"),
        ("call 303-832-8160 by 2024-01-05", "call 303-832-8160 by 2024-01-05"),
        (
            "Dr. J. Li of AT&T Inc., e.g. in the U.S.?",
            "Dr. J. Li of AT&T Inc. , e.g. in the U.S. ?",
        ),
        ("(see https://x.org/a_(b)?q=1&r=2).", "( see https://x.org/a_(b)?q=1&r=2 ) ."),
        ("at www.x.de/a-b, x.com or a.pdf", "at www.x.de/a-b , x.com or a.pdf"),
        ("<first.o-k+tag@mail.co.uk>", "< first.o-k+tag@mail.co.uk >"),
        ("@you_2 #tag C++ and/or w/o", "@you_2 #tag C++ and / or w/o"),
        ("well...ok--fine :-) really?!", "well ... ok -- fine :-) really ?!"),
        ("COVID-19, covid-19, H1N1 or SARS-CoV-2", "COVID-19 , covid-19 , H1N1 or SARS-CoV-2"),
        ("an F-16 and GPT-3.5-based top-10 lists", "an F-16 and GPT-3.5 - based top - 10 lists"),
        ("a 25 y/o and a 30y/o", "a 25 y/o and a 30 y/o"),
        ("its really alot, at Yahoo! today...?", "it s really a lot , at Yahoo! today ... ?"),
        ("$.50 for a (new).doc", "$ .50 for a ( new ) .doc"),
    ],
)
def test_english_words_follow_universal_dependencies(split, text, words):
    assert " ".join(split(text)) == words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("disse-me que custa 3,5 euros.", "disse-me que custa 3,5 euros ."),
        ("l'homme qu'il a vu, d's", "l'homme qu'il a vu , d's"),
        ("dont im cannot 10km", "dont im cannot 10km"),
        ("«кто-то», т.е. он", "« кто-то » , т.е. он"),
        ("'하녀'와 2010년에", "' 하녀 ' 와 2010년에"),
        ("हिन्दी में, ठीक।", "हिन्दी में , ठीक ।"),
    ],
)
def test_generic_rules_leave_out_the_english_splits(split, text, words):
    assert " ".join(split(text, "generic")) == words


@pytest.mark.parametrize("rules", LANGUAGES)
@pytest.mark.parametrize(
    "token",
    [
        *["--dry-run", "--all", "-v", "-rf", "-xzvf", "-O2"],
        *["/usr/local/bin", "/tmp", "~/.config/a-b.toml", "./run.sh", "../lib/", "~/"],
        *["src/my-app/main.py", "my-notes.txt", "pkg/__init__.py", "__main__.py"],
        *[r"C:\Users\ann\a.txt", "D:/games", r"\\host\share", r"docs\old"],
        *["<br />", "<br/>", "</p>", "<h1>", '<a href="/a?b=1" class=x>'],
        *["&amp;", "&nbsp;", "&#39;", "&#x1F600;", "&Eacute;"],
    ],
)
def test_options_paths_and_markup_stay_whole(offsets, rules, token):
    text = f"try ({token}) or {token}, then {token}"

    found = [text[a:b] for sentence in offsets(text, rules) for a, b in sentence]

    assert found == ["try", "(", token, ")", "or", token, ",", "then", token]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("-milk\n-a loaf\n--Sally", "- milk - a loaf -- Sally"),
        ("good -the best --and cheap", "good - the best -- and cheap"),
        ("he/she and /or Vue/Node.js", "he / she and / or Vue / Node.js"),
        ("a <b and c> d, 1<2", "a < b and c > d , 1 < 2"),
        ("Q&As; AT&amp;T a&lt;b", "Q&As ; AT &amp; T a &lt; b"),
        ("Dr</b>. Li", "Dr </b> . Li"),
    ],
)
def test_what_only_looks_like_them_is_split(split, text, words):
    assert " ".join(split(text)) == words


@pytest.mark.parametrize("rules", LANGUAGES)
@pytest.mark.parametrize(
    "word",
    [
        "low-\ner",
        "free-\ndom",
        "experi-\nments",
        "EXPERI- \r\n  MENTS",
        "experi\u00ad\nments",
        "in-\nterna-\ntional",
    ],
)
def test_a_word_that_is_hyphenated_over_a_line_end_is_one_token(offsets, rules, word):
    assert offsets(f"two {word}.", rules) == [
        [(0, 3), (4, 4 + len(word)), (4 + len(word), 5 + len(word))]
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a well-\nknown cloud-\nbased tool", "a well - known cloud - based tool"),
        ("state-of-\nthe-art pre-\nand post", "state - of - the - art pre - and post"),
        ("Anglo-\nSaxon 10-\n12 so—\nfar", "Anglo - Saxon 10 - 12 so — far"),
        ("experi-\n\nments", "experi - ments"),
    ],
)
def test_a_compound_splits_at_a_line_end_as_it_does_elsewhere(split, text, words):
    assert " ".join(split(text)) == words


@pytest.mark.parametrize("rules", LANGUAGES)
@pytest.mark.parametrize(
    "token",
    [
        "cafe\u0301s",
        "basic\u00adally",
        "wo\u200brd\ufeff",
        "می\u200cخواهم",
        "👍🏽",
        "👨\u200d👩\u200d👧",
        "❤\ufe0f",
        "🇫🇷",
        "1\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e007f",
    ],
)
def test_marks_and_invisible_characters_stay_inside_their_token(split, rules, token):
    assert " ".join(split(f"({token}) {token}", rules)) == f"( {token} ) {token}"


def test_a_byte_order_mark_joins_the_first_word(split):
    assert split("\ufeffDon't go.") == ["\ufeffDo n't go ."]


def test_neighbouring_emoji_are_separate_tokens(split):
    assert " ".join(split("ok👍🏽👍🇫🇷🇩🇪")) == "ok 👍🏽 👍 🇫🇷 🇩🇪"


def test_typographic_forms_split_as_their_ascii_forms_do(split):
    text = "“I can’t—won’t—go,” he said… ‘It’s John’s.’ Read pages 3–5 of the pre—war co–op’s book."
    plain = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "—": "--", "–": "-", "…": "..."})

    assert [sentence.translate(plain) for sentence in split(text)] == split(text.translate(plain))


@settings(max_examples=500, derandomize=True, deadline=None)
@given(texts, st.sampled_from(LANGUAGES))
def test_every_character_but_white_space_is_in_one_token(offsets, text, rules):
    sentences = offsets(text, rules)
    tokens = [token for sentence in sentences for token in sentence]

    assert all(sentences)
    assert all(start < stop for start, stop in tokens)
    covered = [at for start, stop in tokens for at in range(start, stop)]
    assert covered == sorted(set(covered))
    assert all(char.isspace() for at, char in enumerate(text) if at not in covered)
    assert all(text[start:stop] == text[start:stop].strip() for start, stop in tokens)


@pytest.mark.parametrize("unit", ["a_.", "1km-", "a/", "<a b=", "(A ", "1) a ", "ab-\n", "&a"])
def test_a_search_that_fails_is_not_repeated_from_every_word(offsets, unit):
    def seconds(text):
        started = time.process_time()
        offsets(text)
        return time.process_time() - started

    assert seconds(unit * 30_000) < 0.05 + 20 * seconds("a, " * 30_000)


def test_texts_of_a_batch_do_not_run_together():
    tokens = Tokens()
    for text in ["a do", "n't. Go", "", " ", "http", "://x"]:
        tokens.texts.add(text)

    Tokenizer(TextRules.current("english")).split(tokens)

    assert [tokens.text_bounds[at] for at in range(7)] == [0, 1, 3, 3, 3, 4, 5]


def test_unknown_rules_are_refused():
    with pytest.raises(DataError, match="'french'"):
        TextRules.current("french")
