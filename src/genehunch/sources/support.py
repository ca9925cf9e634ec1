"""What ClinVar's pathogenic variants say on which gene causes which disease."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from genehunch.knowledge.diseases import PAIR
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology

FEW_CAUSES = 3
"""An OMIM entry with more genes than this is a common disease or a deletion."""
LEAST_SHARE = 0.01
"""A disease that a smaller part of a gene's variants name is an incidental finding."""
MAIN_SHARE = 0.2
"""One that this part of them name is among its main diseases."""
WELL_TESTED = 50
"""With this many variants filed under a group of diseases, a gene's lack of any is telling."""
PER_GENE = 7
"""They must also be this many for each of the group's genes."""
NARROW = 20
"""A group with more genes than this is wide."""
NEWEST_OLD_CLAIM = "OMIM:616000"
"""OMIM's numbers rise with time. Entries from here on are of 2014 or later."""
_SOMATIC = 2
_TUMOURS = "MONDO:0045024"
"""Cancers and benign tumours, with the syndromes that predispose to them."""
_TERM, _COUNT = pl.col("term"), pl.col("count")


def one_gene_each(variants: pl.DataFrame, claims: pl.DataFrame, genes: Genes) -> pl.DataFrame:
    """Where genes overlap, a variant goes to the one that has most to do with its diseases."""
    index = pl.col("index")
    named = variants.select("variant", "index", term="terms").explode("term")
    shared = named.join(claims, PAIR, "semi").group_by("variant", "index").len("shared")
    merit = [
        pl.col("shared").fill_null(0),
        pl.col("shared").sum().over("index"),
        index.is_in(claims["index"].implode()),
        index < genes.size,
        pl.len().over("index"),
        index,
    ]
    ordered = variants.join(shared, ["variant", "index"], "left").sort(merit, descending=True)
    return (
        ordered.unique("variant", keep="first").drop("shared").sort("index", "position", "variant")
    )


