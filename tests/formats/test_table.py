import csv
import gzip
import io

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_genome import saved, workbook

from genehunch.errors import InputError
from genehunch.formats import source
from genehunch.formats.batches import read_batches
from genehunch.formats.cells import read_table
from genehunch.formats.source import Pasted

CLEAN = "gene,weight\nFANCA,0.8\nFANCC,1.25\n"
FORMS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte order mark": "\ufeff" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": "  gene   weight\n FANCA      0.8 \n FANCC\t1.25",
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": "gene;weight\nFANCA;0,8\nFANCC;1,25\n",
    "quoted decimal commas": 'gene,weight\nFANCA,"0,8"\nFANCC, "1,25"\n',
    "blank rows": "\n\ngene,weight\n\nFANCA,0.8\n   \n,\nFANCC,1.25\n,\n",
    "title": "Genes of the family\n\n" + CLEAN,
    "padded title": "Our genes,\n,\n" + CLEAN,
    "comments": "# by hand, in May\n#gene,weight\nFANCA,0.8\n# TP53,1\nFANCC,1.25\n",
    "separator hint": "sep=,\n" + CLEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "gzip": gzip.compress(CLEAN.encode()),
    "Windows-1252": ("# Zürich\n" + CLEAN).encode("cp1252"),
}


def assert_clean(table):
    assert table.frame.columns == ["gene", "weight"]
    assert table.frame["gene"].to_list() == ["FANCA", "FANCC"]
    assert table.numbers("weight").to_list() == [0.8, 1.25]


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it(tmp_path, form):
    assert_clean(read_table(saved(tmp_path, "genes.csv", FORMS[form]), "gene"))


def test_workbooks_and_frames(tmp_path):
    rows = [[], ["", "Our genes"], ["", "gene", "weight"], ["", "FANCA", 0.8], ["", "FANCC", 1.25]]
    table = read_table(workbook(tmp_path / "a.xlsx", about=[["By hand"]], data=rows), "gene")
    assert_clean(table)
    assert table.lines.to_list() == [4, 5]
    assert table.notes == (
        "Read sheet 'data' of a.xlsx, not 'about'.",
        "Passed over titles or comments in a.xlsx: 'Our genes'.",
    )
    frame = pd.read_csv(io.StringIO(CLEAN))
    for given_frame in (frame, frame.set_index("gene"), pl.read_csv(CLEAN.encode()).lazy()):
        assert_clean(read_table(given_frame))


@pytest.mark.parametrize("cell", ["1,234", "12 kg", "#DIV/0!"])
def test_a_doubtful_number_names_its_line(cell):
    table = read_table(Pasted(f'gene;weight\n"A\nB";2\n\nFANCC;{cell}\n'), "gene")
    with pytest.raises(InputError, match=r"Line 5 .*FANCC"):
        table.numbers("weight")


def test_an_open_quote_does_not_swallow_rows():
    with pytest.raises(InputError, match=r"Line 2 .*quote"):
        read_table(Pasted('gene,note\nFANCA,"open\nFANCC,x\n'))
    assert read_table(Pasted('a\t5" end\nb\tx\n')).frame.rows() == [("a", '5" end'), ("b", "x")]


def test_a_gene_named_like_a_header_is_data():
    assert read_table(Pasted("A\tB\nID1\tID2\nSET\tC\n"), r"id\d|set").frame.height == 3
    assert read_table(Pasted("ID1\tID2\nA\tB\n"), r"id\d").frame.rows() == [("A", "B")]


def test_shapes_that_would_exhaust_memory_are_refused(tmp_path):
    far = workbook(tmp_path / "a.xlsx", genes=[["FANCA"], *[[]] * 2000, [None] * 16_000 + ["x"]])
    for given_table in (far, Pasted("A," * 100_001)):
        with pytest.raises(InputError, match="limit"):
            read_table(given_table)
    with pytest.raises(InputError, match="not a table"):
        read_table(Pasted("A," * 9000 + "\nA,B" * 9000))


def test_a_late_longer_row_is_kept():
    frame = read_table(Pasted("a,b\n" * 100 + "c,d,e\n")).frame
    assert frame.shape == (101, 3)
    assert frame.row(-1) == ("c", "d", "e")


def test_batches_count_lines_across_blocks(monkeypatch):
    monkeypatch.setattr(source, "BLOCK", 3)
    text = Pasted("one\ntwo\nthree\na\t1\tx\ty\n\nb\nc\t3\n")
    batches = read_batches(text, {0: ("name", pl.String), 1: ("count", pl.Int64)}, skip=3)
    assert pl.concat(batches).rows() == [(4, "a", 1), (5, None, None), (6, "b", None), (7, "c", 3)]


CELL = st.text('ab1 ,;"\n', min_size=1, max_size=6).map(lambda text: f"x{text}x")


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_whatever_csv_writes_is_read_back(rows, separator):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerows([("gene", "note"), *rows])
    assert read_table(Pasted(file.getvalue()), "gene").frame.rows() == rows
