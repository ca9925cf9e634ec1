"""Diagnoses that are also phenotypes, such as autism, and the diseases that show them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from genehunch.knowledge.diseases import FEATURE, WIDER
from genehunch.knowledge.genes import Genes
from genehunch.knowledge.ontology import Ontology, name_key

OFTEN = 0.3
"""HPO calls a feature frequent from here on."""
NEAREST = 10
"""How many diseases of similar phenotypes vote on what a disease is a kind of."""
LARGEST_GROUP = 150
"""Likeness to a group of more diseases says little."""
MODES = {
    "autosomal dominant": ("HP:0000006", "MONDO:0000426"),
    "autosomal recessive": ("HP:0000007", "MONDO:0006025"),
    "X-linked": ("HP:0001417", "MONDO:0000425"),
    "Y-linked": ("HP:0001450", "MONDO:0000428"),
    "mitochondrial": ("HP:0001427", None),
    "with anticipation": ("HP:0003743", None),
}
"""Modes of inheritance, as HPO's terms and as Mondo's groups."""
_GENERIC = name_key(
    pl.lit("familial hereditary inherited genetic syndromic disorder disease")
).str.split(" ")


@dataclass(frozen=True, eq=False)
class Shown:
    """Which diseases show which phenotypes.

    Attributes
    ----------
    rows
        A disease's `term`, a `feature` of it among `phenotypes`, and its `frequency` or null.
    """

    diseases: Ontology
    phenotypes: Ontology
    rows: pl.DataFrame

    def inheritance(self) -> pl.DataFrame:
        """Each `term` with each `mode` that HPO or Mondo gives it."""
        parts = []
        for mode, (phenotype, group) in MODES.items():
            kinds = self.phenotypes.under(phenotype).implode()
            stated = self.rows.filter(pl.col("feature").is_in(kinds))["term"]
            terms = pl.concat([self.diseases.under(group), stated]).unique()
            parts.append(terms.to_frame().with_columns(mode=pl.lit(mode)))
        return pl.concat(parts)

    def without_strays(self) -> Ontology:
        """The hierarchy, less the subtypes that belie the phenotype that their parent is named for.

        Mondo makes a group a subtype if one member has the feature, as with 46,XY gonadal
        dysgenesis and hypertrophic cardiomyopathy. A link goes if several of the group's diseases
        are described, it does not bear the parent's name, and under a tenth have anything like the
        feature, though most of the parent's do.
        """
        child, parent = self.diseases.parents.nonzero()
        links = pl.DataFrame({"child": child, "disease": parent}).cast(pl.Int32)
        links = links.join(self.twins, "disease")
        row, below = self.diseases.descendants(links["child"]).nonzero()
        members = links[row].with_columns(term=pl.Series(below, dtype=pl.Int32))
        members = members.join(self.rows, "term", "semi")
        row, near = self.phenotypes.parents[members["feature"].to_numpy()].nonzero()
        akin = members[row].with_columns(feature=pl.Series(near, dtype=pl.Int32))
        akin = akin.join(self._implied, ["term", "feature"], "semi")
        link = ["child", "disease"]
        having = akin.group_by(link).agg(having=pl.n_unique("term"))
        counts = (
            members.group_by(link).agg(described=pl.n_unique("term")).join(having, link, "left")
        )
        described, showing = pl.col("described"), pl.col("having").fill_null(0)
        usual = (showing.sum() >= described.sum() / 2).over("disease")
        counts = counts.filter(usual, described >= 5, showing < described / 10)
        theirs = self.diseases.words(counts["child"])
        shared = _cores(self.diseases, counts["disease"]).list.set_intersection(theirs).list.len()
        strays = counts.filter(shared == 0).group_by("child").agg("disease")
        table = self.diseases.numbered.rename({"term": "child"})
        kept = pl.col("parents").list.set_difference(pl.col("disease").fill_null([])).list.sort()
        table = table.join(strays, "child", "left", maintain_order="left")
        return Ontology(table.with_columns(kept).drop("child", "disease"))

    def records(self, causes: pl.DataFrame, genes: Genes) -> pl.DataFrame:
        """For each such diagnosis, those of the `causes` whose diseases often show it."""
        often = self._implied.filter(pl.col("frequency").fill_null(OFTEN) >= OFTEN)
        pairs = pl.concat(
            [
                self.twins.join(often, "feature").select("disease", "term"),
                self._in_names(),
                self._predisposing(),
                self._alike(),
            ]
        ).unique()
        rows = pairs.join(causes, "term").sort("disease", "index", "term")
        rows = rows.unique(["disease", "index"], keep="first", maintain_order=True)
        names = self.diseases.table["name"]
        on_x = genes.positions()["chromosome"][rows["index"]].eq_missing("X")
        rows = rows.filter(on_x | ~names[rows["disease"]].str.contains("X-linked"))
        rows = rows.filter(~names[rows["disease"]].str.contains("non-?syndromic|isolated"))
        return rows.select(
            term="disease",
            index="index",
            source=names[rows["term"]],
            tier=pl.lit(FEATURE, pl.Int8),
            weight=WIDER,
        )

    @cached_property
    def twins(self) -> pl.DataFrame:
        """Each `disease` and the `feature` of its name, but for words such as familial."""
        diseases, features = _by_core(self.diseases), _by_core(self.phenotypes)
        rows = diseases.join(features.filter(pl.col("core") != ""), "core", suffix="_feature")
        # A synonym counts only where the name itself is no phenotype's.
        distance = pl.col("synonym").cast(pl.Int8) * 2 + pl.col("synonym_feature").cast(pl.Int8)
        rows = rows.filter(distance == distance.min().over("term"))
        return rows.select(disease="term", feature="term_feature").unique()

    @cached_property
    def _implied(self) -> pl.DataFrame:
        """`rows`, with every feature above theirs."""
        rows = self.rows.filter(pl.col("frequency").ne_missing(0))
        return self.phenotypes.rolled_up(rows, "feature")

    def _alike(self) -> pl.DataFrame:
        """Diseases most of whose nearest, by their phenotypes, are subtypes of one other."""
        from sklearn.neighbors import NearestNeighbors
        from sklearn.preprocessing import normalize

        pairs = self._implied.select("term", "feature").unique().sort("term", "feature")
        terms, row = np.unique(pairs["term"], return_inverse=True)
        if len(terms) <= 10 * NEAREST:
            return pl.DataFrame(schema={"disease": pl.Int32, "term": pl.Int32})
        feature = pairs["feature"].to_numpy()
        rarity = np.log(len(terms) / np.bincount(feature)[feature]).astype(np.float32)
        profiles = normalize(csr_array((rarity, (row, feature))))
        nearest = NearestNeighbors(n_neighbors=NEAREST, metric="cosine").fit(profiles)
        groups = self.diseases.ancestors(terms)
        votes = (csr_array(nearest.kneighbors_graph()) @ groups).tocoo()
        kept = (votes.data > NEAREST / 2) & (groups.sum(axis=0)[votes.col] <= LARGEST_GROUP)
        return pl.DataFrame({"disease": votes.col[kept], "term": terms[votes.row[kept]]}).cast(
            pl.Int32
        )

    def _predisposing(self) -> pl.DataFrame:
        """Mondo does not file `pancreatic cancer, susceptibility to, 2` under that cancer."""
        table = self.diseases.live
        to = name_key(pl.col("name").str.extract(r"^(.*?),? susceptibility to\b"))
        names = table.select("keys", disease="term").explode("keys")
        return names.join(table.select("term", keys=to), "keys").select("disease", "term")

    def _in_names(self) -> pl.DataFrame:
        """Diseases such as `intellectual developmental disorder with autism and macrocephaly`."""
        names = self.diseases.table["name"].str.to_lowercase().str.replace(r"\bwithout\b.*", "")
        names = " " + names.str.replace_all(r"[^\w]+", " ") + " "
        sought = self.diseases.live.filter(
            pl.col("name").str.contains(" ") | pl.col("term").is_in(self.twins["disease"].implode())
        )["term"]
        found = names.str.extract_many(names[sought].implode(), overlapping=True)
        rows = found.to_frame("name").with_row_index("term").explode("name")
        wanted = pl.DataFrame({"disease": sought, "name": names[sought]})
        return wanted.join(rows, "name").select("disease", pl.col("term").cast(pl.Int32))


def _core(key: pl.Expr) -> pl.Expr:
    words = key.str.replace(r"\blinked (.* )?x\b", "$1").str.extract_all(r"\S+")
    return words.list.set_difference(_GENERIC).list.sort()


def _cores(ontology: Ontology, terms: pl.Series) -> pl.Series:
    return ontology.table[terms].select(_core(pl.col("keys").list.first())).to_series()


def _by_core(ontology: Ontology) -> pl.DataFrame:
    """Each live `term` with the `core` of each of its names. Short synonyms are abbreviations."""
    table = ontology.live.select("term", "keys", name=pl.col("keys").list.first())
    synonym = pl.col("keys") != pl.col("name")
    rows = table.explode("keys").filter(~synonym | (pl.col("keys").str.len_chars() > 6))
    return rows.select("term", synonym=synonym, core=_core(pl.col("keys")).list.join(" "))
