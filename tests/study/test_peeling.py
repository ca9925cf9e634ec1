from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genehunch.formats.pedigree import read_pedigree
from genehunch.query.exome.chromosomes import AUTOSOME, MITOCHONDRION, X, Y
from genehunch.query.exome.family import families_of
from genehunch.study.variants.peeling import likelihood

# The patient's parents are brother and sister, which makes the shortest loop.
LOOP = "F a 0 0 1 0\nF b 0 0 2 0\nF c a b 1 0\nF d a b 2 0\nF e c d {} 2\n"


def family(text):
    return families_of(read_pedigree(text), ["e"], None, "it")[0][0]


def by_enumeration(people, lineage, founders, mutation, seen):
    total = 0
    for alleles in product(product(range(2), repeat=2), repeat=len(people)):
        held, chance = dict(zip(people, alleles, strict=True)), 1
        for name, person in people.items():
            from_father, from_mother = (
                founders[own] if parent is None else mutation[list(held[parent]), own].mean()
                for parent, own in zip((person.father, person.mother), held[name], strict=True)
            )
            alike, male = held[name][0] == held[name][1], person.sex == "male"
            if lineage == Y:
                chance *= alike * (from_father if male else held[name][0] == 0)
            elif lineage == MITOCHONDRION or (lineage == X and male):
                chance *= alike * from_mother
            else:
                chance *= from_father * from_mother
            chance *= seen[name][held[name]]
        total += chance
    return total


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.sampled_from([AUTOSOME, X, Y, MITOCHONDRION]), st.integers(1, 2), st.integers(0, 999))
def test_it_agrees_with_enumeration(lineage, sex, seed):
    rng, looped = np.random.default_rng(seed), family(LOOP.format(sex))
    founders, mutation = rng.dirichlet([1, 1], 2), rng.dirichlet([1, 1], 2)
    seen = {name: rng.random((2, 2, 2)) for name in looped.people}
    expected = [
        by_enumeration(
            looped.people, lineage, founders[k], mutation, {n: s[k] for n, s in seen.items()}
        )
        for k in range(2)
    ]
    assert likelihood(looped, lineage, founders, mutation, seen) == pytest.approx(expected)


def test_a_child_of_siblings_is_inbred_by_a_quarter():
    homozygous = {"e": np.array([[[0.0, 0], [0, 1]]])}
    chance = likelihood(
        family(LOOP.format(1)), AUTOSOME, np.array([[0.9, 0.1]]), np.eye(2), homozygous
    )
    assert chance == pytest.approx(0.25 * 0.1 + 0.75 * 0.1**2)
