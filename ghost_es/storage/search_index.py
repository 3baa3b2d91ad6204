"""Memories and notes, cut into chunks and indexed by word on FTS5. It is a cache: the files are the truth."""

import fnmatch
import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import apsw

from ghost_es.core.config import SYNTHETIC
from ghost_es.core.english import UNSPACED
from ghost_es.core.marks import BANNER, FILE_PATTERN, body_of, without_marks

MAX_NOTE_BYTES, NOTE_CHUNK_CHARS = 1 << 20, 1000
INDEX_VERSION = 2
TOKENIZER = "porter unicode61 remove_diacritics 2"
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT);
CREATE TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, path TEXT, layer TEXT, title TEXT, text TEXT);
CREATE INDEX IF NOT EXISTS chunks_by_path ON chunks (path);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, title, tokenize = '{TOKENIZER}')"""


class Chunk(NamedTuple):
    id: int
    path: str
    layer: str
    title: str
    text: str  # as it is in the file


class Index:
    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = _open(str(path))
        except (apsw.Error, OSError):  # a damaged cache, or a home that cannot be written
            with suppress(OSError):
                path.unlink()
            self._db = _open(":memory:")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def follow(self, layer_of: Mapping[str, str]) -> str:
        """Indexes these files and no others. Returns a version, which changes when any of them does."""
        present = {(path, stamp) for path, layer in layer_of.items() if (stamp := _stamp(path, layer))}
        if present != set(self._db.execute("SELECT path, stamp FROM files")):
            with self._db:
                indexed = set(self._db.execute("SELECT path, stamp FROM files"))
                for path, _ in indexed - present:
                    self._db.execute(
                        "DELETE FROM words WHERE rowid IN (SELECT id FROM chunks WHERE path = :path);"
                        "DELETE FROM chunks WHERE path = :path; DELETE FROM files WHERE path = :path",
                        {"path": path},
                    )
                for path, stamp in present - indexed:
                    self._add(path, layer_of[path], stamp)
        return hashlib.sha256(repr(sorted(present)).encode()).hexdigest()[:16]

    def matching(self, terms: Sequence[str], joined_by: str = "OR") -> list[int]:
        """The best first."""
        query = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words, 1, 0.3) LIMIT 2000"
        return [id for (id,) in self._db.execute(query, (fts_query(terms, joined_by),))] if terms else []

    def chunk(self, id: int) -> Chunk:
        return Chunk(*self._db.execute("SELECT * FROM chunks WHERE id = ?", (id,)).get)

    def chunks(self, path: str | None = None) -> list[Chunk]:
        where = "WHERE path = :path" if path else ""
        return [Chunk(*row) for row in self._db.execute(f"SELECT * FROM chunks {where} ORDER BY id", {"path": path})]

    def _add(self, path: str, layer: str, stamp: str) -> None:
        self._db.execute("INSERT INTO files VALUES (?, ?)", (path, stamp))
        # The same file gets the same IDs in a fresh index, so the vectors beside it still fit.
        first_id = int.from_bytes(hashlib.sha256(path.encode()).digest()[:6]) << 14
        with suppress(OSError):
            body = body_of(Path(path).read_text(encoding="utf-8", errors="replace")).replace(BANNER, "").strip()
            heading = re.match(r"# +(.*)", without_marks(body))
            title = heading[1].strip() if heading else Path(path).stem
            for id, text in enumerate(re.split(r"\n(?=## )", body) if layer == SYNTHETIC else _pieces(body), first_id):
                self._db.execute("INSERT INTO chunks VALUES (?, ?, ?, ?, ?)", (id, path, layer, title, text.strip()))
                self._db.execute(
                    "INSERT INTO words (rowid, text, title) VALUES (?, ?, ?)",
                    (id, spaced(without_marks(text)), spaced(title)),
                )


def memory_files(folder: Path) -> list[str]:
    with suppress(OSError):
        return [f"{folder}/{name}" for name in fnmatch.filter(os.listdir(folder), FILE_PATTERN)]  # noqa: PTH208
    return []


def fts_query(terms: Sequence[str], joined_by: str) -> str:
    """Each term is quoted, or ghost-es would be FTS5 syntax."""
    return f" {joined_by} ".join(f'"{spaced(term)}"' for term in terms)


def spaced(text: str) -> str:
    """In a script without spaces each character is indexed as a word, and a term is looked for as a phrase of them."""
    return re.sub(UNSPACED, r" \g<0> ", text)


def _open(name: str) -> apsw.Connection:
    db = apsw.Connection(name)
    db.set_busy_timeout(30_000)
    db.transaction_mode = "IMMEDIATE"
    db.execute(SCHEMA)
    return db


def _stamp(path: str, layer: str) -> str | None:
    try:
        status = os.stat(path)  # noqa: PTH116  (a Path for each of thousands of files costs more than the search)
    except OSError:
        return None
    is_fit = status.st_size <= MAX_NOTE_BYTES and path.isprintable()
    return f"{status.st_mtime_ns} {status.st_size} {layer} {INDEX_VERSION}" if is_fit else None


def _pieces(note: str) -> Iterator[str]:
    """Whole lines, so that a marked line quoted in a note keeps its mark."""
    piece = ""
    for line in note.splitlines(keepends=True):
        if len(piece) > NOTE_CHUNK_CHARS or (line.startswith("#") and len(piece) > NOTE_CHUNK_CHARS // 10):
            yield piece
            piece = ""
        piece += line
    yield piece
