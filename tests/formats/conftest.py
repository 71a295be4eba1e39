import pytest

from perceptext.formats.tagged import read_tagged


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes, exactly, and return the path."""

    def save(data, name="data.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return save


@pytest.fixture(params=[False, True], ids=["whole", "in tiny blocks"])
def any_block_size(request, monkeypatch):
    """Also cut files every few bytes, so that rows and letters straddle the blocks."""
    if request.param:
        monkeypatch.setattr("perceptext.formats.opening.BLOCK_BYTES", 7)


@pytest.fixture
def export(saved):
    """Save a file of annotations, and return its sentences as word/TAG text, and the notes."""

    def read(data, name="data.txt", **options):
        notes = []
        sentences = read_tagged(saved(data, name), notify=notes.append, **options)
        return [" ".join(map("/".join, sentence)) for sentence in sentences], "\n".join(notes)

    return read
