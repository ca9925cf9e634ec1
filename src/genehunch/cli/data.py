"""`data info`, `data build` and `data update`."""

from pathlib import Path

from cyclopts import App

import genehunch
from genehunch.cli import console
from genehunch.errors import InputError

app = App(name="data", help="Show, build or update the knowledge base.")


@app.command(sort_key=0)
def info(*, data: Path | None = None) -> None:
    """Show a knowledge base's layers, and its sources' credits, releases and licences.

    Parameters
    ----------
    data
        The folder of another knowledge base.
    """
    import polars as pl

    knowledge = genehunch.load(data)
    _summarise(knowledge.folder)
    rows = [
        {
            "layer": layer.name,
            "kind": layer.kind,
            "topic": layer.topic,
            "genes": int(layer.covered.sum()),
            "size": f"{layer.matrix.size // 2:,} edges"
            if layer.kind == "network"
            else f"{layer.matrix.shape[1]:,} {'samples' if layer.kind == 'profile' else 'terms'}",
            "description": layer.description,
        }
        for layer in knowledge.evidence.layers
    ]
    console.say(f"Traits: {', '.join(knowledge.evidence.traits) or 'none'}\n")
    console.show(pl.DataFrame(rows))
    for source in knowledge.sources:
        console.say(f"\n{source.name}" + (f": {source.credit}" if source.credit else ""))
        facts = {"Release": source.release, "Licence": source.licence, "SHA-256": source.sha256}
        for label, fact in facts.items():
            console.say(f"  {label}: {fact or 'not stated'}")


@app.command(sort_key=1)
def build(
    manifest: Path | None = None,
    /,
    *,
    out: Path,
    root: Path | None = None,
    network: tuple[Path, ...] = (),
    annotations: tuple[Path, ...] = (),
    profile: tuple[Path, ...] = (),
    genes: Path | None = None,
    ontology: Path | None = None,
    sets: Path | None = None,
) -> None:
    """Build a knowledge base from a manifest, or from your own files on any organism.

    Parameters
    ----------
    manifest
        A TOML file that lists the sources. Leave it out to name the files below.
    out
        The folder to write. Give it to other commands as --data.
    root
        Where the manifest's relative paths start; by default its own folder.
    network
        An edge list, or a STRING, BioGRID, MITAB, SIF or CX2 file. Repeatable.
    annotations
        A GAF or GMT file, or a table of genes and terms. Repeatable.
    profile
        A matrix of genes and samples. Repeatable.
    genes
        A table of genes, NCBI's gene_info or STRING's protein.info. By default, the genes are the
        names in the other files.
    ontology
        An OBO file for the terms of the annotations.
    sets
        A GMT file of known gene sets, for --disease and for methods that learn.
    """
    from genehunch.sources import builder
    from genehunch.sources.own import own_manifest

    out = out.expanduser()
    if manifest is None:
        plan = own_manifest(
            out.resolve().name,
            networks=network,
            annotations=annotations,
            profiles=profile,
            genes=genes,
            ontology=ontology,
            sets=sets,
        )
        notes = builder.build(plan, Path(), out)
    elif any((network, annotations, profile, genes, ontology, sets)):
        raise InputError("Give a manifest or files, not both. List the files in the manifest.")
    else:
        notes = builder.build(manifest, root or manifest.parent, out)
    _summarise(out, *notes)


@app.command(sort_key=2)
def update(*, mirror: str | None = None, manifest: Path | None = None) -> None:
    """Download current releases, about 1 GB, and build a knowledge base that later commands use.

    Parameters
    ----------
    mirror
        An address that holds every download under its name in the manifest.
    manifest
        Another list of sources and addresses.
    """
    from genehunch.sources import update as updating

    notes = updating.update(manifest or updating.UPSTREAM, mirror)
    _summarise(None, *notes, "Later commands use this knowledge base.")


def _summarise(folder: Path | None, *notes: str) -> None:
    for note in notes:
        console.note(note)
    knowledge = genehunch.load(folder)
    console.say(
        f"Knowledge base: {knowledge.name}\n"
        f"Folder: {knowledge.folder}\n"
        f"Checksum: {knowledge.checksum}\n"
        f"Genes: {knowledge.genes.size:,} ranked, of {knowledge.genes.table.height:,} named\n"
        f"Disease gene sets: {len(knowledge.associations):,}"
    )
