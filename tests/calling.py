"""Small VCFs and pedigrees, written briefly."""

VEP = (
    '##INFO=<ID=CSQ,Number=.,Type=String,Description="Consequence annotations from Ensembl VEP. '
    'Format: Allele|Consequence|SYMBOL|Gene|HGVSp|gnomADe_AF">'
)
TRIO = "F child father mother {sex} 2\nF father 0 0 1 1\nF mother 0 0 2 1\n"


def info(key, number="A", kind="Float"):
    return f'##INFO=<ID={key},Number={number},Type={kind},Description="">'


def vcf(records, *header, samples="", keys="GT"):
    """Each record is `CHROM POS REF ALT FILTER INFO` and any samples' cells."""
    titles = "#CHROM POS ID REF ALT QUAL FILTER INFO" + (f" FORMAT {samples}" if samples else "")
    lines = ["##fileformat=VCFv4.2", *header, "\t".join(titles.split())]
    for chromosome, position, ref, alt, passed, text, *calls in map(str.split, records):
        fixed = [chromosome, position, ".", ref, alt, ".", passed, text]
        lines.append("\t".join([*fixed, *[keys] * bool(calls), *calls]))
    return "\n".join(lines) + "\n"


def variant(gene, calls, place="16 100", consequence="missense_variant", frequency="", more=""):
    """A record with VEP's annotation."""
    return f"{place} A G . CSQ=G|{consequence}|{gene}|||{frequency}{more} {calls}"
