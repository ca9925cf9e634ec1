"""Finds the genes in a list as people type it, or in a table.

A heading beats a guess. A bare number is a gene only under a heading that says so, or in a list
that holds no other name. Where two readings differ, it stops.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats import header
from genehunch.formats.cells import read_cells
from genehunch.formats.genelist import (
    ENTREZ,
    GENE_WORDS,
    SYMBOLS,
    WEIGHT,
    gene_headings,
    gene_share,
)
from genehunch.formats.source import LIST_LIMIT
from genehunch.formats.table import (
    MISSING,
    Table,
    counts_rows,
    first_known,
    is_numeric,
    is_unnamed,
    plain,
)
from genehunch.knowledge.genes import ALIAS, PREVIOUS, Genes

ROW_LIMIT = 2_000_000
_NUMBER = r"^\W*\d[\d.,]*([eE][-+]?\d+)?\W*$"
_NAME = r"[^,;|\t\n]+"
_SAY_WHICH = "Put `gene` above the one column that holds your genes"


def read_list_cells(genes: Genes, given: Any) -> Table:
    """The cells of a list of genes or regions."""

    def merit(sheet: Table) -> int:
        if header.named_row(sheet, f"{GENE_WORDS}|chr|chrom|chromosome") is not None:
            return 2
        return any(gene_share(column, genes.knows) >= 0.5 for column in sheet.frame)

    cells = read_cells(given, merit, LIST_LIMIT)
    if cells.frame.height > ROW_LIMIT:
        raise InputError(
            f"{cells.origin} has more than {ROW_LIMIT:,} rows, the limit for a list of genes or "
            "regions. Keep only those that you need."
        )
    return cells


def as_gene_list(genes: Genes, cells: Table) -> Table:
    """One row for each mention of a gene: its name in the first column, then the row's others."""
    table = _under_header(genes, cells)
    if table.frame.is_empty():
        raise InputError(f"There is no gene in {table.origin}: it is empty but for its header.")
    if columns := gene_headings(table):
        table = _by_heading(genes, table, columns)
    else:
        table = _by_content(genes, table)
    name = table.frame.to_series()
    blank = name.is_null() | (name.str.to_lowercase().is_in(MISSING) & ~genes.knows(name))
    if blank.any():
        lines = listing(table.lines.filter(blank))
        table = table.noting(f"Passed over lines of {table.origin} without a gene: {lines}.")
    return _without_numbers(genes, _split(genes, table.filter(~blank)))


def _under_header(genes: Genes, cells: Table) -> Table:
    """Unlike other tables, a list has no title without a header: that may be a misspelt gene."""
    if cells.headed:
        return cells
    words, fits = f"{GENE_WORDS}|{WEIGHT}", partial(gene_share, known=genes.knows)
    row = header.named_row(cells, words)
    if row is not None and (cells.frame.width == 1 or sum(map(bool, cells.frame.row(row))) > 1):
        return header.named_by(cells, row, words=words, fits=fits)
    if re.fullmatch(words, plain(cells.text_of(0))):
        # One heading above several columns is a title, as over a list that wraps.
        body = header.below(cells, 1, header=0)
        if body.frame.shape == (1, 2) and all(map(is_numeric, body.frame)):
            raise _no_genes(body)  # Two ids, or R's row name and one.
        return body
    row = header.first_row(cells)
    above = pl.concat(cells.frame[: row + 1, :2].iter_columns()).drop_nulls()
    if header.has_words_above_numbers(cells, row) and not _names(genes, above)["sure"].any():
        return header.named_by(cells, row)
    return header.below(cells)


