"""GMT, GAF, OBO and matrices."""

import fastobo
import pytest
from small_genome import saved

from genehunch.errors import InputError
from genehunch.formats.gaf import read_gaf
from genehunch.formats.gmt import read_gmt
from genehunch.formats.matrix import read_matrix
from genehunch.formats.obo import read_obo
from genehunch.formats.source import Pasted

OBO = r"""format-version: 1.2
data-version: releases/2025-01-01

[Term]
id: X:1
name: root

[Term]
id: X:2
name: 5\"-end capping {source="X:9"} ! a comment
namespace: process
alt_id: X:20
subset: rare {source="X:9"}
synonym: "a \"cap\"" EXACT []
synonym: "hat" RELATED []
xref: OMIM:1 {source="X:9", source="MONDO:equivalentTo"}
xref: OMIM:2 {source="MONDO:relatedTo"}
is_a: X:1 ! root
relationship: part_of X:4 ! whole
relationship: regulates X:5

[Typedef]
id: part_of
is_a: overlaps

[Term]
id: X:3
name: old
is_obsolete: true
replaced_by: X:2
"""


@pytest.mark.parametrize(
    "text",
    [
        "one\tfirst set\tA\tB\ntwo\t\tC\n",
        "one\tfirst set\tA\t\tB \t\t\r\n\r\n\t\t\r\nnone\tno genes\t\r\ntwo\t\tC\t",
        '# saved by a spreadsheet\none,"first set",A,B\ntwo,,C,\n',
    ],
)
def test_gmt_has_no_empty_gene_or_set(text):
    rows = [("one", "first set", "A"), ("one", "first set", "B"), ("two", "", "C")]
    assert read_gmt(Pasted(text)).rows() == rows


def test_gmt_sets_of_one_name_are_not_merged():
    assert read_gmt(Pasted("s\tR-1\tA\ns\tR-2\tB\n"))["set"].to_list() == ["s (R-1)", "s (R-2)"]
    with pytest.raises(InputError, match="different sets named 's'"):
        read_gmt(Pasted("s\tna\tA\ns\tna\tB\n"))


def gaf_line(qualifier, term, evidence="IDA"):
    cells = ["UniProtKB", "O15360", "FANCA", qualifier, term, "PMID:1", evidence, "", "P"]
    return "\t".join([*cells, '5" end', "", "protein", "taxon:9606|taxon:1", "2020", "x", "", ""])


def test_gaf_drops_negations_first_or_last():
    qualifiers = ["involved_in", "NOT|involved_in", "contributes_to|NOT", "NOT", ""]
    lines = [gaf_line(qualifier, f"GO:{k}") for k, qualifier in enumerate(qualifiers)]
    rows, notes = read_gaf(Pasted("\n".join(["!gaf", *lines, "", gaf_line("", "GO:9", "ND")])))
    assert rows.rows() == [("FANCA", "O15360", term, "P", "IDA", 9606) for term in ("GO:0", "GO:4")]
    assert "Dropped 4 rows" in notes[0]
    with pytest.raises(InputError, match=r"Line 2 .* not GAF"):
        read_gaf(Pasted("!gaf\nFANCA\tGO:1\n"))


def test_obo_by_hand():
    ontology = read_obo(Pasted(OBO))
    assert ontology.release == "releases/2025-01-01"
    assert ontology.terms.row(1, named=True) == {
        "id": "X:2",
        "name": '5"-end capping',
        "obsolete": False,
        "replaced_by": None,
        "parents": ["X:1", "X:4"],
        "alt_ids": ["X:20"],
        "synonyms": ['a "cap"'],
        "loose_synonyms": ["hat"],
        "equivalents": ["OMIM:1"],
    }
    assert ontology.terms["obsolete", "replaced_by", "parents"].row(2) == (True, "X:2", [])


def test_obo_agrees_with_fastobo(tmp_path):
    frames = [frame for frame in fastobo.loads(OBO) if isinstance(frame, fastobo.term.TermFrame)]
    for frame, term in zip(
        frames, read_obo(saved(tmp_path, "x.obo", OBO)).terms.rows(named=True), strict=True
    ):
        synonyms = [clause.synonym for clause in frame if clause.raw_tag() == "synonym"]
        exact = [synonym.desc for synonym in synonyms if synonym.scope == "EXACT"]
        assert (str(frame.id), exact) == (term["id"], term["synonyms"])


@pytest.mark.parametrize(
    "text",
    [
        "gene\tliver\tskin\nA\t1\t2.5\nB\tNA\t4\n",
        ";liver;skin\nA;1;2,5\nB;;4\n",
        '"liver" "skin"\n"A" 1 2.5\n"B" NA 4\n',
        "id,description,liver,skin\nA,x y,1,2.5\nB,z,,4\nB_PAR_Y,z,0,0\n",
        "#1.2\n2\t2\nName\tDescription\tliver\tskin\nA\t7\t1\t2.5\nB\t8\t\t4\n",
        "#1.3\n2\t2\t1\t1\nid\tsize\tliver\tskin\nsex\tna\tf\tm\nA\t7\t1\t2.5\nB\t8\t\t4\n",
    ],
)
def test_matrices(text):
    matrix, _ = read_matrix(Pasted(text))
    assert matrix.columns == ["gene", "liver", "skin"]
    assert matrix.rows() == [("A", 1, 2.5), ("B", None, 4)]


def test_a_cut_gct_is_refused():
    with pytest.raises(InputError, match="states 3 genes"):
        read_matrix(Pasted("#1.2\n3\t1\nName\tDescription\tliver\nA\ta\t1\nB\tb\t2\n"))
