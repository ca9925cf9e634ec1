"""Which variants of a VCF make their genes candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

from genehunch.errors import InputError, listing
from genehunch.options import option, words

# Parts of Sequence Ontology terms, chosen to fit VEP's, SnpEff's and bcftools' spellings.
_DONOR = "splice_donor(_variant|&|$)"
_LOSS = (
    *("transcript_ablation", "exon_loss", "splice_acceptor", "splice_site_variant"),
    *("stop_gained", "frameshift", "start_lost", _DONOR),
)
_ALTERING = (
    *("stop_lost", "missense", "inframe", "protein_altering", "transcript_amplification"),
    *("feature_truncation", "feature_elongation", "gene_fusion", "rare_amino_acid"),
)
GROUPS = {"loss-of-function": _LOSS, "protein-altering": _LOSS + _ALTERING, "any": ()}
COMMON = 0.05
"""A variant that is more frequent is benign, unless it is known not to be."""
_OTHERS = (
    *("splice_region", "splice_donor", "splice_donor_region", "splice_donor_5th_base"),
    *("splice_polypyrimidine_tract", "inframe_insertion", "inframe_deletion", "synonymous"),
    *("start_retained", "stop_retained", "coding_sequence", "5_prime_UTR", "3_prime_UTR"),
    *("mature_miRNA", "non_coding_transcript_exon", "intron", "upstream_gene", "downstream_gene"),
)


@dataclass(frozen=True)
class VariantFilter:
    """Filters for a VCF. Those on consequence and frequency use the file's own annotations."""

    heading = "Variants"
    sample: str | None = option(
        "The patient, where the VCF has several samples and no pedigree says who that is.",
        label="Sample",
    )
    consequences: Sequence[str] | str | None = option(
        "Keep only `protein-altering`, `loss-of-function`, `any`, or Sequence Ontology terms "
        "separated by commas. By default, all that could matter are weighed.",
        label="Consequence",
    )
    max_frequency: float | None = option(
        "The highest population allele frequency to keep; 1 keeps all. By default 0.05, but any "
        "for a pathogenic variant.",
        float,
        label="Highest frequency",
    )
    recessive: bool = option(
        "Keep only genes with a homozygous or hemizygous variant, or with two that may lie on "
        "different copies.",
        bool,
        default=False,
        label="Recessive",
    )

    def __post_init__(self) -> None:
        if not 0 <= (self.max_frequency or 0) <= 1:
            raise InputError(
                f"A frequency lies between 0 and 1, and {self.max_frequency} does not. "
                "For 1%, write 0.01."
            )
        self.terms()

    def words(self) -> list[str]:
        """The chosen groups and terms."""
        return " ".join(words(self.consequences or ())).split()

    def terms(self) -> list[str] | None:
        """The patterns to look for: none if any will do, and None if none was chosen."""
        if not self.words():
            return None
        known = {term.lower(): term for term in (*GROUPS["protein-altering"], *_OTHERS)}
        known["splice_donor_variant"] = known.pop(_DONOR)
        terms: list[str] = []
        for word in map(str.lower, self.words()):
            term = known.get(word) or known.get(word.removesuffix("_variant"))
            if not term and word not in GROUPS:
                choices = listing([*GROUPS, *known], 50)
                raise InputError(f"There is no consequence {word!r}. Choose from {choices}.")
            terms += [term] if term else GROUPS[word]
        return [] if "any" in map(str.lower, self.words()) else terms
