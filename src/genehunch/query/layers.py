"""The user's own networks, annotations and profiles, as layers for one run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, about, listing
from genehunch.formats.edges import read_edges
from genehunch.formats.kinds import check_field
from genehunch.formats.matrix import read_matrix
from genehunch.formats.members import read_members
from genehunch.formats.obo import read_obo
from genehunch.formats.source import Pasted, Source, read_head, stem_of
from genehunch.formats.string_db import is_string, is_string_names
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import Genes, coded
from genehunch.knowledge.layers import GO_ASPECTS, Layer
from genehunch.knowledge.ontology import Ontology
from genehunch.options import words
from genehunch.query.names import as_lines, changed_names
from genehunch.sources import layers as construct

Made = tuple[list[Layer], list[str]]


def own_layers(
    knowledge: Knowledge,
    *,
    networks: Any = (),
    annotations: Any = (),
    profiles: Any = (),
    channels: Sequence[str] | str = (),
    ontology: Source | None = None,
) -> Made:
    """Read layers, each named after its file, and notes on what was left out.

    Parameters
    ----------
    networks, annotations, profiles
        One source or a list of them: paths, `Pasted` text or data frames. A network may be a
        NetworkX graph or a list of tuples, and annotations a mapping from each term to its genes.
        STRING's info or aliases file may be among the networks. A GAF gives a layer per aspect.
    channels
        The STRING channels to keep.
    ontology
        An OBO file for the annotations' terms.
    """
    genes = knowledge.genes
    channels = " ".join(words(channels)).split()
    networks, annotations = _sources(networks, "network"), _sources(annotations, "annotations")
    check_field(ontology, "ontology")
    files = [given for given in networks if isinstance(given, Source)]
    names = [file for file in files if is_string_names(file)]
    if (names or channels) and not any(is_string(read_head(file)) for file in files):
        raise InputError(
            "Channels, and STRING's info and aliases files, go with a STRING links file. Add one "
            "as a network."
        )
    if ontology is not None and not annotations:
        raise InputError("An ontology describes the terms of annotations. Add some, or drop it.")
    terms = None if ontology is None else Ontology.from_terms(read_obo(ontology).terms)

    made = [
        _network(genes, given, channels=channels, names=names)
        for given in networks
        if not any(given is file for file in names)
    ]
    made += [_annotations(genes, given, terms) for given in annotations]
    made += [_profile(genes, given) for given in _sources(profiles, "profile")]
    return [layer for part, _ in made for layer in part], [n for _, notes in made for n in notes]


def _sources(given: Any, field: str) -> list[Any]:
    is_several = isinstance(given, list | tuple) and not _is_rows(given)
    several = given if is_several else [] if given is None else [given]
    sources = [
        as_lines(one) if _is_rows(one) else Pasted(one) if _is_text(one) else one for one in several
    ]
    for source in sources:
        with about(field):
            check_field(source, field)
    return sources


def _is_rows(given: Any) -> bool:
    return isinstance(given, list) and bool(given) and isinstance(given[0], tuple)


def _is_text(given: Any) -> bool:
    return isinstance(given, str) and "\n" in given


def _name(given: Any, kind: str) -> str:
    is_file = isinstance(given, str | Path) and not isinstance(given, Pasted)
    return stem_of(given) if is_file else f"own-{kind}"


@about("network")
def _network(genes: Genes, given: Any, **string: Any) -> Made:
    name = _name(given, "network")
    edges, notes = read_edges(given, taxon=genes.taxon, known=genes.knows, **string)
    if edges["gene1"].dtype == pl.String:
        # Hashing the names once serves every later look-up.
        edges = edges.with_columns(
            pl.col("gene1", "gene2").cast(pl.Categorical(pl.Categories.random()))
        )
    notes += _check_names(genes, name, pl.concat([edges["gene1"], edges["gene2"]]))
    layer, more = construct.network(name, genes, edges, topic="interaction", own=True)
    return [layer], notes + more


@about("annotations")
def _annotations(genes: Genes, given: Any, ontology: Ontology | None) -> Made:
    name = _name(given, "annotations")
    members, notes = read_members(given, genes.knows, genes.taxon)
    notes += _check_names(genes, name, members["gene"])
    parts = {(name, ""): members}
    if "aspect" in members:
        ranked = members.filter(genes.indices(members["gene"]).is_not_null())
        parts = {
            (f"{name}-{topic.removeprefix('go-')}", topic): members.filter(aspect=aspect)
            for aspect, topic in GO_ASPECTS.items()
            if aspect in ranked["aspect"]
        }
    if ontology is None and members["term"].str.starts_with("GO:").any():
        notes.append(f"{name}: no ontology was given, so terms do not imply their ancestors.")
    layers: list[Layer] = []
    for (label, topic), rows in parts.items():
        layer, more = construct.annotation(
            label, genes, rows, ontology=ontology, topic=topic, own=True
        )
        layers.append(layer)
        notes += more
    return layers, notes


@about("profile")
def _profile(genes: Genes, given: Any) -> Made:
    table, notes = read_matrix(given)
    if table.width == 2:
        raise InputError(
            f"{_name(given, 'profile')} has one column of numbers, and a profile needs several "
            "samples. Give one number for each gene as `scores=`."
        )
    layer, more = construct.profile(
        _name(given, "profile"), genes, table, topic="expression", own=True
    )
    return [layer], notes + more


def _check_names(genes: Genes, name: str, names: pl.Series) -> list[str]:
    """Refuse a file of another species or of other ids, some of which always fit by chance."""
    distinct, codes = coded(names)
    if codes.is_empty():
        raise InputError(f"{name} is empty, or nothing in it passed the filters.")
    found = genes.match(distinct).with_columns(name=distinct)
    is_lost = found["options"].is_null()
    # Most small numbers are some gene's Entrez id, so a graph's node numbers need the harder test.
    few_lost = 2 * is_lost.sum() <= len(distinct) and not distinct.str.contains(r"^\d+$").all()
    if not few_lost and 5 * is_lost.gather(codes).sum() > len(codes):
        raise InputError(
            f"Only {(~is_lost).sum():,} of the {len(distinct):,} names in {name} are genes of this "
            f"knowledge base; {listing(distinct.filter(is_lost).sort(), 5)} are not. Is it of "
            "another species, or does it use other identifiers? To give it a knowledge base of "
            "its own, see `genehunch data build`."
        )
    return [f"{name}: {note}" for note in changed_names(genes, found, 5)]
