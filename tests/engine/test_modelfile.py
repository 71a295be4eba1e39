import os
import pickle
import stat
from array import array

import pytest

from perceptext import ModelFileError, Perceptron, Tagger
from perceptext.engine import modelfile
from perceptext.engine.files import replacing


@pytest.fixture
def path(tmp_path):
    Perceptron([1, 2, 3]).save(tmp_path / "saved.model")
    return tmp_path / "saved.model"


def test_every_truncation_is_refused(path):
    data = path.read_bytes()
    for length in range(len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(ModelFileError, match="cut short"):
            Perceptron.load(path)


def test_every_flipped_bit_is_refused(path):
    data = path.read_bytes()
    for bit in range(8 * len(data)):
        damaged = bytearray(data)
        damaged[bit // 8] ^= 1 << bit % 8
        with pytest.raises(ModelFileError):
            modelfile.ModelFile(bytes(damaged), "damaged")


@pytest.mark.parametrize("data", [pickle.dumps([1]), b"label,text\n", b"\2\0\0\0\0\0\0\0{}"])
def test_a_foreign_file_is_refused(path, data):
    path.write_bytes(data)

    with pytest.raises(ModelFileError, match="not a Perceptext model"):
        Perceptron.load(path)


def test_a_newer_file_asks_for_an_upgrade(path):
    path.write_bytes(modelfile.pack("perceptron", {"version": 99}, {"weights": array("d")}))

    with pytest.raises(ModelFileError, match="newer release"):
        Perceptron.load(path)


def test_another_kind_of_model_is_named(path):
    with pytest.raises(ModelFileError, match="'perceptron', not 'tagger'"):
        Tagger.load(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ModelFileError, match=r"absent\.model"):
        Tagger.load(tmp_path / "absent.model")


def test_an_interrupted_save_leaves_the_old_file_and_no_other(path):
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt

    assert Perceptron.load(path).weights == [1, 2, 3]
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")
def test_saving_keeps_permissions_and_links(path):
    link, twin = path.with_name("link"), path.with_name("twin")
    link.symlink_to(path)
    twin.hardlink_to(path)
    path.chmod(0o640)

    Perceptron([4]).save(link)

    assert link.is_symlink() and stat.S_IMODE(path.stat().st_mode) == 0o640
    assert (Perceptron.load(link).weights, Perceptron.load(twin).weights) == ([4], [1, 2, 3])
