"""Variant calls in VCF 4, read in batches with one row for each alternative allele."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from genehunch.errors import InputError
from genehunch.formats.batches import read_batches
from genehunch.formats.source import Source, name_of, read_head, read_marked_lines

STRUCTURAL = 50
"""A variant of this many bases or more is structural."""
_COLUMNS: dict[int, tuple[str, Any]] = {
    0: ("chromosome", pl.String),
    1: ("position", pl.Int64),
    3: ("ref", pl.String),
    4: ("alts", pl.String),
    6: ("filter", pl.String),
    7: ("info", pl.String),
}
_EFFECTS = {
    "allele": ("allele",),
    "allele_number": ("allele_num",),
    "consequence": ("consequence", "annotation"),
    "symbol": ("symbol", "gene_name"),
    "id": ("gene", "gene_id"),
    "change": ("hgvsp", "hgvs.p", "amino_acid_change"),
}
_POPULATION = (
    r"(?i)max_af|af_(popmax|grpmax|exac|tgp|esp)|(dbnsfp_)?(gnomad|exac|topmed|1000g|kg)"
    r"(p\d|[eg]|_?v?\d+)*(_?(exomes?|genomes?|joint))?_((popmax_|grpmax_)?af(_popmax|_grpmax)?|all)"
)


@dataclass(frozen=True)
class Header:
    """What a VCF says about itself.

    Attributes
    ----------
    lines
        How many lines the header takes.
    lengths, reference
        Each contig's length, and the text that names the genome.
    effects_key, effect_fields
        The INFO key of VEP's or SnpEff's annotations, and their fields in order.
    info_frequencies, effect_frequencies
        The INFO keys and annotation fields that hold a population's allele frequency.
    """

    lines: int
    samples: list[str]
    lengths: dict[str, int]
    reference: str
    effects_key: str = ""
    effect_fields: list[str] = field(default_factory=list)
    info_frequencies: list[str] = field(default_factory=list)
    effect_frequencies: list[str] = field(default_factory=list)


def is_vcf(source: Any) -> bool:
    """Whether this is a file that is meant as a VCF, valid or not."""
    if not isinstance(source, Source):
        return False
    named = re.search(r"\.g?vcf(\.b?gz|\.zip)?$", name_of(source).lower())
    return bool(named or re.match(r"\s*(##(fileformat=VCF|INFO=)|#CHROM\s+POS)", read_head(source)))


def read_header(source: Source) -> Header:
    """Read the lines above the records."""
    head = read_head(source)
    text = read_marked_lines(source, b"#")
    titles = re.search(r"(?m)^#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO.*", text)
    if titles is None:
        cause = "it has no tab-separated #CHROM line" if head.strip() else "it is empty"
        raise InputError(f"{name_of(source)} is not valid VCF: {cause}. Export it again, whole.")
    samples = titles[0].strip().split("\t")[9:]
    lengths = {
        name[1]: int(length[1])
        for line in re.findall(r"(?m)^##contig=<(.*)", text)
        if (name := re.search(r"\bID=([^,>]+)", line))
        and (length := re.search(r"\blength=(\d+)", line))
    }
    info = dict(re.findall(r"(?m)^##INFO=<ID=([^,]+),(.*)", text))
    layouts = {
        key: [name.strip() for name in layout[1].split("|")]
        for key, line in info.items()
        if (layout := re.search(r"(?:Format|annotations): *'?([^'\"]*\|[^'\"]*)", line))
    }
    wanted = {"consequence", "annotation"}
    key = min(
        (key for key, names in layouts.items() if wanted & {name.lower() for name in names}),
        key=lambda key: key not in ("CSQ", "vep"),
        default="",
    )
    fields = layouts.get(key, [])
    # With samples, INFO's AF is their own: 0.5 for each heterozygous call of one patient.
    own = ["AF"] if "AF" in info and not samples else []
    return Header(
        lines=len(text.removesuffix("\n").split("\n")),
        samples=samples,
        lengths=lengths,
        reference=" ".join(re.findall(r'(?m)(?:^##reference=|\bassembly="?)([^\s,>]+)', text)),
        effects_key=key,
        effect_fields=fields,
        info_frequencies=own + [name for name in info if re.fullmatch(_POPULATION, name)],
        effect_frequencies=[n for n in fields if n == "AF" or re.fullmatch(_POPULATION, n)],
    )


def read_alleles(source: Source, header: Header, sample: str | None) -> Iterator[pl.DataFrame]:
    """Stream the alternative alleles.

    Yields
    ------
    polars.DataFrame
        The record's `chromosome`, `position`, `ref`, `alts`, `passing` and `info`; the allele,
        `alt`, and its `number` from 1; and `copies`: how many of the sample's alleles are this
        one, 2 if it is the only one, and null without genotypes.
    """
    columns = dict(_COLUMNS)
    if sample is not None:
        columns |= {8: ("format", pl.String), 9 + header.samples.index(sample): ("call", pl.String)}
    last = columns[max(columns)][0]
    for batch in read_batches(source, columns, skip=header.lines):
        if batch[last].has_nulls() or batch["position"].has_nulls():
            batch = batch.filter(pl.col("chromosome").str.strip_chars() != "")
            short = pl.col(last if sample else "filter").is_null() | pl.col("position").is_null()
            if line := batch.filter(short)["line"].min():
                raise InputError(
                    f"Line {line!s} of {name_of(source)} lacks some of its tab-separated columns. "
                    "The file may be cut short: copy or export it again."
                )
        genotype = pl.lit(None, pl.String)
        if sample is not None:
            first = pl.col("call").str.splitn(":", 2).struct[0]
            genotype = pl.when(pl.col("format").str.starts_with("GT")).then(first)
        records = batch.select(
            pl.col("chromosome").cast(pl.Categorical(pl.Categories.random())),
            *("position", "ref", "alts", "info"),
            passing=((pl.col("filter") == "PASS") | (pl.col("filter") == ".")).fill_null(True),
            genotype=genotype.cast(pl.Categorical(pl.Categories.random())),
        )
        alleles = _split_alleles(records)
        yield alleles.drop("genotype").with_columns(copies=_copies(alleles))


def with_spans(alleles: pl.DataFrame) -> pl.DataFrame:
    """Add the `start` and `end` of the bases that change, and whether that is `structural`."""
    ref, alt, position = pl.col("ref"), pl.col("alt"), pl.col("position")
    size = ref.str.len_bytes().cast(pl.Int64)
    # A deletion is written with the base before it, which stays.
    anchored = (size > 1) & (alt == ref.str.head(1))
    alleles = alleles.with_columns(
        start=position + anchored,
        end=position + size - 1,
        structural=(size > STRUCTURAL) | alt.str.contains_any(["<", "[", "]", "."]),
    )
    if not alleles["structural"].any():
        return alleles
    spanning = alleles["alt"].str.contains(r"^<(DEL|DUP|CN|INV|LOH)").arg_true()
    stated = _info("END").cast(pl.Int64, strict=False)
    length = _per_allele(_info("SVLEN")).cast(pl.Int64, strict=False).abs()
    end = pl.coalesce(stated, position + length, position).clip(position)
    spans = alleles[spanning].select(start=pl.min_horizontal(position + 1, end), end=end)
    return alleles.with_columns(
        alleles[name].clone().scatter(spanning, spans[name]) for name in ("start", "end")
    )


def info_frequency(header: Header) -> pl.Expr:
    """The highest population frequency in each allele's INFO, null if there is none."""
    values = []
    for key in header.info_frequencies:
        value = _per_allele(_info(key)).cast(pl.Float64, strict=False)
        if key == "AF":  # Too few genomes are a family or a patient, not a population.
            value = pl.when(_info("AN").cast(pl.Int64, strict=False).fill_null(1000) >= 1000).then(
                value
            )
        values.append(value)
    return pl.max_horizontal(values) if values else pl.lit(None, pl.Float64)


