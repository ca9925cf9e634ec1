"""STRING's links files, plain, detailed or full, and the files that name their proteins."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.batches import read_batches, texts
from genehunch.formats.source import Pasted, Source, name_of, read_head
from genehunch.formats.table import Known
from genehunch.progress import track

PRIOR = 0.041
"""The chance that two random proteins are linked, which every channel's score includes."""
_ENDS = ("gene1", "gene2")
_SPELLINGS = {"experimental": "experiments", "cooccurence": "cooccurrence", "databases": "database"}
_ALIAS_SOURCES = (
    r"HGNC_entrez_id$",
    r"HGNC_symbol$|^Ensembl_HGNC$|^BioMart_HUGO$",
    r"^Ensembl_gene$",
    r"GN_Name$",
    r"^UniProt_AC$",
)
"""The kinds of alias that name one gene, best first."""


def is_string(head: str) -> bool:
    """Whether a file starts as STRING's links do."""
    return bool(
        re.match(r"protein1[ \t]protein2[ \t](.*[ \t])?combined_score\s*\n\d+\.\S+\s\d+\.", head)
    )


def is_string_names(source: Source) -> bool:
    """Whether this is STRING's info or aliases file."""
    return bool(re.match(r"#+ ?string_protein_id|protein_external_id", read_head(source)))


def read_string(
    source: Source,
    *,
    channels: Sequence[str] = (),
    names: Sequence[Source] | Source | None = None,
    min_score: float = 0,
    taxon: int | None = None,
    known: Known | None = None,
) -> tuple[pl.DataFrame, list[str]]:
    """Read links as `read_edges` does, with weights up to 1000.

    Parameters
    ----------
    channels
        The kinds of evidence to keep, each with its transferred part. Their scores `s` give
        `1 - (1 - PRIOR) * prod(1 - max(s - PRIOR, 0) / (1 - PRIOR))`. By default, the file's own
        combined score.
    names
        Info or aliases files. By default, one that lies beside `source`.
    min_score
        The lowest weight to keep.
    """
    origin, header, species = (
        name_of(source),
        read_head(source).partition("\n")[0],
        _species(source),
    )
    if taxon is not None and species != str(taxon):
        raise InputError(
            f"{origin} is STRING's network of taxon {species}, but the genes are of taxon {taxon}. "
            "For another species, make a knowledge base with `genehunch data build`."
        )
    columns = header.split()
    scores = _chosen(columns, channels, origin) if channels else ["combined_score"]
    protein = pl.Categorical(pl.Categories.random())
    wanted = texts(gene1=0, gene2=1) | {columns.index(name): (name, pl.Float32) for name in scores}
    weight = _combined(scores) if channels else pl.col("combined_score")
    parts = []
    batches = read_batches(source, wanted, separator=header[8], skip=1)
    for batch in track(batches, f"Reading {origin}"):
        if any(column.has_nulls() for column in batch):
            batch = batch.drop_nulls("gene1")
            if line := batch.filter(pl.any_horizontal(pl.all().is_null()))["line"].min():
                raise InputError(f"Line {line!s} of {origin} is cut short. Download it again.")
        edges = batch.select(*_ENDS, weight=weight)
        edges = edges.filter(pl.col("weight") > 0, pl.col("weight") >= min_score)
        parts.append(edges.cast(dict.fromkeys(_ENDS, protein)))

    files = [names] if isinstance(names, Source) else list(names or names_beside(source))
    genes = _gene_names(protein.categories.to_series(), files, known)
    genes = genes.cast(pl.Categorical(pl.Categories.random()))
    edges = pl.concat(
        part.with_columns(genes.gather(part[end].to_physical()).alias(end) for end in _ENDS)
        for part in parts
    )
    notes = [f"Scores of {origin} were recombined from {listing(scores, 20)}."] if channels else []
    if files:
        notes.append(f"Proteins of {origin} were named by {listing(map(name_of, files))}.")
    elif known is not None and not known(genes).any():
        raise InputError(
            f"{origin} names proteins by STRING's own ids. Download {species}.protein.info or "
            f"{species}.protein.aliases, and put it in the same folder or give it as a network too."
        )
    return edges, notes


def _species(source: Source) -> str:
    """The taxon that starts the first protein's id."""
    return read_head(source).partition("\n")[2].lstrip().partition(".")[0]


def _chosen(columns: list[str], channels: Sequence[str], origin: str) -> list[str]:
    def channel(name: str) -> str:
        name = name.strip().lower().removesuffix("_transferred")
        return _SPELLINGS.get(name, name)

    offered = {name: channel(name) for name in columns[2:-1] if name != "homology"}
    if not offered:
        raise InputError(f"{origin} has no channels. Use STRING's detailed or full links file.")
    if unknown := [name for name in channels if channel(name) not in offered.values()]:
        choices = listing(dict.fromkeys(offered.values()))
        raise InputError(f"{origin} has no channel {listing(unknown)}. Choose from {choices}.")
    return [name for name, kind in offered.items() if kind in map(channel, channels)]


def _combined(scores: list[str]) -> pl.Expr:
    absent = pl.lit(1.0)
    for name in scores:
        absent *= ((1000 - pl.col(name)) / (1000 * (1 - PRIOR))).clip(upper_bound=1)
    supported = pl.max_horizontal(scores) > 1000 * PRIOR
    return pl.when(supported).then(1000 - 1000 * (1 - PRIOR) * absent).otherwise(0)


def names_beside(source: Source) -> list[Path]:
    """The info file, or else the much larger aliases file; of the same release if there is one."""
    if isinstance(source, Pasted):
        return []
    path, species = Path(source).expanduser(), _species(source)
    release = "".join(re.findall(r"\.v\d+\.\d+", path.name)[:1])
    for pattern in (f"info{release}*", f"aliases{release}*", "info*", "aliases*"):
        if found := sorted(path.parent.glob(f"{species}.protein.{pattern}")):
            return found[-1:]
    return []


def _gene_names(proteins: pl.Series, files: list[Source], known: Known | None) -> pl.Series:
    """Each protein's best name. Its own id, without the taxon, comes last."""
    ids = proteins.to_frame("id")
    own = pl.col("id").str.replace(r"^\d+\.", "")
    choices = [ids.select("id", name=own, rank=len(_ALIAS_SOURCES))]
    for file in files:
        is_info = "preferred_name" in read_head(file).partition("\n")[0]
        kinds = (
            pl.when(pl.col("source").str.contains(kind)).then(number)
            for number, kind in enumerate(_ALIAS_SOURCES)
        )
        rank = pl.lit(1) if is_info else pl.coalesce(kinds)
        columns = texts(id=0, name=1, source=2)
        for batch in read_batches(file, columns, skip=1):
            choices.append(batch.select("id", "name", rank=rank).drop_nulls())
    names = pl.concat(choices).join(ids, "id", "semi")
    unknown = pl.lit(False) if known is None else ~known(names["name"])
    best = names.with_columns(unknown=unknown).sort("unknown", "rank", "name")
    best = best.unique("id", keep="first")
    return ids.join(best, "id", "left", maintain_order="left")["name"]
