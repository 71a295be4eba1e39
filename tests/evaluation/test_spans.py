import pytest

from perceptext.evaluation.spans import is_bio, spans


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("", []),
        ("O O", []),
        ("B-NP I-NP B-NP", [("NP", 0, 2), ("NP", 2, 3)]),
        ("O I-PER I-PER O", [("PER", 1, 3)]),
        ("B-PER I-LOC I-LOC", [("PER", 0, 1), ("LOC", 1, 3)]),
        ("B-creative-work I-creative-work I-work", [("creative-work", 0, 2), ("work", 2, 3)]),
    ],
)
def test_spans_are_read_as_conlleval_reads_them(tags, expected):
    assert spans(tags.split()) == expected


@pytest.mark.parametrize("tags", [["O", "B-NP", "I-NP"], ["B-NP"], ["I-PER", "O"]])
def test_a_bio_tag_set_is_recognised(tags):
    assert is_bio(iter(tags))


@pytest.mark.parametrize("tags", [[], ["O"], ["B-NP", "NOUN"], ["B-", "O"], [""], [1, "O"]])
def test_other_tag_sets_are_not_bio(tags):
    assert not is_bio(tags)
