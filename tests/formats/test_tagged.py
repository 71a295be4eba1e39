from types import SimpleNamespace

import pytest

from perceptext import DataError
from perceptext.formats import conllu
from perceptext.formats.lexicon import read_clusters, read_lexicon
from perceptext.formats.opening import read_chunks
from perceptext.formats.tagged import read_tagged


def word(number, form, upos, xpos="_", misc="_"):
    return f"{number}\t{form}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t{misc}\n"


CONLLU = (
    "# text = don't 10 000\n"
    + word("1-2", "don't", "_", misc="SpaceAfter=No")
    + word(1, "do", "AUX", "VBP")
    + word(2, "n't", "PART", "RB")
    + word("2.1", "go", "VERB", "VB")
    + word(3, "10 000", "NUM", "CD")
    + "\n# sent_id = 2\n"
    + word(1, "#", "SYM", "NN")
    + word(2, "_", "PUNCT", "NFP")
    + word(3, "a\u2028é", "X", "FW")
    + "\n"
)
WORDS = [["do", "n't", "10 000"], ["#", "_", "a\u2028é"]]
UPOS = [["AUX", "PART", "NUM"], ["SYM", "PUNCT", "X"]]
XPOS = [["VBP", "RB", "CD"], ["NN", "NFP", "FW"]]
PAIRS = [[("Café", "NN"), ("1/2", "CD"), ("/", "SYM")], [("#", "#"), ("nn", "nn")]]
FILES = {
    "slash": "Café/NN 1/2/CD //SYM\n\n#/# nn/nn\n",
    "tabs": "Café\tNN\n1/2\tCD\n/\tSYM\n\t\n#\t#\nnn\tnn",
    "spaces": "-DOCSTART- -X- O\n\nCafé  NN\n1/2 CD \n/ SYM\n\n\n# #\nnn nn\n\n",
    "numbered": "# id = 1\n1\tCafé\tNN\n2\t1/2\tCD\n3\t/\tSYM\n\n1\t#\t#\n2\tnn\tnn\n",
    "headed": "Word\tTag\nCafé\tNN\n1/2\tCD\n/\tSYM\n\n#\t#\nnn\tnn\n",
    "conllu": "\n".join(
        "".join(word(number, *pair) for number, pair in enumerate(sentence, 1))
        for sentence in PAIRS
    ),
}


def read(path, **options):
    return list(read_tagged(path, **{"notify": lambda _: None, **options}))


def tags(sentences):
    return [[row[-1] for row in sentence] for sentence in sentences]


@pytest.mark.parametrize("shape", FILES)
@pytest.mark.parametrize(
    ("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16"), ("\r", "utf-8-sig")]
)
def test_every_format_gives_the_same_sentences(saved, any_block_size, shape, end, encoding):
    assert read(saved(FILES[shape].replace("\n", end).encode(encoding))) == PAIRS


def test_ranges_and_empty_nodes_are_not_words(saved):
    assert [[form for form, _ in sentence] for sentence in read(saved(CONLLU))] == WORDS


@pytest.mark.parametrize(("column", "expected"), [(None, UPOS), ("XPOS", XPOS), (5, XPOS)])
def test_the_tag_column_can_be_chosen(saved, column, expected):
    assert tags(read(saved(CONLLU), tag_column=column)) == expected


def test_a_wrong_tag_column_lists_the_right_ones(saved):
    with pytest.raises(DataError, match="upos, xpos"):
        read(saved(CONLLU), tag_column="pos")


@pytest.mark.parametrize("expected", [UPOS, XPOS])
def test_the_column_that_fits_a_model_is_taken(saved, expected):
    model = SimpleNamespace(tags=[*expected[0], *expected[1], "SYM"], columns=0)
    assert tags(read(saved(CONLLU), model=model)) == expected


def test_a_column_of_underscores_cannot_be_trained_on(saved):
    with pytest.raises(DataError, match=r"XPOS column is _ throughout.*--tag-column"):
        read(saved(FILES["conllu"]), tag_column="xpos")