def _by_heading(genes: Genes, table: Table, headed: list[str]) -> Table:
    """Identifiers are tried before symbols, row by row, if they mostly name the same genes."""
    columns = [name for name in headed if table.frame[name].count()]
    if not columns:
        raise InputError(f"The column {headed[0]!r} of {table.origin} is empty. Fill in the genes.")
    choices = [_prefixed(table.frame[name]) for name in columns]
    shown = next((name for name in columns if name in table.find(SYMBOLS)), columns[0])
    if len(choices) > 1:
        found = pl.DataFrame({c.name: genes.match(c)["index"] for c in choices})
        differ = found.select(
            pl.min_horizontal(pl.all()) != pl.max_horizontal(pl.all())
        ).to_series()
        if 5 * differ.sum() > differ.count():
            table.refuse(
                differ,
                f"names different genes under {listing(map(repr, columns))}. Give the columns "
                "that you do not mean other headings.",
            )
        elif differ.any():
            lines = listing(table.lines.filter(differ))
            table = table.noting(
                f"Identifiers were followed where {listing(map(repr, columns))} of "
                f"{table.origin} name different genes, on lines {lines}."
            )
        # The symbol goes last as well, for a row that fits no gene is reported by it.
        choices.append(_prefixed(table.frame[shown]))
    names = first_known(choices, genes.knows).alias(shown)
    return replace(table, frame=pl.DataFrame([names, *table.frame.drop(shown)]))


def _by_content(genes: Genes, table: Table) -> Table:
    """All cells if the list only wraps, and otherwise the one column of genes."""
    frame = table.frame[[column.name for column in table.frame if column.count()]]
    table = replace(table, frame=frame)
    if frame.width == 2 and _is_vector(table):
        return _flattened(replace(table, frame=frame[:, 1:]))
    if not table.headed and (frame.width == 1 or (frame.height == 1 and table.separator != "\t")):
        return _flattened(table)
    shares = {column.name: gene_share(column, genes.knows) for column in frame}
    top = {name: _names(genes, frame[name].head(1000)) for name in shares}
    best = max(
        shares, key=lambda name: (2 * top[name]["sure"].sum() >= len(top[name]), shares[name])
    )
    if is_numeric(frame[best]):
        return _by_numbers(table)
    own = top.pop(best)
    further = {
        name: found.filter("sure").join(own, ["row", "index"], "anti")["index"]
        for name, found in top.items()
    }
    if not table.headed and 2 * pl.concat(further.values()).n_unique() > sum(
        map(len, top.values())
    ):
        return _flattened(table)
    # In any long text some word is a gene's alias, and AR or F3 may be a category.
    named = own.filter("named")["index"].n_unique()
    # Cells of several words between commas were more likely meant to be cut at their spaces.
    miscut = table.separator in ",;" and len(own) > 1.5 * frame[best].head(1000).count()
    if 3 * own["index"].count() < len(own) or named < min(2, frame.height) or miscut:
        raise _no_genes(table)
    for name, others in further.items():
        share = others.n_unique() / max(len(top[name]), 1)
        # Between spaces an empty cell leaves no trace, and moves the row's gene to another column.
        moved = (
            table.separator == " "
            and top[name].filter("sure").join(own.filter("sure"), "row", "anti").height
        )
        if moved or 0 < shares[best] <= share or (others.n_unique() > 1 and share >= 0.5):
            raise InputError(
                f"{table.origin} has different genes in {best!r} and in {name!r}. {_SAY_WHICH}, or "
                "list the genes alone."
            )
    table = table.noting(f"Genes were read from {best!r} of {table.origin}.")
    return replace(table, frame=pl.DataFrame([frame[best], *frame.drop(best)]))


def _is_vector(table: Table) -> bool:
    """Whether two columns are a vector with its row numbers, as R and pandas write one."""
    bare = not table.headed or bool(table.find("x|v1|ids?"))
    return bare and counts_rows(table.frame.to_series())


def _by_numbers(table: Table) -> Table:
    """Numbers are genes in one row or column of them, or as the row names of a table of results."""
    frame, first = table.frame, table.frame.to_series()
    if not table.headed and frame.height == 1:
        return _flattened(table)
    row_names = table.headed and is_unnamed(first.name) and all(map(is_numeric, frame))
    if counts_rows(first) or not (row_names or first.name in table.find("ids?")):
        raise _no_genes(table)
    note = f"The numbers in {first.name!r} of {table.origin} were read as Entrez ids."
    return table.noting(note)


