"""The families of a VCF: who is the patient, and whose genotypes there are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from genehunch.errors import InputError, listing
from genehunch.formats.pedigree import FEMALE, MALE, Pedigree, Person

MOST_MEMBERS = 200
_ROLES = {"father": MALE, "mother": FEMALE}


@dataclass(frozen=True)
class Family:
    """A patient and their relatives.

    Attributes
    ----------
    people
        By name, parents before their children. Each has both parents or neither, and the patient
        has both, so some may be made up.
    samples
        The sample of each who has genotypes, the patient first. Empty for a VCF that has none.
    """

    name: str
    proband: str
    people: Mapping[str, Person]
    samples: Mapping[str, str]

    @property
    def members(self) -> list[Person]:
        """The patient, and then the relatives with genotypes."""
        return [self.people[name] for name in self.samples or [self.proband]]

    @property
    def parents(self) -> list[int]:
        """The places of those of the patient's parents who are among `members`."""
        return [place for role in _ROLES if (place := self.place(role))]

    def place(self, role: str) -> int | None:
        """Where the patient's `father` or `mother` is among `members`, if they are."""
        parent = getattr(self.people[self.proband], role)
        return list(self.samples).index(parent) if parent in self.samples else None


def families_of(
    pedigree: Pedigree | None, samples: Sequence[str], chosen: str | None, origin: str
) -> tuple[list[Family], list[str]]:
    """The `chosen` sample's family, or every one with a patient among `samples`; and notes."""
    if not samples and (chosen or pedigree):
        raise InputError(f"{origin} has no genotypes. Leave out `sample=` and `pedigree=`.")
    if pedigree is None:
        if (chosen and chosen not in samples) or (not chosen and len(samples) > 1):
            problem = f"no sample {chosen!r}" if chosen else f"{len(samples):,} samples"
            raise InputError(
                f"{origin} has {problem}. Choose with `sample=` from {listing(samples, 30)}, or "
                "say how they are related with `pedigree=`."
            )
        name = chosen or next(iter(samples), "the patient")
        people = {name: Person(name, name)}
        return [_family(people, name, {name: name} if samples else {})], []
    groups, present = _grouped(pedigree), set(samples)
    repeats = Counter(name for people in groups.values() for name in people)
    found = {
        # PLINK names a sample by both ids.
        (family, name): f"{family}_{name}" if repeats[name] > 1 or name not in present else name
        for family, people in groups.items()
        for name in people
    }
    found = {key: sample for key, sample in found.items() if sample in present}
    if not found:
        raise InputError(
            f"No one in {pedigree.origin} ({listing(repeats, 5)}) is a sample of {origin} "
            f"({listing(samples, 5)}). Give them the same names, each only once."
        )
    families, idle, absent = [], [], []
    chosen = chosen or pedigree.proband
    for family, people in groups.items():
        sampled = {name: found[family, name] for name in people if (family, name) in found}
        if proband := _proband(people, sampled, chosen):
            families.append(_family(people, proband, sampled))
            absent += [name for name in people if name not in sampled]
        elif not chosen:
            idle.append(family)
    if not families or (chosen and len(families) > 1):
        problem = f"{chosen!r} is not one person of" if chosen else "No one affected (2) in"
        raise InputError(
            f"{problem} {pedigree.origin} with genotypes in {origin}. Choose the patient with "
            f"`sample=` from {listing(found.values(), 30)}."
        )
    lists = {
        f"These families of {pedigree.origin} have no affected member in {origin}": idle,
        f"These relatives have no genotypes in {origin}": absent,
        f"These samples are not in {pedigree.origin}": sorted(present - set(found.values())),
    }
    return families, [f"{words}: {listing(names)}." for words, names in lists.items() if names]


def _grouped(pedigree: Pedigree) -> dict[str, dict[str, Person]]:
    """Each family's people, parents first, with those who are only named as parents."""
    groups: dict[str, dict[str, Person]] = {}
    for person in pedigree.people:
        if groups.setdefault(person.family, {}).setdefault(person.name, person) != person:
            raise InputError(f"{pedigree.origin} has two rows for {person.name} that differ.")
    for family, people in groups.items():
        for child in list(people.values()):
            for role, sex in _ROLES.items():
                if name := getattr(child, role):
                    parent = people.get(name, Person(family, name))
                    if parent.sex not in (None, sex):
                        raise InputError(
                            f"In {pedigree.origin}, {name} is {parent.sex} but the {role} of "
                            f"{child.name}. The father's column comes before the mother's."
                        )
                    people[name] = replace(parent, sex=sex)
        if len(people) > MOST_MEMBERS:
            raise InputError(
                f"Family {family} of {pedigree.origin} has {len(people):,} members, and the limit "
                f"is {MOST_MEMBERS}. Give each family a name of its own in the first column."
            )
        parents = {name: filter(None, (p.father, p.mother)) for name, p in people.items()}
        try:
            groups[family] = {k: people[k] for k in TopologicalSorter(parents).static_order()}
        except CycleError as error:
            name = error.args[1][0]
            raise InputError(f"In {pedigree.origin}, {name} is their own ancestor.") from error
    return groups


def _proband(
    people: Mapping[str, Person], sampled: Mapping[str, str], chosen: str | None
) -> str | None:
    """The chosen one, or else the affected one with most parents in the VCF, and no children."""
    if chosen:
        return next((name for name, sample in sampled.items() if chosen in (name, sample)), None)
    parents = {name for person in people.values() for name in (person.father, person.mother)}

    def merit(name: str) -> tuple[int, bool]:
        return len({people[name].father, people[name].mother} & sampled.keys()), name not in parents

    return max((name for name in sampled if people[name].affected), key=merit, default=None)


def _family(people: Mapping[str, Person], proband: str, sampled: Mapping[str, str]) -> Family:
    whole: dict[str, Person] = {}
    for name, person in people.items():
        for role, sex in _ROLES.items():
            if not getattr(person, role) and (name == proband or person.father or person.mother):
                # No sample's name has a tab. Children of one named parent are taken for full sibs.
                unknown = f"{role}\t{people[name].father or people[name].mother or name}"
                whole.setdefault(unknown, Person(person.family, unknown, sex=sex))
                person = replace(person, **{role: unknown})  # type: ignore[arg-type]
        whole[name] = replace(person, affected=True) if name == proband else person
    first = {proband: sampled[proband]} if sampled else {}
    return Family(people[proband].family, proband, whole, first | dict(sampled))
