"""A gene's variants in words."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from genehunch.knowledge.traits import INTOLERANT
from genehunch.query.exome.model import CLASSES
from genehunch.study.variants.genes import GeneModel

SCORES = {
    "cadd": "CADD",
    "revel": "REVEL",
    "alphamissense": "AlphaMissense",
    "spliceai": "SpliceAI",
}
_MODES = ("", "dominant", "recessive", "dominant and recessive")
_NOUNS = {
    "stop_gained": "stop",
    "frameshift": "frameshift",
    "coding_sequence": "coding variant",
    "transcript_ablation": "deletion",
}
_ADJECTIVES = ("de novo", "homozygous", "heterozygous")
Variants = Sequence[Mapping[str, Any]]


def in_full(inheritance: str, variants: Variants, genes: GeneModel, gene: int) -> str:
    """With each variant's place, scores and quality."""
    return f"{inheritance}: {' and '.join(map(_sentence, variants))}; {_on_gene(genes, gene)}"


def in_brief(inheritance: str, variants: Variants, genes: GeneModel, gene: int) -> str:
    """Such as: a de novo stop in a gene that tolerates little loss."""
    before = f"{inheritance} " * (inheritance in _ADJECTIVES)
    nouns = [before + _noun(variant["consequence"]) for variant in variants]
    said = " and ".join(f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}" for noun in nouns)
    remarks = [inheritance] * (not before)
    remarks += sorted(
        {f"{CLASSES[v['clinvar']]} in ClinVar" for v in variants if v["clinvar"] in CLASSES}
    )
    said += f" ({', '.join(remarks)})" * bool(remarks)
    return said + " in a gene that tolerates little loss" * bool(genes.loeuf[gene] < INTOLERANT)


def _noun(consequence: str | None) -> str:
    term = re.split("[&,;]", consequence or "")[0].removesuffix("_variant")
    return _NOUNS.get(term) or f"{term.replace('_', ' ')} variant".strip()


def _sentence(variant: Mapping[str, Any]) -> str:
    remarks = [
        f"{name} {variant[key]:.3g}" for key, name in SCORES.items() if variant[key] is not None
    ]
    if variant["surveyed"] and not variant["frequency"]:
        remarks.insert(0, "absent from the population data")
    if variant["error"] > 0.02:
        remarks.append("a doubtful call")
    return f"{variant['text']}" + f" ({', '.join(remarks)})" * bool(remarks)


def _on_gene(genes: GeneModel, gene: int) -> str:
    loeuf, known = genes.loeuf[gene], _MODES[genes.modes[gene]]
    tolerance = (
        "tolerates little loss"
        if loeuf < INTOLERANT
        else "tolerates some loss"
        if loeuf < 1
        else ""
    )
    parts = [
        f"{tolerance} (LOEUF {loeuf:.2g})" * bool(tolerance),
        f"has {known} diseases" * bool(known),
    ]
    return f"the gene {' and '.join(filter(None, parts)) or 'is not known to be constrained'}"
