"""How much likelier a family's variants are if their gene is the cause than if it is not."""

from __future__ import annotations

import numpy as np

from genehunch.formats.pedigree import MALE
from genehunch.knowledge.layers import Floats, Indices, Mask
from genehunch.query.exome.chromosomes import AUTOSOME, MITOCHONDRION, X, Y
from genehunch.query.exome.inheritance import HOMOZYGOUS, TWO_VARIANTS
from genehunch.query.exome.model import Exome
from genehunch.study.variants.genes import GeneModel
from genehunch.study.variants.rates import Rates
from genehunch.study.variants.segregation import DOMINANT, PENETRANCE, RECESSIVE, Segregation

NEW = {AUTOSOME: 0.6, X: 0.3, Y: 0.6, MITOCHONDRION: 0.25}
"""The share of causes on one copy that are new mutations."""
NEW_IN_FEMALES, IN_FEMALES = 0.85, 0.5
"""That share on a female's X, and how often she is the patient, beside a male."""
HOMOZYGOUS_SHARE = 0.55
"""Of recessive causes."""
SECOND_UNSEEN = 0.05
"""The share of recessive causes of which only one variant shows."""
UNIPARENTAL = 0.1
"""A homozygous variant that a parent lacks is seldom real."""
MISSED = 0.25
"""For each homozygous variant that is rare, this many only seem so."""
NEAR, LINKED = 10, 30
"""Two variants within so many bases are this much likelier to share a copy."""


def likelihood_ratios(exome: Exome, genes: GeneModel) -> Floats:
    """A ratio for each of the exome's `models`. A gene's is their sum."""
    weigher = _Weigher(exome, genes)
    first, second = exome.models["first"].to_numpy(), exome.models["second"].fill_null(0).to_numpy()
    model, lineages = exome.models["model"].to_numpy(), exome.variants["lineage"].to_numpy()[first]
    apart, ratios = exome.models["apart"].fill_null(False).to_numpy(), np.zeros(len(model))
    # A female's calls on Y are reads that belong elsewhere.
    for lineage in sorted({*lineages.tolist()} - ({Y} if not weigher.is_male else set())):
        here = lineages == lineage
        if (chosen := here & ~np.isin(model, [HOMOZYGOUS, TWO_VARIANTS])).any():
            ratios[chosen] = weigher.one_copy(first[chosen], lineage)
        if (chosen := here & (model == HOMOZYGOUS)).any():
            ratios[chosen] = weigher.homozygous(first[chosen], lineage)
        if (chosen := here & (model == TWO_VARIANTS)).any():
            ratios[chosen] = weigher.pairs((first[chosen], second[chosen]), lineage, apart[chosen])
    return ratios / weigher.family_history()


class _Weigher:
    """Each model's ratio, before the chance of the relatives' statuses is taken out."""

    def __init__(self, exome: Exome, genes: GeneModel) -> None:
        self._exome, self._rates = exome, Rates.of(exome, genes)
        self._segregation = Segregation(exome.family, exome.genotypes)
        index = exome.variants["index"].to_numpy()
        self._dominant, self._recessive = genes.dominant[index], genes.recessive[index]
        self.is_male = exome.family.members[0].sex == MALE

    def one_copy(self, rows: Indices, lineage: int) -> Floats:
        """A heterozygous, hemizygous or mitochondrial variant, inherited or new."""
        rates, penetrance = self._rates, PENETRANCE.get(lineage, DOMINANT)
        (calls, causal), (new_calls, new_causal) = (
            self._segregation.single(rows, lineage, frequency, penetrance)
            for frequency in (rates.frequency[rows], None)
        )
        new, weight = self._new(lineage), self._dominant[rows]
        if lineage != AUTOSOME:
            weight = (weight + self._recessive[rows]) * (
                IN_FEMALES if lineage == X and not self.is_male else 1
            )
        inherited = rates.inherited[rows] / (2 if lineage in (X, Y) and self.is_male else 1)
        by_chance = inherited * calls + rates.new[rows] * new_calls
        as_cause = weight * rates.dominant[rows] * ((1 - new) * causal + new * new_causal)
        if lineage == AUTOSOME:
            carrier = self._segregation.single(rows, lineage, rates.frequency[rows], _ONE_OF_TWO)[1]
            as_cause += self._recessive[rows] * 2 * SECOND_UNSEEN * rates.recessive[rows] * carrier
        return as_cause / by_chance

    def homozygous(self, rows: Indices, lineage: int) -> Floats:
        rates, genotypes = self._rates, self._exome.genotypes
        calls, causal = self._segregation.single(rows, lineage, rates.frequency[rows], RECESSIVE)
        parents = self._exome.family.parents
        lacking = genotypes.copies[rows][:, parents] == 0
        real = np.where(lacking, UNIPARENTAL + genotypes.errors[rows][:, parents], 1).prod(axis=1)
        share = self._recessive[rows] * HOMOZYGOUS_SHARE * rates.recessive[rows] * real
        # A homozygous relative suggests a common variant whose frequency the annotator missed.
        common = self._segregation.single(rows, lineage, np.array([0.5]), RECESSIVE)[0]
        return share / rates.homozygous[rows] * causal / (calls + MISSED * common)

    def pairs(self, rows: tuple[Indices, Indices], lineage: int, apart: Mask) -> Floats:
        rates, (first, second) = self._rates, rows
        position = self._exome.variants["position"].to_numpy()
        near = np.abs(position[first] - position[second]) <= NEAR
        linked = np.select([apart, near], [0.0, LINKED], 1)
        causal = self._segregation.pairs(rows, lineage, rates.frequency[np.array(rows)], linked)
        each = 2 * rates.recessive / rates.inherited
        return self._recessive[first] * (1 - HOMOZYGOUS_SHARE) * each[first] * each[second] * causal

    def family_history(self) -> float:
        """The chance of the relatives' statuses, whatever the gene."""
        statuses, single = self._segregation.statuses, 1 + self.is_male
        return (
            0.5 * statuses(AUTOSOME, 1, self._new(AUTOSOME), DOMINANT)
            + 0.4 * statuses(AUTOSOME, 2, 0, RECESSIVE)
            + 0.08 * statuses(X, single, self._new(X), PENETRANCE[X])
            + 0.02 * statuses(MITOCHONDRION, 2, self._new(MITOCHONDRION), PENETRANCE[MITOCHONDRION])
        )

    def _new(self, lineage: int) -> float:
        return NEW_IN_FEMALES if lineage == X and not self.is_male else NEW[lineage]


_ONE_OF_TWO = (RECESSIVE[0], 0.1, RECESSIVE[2])
"""A relative with the one variant that shows may have the other too."""
