"""What reports call things, and the paragraphs that say how a result was made."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import polars as pl

from genehunch.errors import listing
from genehunch.evaluation.statistics import LEVEL
from genehunch.knowledge.base import Source

if TYPE_CHECKING:
    from genehunch.evaluation.result import Evaluation
    from genehunch.ranking.reasons import Explanation
    from genehunch.ranking.result import Ranking

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
BEST = {
    "known": "Best known gene",
    "other": "Best gene of another disease",
    "new": "Best gene new to disease",
}
_TESTS = (
    ", with 95% percentile bootstrap intervals. Methods were compared by Friedman's test, and in "
    "pairs by Wilcoxon's signed-rank test with Holm's correction."
)
_SPLITS = {
    "patients": "Each solved patient's gene was sought from the phenotypes alone",
    "chromosomes": "Each solved locus was ranked with weights fitted on the other chromosomes",
    "held-out": "The genes to find were held out: they were given apart from the known genes",
    "loo": "Each gene was hidden in turn, from every disease",
    "kfold": "Genes were dealt into {folds} folds, and each fold was hidden from every disease",
    "least-studied": "The least studied third of the genes was hidden from every disease",
}


def label(text: str, most: int = 40) -> str:
    """A user's text, cut short and free of characters that XML cannot hold."""
    text = _NOT_XML.sub("\ufffd", text)
    return text if len(text) <= most else text[: most - 1] + "…"


def sentence(text: str) -> str:
    """A clause, with a capital and a full stop."""
    return f"{text[:1].upper()}{text[1:]}."


def counted(count: int, noun: str) -> str:
    """A number and its noun: 1 gene, 1,200 genes."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def number(value: float | None) -> str:
    """A rank in full, or any other value to three digits."""
    if value is None:
        return ""
    return f"{value:,.10g}" if float(2 * value).is_integer() else f"{value:.3g}"


def chance(probability: float) -> str:
    """A probability to two digits, which never reads as a certainty that it is not."""
    return "over 0.99" if 0.995 <= probability < 1 else f"{probability:.2g}"


def percent(share: float) -> str:
    """As `chance`, in per cent."""
    if share < 0.0005:
        return "<0.1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.{int(share < 0.1)}%}"


def standing(case: Explanation, ranking: Ranking) -> str:
    """Where a gene stands in a ranking."""
    if case.probability is None:
        return f"not listed, status {case.status}"
    return (
        f"rank {number(case.rank)} of {ranking.table.height:,}, probability "
        f"{chance(case.probability)}, status {case.status}"
    )


def file_stem(ranking: Ranking) -> str:
    """A name for a result's files, from its query and its candidates."""
    parts = (ranking.seeds.title, ranking.candidates.title if ranking.candidates else "genome")
    words = (
        re.findall(r"\w+", re.sub(r" \(\w+:\d+\)| on GRCh\d+|(?<=\d),", "", part)) for part in parts
    )
    return "_".join("-".join(each)[:50] for each in words)


def metric_name(metric: str) -> str:
    """A metric's column name in words: `auc_at_5` is AUC at 5."""
    words = metric.split("_")
    return " ".join(word.upper() if word in ("auc", "mrr", "f1") else word for word in words)


def ranking_methods(ranking: Ranking) -> str:
    """A paragraph to paste into a paper."""
    record, method, candidates = ranking.provenance, ranking.method, ranking.candidates
    seeds = ranking.knowledge.genes.table["symbol"][ranking.query.genes]
    suspects = candidates.title if candidates else "the whole genome"
    published = re.search(r"\d{4}", method.citation)
    kept = f", keeping {' and '.join(record['status'])} ones" * (len(record["status"]) < 3)
    likeness = [
        f"Likeness to the seeds was scored by the method {_method(record)}.",
        f"The method follows {method.citation}." if published else "",
        f"The query was {ranking.seeds.title}, which gave {counted(len(seeds), 'seed gene')}: "
        f"{listing(seeds, 50)}.",
    ]
    sentences = [
        f"We ranked {counted(ranking.indices.n_unique(), 'candidate gene')} ({suspects}{kept}) "
        f"with genehunch {record['genehunch']}, by the sum of these terms of their log odds: "
        f"{', '.join(term.name for term in ranking.listed.terms)}.",
        *(likeness if ranking.scorer else ()),
        *(term.method for term in ranking.studies),
        ranking.calibration.sentence,
        _data(record),
        _credits(ranking.knowledge.sources),
    ]
    if record["permutations"]:
        sentences.append(
            f"Empirical p-values come from {counted(record['permutations'], 'random seed set')}, "
            "matched in size and in how well studied their genes are; they are not corrected for "
            "multiple testing."
        )
    return " ".join(filter(None, [*sentences, f"The random seed was {record['seed']}."]))


