"""What a VCF says about itself."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from genehunch.errors import InputError, listing
from genehunch.formats.source import Source, name_of, read_head, read_marked_lines
from genehunch.formats.vcf.bcf import bcf_header, is_bcf

MEASURES = {
    "frequency": (
        r"maxaf|af(popmax|grpmax|exac|tgp|esp)"
        r"|(gnomad|exac|topmed|1000g(enomes)?|kg|esp6500|swe(ref|gen))([epgv\d]|aug|oct|si?)*"
        r"(exomes?|genomes?|joint)?((popmax|grpmax|max)?af(popmax|grpmax)?|all)"
    ),
    "cadd": r"cadd(\d*phred)?",
    "revel": r"revel(score)?",
    "alphamissense": r"ampathogenicity|alphamissense(score)?",
    "spliceai": r"spliceai(pred)?(ds(ag|al|dg|dl|max))?",
    "clinvar": r"clinsig|(clinvar)?clnsig|clinvar(sig(nificance)?)?",
}
"""The names of the fields that hold each measure, without case or punctuation."""
_LAYOUT = r"(?:Format|annotations|Annotations): *'?([^'\"]*\|[^'\"]*)"


@dataclass(frozen=True)
class Header:
    """The lines above the records.

    Attributes
    ----------
    lines
        How many lines the header takes.
    lengths, reference
        Each contig's length, and the text that names the genome.
    numbers
        Each INFO key's `Number`.
    effects_key, effect_fields
        The INFO key of the annotations by VEP, SnpEff or bcftools, and their fields in order.
    annovar
        Without those, the gene model of ANNOVAR's keys, such as refGene.
    """

    lines: int
    samples: list[str]
    lengths: dict[str, int]
    reference: str
    numbers: dict[str, str]
    effects_key: str
    effect_fields: list[str]
    annovar: str

    @property
    def has_effects(self) -> bool:
        return bool(self.effects_key or self.annovar)

    def in_info(self, measure: str) -> list[str]:
        """The INFO keys of one of `MEASURES`."""
        # With samples, INFO's AF is their own: 0.5 for each heterozygous call of one patient.
        plain = measure == "frequency" and not self.samples and {"AF", "AN"} <= self.numbers.keys()
        return ["AF"] * plain + _named(measure, self.numbers)

    def in_effects(self, measure: str) -> list[str]:
        """The annotation fields of one of `MEASURES`."""
        plain = measure == "frequency" and "AF" in self.effect_fields
        return ["AF"] * plain + _named(measure, self.effect_fields)

    def fields(self, measure: str) -> list[str]:
        return list(dict.fromkeys(self.in_effects(measure) + self.in_info(measure)))


def is_vcf(source: Any) -> bool:
    """Whether this is a file that is meant as a VCF or BCF, valid or not."""
    if not isinstance(source, Source):
        return False
    if re.search(r"\.g?vcf(\.b?gz|\.zip)?$", name_of(source).lower()) or is_bcf(source):
        return True
    return bool(re.match(r"\s*(##(fileformat=VCF|INFO=)|#CHROM\s+POS.*\sQUAL)", read_head(source)))


def read_header(source: Source) -> Header:
    """Read the lines above the records."""
    if is_bcf(source):
        text = head = bcf_header(source)
    else:
        head, text = read_head(source), read_marked_lines(source, b"#")
    titles = re.search(r"(?m)^#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO.*", text)
    if titles is None:
        cause = "it has no tab-separated #CHROM line" if head.strip() else "it is empty"
        raise InputError(f"{name_of(source)} is not valid VCF: {cause}. Export it again, whole.")
    if re.search(r"\n[^#\s]", text[titles.end() :]):  # Records were taken for the header.
        raise InputError(
            f"{name_of(source)} is not valid VCF: its lines end in a carriage return alone. "
            "Save it with Unix or Windows line endings."
        )
    samples = titles[0].strip().split("\t")[9:]
    if len(set(samples)) < len(samples):
        twice = sorted(name for name in set(samples) if samples.count(name) > 1)
        raise InputError(f"{name_of(source)} has several samples named {listing(twice)}.")
    info = dict(re.findall(r"(?m)^##INFO=<ID=([^,]+),(.*)", text))
    layouts = {
        key: [name.strip(" []*)") for name in re.split(r"[|(]", layout[1])]
        for key, line in info.items()
        if (layout := re.search(_LAYOUT, line))
    }
    wanted = {"consequence", "annotation", "effect"}
    key = min(
        (key for key, names in layouts.items() if wanted & {name.lower() for name in names}),
        key=lambda key: (key not in ("CSQ", "vep"), key == "EFF"),
        default="",
    )
    models = (name[5:] for name in info if name.startswith("Func.") and f"Gene{name[4:]}" in info)
    return Header(
        lines=len(text.removesuffix("\n").split("\n")),
        samples=samples,
        lengths={
            name[1]: int(length[1])
            for line in re.findall(r"(?m)^##contig=<(.*)", text)
            if (name := re.search(r"\bID=([^,>]+)", line))
            and (length := re.search(r"\blength=(\d+)", line))
        },
        reference=" ".join(re.findall(r'(?m)(?:^##reference=|\bassembly="?)([^\s,>]+)', text)),
        numbers={key: "".join(re.findall(r"^Number=(\w+)", line)) for key, line in info.items()},
        effects_key=key,
        effect_fields=layouts.get(key, []),
        annovar="" if key else next(models, ""),
    )


def _named(measure: str, names: Iterable[str]) -> list[str]:
    pattern = f"(dbnsfp)?({MEASURES[measure]})"
    return [n for n in names if re.fullmatch(pattern, re.sub(r"[\W_]", "", n.lower()))]