def test_an_untagged_sentence_is_skipped_with_a_warning(saved):
    with pytest.warns(UserWarning, match=r"no UPOS tags \(1\)"):
        assert tags(read_tagged(saved(CONLLU + word(1, "new", "_")))) == UPOS


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_retagging_changes_only_the_tag_column(saved, any_block_size, end):
    path = saved(CONLLU.replace("\n", end))
    written = "".join(
        batch.filled({4: ["NEW" for words in batch.words() for _ in words]})
        for batch in conllu.read_batches(read_chunks(path), "file")
    )
    expected = CONLLU.replace("\n", end)
    for tag in [*XPOS[0], *XPOS[1]]:
        expected = expected.replace(f"\t{tag}\t", "\tNEW\t")
    assert written == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLLU + "1\tcut\t_\tVERB\n", "line 13: a CoNLL-U line .* has 4"),
        ("a X\nb Y\n\nc Z\n#tag\n", "line 5: there are 1 columns"),
        ("a/X b/Y c/Z\nd/X e f/Y\n", "line 2: 'e' has no tag"),
        ("one\nword\nper\nline\n", "has no tags"),
        ("\n \n", "has no sentences"),
    ],
)
def test_a_fault_is_named_with_its_line(saved, any_block_size, text, message):
    with pytest.raises(DataError, match=message):
        read(saved(text))


def test_columns_between_word_and_tag_are_extra_input(saved):
    path = saved("He PRP B-NP\nran VBD B-VP\n")
    assert read(path) == [[("He", "PRP", "B-NP"), ("ran", "VBD", "B-VP")]]
    assert read(path, tag_column=2) == [[("He", "PRP"), ("ran", "VBD")]]
    chunker = SimpleNamespace(tags=["B-NP", "B-VP"], columns=0)
    assert read(path, model=chunker) == [[("He", "B-NP"), ("ran", "B-VP")]]
    with pytest.raises(DataError, match="extra columns"):
        read(path, model=SimpleNamespace(tags=chunker.tags, columns=2))


def test_iob1_is_read_as_bio_unless_the_rows_are_yet_to_be_tagged(saved):
    iob1 = ["I-PER", "I-PER", "B-PER", "I-LOC", "O", "I-LOC"]
    path = saved("".join(f"w {tag}\n" for tag in iob1) + "\nw I-X\nw NN\n" * 3)
    bio = ["B-PER", "I-PER", "B-PER", "B-LOC", "O", "B-LOC"]
    assert tags(read(path)) == [bio, *[["I-X", "NN"]] * 3]


def test_a_lexicon_gathers_the_tags_of_each_word(saved):
    path = saved("run VERB NOUN\r\n\r\nNew York\tPROPN\r\nrun\tADJ\tNOUN\r\n".encode("utf-16"))
    assert read_lexicon(path) == {"run": ["VERB", "NOUN", "ADJ"], "New York": ["PROPN"]}
    with pytest.raises(DataError, match="line 2"):
        read_lexicon(saved("run VERB\nwalk\n"))


@pytest.mark.parametrize(
    "text",
    [
        'Word,Tag\nNew York,PROPN\n"1,000",NUM\n,\n',
        "New York; PROPN\n1,000; NUM\n",
        '"New York"\t"PROPN"\n"1,000"\tNUM\n\t\n',
        "# Made by Ann\nNew York\tPROPN\n1,000 NUM\n",
    ],
)
def test_a_lexicon_may_come_from_a_spreadsheet(saved, text):
    assert read_lexicon(saved(text)) == {"New York": ["PROPN"], "1,000": ["NUM"]}


def test_a_spreadsheets_quote_marks_are_not_part_of_a_word(saved):
    path = saved('""""\tQ\n"\t"\n","\t","\n"so"\tQ\n"a"\t"B"\n')
    assert read(path) == [[('"', "Q"), ('"', '"'), (",", ","), ('"so"', "Q"), ("a", "B")]]


def test_the_tag_may_come_before_the_word(saved):
    assert read(saved("O\tin\nB-LOC\tRome\nO\t.\n")) == [
        [("in", "O"), ("Rome", "B-LOC"), (".", "O")]
    ]
    assert read(saved("NN cat\n"), tag_column=1) == [[("cat", "NN")]]


def test_clusters_are_read_as_wcluster_writes_them(saved):
    assert read_clusters(saved("0110\tdog\t31\n10 1\n")) == {"dog": "0110", "1": "10"}
    with pytest.raises(DataError, match="line 1: 'dog' is not a bit string"):
        read_clusters(saved("dog\t0110\n"))
