"""BCF, as the text that htslib makes of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from genehunch.errors import InputError, require
from genehunch.formats import source as sources
from genehunch.formats.source import Source, name_of, opened


def is_bcf(source: Source) -> bool:
    with opened(source) as stream:
        return stream.read(4) == b"BCF\x02"


def bcf_header(source: Source) -> str:
    with _reader(source) as reader:
        return reader.raw_header


def bcf_blocks(source: Source) -> Iterator[bytes]:
    """The header and the records, in pieces that each end with a whole line."""
    with _reader(source) as reader:
        block = bytearray(reader.raw_header.encode())
        for record in reader:
            block += str(record).encode()
            if len(block) >= sources.BLOCK:
                yield bytes(block)
                block.clear()
        yield bytes(block)


@contextmanager
def _reader(source: Source) -> Iterator[Any]:
    require("cyvcf2", "bcf", "A BCF file")
    from cyvcf2 import VCF

    try:
        with closing(VCF(str(Path(source).expanduser().absolute()))) as reader:
            yield reader
    except Exception as error:  # cyvcf2 raises nothing more specific.
        raise InputError(f"{name_of(source)} is damaged ({error}). Copy it again.") from error
