"""What the programs of GWAS call their columns, as `plain` writes them, the best name first."""

from genehunch.formats import header
from genehunch.formats.bed import BUILD, CHROMOSOME
from genehunch.formats.table import Table

CHROMOSOMES = (CHROMOSOME, "chrid|hmchrom|chrname|chrnum(ber)?")
POSITIONS = (
    rf"{BUILD}(hm|chr|lead|index|snp|variant)*(bp|pos|position)(bp)?{BUILD}",
    r"basepair(location|position|s)?|physicalpos(ition)?",
    "genpos",  # REGENIE's position. BOLT-LMM has a genetic one of this name, beside BP.
)
NAMES = (
    "rsids?|hmrsid|(lead|index|top)?(snp|variant|marker)s?(id|name)?",
    "id|uniqid|v|cptid|chrpos(id)?|leads?|name",
)
LOG_P = ("(neg|minus|m)?log(10)?p(val(ue)?)?", "pvaluemlog|lp")
P = ("pboltlmm", "pboltlmminf", "(gwas|meta)?p(val(ue)?)?(meta)?", "pwald|plrt|pscore")
PIP = ("csspecificprob", "pips?|(variable|snp|variant)?prob|postprob|posterior(probability)?|pp")
LOCUS = ("(genomic|risk)?locus(id|name|number|no)?", "region(id|name)?|signal(id)?")
SET = ("cs", "cs(id|index)|cred(ible)?set(id|index)?")
TRAIT = ("trait|phenotype|pheno|diseasetrait", "study(id)?")
TEST = ("test",)
INDEPENDENT = ("sp2|nsig|nonsig", "refa|bj")
"""Columns of PLINK's clumps and of COJO, in which each row is a signal of its own."""
WORDS = "|".join((*CHROMOSOMES, *POSITIONS, *NAMES, r"cred1"))


def under_header(cells: Table) -> Table:
    """A header that is one cell short is R's, since numbers and names fit most of these alike."""
    return header.under_header(cells, WORDS, lambda _: 0)
