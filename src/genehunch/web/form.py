"""From the page's form to a job. Nothing in a form can name a file or set a method's options."""

from __future__ import annotations

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from starlette.datastructures import FormData, UploadFile

from genehunch.api.parts import SINGLE
from genehunch.api.ranking import rank
from genehunch.errors import InputError, about, reworded
from genehunch.files import draft_prefix
from genehunch.formats.source import MB, Pasted
from genehunch.knowledge.base import Knowledge
from genehunch.methods import registry
from genehunch.options import Option, TextOrFile, filled, options_in
from genehunch.query.request import Data, Scoring
from genehunch.ranking.result import Ranking
from genehunch.web import uploads
from genehunch.web.jobs import Job

UPLOAD_LIMIT, PASTE_LIMIT = 1000 * MB, 20 * MB
_LARGE_LAYER = 5 * MB
FIELDS = {option.name: option for option in options_in(*SINGLE) if option.label}
"""The options that the page takes."""


def as_job(form: FormData, knowledge: Knowledge) -> Job:
    """Read the form. Uploads go to a private folder, which lasts only as long as the work."""
    folder, values = _private(), {}
    try:
        for name, option in FIELDS.items():
            with about(name):
                values[name] = _value(form, option, Path(folder.name))
        method = registry.create(filled(Scoring, values).method)
    except BaseException:
        folder.cleanup()
        raise

    def shown(text: str) -> str:
        text = re.sub(re.escape(folder.name + os.sep) + r"\w+.", "", text)
        return reworded(text, lambda name: f"“{FIELDS[name].label if name in FIELDS else name}”")

    def work() -> Ranking:
        try:
            ranking = rank(data=knowledge, **values)
        except InputError as error:
            named = (name for name in re.findall(r"`(\w+)=", str(error)) if name in FIELDS)
            worded = InputError(shown(str(error))).offering(error.choices)
            worded.field = error.field or next(named, None)
            raise worded from None
        return replace(ranking, notes=tuple(map(shown, ranking.notes)))

    trained = method.name != Scoring.method and (method.needs.torch or method.needs.diseases)
    layers = (values[o.name] or () for o in options_in(Data) if o.label and o.typed == list[Path])
    own = sum(path.stat().st_size for paths in layers for path in paths)
    return Job(work, folder.cleanup, "heavy" if trained or own > _LARGE_LAYER else "light")


def contents_of(form: FormData) -> dict[str, Any]:
    """What there is to choose in the one file of a form."""
    with _private() as folder:
        paths = _saved(form, "peeked", Path(folder))
        return uploads.contents(paths[0], _chosen(form, "sheet")) if paths else {}


def control(option: Option) -> str:
    """The kind of field that an option gets, where the page has no layout of its own for it."""
    if option.typed in (Path, list[Path]):
        return "file" if option.typed is Path else "files"
    return "check" if option.typed is bool else "text"


def _private() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix=draft_prefix(Path(gettempdir())), ignore_cleanup_errors=True)


def _value(form: FormData, option: Option, folder: Path) -> Any:
    """What was given for an option, or None."""
    name, typed = option.name, option.typed
    text = _text(form, name)
    if typed in (Path, list[Path], TextOrFile):
        paths = _saved(form, name, folder)
        if len(paths) == 1:
            uploads.choose(
                paths[0], *(_chosen(form, f"{name}_{part}") for part in ("sheet", "column"))
            )
        if typed == TextOrFile and text:
            if paths:
                raise InputError(
                    f"“{option.label}” was both typed in and given as a file. Remove one."
                )
            return Pasted(text)
        return (paths if typed == list[Path] else paths[0]) if paths else None
    if not text:
        return None
    try:
        return text.splitlines() if typed == list[str] else typed(text)
    except ValueError:
        raise InputError(f"“{option.label}” takes a number, not {text!r}.") from None


def _text(form: FormData, name: str) -> str:
    """A field's values, one to a line. Leading tabs stay: they are a pasted table's empty cells."""
    values = (value for value in form.getlist(name) if isinstance(value, str) and value.strip())
    return "\n".join(value.strip(" \r\n") for value in values)


def _chosen(form: FormData, name: str) -> str:
    """A sheet's or a column's name, spaces and all."""
    return value if isinstance(value := form.get(name), str) else ""


def _saved(form: FormData, name: str, folder: Path) -> list[Path]:
    """The field's uploads, under as much of their own names as any file system can hold."""
    paths = []
    for number, upload in enumerate(form.getlist(f"{name}_file")):
        if not isinstance(upload, UploadFile) or not upload.filename:
            continue
        own_name = re.sub(r"[^\w .()+-]", "_", PureWindowsPath(upload.filename).name)
        path = folder / f"{name}{number}" / (own_name[-60:].strip(" .") or name)
        try:
            path.parent.mkdir()
            with path.open("wb") as file:
                shutil.copyfileobj(upload.file, file)
        except OSError as error:
            raise InputError(f"Cannot hold {path.name} for reading: {error.strerror}.") from error
        paths.append(path)
    return paths
