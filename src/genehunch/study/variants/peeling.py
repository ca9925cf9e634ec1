"""The chance of a family's genotypes and statuses, summed over all that is not seen.

Each person has an allele from each parent. These are summed out one at a time, cheapest first, so
that any pedigree will do, with or without marriages between relatives.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from genehunch.errors import InputError
from genehunch.formats.pedigree import MALE
from genehunch.knowledge.layers import Floats
from genehunch.query.exome.chromosomes import MITOCHONDRION, X, Y
from genehunch.query.exome.family import Family

Allele = tuple[str, int]
Factor = tuple[Floats, list[Allele]]
"""Cases x one axis for each allele."""
_WIDEST, _CELLS = 10, 2**22


def likelihood(
    family: Family, lineage: int, founders: Floats, mutation: Floats, seen: Mapping[str, Floats]
) -> Floats:
    """The chance of all that is `seen`, for each of several cases.

    Parameters
    ----------
    founders
        Cases x alleles: their frequencies. Allele 0 is the reference.
    mutation
        Alleles x alleles: the chance that the row is handed down as the column.
    seen
        For any of the people, cases x alleles x alleles: the chance of what is seen of them, given
        their two alleles. Whoever has only one copy of a chromosome has its allele twice.
    """
    same = np.eye(len(mutation))
    gamete = ((same[:, None] + same[None]) / 2 @ mutation)[None]
    factors: list[Factor] = [(table, [(name, 0), (name, 1)]) for name, table in seen.items()]
    for name, person in family.people.items():
        sides = [0, 1]
        if lineage in (Y, MITOCHONDRION) or (lineage == X and person.sex == MALE):
            sides = [int(lineage != Y)]
            factors.append((same[None], [(name, 0), (name, 1)]))
        for side in sides:
            parent = (person.father, person.mother)[side]
            if lineage == Y and person.sex != MALE:
                factors.append((same[:1], [(name, side)]))
            elif parent is None:
                factors.append((founders, [(name, side)]))
            else:
                factors.append((gamete, [(parent, 0), (parent, 1), (name, side)]))
    steps, widest = _plan([alleles for _, alleles in factors])
    if widest > _WIDEST:
        raise InputError(
            f"Family {family.name} has too many marriages between relatives to be weighed. Keep "
            "the patient's closer relatives in the pedigree."
        )
    cases, size = max(len(table) for table, _ in factors), max(1, _CELLS // len(same) ** widest)
    parts = []
    for start in range(0, cases, size):
        some = [(t[start : start + size] if len(t) > 1 else t, alleles) for t, alleles in factors]
        # With the cases last, NumPy's inner loops are long.
        some = [(np.moveaxis(table, 0, -1).copy(), alleles) for table, alleles in some]
        parts.append(_summed(some, steps))
    return np.concatenate(parts)


def _plan(scopes: list[list[Allele]]) -> tuple[list[Allele], int]:
    """The order in which to sum the alleles out, and the most that are ever in one table."""
    near: dict[Allele, set[Allele]] = {}
    for scope in scopes:
        for allele in scope:
            near.setdefault(allele, set()).update(scope)
    steps, widest = [], 0
    while near:
        steps.append(allele := min(near, key=lambda each: len(near[each])))
        joined = near.pop(allele)
        widest = max(widest, len(joined))
        for other in joined - {allele}:
            near[other] = (near[other] | joined) - {allele}
    return steps, widest


def _summed(factors: list[Factor], steps: list[Allele]) -> Floats:
    for allele in steps:
        table: Any = np.ones(1)
        scope: list[Allele] = []
        for other, alleles in (factor for factor in factors if allele in factor[1]):
            wider = list(dict.fromkeys(scope + alleles))
            axes: list[Any] = [[*map(wider.index, each), ...] for each in (scope, alleles, wider)]
            table, scope = np.einsum(table, axes[0], other, *axes[1:]), wider
        factors = [factor for factor in factors if allele not in factor[1]]
        factors.append((table.sum(axis=scope.index(allele)), [a for a in scope if a != allele]))
    total = np.ones(1)
    for table, _ in factors:
        total = total * table
    return total
