"""A document's bytes, and what comes of reading them."""

import hashlib
import os
import re
import stat
from pathlib import Path
from typing import Self

from msgspec import Struct

from ghost_es.core.idea import Idea
from ghost_es.core.text import printable, redact
from ghost_es.intake.keys import document_name


class Unreadable(Exception):
    """This file is skipped. The message says why."""


class Candidate(Struct, frozen=True):
    """Something that looked like a design, and why it was taken as an idea or left."""

    line: int
    title: str
    taken: bool
    why: str
    won: bool = False


class Reading(Struct, frozen=True):
    """Depends on the file's slug and content only. Where the file lies, and so `Idea.source`, is left to the scan."""

    ideas: tuple[Idea, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    failure: str = ""
    date: str = ""
    choices: tuple[frozenset[str], ...] = ()  # the words of each thing that an accepted document chooses
    title_words: dict[str, frozenset[str]] = {}  # by each idea's title


MAX_BYTES = 5_000_000
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in notes saved from a terminal


class Source(Struct, frozen=True):
    """Everything that a reading depends on."""

    name: str
    suffix: str
    content: bytes
    sidecar: bytes  # a KEP keeps its status and date in a file beside it

    @classmethod
    def load(cls, path: Path) -> Self:
        sidecar = path.with_name("kep.yaml")
        try:
            has_sidecar = path.stem.lower() == "readme" and sidecar.is_file()
            name = printable_name(document_name(path))
            return cls(name, path.suffix.lower(), _read(path), _read(sidecar) if has_sidecar else b"")
        except OSError as error:
            raise Unreadable(cannot_read(error)) from error

    def fingerprint(self) -> bytes:
        parts = (self.name.encode(), os.fsencode(self.suffix), self.sidecar, self.content)
        return hashlib.sha256(b"\0".join(parts)).digest()


def decode(content: bytes) -> str:
    """Text with Unix line ends and ordinary spaces."""
    import chardet

    uncoloured = content.replace(b"\x1b", b" ")  # or a terminal's colour codes would pass for binary
    encoding = chardet.detect(uncoloured, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise Unreadable("binary, or in an encoding other than UTF-8, UTF-16 and Windows-1252")
    text = content.decode(encoding, errors="replace")
    text = _COLOUR_CODE.sub("", text)
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def printable_name(name: str) -> str:
    """A file name need not be valid Unicode, but what we store and print must be."""
    return os.fsencode(name).decode(errors="backslashreplace")


def cannot_read(error: OSError) -> str:
    return f"cannot be read: {(error.strerror or str(error)).lower()}"


def _read(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
        raise Unreadable("not a regular file")
    if status.st_size > MAX_BYTES:
        raise Unreadable(f"larger than {MAX_BYTES // 1_000_000} MB")
    return path.read_bytes()


def as_text(content: bytes) -> str:
    return redact(printable(decode(content)))
