"""Who is whose child, and who is affected: a PED file, or a family's Phenopacket."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from genehunch.errors import InputError
from genehunch.formats.cells import read_cells
from genehunch.formats.kinds import check_field
from genehunch.formats.phenopacket import is_packet, parsed, unwrapped
from genehunch.formats.source import LIST_LIMIT, Pasted, Source, is_workbook, name_of, read_text

MALE, FEMALE = "male", "female"
_NONE = ("", "0", "-9", "-1", ".", "-", "na", "n/a", "none", "unknown", "missing", "u", "?")
_SEXES = {
    **dict.fromkeys(("1", "m", MALE), MALE),
    **dict.fromkeys(("2", "f", FEMALE), FEMALE),
    **dict.fromkeys((*_NONE, "3", "other", "unknown_sex", "other_sex")),
}
_STATUSES = {
    **dict.fromkeys(("2", "affected", "case", "yes", "true"), True),
    **dict.fromkeys(("1", "unaffected", "control", "no", "false"), False),
    **dict.fromkeys(_NONE),
}
_COLUMNS = {
    "family": r"f(amily|am)?(id)?|kindred(id)?|ped(igree)?",
    "name": r"(individual|sample|person|subject|i)(id)?|id|name",
    "father": r"(paternal|father|dad|pat)(id)?",
    "mother": r"(maternal|mother|mom|mat)(id)?",
    "sex": r"sex|gender",
    "affected": r"pheno(type)?\d?|affect(ed|ion)(status)?|status",
}


@dataclass(frozen=True)
class Person:
    """One row of a pedigree. What is not known is None."""

    family: str
    name: str
    father: str | None = None
    mother: str | None = None
    sex: str | None = None
    affected: bool | None = None


@dataclass(frozen=True)
class Pedigree:
    """People of any number of families. A Phenopacket also names its `proband`."""

    people: list[Person]
    origin: str
    proband: str | None = None


def read_pedigree(given: Any) -> Pedigree:
    """Read a file, `Pasted` text, a data frame or a Phenopacket's mapping."""
    given = _as_source(given)
    check_field(given, "pedigree")
    if (packet := family_packet(given)) is not None:
        return _from_packet(packet, name_of(given) if isinstance(given, Source) else "the packet")
    origin = name_of(given) if isinstance(given, Source) else "the data frame"
    rows = _rows(given)
    places = list(range(len(_COLUMNS)))
    titles = [re.sub(r"[\W_]", "", cell.lower()) for cell in rows[0][1]] if rows else []
    named = [
        next((k for k, title in enumerate(titles) if re.fullmatch(words, title)), -1)
        for words in _COLUMNS.values()
    ]
    if min(named[2:4]) >= 0 and named[4] >= 0:
        rows, places = rows[1:], named if min(named) >= 0 else places
    people = []
    for line, cells in rows:
        if cells[0].startswith("#"):
            continue
        if len(cells) <= max(places) or not cells[places[1]]:
            raise InputError(
                f"Line {line:,} of {origin} is not a pedigree's row. Each has a family, a person, "
                "the father, the mother, the sex and whether affected."
            )
        people.append(_person([cells[k] for k in places], f"Line {line:,} of {origin}"))
    if not people:
        raise InputError(f"There is no one in {origin}: it is empty.")
    return Pedigree(people, origin)


def family_packet(given: Any) -> Any:
    """What a Phenopacket holds, or None for anything else."""
    if isinstance(given, Mapping):
        return given
    given = _as_source(given)
    if isinstance(given, Source) and not is_workbook(given):
        text = read_text(given, LIST_LIMIT)
        if is_packet(text) or re.search(r"(?m)^pedigree:", text):
            return parsed(text, name_of(given))
    return None


def features_in(given: Any) -> Any:
    """A family's Phenopacket, if its proband has features; otherwise None."""
    packet = family_packet(given)
    own = unwrapped(packet) if isinstance(packet, Mapping) else {}
    return packet if own.get("phenotypicFeatures") or own.get("phenotypic_features") else None


def _rows(given: Any) -> list[tuple[int, list[str]]]:
    """Each filled line's number and cells."""
    if isinstance(given, Source) and not is_workbook(given):
        lines = enumerate(read_text(given, LIST_LIMIT).replace('"', "").split("\n"), 1)
        rows = [(k, re.split(r" *[\t,;] *", text.strip(" "))) for k, text in lines]
        rows = [(k, cells) for k, cells in rows if any(cells)]
        # A spreadsheet keeps its empty cells, where PLINK takes any run of white space as one.
        widths = {len(cells) for _, cells in rows if not cells[0].startswith("#")}
        is_grid = len(widths) == 1 and max(widths) >= len(_COLUMNS)
        return rows if is_grid else [(k, " ".join(cells).split()) for k, cells in rows]
    table = read_cells(given)
    rows = [(1, table.frame.columns)] * table.headed
    cells = table.frame.fill_null("").rows()
    return rows + [(k, list(row)) for k, row in zip(table.lines, cells, strict=True)]


def _as_source(given: Any) -> Any:
    return Pasted(given) if isinstance(given, str) and "\n" in given else given


def _person(cells: list[str], place: str) -> Person:
    family, name, father, mother, sex, status = cells
    sex, status = (re.sub(r"\.0+$", "", word.lower()) for word in (sex, status))
    for word, words, what in (
        (sex, _SEXES, "a sex. Write 1 for male, 2 for female or 0"),
        (status, _STATUSES, "a status. Write 1 for unaffected, 2 for affected or 0"),
    ):
        if word not in words:
            raise InputError(f"{place} has {word!r}, which is not {what} for unknown.")
    parents = [None if parent.lower() in _NONE else parent for parent in (father, mother)]
    return Person(family, name, parents[0], parents[1], _SEXES[sex], _STATUSES[status])


def _from_packet(packet: Any, origin: str) -> Pedigree:
    keys = ("familyid", "individualid", "paternalid", "maternalid", "sex", "affectedstatus")
    try:
        family = packet.get("family", packet)
        rows = [
            {key.replace("_", "").lower(): str(value) for key, value in person.items()}
            for person in family["pedigree"]["persons"]
        ]
        proband = unwrapped(packet).get("subject", {}).get("id")
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{origin} has no pedigree with persons. Give a family's Phenopacket or a PED file as "
            "`pedigree=`, and one patient's Phenopacket as `phenotypes=`."
        ) from error
    people = [_person([row.get(key, "") for key in keys], f"A person of {origin}") for row in rows]
    return Pedigree(people, origin, None if proband is None else str(proband))
