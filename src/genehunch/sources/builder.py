"""The one builder: a manifest in, a stored knowledge base out."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from genehunch.errors import InputError, listing
from genehunch.knowledge import store
from genehunch.knowledge.associations import Associations
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.layers import Floats, Layer
from genehunch.knowledge.ontology import Ontology, synonyms
from genehunch.progress import track
from genehunch.sources import cleaning, derived, diseases, layers
from genehunch.sources.exons import exon_tables, on_both_builds
from genehunch.sources.features import Shown
from genehunch.sources.forecast import forecast
from genehunch.sources.genes import (
    check_build,
    located,
    naming,
    other_names,
    ranking,
    with_lifted,
    with_positions,
)
from genehunch.sources.manifest import LayerStep, Manifest
from genehunch.sources.phenotypes import phenotype_tables
from genehunch.sources.reading import Reader

T = TypeVar("T")


def build(manifest: Manifest | Path, root: Path, out: Path) -> list[str]:
    """Build a knowledge base in the folder `out`, and return notes on what was left out.

    The same files give the same bytes. Whatever goes wrong, `out` stays as it was.

    Parameters
    ----------
    root
        Where the manifest's relative paths start.
    """
    manifest = manifest if isinstance(manifest, Manifest) else Manifest.read(manifest)
    store.check_destination(out)
    reader = Reader(manifest, root)
    terms = {step.name: reader.read("ontologies", step) for step in manifest.ontologies}
    claims, hits = _claims(manifest, reader)
    genes = _genes(manifest, reader, claims)
    evidence = Evidence(
        genes.size, _layers(manifest, reader, genes, terms, hits), _traits(manifest, reader, genes)
    )
    tables: dict[str, pl.DataFrame] = {}
    if manifest.names:
        tables["names"] = other_names(genes, [reader.read("names", s) for s in manifest.names])
    if manifest.cytobands:
        tables["cytobands"] = _cytobands(manifest, reader)
    for step in manifest.exons:
        check_build(step.name)
    tables |= exon_tables(genes, {step.name: reader.read("exons", step) for step in manifest.exons})
    labels = Associations.from_sets({}, genes.size)
    if len(claims) or hits:
        found, labels = _diseases(manifest, reader, genes, terms, claims, hits)
        tables |= found
    knowledge = Knowledge(
        genes,
        evidence,
        name=manifest.name,
        labels=lambda: labels,
        tables={name: table.clone for name, table in tables.items()},
        sources=reader.sources,
    )
    foretold = replace(labels, source=forecast(knowledge))
    store.save(replace(knowledge, labels=lambda: foretold), out)
    return reader.notes


def _claims(manifest: Manifest, reader: Reader) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    """Every database's claims, and apart from them the tables of GWAS hits."""
    columns = ["disease", "name", "gene", "claim", "source"]
    claims, hits = [pl.DataFrame(schema=dict.fromkeys(columns, pl.String))], []
    for step in track(manifest.associations, "Reading diseases"):
        table = reader.read("associations", step)
        database = step.name or Path(step.source).name
        if "claim" in table:
            source = pl.col("disease") + f" in {database}"
            claims.append(table.with_columns(source=source))
        else:
            hits.append(table.with_columns(source=pl.lit(database)))
    return pl.concat(claims, how="diagonal").select(columns).unique(), hits


def _diseases(
    manifest: Manifest,
    reader: Reader,
    genes: Genes,
    terms: Mapping[str, pl.DataFrame],
    claims: pl.DataFrame,
    hits: list[pl.DataFrame],
) -> tuple[dict[str, pl.DataFrame], Associations]:
    """The tables on diseases, their variants and their phenotypes, and the training sets."""
    named = claims if "diseases" in terms else pl.concat([claims, *hits], how="diagonal")
    ontology, shown, variants = diseases.hierarchy(named, terms.get("diseases")), None, None
    if manifest.phenotypes:
        parts = (reader.read("phenotypes", step) for step in manifest.phenotypes)
        rows = pl.concat(parts, how="diagonal")
        phenotypes = Ontology.from_terms(_named(terms, "phenotypes", "ontology"))
        rows = rows.with_columns(
            term=ontology.numbers(rows["disease"]), feature=phenotypes.numbers(rows["term"])
        )
        stated = rows.drop_nulls(["term", "feature", "gene"]).select("term", "feature", "frequency")
        shown = Shown(ontology, phenotypes, stated.unique())
    if manifest.variants:
        variants = pl.concat(reader.read("variants", step) for step in manifest.variants)
    known, variants = diseases.gather(ontology, genes, claims, hits, variants, shown)
    table, labels = diseases.summarise(known, genes, merge="diseases" in terms)
    tables = {"diseases": table, "disease-genes": known.records}
    if variants is not None:
        tables["variants"] = on_both_builds(genes, variants)
    if shown:
        tables |= phenotype_tables(rows, shown, known, genes, variants)
    for name in sorted(tables.keys() & terms.keys() & {"diseases", "phenotypes"}):
        tables[f"{name}-synonyms"] = synonyms(terms[name])
    return tables, labels


