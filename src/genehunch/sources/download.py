"""Fetching a file so that only a whole one is ever kept."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from genehunch.errors import InputError
from genehunch.files import replacing
from genehunch.formats.source import GB, MB, opened
from genehunch.progress import report
from genehunch.version import __version__

LIMIT = 20 * GB
FRESH = 24 * 3600
"""Seconds for which a finished download is reused without asking the server."""
PAUSES = (1, 4, 15)
"""Seconds before each retry."""
LONGEST_PAUSE = 120
TIMEOUT = 60


class _Failure(Exception):
    """One attempt failed. `pause` is the least wait before another; None if that cannot help."""

    def __init__(self, cause: str, pause: float | None = 0) -> None:
        super().__init__(cause)
        self.pause = pause


def download(urls: Sequence[str], path: Path) -> str:
    """Make `path` a current copy from the first of `urls` that works, and say how recent it is."""
    receipt: dict[str, str] = {}
    with suppress(OSError, ValueError):
        kept = json.loads(_receipt(path).read_bytes())
        if kept["url"] in urls and kept["size"] == str(path.stat().st_size):
            receipt = kept
    if time.time() - float(receipt.get("checked", 0)) > FRESH:
        receipt = _from_any(urls, path, receipt)
        receipt |= {"checked": str(time.time()), "size": str(path.stat().st_size)}
        with replacing(_receipt(path)) as draft:
            draft.write_text(json.dumps(receipt), encoding="utf-8")
    with suppress(ValueError):
        return f"modified {parsedate_to_datetime(receipt['modified']):%Y-%m-%d}"
    return f"downloaded {time.strftime('%Y-%m-%d', time.gmtime(float(receipt['checked'])))}"


def forget(path: Path) -> None:
    """Have the next `download` fetch the file anew."""
    _receipt(path).unlink(missing_ok=True)


def _receipt(path: Path) -> Path:
    return path.with_name(f"{path.name}.receipt")


def _from_any(urls: Sequence[str], path: Path, receipt: dict[str, str]) -> dict[str, str]:
    causes = []
    for url in urls:
        for pause in (*PAUSES, None):
            try:
                return _fetch(url, path, receipt if receipt.get("url") == url else {})
            except _Failure as failure:
                if pause is None or failure.pause is None:
                    causes.append(f"{url}: {failure}")
                    break
                time.sleep(max(pause, failure.pause))
    raise InputError(
        f"Cannot download {path.name} ({'; '.join(causes)}). Try again later, or give another "
        "address with `mirror=` or `manifest=`."
    )


def _fetch(url: str, path: Path, receipt: dict[str, str]) -> dict[str, str]:
    if not url.lower().startswith(("https://", "http://")):
        raise _Failure("an address must start with https:// or http://", None)
    headers = {
        "User-Agent": f"genehunch/{__version__}",  # Some servers refuse Python's own.
        "If-None-Match": receipt.get("etag"),
        "If-Modified-Since": receipt.get("modified"),
    }
    with _network():
        try:
            request = Request(url, headers={key: value for key, value in headers.items() if value})
            response = urlopen(request, timeout=TIMEOUT)
        except HTTPError as error:
            error.close()
            if error.code == 304 and receipt:
                return receipt
            raise _Failure(f"HTTP {error.code} {error.reason}", _pause(error)) from error
    with response, replacing(path) as draft:
        with draft.open("wb") as file:
            file.writelines(_body(response, f"Downloading {path.name} (MB)"))
        _check_whole(draft)
        forget(path)
    etag, modified = (response.headers.get(key, "") for key in ("ETag", "Last-Modified"))
    return {"url": url, "etag": etag, "modified": modified}


@contextmanager
def _network() -> Iterator[None]:
    """Tell the network's errors apart from the disk's, which are also `OSError`."""
    try:
        yield
    except ValueError as error:
        raise _Failure(str(error), None) from error
    except (OSError, HTTPException) as error:
        raise _Failure(f"the connection failed: {getattr(error, 'reason', error)}") from error


def _pause(error: HTTPError) -> float | None:
    asked = error.headers.get("Retry-After", "")
    seconds = int(asked) if asked.isdecimal() else 0
    passing = error.code in (408, 429) or error.code >= 500
    return seconds if passing and seconds <= LONGEST_PAUSE else None


def _body(response: HTTPResponse, task: str) -> Iterator[bytes]:
    promised, size = response.length, 0
    total = None if promised is None else promised // MB + 1
    try:
        while max(size, promised or 0) <= LIMIT:
            with _network():
                chunk = response.read(MB)
            if not chunk:
                break
            size += len(chunk)
            report(task, size // MB, total)
            yield chunk
        else:
            raise _Failure(f"it is larger than the limit of {LIMIT // GB} GB", None)
    finally:
        report(task, size // MB, size // MB)
    if size < (promised or 1):
        raise _Failure("the connection was cut")


def _check_whole(path: Path) -> None:
    try:
        with opened(path) as stream:
            if stream.read(1000).lstrip().lower().startswith((b"<!doctype html", b"<html")):
                raise _Failure("the server sent a web page instead of the file")
            while stream.read(MB):
                pass
    except InputError as error:
        raise _Failure(str(error).replace(path.name, "the file").partition(". ")[0]) from error
