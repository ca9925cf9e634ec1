"""Genome builds: their chromosomes, and which of them the user's input is on."""

from __future__ import annotations

import re

import polars as pl

from genehunch.errors import InputError
from genehunch.formats import HUMAN
from genehunch.knowledge.genes import BUILDS, Genes

CHROMOSOMES = (*map(str, range(1, 23)), "X", "Y", "MT")
# fmt: off
LENGTHS = {
    "GRCh38": dict(zip(CHROMOSOMES, (
        248956422, 242193529, 198295559, 190214555, 181538259, 170805979, 159345973, 145138636,
        138394717, 133797422, 135086622, 133275309, 114364328, 107043718, 101991189, 90338345,
        83257441, 80373285, 58617616, 64444167, 46709983, 50818468, 156040895, 57227415, 16569,
    ), strict=True)),
    "GRCh37": dict(zip(CHROMOSOMES, (
        249250621, 243199373, 198022430, 191154276, 180915260, 171115067, 159138663, 146364022,
        141213431, 135534747, 135006516, 133851895, 115169878, 107349540, 102531392, 90354753,
        81195210, 78077248, 59128983, 63025520, 48129895, 51304566, 155270560, 59373566, 16571,
    ), strict=True)),
}
"""Of the human chromosomes. GRCh37's mitochondrion is hg19's, which is two bases longer."""
# fmt: on
_VERSIONS = (10, 11, 11, 11, 9, 11, 13, 10, 11, 10, 9, 11, 10, 8, 9, 9, 10, 9, 9, 10, 8, 10, 10, 9)
"""Of GRCh37's RefSeq accessions, from NC_000001 on. Each of GRCh38's is one higher."""
_OTHER = "another build"
_NAMES = {
    "GRCh38": r"(grch|hg|hs|b|build|assembly|ncbi)[ _]?38",
    "GRCh37": r"(grch|hs|b|build|ncbi)[ _]?37|hg19|assembly19|g1k_v37",
    _OTHER: r"hg1[678]|(grch|ncbi|build)[ _]?3[456]|chm13|t2t|mm(9|10|39)|grcm3[89]",
}


class Clues:
    """What shows the build: the user's word, and whatever the input says. They must agree."""

    def __init__(self, genes: Genes, asked: str | None = None) -> None:
        self._human, self._origin = genes.taxon == HUMAN, ""
        self._build: str | None = None
        if asked:
            found = _named_in(f"b{asked}" if str(asked).isdigit() else asked)
            if len(found) != 1 or _OTHER in found:
                choices = " or ".join(BUILDS)
                raise InputError(f"There is no genome build {asked!r}. Choose {choices}.")
            self._build = found.pop()

    @property
    def build(self) -> str:
        """By default the newest."""
        return self._build or BUILDS[0]

    @property
    def assumed(self) -> bool:
        return self._human and self._build is None

    def read(self, text: str, origin: str) -> None:
        """Take in each build that some text names, by name or by its chromosomes' accessions."""
        for build in sorted(_named_in(text)) if self._human else ():
            self.add(build, origin)

    def read_prose(self, text: str, origin: str) -> None:
        """As `read`, but text that names several, such as hg19_to_hg38, shows none."""
        if len(_named_in(text)) == 1:
            self.read(text, origin)

    def add(self, build: str, origin: str) -> None:
        if build == _OTHER:
            raise InputError(
                f"Going by {origin}, the positions are on neither {' nor '.join(BUILDS)}. Lift "
                "them over to one of these."
            )
        if self._build is None:
            self._build, self._origin = build, origin
        elif build != self._build and self._origin:
            raise InputError(
                f"The positions are on {self._build} going by {self._origin}, but on {build} "
                f"going by {origin}. Correct the one that is wrong."
            )
        elif build != self._build:
            raise InputError(
                f"Going by {origin}, the positions are on {build}, but {self._build} was asked "
                f"for. Correct that, or use `build={build}`."
            )


def _named_in(text: str) -> set[str]:
    text = text.lower()
    # A lone b or hs must start a word, as in chr1.b37 but not lab37.
    found = {
        build
        for build, names in _NAMES.items()
        if re.search(rf"(?:(?<![a-z])|(?=hg|grch))(?:{names})(?!\d)", text)
    }
    for number, version in re.findall(r"nc_0000(0[1-9]|1\d|2[0-4])\.(\d+)", text):
        found.add({0: "GRCh37", 1: "GRCh38"}.get(int(version) - _VERSIONS[int(number) - 1], _OTHER))
    return found


def chromosome_names(genes: Genes, written: pl.Series) -> pl.Series:
    """Chromosomes as the gene table writes them: `chrX`, `x` and `23` are all `X`."""
    same = {"M": "MT"}
    if genes.taxon == HUMAN:
        same |= {"23": "X", "24": "Y", "25": "MT", "26": "MT"}
        same |= {f"NC_{k:06}": name for k, name in enumerate(CHROMOSOMES[:24], 1)}
        same |= {"NC_012920": "MT"}
    distinct = written.unique()
    names = distinct.str.normalize("NFKC").str.strip_chars().str.to_uppercase()
    names = names.str.replace(r"^(CHR(OMOSOME)?\s*)?0*", "")
    names = names.str.replace(r"^(NC_\d+)\.\d+$|^(\d+)\.0+$", "$1$2").replace(same)
    return written.replace_strict(distinct, names, return_dtype=pl.String)


def lengths_of(genes: Genes, chromosomes: pl.Series, build: str) -> pl.Series:
    """Each chromosome's length; null where that is not known."""
    lengths = LENGTHS[build] if genes.taxon == HUMAN else {}
    return chromosomes.cast(pl.String).replace_strict(lengths, default=None, return_dtype=pl.Int64)


def past_the_end(chromosome: str, position: int, build: str) -> str:
    """Says that a position does not exist, and names any build on which it does."""
    fitting = [other for other in BUILDS if position <= LENGTHS[other][chromosome]]
    remedy = (
        f"It fits {fitting[0]}: use `build={fitting[0]}`."
        if fitting
        else f"It fits neither {' nor '.join(BUILDS)}: check the position."
    )
    return (
        f"is past the end of chromosome {chromosome}, which has {LENGTHS[build][chromosome]:,} "
        f"bases on {build}. {remedy}"
    )
