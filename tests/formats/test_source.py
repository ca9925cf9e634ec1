import gzip
import random
import zipfile

import pytest
from small_genome import saved, workbook

from genehunch.errors import InputError
from genehunch.formats import source
from genehunch.formats.cells import read_table


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def test_archives_are_told_by_content(tmp_path):
    several_members = gzip.compress(b"FAN") + gzip.compress(b"CA\n")
    assert source.read_text(saved(tmp_path, "bgzip.txt", several_members)) == "FANCA\n"
    assert source.read_text(saved(tmp_path, "unpacked.gz", "FANCA\n")) == "FANCA\n"
    members = {"human.txt": "FANCA\n", "human_negative.txt": "x", "__MACOSX/._human.txt": "x"}
    assert source.read_text(zipped(tmp_path / "a.zip", members)) == "FANCA\n"


def test_an_archive_of_several_files_is_not_guessed(tmp_path):
    with pytest.raises(InputError, match=r"a\.txt, b\.txt"):
        source.read_text(zipped(tmp_path / "two.zip", {"a.txt": "A", "b.txt": "B"}))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"FANCA\n" * 100, mtime=0)[:-12], "cut short"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"FANCA\0\1\2", "not text"),
        (b"\xd0\xcf\x11\xe0 and no more", "not a readable workbook"),
        (b"", "empty"),
    ],
)
def test_unreadable_files_name_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(tmp_path, "genes", content))


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        source.read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="Cannot read"):
        source.read_text(tmp_path)


def test_limits_count_unpacked_bytes(tmp_path):
    text = b"FANCA\n" * 500_000
    paths = [
        saved(tmp_path, "plain", text),
        saved(tmp_path, "small.gz", gzip.compress(text)),
        zipped(tmp_path / "small.zip", {"genes": text}),
    ]
    for path in paths:
        assert source.read_bytes(path, len(text)) == text
        with pytest.raises(InputError, match="more than 2 MB"):
            source.read_text(path, 2 * source.MB)
        with pytest.raises(InputError, match="more than 2 MB"):
            list(source.blocks(path, 2 * source.MB))


def test_a_small_archive_cannot_use_up_the_streaming_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "LIST_LIMIT", source.MB)
    monkeypatch.setattr(source, "RATIO_LIMIT", 80)
    # The file's whole size would allow all of this; its start does not.
    noise = random.Random(0).randbytes(source.MB)
    path = saved(tmp_path, "small.vcf.gz", gzip.compress(b"\n" * 60 * source.MB + noise))
    with pytest.raises(InputError, match="the limit"):
        list(source.blocks(path))


def test_a_workbook_is_limited_by_its_unpacked_size(tmp_path, monkeypatch):
    path = workbook(tmp_path / "a.xlsx", genes=[["FANCA"]] * 2000)
    monkeypatch.setattr(source, "LIST_LIMIT", 2 * path.stat().st_size)
    with pytest.raises(InputError, match="the limit"):
        read_table(path)


def test_blocks_end_with_whole_lines(monkeypatch):
    monkeypatch.setattr(source, "BLOCK", 4)
    monkeypatch.setattr(source, "LINE_LIMIT", 8)
    assert list(source.blocks(source.Pasted("FANCA\nA\nB\nTP53"))) == [b"FANCA\n", b"A\nB\nTP53"]
    with pytest.raises(InputError, match="line longer"):
        list(source.blocks(source.Pasted("A" * 20)))
