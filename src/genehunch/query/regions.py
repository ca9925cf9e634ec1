"""Regions as people write them: coordinates, cytobands, ISCN and HGVS."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.knowledge.base import Knowledge
from genehunch.query.builds import chromosome_names, lengths_of

SCHEMA = {
    "label": pl.String,
    "chromosome": pl.String,
    "start": pl.Int64,
    "end": pl.Int64,
    "in_bases": pl.Boolean,
}
"""A region `in_bases` was given by coordinates, so its genes depend on the build."""
IS_REGION = (
    r"(?i)^((chr)?(\d\d?|X|Y|MT?)(:\s*(g\.)?\d|[pq](\d|ter))|NC_\d+(\.\d+)?:|(arr|seq)[\[ ])"
)
"""Text that can only be meant as a region, and not as a gene."""
NUMBER = r"(\d[\d,._']*)\s*(bp|[km]b?p?)?"
_COORDINATES = rf"(\w[\w.]*?)\s*[:\s]\s*(?:g\.)?{NUMBER}(?:\s*(?:-|\.\.|:|to|\s)\s*{NUMBER})?"
_BAND = r"([pq](?:ter|\d+(?:\.\d+)?)?)"
_BANDS = rf"(?:chr)?(\d+|X|Y){_BAND}(?:\s*-?\s*\1?{_BAND})?"
_BUILD = r"[(\[]?\s*\b(GRCh3\d(\.p\d+)?|hg\d\d)\b\s*[)\]]?:?"
_MICROARRAY = r"(\d+|X|Y)[pq][\d.pqter]+\s*\(([\d,]+)[-_]([\d,]+)\)"
_KARYOTYPE = rf"(?:del|dup)\((\d+|X|Y)\)\({_BAND}{_BAND}\)"
_HGVS = r"(\w[\w.]*)\s*:\s*[gm]\.([\d_?()]+)(?:(?:del|dup|inv|ins|[ACGT]+>)\w*|\[\d+\])?"


def split_regions(texts: Iterable[str]) -> list[str]:
    """Each region on its own. One text may hold several: on lines, after `;`, or as ISCN."""
    found = []
    for line in (line for text in texts for line in text.splitlines()):
        line = re.sub(r"[\u2010-\u2015\u2212]", "-", line)
        iscn = [f"{c}:{start}-{end}" for c, start, end in re.findall(_MICROARRAY, line)]
        iscn = iscn or [f"{c}{first}-{last}" for c, first, last in re.findall(_KARYOTYPE, line)]
        # Each finding of ISCN has brackets with a number or a band in them.
        if iscn and len(iscn) == len(re.findall(r"\((?:\d[\d,]*[-_x]|[pq]|\d+\)x)", line)):
            found += iscn
        else:
            found += re.split(r";|,\s*(?=(?:chr)?\w{1,2}[:pq]|chr|NC_)", line)
    return [text for part in found if (text := re.sub(_BUILD, "", part, flags=re.I).strip())]


def parse_region(
    knowledge: Knowledge, written: str, build: str
) -> tuple[str | None, str, int, int, bool]:
    """A row of `SCHEMA`."""
    genes, text = knowledge.genes, written
    if hgvs := re.fullmatch(_HGVS, text):
        # Of a range whose ends are uncertain, the outermost known positions.
        known = re.findall(r"\d+", hgvs[2]) or ["?"]
        text = f"{hgvs[1]}:{known[0]}-{known[-1]}"
    text = re.sub(r"(?<=\d{4})_(?=\d)", "-", text)
    text = re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))", "", text) if ":" in text else text
    text = re.sub(r"^(\w+([pq])[\d.]+\s*-\s*)([\d.]+)$", r"\1\2\3", text)  # As in 17q21-22.
    if bands := re.fullmatch(_BANDS, text, re.IGNORECASE):
        chromosome = chromosome_names(genes, pl.Series([bands[1]])).item()
        names = [name.lower() for name in bands.groups()[1:] if name]
        spans = [_band(knowledge, chromosome + name, build) for name in names]
        return (
            chromosome + "-".join(names),
            chromosome,
            min(spans)[0],
            max(s[1] for s in spans),
            False,
        )
    found = re.fullmatch(_COORDINATES, text, re.IGNORECASE)
    chromosome = chromosome_names(genes, pl.Series([found[1] if found else text])).item()
    if found:
        # In 2-6Mb, the one unit serves both numbers.
        start = position(found[2], found[3] or (found[5] if len(found[2]) < 7 else ""), written)
        end = position(found[4], found[5], written) if found[4] else start
        if start > end:
            raise InputError(f"The region {written} starts after its end. Swap the two.")
        start = max(start, 1)
        return None, chromosome, start, end, True
    positions = genes.positions(build).drop_nulls()
    ends = positions.filter(chromosome_names(genes, positions["chromosome"]) == chromosome)["end"]
    if len(ends):
        length = lengths_of(genes, pl.Series([chromosome]), build)[0]
        return f"chr{chromosome}", chromosome, 1, length or ends.sort()[-1], False
    raise InputError(
        f"{written[:80]!r} is not a region. Write it like chr16:2,000,000-6,000,000, 16:2Mb-6Mb, "
        "16p13.3 or chrX. Give a BED file as `candidates=`."
    )


def labelled(loci: pl.DataFrame) -> pl.DataFrame:
    """Regions without a `label` go by their places, such as chr1:1,000-2,000."""
    start, end = _grouped(pl.col("start")), _grouped(pl.col("end"))
    return loci.with_columns(
        pl.col("label").fill_null(pl.format("chr{}:{}-{}", "chromosome", start, end))
    )


def _grouped(base: pl.Expr) -> pl.Expr:
    threes = ((base // 1000**k % 1000).cast(pl.String).str.zfill(3) for k in (3, 2, 1, 0))
    return pl.concat_str(threes, separator=",").str.strip_chars_start("0,")


def position(digits: str, unit: str | None, written: str) -> int:
    """In bases, from the two groups of `NUMBER`."""
    scale = {"k": 10**3, "m": 10**6}.get((unit or "b")[0].lower(), 1)
    if scale == 1 and re.fullmatch(r"\d{1,3}([,._']\d{3})+", digits):
        digits = re.sub(r"\D", "", digits)
    elif scale == 10**3:
        digits = re.sub(r",(?=\d{3}\b)", "", digits)
    digits = digits.replace(",", ".")
    if re.fullmatch(r"\d{1,12}(\.\d+)?", digits) and (value := Decimal(digits) * scale) % 1 == 0:
        return min(int(value), 2**39)
    raise InputError(f"The region {written[:80]} needs whole bases, or a unit as in 2.5Mb.")


def _band(knowledge: Knowledge, name: str, build: str) -> tuple[int, int]:
    """The span of a band and its sub-bands, of an arm, or of an arm's tip."""
    table = knowledge.table("cytobands")
    if table is None or (table := table.filter(build=build)).is_empty():
        raise InputError(f"This knowledge base has no cytobands on {build}. Give coordinates.")
    table = table.with_columns(name=pl.col("chromosome") + pl.col("band")).sort("start")
    bands = table.filter(pl.col("name").str.starts_with(name.removesuffix("ter")))
    if bands.is_empty():
        arm = table.filter(pl.col("name").str.starts_with(name.rstrip("ter0123456789.")))
        choices = f" That arm has {listing(arm['name'], 40)}." if arm.height else ""
        raise InputError(f"There is no band {name}.{choices}")
    if name.endswith("ter"):
        bands = bands.head(1) if name.endswith("pter") else bands.tail(1)
    return bands["start"][0], bands["end"][-1]
