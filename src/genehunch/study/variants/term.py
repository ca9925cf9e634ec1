"""The variants' term, with its facts and its columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from genehunch.formats.vcf.calls import MISSING
from genehunch.query.exome.inheritance import ASTRAY
from genehunch.query.exome.model import CLASSES, Exome, described
from genehunch.study.base import Term
from genehunch.study.variants.genes import GeneModel
from genehunch.study.variants.weighing import likelihood_ratios

UNSOLVED = 1.0
"""The odds that the cause is no variant of the file, or no single gene."""
UNSEEN = 0.01
"""The least ratio of any gene, since its cause may be a variant that the file lacks."""
SHOWN = 10
"""A gene's weightiest variants are written out, and the rest are counted."""
_MODES = ("", "dominant", "recessive", "dominant and recessive")
_SCORES = {
    "cadd": "CADD",
    "revel": "REVEL",
    "alphamissense": "AlphaMissense",
    "spliceai": "SpliceAI",
}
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
        pl.col("text").head(SHOWN), pl.sum("count")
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
    )
    rows = pl.Series(dtype=pl.UInt32).clear(count).scatter(table["index"], np.arange(len(table)))
    columns = {column.name: column.gather(rows) for column in table.drop("index")}

    def facts(gene: int) -> str:
        for best in named.filter(index=gene).head(1).to_dicts():
            own = variants.filter(pl.col("row").is_in([best["first"], best["second"]]))
            said = " and ".join(map(_sentence, own.to_dicts()))
            return f"{best['inheritance']}: {said}; {_on_gene(genes, gene)}"
        return "it has no variant that was weighed"

    return VariantTerm(
        "variants",
        values,
        facts,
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
        *_SCORES,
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
    variants = exome.variants.with_columns(
        described(exome.variants),
        error=errors[:, 0],
        row=np.arange(len(copies)),
        genotypes=pl.DataFrame(genotypes).to_struct() if genotypes else None,
    )
    variants = variants.filter(pl.col("index").is_in(exome.genes.implode()))
    return variants.join(best, "row", "left").sort(-pl.col("ratio").fill_null(0), "row")


def _sentence(variant: dict[str, object]) -> str:
    remarks = [
        f"{name} {variant[key]:.3g}" for key, name in _SCORES.items() if variant[key] is not None
    ]
    if variant["surveyed"] and not variant["frequency"]:
        remarks.insert(0, "absent from the population data")
    if variant["error"] > 0.02:  # type: ignore[operator]
        remarks.append("a doubtful call")
    return f"{variant['text']}" + f" ({', '.join(remarks)})" * bool(remarks)


def _on_gene(genes: GeneModel, gene: int) -> str:
    loeuf, known = genes.loeuf[gene], _MODES[genes.modes[gene]]
    tolerance = (
        "tolerates little loss" if loeuf < 0.35 else "tolerates some loss" if loeuf < 1 else ""
    )
    parts = [
        f"{tolerance} (LOEUF {loeuf:.2g})" * bool(tolerance),
        f"has {known} diseases" * bool(known),
    ]
    return f"the gene {' and '.join(filter(None, parts)) or 'is not known to be constrained'}"
