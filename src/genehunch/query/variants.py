"""The genes that a VCF's passing variants touch, each with its variants."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

import numpy as np
import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats import HUMAN, vcf
from genehunch.formats.source import Source, name_of
from genehunch.knowledge.genes import BUILDS, Genes, coded
from genehunch.knowledge.layers import Indices
from genehunch.progress import track
from genehunch.query import builds
from genehunch.query.builds import Clues
from genehunch.query.filters import VariantFilter
from genehunch.query.locator import GeneLocator
from genehunch.query.model import Candidates

SHOWN = 10
"""A gene's first variants by position are written out, and the rest are counted."""
_BESIDE = r"^((upstream|downstream)_gene_variant|intergenic\w*|regulatory\w*|TF\w*|&)*$"
_VARIANT = ("position", "chromosome", "ref", "alt", "copies", "frequency")


def variant_candidates(
    genes: Genes, source: Source, *, clues: Clues, variants: VariantFilter
) -> Candidates:
    """Filter a VCF in bounded memory. The genes carry `variant_count` and `variants`."""
    origin, header = name_of(source), vcf.read_header(source)
    sample = _sample(header, variants, origin)
    _read_build(genes, header, origin, clues)
    sieve = _Sieve(genes, header, variants, clues.build)
    for alleles in track(vcf.read_alleles(source, header, sample), f"Reading {origin}"):
        sieve.add(alleles)
    if not sieve.counts["read"]:
        raise InputError(f"{origin} has no variant: it is empty but for its header.")
    if (
        genes.taxon == HUMAN
        and sieve.chromosomes
        and sieve.chromosomes.isdisjoint(builds.CHROMOSOMES)
    ):
        raise InputError(
            f"The variants of {origin} lie on {listing(sorted(sieve.chromosomes), 5)}, and none on "
            "a human chromosome. For another species, see `genehunch data build`."
        )

    notes = sieve.notes(origin, sample)
    keep = sieve.variant_counts > 0
    if variants.recessive:
        every, keep = keep.sum(), sieve.allele_counts >= 2
        notes.append(
            f"Recessive: {keep.sum():,} of {every:,} genes have a homozygous variant or two "
            "variants. Check that two variants lie on different copies."
        )
    if not keep.any():
        raise InputError(
            f"No gene is left of {origin}. {' '.join(notes)} Check the species and the build, or "
            "relax the filters with `consequences=any` and `max_frequency=1`."
        )
    table = _written(pl.concat(sieve.examples), sieve.variant_counts)
    whose = origin if len(header.samples) < 2 else f"{sample} in {origin}"
    table = table.filter(keep[table["index"].to_numpy()])
    return Candidates(
        table["index"],
        columns=table.drop("index"),
        assumed=clues.assumed,
        with_variants=True,
        title=f"{whose} on {sieve.build}",
        build=sieve.build,
        notes=tuple(notes),
    )


