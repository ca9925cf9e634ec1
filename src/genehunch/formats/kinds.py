"""Tells a file that was given in the wrong field, and names the right one."""

from __future__ import annotations

import re
from typing import Any

from genehunch.errors import InputError
from genehunch.formats.interactions import is_mitab
from genehunch.formats.source import Source, name_of, read_head
from genehunch.formats.string_db import is_string
from genehunch.formats.vcf.header import is_vcf

_KINDS = (
    (
        "a Phenopacket",
        r"(?s)\s*(\{|---|\w+:\s).*?\b(phenotypic_?[Ff]eatures|hpoIds)\W?\s*:",
        ("phenotypes", "pedigree"),
    ),
    ("a list of phenotypes", r"(.*\n)?\W*HP:\d{7}[^\t\n,]*(\n|,\W*HP:|$)", ("phenotypes",)),
    ("an ontology", r"format-version: ?1\.", ("ontology",)),
    ("a GAF file", r"!gaf-version", ("annotations", "sets")),
    ("a GCT matrix", r"#1\.[23]\s*\n\d", ("profile",)),
    ("a network", r'#BioGRID Interaction ID|\[\s*\{\s*"CXVersion', ("network",)),
)
"""What each is called, how it starts, and the fields that take it."""
_BY_NAME = {
    "gmt": ("a file of gene sets", ("sets", "annotations")),
    "ped": ("a pedigree", ("pedigree",)),
    "fam": ("a pedigree", ("pedigree",)),
    "sif": ("a network", ("network",)),
    "bed": ("a file of regions", ("candidates", "seeds", "loci")),
}


def check_field(given: Any, field: str) -> None:
    """Refuse a file or text whose format belongs in another field."""
    if isinstance(given, Source) and (found := _kind(given)) and field not in found[1]:
        raise InputError(
            f"{name_of(given)} is {found[0]}. Give it as `{found[1][0]}=`, not as `{field}=`."
        )


def _kind(source: Source) -> tuple[str, tuple[str, ...]] | None:
    if is_vcf(source):
        return "a VCF", ("candidates", "seeds")
    head = read_head(source)
    if is_string(head) or is_mitab(head):
        return "a network", ("network",)
    for kind, start, fields in _KINDS:
        if re.match(start, head):
            return kind, fields
    suffix = re.search(r"\.(gmt|sif|bed|ped|fam)(\.b?gz|\.zip)?$", name_of(source).lower())
    return _BY_NAME[suffix[1]] if suffix else None
