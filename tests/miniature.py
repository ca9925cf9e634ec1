"""Made-up downloads in the upstream formats, under the names that `data update` gives them."""

import copy
import gzip
import io
import tempfile
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from genehunch.knowledge import store
from genehunch.sources.builder import build
from genehunch.sources.manifest import Manifest
from genehunch.sources.update import UPSTREAM

SYMBOLS = [f"GENE{letter}" for letter in "ABCDEFGHIJKL"]
"""Gene k has Entrez id 670 + k and HGNC id 200 + k. The last two are RNA genes."""
NUMBER = {symbol[-1]: k for k, symbol in enumerate(SYMBOLS)}


def tsv(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def entrez(letter):
    return 670 + NUMBER[letter]


def hgnc(letter):
    return f"HGNC:{200 + NUMBER[letter]}"


def ensembl(letter):
    return f"ENSG{NUMBER[letter] + 1:011}"


def obo(*terms):
    stanzas = (
        f"[Term]\nid: {t}\nname: {name}\n" + "".join(f"{c}\n" for c in rest)
        for t, name, *rest in terms
    )
    return "format-version: 1.2\n\n" + "\n".join(stanzas)


def _hgnc():
    header = "hgnc_id symbol name locus_group locus_type status alias_symbol prev_symbol entrez_id"
    rows = (
        (
            *(
                hgnc(g),
                f"GENE{g}",
                f"gene {g}",
                "non-coding RNA" if g in "KL" else "protein-coding gene",
            ),
            *(
                "gene",
                "Approved",
                '"X1|X2"' * (g == "B"),
                "STS" * (g == "E"),
                entrez(g),
                ensembl(g),
                f"P0000{k}",
            ),
        )
        for g, k in NUMBER.items()
    )
    return tsv([*header.split(), "ensembl_gene_id", "uniprot_ids"], *rows)


def _gtf(shift, letters):
    rows = (
        (
            *(
                "chr1",
                "HAVANA",
                feature,
                1000 * NUMBER[g] + shift + 1,
                1000 * NUMBER[g] + shift + 500,
            ),
            *(
                ".",
                "+",
                ".",
                f'gene_id "{ensembl(g)}.4_2"; transcript_id "T{g}"; gene_name "GENE{g}";',
            ),
        )
        for g in letters
        for feature in ("gene", "exon", "CDS")
    )
    return "##format: gtf\n" + tsv(*rows)


def _biogrid():
    pair = ("Entrez Gene Interactor", "BioGRID ID Interactor", "Systematic Name Interactor")
    pair += ("Official Symbol Interactor", "Synonyms Interactor")
    header = ["#BioGRID Interaction ID", *(f"{name} {end}" for name in pair for end in "AB")]
    header += ["Experimental System", "Experimental System Type", "Author", "Publication Source"]
    rows = (
        (
            k,
            entrez(a),
            entrez(b),
            1,
            2,
            "-",
            "-",
            f"GENE{a}",
            f"GENE{b}",
            "-",
            "-",
            "Two-hybrid",
            "physical",
            "-",
            "-",
            9606,
            9606,
        )
        for k, (a, b) in enumerate(["AB", "BC", "CD", "EF", "GH", "IJ"])
    )
    return tsv([*header, "Organism ID Interactor A", "Organism ID Interactor B"], *rows)


def _same(other):
    return f'xref: {other} {{source="MONDO:equivalentTo"}}'


MONDO = obo(
    ("MONDO:0000001", "disease"),
    (
        "MONDO:0000010",
        "blue anemia",
        "is_a: MONDO:0000001",
        _same("Orphanet:10"),
        'synonym: "BA" EXACT []',
        "alt_id: MONDO:0000099",
    ),
    ("MONDO:0000011", "anemia, blue, 1", "is_a: MONDO:0000010", _same("OMIM:600011")),
    ("MONDO:0000012", "blue anemia 2", "is_a: MONDO:0000010", _same("OMIM:600012")),
    ("MONDO:0000013", "Wide syndrome", "is_a: MONDO:0000010", _same("OMIM:600013")),
    (
        "MONDO:0000020",
        "salty syndrome",
        "is_a: MONDO:0000001",
        _same("OMIM:600020"),
        _same("Orphanet:20"),
        'synonym: "STS" EXACT []',
    ),
    (
        "MONDO:0000030",
        "big appetite",
        "is_a: MONDO:0000001",
        'synonym: "BA" EXACT []',
        "xref: OMIM:600011",
    ),
    ("MONDO:0000040", "blue anemia without genes", "is_a: MONDO:0000010"),
    ("MONDO:0005583", "non-human animal disease", "is_a: MONDO:0000001"),
    ("MONDO:0000050", "blue anemia, pig", "is_a: MONDO:0005583"),
)
HPO = obo(
    ("HP:0000001", "All"),
    ("HP:0000002", "Abnormal blood", "is_a: HP:0000001"),
    ("HP:0000003", "Anemia", "is_a: HP:0000002", "alt_id: HP:0000093"),
    ("HP:0000004", "Anemia, severe", "is_a: HP:0000003"),
    ("HP:0000005", "Short thumb", "is_a: HP:0000001", 'synonym: "Stubby thumbs" EXACT []'),
    ("HP:0000006", "Salty sweat", "is_a: HP:0000001"),
    ("HP:0000007", "No social smile", "is_a: HP:0000001"),
    ("HP:0000008", "obsolete Vapours", "is_obsolete: true"),
)
PHENOTYPES = {
    ("OMIM:600011", "A"): {4: "3/3", 5: "HP:0040281"},
    ("OMIM:600012", "B"): {3: "-", 6: "0/5"},
    ("OMIM:600013", "C"): {3: "50%", 7: "-"},
    ("OMIM:600020", "EFG"): {6: "-"},
    ("OMIM:699999", "K"): {7: "-"},
}


def orphadata(*links):
    """Each link is a disorder's code, a gene's letter, the kind of link and its status."""
    disorders = "".join(
        f'<Disorder id="1"><OrphaCode>{code}</OrphaCode><Name>Maladie bleut\xe9e</Name>'
        "<DisorderType><Name>Disease</Name></DisorderType><DisorderGeneAssociationList>"
        f"<DisorderGeneAssociation><Gene><Symbol>GENE{g}</Symbol><ExternalReferenceList>"
        "<ExternalReference><Source>OMIM</Source><Reference>1</Reference></ExternalReference>"
        f"<ExternalReference><Source>HGNC</Source><Reference>{hgnc(g)[5:]}</Reference>"
        "</ExternalReference></ExternalReferenceList></Gene>"
        f"<DisorderGeneAssociationType><Name>{kind}</Name></DisorderGeneAssociationType>"
        f"<DisorderGeneAssociationStatus><Name>{status}</Name></DisorderGeneAssociationStatus>"
        "</DisorderGeneAssociation></DisorderGeneAssociationList></Disorder>"
        for code, g, kind, status in links
    )
    head = '<?xml version="1.0" encoding="ISO-8859-1"?>'
    return f"{head}<JDBOR><DisorderList>{disorders}</DisorderList></JDBOR>".encode("latin-1")


def _gwas():
    header = ["PUBMEDID", "REPLICATION SAMPLE SIZE", "CHR_ID", "CHR_POS", "REPORTED GENE(S)"]
    hits = [
        (1, "NA", 1, 1_000_000, "GENEA, GENEB", "GENEB - GENEC", 100),
        (2, "NA", 1, 1_050_000, "NR", "GENEB", 9),
        (1, "9 cases", 2, 1_000_000, "intergenic", "GENED", 10),
        (1, "NA", 3, 1_000_000, "GENEE", "GENEE", 50),  # Never replicated.
        (1, "9 cases", 4, 1_000_000, "GENEF", "GENEF", 7),  # Not significant.
        (1, "9 cases", 6, 32_000_000, "GENEG", "GENEG", 90),  # In the MHC.
        (1, "9 cases", "7;7", "1;2", "GENEH", "GENEH", 90),  # A haplotype.
    ]
    uri = "http://www.ebi.ac.uk/efo/EFO_0000001"
    return tsv(
        [*header, "MAPPED_GENE", "PVALUE_MLOG", "MAPPED_TRAIT", "MAPPED_TRAIT_URI"],
        *((*hit, "Big appetite", uri) for hit in hits),
        (1, "9 cases", 8, 5, "GENEI", "GENEI", 90, "big appetite, age", f"{uri}, {uri}2"),
    )


def _clinvar():
    """One variant that counts, in two genes; then three that do not."""
    two_stars = "criteria_provided,_multiple_submitters,_no_conflicts"
    genes = f"GENEINFO=L:{entrez('L')}|A:{entrez('A')}"
    rest = f"CLNDISDB=MONDO:MONDO:0000011,OMIM:600011|MedGen:C1;{genes}"
    verdicts = [
        ("Pathogenic/Likely_pathogenic", two_stars),
        ("Pathogenic", "criteria_provided,_single_submitter"),
        ("Benign", "reviewed_by_expert_panel"),
        ("Conflicting_classifications_of_pathogenicity", two_stars),
    ]
    rows = (
        (
            1,
            10 + k,
            70 + k,
            "A",
            "G",
            ".",
            ".",
            f"CLNREVSTAT={stars};CLNSIG={verdict};{rest};ORIGIN=1",
        )
        for k, (verdict, stars) in enumerate(verdicts)
    )
    return "##fileformat=VCFv4.1\n" + tsv(("#CHROM", "POS", "ID"), *rows)


def contents():
    links = [("A", "B", 900), ("B", "C", 450), ("C", "D", 200), ("E", "F", 600)]
    papers = {11: "AB", 12: "ABC", 13: "EF", 14: "D"}
    goa = [("A", "GO:0000002", "F"), ("B", "GO:0000003", "C"), ("C", "GO:0000004", "P")]
    bands = tsv(
        ("chr1", 0, 5000, "p11", "gneg"),
        ("chr1", 5000, 20000, "q11", "gneg"),
        ("chrM", 0, 9, "", "gneg"),
    )
    mendelian = [(d, g, "MENDELIAN") for d, genes in PHENOTYPES for g in genes]
    causal = "Disease-causing germline mutation(s) in"
    return {
        "hgnc": _hgnc(),
        "gencode-38": _gtf(0, NUMBER),
        "gencode-37": _gtf(70, "ABDEFGHIJKL"),
        "bands-38": bands,
        "bands-37": bands,
        "gene2pubmed": tsv(
            ("#tax_id", "GeneID", "PubMed_ID"),
            (10090, entrez("J"), 11),
            *((9606, entrez(g), paper) for paper, genes in papers.items() for g in genes),
        ),
        "go": obo(
            ("GO:0000001", "activity"),
            ("GO:0000002", "binding", "is_a: GO:0000001"),
            ("GO:0000003", "nucleus"),
            ("GO:0000004", "repair"),
        ),
        "goa": "!gaf-version: 2.2\n"
        + tsv(
            *(
                (
                    "UniProtKB",
                    "Q1",
                    f"GENE{g}",
                    "enables",
                    term,
                    "PMID:1",
                    "IDA",
                    "",
                    aspect,
                    "",
                    "",
                    "protein",
                    "taxon:9606",
                    "20260101",
                    "UniProt",
                    "",
                    "",
                )
                for g, term, aspect in goa
            )
        ),
        "string": "protein1 protein2 experimental combined_score\n"
        + "".join(f"9606.ENSP{NUMBER[a]} 9606.ENSP{NUMBER[b]} 0 {w}\n" for a, b, w in links),
        "string-names": tsv(
            ("#string_protein_id", "preferred_name", "protein_size", "annotation"),
            *((f"9606.ENSP{k}", f"GENE{g}", 9, "A protein; more") for g, k in NUMBER.items()),
        ),
        "biogrid": _biogrid(),
        "reactome": tsv(("Repair", "R-HSA-1", "GENEA", "GENEB", "genec")),
        "gtex": f"#1.2\n{len(NUMBER)}\t2\n"
        + tsv(
            ("Name", "Description", "Liver", "Whole_Blood"),
            *((f"{ensembl(g)}.3", f"GENE{g}", 100 * k, 0.5) for g, k in NUMBER.items()),
        ),
        "gnomad": tsv(
            (
                "gene",
                "transcript",
                "canonical",
                "mis.z_score",
                "lof.exp",
                "lof.oe_ci.upper",
                "lof.pRec",
            ),
            ("GENEA", "ENST1", "false", 9, 99, 1.9, 0.9),
            ("GENEA", "ENST2", "true", 2, 30, 0.25, 0.5),
            ("GENEB", "ENST3", "true", "NA", 10, 1.5, 0.125),
        ),
        "mgi": tsv(("GENEA", entrez("A"), "Genea", "MGI:1", "MP:0005397, MP:0010768", "")),
        "mondo": MONDO,
        "hpo": HPO,
        "hpo-genes": tsv(
            ("ncbi_gene_id", "gene_symbol", "association_type", "disease_id", "source"),
            *(
                (f"NCBIGene:{entrez(g)}", "-", kind, disease, "-")
                for disease, g, kind in mendelian + [("ORPHA:10", g, "UNKNOWN") for g in "HIJ"]
            ),
        ),
        "hpo-annotations": tsv(
            ("ncbi_gene_id", "gene_symbol", "hpo_id", "hpo_name", "frequency", "disease_id"),
            *(
                (entrez(g), f"GENE{g}", f"HP:{term:07}", "-", frequency, disease)
                for (disease, genes), terms in PHENOTYPES.items()
                for g in genes
                for term, frequency in terms.items()
            ),
        ),
        "hpo-diseases": tsv(
            ("#version: 1",),
            ("database_id", "disease_name", "qualifier", "hpo_id", "reference", "evidence"),
            ("OMIM:600011", "-", "NOT", "HP:0000006", "-", "PCS", "", ""),
            ("OMIM:600011", "-", "", "HP:0000004", "-", "PCS", "", "3/3"),
        ),
        "orphadata": orphadata(
            (10, "D", causal, "Assessed"), (10, "I", "Candidate gene tested in", "Assessed")
        ),
        "gencc": tsv(
            (
                "sgc_id",
                "gene_curie",
                "disease_curie",
                "disease_title",
                "classification_title",
                "notes",
            ),
            (
                "SGC-1",
                hgnc("J"),
                "MONDO:0000012",
                "blue anemia 2",
                "Refuted Evidence",
                '"two\nlines"',
            ),
            ("SGC-2", hgnc("A"), "MONDO:0000010", "blue anemia", "Disputed Evidence", "-"),
            ("SGC-3", hgnc("A"), "MONDO:0000011", "blue anemia 1", "Definitive", "-"),
            ("SGC-4", hgnc("L"), "MONDO:0000020", "salty syndrome", "Limited", "-"),
        ),
        "clingen": "GENE SYMBOL,GENE ID (HGNC),DISEASE LABEL,DISEASE ID (MONDO),CLASSIFICATION\n"
        f"GENED,{hgnc('D')},blue anemia,MONDO:0000010,Moderate\n",
        "clinvar": _clinvar(),
        "gwas-catalog": _gwas(),
    }


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def downloads():
    """Each file's bytes, by its name."""
    sources, files = Manifest.read(UPSTREAM).sources, {}
    for source, content in contents().items():
        name = sources[source].path
        content = content.encode() if isinstance(content, str) else content
        if name.endswith(".zip"):
            content = zipped(name.removesuffix(".zip"), content)
        files[name] = gzip.compress(content, mtime=0) if name.endswith("gz") else content
    return files


@cache
def knowledge():
    """What the shipped manifest builds from these files, held in memory."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name, content in downloads().items():
            (root / name).write_bytes(content)
        build(UPSTREAM, root, root / "out")
        stored = store.load(root / "out")
        tables = {name: load().clone for name, load in stored.tables.items()}
        labels, evidence = stored.associations, copy.deepcopy(stored.evidence)
        return replace(stored, evidence=evidence, tables=tables, labels=lambda: labels, folder=None)