class _Sieve:
    """Applies the filters to batch after batch, and counts what passes each."""

    def __init__(
        self, genes: Genes, header: vcf.Header, variants: VariantFilter, build: str
    ) -> None:
        self.genes, self.header, self.variants, self.build = genes, header, variants, build
        self.counts: Counter[str] = Counter()
        self.variant_counts = np.zeros(len(genes.table), np.int64)
        self.allele_counts = np.zeros(len(genes.table))
        self.examples: list[pl.DataFrame] = []
        self._unknown: set[str] = set()
        self.chromosomes: set[str] = set()

    def add(self, alleles: pl.DataFrame) -> None:
        self.counts.update(read=alleles.height, passing=int(alleles["passing"].sum()))
        alleles = alleles.filter("passing", pl.col("copies").ne_missing(0)).rechunk()
        self.counts["carried"] += alleles.height
        written, codes = coded(alleles["chromosome"])
        names = builds.chromosome_names(self.genes, written)
        names = names.cast(pl.Categorical(pl.Categories.random()))
        self.chromosomes.update(names.gather(codes.unique()))
        alleles = vcf.with_spans(alleles.with_columns(chromosome=names.gather(codes)))
        # A telomere's breakend lies one base past the end.
        ends = alleles.select("chromosome", end=pl.col("position") - pl.col("structural"))
        ends = ends.group_by("chromosome").max().sort(pl.col("chromosome").cast(pl.String))
        lengths = builds.lengths_of(self.genes, ends["chromosome"], self.build)
        for chromosome, end in ends.filter(ends["end"] > lengths).rows():
            problem = builds.past_the_end(chromosome, end, self.build)
            raise InputError(f"The variant at {chromosome}:{end} {problem}")
        if key := self.header.effects_key:
            # Annotators skip large variants, or list only some of their genes.
            annotated = pl.col("info").str.contains(f"(^|;){key}=[^.]").fill_null(False)
            is_named = alleles.select(annotated & ~pl.col("structural")).to_series()
            self._by_annotation(alleles.filter(is_named))
            alleles = alleles.filter(~is_named)
        if alleles.height:
            self._by_position(alleles)

    def notes(self, origin: str, sample: str | None) -> list[str]:
        """The filters that applied, with their counts."""
        header, counts = self.header, self.counts
        fields = dict.fromkeys(header.effect_frequencies + header.info_frequencies)
        steps = {"passing": "pass FILTER"}
        if sample:
            steps["carried"] = f"are carried by {sample}"
        by_consequence = bool(header.effects_key and self.variants.terms())
        if by_consequence:
            steps["consequence"] = f"are {' or '.join(self.variants.words())}"
        if fields and self.variants.max_frequency < 1:
            limit = self.variants.max_frequency
            steps["rare"] = f"have a frequency of at most {limit:g}, or none, in {listing(fields)}"
        passed = "; of those ".join(f"{counts[step]:,} {words}" for step, words in steps.items())
        genes = np.count_nonzero(self.variant_counts)
        notes = [
            f"Of {counts['read']:,} variants in {origin}, {passed}. They touch {genes:,} gene(s)."
        ]
        lacking = {"consequence": header.effects_key, "population frequency": fields}
        if missing := " or ".join(kind for kind, there in lacking.items() if not there):
            notes.append(
                f"{origin} has no annotations of {missing}, so nothing was filtered on that. "
                "Annotate it with VEP to keep only rare, protein-altering variants."
            )
        if header.effects_key and counts["placed"]:
            notes.append(
                f"{counts['placed']:,} structural or unannotated variants were matched to genes by "
                "position, whatever their consequence."
            )
        if self._unknown:
            notes.append(f"Annotated genes that were not found: {listing(sorted(self._unknown))}.")
        if counts["placed"]:
            notes += self._locator.notes_on(self.chromosomes)
        return notes

    @cached_property
    def _locator(self) -> GeneLocator:
        return GeneLocator(self.genes, self.build)

    @property
    def _is_rare(self) -> pl.Expr:
        return pl.col("frequency").fill_null(0) <= self.variants.max_frequency

    def _by_position(self, alleles: pl.DataFrame) -> None:
        self.counts.update(placed=alleles.height, consequence=alleles.height)
        alleles = alleles.with_columns(frequency=vcf.info_frequency(self.header))
        alleles = alleles.filter(self._is_rare)
        self.counts["rare"] += alleles.height
        blank = pl.lit(None, pl.String)
        pairs = self._locator.overlaps(alleles).with_columns(consequence=blank, change=blank)
        self._keep(alleles, pairs)

    def _by_annotation(self, alleles: pl.DataFrame) -> None:
        wanted = ~pl.col("consequence").str.contains(_BESIDE)
        if terms := self.variants.terms():
            wanted = pl.col("consequence").str.contains("|".join(terms))
            # Most variants go here, before their annotations are taken apart.
            alleles = alleles.filter(pl.col("info").str.contains("|".join(terms)))
        effects = vcf.read_effects(alleles, self.header)
        highest = np.full(alleles.height, np.nan)
        np.fmax.at(highest, effects["row"].to_numpy(), effects["frequency"].to_numpy())
        frequency = pl.max_horizontal(
            pl.Series(highest, nan_to_null=True), vcf.info_frequency(self.header)
        )
        alleles = alleles.with_columns(frequency=frequency)
        effects = effects.filter(wanted)
        self.counts["consequence"] += effects["row"].n_unique()
        effects = effects.filter(alleles.select(self._is_rare).to_series().gather(effects["row"]))
        self.counts["rare"] += effects["row"].n_unique()

        index = self.genes.match(effects["id"])["index"]
        if index.has_nulls():
            index = index.fill_null(self.genes.match(effects["symbol"])["index"])
            lost = effects.filter(index.is_null()).select(pl.col("symbol", "id").replace("", None))
            self._unknown.update(lost["symbol"].fill_null(lost["id"]).drop_nulls().unique())
        pairs = effects.select("row", index, "consequence", "change").drop_nulls("index")
        self._keep(alleles, pairs.unique(["row", "index"], keep="first"))

    def _keep(self, alleles: pl.DataFrame, pairs: pl.DataFrame) -> None:
        """Count each gene's variants, and hold on to the first few."""
        index, size = pairs["index"].to_numpy(), len(self.variant_counts)
        copies = alleles["copies"].fill_null(1).gather(pairs["row"]).to_numpy()
        self.variant_counts += np.bincount(index, minlength=size)
        self.allele_counts += np.bincount(index, copies, minlength=size)
        pairs = _earliest(pairs.with_columns(alleles["position"].gather(pairs["row"])))
        variants = alleles.select(_VARIANT)[pairs["row"]].cast({"chromosome": pl.String})
        rows = variants.with_columns(pairs["index", "consequence", "change"])
        # Slices of text would keep their whole batch in memory.
        self.examples.append(rows.with_columns(pl.col(pl.String) + ""))
        if len(self.examples) == 32:
            self.examples = [_earliest(pl.concat(self.examples))]


