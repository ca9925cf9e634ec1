"""Whether the genotypes bear out each stated sex and parent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genehunch.formats.pedigree import FEMALE, MALE
from genehunch.knowledge.layers import Indices
from genehunch.query.exome.chromosomes import AUTOSOME, X
from genehunch.query.exome.family import Family

HETEROZYGOUS = {MALE: 0.1, FEMALE: 0.6}
"""The share of calls on X that are so. A male's are errors."""
SURE = np.log(1000)
FEWEST = 50
"""Variants from which a pair is judged."""
OPPOSITE = 0.05
"""A parent and child are seldom opposite homozygotes, and strangers about twice this often."""
SHARED = 0.15
"""A parent has half of a child's rare variants, and more of the common ones."""


class Kinship:
    """Counts genotypes batch by batch, in columns that follow `samples`."""

    def __init__(self, families: Sequence[Family], samples: Sequence[str]) -> None:
        self._column = {sample: k for k, sample in enumerate(samples)}
        links = [
            (self._column[family.samples[child.name]], self._column[family.samples[parent]])
            for family in families
            for child in family.members
            for parent in (child.father, child.mother)
            if parent is not None and parent in family.samples
        ]
        self._link = {link: k for k, link in enumerate(links)}
        self._children, self._parents = np.array(links, int).reshape(-1, 2).T
        self._on_x = np.zeros((2, len(samples)), int)
        self._pairs = np.zeros((len(links), 3, 3), int)

    def add(self, copies: Indices, lineage: Indices) -> None:
        """Take in alleles x samples."""
        self._on_x += [(copies[lineage == X] == count).sum(axis=0) for count in (1, 2)]
        autosomal = copies[lineage == AUTOSOME]
        children, parents = autosomal[:, self._children], autosomal[:, self._parents]
        for child, parent in np.ndindex(3, 3):
            self._pairs[:, child, parent] += ((children == child) & (parents == parent)).sum(axis=0)

    def corrected(self, family: Family) -> tuple[Family, list[str]]:
        """The family as its genotypes show it, and what differed."""
        people, samples, notes = dict(family.people), dict(family.samples), []
        parents = {name for person in people.values() for name in (person.father, person.mother)}
        for name, sample in family.samples.items():
            stated, (sex, words) = people[name].sex, self._sex(sample)
            if not sex or sex == stated:
                continue
            if name in parents:
                del samples[name]
            else:
                people[name] = replace(people[name], sex=sex)
            if stated:
                outcome = "Those genotypes were not used" if name in parents else f"Took {sex}"
                notes.append(
                    f"The genotypes contradict the stated sex: {sample} is given as {stated}, but "
                    f"looks {sex}, with {words}. {outcome}. Check for a sample swap."
                )
        patient = people[family.proband]
        core = (family.proband, patient.father, patient.mother)
        for child in family.members:
            for role in ("father", "mother"):
                parent = getattr(child, role)
                if parent in family.samples and (doubt := self._doubt(family, child.name, parent)):
                    stranger = parent if child.name in core else child.name
                    samples.pop(stranger, None)
                    notes.append(
                        f"The genotypes contradict the stated parentage: {parent} does not look "
                        f"like the {role} of {child.name}, since {doubt}. Those of {stranger} were "
                        "not used. Check for a sample swap."
                    )
        first = {name: family.samples[name] for name in list(family.samples)[:1]}
        return replace(family, people=people, samples=first | samples), notes

    def _sex(self, sample: str) -> tuple[str | None, str]:
        one, two = self._on_x[:, self._column[sample]]
        male, female = (one * np.log(p) + two * np.log(1 - p) for p in HETEROZYGOUS.values())
        # Some panels give a male many false calls, and a female may have long homozygous runs.
        clear = abs(male - female) > SURE and not 0.25 < one / (one + two) < 0.45
        sex = (MALE if male > female else FEMALE) if clear else None
        return sex, f"{one:,} of {one + two:,} variants on X heterozygous"

    def _doubt(self, family: Family, child: str, parent: str) -> str | None:
        columns = {name: self._column[sample] for name, sample in family.samples.items()}
        counts = self._pairs[self._link[columns[child], columns[parent]]]
        carried, shared = counts[1:].sum(), counts[1:, 1:].sum()
        homozygous, opposite = counts[2].sum() + counts[:, 2].sum(), counts[2, 0] + counts[0, 2]
        if homozygous >= 2 * FEWEST and opposite > OPPOSITE * homozygous:
            return f"they are opposite homozygotes at {opposite:,} of {homozygous:,} sites"
        # A file of nothing but de novo variants says nothing of the parents.
        links = (k for (own, _), k in self._link.items() if own == columns[child])
        theirs = sum(self._pairs[k, :, 1:].sum() for k in links)
        if carried >= FEWEST and theirs >= FEWEST / 2 and shared < SHARED * carried:
            return f"they share only {shared:,} of the child's {carried:,} variants"
        if carried >= FEWEST and counts.trace() - counts[0, 0] > 0.95 * (
            counts.sum() - counts[0, 0]
        ):
            return "they have the same genotypes"
        return None
