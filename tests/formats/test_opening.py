import bz2
import gzip
import io
import lzma
import zipfile
from compression import zstd

import pytest

from perceptext import DataError
from perceptext.formats import compressed, lines
from perceptext.formats.opening import read_chunks

TEXT = "Él pagó £5 por el café, y dijo: “¡qué día más bonito!”\r\nLa niña está aquí.\n" * 20


def read(path, encoding=None, notify=None):
    return "".join(read_chunks(path, encoding, notify))


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, data in enumerate(contents):
            archive.writestr(f"folder/{number}.txt", data)
        archive.writestr("__MACOSX/._0.txt", b"\0")
    return buffer.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress, zipped]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_encoding_is_found_and_line_ends_are_kept(saved, any_block_size, encoding):
    assert read(saved(TEXT.encode(encoding))) == TEXT


def test_only_a_guess_at_a_legacy_encoding_is_announced(saved):
    notes = []
    read(saved(TEXT), notify=notes.append)
    assert notes == []
    read(saved(TEXT.encode("cp1252")), notify=notes.append)
    assert "cp1252" in notes[0] and "--encoding" in notes[0]


def test_a_named_encoding_overrides_the_guess(saved):
    assert read(saved(b"\xa3"), "cp1250") == "Ł"
    assert read(saved("\ufeffa\0\0"), "utf-8") == "a\0\0"


@pytest.mark.parametrize("encoding", ["klingon", "zip", "rot13", ""])
def test_an_unknown_encoding_is_refused(saved, encoding):
    with pytest.raises(DataError, match="no encoding named"):
        read(saved("a"), encoding)


def test_bytes_past_the_sample_are_decoded_rightly_or_refused_by_line(saved, monkeypatch):
    monkeypatch.setattr("perceptext.formats.encoding.SAMPLE_BYTES", 64)
    text = "plain\n" * 50 + "café\n"
    assert read(saved(text)) == text
    with pytest.raises(DataError, match=r"line 51: .*--encoding"):
        read(saved(text.encode("cp1252")))


def test_a_letter_cut_off_by_the_end_of_the_file_is_refused(saved):
    with pytest.raises(DataError, match="not utf-8"):
        read(saved("café".encode()[:-1]), "utf-8")


@pytest.mark.parametrize("pack", PACKERS)
def test_compression_is_known_by_content(saved, pack):
    assert read(saved(pack(TEXT.encode()))) == TEXT


def test_a_text_that_starts_like_a_compressed_file_is_text(saved):
    assert read(saved("BZh is how bzip2 starts")) == "BZh is how bzip2 starts"


@pytest.mark.parametrize("pack", PACKERS)
def test_a_compressed_file_that_is_cut_short_is_refused(saved, pack):
    with pytest.raises(DataError, match="cannot be decompressed"):
        read(saved(pack(TEXT.encode())[:-20]))


@pytest.mark.parametrize("pack", PACKERS)
def test_a_file_that_expands_hugely_is_refused(saved, monkeypatch, pack):
    monkeypatch.setattr(compressed, "FREE_BYTES", 1000)
    monkeypatch.setattr(compressed, "MAX_RATIO", 100)
    with pytest.raises(DataError, match="100 times its size"):
        read(saved(pack(b"a" * 500_000)))


def test_a_zip_of_several_files_lists_them(saved):
    with pytest.raises(DataError, match=r"0\.txt, folder/1\.txt"):
        read(saved(zipped(b"a", b"b")))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataError, match=r"absent\.csv: No such file"):
        read(tmp_path / "absent.csv")


def split(*chunks):
    blocks = lines.whole_lines(chunks, "file")
    return [pair for block in blocks for pair in enumerate(block.lines(), block.line)]


def test_lines_end_at_line_feeds_only():
    assert split("a\u2028b\x0c\x85\r", "\nc\rd\n\ne") == [
        (1, "a\u2028b\x0c\x85"),
        (2, "c\rd"),
        (3, ""),
        (4, "e"),
    ]


@pytest.mark.parametrize("chunks", [["a\rb\r"], ["a\r", "b\r"], ["a", "\r", "b"]])
def test_a_file_with_no_line_feeds_ends_its_lines_at_returns(chunks):
    assert split(*chunks) == [(1, "a"), (2, "b")]


def test_a_line_past_the_limit_is_refused_before_it_is_read_to_its_end(monkeypatch):
    monkeypatch.setattr(lines, "MAX_CHARACTERS", 100)
    endless = iter(lambda: "word ", None)
    with pytest.raises(DataError, match="line 1: a line passes the limit of 100"):
        next(lines.whole_lines(endless, "file"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Proszę o zwrot pieniędzy, ponieważ paczka wciąż nie dotarła. Dziękuję!\n", "iso8859-2"),
        ("Пожалуйста, верните деньги: посылка так и не пришла.\n", "cp866"),
        ("Le colis n’est jamais arrivé à l’adresse indiquée, et ça me gêne.\n", "mac-roman"),
        ("Le colis n’est jamais arrivé à l’adresse indiquée, et ça me gêne.\n", "cp1252"),
        ("I paid £5 for it – and it’s late.\n", "cp1252"),
        (
            "text,label\nI don’t know why I was charged,billing\nMy parcel has not come,late\n",
            "cp1252",
        ),
        ("荷物がまだ届いていません。\n", "iso2022-jp"),
    ],
)
def test_a_legacy_encoding_is_found(saved, text, encoding):
    assert read(saved((text * 3).encode(encoding))) == text * 3


@pytest.mark.parametrize(
    "text",
    ["\x1b[31mred\x1b[0m\n", "a\x1b(B\x1b[m\n", "x" * 200 + "\x1b[0m", "a,b\r\n\x1a", "~{ab~}"],
)
def test_ascii_with_the_codes_of_a_terminal_is_plain_text(saved, text):
    notes = []
    assert (read(saved(text), notify=notes.append), notes) == (text, [])