def _earliest(pairs: pl.DataFrame) -> pl.DataFrame:
    """Each gene's first `SHOWN` variants, and any at the same position as the last of them."""
    index = pairs["index"].to_numpy().astype(np.int64)
    keys, counts = index << 40 | pairs["position"].to_numpy(), np.bincount(index)
    last = counts.cumsum() - (counts - SHOWN).clip(min=0) - 1
    return pairs.filter(keys <= np.sort(keys)[last[index]])


def _written(examples: pl.DataFrame, counts: Indices) -> pl.DataFrame:
    """A row per gene, with text like `16:3589071 G>A het stop_gained p.Gln857Ter AF=2e-05`."""
    zygosity = pl.col("copies").clip(upper_bound=2).replace_strict({1: "het", 2: "hom"})
    text = pl.concat_str(
        pl.format("{}:{} {}>{}", "chromosome", "position", _short("ref"), _short("alt")),
        zygosity,
        "consequence",
        pl.col("change").str.replace(r"^.*:", "").str.replace("%3D", "=").replace("", None),
        "AF=" + pl.col("frequency").round_sig_figs(2).cast(pl.String),
        separator=" ",
        ignore_nulls=True,
    )
    rows = _earliest(examples).select("index", "position", text=text).sort(pl.all())
    table = rows.group_by("index", maintain_order=True).agg(pl.col("text").head(SHOWN))
    count = pl.lit(pl.Series(counts).gather(table["index"]))
    more = pl.when(count > SHOWN).then(pl.format("; and {} more", count - SHOWN))
    variants = pl.concat_str(pl.col("text").list.join("; "), more, ignore_nulls=True)
    return table.select("index", variant_count=count, variants=variants)


def _short(column: str) -> pl.Expr:
    bases = pl.col(column)
    return pl.when(bases.str.len_bytes() > 30).then(bases.str.head(27) + "...").otherwise(bases)


def _sample(header: vcf.Header, variants: VariantFilter, origin: str) -> str | None:
    samples, chosen = header.samples, variants.sample
    if not samples:
        if chosen or variants.recessive:
            raise InputError(f"{origin} has no genotypes. Leave out `sample=` and `recessive=`.")
        return None
    if chosen in samples or (not chosen and len(samples) == 1):
        return chosen or samples[0]
    problem = f"no sample {chosen!r}" if chosen else f"{len(samples):,} samples"
    raise InputError(f"{origin} has {problem}. Choose with `sample=` from {listing(samples, 30)}.")


def _read_build(genes: Genes, header: vcf.Header, origin: str, clues: Clues) -> None:
    """The contigs' lengths settle the build. Without them, the header or the name may."""
    names = builds.chromosome_names(genes, pl.Series(list(header.lengths), dtype=pl.String))
    lengths = {
        name: length
        for name, length in zip(names, header.lengths.values(), strict=True)
        if name in builds.CHROMOSOMES and name != "MT"
    }
    for build in BUILDS:
        if lengths and lengths.items() <= builds.LENGTHS[build].items():
            clues.add(build, f"the contigs of {origin}")
            return
    if lengths and genes.taxon == HUMAN:
        raise InputError(
            f"The contig lengths of {origin} fit neither {' nor '.join(BUILDS)}. It is of another "
            "species or assembly: lift it over to one of these."
        )
    clues.read_prose(header.reference, f"the header of {origin}")
    clues.read_prose(origin, f"the name {origin}")
