"""A family's variants as people read them."""

import polars as pl

from genehunch.ranking.result import Ranking
from genehunch.study.variants.term import SHOWN


def for_reading(ranking: Ranking) -> pl.DataFrame | None:
    """Each gene's weightiest variants, with a column for each relative's genotype."""
    variants, exome = ranking.variants, ranking.candidates and ranking.candidates.exome
    if variants is None or not exome:
        return None
    variants = variants.filter(pl.int_range(pl.len()).over("gene") < SHOWN)
    ref, alt = (
        pl.when(pl.col(a).str.len_chars() > 12).then(pl.col(a).str.head(10) + "…").otherwise(a)
        for a in ("ref", "alt")
    )
    effect = pl.concat_str(
        pl.col("consequence").str.replace_all("_variant|&.*", "").str.replace_all("_", " "),
        pl.col("change").str.replace(r"^.*:", ""),
        separator=" ",
        ignore_nulls=True,
    )
    place = variants.select(
        "gene", variant=pl.format("{}:{} {}>{}", "chromosome", "position", ref, alt)
    )
    rest = variants.select(
        effect.alias("effect"), "frequency", pl.col("clinvar").alias("ClinVar"), "inheritance"
    )
    calls = variants["genotypes"]
    people = calls.struct.unnest().get_columns() if calls.dtype == pl.Struct else []
    roles = {exome.family.place(role): role for role in ("father", "mother")} | {0: "patient"}
    people = [
        calls.fill_null("?").alias(f"{calls.name} ({roles.get(k, 'relative')})")
        for k, calls in enumerate(people)
    ]
    columns = [*place, *people, *rest]
    return pl.DataFrame(
        [column for column in columns if column.count() or column.name == "inheritance"]
    )
