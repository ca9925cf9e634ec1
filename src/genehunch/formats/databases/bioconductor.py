"""The SQLite files of Bioconductor's annotation packages, which need no R."""

import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats.databases.positions import placed

_ASPECTS = {"mf": "F", "cc": "C", "bp": "P"}
_ORGANISM = {
    "papers": "SELECT gene_id AS gene, pubmed_id AS term FROM pubmed JOIN genes USING (_id)",
    "domains": "SELECT gene_id AS gene, pfam_id AS term FROM pfam JOIN genes USING (_id)",
    "go": " UNION ".join(
        f"SELECT gene_id AS gene, go_id AS term, '{letter}' AS aspect "
        f"FROM go_{aspect} JOIN genes USING (_id) WHERE evidence != 'ND'"
        for aspect, letter in _ASPECTS.items()
    ),
    "transcripts": "SELECT gene_id AS gene, name, 'transcript' AS kind FROM genes JOIN "
    "(SELECT _id, accession AS name FROM refseq WHERE accession GLOB 'N[MR]_*' "
    "UNION SELECT _id, trans_id FROM ensembl_trans) USING (_id)",
    # A position is negative on the minus strand, and a start counts from 0, as at UCSC.
    "positions": "SELECT gene_id AS gene, seqname AS chromosome, "
    'abs(start_location) + 1 AS start, abs(end_location) AS "end" '
    "FROM chromosome_locations JOIN genes USING (_id)",
}


def read_orgdb(path: Path, table: str) -> pl.DataFrame:
    """One of the tables above, from a package such as org.Hs.eg.db."""
    if table not in _ORGANISM:
        raise InputError(f"There is no table {table!r}. Choose from {listing(_ORGANISM)}.")
    rows = _query(path, _ORGANISM[table]).drop_nulls()
    return placed(rows) if table == "positions" else rows


def read_godb(path: Path) -> pl.DataFrame:
    """GO.db's terms: `id`, `name`, `parents` (by is_a and part_of) and `alt_ids`."""
    links = " UNION ".join(f"SELECT * FROM go_{aspect}_parents" for aspect in _ASPECTS)
    parents = _query(
        path,
        f"SELECT child.go_id AS id, parent.go_id AS parents FROM ({links}) AS link "
        "JOIN go_term AS child USING (_id) JOIN go_term AS parent ON parent._id = _parent_id "
        "WHERE relationship_type IN ('isa', 'part of')",
    )
    retired = _query(
        path, "SELECT go_id AS id, secondary AS alt_ids FROM go_synonym JOIN go_term USING (_id)"
    )
    terms = _query(path, "SELECT go_id AS id, term AS name FROM go_term WHERE go_id != 'all'")
    for lists in (parents, retired):
        terms = terms.join(lists.drop_nulls().group_by("id").all(), "id", "left")
    return terms


def _query(path: Path, query: str) -> pl.DataFrame:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            cursor = database.execute(query)
            names = [column[0] for column in cursor.description]
            return pl.DataFrame(cursor.fetchall(), names, orient="row", infer_schema_length=None)
    except sqlite3.Error as error:
        raise InputError(f"{path.name} is not the expected SQLite file: {error}.") from error
