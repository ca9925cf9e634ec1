"""The variants' term, with its facts and its columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from genehunch.formats.vcf.calls import MISSING
from genehunch.query.exome.inheritance import ASTRAY
from genehunch.query.exome.model import CLASSES, Exome, described
from genehunch.study.base import Term
from genehunch.study.variants import wording
from genehunch.study.variants.genes import GeneModel
from genehunch.study.variants.weighing import likelihood_ratios

UNSOLVED = 1.0
"""The odds that the cause is no variant of the file, or no single gene."""
UNSEEN = 0.01
"""The least ratio of any gene, since its cause may be a variant that the file lacks."""
SHOWN = 10
"""A gene's weightiest variants are written out, and the rest are counted."""
_METHOD = (
    "Each gene's variants were weighed under all modes of inheritance at once, against what a gene "
    "of its size and constraint shows by chance."
)


@dataclass(frozen=True, eq=False)
class VariantTerm(Term):
    """`variants` has a row for each variant and gene `index`, weightiest first."""

    variants: pl.DataFrame = field(default_factory=pl.DataFrame)


def variant_term(exome: Exome, genes: GeneModel) -> VariantTerm:
    """Weigh a family's variants for every gene."""
    models = exome.models.with_columns(ratio=likelihood_ratios(exome, genes))
    models = models.sort("ratio", descending=True, maintain_order=True)
    count = len(genes.size)
    values = np.log(UNSEEN + np.bincount(models["index"], models["ratio"], count))
    variants = _by_weight(exome, models)
    by_gene = variants.group_by("index", maintain_order=True).agg(
        pl.col("text", "called").head(SHOWN), pl.sum("count")
    )
    more = pl.when(pl.col("count") > SHOWN).then(
        pl.format("; and {} more", pl.col("count") - SHOWN)
    )
    # The weightiest model is named, and any other that surely fits.
    named = models.filter((pl.col("inheritance") != ASTRAY) | pl.col("second").is_null())
    words = (
        named.filter(_is_sure() | pl.col("index").is_first_distinct())
        .group_by("index")
        .agg(pl.col("inheritance").unique(maintain_order=True))
    )
    table = by_gene.join(words, "index").select(
        "index",
        pl.col("inheritance").list.join("; "),
        variant_count=pl.col("count").cast(pl.Int64),
        variants=pl.concat_str(pl.col("text").list.join("; "), more, ignore_nulls=True),
        genotypes=pl.col("called").list.join("; ").replace("", None),
    )
    rows = pl.Series(dtype=pl.UInt32).clear(count).scatter(table["index"], np.arange(len(table)))
    columns = {column.name: column.gather(rows) for column in table.drop("index")}

    weightiest = {
        row["index"]: row
        for row in named.unique("index", keep="first")[
            "index", "inheritance", "first", "second"
        ].to_dicts()
    }

    def own(gene: int) -> list[dict[str, Any]]:
        rows = [weightiest[gene]["first"], weightiest[gene]["second"]]
        return variants.filter(pl.col("row").is_in(rows)).to_dicts()

    def facts(gene: int) -> str:
        if gene not in weightiest:
            return "it has no variant that was weighed"
        return wording.in_full(weightiest[gene]["inheritance"], own(gene), genes, gene)

    def brief(gene: int) -> str:
        if gene not in weightiest:
            return ""
        return wording.in_brief(weightiest[gene]["inheritance"], own(gene), genes, gene)

    return VariantTerm(
        "variants",
        values,
        facts,
        brief=brief,
        method=_METHOD,
        columns=columns,
        unsolved=UNSOLVED,
        variants=variants,
    )


def _is_sure() -> pl.Expr:
    """A model fits, and is no guess at a pair where another pair is shown."""
    words = pl.col("inheritance")
    shown = words.str.starts_with("compound").any().over("index")
    return pl.col("fits") & ~(words.str.starts_with("possibly") & shown)


def variants_table(terms: Sequence[Term], genes: pl.DataFrame) -> pl.DataFrame:
    """The variants of some `genes`, given as `gene` and `index`, as the user sees them."""
    variants = next(term.variants for term in terms if isinstance(term, VariantTerm))
    rows = genes.join(variants, "index", maintain_order="left_right")
    return rows.select(
        *("gene", "chromosome", "position", "ref", "alt", "consequence", "change", "frequency"),
        *wording.SCORES,
        pl.col("clinvar").replace_strict(CLASSES, default=None),
        *("inheritance", "genotypes"),
        likelihood_ratio="ratio",
    )


def _by_weight(exome: Exome, models: pl.DataFrame) -> pl.DataFrame:
    """The variants of the listed genes, each with its weightiest model and everyone's genotype."""
    best = (
        models.select("ratio", "inheritance", "fits", row=pl.concat_list("first", "second"))
        .filter(pl.col("fits") | (pl.col("row").list.last().is_null()))
        .explode("row")
        .unique("row", keep="first")
    )
    errors = exome.genotypes.errors
    copies = exome.variants["copies"].explode().head(errors.size).to_numpy().reshape(errors.shape)
    words = pl.Series(["ref", "het", "hom", None])
    genotypes = {
        sample: words.gather(np.where(copies[:, k] == MISSING, 3, copies[:, k]))
        for k, sample in enumerate(exome.family.samples.values())
    }
    called = [
        pl.lit(f"{sample} " + calls.fill_null("uncalled")) for sample, calls in genotypes.items()
    ]
    variants = exome.variants.with_columns(
        described(exome.variants),
        error=errors[:, 0],
        row=np.arange(len(copies)),
        genotypes=pl.DataFrame(genotypes).to_struct() if genotypes else None,
        called=pl.concat_str(called, separator=", ")
        if len(called) > 1
        else pl.lit(None, pl.String),
    )
    variants = variants.filter(pl.col("index").is_in(exome.genes.implode()))
    return variants.join(best, "row", "left").sort(-pl.col("ratio").fill_null(0), "row")
