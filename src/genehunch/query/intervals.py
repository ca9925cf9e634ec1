"""The genes of regions: typed ones, a BED file, or a table of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from genehunch.errors import InputError, listing
from genehunch.formats import header
from genehunch.formats.bed import NAME, as_intervals
from genehunch.formats.genelist import GENE_COLUMNS, GENE_WORDS, gene_headings
from genehunch.formats.table import Table
from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.genes import BUILDS, Genes
from genehunch.query import regions
from genehunch.query.builds import Clues, chromosome_names, lengths_of, past_the_end
from genehunch.query.carrying import carrying
from genehunch.query.locator import GeneLocator
from genehunch.query.model import Candidates

_REGION_WORDS = r"regions?|locus|loci|intervals?|coordinates|locations?|positions?|(cyto)?bands?"


def typed_regions(knowledge: Knowledge, texts: Sequence[str], clues: Clues) -> Candidates | None:
    """The genes of regions that were typed; None if there is no region."""
    written = regions.split_regions(texts)
    if not written:
        return None
    rows = [regions.parse_region(knowledge, text, clues.build) for text in written]
    return _located(knowledge.genes, pl.DataFrame(rows, regions.SCHEMA, orient="row"), clues)


def listed_regions(knowledge: Knowledge, cells: Table, clues: Clues) -> Candidates | None:
    """The genes of a list or a column of written regions; None if the cells are something else."""
    top = cells.frame.head(header.TOP)
    if not any(column.str.contains(regions.IS_REGION).any() for column in top):
        return None
    table = header.under_header(cells, f"{_REGION_WORDS}|{GENE_WORDS}")
    is_region = table.frame.select(pl.all().str.contains(regions.IS_REGION))
    columns = [flags.name for flags in is_region if 2 * flags.sum() > flags.count()]
    if (
        not columns
        or table.find(*GENE_COLUMNS)
        or _is_beside_genes(knowledge.genes, table, columns)
    ):
        return None
    if table.headed or cells.separator == " " or len(columns) < table.frame.width:
        # Of a band and its coordinates, the coordinates are the more exact.
        columns = [max(columns, key=lambda name: table.frame[name].str.contains(r"[:(]").sum())]
    cell = table.frame.select(pl.concat_str(columns, separator="\n", ignore_nulls=True)).to_series()
    # Without a header, a build may stand in any cell, as in "arr[hg19] 16p13.3(...)".
    telling = [cell] if table.headed else table.frame.get_columns()
    clues.read(" ".join(pl.concat(telling).drop_nulls()), table.origin)
    read_clues(table, " ".join([table.remarks, *columns]), clues)
    rows = []
    for row, text in enumerate(cell):
        try:
            written = regions.split_regions([text]) or [""]
            rows += [(*regions.parse_region(knowledge, w, clues.build), row) for w in written]
        except InputError as error:
            raise InputError(f"Line {table.lines[row]:,} of {table.origin}: {error}") from None
    loci = pl.DataFrame(rows, regions.SCHEMA | {"row": pl.UInt32}, orient="row")
    others = replace(table, frame=table.frame.drop(columns))
    named = others.find(NAME)[:1]
    names = [others.frame[name].gather(loci["row"]) for name in named]
    others = replace(others, frame=others.frame.drop(named))
    return _from_table(knowledge.genes, _labelled(loci, *names), others.taking(loci["row"]), clues)


def interval_candidates(genes: Genes, cells: Table, clues: Clues) -> Candidates | None:
    """The genes of a BED file or a table of regions; None if the cells are something else."""
    if (found := as_intervals(cells, genes.knows)) is None:
        return None
    others, loci = found
    clues.read(" ".join(loci["chromosome"].unique()), f"the accessions in {cells.origin}")
    read_clues(others, others.remarks, clues)
    loci = loci.with_columns(chromosome=chromosome_names(genes, loci["chromosome"]), in_bases=True)
    named = [others.frame[name] for name in gene_headings(others)] or [loci["name"]]
    if clues.assumed and (build := agreeing_build(genes, loci, named[0])):
        clues.add(build, f"the genes that {cells.origin} names")
    return _from_table(genes, _labelled(loci, loci["name"]), others, clues)


def _is_beside_genes(genes: Genes, table: Table, columns: list[str]) -> bool:
    """Whether the regions only say where the genes of an unheaded first column lie."""
    first = table.frame.to_series()
    if first.name in (*columns, *table.find(NAME, GENE_WORDS)):
        return False
    return 2 * genes.knows(first.filter(~first.str.contains(r"^\d+$"))).sum() > len(first)


def read_clues(table: Table, remarks: str, clues: Clues) -> None:
    """Take in any build that a column, the `remarks` or the file's name shows."""
    for name in table.find("(genome|reference|ref)?(build|assembly|genome)"):
        builds = table.frame[name].drop_nulls().unique().str.replace(r"^(3\d)$", "build$1")
        clues.read(" ".join(builds), f"the column {name!r} of {table.origin}")
    clues.read_prose(remarks, f"the top of {table.origin}")
    clues.read_prose(table.origin, f"the name {table.origin}")


