"""Writing that never leaves half a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from genehunch.errors import InputError


@contextmanager
def writing(destination: Path) -> Iterator[None]:
    """Make the destination's folder, and turn any failure to write into a message."""
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"Cannot write {destination}: {error.strerror or error}.") from error


@contextmanager
def replacing(destination: Path) -> Iterator[Path]:
    """Yield a path beside `destination` that takes its place once the block succeeds."""
    draft = destination.with_name(f".{os.urandom(6).hex()}{destination.suffix}")
    with writing(destination):
        try:
            yield draft
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)
