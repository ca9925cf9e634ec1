"""Disease-gene records, as `disease` (id), `name`, `gene` and `claim`.

A claim is one of:

- `definitive`: a curator's strong verdict that the gene causes the disease.
- `causal`: any other assessed statement of cause.
- `omim`: listed by an OMIM entry, which may also list modifiers.
- `listed`: listed without a type.
- `related`: a susceptibility factor, a somatic change or a cause not yet assessed.
- `candidate`: tested, weakly supported, or only a modifier or a marker.
- `disputed`: disputed or refuted.
"""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse

import polars as pl

from genehunch.errors import InputError
from genehunch.formats.batches import read_batches, texts
from genehunch.formats.cells import read_table
from genehunch.formats.databases.dump import gathered, read_columns
from genehunch.formats.gmt import read_gmt
from genehunch.formats.source import TABLE_LIMIT, opened

_VERDICTS = {
    "definitive": "definitive",
    "strong": "definitive",
    "moderate": "causal",
    "supportive": "causal",
    "disputed": "disputed",
    "refuted": "disputed",
}
"""By a classification's first word. Limited, animal and no known relationship are candidates."""
_FREQUENCIES = {
    "HP:0040280": 1.0,
    "HP:0040281": 0.895,
    "HP:0040282": 0.545,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}
"""The middle of the range that each of HPO's frequency terms stands for."""
_NOT_MENDELIAN = ("HP:0001426", "HP:0010982")
"""Non-Mendelian and polygenic inheritance."""


def read_gene_sets(path: Path) -> pl.DataFrame:
    """A GMT file whose sets are diseases and their causal genes."""
    name = pl.when(pl.col("description").str.contains("(?i)^(|na|https?:.*)$")).then("set")
    return read_gmt(path).select(
        "gene", disease="set", name=name.otherwise("description"), claim=pl.lit("definitive")
    )


def read_orphadata(path: Path) -> pl.DataFrame:
    """Orphadata's genes associated with rare diseases, en_product6.xml."""
    rows = []
    try:
        with opened(path, TABLE_LIMIT) as stream:
            for _, disorder in iterparse(stream):
                if disorder.tag == "Disorder":
                    code, name = disorder.findtext("OrphaCode"), disorder.findtext("Name")
                    links = disorder.iter("DisorderGeneAssociation")
                    rows += [(f"ORPHA:{code}", name, *_orphanet_link(link)) for link in links]
                    disorder.clear()
    except ParseError as error:
        raise InputError(f"{path.name} is not whole XML ({error}). Download it again.") from error
    table = pl.DataFrame(rows, ["disease", "name", "gene", "claim"], orient="row")
    return gathered([table], path, "Orphadata's table of genes")


def _orphanet_link(link: Element) -> tuple[str, str]:
    number = link.findtext("Gene/ExternalReferenceList/ExternalReference[Source='HGNC']/Reference")
    gene = f"HGNC:{number}" if number else link.findtext("Gene/Symbol", "")
    kind = link.findtext("DisorderGeneAssociationType/Name", "")
    if kind.startswith(("Candidate", "Modifying", "Biomarker")):
        return gene, "candidate"
    assessed = link.findtext("DisorderGeneAssociationStatus/Name") == "Assessed"
    return gene, "causal" if assessed and kind.startswith("Disease-causing germline") else "related"


def read_gencc(path: Path) -> pl.DataFrame:
    """GenCC's submissions, in the new or the legacy layout."""
    columns = ("diseasecurie", "diseasetitle", "genecurie", "classificationtitle")
    return _classified(path, "GenCC's export", columns)


def read_clingen(path: Path) -> pl.DataFrame:
    """ClinGen's gene-disease validity summary."""
    columns = ("diseaseidmondo", "diseaselabel", "geneidhgnc", "classification")
    return _classified(path, "ClinGen's gene-disease summary", columns)


