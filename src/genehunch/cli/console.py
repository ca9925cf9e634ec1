"""Results on standard output; notes and progress on standard error."""

from __future__ import annotations

import io
import re
import sys
import time
from typing import TYPE_CHECKING, Any

from genehunch.errors import reworded

if TYPE_CHECKING:
    import polars as pl

_QUIET = 1.0
"""Seconds of work before progress shows."""
_LOG_EVERY = 15.0
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def prepare() -> None:
    """Results in a pipe or a file are UTF-8 in any locale. A terminal shows what it can."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            encoding=None if interactive() else "utf-8", errors="backslashreplace"
        )


def note(text: str) -> None:
    """Tell the user something that is not a result, with any option in it as a flag."""
    text = reworded(text, lambda name: f"--{name.replace('_', '-')}")
    print(_printable(text), file=sys.stderr)


def say(text: str) -> None:
    """Print a result that is not a table."""
    print(_printable(text))


def interactive() -> bool:
    """Whether results go to a terminal."""
    return sys.stdout.isatty()


def show(table: pl.DataFrame) -> None:
    """Print a table: aligned on a terminal, and tab-separated into a pipe."""
    if not interactive():
        from genehunch.report.tables import write_stream

        write_stream([table], buffer := io.BytesIO(), ".tsv")
        sys.stdout.write(buffer.getvalue().decode())
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in table.get_columns():
        numeric = column.dtype.is_numeric()
        shown.add_column(
            Text(_cell(column.name.replace("_", " "))),
            justify="right" if numeric else "left",
            overflow="fold",
        )
    for row in table.iter_rows():
        shown.add_row(*(Text(_cell(value)) for value in row))
    Console().print(shown)


class Bars:
    """Progress bars on a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET
        self._display: Any = None
        self._tasks: dict[str, Any] = {}

    def __enter__(self) -> Bars:
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()

    def update(self, task: str, done: int, total: int | None) -> None:
        if done == total:
            if task in self._tasks:
                self._display.remove_task(self._tasks.pop(task))
                if not self._tasks:
                    self._display.stop()
        elif time.monotonic() < self._due:
            return
        elif sys.stderr.isatty():
            self._draw(task, done, total)
        else:
            note(f"{task}: {done:,}" + (f" of {total:,}" if total else ""))
            self._due = time.monotonic() + _LOG_EVERY

    def _draw(self, task: str, done: int, total: int | None) -> None:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        if not self._tasks:
            console = Console(stderr=True)
            self._display = Progress(console=console, transient=True, redirect_stdout=False)
            self._display.start()
        if task not in self._tasks:
            self._tasks[task] = self._display.add_task(escape(task))
        self._display.update(self._tasks[task], completed=done, total=total)


def _cell(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        from genehunch.report.wording import number

        return number(value)
    return _printable(", ".join(map(str, value)) if isinstance(value, list) else str(value))


def _printable(text: str) -> str:
    """Without control characters, with which a name in a file could drive the terminal."""
    return _CONTROL.sub("\ufffd", text)
