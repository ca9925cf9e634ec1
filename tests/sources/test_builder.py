import gzip
import hashlib

import miniature
import numpy as np
import pytest

import genehunch
from genehunch.cli import main
from genehunch.errors import InputError
from genehunch.knowledge import store
from genehunch.sources.builder import build
from genehunch.sources.manifest import MANIFESTS, Manifest

NETWORK = '[[layers]]\nname = "net"\nsource = "edges.tsv"\n'


def layer(knowledge, name):
    return next(one for one in knowledge.evidence.layers if one.name == name)


def edges(knowledge, name):
    matrix = layer(knowledge, name).matrix.todok()
    letter = [symbol[-1] for symbol in knowledge.genes.table["symbol"]]
    return {letter[a] + letter[b]: weight for (a, b), weight in matrix.items() if a < b}


def built(folder, manifest, **files):
    (folder / "edges.tsv").write_text("A\tB\nB\tC\n")
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "plan.toml").write_text(manifest)
    build(folder / "plan.toml", folder, folder / "out")
    return store.load(folder / "out")


def test_rna_genes_are_ranked_only_with_a_disease():
    genes = miniature.knowledge().genes
    assert genes.table["symbol"].to_list() == miniature.SYMBOLS
    assert genes.table["ranked"].to_list() == [True] * 11 + [False]


def test_positions_on_both_builds_with_a_gap_lifted():
    knowledge = miniature.knowledge()
    assert knowledge.genes.positions("GRCh38").row(2) == ("1", 2001, 2500)
    assert knowledge.genes.positions("GRCh37")[1:3].rows() == [("1", 1071, 1570), ("1", 2071, 2570)]
    bands = knowledge.table("cytobands").filter(build="GRCh38").drop("build")
    assert bands.rows() == [("1", "p11", 1, 5000), ("1", "q11", 5001, 20000)]


def test_networks_read_and_derived():
    knowledge = miniature.knowledge()
    assert edges(knowledge, "string") == pytest.approx({"AB": 1, "BC": 0.5, "EF": 2 / 3}, abs=1e-3)
    assert edges(knowledge, "confident") == {"AB": 1, "BC": 1, "EF": 1}
    shares = {"AB": 1.5, "AC": 0.5, "BC": 0.5, "EF": 1}
    expected = {pair: (share / 1.5) ** 0.5 for pair, share in shares.items()}
    assert edges(knowledge, "cocitation") == pytest.approx(expected, abs=1e-3)


def test_annotations_profiles_and_traits():
    knowledge = miniature.knowledge()
    assert layer(knowledge, "papers").labels["id"].to_list() == ["11", "12", "13"]
    assert layer(knowledge, "go-function").labels["name"].to_list() == ["activity", "binding"]
    assert layer(knowledge, "pathways").covered.sum() == 2
    assert layer(knowledge, "expression").matrix[1] == pytest.approx(np.log([101, 1.5]), rel=1e-3)
    traits = knowledge.evidence.traits
    assert traits["papers"].tolist() == [2, 2, 1, 1, 1, 1, 0, 0, 0, 0, 0]
    assert traits["recent_papers"][2:4] == pytest.approx([0.5 / 3, 1.5 / 3])
    np.testing.assert_equal(traits["loeuf"][:3], [0.25, 1.5, np.nan])


def test_training_sets_roll_up_and_merge():
    sets = {name: row.tolist() for name, row in miniature.knowledge().associations.sets.items()}
    assert sets["MONDO:0000010"] == [0, 1, 2, 3, 7]
    assert sets["MONDO:0000011"] == [0]
    assert "MONDO:0000030" not in sets  # It has only GWAS genes.
    assert len({tuple(genes) for genes in sets.values()}) == len(sets)


def test_mean_of_hidden_networks_and_sets_kept_as_given(tmp_path):
    manifest = f"""{NETWORK}keep = false
        [[layers]]\nname = "other"\nsource = "other"\nkeep = false
        [[layers]]\nname = "both"\nderive = "mean"\nof = ["net", "other"]
        [[associations]]\nsource = "sets"
    """
    knowledge = built(tmp_path, manifest, other="B\tA\n", sets="S1\tna\tA\tB\nS2\tTwin\tB\tA\n")
    assert [one.name for one in knowledge.evidence.layers] == ["both"]
    assert edges(knowledge, "both") == {"AB": 1, "BC": 0.5}
    assert knowledge.associations.diseases == ("S1", "S2")
    assert knowledge.table("diseases")["name"].to_list() == ["S1", "Twin"]


@pytest.mark.parametrize("name", ["string", "go-function", "expression"])
def test_a_layer_is_copied_from_another_base(tmp_path, name):
    source = miniature.knowledge()
    store.save(source, tmp_path / "first")
    manifest = f"""[[genes]]\nsource = "genes"
        [[layers]]\nname = "{name}"\nsource = "first"\nformat = "knowledge"
        options = {{ layer = "{name}" }}
    """
    rows = zip(miniature.SYMBOLS[:11], map(miniature.entrez, miniature.NUMBER), strict=False)
    copy = built(tmp_path, manifest, genes=miniature.tsv(("symbol", "entrez_id"), *rows))
    assert abs(layer(copy, name).matrix - layer(source, name).matrix).max() == 0