def agreeing_build(genes: Genes, loci: pl.DataFrame, names: pl.Series) -> str | None:
    """The build on which far more of the regions hold the gene that they name."""
    if not names.count():
        return None
    index = genes.match(names.str.replace(r"^\d+$", ""))["index"]
    counts = {}
    for build in BUILDS:
        gene = genes.positions(build).select(pl.all().gather(index))
        inside = (gene["start"] <= loci["end"]) & (gene["end"] >= loci["start"])
        counts[build] = int((inside & (gene["chromosome"] == loci["chromosome"])).sum())
    worst, best = sorted(counts, key=counts.__getitem__)
    return best if counts[best] >= max(2, 2 * counts[worst]) else None


def _labelled(loci: pl.DataFrame, names: pl.Series | None = None) -> pl.DataFrame:
    """Regions go by their names if those tell them apart, and otherwise by their places."""
    if names is None:
        return loci
    place = pl.struct("chromosome", "start", "end")
    clear = loci.select(names.is_not_null() & (place.n_unique().over(names) == 1)).to_series()
    return loci.with_columns(label=pl.when(clear).then(names))


def _from_table(genes: Genes, loci: pl.DataFrame, others: Table, clues: Clues) -> Candidates:
    located = _located(genes, loci, clues, others)
    title = f"{others.origin} on {clues.build}"
    return replace(located, title=title, notes=others.notes + located.notes)


def _located(
    genes: Genes, loci: pl.DataFrame, clues: Clues, table: Table | None = None
) -> Candidates:
    """The genes that overlap any locus. `table` has the loci's lines and their other columns."""
    build, loci = clues.build, regions.labelled(loci)
    title = f"{listing(loci['label'].unique(maintain_order=True), 3)} on {build}"
    locator, lengths = GeneLocator(genes, build), lengths_of(genes, loci["chromosome"], build)
    if (past := loci["start"] > lengths).any():
        label, chromosome, start = loci.filter(past)["label", "chromosome", "start"].row(0)
        problem = past_the_end(chromosome, start, build)
        if table:
            table.refuse(past, problem)
        raise InputError(f"The region {label} {problem}")
    notes = locator.notes_on(loci["chromosome"].unique())
    if len(overhanging := loci["label"].filter(loci["end"] > lengths)):
        notes.append(f"Clipped at the end of the chromosome on {build}: {listing(overhanging)}.")
    clipped = loci.with_columns(end=pl.min_horizontal("end", lengths))
    pairs = locator.overlaps(clipped)
    if pairs.is_empty():
        advice = "Check the build, or widen the region."
        raise InputError(" ".join([f"There is no gene in {title}.", *notes, advice]))
    found = _as_candidates(clipped, pairs, pl.DataFrame() if table is None else table.frame)
    bare = loci.with_row_index("place").join(pairs, how="anti", left_on="place", right_on="row")
    if found.regions and len(bare):
        notes.append(f"There is no gene in {listing(bare['label'].unique().sort())} on {build}.")
    found = replace(found, title=title, build=build, notes=(*notes, *found.notes))
    if clues.assumed and loci["in_bases"].any():
        found = replace(found, assumed=True)
        if loci["in_bases"].all() and genes.positions(BUILDS[1])["start"].count():
            elsewhere = GeneLocator(genes, BUILDS[1]).overlaps(loci)
            labels = None if found.loci is None else loci["label"][elsewhere["row"]]
            found = replace(found, elsewhere=Candidates(elsewhere["index"], loci=labels))
    return found


def _as_candidates(loci: pl.DataFrame, pairs: pl.DataFrame, columns: pl.DataFrame) -> Candidates:
    number = pl.col("chromosome").cast(pl.Int32, strict=False)
    places = loci.select("label", "chromosome", "start", "end").unique()
    places = places.sort(number, "chromosome", "start", "end", "label", nulls_last=True)
    distinct = pairs["index"].unique().sort()
    if 2 * len(distinct) < pairs.height < 2 * places.height:
        unused = f", without {listing(map(repr, columns.columns))}" * bool(columns.width)
        note = f"The regions are pieces of genes, such as exons, so they were pooled{unused}."
        return Candidates(distinct, notes=(note,))
    labels = loci["label"][pairs["row"]] if places.height > 1 else None
    own = pl.DataFrame([column[pairs["row"]] for column in columns])
    return replace(carrying(pairs["index"], labels, own), regions=tuple(places.rows()))
