"""From a GWAS's trait to its Mendelian genes: those whose diseases alter the same measure."""

from __future__ import annotations

import re
from typing import Any

import polars as pl

from genehunch.errors import listing
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.ontology import Ontology, key_of
from genehunch.knowledge.phenotypes import UNSTATED
from genehunch.query.features import read_features
from genehunch.query.model import Seeds
from genehunch.query.phenotypes import hpo_release, phenotypes_of, resolved
from genehunch.query.terms import labelled

MOST = 100
_CHANGES = "abnormal abnormality increased decreased elevated reduced"
_FILLERS = (
    f"{_CHANGES} of the in circulating serum plasma blood systemic body total adult standing "
    "fasting estimated concentration level measurement activity amount"
)
_SAID = {
    r"(ldl|low[- ]density lipoprotein)([- ]?c(holesterol)?)?": "LDL cholesterol",
    r"(hdl|high[- ]density lipoprotein)([- ]?c(holesterol)?)?": "HDL cholesterol",
    r"bmi|body mass index|body fat( percentage)?": "=Increased body weight",
    r"birth ?weight": "=Small for gestational age=Large for gestational age",
    r"urate|uric acid": "=Hyperuricemia=Hypouricemia",
    r"rbc( count)?|red (blood )?cell count": "=Abnormal erythrocyte morphology",
    r"wbc( count)?|white (blood )?cell count": "leukocyte count",
    r"[sd]bp|(systolic|diastolic|mean arterial|pulse) (blood )?pressure": "blood pressure",
    r"e?gfr": "glomerular filtration rate",
    r"e?bmd|heel bone mineral density": "bone mineral density",
    r"hba1c|glycated ha?emoglobin": "hemoglobin A1c",
    r"tg": "triglycerides",
    r"plt": "platelet count",
    r"mcv": "mean corpuscular volume",
    r"crp": "C-reactive protein",
    r"tsh": "thyroid-stimulating hormone",
    r"igf-?1": "insulin-like growth factor 1",
    r"iop": "intraocular pressure",
}
"""Model-labelled: GWAS's names for common traits, with HPO's words or, after =, its very terms."""


def measured_terms(knowledge: Knowledge, text: str) -> list[int]:
    """The phenotypes in which a measure, such as height or LDL cholesterol, is out of range."""
    if "profiles" not in knowledge.tables or re.search(r"[\n/\\]", text):
        return []
    text = re.sub(r"\s*\(.*\)\s*$", "", text.strip())
    for said, name in _SAID.items():
        if re.fullmatch(rf"(?i)(serum |plasma |estimated )?({said})( levels?| measurement)?", text):
            text = name
    live = phenotypes_of(knowledge).ontology.live.filter(pl.col("diseases") > 0)
    if text.startswith("="):
        return live.filter(pl.col("name").is_in(text.split("=")))["term"].to_list()
    fillers = key_of(_FILLERS).split()
    words = [word for word in key_of(text).split() if word not in fillers]
    keys = pl.col("keys")
    names = live.explode("keys")
    names = names.filter(bool(words), *(keys.str.contains(word, literal=True) for word in words))
    rest = keys.str.split(" ").list.set_difference(fillers).list.sort()
    changed = keys.str.split(" ").list.set_intersection(key_of(_CHANGES).split()).list.len() > 0
    return (
        names.filter(changed, rest.list.join(" ") == " ".join(words))["term"]
        .unique()
        .sort()
        .to_list()
    )


def phenotype_trait(knowledge: Knowledge, given: Any) -> Seeds:
    """The Mendelian genes of a measure, or of anything that `phenotypes=` takes."""
    ontology = phenotypes_of(knowledge).ontology
    texts = [given] if isinstance(given, str) else given
    if (
        isinstance(texts, list)
        and len(texts) == 1
        and not ontology.is_name(text := str(texts[0]))
        and (terms := measured_terms(knowledge, text))
    ):
        return trait_seeds(knowledge, terms, [])
    return trait_seeds(knowledge, *resolved(ontology, read_features(ontology, given)))


def trait_seeds(knowledge: Knowledge, terms: list[int], notes: list[str]) -> Seeds:
    """The genes of the diseases in which one of `terms` is most usual, and most of the picture."""
    phenotypes = phenotypes_of(knowledge)
    ontology, below = phenotypes.ontology, phenotypes.ontology.descendants(terms).indices
    rows = (
        phenotypes.profiles.select("name", "genes", "terms", "frequency", size=phenotypes.sizes)
        .explode("terms", "frequency")
        .filter(pl.col("terms").is_in(below.tolist()))
    )
    share, weight = pl.col("frequency").fill_null(UNSTATED) / (pl.col("size") + 5), pl.col("weight")
    table = (
        rows.select(
            index="genes",
            weight=share / pl.col("genes").list.len().sqrt(),
            source=pl.format("{} in {}", ontology.table["name"][rows["terms"]], "name"),
        )
        .explode("index")
        .sort(-weight, "index", "source")
        .unique("index", keep="first", maintain_order=True)
        .filter(weight > 0)
    )
    named = _broadest(ontology, terms)
    notes = [
        *notes,
        f"Matched in the Human Phenotype Ontology{hpo_release(knowledge)}: "
        f"{listing(labelled(named))}. Of its {len(table):,} Mendelian genes, the "
        f"{min(len(table), MOST)} most specific are seeds.",
    ]
    flags = {"known": True, "established": False, "syndromic": True}
    table = table.head(MOST).select("index", weight / weight.max(), **flags, source="source")
    return Seeds(table, name="trait", title=listing(named["name"], 5), notes=tuple(notes))


def _broadest(ontology: Ontology, terms: list[int]) -> pl.DataFrame:
    return ontology.table[terms].filter(ontology.ancestors(terms)[:, terms].sum(axis=1) == 1)
