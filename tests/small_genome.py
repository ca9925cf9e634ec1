"""A few human genes with troublesome names, at made-up positions."""

import polars as pl
import xlsxwriter

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.evidence import Evidence
from genehunch.knowledge.genes import Genes
from genehunch.query.model import Seeds

# Symbol, Entrez id, previous symbols, aliases, chromosome and start on GRCh38.
_ROWS = [
    ("FANCA", 2175, [], ["FA"], "16", 89_000_000),
    ("FANCC", 2176, [], [], "9", 95_000_000),
    ("SLX4", 84464, ["BTBD12"], [], "16", 3_000_000),
    ("CREBBP", 1387, [], ["CBP"], "16", 3_700_000),
    ("PKD1", 5310, [], ["PBP"], "16", 1_995_000),
    ("BRCA1", 672, [], [], "17", 43_000_000),
    ("TP53", 7157, [], [], "17", 7_000_000),
    ("NOG", 9241, [], [], "17", 56_000_000),
    ("AARS1", 16, ["AARS"], [], "16", 70_000_000),
    ("H1-4", 3008, ["HIST1H1E"], [], "6", 26_000_000),
    ("FAAP100", 80233, ["C17orf70"], [], "17", 81_000_000),
    ("NAT1", 9, [], [], "8", 18_000_000),
    ("EIF4G2", 1982, ["NAT1"], ["AARS"], "11", 10_000_000),
    ("QARS1", 5859, ["QARS"], [], "3", 49_000_000),
    ("EPRS1", 2058, ["QARS"], [], "1", 219_000_000),
    ("PTGS1", 5742, [], ["COX1"], "9", 122_000_000),
    ("MT-CO1", 4512, [], ["COX1"], "MT", 5_000),
    ("SEPTIN2", 4735, ["SEPT2"], [], "2", 241_000_000),
    ("SEPTIN6", 23157, ["SEPT6"], ["SEP2"], "X", 119_000_000),
    ("MARCHF2", 51257, ["MARCH2"], [], "19", 8_000_000),
    ("MTARC2", 54996, ["MARC2"], [], "1", 220_000_000),
    ("A1BG", 1, [], [], "19", 58_000_000),
    ("A2M", 2, [], [], "12", 9_000_000),
    ("OR4F5", 79501, [], [], "1", 100),
    ("XIST", 7503, [], [], "X", 73_000_000),
]
LENGTH = 10_000
SHIFT = 1_000_000
"""Every gene is `LENGTH` long, and lies `SHIFT` further along on GRCh37."""

_is_fanca = pl.col("symbol") == "FANCA"
_columns = ["symbol", "entrez_id", "previous_symbols", "aliases", "chromosome_GRCh38"]
GENES = Genes.from_table(
    pl.DataFrame(_ROWS, [*_columns, "start_GRCh38"], orient="row").with_columns(
        ranked=pl.col("symbol") != "XIST",
        hgnc_id=pl.when(_is_fanca).then(pl.lit("HGNC:3582")),
        ensembl_id=pl.when(_is_fanca).then(pl.lit("ENSG00000187741")),
        other_ids=pl.when(_is_fanca).then(pl.lit(["O15360"])),
        end_GRCh38=pl.col("start_GRCh38") + LENGTH - 1,
        chromosome_GRCh37="chromosome_GRCh38",
        start_GRCh37=pl.col("start_GRCh38") + SHIFT,
        end_GRCh37=pl.col("start_GRCh38") + SHIFT + LENGTH - 1,
    )
)
_BANDS = pl.DataFrame(
    [
        ("GRCh38", "16", "p13.3", 1, 7_800_000),
        ("GRCh38", "16", "q24.3", 88_700_001, 90_338_345),
        ("GRCh38", "17", "p13.1", 6_500_001, 10_800_000),
        ("GRCh38", "17", "q21.1", 39_800_001, 40_200_000),
        ("GRCh38", "17", "q21.31", 42_800_001, 46_800_000),
        ("GRCh38", "17", "q22", 52_100_001, 59_500_000),
        ("GRCh38", "17", "q25.3", 77_200_001, 83_257_441),
    ],
    ["build", "chromosome", "band", "start", "end"],
    orient="row",
)
KNOWLEDGE = Knowledge(GENES, Evidence(GENES.size, ()), tables={"cytobands": lambda: _BANDS})


def table_of(found):
    """Seeds or candidates as one table."""
    if isinstance(found, Seeds):
        return found.table
    loci = [] if found.loci is None else [found.loci.alias("locus")]
    return pl.DataFrame(
        [
            found.indices.alias("index"),
            *loci,
            *found.columns.rename({"index": "given index"}, strict=False),
        ]
    )


def named(found):
    """The symbols of seeds or candidates, sorted."""
    return sorted(GENES.table["symbol"].gather(table_of(found)["index"]))


def column(found, name):
    """One column of seeds or candidates, by symbol."""
    symbols = GENES.table["symbol"].gather(table_of(found)["index"])
    return dict(zip(symbols, table_of(found)[name], strict=True))


def noted(found):
    return " ".join(found.notes)


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path
