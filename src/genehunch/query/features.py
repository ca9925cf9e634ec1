"""Which features a patient has, and lacks. An absent one never counts as present.

So a line is refused if it has a term, and beside that anything that is not understood.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from genehunch.errors import InputError
from genehunch.formats import features as tables
from genehunch.formats import header
from genehunch.formats.cells import read_cells
from genehunch.formats.kinds import check_field
from genehunch.formats.phenopacket import is_packet, read_phenopacket
from genehunch.formats.source import MB, Pasted, Source, is_workbook, name_of, read_text
from genehunch.formats.table import counts_rows, plain
from genehunch.knowledge.ontology import Ontology, as_id

MOST_TERMS = 500
_ID = re.compile(r"(?:https?://\S*/|\b)HPO?[:_ ]?\d+", re.IGNORECASE)
_ABSENT = (
    r"not (?:present|observed|seen)|no|not|absent|excluded|negated|negative|neg|denied|none"
    r"|ruled out|HP:0040285"
)
_PRESENT = r"yes|present|observed|positive|pos"
_BEFORE = re.compile(rf"(?:(!)|(?:(NOT)|(?i:without|{_ABSENT}))\b(:)?)\s*(.*)")
_AFTER = re.compile(rf"(?i)(.*?)[\s:=(\[-]+(?:({_ABSENT})|{_PRESENT})[)\]]?")
_HINT = re.compile(rf"(?i)\b(?:{_ABSENT}|without|exclu\w+|negati\w+|lacks?|normal)\b|:$")
"""In a line without a term, this may head a list of absent features."""
_ADVICE = "Give one feature on each line, and write NOT before each that is absent."


@dataclass
class Features:
    """Ids or names, as they were written. `others` are lines in which no term was recognised."""

    observed: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)


def read_features(ontology: Ontology, given: Any) -> Features:
    """Read text, a list, a data frame, a file or a Phenopacket."""
    if isinstance(given, Mapping):
        return Features(*read_phenopacket(given, "the Phenopacket"))
    source = _source(given)
    check_field(source, "phenotypes")
    origin = name_of(source) if isinstance(source, Source) else "the data frame"
    is_text = isinstance(source, Source) and not is_workbook(source)
    text = read_text(source, 20 * MB) if is_text else ""
    if is_packet(text):
        return Features(*read_phenopacket(text, origin))
    lines = list(_lines(source, text if is_text else None))
    check_count(max(len(lines), sum(len(re.findall("[,;|]", line)) for _, line in lines) // 4))
    # A dash before every line is a bullet; before only some, it may be a minus.
    dashed = all(line.startswith("- ") for _, line in lines) and len(lines) > 1
    features = Features()
    for number, line in lines:
        bare = re.sub(r"^(\d+[.)]\s+|[*\u2022]\s*)", "", line[2:] if dashed else line)
        try:
            _read_line(ontology, bare, features)
        except InputError as error:
            raise InputError(f"Line {number:,} of {origin} ({line[:80]}) {error}") from None
    return features


def check_count(count: int) -> None:
    if count > MOST_TERMS:
        raise InputError(f"A query may have at most {MOST_TERMS} phenotypes. Give one patient's.")


def _source(given: Any) -> Any:
    if isinstance(given, Pasted) or hasattr(given, "columns"):
        return given
    if isinstance(given, str):
        named = re.search(r"\.[a-z]{2,4}$", given) and "\n" not in given
        return Path(given) if named or os.path.isfile(given) else Pasted(given)  # noqa: PTH113
    if isinstance(given, PathLike):
        return Path(given)
    return Pasted("\n".join(map(str, given if isinstance(given, Iterable) else [given])))


def _lines(source: Any, text: str | None) -> Iterator[tuple[int, str]]:
    """Rows under a header are read by their headings, and any others as they are written."""
    written = [(k, line.strip()) for k, line in enumerate((text or "").split("\n"), 1)]
    written = [(k, line) for k, line in written if line.strip(",;\t ")]
    cells = (cell for _, line in written[: header.TOP] for cell in re.split('[,;\t|"]', line))
    # R heads a bare vector "x", which elsewhere is a tick.
    words = tables.TERMS + "|x" * bool(text and text.startswith(('"x"\n', '"","x"\n')))
    if text is not None and not any(re.fullmatch(words, plain(cell)) for cell in cells):
        yield from written
        return
    table = read_cells(source, lambda sheet: header.named_row(sheet, words) is not None)
    if not table.headed and (row := header.named_row(table, words)) is not None:
        yield from ((table.lines[k], table.text_of(k)) for k in range(row))
        # Under one heading, lines are as typed, unless R put its row numbers before them.
        numbered = counts_rows(table.frame.to_series()[row + 1 :])
        if sum(map(bool, table.frame.row(row))) == 1 and text is not None and not numbered:
            yield from (each for each in written if each[0] > table.lines[row])
            return
        table = header.named_by(table, row, words=words)
    yield from tables.feature_lines(table) if table.headed or text is None else written


@dataclass
class _Piece:
    """What stands between two separators: terms, or a word on their presence.

    A denial may `reach` over the `rest` of the line, or leave that `unclear`.
    """

    terms: list[str]
    absent: bool | None = None
    reach: str = ""


def _read_line(ontology: Ontology, line: str, features: Features) -> None:
    ids = list(dict.fromkeys(as_id(found) for found in _ID.findall(line)))
    check_count(len(ids))
    texts = [] if line.startswith("#") else _split(ontology, line)
    pieces = [_piece(ontology, text, ids) for text in texts]
    terms = list(dict.fromkeys(term for piece in pieces if piece for term in piece.terms))
    parts = (part for text in texts for part in re.split(r"[():?=+]|(?<!\w)-", text))
    if not terms and not (texts and ids) and not any(map(ontology.is_name, parts)):
        if _HINT.search(line):
            raise InputError(f"has no feature that is known, yet may be about absence. {_ADVICE}")
        features.others += texts or [line]
        return
    for text, piece in zip(texts, pieces, strict=True):
        if piece is None:
            near = " or ".join(map(repr, ontology.similar(text)))
            raise InputError(
                f"has {text[:60]!r} beside a feature, and that is not understood. "
                f"{f'Did you mean {near}?' if near else _ADVICE}"
            )
    understood = [piece for piece in pieces if piece]
    if loose := {piece.absent for piece in understood if not piece.terms} - {None}:
        if len(terms) > 1 or len(loose) > 1:
            raise InputError(f"does not show which features are absent. {_ADVICE}")
        understood = [_Piece(terms, loose.pop() or any(piece.absent for piece in understood))]
    reach = ""
    absent: set[str] = set()
    for piece in understood:
        fresh = [term for term in piece.terms if term not in absent and piece.absent is None]
        if reach == "unclear" and fresh:
            raise InputError(f"does not show whether {fresh[0]!r} is absent too. {_ADVICE}")
        absent.update(piece.terms if piece.absent else fresh if reach == "rest" else ())
        reach = piece.reach or reach
    for term in terms:
        (features.excluded if term in absent else features.observed).append(term)


def _split(ontology: Ontology, line: str) -> list[str]:
    """A line cut at its separators, but for commas within a name such as `Tremor, postural`."""
    pieces = []
    for cell in re.split(r"[;|\t]", re.sub(r"^\[|\]$|\"|(?<!\w)'|'(?!\w)", "", line)):
        parts = [part.strip() for part in cell.split(",") if part.strip()]
        while parts:
            runs = range(min(len(parts), 4), 1, -1)
            whole = (n for n in runs if ontology.is_name(_words(", ".join(parts[:n]), bare=True)))
            length = next(whole, 1)
            pieces.append(", ".join(parts[:length]))
            del parts[:length]
    return pieces


def _words(text: str, *, bare: bool = False) -> str:
    """Text without ids and the marks around them; if `bare`, without a leading NOT either."""
    text = re.sub(
        rf"(?i)[\s:=-]*[(\[]?\s*(?:{_ID.pattern})(?:\s*[)\]])?(?:\s*[:=]|\s+-(?=\s+\w))?", " ", text
    )
    return re.sub(r"^NOT\b", "", text.strip()).strip() if bare else text.strip().removesuffix(".")


def _piece(ontology: Ontology, text: str, ids: list[str]) -> _Piece | None:
    """None unless all of `text` is understood. `ids` are those of its whole line."""
    if status := re.fullmatch(rf"(?i)\(?(?:({_ABSENT})|{_PRESENT})\)?", text):
        return _Piece([], bool(status[1]))
    own, words = [as_id(found) for found in _ID.findall(text)], _words(text)
    readings = [(words, _Piece(own))]
    if (before := _BEFORE.fullmatch(words)) and (len(own) < 2 or _BEFORE.fullmatch(text)):
        # "No A, B" may deny both, but NOT and ! are this program's marks for one term.
        reach = "rest" if before[3] else "" if before[1] or before[2] else "unclear"
        readings.append((before[4], _Piece(own, True, reach)))
    if (after := _AFTER.fullmatch(f" {words}")) and len(own) < 2:
        readings.append((after[1].strip(), _Piece(own, bool(after[2]))))
    for name, piece in readings:
        # Names are compared without punctuation, which could be a minus or a doubt.
        if re.search(r"^[^\w(]|[^\w)]$|\(\W*\)|\?", name):
            continue
        if own and (not name or ontology.is_label(name, own)):
            return piece
        # The label of an id may stand in a cell of its own.
        terms = [term for term in ids if not own and ontology.is_label(name, [term])][:1]
        if terms or (not own and ontology.is_name(name)):
            return _Piece(terms or [name], piece.absent, piece.reach)
    return None
