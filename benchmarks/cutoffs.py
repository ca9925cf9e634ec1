"""Older cut-offs, made from the files of 2020: PMIDs and OMIM's numbers both rise with time.

Papers, diseases and genes that came later are taken out, and become the targets. GO, STRING and
the other layers cannot be dated, so these cut-offs flatter every method.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import genehunch
from genehunch.formats.databases.diseases import read_hpoa
from genehunch.formats.gmt import read_gmt
from genehunch.formats.obo import read_obo
from genehunch.knowledge.ontology import Ontology
from genehunch.knowledge.phenotypes import ABNORMALITY, UNSTATED
from genehunch.sources.builder import build

MANIFEST = Path(__file__).with_name("prospective-2020.toml")
FEATURES, LARGEST = 8, 100


class Cutoff(NamedTuple):
    """The last PMID; and the OMIM numbers from which, and up to which, a disease is a target."""

    pmid: int
    first: int
    end: int


CUTOFFS = {2017: Cutoff(28_000_000, 617_400, 700_000), 2014: Cutoff(24_500_000, 615_800, 617_400)}
_X_LINKED = {
    300_000: 601_500,
    300_800: 613_200,
    300_900: 615_300,
    301_000: 617_600,
    301_050: 618_950,
}
"""The X chromosome has its own series. These pairs of numbers are of about the same age."""


def tsv(path, **options):
    return pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None, **options)


def dated(ids):
    """For OMIM's ids, a number that rises with time."""
    number = ids.str.extract(r"^OMIM:(\d+)").cast(pl.Float64).to_numpy()
    on_x = np.interp(number, list(_X_LINKED), list(_X_LINKED.values()))
    return pl.Series(np.where(number // 2000 == 150, on_x, number), nan_to_null=True)


def write_sets(sets, path):
    rows = sets.group_by("set", "description", maintain_order=True).agg(
        pl.col("gene").str.join("\t")
    )
    path.write_text("".join("\t".join(row) + "\n" for row in rows.rows()))


def base_of(year, data, out):
    """A cut-off's knowledge base, built and trained once."""
    source, folder = data / "prospective-2020", out / "prospective" / str(year)
    if not (folder / "data" / "hunch.npz").exists():
        if year in CUTOFFS:
            make(year, source, folder)
        else:
            build(MANIFEST, source, folder / "data")
        genehunch.train(folder / "data")
    return genehunch.load(folder / "data")


def make(year, source, out):
    """Write the base `data`, `known.gmt`, `found.gmt` and `patients.tsv` into `out`."""
    cutoff, root = CUTOFFS[year], out / "files"
    root.mkdir(parents=True, exist_ok=True)
    pairs = tsv(source / "hpo-disease-genes.tsv.gz")
    pairs = pairs.with_columns(date=dated(pairs["disease_id"])).drop_nulls()
    pairs = pairs.with_columns(found=pl.min("date").over("entrez_id"))
    date, found = pl.col("date"), pl.col("found")
    later = pl.col("gene").is_in(pairs.filter(found >= cutoff.first)["entrez_id"].implode())
    next_found = pairs.filter(found.is_between(cutoff.first, cutoff.end, "left"))
    sets, papers = read_gmt(source / "train.gmt"), tsv(source / "gene2pubmed.gz")
    papers = papers.filter(pl.nth(2).cast(pl.Int64) <= cutoff.pmid)
    papers.write_csv(root / "gene2pubmed.gz", separator="\t", compression="gzip")
    early = pairs.filter(date < cutoff.first)["disease_id", "entrez_id"]
    early.write_csv(root / "hpo-disease-genes.tsv.gz", separator="\t", compression="gzip")
    write_sets(sets.filter(~later), root / "train.gmt")
    for path in source.iterdir():
        if not (root / path.name).exists():
            (root / path.name).symlink_to(path.resolve())
    manifest = root / "manifest.toml"
    manifest.write_text(MANIFEST.read_text().replace("prospective-2020", f"prospective-{year}"))
    build(manifest, root, out / "data")
    target = pl.col("gene").is_in(next_found["entrez_id"].implode())
    asked = sets.filter(target.any().over("set"), (~later).sum().over("set").is_between(1, LARGEST))
    write_sets(asked.filter(~later), out / "known.gmt")
    write_sets(asked.filter(target), out / "found.gmt")
    described = date.is_between(cutoff.first, cutoff.end, "left")
    syndromes = pairs.filter(described, pl.len().over("disease_id") == 1)
    patients(syndromes, source).write_csv(out / "patients.tsv", separator="\t")


def patients(syndromes, source):
    """For each syndrome, a few of its features, drawn by their frequency."""
    ontology = Ontology.from_terms(read_obo(source / "hp.obo.gz").terms)
    rows = read_hpoa(source / "phenotype.hpoa.gz").unique(["disease", "term"], maintain_order=True)
    rows = rows.drop("gene").join(syndromes, left_on="disease", right_on="disease_id")
    rows = rows.sort("disease", "term")
    chance = np.random.default_rng(0).exponential(size=len(rows))
    is_feature = ontology.numbers(rows["term"]).is_in(ontology.under(ABNORMALITY).implode())
    rows = rows.with_columns(
        is_feature=is_feature, order=pl.lit(chance) / pl.col("frequency").fill_null(UNSTATED)
    )
    term = pl.col("term")
    dominant, recessive = ((term == name).any() for name in ("HP:0000006", "HP:0000007"))
    table = rows.group_by(id="disease", entrez_id="entrez_id").agg(
        phenotypes=term.sort_by("order")
        .filter(pl.col("is_feature").sort_by("order"))
        .head(FEATURES),
        inheritance=pl.when(dominant, ~recessive)
        .then(pl.lit("dominant"))
        .when(recessive, ~dominant)
        .then(pl.lit("recessive")),
    )
    table = table.filter(pl.col("phenotypes").list.len() > 1).sort("id")
    return table.with_columns(pl.col("phenotypes").list.join(";"))