def read_effects(alleles: pl.DataFrame, header: Header) -> pl.DataFrame:
    """A row for each annotation of an allele, as a rule one per transcript.

    Returns
    -------
    polars.DataFrame
        The `row` of `alleles`, `consequence`, `symbol`, `id`, `change` and `frequency`.
    """
    places = {name.lower(): k for k, name in enumerate(header.effect_fields)}
    wanted = {
        column: next((places[name] for name in names if name in places), None)
        for column, names in _EFFECTS.items()
    } | {f"frequency {name}": places[name.lower()] for name in header.effect_frequencies}
    last = max(place for place in wanted.values() if place is not None)
    entries = (
        alleles.select(
            "ref", "alts", "alt", "number", entry=_info(header.effects_key).str.split(",")
        )
        .with_row_index("row")
        .explode("entry")
        .drop_nulls("entry")
        .with_columns(pl.col("entry").str.split_exact("|", last))
    )
    effects = entries.with_columns(
        (pl.lit(None, pl.String) if k is None else pl.col("entry").struct[k]).alias(column)
        for column, k in wanted.items()
    ).drop("entry")
    # VEP joins the values of variants at one place by &, and writes - for an unknown one.
    frequencies = [
        pl.col(name).str.splitn("&", 2).struct[0].cast(pl.Float64, strict=False)
        for name in wanted
        if name.startswith("frequency")
    ]
    return effects.filter(_is_own(trimmed="consequence" in places)).select(
        "row",
        "consequence",
        "symbol",
        "id",
        "change",
        frequency=pl.max_horizontal(frequencies) if frequencies else pl.lit(None, pl.Float64),
    )


