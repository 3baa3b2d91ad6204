"""Readings kept between scans, by the content that they came from, so that none can go stale."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Self

import msgspec

from ghost_es.core import secrets
from ghost_es.intake.source import Reading

FILE_NAME = "intake.msgpack"
SEAL_BYTES = 32


class Cache(msgspec.Struct):
    readings: dict[bytes, Reading] = {}  # by Source.fingerprint
    first_commits: dict[str, str] = {}  # by File.source

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        if folder is not None:
            with suppress(OSError, msgspec.DecodeError):
                stored = memoryview((folder / FILE_NAME).read_bytes())
                if stored[:SEAL_BYTES] == _seal(stored[SEAL_BYTES:]):
                    return msgspec.msgpack.decode(stored[SEAL_BYTES:], type=cls)
        return cls()

    def save(self, folder: Path) -> None:
        """A cache that cannot be written costs time and nothing else, so failure is silent."""
        payload = msgspec.msgpack.encode(self)
        draft = folder / f"{FILE_NAME}.{os.getpid()}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(_seal(payload) + payload)
                draft.replace(folder / FILE_NAME)
            finally:
                draft.unlink(missing_ok=True)


def _seal(payload: bytes | memoryview) -> bytes:
    """One check for two things: that the file is whole, and that today's rules wrote it."""
    seal = hashlib.sha256(rules_version())
    seal.update(payload)
    return seal.digest()


@cache
def rules_version() -> bytes:
    folders = (Path(__file__).parent, Path(secrets.__file__).parent)
    code = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    libraries = ("markdown-it-py", "docutils", "chardet", "kingfisher-secret-scanner")
    return hashlib.sha256(b"".join(code + [version(name).encode() for name in libraries])).digest()
