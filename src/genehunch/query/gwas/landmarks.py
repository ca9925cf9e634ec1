"""Variants that many GWAS find, whose positions show the genome build."""

import polars as pl

from genehunch.knowledge.genes import BUILDS

_LANDMARKS = """
rs11591147 55039974 55505647    rs11209026 67240275 67705958    rs12740374 109274968 109817590
rs2476601 113834946 114377568   rs2814778 159204893 159174683   rs6025 169549811 169519049
rs1061170 196690107 196659237   rs1260326 27508073 27730940     rs4988235 135851076 136608646
rs2231142 88131171 89052323     rs1229984 99318162 100239319    rs13107325 102267552 103188709
rs1800562 26092913 26093141     rs10455872 160589086 161010118  rs6983267 127401060 128413305
rs7903146 112998590 114758349   rs10490924 122454932 124214448  rs174547 61803311 61570783
rs964184 116778201 116648917    rs34637584 40340400 40734202    rs3184504 111446804 111884608
rs28929474 94378610 94844947    rs12913832 28120472 28365618    rs16969968 78590583 78882925
rs1421085 53767042 53800954     rs9939609 53786615 53820527     rs1805007 89919709 89986117
rs34536443 10352442 10463118    rs58542926 19268740 19379549    rs429358 44908684 45411941
rs7412 44908822 45412079        rs601338 48703417 49206674      rs855791 37066896 37462936
rs738409 43928847 44324727
"""
"""Each with its position on GRCh38 and on GRCh37. Only an exact match counts."""


def landmarks(variants: pl.DataFrame) -> dict[str, str]:
    """For each build on which a variant's `name` and `position` agree, one such name."""
    words, found = _LANDMARKS.split(), dict[str, str]()
    present = variants.filter(pl.col("name").is_in(words[::3]))["name", "position"].rows()
    for name, position in present:
        at = words.index(name)
        found |= {
            b: name
            for b, base in zip(BUILDS, words[at + 1 :], strict=False)
            if int(base) == position
        }
    return found