def _is_own(*, trimmed: bool) -> pl.Expr:
    """Whether an annotation is not plainly that of another allele of the record."""
    ref, alt, alts, allele = (pl.col(name) for name in ("ref", "alt", "alts", "allele"))
    several = alts.str.len_bytes() != alt.str.len_bytes()
    padded = pl.format(",{},", alts)
    written = allele
    if trimmed:
        # Where a record has an indel, VEP drops the first base if all of its alleles share it.
        first = ref.str.head(1)
        shared = (
            padded.str.count_matches("," + first, literal=True)
            == padded.str.count_matches(",", literal=True) - 1
        )
        restored = first + allele.str.strip_chars("-")
        written = (
            pl.when(shared & padded.str.contains(pl.format(",{},", restored), literal=True))
            .then(restored)
            .otherwise(allele)
        )
    others = (written != alt) & padded.str.contains(pl.format(",{},", written), literal=True)
    numbered = pl.col("allele_number").cast(pl.Int64, strict=False) != pl.col("number")
    # Splitting a record after annotation leaves every allele's entries on each part.
    single_bases = (ref.str.len_bytes() == 1) & (alt.str.len_bytes() == 1)
    left_over = single_bases & allele.is_in(list("ACGT")) & (allele != alt)
    return ~pl.when(several).then(pl.coalesce(numbered, others)).otherwise(left_over).fill_null(
        False
    )


def _info(key: str) -> pl.Expr:
    # Two searches for fixed text are several times faster than one regular expression.
    after = (";" + pl.col("info")).str.splitn(f";{key}=", 2).struct[1]
    return after.str.splitn(";", 2).struct[0]


def _per_allele(values: pl.Expr) -> pl.Expr:
    return values.str.split(",").list.get(pl.col("number") - 1, null_on_oob=True)


def _split_alleles(records: pl.DataFrame) -> pl.DataFrame:
    alleles = records.with_columns(alt="alts", number=pl.lit(1, pl.Int64))
    several = records["alts"].str.contains(",", literal=True)
    split = alleles[several.arg_true()].with_columns(alt=pl.col("alts").str.split(","))
    split = split.with_columns(number=pl.int_ranges(1, pl.col("alt").list.len() + 1))
    real = pl.all_horizontal(pl.col("alt") != blank for blank in (".", "*", "<*>", "<NON_REF>"))
    return pl.concat([alleles.filter(~several, real), split.explode("alt", "number").filter(real)])


def _copies(alleles: pl.DataFrame) -> pl.Series:
    """Few genotypes occur, so each is parsed once."""
    genotypes, number = alleles["genotype"], alleles["number"].to_numpy()
    texts = genotypes.dtype.categories.to_series()  # type: ignore[attr-defined]
    copies = np.zeros((len(texts) + 1, number.max(initial=0) + 1), np.int8)
    for row, text in enumerate(texts):
        called = re.findall(r"\d+|\.", text or "")
        for allele in called:
            if allele != "." and int(allele) < copies.shape[1]:
                copies[row, int(allele)] += 2 if len(called) == 1 else 1
    counted = copies[genotypes.to_physical().fill_null(len(texts)).to_numpy(), number]
    return pl.Series(counted).set(genotypes.is_null(), None)