def test_row_order_does_not_change_the_checksum(tmp_path):
    manifest = """[[layers]]\nname = "a"\nsource = "a"
        [[layers]]\nname = "b"\nsource = "b"\nformat = "annotations"
    """
    first = built(tmp_path, manifest, a="A\tB\nB\tC\n", b="gene\tterm\nA\tT\nC\tU\n").checksum
    assert (
        built(tmp_path, manifest, a="C\tB\nA\tB\n", b="gene\tterm\nC\tU\nA\tT\n").checksum == first
    )


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("name = ", "not a TOML"),
        ('name = "x"', "has no layer"),
        (NETWORK * 2, "a name of its own"),
        (NETWORK + "colour = 1", "has no key colour"),
        (NETWORK + 'half = "yes"', "expected true or false"),
        (NETWORK + 'format = "xml"', "has no format 'xml'"),
        (NETWORK + "options = { speed = 1 }", "do not fit"),
        (NETWORK + 'where = { aspect = "F" }', "`where` needs"),
        (NETWORK + 'ontology = "go"', "ontology 'go'"),
        (NETWORK.replace("edges.tsv", "lost.tsv"), "start at `root=`"),
        (NETWORK + '[sources.x]\ncredit = "y"', "needs a path"),
        (NETWORK + '[sources.x]\npath = "edges.tsv"\nsha256 = "0"', "not the file that the"),
        (NETWORK + '[[layers]]\nname = "d"\nderive = "mean"\nof = "nit"', "layer 'nit'"),
        (NETWORK + '[[layers]]\nname = "d"\nderive = "shared"\nof = "net"', "network, annotation"),
        (NETWORK + '[[layers]]\nname = "b"\nsource = "sets"', "one kind of identifier"),
        (NETWORK + '[[associations]]\nsource = "sets"', "name none of the genes"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_cause(tmp_path, manifest, cause):
    with pytest.raises(InputError, match=cause):
        built(tmp_path, manifest, sets="S\tna\tX\tY\n")
    assert not (tmp_path / "out").exists()


def test_any_organism_without_a_manifest(tmp_path, capsys):
    links = ["YAL1 YAL2", "YAL2 YAL3", "YAL3 YAL4"]
    text = "".join(f"4932.{a} 4932.{b} 900\n" for a, b in map(str.split, links))
    network = tmp_path / "4932.protein.links.v12.0.txt.gz"
    network.write_bytes(gzip.compress(f"protein1 protein2 combined_score\n{text}".encode()))
    (tmp_path / "4932.protein.info.v12.0.txt").write_text(
        miniature.tsv(
            ("#string_protein_id", "preferred_name", "protein_size", "annotation"),
            *((f"4932.YAL{k}", f"ABC{k}", 9, "A protein") for k in range(1, 5)),
        )
    )
    (tmp_path / "sets.gmt").write_text("ring\tna\tYAL1\tABC2\n")
    out = str(tmp_path / "yeast")
    arguments = ["--network", str(network), "--annotations", str(tmp_path / "sets.gmt")]
    assert main(["data", "build", *arguments, "--out", out]) == 0
    ranking = genehunch.rank("YAL1", data=out, method="rwr").table
    assert ranking["gene"].to_list() == ["ABC1", "ABC2", "ABC3", "ABC4"]
    assert main(["data", "info", "--data", out]) == 0
    assert hashlib.sha256(network.read_bytes()).hexdigest() in capsys.readouterr().out


def test_genes_that_differ_only_in_case_stay_apart(tmp_path):
    (tmp_path / "fly.tsv").write_text("dl\tcact\nDl\tN\n")
    (tmp_path / "terms.tsv").write_text("signal\tDl\nsignal\tN\nsignal\tSer\n")
    files = ["--network", str(tmp_path / "fly.tsv"), "--annotations", str(tmp_path / "terms.tsv")]
    assert main(["data", "build", *files, "--out", str(tmp_path / "fly")]) == 0
    knowledge = store.load(tmp_path / "fly")
    assert knowledge.genes.table["symbol"].to_list() == ["Dl", "N", "Ser", "cact", "dl"]
    assert layer(knowledge, "fly").matrix.nnz == 4


def test_gene_info_joins_two_kinds_of_identifier(tmp_path):
    rows = [
        (7955, k, name, "-", "-", "-", 1, "-", "-", "protein-coding")
        for k, name in enumerate("abc")
    ]
    files = {
        "genes": miniature.tsv(["#tax_id"], *rows),
        "network": "0\t1\n1\t2\n",
        "sets": "S\tna\ta\tb\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = [f"--{name}={tmp_path / name}" for name in files]
    assert main(["data", "build", *flags, "--out", str(tmp_path / "fish")]) == 0
    ranking = genehunch.rank(disease="S", data=tmp_path / "fish", method="rwr").table
    assert ranking["gene", "known"].rows() == [("b", True), ("a", True), ("c", False)]


def test_the_embedded_base_is_whole_credited_and_small():
    knowledge = store.load(store.EMBEDDED)
    pinned = Manifest.read(MANIFESTS / "embedded.toml")
    assert [one.name for one in knowledge.evidence.layers] == [s.name for s in pinned.layers]
    for source, file in zip(knowledge.sources, pinned.sources.values(), strict=True):
        facts = (source.credit, source.release, source.licence, source.sha256)
        assert all(facts)
        assert facts == (file.credit, file.release, file.licence, file.sha256)
    assert sum(path.stat().st_size for path in store.EMBEDDED.iterdir()) < 35e6
    ranked = knowledge.genes.table.filter("ranked")["symbol"]
    assert {"RNU4-2", "RMRP", "TERC"} < set(ranked)


def test_a_mouse_symbol_leads_to_its_ortholog():
    knowledge = miniature.knowledge()
    assert knowledge.table("names").rows() == [("Genea", miniature.NUMBER["A"], "mouse")]
