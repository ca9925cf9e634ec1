"""One family's variants."""

from __future__ import annotations

from dataclasses import dataclass, replace

import polars as pl

from genehunch.formats.pedigree import FEMALE, MALE
from genehunch.formats.vcf.effects import BENIGN, PATHOGENIC
from genehunch.query.exome import inheritance
from genehunch.query.exome.chromosomes import X
from genehunch.query.exome.family import Family
from genehunch.query.exome.genotypes import Genotypes

NOT_RECESSIVE = "not recessive"
CLASSES = {PATHOGENIC: "pathogenic", BENIGN: "benign"}
_ZYGOSITY = {1: "het", 2: "hom"}


@dataclass(frozen=True, eq=False)
class Exome:
    """What the patient carries, in an exome, a genome or a panel.

    Attributes
    ----------
    variants
        A row for each variant and gene, by the gene's `index`.
    models
        What `inheritance.models` gives.
    aside
        The rows that a filter removed, each with the reason in `aside`.
    """

    family: Family
    variants: pl.DataFrame
    genotypes: Genotypes
    models: pl.DataFrame
    aside: pl.DataFrame

    @classmethod
    def of(cls, rows: pl.DataFrame, family: Family, *, recessive: bool) -> Exome:
        """From the sieve's rows, whose lists follow the family's members."""
        kept = pl.col("aside").is_null()
        variants, family = rows.filter(kept), _with_sex(family, rows)
        genotypes = Genotypes.of(variants, family)
        models = inheritance.models(variants, genotypes, family)
        if recessive:
            models = models.filter("fits", pl.col("model").is_in(inheritance.RECESSIVE))
            left = ~pl.col("index").is_in(models["index"].implode()) & kept
            rows = rows.with_columns(
                aside=pl.when(left).then(pl.lit(NOT_RECESSIVE)).otherwise("aside")
            )
        return cls(family, variants, genotypes, models, rows.filter(~kept))

    @property
    def genes(self) -> pl.Series:
        return self.models["index"].unique().sort()


def described(rows: pl.DataFrame) -> pl.Series:
    """Each variant as text, like `16:3589071 G>A het stop_gained p.Gln857Ter AF=0.00002`."""

    def short(text: pl.Expr) -> pl.Expr:
        return pl.when(text.str.len_chars() > 30).then(text.str.head(27) + "...").otherwise(text)

    count = pl.col("copies").list.first()
    end = pl.when("structural", pl.col("end") > pl.col("position")).then(pl.format("-{}", "end"))
    text = pl.concat_str(
        pl.format(
            "{}:{}{} {}>{}",
            "chromosome",
            "position",
            end.fill_null(""),
            short(pl.col("ref")),
            short(pl.col("alt")),
        ),
        pl.when(pl.col("cells").list.first().is_not_null()).then(count.replace_strict(_ZYGOSITY)),
        "consequence",
        short(pl.col("change").str.replace(r"^.*:", "").str.replace("%3D", "=").replace("", None)),
        "AF=" + pl.col("frequency").round_sig_figs(2).cast(pl.String),
        pl.col("clinvar").replace_strict(CLASSES, default=None),
        separator=" ",
        ignore_nulls=True,
    )
    return rows.select(text=text).to_series()


def _with_sex(family: Family, rows: pl.DataFrame) -> Family:
    """A patient of unknown sex is taken for a male if little on X is heterozygous."""
    patient = family.members[0]
    single = rows.filter(lineage=X, structural=False)["copies"].list.first() == 1
    sex = patient.sex or (FEMALE if single.sum() > 0.4 * len(single) else MALE)
    return replace(family, people={**family.people, patient.name: replace(patient, sex=sex)})
