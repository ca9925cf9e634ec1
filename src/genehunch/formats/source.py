"""The one place that opens a user's file: plain, gzip, bgzip or zip, up to a stated size."""

from __future__ import annotations

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from isal import igzip, igzip_lib

from genehunch.errors import InputError, listing

MB, GB = 10**6, 10**9
LIST_LIMIT = 200 * MB
"""Unpacked bytes of a list of genes, sets or regions, and of a workbook."""
TABLE_LIMIT = 1 * GB
"""Unpacked bytes of any other file that is held in memory."""
STREAM_LIMIT = 100 * GB
"""Unpacked bytes of a file that is read block by block."""
RATIO_LIMIT = 300
"""How many times its own size an archive may unpack to, once past `LIST_LIMIT`."""
LINE_LIMIT = 50 * MB
BLOCK = 16 * MB
_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
"""The empty block that ends every bgzip file. Without it, a cut between blocks would not show."""
_DAMAGE: tuple[Any, ...] = (EOFError, BadZipFile, igzip.BadGzipFile, zlib.error, igzip_lib.error)
_NOT_TEXT = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyphei": "a picture",
    rb"%PDF-": "a PDF",
    rb"BAM\x01|CRAM[\x01-\x04]": "a file of aligned reads (BAM or CRAM)",
    rb"BCF\x02": "a BCF file",
    rb"\{\\rtf": "a Word or rich text document",
    rb"PAR1\x15": "a Parquet file",
    rb"(RDX[23]\n)?X\n\0": "an R data file",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!": "an archive other than gzip or zip",
}
_NOT_DATA = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a presentation"}


class Pasted(str):
    """Text that stands where a file could, and is never taken for a path."""

    __slots__ = ()


Source = Path | str
"""A path, or `Pasted` text."""


def name_of(source: Source) -> str:
    """What messages call the source."""
    return "the given text" if isinstance(source, Pasted) else Path(source).name


def stem_of(source: Source) -> str:
    """The file's name without its format and compression."""
    name = "pasted" if isinstance(source, Pasted) else Path(source).name
    return Path(name.removesuffix(".gz").removesuffix(".bgz").removesuffix(".zip")).stem


@contextmanager
def opened(source: Source, limit: int = STREAM_LIMIT) -> Iterator[IO[bytes]]:
    """Yield the unpacked bytes. A workbook, though a zip archive, is yielded as it is."""
    name = name_of(source)
    try:
        with ExitStack() as stack:
            stream: Any = (
                io.BytesIO(source.encode(errors="replace"))
                if isinstance(source, Pasted)
                else stack.enter_context(Path(source).expanduser().open("rb"))
            )
            if not stream.seekable():
                raise InputError(f"{source} is a pipe, not a file. Save it to a file first.")
            file, size = stream, stream.seek(0, io.SEEK_END)
            stream.seek(0)
            magic = stream.read(16)
            stream.seek(max(size - len(_BGZF_END), 0))
            if magic[:4] + magic[12:] == _BGZF_END[:4] + b"BC\2\0" and stream.read() != _BGZF_END:
                raise EOFError("it lacks the block that ends a bgzip file")
            stream.seek(0)
            limit = _limit_for(size, limit)
            if magic.startswith(b"\x1f\x8b"):
                stream = stack.enter_context(igzip.open(stream))
            elif magic.startswith(b"PK\x03\x04"):
                archive = stack.enter_context(ZipFile(stream))
                for part in _NOT_DATA.keys() & archive.namelist():
                    raise not_text(name, _NOT_DATA[part])
                if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & {*archive.namelist()}:
                    size = sum(member.file_size for member in archive.infolist())
                    limit = min(limit, LIST_LIMIT)
                    stream.seek(0)
                else:
                    member = _member(archive, name)
                    size, stream = member.file_size, stack.enter_context(archive.open(member))
            _check_size(name, size, limit)
            yield cast(IO[bytes], _Limited(stream, file, name=name, limit=limit))
    except FileNotFoundError:
        raise InputError(f"There is no file {source}. Check its name and folder.") from None
    except _DAMAGE as error:
        raise InputError(
            f"{name} is damaged or cut short ({error}). Download or copy it again."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}.") from error


def read_bytes(source: Source, limit: int = TABLE_LIMIT) -> bytes:
    """The whole file, unpacked."""
    with opened(source, limit) as stream:
        return stream.read()


