"""Downloads from Hugging Face: every file from one commit, with no token and no telemetry."""

import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils.tqdm import tqdm

from ghost_es.core.errors import Fault
from ghost_es.core.progress import Advance, Reporter
from ghost_es.core.text import one_line, size
from ghost_es.storage.files import sha256_of

# The variable is for the library's native part. The library itself read it when it was imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
huggingface_hub.logging.set_verbosity(logging.ERROR)

TIMEOUT_S = 20
SHA256_DIGITS = 64


class Unavailable(Fault):
    """The hub answered, and said no."""


class Repository:
    def __init__(self, name: str, revision: str | None) -> None:
        """With no `revision`, the commit that is the newest now."""
        self._name = name
        self._hub = huggingface_hub.HfApi(endpoint=os.environ.get("HF_ENDPOINT", "").rstrip("/") or None, token=False)
        with self._explained():
            found = self._hub.model_info(name, revision=revision, timeout=TIMEOUT_S)
        self._commit = revision or found.sha
        self.files = [file.rfilename for file in found.siblings or ()]

    def bytes_in(self, names: Sequence[str]) -> int:
        return sum(self._describe(name).size or 0 for name in names)

    def download(self, names: Sequence[str], folder: Path, reporter: Reporter, *, spare_bytes: int = 0) -> None:
        """Puts each file straight in `folder`, provided that `spare_bytes` would still be free afterwards."""
        missing = [name for name in names if not (folder / Path(name).name).exists()]
        total, free = self.bytes_in(missing), shutil.disk_usage(folder).free
        if total + spare_bytes > free:
            raise Fault(
                f"{self._name} needs {size(total + spare_bytes)} in {folder}, and only {size(free)} is free.\n"
                "Free some space, or point XDG_CACHE_HOME at a larger disk."
            )
        if not missing:
            return
        reporter.note(f"Downloading {self._name}, once: {size(total)} into {folder}")
        with reporter.bar("Downloading", in_bytes=True) as advance:
            bar = _bar_that_calls(advance, total)
            for name in missing:
                self._fetch(name, folder / "arriving", bar).replace(folder / Path(name).name)
        shutil.rmtree(folder / "arriving")

    def _fetch(self, name: str, folder: Path, bar: type[tqdm]) -> Path:
        with self._explained():
            self._hub.hf_hub_download(self._name, name, revision=self._commit, local_dir=folder, tqdm_class=bar)
        tag = self._describe(name).etag or ""  # a large file's is its hash, and the library checks only the size
        if len(tag) == SHA256_DIGITS and sha256_of(folder / name) != tag:
            shutil.rmtree(folder)
            raise Fault(f"{name} arrived damaged, and was discarded.\nRun the same command to fetch it again.")
        return folder / name

    def _describe(self, name: str) -> huggingface_hub.HfFileMetadata:
        url = huggingface_hub.hf_hub_url(self._name, name, revision=self._commit, endpoint=self._hub.endpoint)
        with self._explained():
            return self._hub.get_hf_file_metadata(url=url, timeout=TIMEOUT_S)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the library, its HTTP client and its native part share no other base class
            if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
                raise Unavailable(
                    f"Hugging Face does not offer {self._name} ({error.response.status_code}).\n"
                    "Check the name, and HF_ENDPOINT if it is set. The local model can also be the path of a GGUF file."
                ) from None
            raise Fault(
                f"The download of {self._name} failed: {one_line(str(error)) or type(error).__name__}\n"
                "Check the network and run the same command again."
            ) from None


def _bar_that_calls(advance: Advance, total: int) -> type[tqdm]:
    done = 0

    class Bar(tqdm):
        def __init__(self, **_: Any) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal done
            done += int(n or 0)
            advance(min(done, total), total)

    return Bar
