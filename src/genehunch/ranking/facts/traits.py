"""Facts from what is measured of each gene alone."""

from __future__ import annotations

import numpy as np
import polars as pl

from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.layers import Indices
from genehunch.knowledge.traits import INTOLERANT, TRAITS, traits


def notable(evidence: Evidence, genes: Indices) -> pl.DataFrame:
    """What stands out of each gene. Each `name` is what follows "it" in a sentence."""
    absent, levels = (
        np.full(evidence.size, np.nan),
        dict(zip(TRAITS, traits(evidence), strict=True)),
    )
    loeuf, missense, recent = (
        evidence.traits.get(name, absent)[genes]
        for name in ("loeuf", "missense_z", "recent_papers")
    )
    level, narrow = levels["expression"][genes], levels["specificity"][genes]
    findings = (
        ("tolerates little loss (LOEUF {:.2g})", loeuf, loeuf < INTOLERANT),
        ("tolerates few missense variants (z = {:.1f})", missense, missense > 2),
        ("is highly expressed (z = {:.1f})", level, level > 1),
        ("is expressed in particular tissues (z = {:.1f})", narrow, narrow > 1),
        ("has had {:.0%} of its papers lately", recent, recent > 0.4),
    )
    rows = [
        (gene, "trait", words.format(value))
        for words, values, holds in findings
        for gene, value in zip(genes[holds].tolist(), values[holds].tolist(), strict=True)
    ]
    return pl.DataFrame(
        rows, {"gene": pl.Int64, "kind": pl.String, "name": pl.String}, orient="row"
    )
