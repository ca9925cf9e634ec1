"""ClinVar's variants and phenotypes as witnesses, and the cleaning of evidence, by hand."""

import gzip

import miniature
import numpy as np
import polars as pl
import pytest

from genehunch.errors import InputError
from genehunch.formats.databases.clinvar import read_clinvar, read_ideogram_variants
from genehunch.formats.databases.diseases import read_hpo_phenotypes
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology
from genehunch.ranking.kinds import kind_log_odds
from genehunch.sources.cleaning import without_aliases, without_loci
from genehunch.sources.support import Support

NAMES = ["blue heart", "blue heart 1", "blue heart 2", "blue heart 3", "red eye", "tumour"]
IDS = [*(f"MONDO:000000{k}" for k in range(5)), "MONDO:0045024"]
PARENTS = [[], *[IDS[:1]] * 3, [], []]
ONTOLOGY = Ontology.from_terms(pl.DataFrame({"id": IDS, "name": NAMES, "parents": PARENTS}))
NONE = pl.Series(dtype=pl.Int32)


def revised(variants, *, exempt=NONE, more=()):
    """Gene k is OMIM's old cause of blue heart k. `variants` are counts, genes and diseases."""
    rows = [(g, terms, origin) for count, g, terms, origin in variants for _ in range(count)]
    schema = {"index": pl.Int32, "terms": pl.List(pl.Int32), "origin": pl.Int64}
    table = pl.DataFrame(rows, schema, orient="row").with_row_index("variant")
    claims = pl.DataFrame(
        [(f"OMIM:60000{k}", k, k, "causal", "HPO") for k in (1, 2, 3)]
        + [("OMIM:600005", 5, 3, "related", "HPO"), *more],
        {"disease": str, "term": pl.Int32, "index": pl.Int32, "claim": str, "source": str},
        orient="row",
    )
    found = Support(table, ONTOLOGY, exempt, NONE).revised(claims)
    return set(found.filter(claim="causal")["index", "term"].rows())


def test_an_old_claim_falls_only_where_the_disease_is_well_tested():
    tagged = (5, 2, [2], 1)  # Filed under its own entry, never under the tested disease.
    assert revised([(60, 1, [0, 1], 1), tagged]) == {(1, 0), (1, 1)}
    assert revised([(9, 1, [0, 1], 1), tagged]) == {(1, 0), (1, 1), (2, 2), (3, 3)}
    assert (3, 3) in revised([(60, 1, [0, 1], 1)], exempt=pl.Series([3], dtype=pl.Int32))


def test_a_curators_verdict_is_not_doubted():
    assert (3, 3) in revised([(60, 1, [0, 1], 1)], more=[(IDS[3], 3, 3, "causal", "GenCC")])


@pytest.mark.parametrize(
    ("variants", "pair", "is_cause"),
    [
        ([(2, 7, [4], 1)], (7, 4), True),
        ([(1, 7, [4], 1)], (7, 4), False),
        ([(2, 7, [4], 1), (30, 7, [], 1)], (7, 4), False),
        ([(5, 3, [5], 1)], (3, 5), True),
        ([(5, 3, [5], 3)], (3, 5), False),  # Seen in tumours.
        ([(60, 7, [5], 1)], (7, 5), False),  # Carriers, found by a panel.
    ],
)
def test_what_makes_a_cause(variants, pair, is_cause):
    assert (pair in revised(variants)) == is_cause


def test_only_reviewed_pathogenic_variants_are_kept_each_in_one_gene():
    rows = miniature.knowledge().table("variants")["variant", "position", "index"].rows()
    assert rows == [(70, 10, miniature.NUMBER["A"])]


def test_ideograms_variants(tmp_path):
    rows = "#\n1\t5\t70\tA\tG\t1,0\t\t0\t1\t0\t0\t3\n1\t9\t71\tC\tT\t\t\t0\t1\t0\t0\t1\t8\n"
    second = rows.index("\n1\t9")
    keys = '# disease_mondo_ids_and_names = ["0000001|a", "0000002|b"]\n'
    ranges = f"A\t1\t{second - 1}\nB\t{second}\t{len(rows) - second - 1}\n"
    (tmp_path / "v.gz").write_bytes(gzip.compress(rows.encode()))
    (tmp_path / "v.li").write_text(keys + ranges)
    assert read_ideogram_variants(tmp_path / "v.gz", tmp_path / "v.li").rows() == [
        (70, "A", "1", 5, "A", "G", ["MONDO:0000002", "MONDO:0000001"], 3),
        (71, "B", "1", 9, "C", "T", [], 1),
    ]
    with pytest.raises(InputError, match="not ClinVar's VCF"):
        read_clinvar(tmp_path / "v.gz")


def test_omims_iea_rows_lose_their_terms(tmp_path):
    pairs = [("OMIM:1", "HP:1", "IEA"), ("OMIM:1", "HP:2", "PCS"), ("ORPHA:1", "HP:1", "IEA")]
    header = ("ncbi_gene_id", "hpo_id", "frequency", "disease_id")
    (tmp_path / "g").write_text(miniature.tsv(header, *((9, t, "1/2", d) for d, t, _ in pairs)))
    (tmp_path / "a").write_text(miniature.tsv(*((d, "-", "", t, "-", e) for d, t, e in pairs)))
    table = read_hpo_phenotypes(tmp_path / "g", tmp_path / "a")
    assert table["term", "frequency"].rows() == [(None, None), ("HP:2", 0.5), ("HP:1", 0.5)]


def test_a_virus_is_no_alias_and_no_former_symbol():
    names = {"aliases": [["TRX1"], [], []], "previous_symbols": [[], ["NEC1"], ["OLD"]]}
    genes = Genes.from_table(pl.DataFrame({"symbol": ["A", "B", "C"], **names}))
    members = pl.DataFrame({"gene": ["TRX1", "NEC1", "B", "OLD"]})
    assert without_aliases(members, genes)["gene"].to_list() == ["B", "OLD"]


def test_papers_that_list_loci_are_left_out():
    starts = np.array([0, 1, 2, 50, 100, 150, 200]) * 100_000
    place = {"chromosome_GRCh38": "1", "start_GRCh38": starts, "end_GRCh38": starts + 10}
    genes = Genes.from_table(pl.DataFrame({"symbol": list("ABCDEFG"), **place}))
    papers = {"1": "ABCDE", "2": "ABEFG", "3": "AB", "4": "FG"}
    links = pl.DataFrame({"term": list(papers), "gene": list(map(list, papers.values()))})
    kept = without_loci(links.explode("gene"), genes, [pl.DataFrame({"paper": ["4"]})])
    assert set(kept["term"]) == {"2", "3"}


def test_odds_by_type_and_family():
    """Half the coding genes have a disease, so one disease gene counts as two."""
    kinds = ["gene with protein product"] * 2 + ["RNA"] * 3
    genes = pl.DataFrame({"symbol": ["A", "B", "U1", "U2", "L1"], "locus_type": kinds})
    odds = np.exp(kind_log_odds(genes.with_columns(ranked=True), np.array([1, 0, 1, 0, 0], bool)))
    by_type = (2 + 1) / 13
    np.testing.assert_allclose(odds, [np.nan] * 2 + [(2 + 10 * by_type) / 12] * 2 + [by_type / 1.1])
