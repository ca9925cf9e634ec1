"""What databases say of each gene: its terms (`gene` and `term`), or its numbers."""

from pathlib import Path

import polars as pl

from genehunch.formats.batches import read_batches, texts
from genehunch.formats.databases.dump import gathered, of_species, read_columns
from genehunch.formats.gmt import read_gmt
from genehunch.formats.source import read_text

_MOUSE_SYSTEMS = {
    "MP:0001186": "pigmentation",
    "MP:0002006": "neoplasm",
    "MP:0002873": "normal",
    "MP:0003012": "no phenotypic analysis",
    "MP:0003631": "nervous system",
    "MP:0005367": "renal/urinary system",
    "MP:0005369": "muscle",
    "MP:0005370": "liver/biliary system",
    "MP:0005371": "limbs/digits/tail",
    "MP:0005375": "adipose tissue",
    "MP:0005376": "homeostasis/metabolism",
    "MP:0005377": "hearing/vestibular/ear",
    "MP:0005378": "growth/size/body region",
    "MP:0005379": "endocrine/exocrine gland",
    "MP:0005380": "embryo",
    "MP:0005381": "digestive/alimentary",
    "MP:0005382": "craniofacial",
    "MP:0005384": "cellular",
    "MP:0005385": "cardiovascular system",
    "MP:0005386": "behavior/neurological",
    "MP:0005387": "immune system",
    "MP:0005388": "respiratory system",
    "MP:0005389": "reproductive system",
    "MP:0005390": "skeleton",
    "MP:0005391": "vision/eye",
    "MP:0005394": "taste/olfaction",
    "MP:0005397": "hematopoietic system",
    "MP:0010768": "mortality/aging",
    "MP:0010771": "integument",
}
"""The top level of the Mammalian Phenotype Ontology, whose ids MGI's report gives unnamed."""


def read_gene2pubmed(path: Path, taxon: int | None = None) -> pl.DataFrame:
    """NCBI's links from genes to papers. A term is a PubMed id."""
    return of_species(read_batches(path, texts(taxon=0, gene=1, term=2)), path, taxon)


def read_gene2go(path: Path, taxon: int | None = None) -> pl.DataFrame:
    """NCBI's GO annotations with `name` and `aspect` (F, C or P), less negated and ND rows."""
    columns = texts(taxon=0, gene=1, term=2, evidence=3, qualifier=4, name=5, aspect=7)
    return (
        of_species(read_batches(path, columns), path, taxon)
        .filter(~pl.col("qualifier").str.starts_with("NOT"), pl.col("evidence") != "ND")
        .select("gene", "term", "name", pl.col("aspect").str.head(1))
    )


def read_reactome(path: Path) -> pl.DataFrame:
    """Reactome's GMT, whose second cell is the pathway's id."""
    # Names in lower case are pathogens' genes: HIV's tat is not the human TAT.
    human = read_gmt(path).filter(pl.col("gene").str.contains("^[A-Z]"))
    return human.select("gene", term="description", name="set")


def read_mgi(path: Path) -> pl.DataFrame:
    """MGI's HMD_HumanPhenotype report: phenotypes of each human gene's mouse orthologs."""
    line = pl.col("line").str
    rows = pl.DataFrame({"line": read_text(path).split("\n")}).select(
        gene=line.extract(r"^[^\t]*\t *(\d+)\t"), term=line.extract_all(r"MP:\d+")
    )
    table = gathered([rows.explode("term").drop_nulls()], path, "MGI's phenotype report")
    name = pl.col("term").replace_strict(_MOUSE_SYSTEMS, default=None) + " phenotype"
    return table.with_columns(name=name)


def read_ideogram_paralogs(path: Path) -> pl.DataFrame:
    """Ensembl's paralogs as Ideogram.js packs them. A term is a family.

    A line holds a symbol and the numbers of Ensembl ids, the gene's own first. `_SYMBOL` stands
    for the numbers on that gene's line.
    """
    rows = [line.split("\t") for line in read_text(path).splitlines() if not line.startswith("#")]
    lines = {symbol: cells for symbol, *cells in rows}
    families: dict[frozenset[str], str] = {}
    for symbol, cells in lines.items():
        members = (n for cell in cells for n in (lines[cell[1:]] if cell[0] == "_" else [cell]))
        families.setdefault(frozenset(filter(str.isdecimal, members)), symbol)
    pairs = [
        (f"ENSG{number:0>11}", symbol, f"paralogs of {symbol}")
        for family, symbol in families.items()
        for number in sorted(family)
    ]
    return pl.DataFrame(pairs, ["gene", "term", "name"], orient="row")


def read_gnomad(path: Path) -> pl.DataFrame:
    """gnomAD's constraint, version 2 or 4: `gene` (symbol) and four traits."""
    traits = {
        "loeuf": "oe_lof_upper|lof.oe_ci.upper",
        "missense_z": "mis_z|mis.z_score",
        "recessive": "pRec|lof.pRec",
        "expected_lof": "exp_lof|lof.exp",
    }
    # A table with one transcript for each gene has no `canonical` column.
    table = read_columns(
        path, "gnomAD's constraint table", gene="gene", main="canonical|transcript", **traits
    )
    return (
        table.filter(pl.col("main") != "false", pl.col("gene") != "NA")
        .select("gene", pl.col(list(traits)).cast(pl.Float32, strict=False).fill_nan(None))
        .sort("expected_lof", "loeuf", descending=[True, False], nulls_last=True)
        .unique("gene", keep="first", maintain_order=True)
    )