def read_text(source: Source, limit: int = TABLE_LIMIT) -> str:
    """The whole file as text, with plain line ends."""
    return _decoded(read_bytes(source, limit), source)


def read_head(source: Source) -> str:
    """Enough of the start to tell the format. Empty for a workbook."""
    if is_workbook(source):
        return ""
    with opened(source) as stream:
        return _decoded(stream.read(2**16), source)


def not_text(name: str, kind: str) -> InputError:
    return InputError(
        f"{name} is {kind}, which cannot be read. Give a text file or a workbook: export or copy "
        "what you need into one."
    )


def is_workbook(source: Source) -> bool:
    """Whether the file is from Excel or LibreOffice, whatever its name."""
    with opened(source) as stream:
        return stream.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def blocks(source: Source, limit: int = STREAM_LIMIT, size: int = 0) -> Iterator[bytes]:
    """The unpacked bytes in pieces that each end with a whole line, of `size` or `BLOCK`."""
    step = min(size or BLOCK, MB)
    count = (size or BLOCK) // step
    with opened(source, limit) as stream:
        # Short reads reuse their memory, so that only the block itself is new.
        while parts := list(islice(iter(partial(stream.read, step), b""), count)):
            if b"\0" in parts[0][:100]:
                raise InputError(f"{name_of(source)} is not UTF-8 text. Save it as that.")
            rest = stream.readline(LINE_LIMIT)
            if len(rest) == LINE_LIMIT:
                raise InputError(
                    f"{name_of(source)} has a line longer than the limit of "
                    f"{LINE_LIMIT // MB} MB. Check that it is the right file."
                )
            yield b"".join([*parts, rest])


def read_marked_lines(source: Source, mark: bytes) -> str:
    """The lines at the top that start with `mark` or are blank, however long the file is."""
    header = io.BytesIO()
    for block in blocks(source, size=2**16):
        marked = re.match(rb"(?:\xef\xbb\xbf)?(?:(?:%b.*|\r?)(?:\n|\Z))*" % mark, block)
        assert marked
        header.write(marked[0])
        _check_size(f"The header of {name_of(source)}", header.tell(), LINE_LIMIT)
        if marked.end() < len(block):
            break
    return _decoded(header.getvalue(), source)


def _decoded(content: bytes, source: Source) -> str:
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, content, re.DOTALL):
            raise not_text(name_of(source), kind)
    if isinstance(source, Pasted) or not content:
        text = content.decode(errors="replace")
    else:
        from bs4.dammit import UnicodeDammit

        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise not_text(name_of(source), "not text")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    # Excel's hint, and a code fence that was copied with the text. Their lines stay, for counting.
    return re.sub(r"(?m)^(sep=.|```\w*)$", "", text) if text.startswith(("sep=", "```")) else text


def _member(archive: ZipFile, name: str) -> ZipInfo:
    """The archive's one data file. IntAct adds a file of negative results, and macOS its own."""
    asides = ("__macosx", "readme", "licen", ".ds_store", "_negative.")
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not any(word in member.filename.lower() for word in asides)
    ]
    if len(members) != 1:
        names = listing(archive.namelist())
        raise InputError(f"{name} must hold one data file, but has {names}. Unpack the right one.")
    if members[0].flag_bits & 1 or members[0].compress_type not in (0, 8):
        raise InputError(f"{name} is encrypted or packed in an unusual way. Unpack it first.")
    return members[0]


def _limit_for(packed: int, limit: int) -> int:
    return min(limit, max(LIST_LIMIT, RATIO_LIMIT * packed))


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} holds more than {limit / MB:,.0f} MB, the limit for this file. "
            "Check that it is the right one. Then unpack it if it is an archive, or keep only "
            "the rows and columns that you need."
        )


class _Limited(io.BufferedIOBase):
    """Counts what an archive really unpacks to, which gzip does not state."""

    def __init__(self, stream: Any, file: IO[bytes], *, name: str, limit: int) -> None:
        self._stream, self._file, self._name, self._limit = stream, file, name, limit
        self._size = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(lambda: self.read(MB), b""))
        return self._counted(self._stream.read(size))

    def readline(self, size: int | None = -1) -> bytes:
        return self._counted(self._stream.readline(size))

    def _counted(self, content: bytes) -> bytes:
        self._size += len(content)
        # The ratio so far gives an archive away long before its end.
        _check_size(self._name, self._size, _limit_for(self._file.tell(), self._limit))
        return content
