import cyvcf2
import numpy as np
import polars as pl
import pytest
from calling import VEP, info, vcf
from hypothesis import given, settings
from hypothesis import strategies as st

from genehunch.formats.source import Pasted
from genehunch.formats.vcf import calls
from genehunch.formats.vcf.effects import BENIGN, PATHOGENIC, read_effects
from genehunch.formats.vcf.header import is_vcf, read_header
from genehunch.formats.vcf.records import info_value, read_records, split_alleles, with_spans

FORMATS = [
    '##FORMAT=<ID=GT,Number=1,Type=String,Description="">',
    '##FORMAT=<ID=AD,Number=R,Type=Integer,Description="">',
    '##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="">',
    "##contig=<ID=1>",
]


def parsed(source):
    header = read_header(source)
    lines = pl.concat(r.lines(np.ones(len(r.sites), bool)) for r in read_records(source, header))
    alleles, cells = split_alleles(lines, header, "it")
    return header, with_spans(alleles, header), cells


def effects(record, *header):
    header, alleles, _ = parsed(Pasted(vcf([record], *header)))
    return read_effects(alleles, header)


@st.composite
def records(draw):
    bases = st.text("ACGT", min_size=1, max_size=4)
    ref, *alts = draw(st.lists(bases, min_size=2, max_size=4, unique=True))
    alts += draw(st.lists(st.sampled_from(["*", "<NON_REF>"]), max_size=1))
    allele = st.sampled_from([".", *map(str, range(len(alts) + 1))])

    def numbers(count):
        return ",".join(str(draw(st.integers(0, 99))) for _ in range(count))

    def cell():
        genotype = draw(st.sampled_from("/|")).join(draw(st.lists(allele, min_size=1, max_size=2)))
        parts = [genotype, numbers(len(alts) + 1), numbers(1)]
        return ":".join(parts[: draw(st.integers(1, 3))])

    text = f"A={numbers(len(alts))};R={numbers(len(alts) + 1)}"
    return f"1 {draw(st.integers(1, 999))} {ref} {','.join(alts)} . {text} {cell()} {cell()}"


def applied(position, ref, alt, genome):
    return genome[: position - 1] + alt + genome[position - 1 + len(ref) :]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(rows=st.lists(records(), min_size=1, max_size=5), as_bcf=st.booleans())
def test_alleles_and_genotypes_agree_with_htslib(tmp_path_factory, rows, as_bcf):
    path = tmp_path_factory.mktemp("calls") / "a.vcf"
    numbered = (info(key, key, "Integer") for key in "AR")
    path.write_text(vcf(rows, *FORMATS, *numbered, samples="a b", keys="GT:AD:GQ"))
    theirs = [
        (record, number, alt)
        for record in cyvcf2.VCF(str(path))
        for number, alt in enumerate(record.ALT, 1)
        if alt not in ("*", "<NON_REF>")
    ]
    if as_bcf:
        reader, path = cyvcf2.VCF(str(path)), path.with_name("binary")
        writer = cyvcf2.Writer(str(path), reader, mode="wb")
        for record in reader:
            writer.write_record(record)
        writer.close()
    header, alleles, cells = parsed(path)
    assert is_vcf(path)
    assert len(alleles) == len(theirs)
    values = alleles.select(**{key: info_value(header, key).cast(int) for key in "AR"})
    for row, (record, number, alt) in enumerate(theirs):
        genome = "N" * (record.POS - 1) + record.REF
        changed = applied(*alleles["position", "ref", "alt"].row(row), genome)
        assert changed == applied(record.POS, record.REF, alt, genome)
        stated = np.atleast_1d(record.INFO["A"])[number - 1], record.INFO["R"][number]
        assert values.row(row) == stated
        own = alleles[[row, row]].with_columns(cell=cells[alleles["cells"][row] :][:2], ploidy=2)
        found = zip(calls.copies(own), calls.details(own)["reads"], strict=True)
        for sample, (copies, reads) in enumerate(found):
            called = record.genotypes[sample][:-1]
            count = called.count(number) * (3 - len(called))
            assert copies == (count or (calls.MISSING if -1 in called else 0))
            depths = record.format("AD")[sample]
            assert reads == (depths[number] if depths[0] >= 0 else None)


@pytest.mark.parametrize(
    ("alt", "cell", "ploidy", "copies"),
    [
        ("<DEL>", "./.:1", 2, 1),
        ("<DEL>", ".:0", 2, 2),
        ("<DEL>", "1:1", 2, 1),
        ("<DEL>", "1:.", 2, 1),
        ("<DEL>", "1/1:1", 2, 2),
        ("<DUP>", "./.:4", 2, 1),
        ("<DUP>", "./.:1", 2, 0),
        ("<CNV>", ".:2", 2, 0),
        ("<CNV>", ".:1", 1, 0),
        ("<CNV>", ".:.", 2, calls.MISSING),
        ("G", "|0|1:.", 2, 1),
    ],
)
def test_copy_numbers(alt, cell, ploidy, copies):
    row = {"format": "GT:CN", "alt": alt, "number": 1, "cell": cell, "ploidy": ploidy}
    assert calls.copies(pl.DataFrame([row])).tolist() == [copies]


