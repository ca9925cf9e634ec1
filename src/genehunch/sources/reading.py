"""The formats that a manifest can name, and the reading of its steps."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.databases import (
    bioconductor,
    clinvar,
    diseases,
    evidence,
    exons,
    genes,
    gwas,
    mondo,
    positions,
)
from genehunch.formats.edges import read_edges
from genehunch.formats.matrix import read_matrix
from genehunch.formats.members import read_members
from genehunch.formats.obo import read_obo
from genehunch.formats.source import opened
from genehunch.knowledge import store
from genehunch.knowledge.base import Source
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.layers import Annotation, Network
from genehunch.sources.manifest import File, Manifest, Step

EMBEDDED = "@embedded"
"""The path that stands for the knowledge base that ships with genehunch."""


def _read_stored(path: Path, layer: str) -> pl.DataFrame:
    """A layer of another knowledge base, by gene name."""
    knowledge = store.load(path)
    found = next((one for one in knowledge.evidence.layers if one.name == layer), None)
    if found is None:
        raise InputError(f"The knowledge base {knowledge.name} has no layer {layer!r}.")
    names = knowledge.genes.stable_names().head(knowledge.genes.size)
    if isinstance(found, Network):
        edges = found.matrix.tocoo()
        ends = {"gene1": names[edges.row], "gene2": names[edges.col]}
        return pl.DataFrame(ends | {"weight": edges.data})
    assert found.labels is not None
    if isinstance(found, Annotation):
        rows, columns = found.matrix.nonzero()
        return found.labels[columns].rename({"id": "term"}).with_columns(names[rows])
    values = pl.DataFrame(found.matrix, found.labels["id"].to_list(), orient="row")
    return values.insert_column(0, names).filter(found.covered)


def _read_parquet_edges(path: Path) -> pl.DataFrame:
    with opened(path) as stream:
        frame = pl.read_parquet(stream.read())
    return frame.select(gene1=pl.nth(0), gene2=pl.nth(1)).drop_nulls()


def _read_obo(path: Path) -> pl.DataFrame:
    return read_obo(path).terms


FORMATS: dict[str, dict[str, Any]] = {
    "genes": {
        "table": genes.read_gene_table,
        "hgnc": genes.read_hgnc,
        "ncbi": genes.read_gene_info,
    },
    "names": {
        "mgi": genes.read_mouse_symbols,
        "hgnc": genes.read_hgnc_transcripts,
        "orgdb": bioconductor.read_orgdb,
    },
    "positions": {
        "gtf": positions.read_gtf,
        "biomart": positions.read_biomart,
        "orgdb": bioconductor.read_orgdb,
    },
    "exons": {"gtf": exons.read_gtf_exons, "ideogram": exons.read_ideogram_exons},
    "cytobands": {"ucsc": positions.read_cytobands, "ideogram": positions.read_ideogram_bands},
    "ontologies": {
        "obo": _read_obo,
        "mondo": mondo.read_mondo,
        "cellxgene": mondo.read_cellxgene_mondo,
        "godb": bioconductor.read_godb,
    },
    "layers": {
        "edges": read_edges,
        "annotations": read_members,
        "matrix": read_matrix,
        "parquet-edges": _read_parquet_edges,
        "reactome": evidence.read_reactome,
        "gene2go": evidence.read_gene2go,
        "gene2pubmed": evidence.read_gene2pubmed,
        "mgi": evidence.read_mgi,
        "ideogram": evidence.read_ideogram_paralogs,
        "orgdb": bioconductor.read_orgdb,
        "knowledge": _read_stored,
    },
    "traits": {
        "matrix": read_matrix,
        "gnomad": evidence.read_gnomad,
        "gene2pubmed": evidence.read_gene2pubmed,
        "orgdb": bioconductor.read_orgdb,
    },
    "associations": {
        "gmt": diseases.read_gene_sets,
        "orphadata": diseases.read_orphadata,
        "gencc": diseases.read_gencc,
        "clingen": diseases.read_clingen,
        "hpo-genes": diseases.read_hpo_genes,
        "hpo-phenotypes": diseases.read_hpo_phenotypes,
        "gwas": gwas.read_gwas_catalog,
    },
    "variants": {"clinvar": clinvar.read_clinvar, "ideogram": clinvar.read_ideogram_variants},
    "phenotypes": {"hpo-phenotypes": diseases.read_hpo_phenotypes, "hpoa": diseases.read_hpoa},
}
"""The readers of each section of a manifest. The first is the default."""


def _taken(reader: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    return {k: value for k, value in options.items() if k in inspect.signature(reader).parameters}


class Reader:
    """Reads a manifest's steps, each file once, and collects the readers' notes.

    Making one checks every step and checksum, so that a mistake shows before the long work.
    """

    def __init__(self, manifest: Manifest, root: Path) -> None:
        self.notes: list[str] = []
        self._root, self._files = root, dict(manifest.sources)
        self._tables: dict[str, pl.DataFrame] = {}
        for section in FORMATS:
            for step in getattr(manifest, section):
                if not getattr(step, "derive", ""):
                    self._call(section, step)
        self.sources = tuple(self._checked(name, file) for name, file in self._files.items())

    def read(self, section: str, step: Step, known: Genes | None = None) -> pl.DataFrame:
        """A step's table. Where a file offers several species or ids, `known` genes choose."""
        reader, path, options = self._call(section, step)
        if (key := repr((reader, path, options))) not in self._tables:
            hints = {
                "known": known.knows if known else pl.Series.is_not_null,
                "taxon": known.taxon if known else None,
            }
            result = reader(path, **_taken(reader, hints) | options)
            self._tables[key], notes = result if isinstance(result, tuple) else (result, [])
            self.notes += notes
        table = self._tables[key]
        for column, value in step.where.items():
            if column not in table:
                raise InputError(f"`where` needs one of {listing(table.columns)}, not {column!r}.")
            table = table.filter(pl.col(column).cast(pl.String) == value)
        return table

    def _call(self, section: str, step: Step) -> tuple[Callable[..., Any], Path, dict[str, Any]]:
        formats = FORMATS[section]
        if step.format and step.format not in formats:
            raise InputError(
                f"[[{section}]] has no format {step.format!r}. Choose from {listing(formats, 20)}."
            )
        if not step.source:
            raise InputError(f"An entry of [[{section}]] needs a source.")
        reader, path = formats[step.format or next(iter(formats))], self._path(step.source)
        options = step.options | {key: self._path(name) for key, name in step.files.items()}
        try:
            inspect.signature(reader).bind(
                path, **_taken(reader, {"known": 0, "taxon": 0}) | options
            )
        except TypeError as error:
            raise InputError(f"The options for {step.source} do not fit: {error}.") from error
        return reader, path, options

    def _path(self, name: str) -> Path:
        path = self._files.setdefault(name, File(name)).path
        return store.EMBEDDED if path == EMBEDDED else self._root / Path(path).expanduser()

    def _checked(self, name: str, file: File) -> Source:
        path = self._path(name)
        try:
            if path.is_dir():
                digest = store.load(path).checksum
            else:
                with path.open("rb") as stream:
                    digest = hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            raise InputError(
                f"Cannot read {path}: {error.strerror}. A manifest's paths start at `root=`."
            ) from error
        if file.sha256 not in ("", digest):
            raise InputError(
                f"{path} is not the file that the manifest pins: its SHA-256 is {digest}. "
                "Fetch it again, or change the manifest."
            )
        return Source(Path(name).name, file.credit, file.release, file.licence, digest)
