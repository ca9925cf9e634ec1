"""Results on standard output; notes and progress on standard error."""

from __future__ import annotations

import io
import re
import shutil
import sys
import time
from typing import TYPE_CHECKING, Any, TextIO

from genehunch.cli import layout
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
    print(_wrapped(reworded(text), sys.stderr), file=sys.stderr)


def say(text: str) -> None:
    """Print a result that is not a table."""
    print(_wrapped(text, sys.stdout))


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
    headings = [_cell(name.replace("_", " ")) for name in table.columns]
    rows = [list(map(_cell, row)) for row in table.iter_rows()]
    print("\n".join(layout.table(headings, rows, [c.dtype.is_numeric() for c in table], _width())))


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


def _wrapped(text: str, stream: TextIO) -> str:
    """A terminal would break a long line in the middle of a word."""
    text = _printable(text)
    if not stream.isatty():
        return text
    return "\n".join(
        part for line in text.split("\n") for part in layout.wrap(line, _width(), "  ")
    )


def _width() -> int:
    return shutil.get_terminal_size().columns


def _printable(text: str) -> str:
    """Without control characters, with which a name in a file could drive the terminal."""
    return _CONTROL.sub("\ufffd", text)
