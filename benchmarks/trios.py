"""Simulated trios: a real patient's variants, among 300 rare ones that are made up.

The background takes nothing from the product's own model. It falls on coding bases at random,
whatever a gene's constraint, and has no predictor's scores, since the real variants have none.
"""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from genehunch.query.builds import LENGTHS

RARE = 300
CONSEQUENCES = {
    "missense_variant": 0.87,
    "stop_gained": 0.02,
    "frameshift_variant": 0.03,
    "splice_donor_variant": 0.01,
    "inframe_deletion": 0.03,
    "splice_region_variant": 0.04,
}
PROTEIN = {
    r"fs": "frameshift_variant",
    r"=": "synonymous_variant",
    r"ext": "stop_lost",
    r"Ter|\*": "stop_gained",
    r"Met1\D": "start_lost",
    r"del|dup|ins": "inframe_deletion",
    r"\d[A-Z]": "missense_variant",
}
HEADER = (
    "##fileformat=VCFv4.2\n"
    f"##contig=<ID=1,length={LENGTHS['GRCh38']['1']}>\n"
    '##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: Consequence|SYMBOL|gnomADe_AF">\n'
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tchild\tfather\tmother\n"
)


@dataclass
class Trios:
    """Makes a VCF for a patient. A `hard` one has what real data have, and a kind one lacks."""

    genes: pl.DataFrame
    exons: pl.DataFrame

    def __post_init__(self):
        exons = self.exons.unique(["index", "start"], keep="first", maintain_order=True)
        places = self.genes["symbol", "chromosome_GRCh38"][exons["index"]]
        exons = exons.hstack(places).filter(~pl.col("chromosome_GRCh38").is_in(["Y", "MT"]))
        self._rows = exons["symbol", "chromosome_GRCh38", "start", "length"].rows()
        self._ends = exons["length"].cast(pl.Int64).cum_sum().to_numpy()

    def pedigree(self, patient):
        sex = 1 if self._is_male(patient) else 2
        return f"F child father mother {sex} 2\nF father 0 0 1 1\nF mother 0 0 2 1\n"

    def vcf(self, patient, rng, *, causal, hard):
        """The text, and the genes in which the calls are de novo, biallelic or hemizygous."""
        male, sites = self._is_male(patient), []
        related = hard and patient["allelic_state"] == "homozygous" and rng.random() < 0.5
        origins = (
            ["one"] * RARE
            + ["new"] * rng.poisson(1.3)
            + ["both"] * rng.poisson(20 if related else 2)
        )
        if hard:
            origins += ["false"] * 8 + ["missed"] * 3 + ["new"] + ["common"] * 3
        for origin in origins:
            gene, chromosome, start, length = self._rows[
                self._ends.searchsorted(rng.integers(self._ends[-1]), "right")
            ]
            unseen = rng.random() < {
                "one": 0.15,
                "both": 0.15 if related else 0.03,
                "missed": 0.15,
            }.get(origin, 0.8)
            frequency = "" if unseen else f"{10 ** rng.uniform(-5, -2):.2g}"
            consequence = rng.choice(list(CONSEQUENCES), p=list(CONSEQUENCES.values()))
            place = (chromosome, start + rng.integers(length), "A", "G")
            sites.append((place, consequence, gene, frequency, origin, rng.integers(2)))
        sites += self._causal(patient, rng, hard) if causal else []
        lines, sides = [], {}
        for (chromosome, position, ref, alt), consequence, gene, frequency, origin, side in sites:
            copies = _copies(origin, side, chromosome == "X", male)
            cells = [_cell(count, origin, k, rng, hard) for k, count in enumerate(copies)]
            info = f"CSQ={consequence}|{gene}|{frequency}"
            fixed = [chromosome, str(position), ".", ref, alt, ".", "PASS", info, "GT:AD:GQ"]
            lines.append("\t".join([*fixed, *cells]) + "\n")
            alone = copies[0] == 2 or not any(copies[1:])
            sides.setdefault(gene, set()).update({0, 1} if alone else {side})
        return HEADER + "".join(lines), [gene for gene, both in sides.items() if len(both) == 2]

    def _causal(self, patient, rng, hard):
        states, names = patient["allelic_state"].split(";"), (patient["hgvs"] or "").split(";")
        gene = self.genes["symbol"][patient["index"]]
        origin = {"homozygous": "both", "hemizygous": "one"}.get(states[0], "new")
        if len(states) > 1 or (hard and origin == "new" and rng.random() < 0.1):
            origin = "one"
        for side, text in enumerate(patient["variants_grch38"].split(";")):
            chromosome, position, ref, alt = text.removeprefix("chr").split(":")
            consequence = self._consequence(
                [*names, ""][side], patient["index"], int(position), len(ref)
            )
            seen = hard and origin != "new" and states != ["heterozygous"] and rng.random() < 0.5
            frequency = f"{10 ** rng.uniform(-5.5, -3):.2g}" if seen else ""
            yield (chromosome, position, ref, alt), consequence, gene, frequency, origin, side

    def _consequence(self, name, gene, position, size):
        for pattern, consequence in PROTEIN.items():
            if re.search(pattern, name.partition(":p.")[2]):
                return consequence
        exons = self.exons.filter(index=gene)
        if exons.is_empty():
            return "non_coding_transcript_exon_variant"
        start = exons["start"].to_numpy()
        gap = np.maximum(
            start - position - size + 1, position - start - exons["length"].to_numpy() + 1
        ).min()
        if gap <= 0:
            return "missense_variant" if size == 1 else "frameshift_variant"
        return (
            "splice_donor_variant"
            if gap <= 2
            else "splice_region_variant"
            if gap <= 8
            else "intron_variant"
        )

    @staticmethod
    def _is_male(patient):
        on_x = patient["variants_grch38"].startswith("chrX")
        return patient["allelic_state"] == "hemizygous" or (patient["sex"] == "MALE" and not on_x)


def _copies(origin, side, on_x, male):
    """Of the child, the father and the mother."""
    copies = {"one": [1, side, 1 - side], "both": [2, 1, 1], "common": [2, 1 + side, 1]}.get(
        origin, [1, 0, 0]
    )
    if on_x and male:
        return [2, 0, int(any(copies[1:]))]
    return [copies[0], 2 * bool(copies[1]), copies[2]] if on_x else copies


def _cell(copies, origin, member, rng, hard):
    depth = 1 + rng.negative_binomial(4, 4 / 49) if hard else 40
    share = [0.001, 0.48, 0.999][copies]
    if origin == "false" and not member:
        share = rng.uniform(0.1, 0.35)
    if origin == "missed" and member == 1:
        depth = rng.integers(2, 8)
    reads = max(rng.binomial(depth, share), bool(copies))
    quality = min(99, 3 * depth if copies != 1 else 12 * min(reads, depth - reads + 1))
    return f"{('0/0', '0/1', '1/1')[copies]}:{depth - reads},{reads}:{quality}"
