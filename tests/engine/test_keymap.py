import random
from array import array

import pytest

from perceptext import ModelFileError
from perceptext.engine import modelfile
from perceptext.engine.hashing import mix
from perceptext.engine.keymap import KeyMap


def reread(arrays):
    return KeyMap.read(modelfile.ModelFile(modelfile.pack("word lists", {}, arrays), "m"), "m")


@pytest.mark.parametrize("count", [0, 1, 2, 3, 100, 5000])
def test_it_gives_each_key_its_value_and_others_none(count):
    keymap = KeyMap((mix(n), n) for n in range(1, count + 1))

    for each in (keymap, reread(keymap.arrays("m"))):
        assert len(each) == count
        assert [each.get(mix(n)) for n in range(1, count + 50)] == [*range(1, count + 1), *[0] * 49]


def test_a_key_that_comes_again_takes_its_later_value():
    assert KeyMap([(mix(1), 5), (mix(1), 6)]).get(mix(1)) == 6


def test_a_file_may_hold_the_keys_in_any_order():
    numbers = random.Random(0).sample(range(1, 1000), 999)
    keymap = reread({"m keys": array("Q", map(mix, numbers)), "m": array("I", [0, *numbers])})

    assert [keymap.get(mix(n)) for n in numbers] == numbers


def test_keys_that_crowd_together_are_refused():
    keys = array("Q", [n << 24 for n in range(1, 1000)])

    with pytest.raises(ModelFileError, match="damaged"):
        reread({"m keys": keys, "m": array("I", range(1000))})


@pytest.mark.parametrize("step", [1, 30, 700])
def test_extending_adds_only_new_keys_and_leaves_the_original(step):
    original = keymap = KeyMap((mix(n), 1) for n in range(1, 101))
    for start in range(90, 800, step):
        keymap = keymap.extended((mix(n), 2) for n in range(start, min(start + step, 800)))

    assert [keymap.get(mix(n)) for n in range(1, 801)] == [1] * 100 + [2] * 699 + [0]
    assert sorted(reread(keymap.arrays("m")).items()) == sorted(keymap.items())
    assert len(original) == 100 and not original.get(mix(101))
