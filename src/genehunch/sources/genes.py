"""The gene index of a new knowledge base."""

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.knowledge.genes import ALIAS, BUILDS, Genes

_PLACE = ("chromosome", "start", "end")
FEWEST_SHARED = 0.02
"""Files that share a smaller part of their names use different kinds of identifier."""
ANCHORS_AGREE = 1000
"""Bases by which the shifts on the two sides of a lifted gene may differ."""


def naming(genes: Genes | None, table: pl.DataFrame, layer: str) -> Genes:
    """For a manifest without a gene table: the genes so far, and every new name in `table`."""
    ends = (
        table[end].unique().cast(pl.String) for end in ("gene", "gene1", "gene2") if end in table
    )
    names = pl.concat(ends).drop_nulls().unique()
    if genes is not None:
        symbols, shared = genes.table["symbol"], genes.knows(names)
        if shared.sum() < FEWEST_SHARED * min(len(symbols), len(names)):
            raise InputError(
                f"{layer} names genes like {listing(names.sort().head(3))}, but the other files "
                f"like {listing(symbols.head(3))}. Use one kind of identifier, or give a table of "
                "genes with both (`genes=`)."
            )
        names = pl.concat([symbols, names.filter(~shared)])
    return Genes.from_table(names.unique().to_frame("symbol"))


def located(genes: Genes, names: pl.Series) -> pl.Series:
    """Each name's index, ranked or not. An alias is too loose a link between two databases."""
    found = genes.match(names)
    return found.select(pl.when(pl.col("matched_by") != ALIAS).then("index"))["index"]


def other_names(genes: Genes, tables: list[pl.DataFrame]) -> pl.DataFrame:
    """`Genes.other_names`, from tables of `gene`, `name` and `kind`."""
    rows = pl.concat(table.select("gene", "name", "kind") for table in tables)
    rows = rows.with_columns(located(genes, rows["gene"])).drop_nulls()
    # Of a mouse gene's several orthologs, the one of its own name is meant.
    same = (
        rows["name"].str.to_uppercase() == genes.table["symbol"][rows["index"]].str.to_uppercase()
    )
    rows = rows.with_columns(same=same).filter(pl.col("same") | ~pl.col("same").any().over("name"))
    return rows.select("name", "index", "kind").unique().sort("kind", "name", "index")


def ranking(genes: Genes, indices: pl.Series) -> Genes:
    """The genes, with those at `indices` ranked too."""
    chosen = pl.int_range(pl.len(), dtype=pl.Int32).is_in(indices.drop_nulls().implode())
    return Genes.from_table(genes.table.with_columns(pl.col("ranked") | chosen))


def with_positions(genes: Genes, places: pl.DataFrame, build: str) -> Genes:
    """The genes, with positions that they lacked on `build` taken from `places`.

    A row is matched by its id in `gene`, or else by any `symbol`. The gene then answers to that id
    too, since older files still use it. A gene on both sex chromosomes is put on X.
    """
    check_build(build)
    by_id = located(genes, places["gene"])
    by_symbol = located(genes, places["symbol"]) if "symbol" in places else by_id
    best = (
        places.with_columns(index=by_id.fill_null(by_symbol), second=by_id.is_null())
        .sort("second", pl.col("chromosome") == "Y", pl.col("start") - pl.col("end"), *_PLACE)
        .unique("index", keep="first")
        .select("index", *_PLACE, retired=pl.when("second").then("gene"))
    )
    table = genes.table.with_columns(index=pl.int_range(pl.len(), dtype=pl.Int32))
    table = table.join(best, "index", "left")
    ids = pl.concat_list(pl.col("other_ids").fill_null([]), "retired").list.drop_nulls()
    return Genes.from_table(
        table.with_columns(ids, *(pl.coalesce(f"{c}_{build}", c) for c in _PLACE))
    )


def with_lifted(genes: Genes) -> Genes:
    """The genes, with those that one build lacks carried over from the other.

    An anchor is a gene of the same length on both builds. A gene moves as its two nearest anchors
    do, if they agree.
    """
    table = genes.table
    for known, lacking in (BUILDS, BUILDS[::-1]):
        here, start, end = (pl.col(f"{column}_{known}") for column in _PLACE)
        there, new_start, new_end = (pl.col(f"{column}_{lacking}") for column in _PLACE)
        shift = pl.when(here == there, end - start == new_end - new_start).then(new_start - start)
        left, right = shift.forward_fill().over(here), shift.backward_fill().over(here)
        agreed = (left - right).abs() <= ANCHORS_AGREE
        table = table.sort(here, start, "symbol").with_columns(
            there.fill_null(pl.when(agreed).then(here)),
            new_start.fill_null(pl.when(agreed).then(start + left)),
            new_end.fill_null(pl.when(agreed).then(end + left)),
        )
    return Genes.from_table(table)


def check_build(build: str) -> None:
    if build not in BUILDS:
        raise InputError(
            f"Name each entry of positions, exons and cytobands one of {listing(BUILDS)}."
        )