def evaluation_methods(result: Evaluation, sources: Iterable[Source]) -> str:
    """A paragraph to paste into a paper."""
    record = result.provenance
    methods = (
        _method(made) if name == made["method"] else f"{name}, that is {_method(made)}"
        for name, made in record["methods"].items()
    )
    seen = result.summary.filter("retrospective")["method"]
    among = {
        "genome": f"up to {result.ranks['candidates'].to_numpy().max():,} genes",
        "status": "the genes of its status (known, known for another disease, or new)",
        "interval": f"its 99 nearest genes on {record.get('build')}",
        "locus": "the genes within 500 kb of the lead variant",
    }
    sentences = [
        f"We evaluated these methods with genehunch {record['genehunch']}: {'; '.join(methods)}.",
        f"{_SPLITS[record['split']].format_map(record)}.",
        f"Each gene was ranked among {among[result.among]}"
        + ("," if result.sets else ", leaving out the disease's other genes,")
        + " and ties shared their mean rank.",
        f"Figures are means over {_units(result)}"
        + (", which were too few to test." if result.is_small else _TESTS),
        "These methods had learnt from some of the genes that they were to find, so their figures "
        f"are retrospective: {listing(seen, 50)}."
        if len(seen)
        else "",
        _data(record),
        _credits(sources),
        f"The random seed was {record['seed']}.",
    ]
    return " ".join(filter(None, sentences))


def verdict(result: Evaluation) -> str:
    """Which method is best, and whether its lead over the next is significant."""
    metric, count = result.headline, result.summary["queries"][0]
    (best, value), *rest = result.summary.sort(metric, descending=True, maintain_order=True)[
        "method", metric
    ].rows()
    said = f"{best} has the best {metric_name(metric)}, {value:.3f}"
    if not rest:
        return f"{said}."
    second, other = rest[0]
    if result.is_small:
        return (
            f"{said} against {other:.3f} for {second}, but there are too few {_units(result)} "
            f"({count}) to tell whether it is better."
        )
    pair = result.pairs().filter(
        pl.col("method").is_in([best, second]), pl.col("other").is_in([best, second])
    )
    p_value = pair["p_holm"].item()
    return (
        f"{said}, {'and' if p_value < LEVEL else 'but'} its lead over {second} ({other:.3f}) is "
        f"{'' if p_value < LEVEL else 'not '}significant (Holm's p = {p_value:.2g})."
    )


def _units(result: Evaluation) -> str:
    return "loci" if result.sets else "diseases"


def _method(record: Mapping[str, Any]) -> str:
    facts = [f"{key} = {value}" for key, value in record["options"].items() if value is not None]
    if weights := record.get("weights_checksum"):
        facts.append(f"weights checksum {weights[:12]}")
    return record["method"] + (f" with {', '.join(facts)}" if facts else "")


def _data(record: Mapping[str, Any]) -> str:
    checksum = f" (checksum {record['data_checksum'][:12]})" if record["data_checksum"] else ""
    traits = [name for name in record.get("traits", ()) if name != "papers"]
    besides = [f"the gene traits {', '.join(traits)}"] * bool(traits)
    besides += ["the genes and phenotypes of other diseases"] * record.get("other_diseases", False)
    return (
        f"The knowledge base was {record['data']}{checksum}, and the layers available to a method "
        f"were {', '.join(record['layers'])}{''.join(f'; with {more}' for more in besides)}."
    )


def _credits(sources: Iterable[Source]) -> str:
    """Each maker once, with its releases. A credit's first clause names the maker."""
    releases: dict[str, dict[str, None]] = {}
    for source in sources:
        maker = re.split(r", as |\. ", source.credit or source.name)[0]
        release = "" if "not stated" in source.release.lower() else source.release
        releases.setdefault(maker, {})[release] = None
    named = [
        maker + (f" ({stated})" if (stated := ", ".join(filter(None, versions))) else "")
        for maker, versions in releases.items()
    ]
    return f"Data sources: {'; '.join(named)}." if named else ""
