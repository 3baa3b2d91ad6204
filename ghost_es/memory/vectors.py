"""The vectors of a set of texts, as one mapped file in the cache. A text is embedded once."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghost_es.core.errors import Fault
from ghost_es.core.progress import Reporter
from ghost_es.ports.models import DIMENSIONS, Embedder

ROW = np.dtype([("id", "S32"), ("text", "<u8"), ("vector", "<f4", DIMENSIONS)])
Rows = NDArray[Any]


class VectorFile:
    def __init__(self, folder: Path, embedder: Embedder, reporter: Reporter) -> None:
        self._folder, self._embedder, self._reporter = folder, embedder, reporter

    def rows(self, version: str, texts: Callable[[], Iterable[tuple[str, str]]], most_new: int | None = None) -> Rows:
        """`texts` gives each row's ID and text. It is called only if this version is not the one on disk."""
        return cached(self._folder, version, ROW, lambda: self._embedded(texts(), most_new))

    def _embedded(self, texts: Iterable[tuple[str, str]], most_new: int | None) -> Rows:
        loaded = (rows for path in self._folder.glob("*.npy") if (rows := _load(path, ROW)) is not None)
        known = {
            int(text): vector for rows in loaded for text, vector in zip(rows["text"], rows["vector"], strict=True)
        }
        wanted = [(id, digest(text), text) for id, text in texts]
        new = {key: text for _, key, text in wanted if key not in known}
        if most_new is not None and len(new) > most_new:
            raise Fault(f"{len(new)} texts have yet to be embedded; `ghost-es check` does that.")
        with self._reporter.bar("Embedding") as advance:
            for done, (key, text) in enumerate(new.items(), start=1):
                known[key] = self._embedder.embed([text])[0]
                advance(done, len(new))
        return np.array([(id, key, known[key]) for id, key, _ in wanted], dtype=ROW)


def cached(folder: Path, version: str, dtype: np.dtype[Any], make: Callable[[], Rows]) -> Rows:
    """A table is made unless this version of it is in the folder, and then takes the place of any other."""
    if (rows := _load(path := folder / f"{version}.npy", dtype)) is not None:
        return rows
    rows = make()
    with suppress(OSError):  # it is only a cache
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{os.getpid()}.partial"
        with partial.open("wb") as file:
            np.save(file, rows)
        for older in folder.glob("*.npy"):
            older.unlink(missing_ok=True)
        partial.replace(path)
    return rows


def _load(path: Path, dtype: np.dtype[Any]) -> Rows | None:
    try:
        rows: Rows = np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError):
        return None
    return np.asarray(rows) if rows.dtype == dtype else None


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())
