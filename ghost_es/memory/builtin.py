"""Keyword recall over the sink, on FTS5. The index is a cache: the files are the truth."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from ghost_es.memory import Chunk
from ghost_es.provenance.marking import BANNER, FILE_PATTERN, body_of, without_marks

MAX_TERMS = 64
SCHEMA = """
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS chunks USING fts5(
    words, title, name UNINDEXED, text UNINDEXED, tokenize = 'porter unicode61 remove_diacritics 2'
)"""


class BuiltinStore:
    filters_by_layer = True  # it holds the synthetic layer and nothing else

    def __init__(self, sink: Path, index: Path) -> None:
        self._sink = sink
        self._index = index

    def ingest(self) -> None:
        with self._current_index():
            pass

    def recall(self, query: str, limit: int) -> list[Chunk]:
        # Each term is quoted, or ghost-es would be FTS5 syntax.
        terms = " OR ".join(f'"{term}"' for term in re.findall(r"\w+", query)[:MAX_TERMS])
        if not terms:
            return []
        with self._current_index() as db:
            rows = db.execute(
                "SELECT name, title, text FROM chunks WHERE chunks MATCH ? ORDER BY bm25(chunks, 1, 0.3) LIMIT ?",
                (terms, limit),
            )
            return [Chunk(self._sink / name, title, text) for name, title, text in rows]

    @contextmanager
    def _current_index(self) -> Iterator[apsw.Connection]:
        self._index.parent.mkdir(parents=True, exist_ok=True)
        try:
            db = self._open_and_update()
        except (apsw.CorruptError, apsw.NotADBError):
            self._index.unlink()
            db = self._open_and_update()
        with closing(db):
            yield db

    def _open_and_update(self) -> apsw.Connection:
        db = apsw.Connection(str(self._index))
        db.set_busy_timeout(30_000)
        db.transaction_mode = "IMMEDIATE"
        with db:
            db.execute(SCHEMA)
            present = {(path.name, _stamp(path)) for path in self._sink.glob(FILE_PATTERN) if path.is_file()}
            indexed = set(db.execute("SELECT name, stamp FROM files"))
            for name, _ in indexed - present:
                db.execute("DELETE FROM files WHERE name = ?; DELETE FROM chunks WHERE name = ?", (name, name))
            for name, stamp in present - indexed:
                db.execute("INSERT INTO files VALUES (?, ?)", (name, stamp))
                db.executemany("INSERT INTO chunks VALUES (?, ?, ?, ?)", _rows(self._sink / name))
        return db


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_mtime_ns} {status.st_size}"


def _rows(path: Path) -> Iterator[tuple[str, str, str, str]]:
    body = body_of(path.read_text(encoding="utf-8", errors="replace")).replace(BANNER, "").strip()
    title = without_marks(body.partition("\n")[0]).lstrip("# ")
    for section in re.split(r"\n(?=## )", body):
        yield without_marks(section), title, path.name, section.strip()
