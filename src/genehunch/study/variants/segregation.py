"""How the relatives' genotypes and statuses bear on each way of inheriting a variant."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genehunch.formats.vcf.calls import MISSING
from genehunch.knowledge.layers import Floats, Indices
from genehunch.query.exome.chromosomes import AUTOSOME, MITOCHONDRION, X
from genehunch.query.exome.family import Family
from genehunch.query.exome.genotypes import Genotypes
from genehunch.study.variants.peeling import likelihood

PHENOCOPY = 0.02
DOMINANT, RECESSIVE = (PHENOCOPY, 0.85, 0.95), (PHENOCOPY, PHENOCOPY, 0.98)
"""The chance that a relative is affected, with no, one and two copies of the cause."""
PENETRANCE = {AUTOSOME: DOMINANT, X: (PHENOCOPY, 0.25, 0.95), MITOCHONDRION: (PHENOCOPY, 0.4, 0.4)}
RARE = 0.001
"""The frequency at which a rarer variant is followed through a family."""
_COPIES = np.add.outer([0, 1], [0, 1])
_NEW = 1e-6
# Two variants make four haplotypes: neither, the first, the second and both.
_FIRST, _SECOND = (np.add.outer(has, has) for has in ([0, 1, 0, 1], [0, 0, 1, 1]))
_BROKEN = np.add.outer([0, 1, 1, 1], [0, 1, 1, 1])


@dataclass(frozen=True, eq=False)
class Segregation:
    """Each method gives chances for the relatives, given the patient's own genotype."""

    family: Family
    genotypes: Genotypes

    def single(
        self, rows: Indices, lineage: int, frequency: Floats | None, penetrance: tuple[float, ...]
    ) -> tuple[Floats, Floats]:
        """The chance of their calls; and of their calls and statuses, if the variant is the cause.

        Without a `frequency`, the variant is a new mutation.
        """
        own = self.genotypes.copies[rows, 0][:, None, None] == _COPIES
        calls = {name: each[:, _COPIES] for name, each in self._calls(rows).items()}
        return self._chances(lineage, frequency, own, calls, np.take(penetrance, _COPIES))

    def pairs(
        self, rows: tuple[Indices, Indices], lineage: int, frequencies: Floats, linked: Floats
    ) -> Floats:
        """The chance that two variants lie on different copies, and of the statuses that follow.

        `linked` is how much likelier than by chance they are to share a copy.
        """
        first, second = frequencies.clip(RARE, 0.3)
        founders = np.column_stack([1 - first - second, first, second, first * second * linked])
        mutation = np.eye(4)
        mutation[0, 1:3], mutation[[1, 2], 3] = RARE / 50, RARE / 50
        both = (_FIRST == 1) & (_SECOND == 1)
        seconds = self._calls(rows[1])
        calls = {
            name: each[:, _FIRST] * seconds[name][:, _SECOND]
            for name, each in self._calls(rows[0]).items()
        }
        patient, apart = self.family.proband, both & (_BROKEN == 2)
        together = (linked > 0)[:, None, None] & both
        statuses = self._with_statuses(calls, np.take(RECESSIVE, _BROKEN))
        causal, whole = (
            likelihood(self.family, lineage, founders, mutation, {**seen, patient: own * 1.0})
            for seen, own in ((statuses, apart[None]), (calls, apart | together))
        )
        return causal / whole

    def statuses(
        self, lineage: int, copies: int, new: float, penetrance: tuple[float, ...]
    ) -> float:
        """The chance of their statuses alone, if a share of such causes is `new`."""
        own, table = np.equal(_COPIES, copies)[None], np.take(penetrance, _COPIES)
        inherited = self._chances(lineage, np.array([RARE]), own, {}, table)[1][0]
        mutated = self._chances(lineage, None, own, {}, table)[1][0] if new else 0
        return (1 - new) * inherited + new * mutated

    def _chances(
        self,
        lineage: int,
        frequency: Floats | None,
        own: Floats,
        calls: Mapping[str, Floats],
        penetrance: Floats,
    ) -> tuple[Floats, Floats]:
        if not self._informed:
            return np.ones(len(own)), np.ones(len(own))
        rate = _NEW if frequency is None else 0
        share = np.zeros(1) if frequency is None else frequency.clip(RARE, 0.5)
        founders, mutation = (
            np.column_stack([1 - share, share]),
            np.array([[1 - rate, rate], [0, 1]]),
        )
        bare, called, causal = (
            likelihood(
                self.family, lineage, founders, mutation, {**seen, self.family.proband: own * 1.0}
            )
            for seen in ({}, calls, self._with_statuses(calls, penetrance))
        )
        return called / bare, causal / bare

    def _calls(self, rows: Indices) -> dict[str, Floats]:
        """For each relative, the chance of each call with no, one and two true copies."""
        copies, errors = self.genotypes.copies[rows], self.genotypes.errors[rows]
        chances = errors[..., None] ** np.abs(copies[..., None] - np.arange(3))
        chances[copies == MISSING] = 1
        return {name: chances[:, k] for k, name in enumerate(self.family.samples) if k}

    def _with_statuses(self, calls: Mapping[str, Floats], penetrance: Floats) -> dict[str, Floats]:
        seen = dict(calls)
        for name, person in self.family.people.items():
            if person.affected is not None:
                seen[name] = (
                    seen.get(name, 1) * (penetrance if person.affected else 1 - penetrance)[None]
                )
        return seen

    @cached_property
    def _informed(self) -> bool:
        statuses = sum(person.affected is not None for person in self.family.people.values())
        return max(statuses, len(self.family.samples)) > 1
