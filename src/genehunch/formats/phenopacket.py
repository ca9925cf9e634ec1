"""The features of a GA4GH Phenopacket, version 1 or 2, or of LIRICAL's or Exomiser's input."""

import json
import re
from collections.abc import Mapping
from typing import Any

from genehunch.errors import InputError

_WRAPPERS = ("analysis", "phenopacket", "family", "sample", "proband")


def is_packet(text: str) -> bool:
    """Whether text is meant as JSON or YAML, and not as a list."""
    keys = r"(?m)^\s*(phenotypic_?[Ff]eatures|hpoIds|negatedHpoIds|proband):"
    return bool(re.match(r"\s*(\[\s*)?\{", text) or re.search(keys, text))


def read_phenopacket(given: str | Any, origin: str) -> tuple[list[str], list[str]]:
    """The ids of the observed and of the excluded features, from text or its mapping.

    Of a family, the proband's are read.
    """
    packet = parsed(given, origin) if isinstance(given, str) else given
    try:
        if isinstance(packet, list) or "members" in packet:
            raise InputError(
                f"{origin} is a cohort. Give one patient's Phenopacket, or a folder of them."
            )
        packet = unwrapped(packet)
        observed, excluded = (list(packet.get(key) or ()) for key in ("hpoIds", "negatedHpoIds"))
        for feature in packet.get("phenotypicFeatures") or packet.get("phenotypic_features") or ():
            absent = feature.get("excluded", feature.get("negated", False))
            {False: observed, None: observed, True: excluded}[absent].append(feature["type"]["id"])
        if not all(isinstance(term, str) for term in observed + excluded):
            raise TypeError
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{origin} is not a Phenopacket: each phenotypic feature needs a type with an id, and "
            "`excluded` is true or false."
        ) from error
    if not observed and not excluded:
        raise InputError(f"{origin} has no phenotypicFeatures. Give a Phenopacket, or HPO ids.")
    return observed, excluded


def unwrapped(packet: Any) -> Any:
    """The patient's own packet, out of a family's or an analysis."""
    for key in _WRAPPERS:
        packet = inner if isinstance(inner := packet.get(key), Mapping) else packet
    return packet


def parsed(text: str, origin: str) -> Any:
    """What a text in JSON or YAML holds."""
    import yaml

    is_json = text.lstrip().startswith(("{", "["))
    try:
        return json.loads(text) if is_json else yaml.safe_load(text)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"{origin} is not valid {'JSON' if is_json else 'YAML'}: {cause}."
        ) from error
