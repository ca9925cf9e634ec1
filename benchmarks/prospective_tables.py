"""The tables that follow from the prospective benchmark's ranks."""

import polars as pl
from publishing import markdown, place

import genehunch
from genehunch.formats.gmt import read_gmt

PAGE = "docs/accuracy.md"
MEASURES = {
    "Recall at 100": ("genome", "recall_at_100"),
    "MRR": ("genome", "mrr"),
    "First in interval": ("interval", "recall_at_1"),
    "Interval 1-AUC": ("interval", "auc"),
}
PEERS = ("rwr", "multiplex-rwr", "heat", "diamond", "genemania", "logistic", "logistic, tuned")


def strata(ranks, folder):
    """An evaluation for each stratum. `hunch` is the mean of its training seeds."""
    seeds = ranks.filter(pl.col("method").str.starts_with("hunch#")).with_columns(
        method=pl.lit("hunch")
    )
    whole = genehunch.Evaluation(pl.concat([seeds, ranks]), "genome")
    disorder = pl.col("query").is_in(read_gmt(folder / "disorders-found.gmt")["set"].to_list())
    pairs = read_gmt(folder / "disorders-found-unlinked.gmt").select(
        pl.format("{} {}", "set", "gene")
    )
    unlinked = pl.format("{} {}", "query", "entrez_id").is_in(pairs.to_series().to_list())
    old = [int(gene) for gene in (folder / "disease-genes-2020.txt").read_text().split()]
    return {
        "All pairs": whole.where(disorder),
        "Linked": whole.where(disorder & ~unlinked),
        "Unlinked": whole.where(unlinked),
        "New to any disease": whole.where(disorder & ~pl.col("entrez_id").is_in(old)),
        "One or two seeds": whole.where(~disorder),
    }


def estimate(result, label, measure, *, interval=True):
    among, metric = MEASURES[measure]
    row = result.where(pl.col("method") == label).within(among).intervals(metric)
    mean, low, high = row.select("mean", "low", "high").row(0)
    if metric == "auc":
        mean, low, high = 1 - mean, 1 - high, 1 - low
    return f"{mean:.3f} ({low:.2f} to {high:.2f})" if interval else f"{mean:.3f}"


def difference(result, label, other, measure):
    among, metric = MEASURES[measure]
    both = result.where(pl.col("method").is_in([label, other])).within(among)
    first, *gap = both.pairs(metric).select("method", "difference", "low", "high").row(0)
    sign = (1 if first == label else -1) * (-1 if metric == "auc" else 1)
    low, high = sorted(sign * bound for bound in gap[1:])
    return f"{sign * gap[0]:+.3f} ({low:+.3f} to {high:+.3f})"


def league(parts):
    inputs = dict(genehunch.list_methods().select("method", "needs").iter_rows())
    inputs["logistic, tuned"] = "every layer"
    whole = parts["All pairs"]
    costs = whole.ranks.group_by("method").agg(pl.col("seconds", "megabytes").mean())
    table = whole.summary.join(costs, "method").filter(pl.col("method").is_in(list(inputs)))
    rows = [
        [
            f"`{label}`",
            *(estimate(whole, label, name) for name in ("Recall at 100", "MRR", "Interval 1-AUC")),
            estimate(parts["Unlinked"], label, "Recall at 100"),
            f"{seconds:.2g}",
            f"{megabytes:,.0f}",
            inputs[label].removesuffix(", torch"),
        ]
        for label, seconds, megabytes in table.sort("recall_at_100", descending=True)
        .select("method", "seconds", "megabytes")
        .iter_rows()
    ]
    header = ["Method", "Recall at 100", "MRR", "Interval 1-AUC", "Unlinked: recall at 100"]
    return markdown([*header, "CPU seconds a query", "Peak MB", "Inputs"], rows)


def publish(ranks, folder):
    parts = strata(ranks, folder)
    whole, labels = parts["All pairs"], ranks["method"].unique(maintain_order=True).to_list()
    shown = [
        label
        for label in ("hunch", "genemania", "logistic", "rwr", "papers")
        if label in [*labels, "hunch"]
    ]
    rows = [
        [name, f"`{label}`", *(estimate(part, label, measure) for measure in MEASURES)]
        for name, part in parts.items()
        for label in shown
    ]
    place(PAGE, "strata", markdown(["Stratum", "Method", *MEASURES], rows))
    columns = [("All pairs", "Recall at 100"), ("All pairs", "Interval 1-AUC")]
    columns += [("Unlinked", "Recall at 100"), ("Unlinked", "Interval 1-AUC")]
    header = [f"{stratum}: {measure[0].lower()}{measure[1:]}" for stratum, measure in columns]
    rows = [
        [f"`{peer}`", *(difference(parts[s], "hunch", peer, measure) for s, measure in columns)]
        for peer in PEERS
        if peer in labels
    ]
    place(PAGE, "peers", markdown(["`hunch` less", *header], rows))
    rows = [
        [
            label,
            estimate(whole, label, "Recall at 100"),
            *(difference(parts[s], label, "hunch#0", measure) for s, measure in columns[:3]),
        ]
        for label in labels
        if label.startswith(("without", "string"))
    ]
    changes = ["Change", "Change in interval 1-AUC", "Change in unlinked recall"]
    place(PAGE, "ablations", markdown(["`hunch`", "Recall at 100", *changes], rows))
    place(PAGE, "league", league(parts))
    names = {
        "hunch": "**`hunch`**, the default",
        "genemania": "GeneMANIA's method, given this package's layers",
        "logistic": "GenePlexus's recipe, on STRING",
        "rwr": "MultiXrank's random walk, on STRING",
        "papers": "Most published genes first, ignoring the disease",
    }
    rows = [
        [
            names[label],
            estimate(whole, label, "Recall at 100"),
            estimate(parts["Unlinked"], label, "Recall at 100"),
            estimate(whole, label, "First in interval", interval=False),
        ]
        for label in shown
    ]
    header = [
        "Method",
        "In the genome's top 100",
        "The same, unlinked genes",
        "First of 100 neighbours",
    ]
    place("README.md", "headline", markdown(header, rows))
