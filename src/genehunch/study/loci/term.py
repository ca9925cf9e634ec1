"""A GWAS's terms: nearness to the signal, likeness to the other loci, and being little studied."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from genehunch.errors import listing
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import Floats
from genehunch.query.gwas.model import Gwas
from genehunch.study.base import Term
from genehunch.study.loci.kinship import Kinship, closest, lenders
from genehunch.study.loci.nearness import nearness

FITTED = Path(__file__).parents[2] / "data" / "loci.json"
"""Written by `benchmarks/loci.py`."""
LOCUS, OTHER_LOCI, STUDIED = "locus", "other loci", "how well studied"
_NAMED = 3


@cache
def fitted() -> dict[str, Any]:
    return json.loads(FITTED.read_text(encoding="utf-8"))


def obscurity(knowledge: Knowledge) -> Floats:
    """For each gene, how far the log of its papers lies below the usual gene's.

    Being better studied than usual counts for nothing, or fame would bury the nearest gene.
    """
    papers = np.log1p(knowledge.trait("papers", 0))
    return (np.median(papers[: knowledge.genes.size]) - papers).clip(min=0)


def asked_of(gwas: Gwas) -> pl.DataFrame:
    """The `trait`, `chromosome` and `index` of each pair that is shown."""
    pairs = gwas.pairs[gwas.shown]
    return gwas.loci["trait", "chromosome"][pairs["number"]].with_columns(pairs["index"])


def loci_terms(knowledge: Knowledge, gwas: Gwas) -> list[Term]:
    """Each has a value for each row of the candidates."""
    weights = fitted()["weights"]
    terms = [_locus(gwas, weights), _other_loci(knowledge, gwas, weights)]
    if "papers" in knowledge.evidence.traits:
        papers = knowledge.trait("papers", 0)
        usual = np.median(papers[: knowledge.genes.size])
        terms.append(
            Term(
                STUDIED,
                weights["obscurity"] * obscurity(knowledge),
                lambda gene: f"it has {papers[gene]:,.0f} papers, and a usual gene {usual:,.0f}",
                fitted=True,
            )
        )
    return terms


def _locus(gwas: Gwas, weights: Mapping[str, float]) -> Term:
    pairs = gwas.pairs[gwas.shown]

    def facts(row: int) -> str:
        _, _, distance, nearest = pairs.row(row)
        reaches = gwas.reaches.filter(row=gwas.shown[row])
        where = f"{distance / 1000:,.0f} kb" if distance >= 1000 else f"{distance} bases"
        said = f"it is {'the nearest gene, ' * nearest}{where} from the lead variant"
        said = said if distance else "it holds the lead variant"
        if not (coding := reaches.filter("coding")["weight"].sum()):
            return said
        if len(reaches) == 1:
            return f"{said}, in its coding sequence"
        return f"{said}; its coding variants have {coding:.0%} of the signal"

    return Term(
        LOCUS,
        nearness(gwas, weights)[gwas.shown.to_numpy()],
        facts,
        method=f"The genes within {gwas.window:,} bases of each locus's variants were weighed by "
        "their distance, by coding variants, and by their likeness to the genes at the loci of "
        "other chromosomes.",
        columns={"distance": pairs["distance"], "nearest": pairs["nearest"]},
        by_row=True,
        fitted=True,
    )


def _other_loci(knowledge: Knowledge, gwas: Gwas, weights: Mapping[str, float]) -> Term:
    lent, asked = lenders(gwas), asked_of(gwas)
    kinship = Kinship.of(knowledge.evidence, lent, asked)
    by_layer = np.sum([weights[name] * part for name, part in kinship.parts.items()], axis=0)

    def leading(row: int) -> list[int]:
        return [k for k in np.argsort(-by_layer[:, row])[:2] if by_layer[k, row] > 0.05]

    def brief(row: int) -> str:
        titles = (kinship.layers[k].title for k in leading(row))
        return f"it is like other loci's genes in {' and in '.join(titles)}"

    def facts(row: int) -> str:
        trait, chromosome, gene = asked.row(row)
        if not kinship.heard[row]:
            return "the study has no locus on another chromosome"
        others = lent.filter(pl.col("chromosome") != chromosome, trait=trait)
        said = (
            f"{kinship.layers[k].title}, with {listing(knowledge.genes.table['symbol'][like])}"
            for k in leading(row)
            if len(like := closest(kinship.layers[k], gene, others, _NAMED))
        )
        text = "; ".join(said)
        return f"like other loci's genes in {text}" if text else "unlike the genes of other loci"

    return Term(OTHER_LOCI, by_layer.sum(axis=0), facts, brief=brief, by_row=True, fitted=True)
