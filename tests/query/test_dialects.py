"""Known genes and columns, written in many dialects, read back exactly or are refused."""

import csv
import io
import random
import re

import pandas as pd
import pytest
import xlsxwriter

import genehunch
from genehunch.errors import InputError
from genehunch.query.candidates import resolve_candidates

HUMAN = genehunch.load()
TABLE = HUMAN.genes.table.head(HUMAN.genes.size).drop_nulls(["entrez_id", "ensembl_id"])
COLUMNS = {
    "count": lambda rng: str(rng.randint(1, 60)),
    "chr": lambda rng: str(rng.randint(1, 22)),
    "p": lambda rng: repr(rng.random() * 10 ** -rng.randint(0, 60)),
    "AD": lambda rng: f"{rng.randint(0, 40)},{rng.randint(0, 40)}",
    "family": lambda rng: rng.choice(["#12", "F3", "007", "#F4"]),
    "remark": lambda rng: rng.choice(["de novo", "seen twice, in sibs", "Müller", "AR", "a;b"]),
    "exon": lambda rng: rng.choice(["1.10", "2.5", "3.20"]),
}


def delimited(separator, **options):
    def write(names, rows, path):
        with path.open("w", newline="", encoding=options.get("encoding", "utf-8")) as file:
            csv.writer(file, delimiter=separator).writerows([*names, *rows])

    return write


def r_table(separator, corner=(), rows_named=lambda k: k + 1):
    """As `write.table` and `write.csv` quote: text but not numbers, and NA for a blank."""

    def cell(text):
        is_number = text.replace(".", "").replace("e-", "").isdigit() and text[:2] != "00"
        return text if is_number else f'"{text}"' if text else "NA"

    def write(names, rows, path):
        lines = [[*corner, *(f'"{name}"' for name in head)] for head in names]
        lines += [[f'"{rows_named(k)}"', *map(cell, row)] for k, row in enumerate(rows)]
        path.write_text("".join(separator.join(line) + "\n" for line in lines), "utf-8")

    return write


def with_pandas(**options):
    def write(names, rows, path):
        frame = pd.DataFrame(rows, columns=names[0] if names else None)
        frame.to_csv(path, header=bool(names), **options)

    return write


def excel(names, rows, path):
    def typed(text):
        for kind in (int, float):
            try:
                if repr(kind(text)) == text and len(text.partition("e")[0].strip("0.")) < 17:
                    return kind(text)
            except ValueError:
                continue
        return text or None

    with xlsxwriter.Workbook(packed := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([*names, *rows]):
            sheet.write_row(number + 1, 1, list(map(typed, row)))
    path.write_bytes(packed.getvalue())


def pasted(separator):
    def write(names, rows, path):
        names = [[name.replace(separator, "_") for name in head] for head in names]
        path.write_text("".join(separator.join(row) + "\n" for row in [*names, *rows]), "utf-8")

    return write


DIALECTS = {
    "csv": delimited(","),
    "tsv": delimited("\t"),
    "European Excel": delimited(";", encoding="cp1252"),
    "Excel's Unicode text": delimited("\t", encoding="utf-16"),
    "write.table": r_table(" "),
    "write.table with tabs": r_table("\t"),
    "write.table of a subset": r_table(" ", rows_named=lambda k: 3 * k + 2),
    "write.csv": r_table(",", corner=['""']),
    "pandas": with_pandas(),
    "pandas with tabs": with_pandas(sep="\t", index=False),
    "xlsx": excel,
    "pasted": pasted("\t"),
    "typed with spaces": pasted(" "),
}


def example(rng):
    """A header or none, the rows, and each gene's other cells."""
    genes = TABLE.sample(rng.choice([1, 2, 3, 8, 30]), seed=rng.randrange(2**32))
    kind, heading = rng.choice(
        [("symbol", "gene"), ("symbol", "Gene Symbol"), ("symbol", "Kandidat")] * 2
        + [("ensembl_id", "gene_id"), ("entrez_id", "entrez_id")]
    )
    names, blanks = rng.sample(sorted(COLUMNS), rng.randint(0, 3)), rng.choice([0, 0, 0.3])
    cells = [["" if rng.random() < blanks else COLUMNS[n](rng) for n in names] for _ in genes[kind]]
    at = rng.choice([0, 0, len(names), len(names) // 2])
    rows = [[*own[:at], str(g), *own[at:]] for g, own in zip(genes[kind], cells, strict=True)]
    header = [[*names[:at], heading, *names[at:]]] if rng.random() < 0.7 else []
    if len(rows) == 1:  # Alone, a row with the family F3 is also a list with the gene F3.
        header = [[*names[:at], heading, *names[at:]]]
    return header, rows, names, dict(zip(genes["symbol"], cells, strict=True))


def same(got, given):
    if isinstance(got, float):
        return bool(re.fullmatch(r"[\d.e-]+", given)) and got == float(given)
    return ("" if got in (None, "NA") else str(got)) == given


def check(dialect, seed, path):
    """Whether the example was read. If it was, it must be right."""
    header, rows, names, truth = example(random.Random(seed))
    DIALECTS[dialect](header, rows, path)
    try:
        found = resolve_candidates(HUMAN, path)
    except InputError as error:
        assert len(str(error)) > 40
        return False
    read = HUMAN.genes.table["symbol"][found.indices].to_list()
    assert sorted(read) == sorted(truth), (seed, header, rows)
    for k, name in enumerate(names):
        given = [truth[gene][k] for gene in read]
        if name in found.columns:
            assert all(map(same, found.columns[name], given)), (seed, header, rows)
        elif any(given) and "spaces" not in dialect:
            carried = any(all(map(same, column, given)) for column in found.columns)
            assert carried or found.notes, (seed, header, rows)
    return True


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_reads_back_exactly_or_is_refused(dialect, tmp_path):
    read = [check(dialect, seed, tmp_path / "genes") for seed in range(60)]
    assert sum(read) >= (30 if "spaces" in dialect else 52)