@pytest.mark.parametrize(
    ("record", "spans"),
    [
        ("1 100 N <DEL> . END=200", [(101, 200)]),
        ("1 100 N <DEL>,<DUP> . END=200;SVLEN=100,50", [(101, 200), (101, 150)]),
        ("1 100 CAAGC CAGC,CA . .", [(101, 101), (102, 104)]),
        ("1 100 CAT CGT . .", [(101, 101)]),
    ],
)
def test_what_each_allele_spans(record, spans):
    assert parsed(Pasted(vcf([record])))[1]["start", "end"].rows() == spans


@pytest.mark.parametrize(
    ("alleles", "first", "second"),
    [
        ("A C,G", "C", "G"),
        ("AT A,ATT", "-", "TT"),
        ("A AA,AAA", "A", "AA"),
        ("A G,AG", "G", "AG"),
        ("AT A,*,ATT", "-", "TT"),
        ("ATG CTG,A", "C", "-"),
    ],
)
def test_each_allele_has_its_own_annotations(alleles, first, second):
    text = f"CSQ={first}|stop_gained|ONE|||0.3,{second}|stop_gained|TWO|||0.001"
    found, measures = effects(f"1 1 {alleles} . {text}", VEP)
    assert found["row", "symbol"].rows() == [(0, "ONE"), (1, "TWO")]
    assert measures["frequency"].to_list() == [0.3, 0.001]


def test_bcftools_names_the_allele_in_its_change():
    layout = "'[*]consequence|gene|transcript|biotype[|strand|amino_acid_change|dna_change]' or @"
    header = info("BCSQ", ".", "String").replace('""', f'"Format: {layout}"')
    text = "BCSQ=@7,*missense|ONE|T|protein_coding|+|1K>1N|9A>C,synonymous|TWO|T|x|+|1K|9A>G"
    found, _ = effects(f"1 9 A C,G . {text}", header)
    assert found["row", "id", "change"].rows() == [(0, "ONE", "1K>1N"), (1, "TWO", "1K")]


def test_annovar_repeats_its_keys_for_each_allele():
    keys = ("Func.refGene", "Gene.refGene", "ExonicFunc.refGene", "gnomAD_exome_ALL")
    blocks = [
        ("exonic", r"ONE\x3bTWO", "nonframeshift_deletion", "."),
        ("splicing", "ONE", ".", "0.2"),
    ]
    text = "".join(
        ";".join(map("=".join, zip(keys, b, strict=True))) + ";ALLELE_END;" for b in blocks
    )
    found, measures = effects(f"1 9 A C,G . {text}", *(info(key, ".", "String") for key in keys))
    assert found["row", "symbol", "consequence"].rows() == [
        (0, "ONE", "inframe_deletion"),
        (0, "TWO", "inframe_deletion"),
        (1, "ONE", "splice_site_variant"),
    ]
    assert measures["frequency"].to_list() == [None, 0.2]


def test_the_old_format_of_snpeff():
    layout = "'Effect ( Effect_Impact | Functional_Class | Gene_Name [ | ERRORS ] )'"
    header = info("EFF", ".", "String").replace('""', f'"Effects.Format: {layout}"')
    found, _ = effects("1 9 A C . EFF=NON_SYNONYMOUS_CODING(MODERATE|MISSENSE|ONE)", header)
    assert found["symbol", "consequence"].rows() == [("ONE", "missense_variant")]


@pytest.mark.parametrize(
    ("key", "text", "measure", "values"),
    [
        ("gnomad_popmax_af", "-1,2e-05", "frequency", [None, 2e-05]),
        ("1000G_MAX_AF", "0.1", "frequency", [0.1, 0.1]),
        ("non_gnomAD_AF", "0.1,0.1", "frequency", [None, None]),
        ("dbNSFP_REVEL_score", ".&0.2&0.7,.", "revel", [0.7, None]),
        ("CADD_phred", "23.5,4", "cadd", [23.5, 4]),
        ("CADD_RAW", "3,4", "cadd", [None, None]),
        ("am_pathogenicity", ".,0.9", "alphamissense", [None, 0.9]),
        ("SpliceAI", "G|X|0.00|0.81|0.02|0.00|-4|1|27|3", "spliceai", [None, 0.81]),
        ("CLNSIG", "Pathogenic/Likely_pathogenic,Likely_benign", "clinvar", [PATHOGENIC, BENIGN]),
        ("CLNSIG", "Conflicting_classifications_of_pathogenicity,5", "clinvar", [0, PATHOGENIC]),
        ("CLNSIG", "benign&pathogenic,255", "clinvar", [0, 0]),
    ],
)
def test_measures(key, text, measure, values):
    _, measures = effects(f"1 9 A C,G . {key}={text}", info(key, ".", "String"))
    assert measures[measure].to_list() == values
