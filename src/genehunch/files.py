"""Paths, and writing that never leaves half a file."""

import os
import platform
import shutil
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from genehunch.errors import InputError


def draft_prefix(folder: Path) -> str:
    """How this process names its unfinished files. Those of dead ones in `folder` are cleared."""
    start = f".genehunch-draft-{zlib.crc32(platform.node().encode()):08x}-"
    for path in folder.glob(f"{start}*"):
        from psutil import pid_exists

        with suppress(OSError, ValueError):
            if not pid_exists(int(path.name.removeprefix(start).partition("-")[0])):
                (shutil.rmtree if path.is_dir() else os.remove)(path)
    return f"{start}{os.getpid()}-"


def draft_beside(destination: Path) -> Path:
    """A free name in the destination's folder, with its suffix."""
    name = draft_prefix(destination.parent) + os.urandom(6).hex() + destination.suffix
    return destination.with_name(name)


@contextmanager
def writing(destination: Path) -> Iterator[None]:
    """Make the destination's folder, and turn any failure to write into a message."""
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {destination}: {error.strerror or error}. Choose a place that has "
            "room, and that you may write to."
        ) from error


@contextmanager
def replacing(destination: Path) -> Iterator[Path]:
    """Yield a path beside `destination` that takes its place once the block succeeds.

    A file that is already there keeps its mode, and a link keeps leading to it.
    """
    with writing(destination):
        real = Path(os.path.realpath(destination))
        if real.exists() and not real.is_file():
            raise OSError("it is not a plain file")
        draft = draft_beside(real)
        try:
            mode = stat.S_IMODE(real.stat().st_mode) if real.exists() else None
            if mode is not None:
                draft.touch(0o600)  # What was private is never open to others, even briefly.
            yield draft
            if mode is not None:
                draft.chmod(mode)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


def is_file(given: object) -> bool:
    """Whether an argument names a file. It may be typed names, or a table."""
    return _is(given, Path.is_file)


def is_folder(given: object) -> bool:
    return _is(given, Path.is_dir)


def _is(given: object, kind: Callable[[Path], bool]) -> bool:
    try:
        # Pasted text is a kind of `str`, and is never taken for a path.
        return (isinstance(given, Path) or (type(given) is str and given != "")) and kind(
            Path(given).expanduser()
        )
    except (OSError, ValueError, RuntimeError):
        return False
