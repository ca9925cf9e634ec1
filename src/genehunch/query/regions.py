"""Places on the genome: builds, coordinates, cytobands, and the genes that they overlap."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

import numpy as np
import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats import HUMAN
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import BUILDS, Genes, coded
from genehunch.knowledge.layers import Indices

CHROMOSOMES = (*map(str, range(1, 23)), "X", "Y", "MT")
# fmt: off
LENGTHS = {
    "GRCh38": dict(zip(CHROMOSOMES, (
        248956422, 242193529, 198295559, 190214555, 181538259, 170805979, 159345973, 145138636,
        138394717, 133797422, 135086622, 133275309, 114364328, 107043718, 101991189, 90338345,
        83257441, 80373285, 58617616, 64444167, 46709983, 50818468, 156040895, 57227415, 16569,
    ), strict=True)),
    "GRCh37": dict(zip(CHROMOSOMES, (
        249250621, 243199373, 198022430, 191154276, 180915260, 171115067, 159138663, 146364022,
        141213431, 135534747, 135006516, 133851895, 115169878, 107349540, 102531392, 90354753,
        81195210, 78077248, 59128983, 63025520, 48129895, 51304566, 155270560, 59373566, 16571,
    ), strict=True)),
}
"""Of the human chromosomes. GRCh37's mitochondrion is hg19's, which is two bases longer."""
# fmt: on
SCHEMA = {"label": pl.String, "chromosome": pl.String, "start": pl.Int64, "end": pl.Int64}
_BUILD_NAMES = {
    "GRCh38": r"grch38|hg38|b38|hs38|assembly38",
    "GRCh37": r"grch37|hg19|b37|hs37|assembly19|g1k_v37",
}
_NUMBER = r"(\d[\d,._']*)\s*(bp|[km]b?p?)?"
_COORDINATES = rf"(\w[\w.]*?)\s*[:\s]\s*(?:g\.)?{_NUMBER}(?:\s*(?:-|\.\.|:|to|\s)\s*{_NUMBER})?"
_BAND = r"([pq](?:ter|\d+(?:\.\d+)?)?)"
_BANDS = rf"(?:chr)?(\d+|X|Y){_BAND}(?:\s*-?\s*\1?{_BAND})?"


def build_named_in(text: str) -> str | None:
    """The one build that some text names, such as the path of a reference genome."""
    found = [build for build, names in _BUILD_NAMES.items() if re.search(names, text.lower())]
    return found[0] if len(found) == 1 else None


def choose_build(asked: str | None, shown: str | None = None, origin: str = "") -> str:
    """The build that a file shows or the user asked for, if they agree; by default the newest."""
    build = asked and build_named_in(f"b{asked}" if str(asked).isdigit() else asked)
    if asked and not build:
        raise InputError(f"There is no genome build {asked!r}. Choose {' or '.join(BUILDS)}.")
    if build and shown and build != shown:
        raise InputError(
            f"{origin} is on {shown}, but {build} was asked for. Leave `build=` out, or use "
            f"`build={shown}`."
        )
    return shown or build or BUILDS[0]


def chromosome_names(genes: Genes, written: pl.Series) -> pl.Series:
    """Chromosomes as the gene table writes them: `chrX`, `x` and `23` are all `X`."""
    same = {"M": "MT"}
    if genes.taxon == HUMAN:
        same |= {"23": "X", "24": "Y", "25": "MT", "26": "MT"}
        same |= {f"NC_{k:06}": name for k, name in enumerate(CHROMOSOMES[:24], 1)}
        same |= {"NC_012920": "MT"}
    distinct = written.unique()
    names = distinct.str.strip_chars().str.to_uppercase().str.replace(r"^(CHR(OMOSOME)?\s*)?0*", "")
    names = names.str.replace(r"^(NC_\d+)\.\d+$", "$1").replace(same)
    return written.replace_strict(distinct, names, return_dtype=pl.String)


def check_lengths(genes: Genes, places: pl.DataFrame, build: str) -> None:
    """Refuse a position past the end of a human chromosome, and name the build that fits."""
    if genes.taxon != HUMAN:
        return
    ends = sorted(places.group_by("chromosome").agg(pl.max("end")).drop_nulls().rows())
    past = {b: [(c, end) for c, end in ends if end > LENGTHS[b].get(c, end)] for b in BUILDS}
    if past[build]:
        chromosome, end = past[build][0]
        fitting = [other for other in BUILDS if not past[other]]
        remedy = (
            f"It fits {fitting[0]}: use `build={fitting[0]}`."
            if fitting
            else f"It fits neither {' nor '.join(BUILDS)}: check the position."
        )
        raise InputError(
            f"Position {end:,} is past the end of chromosome {chromosome}, which has "
            f"{LENGTHS[build][chromosome]:,} bases on {build}. {remedy}"
        )


def is_region(text: str) -> bool:
    """Whether text can only be meant as a region, and not as a gene."""
    chromosome = r"(?i)(chr)?(\d\d?|X|Y|MT?)"
    return bool(re.match(rf"{chromosome}(:\s*\d|[pq](\d|ter))", text))


def parse_regions(knowledge: Knowledge, texts: Iterable[str], build: str) -> pl.DataFrame:
    """A row of `SCHEMA` for each region. One text may hold several, on lines or after `;`."""
    parts = (re.split(r"[\n;]|,\s*(?=(?:chr)?\w{1,2}[:pq]|chr)", text) for text in texts)
    rows = [
        _region(knowledge, part.strip(), build) for text in parts for part in text if part.strip()
    ]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def label(chromosome: str, start: int, end: int) -> str:
    return f"chr{chromosome}:{start:,}-{end:,}"


class GeneLocator:
    """Finds the genes that overlap intervals, in time that grows with the overlaps found."""

    def __init__(self, genes: Genes, build: str) -> None:
        placed = genes.positions(build).with_row_index("index").drop_nulls()
        if placed.is_empty():
            others = [b for b in BUILDS if genes.positions(b)["start"].count()]
            remedy = f"Use `build={others[0]}`." if others else "Give the candidates by name."
            raise InputError(f"This knowledge base has no gene positions on {build}. {remedy}")
        placed = placed.with_columns(chromosome=chromosome_names(genes, placed["chromosome"]))
        self._chromosomes = pl.Enum(placed["chromosome"].unique().sort())
        starts, ends = self._on_one_axis(placed)
        order = np.argsort(starts)
        self._starts, self._ends = starts[order], ends[order]
        self._index = placed["index"].cast(pl.Int32).to_numpy()[order]

    def overlaps(self, places: pl.DataFrame) -> pl.DataFrame:
        """The `row` of `places` and the gene's `index`, for each pair that shares a base."""
        starts, ends = self._on_one_axis(places)
        by_start = np.argsort(starts, kind="stable")
        # Of two intervals that overlap, one starts inside the other.
        genes, rows = _within(starts[by_start], self._starts, self._ends)
        long = np.flatnonzero(ends > starts)
        spans, inner = _within(self._starts, starts[long] + 1, ends[long])
        return pl.DataFrame(
            {
                "row": np.concatenate([by_start[rows], long[spans]]),
                "index": self._index[np.concatenate([genes, inner])],
            }
        )

    def notes_on(self, chromosomes: Iterable[str]) -> list[str]:
        """Name the chromosomes that the gene table lacks."""
        strange = sorted(set(chromosomes) - set(self._chromosomes.categories))
        return [f"No gene lies on a chromosome named {listing(strange)}."] if strange else []

    def _on_one_axis(self, places: pl.DataFrame) -> tuple[Indices, Indices]:
        names, codes = coded(places["chromosome"])
        number = names.cast(self._chromosomes, strict=False).to_physical().cast(pl.Int64)
        offset = (number.fill_null(-1).to_numpy() << 40)[codes.to_numpy()]
        return offset + places["start"].to_numpy(), offset + places["end"].to_numpy()


