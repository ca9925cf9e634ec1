"""A number for each gene, such as a burden test's p-value."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genehunch.options import option
from genehunch.study.base import Study, Term

if TYPE_CHECKING:
    from genehunch.knowledge.base import Knowledge


@dataclass(frozen=True)
class Scores(Study):
    """Tables of genes and their scores. Each is a term of its own."""

    scores: Any = option(
        "Tables of genes and a number: p-values, z-scores, fold changes or Bayes factors, or the "
        "results of MAGMA, PoPS, DESeq2 or edgeR.",
        list[Path],
        label="Scores",
    )

    def terms(self, knowledge: Knowledge) -> list[Term]:
        from genehunch.study.scores.terms import score_terms

        several = isinstance(self.scores, list | tuple)
        return score_terms(knowledge.genes, self.scores if several else [self.scores])