def _genes(manifest: Manifest, reader: Reader, claims: pl.DataFrame) -> Genes:
    genes: Genes | None
    if manifest.genes:
        table = pl.concat(Genes.from_table(reader.read("genes", s)).table for s in manifest.genes)
        genes = Genes.from_table(table.unique("symbol", keep="first"))
    else:
        genes = None
        # Networks come first, so that their names show which column of a table holds genes.
        for layer in sorted(manifest.layers, key=lambda layer: layer.format == "annotations"):
            if not layer.derive:
                genes = naming(genes, reader.read("layers", layer, genes), layer.name)
        assert genes is not None
    supported = claims.filter(~pl.col("claim").is_in(["candidate", "disputed"]))["gene"].unique()
    found = located(genes, supported)
    if len(supported) and found.null_count() == len(found):
        raise InputError(
            f"The associations name none of the genes, only {listing(supported.sort(), 5)}. "
            "Use the same kind of identifier as the other files."
        )
    if lost := supported.filter(found.is_null()).sort().to_list():
        reader.notes.append(f"associations: left out names that fit no gene: {listing(lost)}.")
    genes = ranking(genes, found)
    for step in manifest.positions:
        genes = with_positions(genes, reader.read("positions", step), step.name or "GRCh38")
    return with_lifted(genes)


def _layers(
    manifest: Manifest,
    reader: Reader,
    genes: Genes,
    terms: Mapping[str, pl.DataFrame],
    hits: list[pl.DataFrame],
) -> tuple[Layer, ...]:
    """The layers in the manifest's order. Those read from files are made first."""
    ontologies = {
        name: Ontology.from_terms(_named(terms, name, "ontology"))
        for name in {step.ontology for step in manifest.layers} - {""}
    }
    made: dict[str, Layer] = {}
    for step in track(sorted(manifest.layers, key=lambda s: bool(s.derive)), "Building layers"):
        if step.derive:
            parents = [derived.sized(_named(made, name, "layer"), step.sizes) for name in step.of]
            layer: Layer = derived.derive(step.derive, step.name, parents)
        else:
            layer = _read_layer(step, reader, genes, ontologies.get(step.ontology), hits)
        layer = derived.halved(layer) if step.half else layer
        made[step.name] = replace(layer, topic=step.topic, description=step.description)
    return tuple(made[step.name] for step in manifest.layers if step.keep)


def _read_layer(
    step: LayerStep,
    reader: Reader,
    genes: Genes,
    ontology: Ontology | None,
    hits: list[pl.DataFrame],
) -> Layer:
    table = reader.read("layers", step, genes)
    layer: Layer
    if "gene1" in table:
        layer, notes = layers.network(step.name, genes, table)
    elif "term" in table:
        table = table if step.aliases else cleaning.without_aliases(table, genes)
        table = table if step.loci else cleaning.without_loci(table, genes, hits)
        layer, notes = layers.annotation(step.name, genes, table, ontology=ontology)
    else:
        layer, notes = layers.profile(step.name, genes, table)
    reader.notes += notes
    return derived.sized(layer, step.sizes)


def _traits(manifest: Manifest, reader: Reader, genes: Genes) -> dict[str, Floats]:
    """Gene-paper links give two traits, and any other table one for each column."""
    traits: dict[str, Floats] = {}
    for step in manifest.traits:
        table = reader.read("traits", step, genes)
        table = table.with_columns(genes.indices(table["gene"])).drop_nulls("index")
        if "term" in table:
            traits |= derived.paper_traits(table, genes.size)
            continue
        # Of several names for one gene, the approved one comes first.
        approved = table["gene"] == genes.table["symbol"].gather(table["index"])
        table = table.sort(~approved, "gene").unique("index", keep="first")
        for column in table.drop("gene", "index"):
            traits[column.name] = np.full(genes.size, np.nan, np.float32)
            traits[column.name][table["index"]] = column.cast(pl.Float32).to_numpy()
    return traits


def _cytobands(manifest: Manifest, reader: Reader) -> pl.DataFrame:
    tables = []
    for step in manifest.cytobands:
        check_build(step.name)
        tables.append(
            reader.read("cytobands", step).select(pl.lit(step.name).alias("build"), pl.all())
        )
    return pl.concat(tables)


def _named(items: Mapping[str, T], name: str, what: str) -> T:
    if name not in items:
        raise InputError(f"The manifest uses the {what} {name!r} before, or without, defining it.")
    return items[name]
