import pytest

from perceptext.evaluation.spans import is_bio


@pytest.mark.parametrize("tags", [["O", "B-NP", "I-NP"], ["B-NP"], ["I-PER", "O"]])
def test_a_bio_tag_set_is_recognised(tags):
    assert is_bio(iter(tags))


@pytest.mark.parametrize("tags", [[], ["O"], ["B-NP", "NOUN"], ["B-", "O"], [""], [1, "O"]])
def test_other_tag_sets_are_not_bio(tags):
    assert not is_bio(tags)
