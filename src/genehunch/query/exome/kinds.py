"""The kinds of variant that are weighed apart, and which consequences are of each."""

import polars as pl

from genehunch.query.filters import GROUPS

LOSS, DELETION, MISSENSE, INFRAME, CODING, RNA, SPLICE, STRUCTURAL, UNPLACED, SILENT = range(10)
"""The worst first. `CODING` may be any change of a coding base, and `UNPLACED` lies anywhere in a
gene whose exons are not known."""

_WORDS = {
    LOSS: GROUPS["loss-of-function"],
    MISSENSE: ("missense",),
    INFRAME: GROUPS["protein-altering"],
    CODING: ("coding_sequence",),
    RNA: ("non_coding_transcript_exon", "non_coding_exon", "mature_mirna", "non_coding($|&)"),
    SPLICE: ("splice_region", "splice_donor_5th"),
}
BESIDE = r"(?i)^((upstream|downstream)(_gene_variant)?|intergenic\w*|regulatory\w*|TF\w*|&)*$"
"""Consequences that lie outside the gene."""
TELLING = [word for kind, words in _WORDS.items() if kind != RNA for word in words]
"""Parts of the consequences that matter wherever they lie."""


def kind_of(consequences: pl.Series) -> pl.Series:
    """The worst kind among each text's terms."""
    distinct = consequences.unique().drop_nulls()
    kinds = pl.coalesce(
        *(pl.when(matching(words, pl.lit(distinct))).then(kind) for kind, words in _WORDS.items()),
        SILENT,
    )
    known = pl.select(kinds).to_series().head(len(distinct))
    return consequences.replace_strict(distinct, known, default=SILENT, return_dtype=pl.Int8)


def matching(words: tuple[str, ...] | list[str], text: pl.Expr) -> pl.Expr:
    return text.str.contains(f"(?i){'|'.join(words)}")
