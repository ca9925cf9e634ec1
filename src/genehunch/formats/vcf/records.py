"""A VCF's records in two steps, so that most are passed over after a glance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genehunch.errors import InputError
from genehunch.formats.batches import lines_at, parsed_blocks
from genehunch.formats.source import Source, blocks, name_of
from genehunch.formats.vcf.bcf import bcf_blocks, is_bcf
from genehunch.formats.vcf.header import Header

STRUCTURAL = 50
"""A variant of this many bases or more is structural."""
_GLANCE: dict[int, tuple[str, Any]] = {
    0: ("chromosome", pl.String),
    1: ("position", pl.Int64),
    3: ("ref", pl.String),
    4: ("alts", pl.String),
}
_FIXED = {"chromosome": 0, "id": 2, "ref": 3, "alts": 4, "filter": 6, "info": 7, "format": 8}
_BLANKS = [".", "<*>", "<NON_REF>"]


@dataclass(frozen=True, eq=False)
class Records:
    """Some records. Their `sites` have `line`, `chromosome`, `position`, `ref` and `alts`.

    If the file has annotations, they have `info` too. A gVCF's reference blocks are left out.
    """

    sites: pl.DataFrame
    block: bytes
    first_line: int

    def lines(self, rows: NDArray[np.bool_]) -> pl.DataFrame:
        """The `line`, `position` and whole `text` of some sites."""
        sites = self.sites["line", "position"].filter(pl.Series(rows))
        numbers = sites["line"].to_numpy() - self.first_line
        texts = [line.decode(errors="replace") for line in lines_at(self.block, numbers)]
        return sites.hstack([pl.Series("text", texts, pl.String)])


def split_alleles(
    lines: pl.DataFrame, header: Header, origin: str
) -> tuple[pl.DataFrame, pl.Series]:
    """A row for each alternative allele of some `Records.lines`, and all their cells end to end.

    Beside the record's fixed fields, an allele has `alt`, its `number` from 1, and `cells`: the
    place of its first sample's cell.
    """
    cells, width = lines["text"].str.strip_chars_end().str.split("\t"), _width(header)
    for line in lines["line"].filter(cells.list.len() < width).head(1):
        raise _cut_short(line, origin)
    flat, starts = cells.list.head(width).explode(), np.arange(len(lines)) * width
    fixed = {name: flat.gather(starts + min(k, width - 1)) for name, k in _FIXED.items()}
    records = pl.DataFrame(fixed).with_columns(
        lines["position"], cells=starts + 9, alt=pl.col("alts").str.split(",")
    )
    alleles = records.with_columns(number=pl.int_ranges(1, pl.col("alt").list.len() + 1))
    return alleles.explode("alt", "number").filter(~pl.col("alt").is_in([*_BLANKS, "*"])), flat


def read_records(source: Source, header: Header) -> Iterator[Records]:
    """Stream the records in bounded memory."""
    origin, columns = name_of(source), dict(_GLANCE)
    if header.has_effects or header.in_info("clinvar") or header.in_info("spliceai"):
        columns[7] = ("info", pl.String)
    pieces = bcf_blocks(source) if is_bcf(source) else blocks(source)
    for block, frame in parsed_blocks(pieces, columns, origin, skip=header.lines):
        sites = frame
        if frame["alts"].has_nulls() or frame["position"].has_nulls():
            sites = frame.filter(pl.col("chromosome").str.strip_chars() != "")
            short = pl.col("alts").is_null() | pl.col("position").is_null()
            if line := sites.filter(short)["line"].min():
                raise _cut_short(line, origin)
        # The last line shows whether the file was cut short, whatever it holds.
        last = block[block.rfind(b"\n") + 1 :]
        if last.strip() and last.count(b"\t") + 1 < _width(header):
            raise _cut_short(frame["line"][-1], origin)
        if sites.height:
            blank = pl.any_horizontal(pl.col("alts") == text for text in _BLANKS)
            yield Records(sites.filter(~blank), block, frame["line"][0])


def with_spans(alleles: pl.DataFrame, header: Header) -> pl.DataFrame:
    """Write alleles in their fewest bases, and add what they change.

    That is `start` and `end`, `growth` in bases, and whether it is `structural`. An insertion's
    span is the base before it. The record's own `ref` stays as `written`, and `alt` as `stated`.
    """
    alleles = alleles.with_columns(written="ref", stated="alt")
    ref, alt, position = pl.col("ref"), pl.col("alt"), pl.col("position")
    size, symbolic = ref.str.len_bytes().cast(pl.Int64), alt.str.contains_any(["<", "[", "]", "."])
    alleles = alleles.with_columns(pl.col("ref", "alt").str.to_uppercase())
    padded = alleles.select((size > 1) & (alt.str.len_bytes() > 1) & ~symbolic).to_series()
    if len(rows := padded.arg_true()):
        columns = alleles["position", "ref", "alt"]
        fewest = zip(*(_trimmed(*row) for row in columns[rows].rows()), strict=True)
        alleles = alleles.with_columns(
            column.scatter(rows, list(values))
            for column, values in zip(columns, fewest, strict=True)
        )
    growth = pl.when(~symbolic).then(alt.str.len_bytes() - size)
    # A deletion is written with the base before it, which stays.
    anchored = (size > 1) & (alt == ref.str.head(1))
    spanning = alt.str.contains(r"^<(DEL|DUP|CN|INV|LOH)")
    alleles = alleles.with_columns(
        start=position + anchored,
        end=position + size - 1,
        growth=growth,
        structural=symbolic | (growth.abs() >= STRUCTURAL),
    )
    if not len(rows := alleles.select(spanning).to_series().arg_true()):
        return alleles
    # VCF 4.4 gives each allele its length, and END only for the longest.
    length = info_value(header, "SVLEN").cast(pl.Int64, strict=False).abs()
    end = pl.min_horizontal(info_text("END").cast(pl.Int64, strict=False), position + length)
    end = pl.when(pl.col("alts").str.contains(",")).then(end)
    end = pl.coalesce(
        end, info_text("END").cast(pl.Int64, strict=False), position + length, position
    )
    spans = alleles[rows].select(end=end.clip(position), start=pl.min_horizontal(position + 1, end))
    return alleles.with_columns(
        alleles[name].clone().scatter(rows, spans[name]) for name in ("start", "end")
    )


def info_text(key: str) -> pl.Expr:
    """The value of an INFO key, for all alleles."""
    # Two searches for fixed text are several times faster than one regular expression.
    after = (";" + pl.col("info")).str.splitn(f";{key}=", 2).struct[1]
    return after.str.splitn(";", 2).struct[0]


def info_value(header: Header, key: str) -> pl.Expr:
    """An allele's own value of an INFO key, by its `Number` or else by how many there are."""
    text, declared = info_text(key), header.numbers.get(key)
    values, count = text.str.split(","), pl.col("alts").str.count_matches(",") + 1
    own = values.list.get(pl.col("number") - (declared != "R"), null_on_oob=True)
    if declared in ("A", "R"):
        return own
    return pl.when(count > 1, values.list.len() == count).then(own).otherwise(text)


def _width(header: Header) -> int:
    return 8 + bool(header.samples) + len(header.samples)


def _trimmed(position: int, ref: str, alt: str) -> tuple[int, str, str]:
    spare = min(len(ref), len(alt)) - 1
    after = next((k for k in range(spare) if ref[-1 - k] != alt[-1 - k]), spare)
    before = next((k for k in range(spare - after) if ref[k] != alt[k]), spare - after)
    return position + before, ref[before : len(ref) - after], alt[before : len(alt) - after]


def _cut_short(line: object, origin: str) -> InputError:
    return InputError(
        f"Line {line!s} of {origin} lacks some of its tab-separated columns. "
        "The file may be cut short: copy or export it again."
    )
