"""What VEP, SnpEff, bcftools and ANNOVAR say of each allele."""

from __future__ import annotations

import polars as pl

from genehunch.formats.vcf.header import MEASURES, Header
from genehunch.formats.vcf.records import info_text, info_value

_FIELDS = {
    "allele": ("allele",),
    "allele_number": ("allele_num", "genotype_number", "genotypenum"),
    "dna_change": ("dna_change",),
    "consequence": ("consequence", "annotation", "effect"),
    "symbol": ("symbol", "gene_name", "hgnc"),
    "id": ("gene", "gene_id"),
    "change": ("hgvsp", "hgvs.p", "amino_acid_change"),
    "biotype": ("biotype", "transcript_biotype", "gene_biotype"),
    "loftee": ("lof",),
}
SPELLINGS = {
    "stopgain": "stop_gained",
    "stoploss": "stop_lost",
    "startloss": "start_lost",
    "nonsynonymous_snv": "missense_variant",
    "nonframeshift": "inframe",
    "ncrna_splicing": "splice_region_variant",
    "splicing": "splice_site_variant",
    "ncrna_exonic": "non_coding_transcript_exon_variant",
    "utr5": "5_prime_utr_variant",
    "utr3": "3_prime_utr_variant",
    "non_synonymous_coding": "missense_variant",
    "frame_shift": "frameshift_variant",
    "splice_site_acceptor": "splice_acceptor_variant",
    "splice_site_donor": "splice_donor_variant",
    "splice_site_region": "splice_region_variant",
    "codon_": "inframe_",
    "exon_deleted": "exon_loss_variant",
}
"""ANNOVAR's words and SnpEff's old ones, as the Sequence Ontology has them."""
PATHOGENIC, BENIGN = 1, -1
_PATHOGENIC = r"(?i)(^|[^a-z_])_?((likely|probable)[_ -])?pathogenic($|[^a-z])|(^|[,|])[45]($|[,|])"
_BENIGN = r"(?i)benign|non-pathogenic|(^|[,|])[23]($|[,|])"
"""Before 2017, ClinVar wrote its classes as numbers."""


def read_effects(alleles: pl.DataFrame, header: Header) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The alleles' annotations, as a rule one per transcript; and each allele's `MEASURES`.

    Returns
    -------
    effects
        The `row` of `alleles`, `consequence`, `symbol`, `id`, `change`, `biotype` and `loftee`.
    measures
        The highest of each, or null. `clinvar` is `PATHOGENIC`, `BENIGN`, or 0 if it is both.
    """
    alleles = alleles.with_row_index("row")
    if header.annovar:
        # ANNOVAR repeats all of its keys for each allele.
        parts = pl.col("info").str.split("ALLELE_END")
        own = pl.when(parts.list.len() > 2).then(
            parts.list.get(pl.col("number") - 1, null_on_oob=True)
        )
        alleles = alleles.with_columns(info=pl.coalesce(own, "info"))
    effects = _from_annovar(alleles, header) if header.annovar else _from_entries(alleles, header)
    measures = {}
    for measure in MEASURES:
        texts = [
            *(
                effects.select("row", text=f"{measure} {name}")
                for name in header.in_effects(measure)
            ),
            *(alleles.select("row", text=_info(header, key)) for key in header.in_info(measure)),
        ]
        measures[measure] = _measured(measure, texts, len(alleles))
    old = pl.col("consequence").str.to_lowercase()
    if header.annovar or header.effects_key == "EFF":
        words = old.str.replace_many(SPELLINGS, leftmost=True)
        effects = effects.with_columns(consequence=words)
    kept = ("row", "consequence", "symbol", "id", "change", "biotype", "loftee")
    return effects.select(kept), pl.DataFrame(measures)


def _info(header: Header, key: str) -> pl.Expr:
    if key == "AF":  # Too few genomes are a family or a patient, not a population.
        genomes = info_text("AN").cast(pl.Int64, strict=False)
        return pl.when(genomes >= 1000).then(info_value(header, key))
    if key == "SpliceAI":  # Its own entries, one for each allele and gene, start with the allele.
        entries = ("," + info_text(key)).str.extract_all(
            pl.format(",{}|", "stated").str.escape_regex() + "[^,]*"
        )
        return entries.list.join("")
    return info_value(header, key)


def _measured(measure: str, parts: list[pl.DataFrame], count: int) -> pl.Series:
    """For each allele, the highest value among the `text`s of its `row`."""
    values = pl.Series(dtype=pl.Float64).clear(count)
    if not parts:
        return values
    rows, text = (
        pl.concat(parts).filter(pl.col("text") != "", pl.col("text") != "."),
        pl.col("text"),
    )
    if measure == "clinvar":
        is_for, is_against = (text.str.contains(words).any() for words in (_PATHOGENIC, _BENIGN))
        found = rows.group_by("row").agg(value=is_for.cast(pl.Int8) - is_against.cast(pl.Int8))
    else:
        # Annotators join several values, and write -, . or -1 for an unknown one. Beside
        # SpliceAI's scores stand their distances, which are whole numbers.
        number = r"-?\b[01]\.\d+" if measure == "spliceai" else r"-?\d*\.?\d+(?:[eE][-+]?\d+)?"
        value = pl.col("value").cast(pl.Float64, strict=False)
        rows = rows.unique().with_columns(
            value=text.str.replace_all(r"\\x3[bd]", ",").str.extract_all(number)
        )
        found = rows.explode("value").filter(value >= 0).group_by("row").agg(value.max())
    return values.scatter(found["row"], found["value"])


def _from_entries(alleles: pl.DataFrame, header: Header) -> pl.DataFrame:
    """The entries under the header's key, each with the allele that it is about."""
    places = {name.lower(): k for k, name in enumerate(header.effect_fields)}
    wanted = {
        column: next((places[name] for name in names if name in places), None)
        for column, names in _FIELDS.items()
    }
    wanted |= {
        f"{m} {name}": places[name.lower()] for m in MEASURES for name in header.in_effects(m)
    }
    text = info_text(header.effects_key) if header.effects_key else pl.lit(None, pl.String)
    if header.effects_key == "EFF":
        text = text.str.replace_all("(", "|", literal=True).str.replace_all(")", "", literal=True)
    entry = pl.col("entry")
    entries = (
        alleles.select("row", entry=text.str.split(","))
        .explode("entry")
        # bcftools writes @ and a place where another record holds the consequence.
        .filter(entry.str.contains("|", literal=True))
        .with_columns(entry.str.split_exact("|", max(k or 0 for k in wanted.values())))
        .select(
            "row",
            *(
                (pl.lit(None, pl.String) if k is None else entry.struct[k]).alias(c)
                for c, k in wanted.items()
            ),
        )
    )
    sites = alleles.select(
        "written", "stated", "alts", "number", "ref", "alt", "growth", "structural"
    )
    entries = entries.hstack(sites[entries["row"]])
    fit = _fit(trims="consequence" in places)
    return entries.filter(fit == fit.max().over("row"), fit > 0)


