"""Opening a knowledge base, with the user's own layers."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from genehunch.knowledge import store
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.evidence import DISEASES
from genehunch.knowledge.location import default_folder
from genehunch.options import filled, taking, words
from genehunch.query.request import Data


@taking(Data)
def load(data: str | Path | Knowledge | None = None, **options: Any) -> Knowledge:
    """Open a knowledge base. Pass the result as `data` to reuse it over many calls.

    Your own layers may also be data frames, and a network a NetworkX graph.
    """
    return opened(filled(Data, options | {"data": data}))


def opened(asked: Data) -> Knowledge:
    """The knowledge base with the layers that were asked for."""
    if isinstance(asked.data, Knowledge):
        knowledge = asked.data
    else:
        folder = default_folder() if asked.data is None else Path(asked.data).expanduser()
        index = folder / store.INDEX
        knowledge = _stored(folder.resolve(), index.is_file() and index.stat().st_mtime_ns)
        if asked.data is None and folder != store.EMBEDDED:
            note = f"Using the updated knowledge base in {folder}: {knowledge.name}."
            knowledge = replace(knowledge, notes=(note,))
    evidence, notes = knowledge.evidence, knowledge.notes
    own = (asked.network, asked.annotations, asked.profile, asked.ontology)
    if asked.channels or any(given is not None for given in own):
        from genehunch.query.layers import own_layers

        added, remarks = own_layers(
            knowledge,
            networks=asked.network,
            annotations=asked.annotations,
            profiles=asked.profile,
            channels=asked.channels,
            ontology=None if asked.ontology is None else Path(asked.ontology),
        )
        evidence, notes = evidence.adding(added), (*notes, *remarks)
    layers, without = words(asked.layers), words(asked.without)
    evidence, before = evidence.select(layers, without), knowledge.evidence
    lend = DISEASES not in without and (not layers or DISEASES in layers)
    if evidence is before and lend:
        return knowledge
    is_whole = set(before.layers) <= set(evidence.layers) and before.traits is evidence.traits
    if not is_whole or not lend:
        if lend and knowledge.associations.source:
            notes = (*notes, "Genes' expected phenotypes rest on every layer, and so are left out.")
        labels = replace(
            knowledge.associations, source=None, lend=lend and knowledge.associations.lend
        )
        knowledge = replace(knowledge, labels=lambda: labels)
    return replace(knowledge, evidence=evidence, altered=True, notes=notes)


@lru_cache(maxsize=2)
def _stored(folder: Path, _modified: int) -> Knowledge:
    return store.load(folder)