def _classified(path: Path, what: str, columns: tuple[str, ...]) -> pl.DataFrame:
    table = read_table(path, columns[0])
    if len(found := table.find(*columns)) != len(columns):
        raise InputError(f"{path.name} is not {what}: its header differs. Check the file.")
    disease, name, gene, verdict = map(pl.col, found)
    word = verdict.str.extract(r"^(\w+)").str.to_lowercase()
    rows = table.frame.filter(gene.str.starts_with("HGNC:")).select(
        disease=disease.str.replace("^Orphanet:", "ORPHA:"),
        name=name,
        gene=gene,
        claim=word.replace_strict(_VERDICTS, default="candidate"),
    )
    return gathered([rows], path, what)


def read_hpo_genes(path: Path) -> pl.DataFrame:
    """HPO's genes_to_disease.txt, or an older list of its pairs without their type."""
    table = read_columns(
        path,
        "HPO's genes_to_disease.txt",
        disease="disease_id",
        gene="ncbi_gene_id|entrez_id",
        claim="association_type|",
    )
    claims = {"MENDELIAN": "omim", "POLYGENIC": "related"}
    untyped = pl.when(pl.col("disease").str.starts_with("OMIM:")).then(pl.lit("MENDELIAN"))
    claim = pl.coalesce("claim", untyped).replace_strict(claims, default="listed")
    return table.with_columns(claim)


def read_hpo_phenotypes(path: Path, without_iea: Path | None = None) -> pl.DataFrame:
    """HPO's genes_to_phenotype.txt, which adds `term` and its `frequency` from 0 to 1, or null.

    `without_iea` is phenotype.hpoa. A term that it has only on the evidence IEA becomes null, since
    OMIM must agree to the reuse of those.
    """
    table = read_columns(
        path,
        "HPO's genes_to_phenotype.txt",
        disease="disease_id",
        gene="ncbi_gene_id",
        term="hpo_id",
        frequency="frequency",
    )
    if without_iea:
        table = _without_iea(table, without_iea)
    return table.with_columns(
        claim=pl.when(pl.col("term").is_in(_NOT_MENDELIAN).any().over("disease"))
        .then(pl.lit("related"))
        .when(pl.col("disease").str.starts_with("OMIM:"))
        .then(pl.lit("omim"))
        .otherwise(pl.lit("listed")),
        **_frequency(),
    )


def read_hpoa(path: Path, iea: bool = True) -> pl.DataFrame:
    """HPO's phenotype.hpoa, which also describes diseases whose `gene` it does not know.

    Without `iea`, rows with that evidence are left out.
    """
    rows = _annotations(path).filter(
        pl.col("term").str.starts_with("HP:"),
        pl.col("qualifier").ne_missing("NOT"),
        iea | (pl.col("evidence") != "IEA"),
    )
    return rows.select("disease", "term", gene=pl.lit(None, pl.String), **_frequency())


def _frequency() -> dict[str, pl.Expr]:
    """The `frequency` from 0 to 1, and the number of `patients` if it was counted."""
    frequency = pl.col("frequency")

    def number(pattern: str) -> pl.Expr:
        return frequency.str.extract(pattern).cast(pl.Float64, strict=False)

    patients = number(r"/([1-9]\d*)$")
    share = pl.coalesce(
        frequency.replace_strict(_FREQUENCIES, default=None),
        number(r"^(\d+)/") / patients,
        number(r"^([\d.]+)%$") / 100,
    )
    return {"frequency": share, "patients": patients}


def _annotations(path: Path) -> pl.DataFrame:
    columns = texts(disease=0, qualifier=2, term=3, evidence=5, frequency=7)
    return gathered(read_batches(path, columns), path, "HPO's phenotype.hpoa")


def _without_iea(table: pl.DataFrame, annotations: Path) -> pl.DataFrame:
    rows = _annotations(annotations)
    free = rows.filter(pl.col("evidence") != "IEA").select("disease", "term", free=True).unique()
    table = table.join(free, ["disease", "term"], "left", maintain_order="left")
    kept = pl.col("free").is_not_null() | ~pl.col("disease").str.starts_with("OMIM:")
    return table.with_columns(pl.when(kept).then(pl.col("term", "frequency"))).drop("free")
