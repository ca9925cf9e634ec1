"""Curated interactions: BioGRID TAB3, and PSI-MITAB 2.5 to 2.8 as IntAct writes it."""

from __future__ import annotations

import re

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.batches import read_batches, texts
from genehunch.formats.source import Source, name_of, read_head
from genehunch.formats.table import Known, first_known
from genehunch.progress import track

_BIOGRID = {
    "Entrez Gene Interactor {}": "id",
    "Systematic Name Interactor {}": "other",
    "Official Symbol Interactor {}": "symbol",
    "Organism (ID )?Interactor {}": "taxon",
}
_MITAB = {"ids": 0, "more": 2, "aliases": 4, "taxon": 9}
_GENETIC = (
    r"(?i)genetic|synthetic|suppressi|phenotypic|epista|MI:0208|MI:079[4-9]|MI:080[0-2]|MI:2402"
)


def is_mitab(head: str) -> bool:
    """Whether a file starts as PSI-MITAB does, with or without a header."""
    line = head.partition("\n")[0]
    starts = re.match(r"(?i)#?\s*(id(\(s\))? interactor a|id a\t|uida\t)", line)
    return line.count("\t") >= 14 and bool(starts or "\ttaxid:" in line)


def read_biogrid(
    source: Source, taxon: int | None, known: Known | None
) -> tuple[pl.DataFrame, list[str]]:
    """Read physical interactions within one species, as `read_edges` does."""
    header = read_head(source).partition("\n")[0].split("\t")
    patterns = {"Experimental System Type": "type"} | {
        pattern.format(side): f"{name}{side}" for pattern, name in _BIOGRID.items() for side in "AB"
    }
    places = {}
    for pattern, name in patterns.items():
        found = [k for k, title in enumerate(header) if re.fullmatch(pattern, title)]
        if not found:
            raise InputError(f"{name_of(source)} lacks some of BioGRID's columns. Give it whole.")
        places[name] = found[0]
    columns = texts(**places)
    rows = pl.concat(
        batch.drop_nulls("idA").select(
            pl.col(r"^(id|other|symbol|taxon)[AB]$").replace("-", None),
            genetic=pl.col("type") != "physical",
            negative=False,
        )
        for batch in track(read_batches(source, columns, skip=1), f"Reading {name_of(source)}")
    )
    return _physical(rows, name_of(source), taxon=taxon, known=known)


def read_mitab(
    source: Source, taxon: int | None, known: Known | None
) -> tuple[pl.DataFrame, list[str]]:
    """Read physical interactions within one species, as `read_edges` does."""
    places = {"type": 11, "negative": 35} | {
        f"{name}{side}": place + k for name, place in _MITAB.items() for k, side in enumerate("AB")
    }
    parsed = {
        "genetic": pl.col("type").str.contains(_GENETIC),
        "negative": pl.col("negative").str.to_lowercase().eq_missing("true"),
    }
    for side in "AB":
        ids = pl.concat_str(f"ids{side}", f"more{side}", separator="|")
        symbol = r'(?:^|\|)[^:|]+:"?([^|("]+)"?\(gene name\)'
        parsed |= {
            f"id{side}": ids.str.extract(r"(?:entrez gene/locuslink|entrezgene):(\d+)"),
            f"other{side}": ids.str.extract(r'^[^:|]+:"?([^|("]+)'),
            f"symbol{side}": pl.col(f"aliases{side}").str.extract(symbol),
            f"taxon{side}": pl.col(f"taxon{side}").str.extract(r"taxid:(-?\d+)"),
        }
    columns = texts(**places)
    skip = int("\ttaxid:" not in read_head(source).partition("\n")[0])
    batches = track(read_batches(source, columns, skip=skip), f"Reading {name_of(source)}")
    rows = pl.concat(batch.drop_nulls("idsA").select(**parsed) for batch in batches)
    return _physical(rows, name_of(source), taxon=taxon, known=known)


def _physical(
    rows: pl.DataFrame, origin: str, *, taxon: int | None, known: Known | None
) -> tuple[pl.DataFrame, list[str]]:
    """Drop and count the rows that are not positive physical evidence within the species."""
    taxa = rows["taxonA"].drop_nulls()
    species = str(taxon or taxa.mode().min())
    within = pl.col("taxonA").eq_missing(species) & pl.col("taxonB").eq_missing(species)
    reasons = {
        f"of another species than taxon {species}": ~within,
        "of genetic interactions": pl.col("genetic").fill_null(False),
        "of negative results": pl.col("negative"),
    }
    dropped = []
    for reason, wrong in reasons.items():
        kept = rows.filter(~wrong)
        if count := rows.height - kept.height:
            dropped.append(f"{count:,} {reason}")
        rows = kept
    notes = [f"Dropped rows of {origin}: {listing(dropped)}."] if dropped else []
    if rows.is_empty():
        raise InputError(
            f"{origin} has no physical interaction within taxon {species}. {''.join(notes)} For "
            "another species, make a knowledge base with `genehunch data build`."
        )
    kinds = ("id", "other", "symbol") if known else ("id", "symbol", "other")
    first, second = (first_known([rows[kind + side] for kind in kinds], known) for side in "AB")
    return pl.DataFrame({"gene1": first, "gene2": second}).drop_nulls(), notes
