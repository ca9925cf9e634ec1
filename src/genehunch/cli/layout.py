"""Text for a terminal, in which no word, name or coordinate is ever broken."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

_GAP, _NARROWEST, _SENTENCE = 2, 24, 45
"""Between columns; and the least width for text, and for that of the last column."""


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """At least one line."""
    whole = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.wrap(text, max(width, 1), subsequent_indent=indent, **whole) or [""]  # type: ignore[arg-type]


def table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool], width: int
) -> Iterator[str]:
    """Aligned columns, with long text wrapped. Columns that do not fit go below their row."""
    columns = list(zip(headings, *rows, strict=True))
    whole = [max(map(len, column)) for column in columns]
    longest = [
        max(len(word) for cell in column for word in cell.split() or [""]) for column in columns
    ]
    least = [max(word, min(full, _NARROWEST)) for word, full in zip(longest, whole, strict=True)]
    least[-1] = max(least[-1], min(whole[-1], _SENTENCE))
    count = max(
        k for k in range(1, len(least) + 1) if k == 1 or sum(least[:k]) + _GAP * (k - 1) <= width
    )
    widths = least[:count]
    for k in sorted(range(count), key=whole.__getitem__):
        widths[k] = min(whole[k], widths[k] + max(width - sum(widths) - _GAP * (count - 1), 0))
    for number, row in enumerate([headings, *rows]):
        for line in zip_longest(*map(wrap, row, widths), fillvalue=""):
            cells = (
                c.rjust(w) if right else c.ljust(w)
                for c, w, right in zip(line, widths, numeric, strict=False)
            )
            yield (" " * _GAP).join(cells).rstrip()
        if not number:
            yield "-" * (sum(widths) + _GAP * (count - 1))
        for heading, cell in zip(headings[count:], row[count:], strict=True):
            if number and cell:
                yield from wrap(f"    {heading}: {cell}", width, 6 * " ")