@dataclass(frozen=True, eq=False)
class Support:
    """Counts of variants, of which each has its gene's `index`, its `terms` and its `origin`.

    `exempt` are the diseases whose genes may well lack any: recessive ones, and repeat expansions.
    `common` are those that are also phenotypes, whose entries list risk factors beside causes.
    """

    variants: pl.DataFrame
    ontology: Ontology
    exempt: pl.Series
    common: pl.Series

    def revised(self, claims: pl.DataFrame) -> pl.DataFrame:
        """The claims with listed ones confirmed, old ones doubted, and ClinVar's own added."""
        claim = pl.col("claim")
        # A curator's verdict stands: only OMIM's entries and ClinVar's own claims are doubted.
        curated = (claim == "causal") & ~pl.col("disease").str.starts_with("OMIM:")
        risk = self.ontology.table["name"][claims["term"]].str.contains("susceptibility to(,|$)")
        risk |= claims["term"].is_in(self.common.implode())
        bare = ~pl.col("index").is_in(self.variants["index"].implode())
        raised = claims.with_columns(
            claim=pl.when(claim == "causal", risk, bare, ~_TERM.is_in(self.exempt.implode()))
            .then(pl.lit("related"))
            .when(claim == "listed", _among(self._telling), ~_TERM.is_in(self._tumours))
            .then(pl.lit("causal"))
            .otherwise(claim)
        )
        doubted = claim.is_in(["causal", "feature"]) & _among(self._doubted(claims))
        weighed = pl.concat([raised, self._own_claims(claims)], how="diagonal").with_columns(
            claim=pl.when(doubted).then(pl.lit("related")).otherwise(claim)
        )
        return pl.concat([weighed, claims.filter(curated)], how="diagonal")

    def _own_claims(self, claims: pl.DataFrame) -> pl.DataFrame:
        """A gene causes its main diseases, and any other that its variants name is a feature."""
        total, tumour = pl.col("total"), _TERM.is_in(self._tumours)
        omim = claims.filter(pl.col("disease").str.starts_with("OMIM:"))
        crowded = omim.filter(pl.n_unique("index").over("disease") > FEW_CAUSES)["term"].implode()
        main = self._telling.filter(
            _COUNT > 1,
            _COUNT.ge(MAIN_SHARE * total) | (_COUNT >= WELL_TESTED),
            pl.when(tumour).then(self._is_inherited(omim)).otherwise(~_TERM.is_in(crowded)),
        )
        # Panels for tumours and for one gene turn up variants that have nothing to do with them.
        side = self._telling.filter(total >= 5, ~tumour).join(self._groups(claims), "term", "semi")
        source = pl.format("pathogenic variants in ClinVar ({})", "count")
        return pl.concat(
            part.select(*PAIR, claim=pl.lit(kind), source=source)
            for kind, part in (("causal", main), ("feature", side))
        )

    def _is_inherited(self, omim: pl.DataFrame) -> pl.Expr:
        """Whether a gene's variants can be of a tumour's cause, and not of carriers.

        OMIM must have the gene for a tumour in heterozygotes. Where it has many genes for that,
        somatic changes among them, the gene needs many variants.
        """
        omim = omim.filter(_TERM.is_in(self._tumours), ~_TERM.is_in(self.exempt.implode()))
        own = omim.filter(pl.n_unique("index").over("disease") == 1)
        index = pl.col("index")
        many = index.is_in(omim["index"].implode()) & (_COUNT >= WELL_TESTED)
        return index.is_in(own["index"].implode()) | many

    def _groups(self, claims: pl.DataFrame) -> pl.DataFrame:
        """The diseases that have several causes."""
        causes = claims.filter(pl.col("claim").is_in(["causal", "definitive"]))
        rows = self.ontology.rolled_up(causes.select(PAIR))
        return rows.group_by("term").agg(pl.n_unique("index")).filter(pl.col("index") >= 3)

    @cached_property
    def _tumours(self) -> pl.Series:
        return self.ontology.under(_TUMOURS).implode()

    @cached_property
    def _named(self) -> pl.DataFrame:
        """Each variant with each of its diseases. One seen in tumours says nothing on those."""
        rows = self.variants.select("variant", "index", "origin", term="terms").explode("term")
        somatic = pl.col("origin") & _SOMATIC > 0
        return (
            rows.drop_nulls("term").filter(~(somatic & _TERM.is_in(self._tumours))).drop("origin")
        )

    @cached_property
    def _within(self) -> pl.DataFrame:
        """The `count` of each gene's variants that name each disease or a subtype."""
        rows = self.ontology.rolled_up(self._named)
        return rows.group_by(PAIR).agg(count=pl.n_unique("variant"))

    @cached_property
    def _counts(self) -> pl.DataFrame:
        """The `count` of each gene's variants that name the very disease, and its `total`."""
        counts = self._named.group_by(PAIR).agg(count=pl.n_unique("variant"))
        return counts.join(self._totals, "index")

    @cached_property
    def _telling(self) -> pl.DataFrame:
        return self._counts.filter(_COUNT.ge(LEAST_SHARE * pl.col("total")))

    @cached_property
    def _totals(self) -> pl.DataFrame:
        return self.variants.group_by("index").len("total")

    def unproven(self, claims: pl.DataFrame) -> pl.DataFrame:
        """Dominant claims that are old and have hardly a variant, or that the gene's own belie."""
        entry, total = pl.col("disease"), pl.col("total").fill_null(0)
        omim = claims.filter(entry.str.starts_with("OMIM:"), ~_TERM.is_in(self.exempt.implode()))
        rows = omim.join(self._within, PAIR, "left").join(self._totals, "index", "left")
        rows = rows.with_columns(_COUNT.fill_null(0))
        belied = (total >= 3) & (total > 2 * _COUNT)
        return rows.filter(_COUNT < 10, (entry < NEWEST_OLD_CLAIM) | belied).select(*PAIR, "count")

    def _doubted(self, claims: pl.DataFrame) -> pl.DataFrame:
        """Unproven claims on a subtype of a well-tested disease, if testing for that finds nothing.

        Laboratories file a variant under every OMIM entry of its gene, so only those count that
        name the tested disease itself.
        """
        tested = self._counts.group_by("term").agg(_COUNT.sum()).join(self._groups(claims), "term")
        tested = tested.filter(_COUNT >= WELL_TESTED, PER_GENE * pl.col("index") <= _COUNT)
        rows = self.unproven(claims).select(PAIR).unique()
        rows = self.ontology.rolled_up(rows, to="group")
        rows = rows.join(
            tested.select(group="term", genes="index", each=_COUNT / pl.col("index")), "group"
        )
        bears_name = self.ontology.bear_name(rows["term"], rows["group"])
        # In a wide group, true causes are rare too, so it takes more to doubt one.
        telling = (pl.col("genes") <= NARROW) | (bears_name & (pl.col("each") >= 1.5 * PER_GENE))
        rows = rows.filter(telling, pl.col("group") != _TERM)
        rows = rows.join(self._counts.rename({"term": "group"}), ["group", "index"], "left")
        return rows.group_by(PAIR).agg(_COUNT.sum()).filter(_COUNT < 2).select(PAIR)


def _among(pairs: pl.DataFrame) -> pl.Expr:
    return pl.struct(PAIR).is_in(pairs.select(pl.struct(PAIR)).to_series().implode())
