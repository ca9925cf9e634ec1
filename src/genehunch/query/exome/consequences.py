"""What each allele does to each gene, and whether that could matter."""

from __future__ import annotations

import numpy as np
import polars as pl

from genehunch.formats.vcf.effects import PATHOGENIC, read_effects
from genehunch.formats.vcf.header import Header
from genehunch.query.exome import kinds
from genehunch.query.exome.places import Places
from genehunch.query.filters import COMMON, VariantFilter

SPLICING = 0.2
"""SpliceAI's score from which a variant may alter splicing."""
FAILED, FAILED_CALL = "failed FILTER", "genotype failed FT"
CONSEQUENCE, FREQUENCY = "by consequence", "too common"
"""Why a variant was set aside. It may have several of these, joined by commas."""
_CODING = "(?i)^(protein_coding|coding|mRNA|(IG|TR)_._gene|)$"


class Consequences:
    """Goes by the file's annotations, or else by position.

    It counts the alleles that were `placed` by position, and collects `unknown` names of genes.
    """

    def __init__(self, places: Places, header: Header, asked: VariantFilter) -> None:
        self.places, self.header, self.asked = places, header, asked
        self.placed = 0
        self.unknown: set[str] = set()

    def in_genes(self, alleles: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Each `row`'s worst effect on each gene, and the alleles' measures."""
        effects, measures = read_effects(alleles, self.header)
        annotated = np.zeros(alleles.height, bool)
        annotated[effects["row"].to_numpy()] = True
        # Annotators skip large variants, or list only some of their genes.
        effects = effects.filter(
            ~alleles["structural"].gather(effects["row"]),
            ~pl.col("consequence").str.contains(kinds.BESIDE),
        )
        named = self._identified(effects)
        rest = pl.int_range(alleles.height, dtype=pl.UInt32, eager=True)
        rest = rest.filter(~rest.is_in(named["row"].implode()))
        parts = [named.with_columns(placed=False)]
        if len(rest):
            placed = self.places.effects(alleles[rest])
            parts.append(placed.with_columns(row=rest.gather(placed["row"]), placed=True))
            self.placed += placed["row"].n_unique()
        known = self.places.pathogenic(alleles)
        parts.append(known.with_columns(kind=kinds.SILENT, placed=True))
        pairs = pl.concat(parts, how="diagonal_relaxed").unique(["row", "index"], keep="first")
        is_known = np.isin(np.arange(alleles.height), known["row"])
        measures = measures.with_columns(
            clinvar=pl.when(pl.Series(is_known))
            .then(PATHOGENIC)
            .otherwise("clinvar")
            .cast(pl.Int8),
            # What an annotator passed over may be common, though the file gives it no frequency.
            surveyed=bool(self.header.fields("frequency"))
            & (pl.lit(annotated) | (not self.header.has_effects))
            & ~alleles["structural"],
        )
        return pairs.cast({"kind": pl.Int8, "row": pl.UInt32}), measures

    def _identified(self, effects: pl.DataFrame) -> pl.DataFrame:
        """The worst effect of each `row` on each gene `index`, of those asked for if any is."""
        index = self.places.genes.any_indices(effects["id"])
        if index.has_nulls():
            index = index.fill_null(self.places.genes.any_indices(effects["symbol"]))
        effects = effects.with_columns(index, kind=kinds.kind_of(effects["consequence"]))
        lost = effects.filter(index.is_null(), pl.col("kind") < kinds.RNA)
        names = lost.select(pl.coalesce(pl.col("symbol", "id").replace("", None))).to_series()
        self.unknown.update(names.drop_nulls().unique())
        effects = effects.drop_nulls("index")
        kind, is_rna = pl.col("kind"), pl.lit(self.places.is_rna[effects["index"].to_numpy()])
        side = ~pl.col("biotype").str.contains(_CODING) | (pl.col("loftee") == "LC")
        kind = (
            pl.when(kind == kinds.RNA, ~is_rna)
            .then(kinds.SILENT)
            # A transcript that makes no protein, or decays, has little to lose.
            .when(kind < kinds.RNA, side)
            .then(kinds.SPLICE)
            .otherwise(kind)
        )
        terms = self.asked.terms()
        wanted = kinds.matching(terms, pl.col("consequence")) if terms else pl.lit(True)
        return (
            effects.select("row", "index", "consequence", "change", kind=kind, wanted=wanted)
            .sort(~pl.col("wanted"), "kind", maintain_order=True)
            .unique(["row", "index"], keep="first")
            .drop("wanted")
        )

    def judged(self, rows: pl.DataFrame, *, by_hand: bool) -> pl.DataFrame:
        """The rows, with why each is set `aside`. By default, nothing pathogenic is.

        Of a list that was chosen `by_hand`, nothing goes for its place alone.
        """
        kind, terms = pl.col("kind"), self.asked.terms()
        spliced = (pl.col("spliceai") >= SPLICING).fill_null(False)
        pathogenic = (pl.col("clinvar") == PATHOGENIC).fill_null(False)
        unjudged = pl.col("placed") & (
            pl.col("structural") | kind.is_in([kinds.CODING, kinds.UNPLACED])
        )
        if terms is None:
            matters = (kind != kinds.SILENT) | spliced | pathogenic | (pl.col("placed") & by_hand)
        else:
            matters = kinds.matching(terms, pl.col("consequence").fill_null(""))
        limit = self.asked.max_frequency
        common = pl.col("frequency") > (COMMON if limit is None else limit)
        reasons = {
            CONSEQUENCE: ~matters & ~unjudged,
            FREQUENCY: common & ~(pathogenic & (limit is None)),
            FAILED: ~pl.col("passing") & ~pathogenic,
            FAILED_CALL: pl.col("failed") & ~pathogenic,
        }
        words = (pl.when(applies).then(pl.lit(reason)) for reason, applies in reasons.items())
        aside = pl.concat_str(words, separator=", ", ignore_nulls=True).replace("", None)
        return rows.with_columns(aside=aside, count=pl.lit(1, pl.UInt32))