def _no_genes(table: Table) -> InputError:
    return InputError(
        f"No column of {table.origin} seems to hold genes. {_SAY_WHICH}, or `entrez_id` if they "
        "are numbers. Regions need the columns `chromosome`, `start` and `end`. A GWAS's "
        "variants go in `loci=`."
    )


def _flattened(table: Table) -> Table:
    names = table.frame.select(gene=pl.concat_str(pl.all(), separator=",", ignore_nulls=True))
    remark = r"(^|[\s,])#[\s,].*"
    if (remarked := names["gene"].str.contains(remark)).any():
        lines = listing(table.lines.filter(remarked))
        table = table.noting(f"Passed over what follows # in {table.origin}, on lines {lines}.")
    return replace(table, frame=names.select(pl.all().str.replace(remark, "")), headed=False)


def _names(genes: Genes, cells: pl.Series) -> pl.DataFrame:
    """Each word's `row` and `index`; `named` unless by an alias, `sure` if by a current name."""
    words = cells.str.extract_all(r"[^,;|\s]+").to_frame("word").with_row_index("row")
    words = words.explode("word").drop_nulls()
    found = genes.match(words["word"])
    sure = (found["matched_by"] < PREVIOUS) & ~words["word"].str.contains(_NUMBER)
    return words.with_columns(
        found["index"], sure=sure.fill_null(False), named=found["matched_by"] != ALIAS
    )


def _split(genes: Genes, table: Table) -> Table:
    """Give each gene of a cell its own row. Spaces separate only words that are mostly genes."""
    cells = table.frame.to_series()
    if not cells.str.contains(r"[,;|\s]").any():
        return table
    names = cells.str.extract_all(_NAME).to_frame("name").with_row_index("row").explode("name")
    names = names.with_columns(pl.col("name").str.strip_chars()).filter(pl.col("name") != "")
    if names["name"].str.contains(r"\s").any():
        words = _names(genes, names["name"])
        named = pl.col("index").is_not_null() & ~pl.col("word").str.contains(_NUMBER)
        mostly = words.group_by("row", maintain_order=True).agg(
            "word",
            apart=(pl.mean("sure") >= 0.5)
            | named.all()
            | pl.col("word").str.contains(_NUMBER).all(),
        )
        apart = mostly["apart"] & ~genes.knows(names["name"])
        parts = pl.when(apart).then(mostly["word"]).otherwise(pl.concat_list("name"))
        names = names.with_columns(name=parts).explode("name")
    table = table.taking(names["row"])
    return replace(table, frame=table.frame.with_columns(names["name"].alias(cells.name)))


def _without_numbers(genes: Genes, table: Table) -> Table:
    """Leave out bare numbers among names, and refuse numbers that are no list of Entrez ids."""
    names = table.frame.to_series()
    numbers = names.str.contains(_NUMBER)
    if not numbers.any() or (
        names.name in gene_headings(table) and "symbol" not in plain(names.name)
    ):
        return table
    if genes.knows(names.filter(~numbers)).any():
        # In a base of the user's own, a number may be a gene's very symbol.
        numbers &= ~names.is_in(genes.table["symbol"].implode())
        note = (
            f"Numbers among the names in {table.origin} were not read as genes: "
            f"{listing(names.filter(numbers).unique(maintain_order=True))}. Write an Entrez id "
            "like NCBIGene:2175."
        )
        return table.filter(~numbers).noting(note) if numbers.any() else table
    if not table.headed and (2 * genes.knows(names).sum() < len(names) or _counts(names)):
        raise _no_genes(table)
    return table


def _counts(names: pl.Series) -> bool:
    return len(names) > 2 and counts_rows(names)


def _prefixed(column: pl.Series) -> pl.Series:
    """A bare number under a heading that names its kind is an id of that kind."""
    heading = plain(column.name)
    prefix = "HGNC" if "hgnc" in heading else "NCBIGene" if re.fullmatch(ENTREZ, heading) else ""
    return column.str.replace(r"^(\d+)(\.0)?$", f"{prefix}:$1") if prefix else column
