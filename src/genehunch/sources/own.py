"""A manifest for a user's own files, without writing one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mode

from genehunch.errors import InputError
from genehunch.formats.gaf import read_gaf
from genehunch.formats.source import read_head, stem_of
from genehunch.formats.string_db import is_string, is_string_names, names_beside
from genehunch.knowledge.layers import GO_ASPECTS
from genehunch.sources.manifest import LayerStep, Manifest, Step


def own_manifest(
    name: str,
    *,
    networks: Sequence[Path] = (),
    annotations: Sequence[Path] = (),
    profiles: Sequence[Path] = (),
    genes: Path | None = None,
    ontology: Path | None = None,
    sets: Path | None = None,
) -> Manifest:
    """A layer for each file, named after it, and for each aspect of a GAF.

    Without `genes`, the gene table is STRING's info file, if one is among the networks or lies
    beside one. Otherwise the genes are the names in the files.
    """
    names = [path for path in networks if is_string_names(path)]
    steps = []
    for path in (path for path in networks if path not in names):
        step = LayerStep(str(path), name=stem_of(path), topic="interaction")
        if is_string(read_head(path)):
            names += [file for file in names_beside(path) if file not in names]
            step = replace(step, files={"names": str(names[0])} if names else {})
        steps.append(step)
    for path in annotations:
        step = LayerStep(
            str(path), "annotations", name=stem_of(path), ontology="terms" * bool(ontology)
        )
        aspects = set(read_gaf(path)[0]["aspect"]) if read_head(path).startswith("!") else set()
        steps += [
            replace(step, name=topic, topic=topic, where={"aspect": aspect})
            for aspect, topic in GO_ASPECTS.items()
            if aspect in aspects
        ] or [step]
    steps += [LayerStep(str(p), "matrix", name=stem_of(p), topic="expression") for p in profiles]
    if not steps:
        raise InputError(
            "Give a manifest, or at least one `network=`, `annotations=` or `profile=`."
        )
    taken = [step.name for step in steps]
    steps = [
        replace(step, name=f"{step.name}-{k + 1}") if step.name in taken[:k] else step
        for k, step in enumerate(steps)
    ]
    tables = [genes] if genes else [path for path in names if "preferred_name" in read_head(path)]
    return Manifest(
        name,
        genes=[_gene_step(path) for path in tables],
        ontologies=[Step(str(ontology), name="terms")] if ontology else [],
        layers=steps,
        associations=[Step(str(sets))] if sets else [],
    )


def _gene_step(path: Path) -> Step:
    head = read_head(path)
    if head.startswith("#tax_id") and (taxa := re.findall(r"(?m)^(\d+)\t", head)):
        return Step(str(path), "ncbi", {"taxon": int(mode(taxa))})
    return Step(str(path), "table")