def _within(points: Indices, starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Each interval paired with each of the sorted points inside it."""
    first = np.searchsorted(points, starts)
    counts = (np.searchsorted(points, ends, "right") - first).clip(min=0)
    intervals = np.repeat(np.arange(len(starts)), counts)
    return intervals, np.arange(len(intervals)) + (first - counts.cumsum() + counts)[intervals]


def _region(knowledge: Knowledge, written: str, build: str) -> tuple[str, str, int, int]:
    genes = knowledge.genes
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", written)
    text = re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))", "", text) if ":" in text else text
    text = re.sub(r"^(\w+([pq])[\d.]+\s*-\s*)([\d.]+)$", r"\1\2\3", text)  # As in 17q21-22.
    if bands := re.fullmatch(_BANDS, text, re.IGNORECASE):
        chromosome = chromosome_names(genes, pl.Series([bands[1]])).item()
        names = [name.lower() for name in bands.groups()[1:] if name]
        spans = [_band(knowledge, chromosome + name, build) for name in names]
        return chromosome + "-".join(names), chromosome, min(spans)[0], max(s[1] for s in spans)
    found = re.fullmatch(_COORDINATES, text, re.IGNORECASE)
    chromosome = chromosome_names(genes, pl.Series([found[1] if found else text])).item()
    if found:
        # In 2-6Mb, the one unit serves both numbers.
        start = _position(found[2], found[3] or (found[5] if len(found[2]) < 7 else ""), written)
        end = _position(found[4], found[5], written) if found[4] else start
        if start > end:
            raise InputError(f"The region {written} starts after its end. Swap the two.")
        start = max(start, 1)
        return label(chromosome, start, end), chromosome, start, end
    positions = genes.positions(build).drop_nulls()
    ends = positions.filter(chromosome_names(genes, positions["chromosome"]) == chromosome)["end"]
    if len(ends):
        length = LENGTHS[build].get(chromosome) if genes.taxon == HUMAN else None
        return f"chr{chromosome}", chromosome, 1, length or ends.sort()[-1]
    raise InputError(
        f"{written[:80]!r} is not a region. Write it like chr16:2,000,000-6,000,000, 16:2Mb-6Mb, "
        "16p13.3 or chrX. Give a BED file as the candidates."
    )


def _position(digits: str, unit: str | None, written: str) -> int:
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
