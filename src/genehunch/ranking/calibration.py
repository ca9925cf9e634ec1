"""Whether a result's probabilities were calibrated for its setup."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from genehunch.formats import HUMAN
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import GO_TOPICS, LITERATURE, Network
from genehunch.query.gwas.model import Gwas
from genehunch.query.model import Seeds
from genehunch.ranking.prior import fitted
from genehunch.ranking.trust import Trust
from genehunch.study.base import Term

_TOPICS = {"interaction", LITERATURE, *GO_TOPICS, "pathway", "expression", "phenotype", "sequence"}
"""What the evidence of the calibration covered."""

TESTED_WINDOW = 500_000
VARIANTS = "those of variants were checked only in simulated families"


@dataclass(frozen=True)
class Calibration:
    """How far to take the probabilities at their word.

    Attributes
    ----------
    departures
        How the setup differs from the one in which they were checked, on later discoveries.
    """

    departures: tuple[str, ...]

    @property
    def calibrated(self) -> bool:
        return not self.departures

    @property
    def sentence(self) -> str:
        if self.departures:
            return (
                f"Probabilities are not calibrated for this setup: {'; '.join(self.departures)}. "
                "Take them as a rough guide."
            )
        return (
            "Probabilities are calibrated for this setup, on rare disease genes found later, in "
            "intervals. They assume that the list holds the gene, and the known genes' share is a "
            "convention."
        )


def of_setup(knowledge: Knowledge, stock: str | None, studies: Sequence[Term]) -> Iterator[str]:
    """Departures that hold for any seeds. `stock` names a method that has its default options."""
    evidence = knowledge.evidence
    if stock not in fitted()["methods"]:
        yield "the method or its options were not tested"
    elif stock in fitted()["not calibrated"]:
        yield f"those of {stock} were too far off when tested"
    elif stock != "hunch" and [layer.name for layer in evidence.of(Network)][:1] != ["string"]:
        yield f"{stock} was tested with STRING as its network"
    if knowledge.altered:
        yield "layers were added or dropped"
    elif knowledge.genes.taxon != HUMAN or _TOPICS - {layer.topic for layer in evidence.layers}:
        yield "the knowledge base is unlike the tested one"
    elif stock == "hunch" and knowledge.associations.source is None:
        yield "the knowledge base has no forecast of phenotypes"
    if any(term.unsolved for term in studies):
        yield VARIANTS
    if not all(term.unsolved or term.fitted for term in studies):
        yield "your study is weighed by a model, not by a fit"


def of_query(seeds: Seeds, trust: Trust | None = None) -> Iterator[str]:
    """Departures of one query."""
    weights = seeds.table["weight"].to_numpy()
    if seeds.table.is_empty():
        yield "there are no seeds"
    elif seeds.fit:
        yield "it has phenotypes"
    elif 2 * weights[seeds.table["established"].to_numpy()].sum() < weights.sum():
        yield "most seeds are not established causes, as in a common disease"
    elif trust and trust.verdict == "fail":
        yield "the seeds fail the trust check"


def of_loci(gwas: Gwas, stock: str | None) -> Iterator[str]:
    """Departures of a GWAS."""
    yield "at solved loci, each with one causal gene, they were about a tenth off"
    if stock != "hunch":
        yield "only hunch was tested at loci"
    if gwas.window != TESTED_WINDOW:
        yield "the window is not the tested one"
    if len(gwas.reaches) > len(gwas.pairs):
        yield "only lone lead variants were tested"
