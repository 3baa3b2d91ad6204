"""Downloads from Hugging Face, resumed and checked.

huggingface_hub is not used: it throws a partial file away when interrupted, and it sends any token that it finds.
"""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import httpx
from msgspec import Struct

from ghost_es.core.errors import Fault
from ghost_es.core.progress import Advance, Reporter
from ghost_es.core.text import size
from ghost_es.storage.files import sha256_of

TRIES = 3
TIMEOUT = httpx.Timeout(300, connect=20)
AS_STORED = {"Accept-Encoding": "identity"}  # so that sizes and ranges count the file's own bytes


class Unavailable(Fault):
    """The hub answered, and said no."""


class Remote(Struct, frozen=True):
    name: str
    url: str
    bytes: int
    sha256: str | None


def _endpoint() -> str:
    return os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, ValueError) as error:  # the second, for a proxy of a kind that httpx does not know
        if isinstance(error, httpx.HTTPStatusError) and error.response.status_code in (401, 403, 404):
            raise Unavailable(
                f"Hugging Face does not offer {repo} ({error.response.status_code}).\n"
                "Check the name, or download a GGUF file yourself and set model to its path."
            ) from None
        raise Fault(
            f"The download of {repo} failed: {str(error).splitlines()[0] if str(error) else type(error).__name__}.\n"
            "Check the network and run the same command again. It resumes where it stopped."
        ) from None


def list_files(repo: str) -> list[str]:
    with _explained(repo):
        response = httpx.get(f"{_endpoint()}/api/models/{repo}", timeout=TIMEOUT, follow_redirects=True)
        try:
            return [str(entry["rfilename"]) for entry in response.raise_for_status().json()["siblings"]]
        except (ValueError, LookupError, TypeError):
            raise httpx.DecodingError("the answer was not a list of files") from None


def describe(repo: str, name: str) -> Remote:
    url = f"{_endpoint()}/{repo}/resolve/main/{quote(name)}"
    with _explained(repo):
        response = httpx.head(url, headers=AS_STORED, timeout=TIMEOUT, follow_redirects=True).raise_for_status()
    # The hub gives a large file's hash as it redirects to storage. A renamed repository redirects once before that.
    linked = filter(None, (each.headers.get("x-linked-etag") for each in (*response.history, response)))
    own = (response.history or [response])[0].headers.get("etag", "")
    tag = re.fullmatch(r'"?([0-9a-f]{64})"?', next(linked, own))
    return Remote(name, url, int(response.headers.get("content-length", 0)), tag[1] if tag else None)


def download(repo: str, remotes: Sequence[Remote], folder: Path, reporter: Reporter, *, spare_bytes: int = 0) -> None:
    """Fetches each file into `folder`, provided that `spare_bytes` would still be free afterwards."""
    missing = [remote for remote in remotes if not (folder / Path(remote.name).name).exists()]
    total = sum(remote.bytes for remote in missing)
    held = sum(part.stat().st_size for part in folder.glob("*.part"))
    needed, free = total - held + spare_bytes, shutil.disk_usage(folder).free
    if needed > free:
        raise Fault(
            f"{repo} needs {size(needed)} in {folder}, and only {size(free)} is free.\n"
            "Free some space, or point XDG_CACHE_HOME at a larger disk."
        )
    if not missing:
        return
    resuming = f" (resuming after {size(held)})" if held else ""
    reporter.note(f"Downloading {repo}, once: {size(total)} into {folder}{resuming}")
    with _explained(repo), reporter.bar("Downloading", in_bytes=True) as advance:
        done = 0
        for remote in missing:
            _fetch(remote, folder / Path(remote.name).name, advance, done, total)
            done += remote.bytes


def _fetch(remote: Remote, target: Path, advance: Advance, done: int, total: int) -> None:
    part = target.with_name(f"{target.name}.part")
    for tries_left in reversed(range(TRIES)):
        try:
            for have in _extend(part, remote):
                advance(done + have, total)
            break
        except httpx.TransportError:
            if not tries_left:
                raise
    if remote.sha256 and sha256_of(part) != remote.sha256:
        part.unlink()
        raise Fault(f"{remote.name} arrived damaged, and was discarded.\nRun the same command to fetch it again.")
    part.replace(target)


def _extend(part: Path, remote: Remote) -> Iterator[int]:
    have = part.stat().st_size if part.exists() else 0
    if have and have == remote.bytes:
        return
    headers = AS_STORED | ({"Range": f"bytes={have}-"} if 0 < have < remote.bytes else {})
    with httpx.stream("GET", remote.url, headers=headers, timeout=TIMEOUT, follow_redirects=True) as response:
        resumed = response.raise_for_status().status_code == httpx.codes.PARTIAL_CONTENT
        with part.open("ab" if resumed else "wb") as file:
            for piece in response.iter_bytes():
                file.write(piece)
                yield file.tell()