def _fit(*, trims: bool) -> pl.Expr:
    """How surely an entry is about an allele. Only the surest count, and none at 0 or less.

    Splitting a record after annotation leaves every allele's entries on each part, so even a lone
    allele must be matched.
    """
    allele, stated, alts = pl.col("allele"), pl.col("stated"), pl.col("alts")
    several, growth = alts != stated, pl.col("growth")

    def bare(bases: pl.Expr) -> pl.Expr:
        return bases.str.slice(1).replace("", "-")

    # Where a record has an indel, VEP drops the first base if all of its alleles share it.
    first = pl.col("written").str.head(1)
    sharing = ("," + alts).str.count_matches("," + first, literal=True)
    shared = sharing + alts.str.count_matches("*", literal=True) > alts.str.count_matches(",")
    own = pl.when(shared & trims).then(bare(stated)).otherwise(stated)
    minimal = pl.when(growth != 0).then(bare(pl.col("alt"))).otherwise("alt")
    numbered = pl.col("allele_number").cast(pl.Int64, strict=False) == pl.col("number")
    changed = pl.col("dna_change").str.extract(r"^\d+\w+>(\w+)$") == stated
    named = (
        pl.when(several & numbered.is_not_null())
        .then(4 * numbered)
        .when(several & changed.is_not_null())
        .then(4 * changed)
        .when(allele.is_null() | (allele == own))
        .then(4)
        .when(allele == minimal)
        .then(3)
        .when(allele == stated)
        .then(2)
        # Some tools have words of their own, such as "deletion".
        .otherwise(pl.col("structural") | ~allele.str.contains("^[-ACGTN]+$"))
    )
    # With --minimal, two deletions are both written -, and only the frame tells them apart.
    shifts = pl.col("consequence").str.contains("frameshift")
    framed = shifts | pl.col("consequence").str.contains("inframe")
    clash = (several & framed & (shifts == (growth % 3 == 0))).fill_null(False)
    return named * (1 - 0.1 * clash)


def _from_annovar(alleles: pl.DataFrame, header: Header) -> pl.DataFrame:
    """An entry for each gene that ANNOVAR names."""

    def value(key: str) -> pl.Expr:
        text = info_text(f"{key}.{header.annovar}").replace(".", None)
        return text.str.replace_all(r"\x3b", ",", literal=True)

    place, change = value("Func"), value("ExonicFunc").replace("unknown", None)
    words = pl.concat_str(change, place.str.replace_all(",", "&"), separator="&", ignore_nulls=True)
    words = (
        pl.when(change.is_null())
        .then(words.str.replace(r"^exonic", "coding_sequence_variant"))
        .otherwise(words.str.replace("&exonic", ""))
    )
    blank = dict.fromkeys(("id", "biotype", "loftee"), pl.lit(None, pl.String))
    return (
        alleles.select(
            "row",
            consequence=words,
            symbol=value("Gene").str.split(","),
            change=value("AAChange").str.extract(r"\bp\.[^,]*", 0),
            **blank,
        )
        .explode("symbol")
        .drop_nulls(["symbol", "consequence"])
    )
