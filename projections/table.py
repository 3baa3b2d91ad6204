"""A table of structs by ID, which is all the storage that a fold needs."""

from collections.abc import Iterator
from typing import Any, Generic, Protocol, TypeVar

import apsw
import msgspec

from ghost_es.core.errors import LogUnusable

T = TypeVar("T")
ONLY = "only"  # the ID in a table of one row


class Rows(Protocol[T]):
    """The part of a dict that folding uses."""

    def get(self, id: str, /) -> T | None: ...
    def __setitem__(self, id: str, row: T, /) -> None: ...
    def pop(self, id: str, default: None, /) -> object: ...


class Storage:
    """Where the folds keep their rows: in the database, or for a whole replay at once, in dicts.

    A dict hands out the row itself, so a fold must copy a row that it puts under another ID.
    """

    def __init__(self, db: apsw.Connection, *, in_dicts: bool = False) -> None:
        self.db = db
        self.tables: list[str] = []
        self.dicts: dict[str, dict[str, Any]] | None = {} if in_dicts else None

    def rows(self, name: str, row: type[T]) -> Rows[T]:
        self.tables.append(name)
        return StoredRows(self.db, name, row) if self.dicts is None else self.dicts.setdefault(name, {})

    def encoded(self, name: str) -> Iterator[tuple[str, bytes]]:
        """One of the dicts, as the database would hold it."""
        assert self.dicts is not None
        return ((id, msgspec.json.encode(row)) for id, row in sorted(self.dicts[name].items()))


class StoredRows(Generic[T]):
    def __init__(self, db: apsw.Connection, name: str, row: type[T]) -> None:
        self._execute, self._name, self._row = db.execute, name, row
        self._select = f"SELECT CAST(value AS BLOB) FROM {name} WHERE id = ?"
        self._delete = f"DELETE FROM {name} WHERE id = ?"
        # A row that has not changed is left alone, so that its page is not written.
        self._upsert = (
            f"INSERT INTO {name} (id, value) VALUES (?1, CAST(?2 AS TEXT)) "
            "ON CONFLICT DO UPDATE SET value = excluded.value WHERE value != excluded.value"
        )

    def get(self, id: str, /) -> T | None:
        value = self._execute(self._select, (id,)).get
        return None if value is None else _decoded(value, self._row, self._name)

    def __setitem__(self, id: str, row: T, /) -> None:
        self._execute(self._upsert, (id, msgspec.json.encode(row)))

    def pop(self, id: str, default: None, /) -> object:
        return self._execute(self._delete, (id,)).connection.changes() or None


class Table(Generic[T]):
    def __init__(self, storage: Storage, name: str, row: type[T]) -> None:
        self.db, self._name, self._row = storage.db, name, row
        rows = storage.rows(name, row)
        self.get, self.put, self._pop = rows.get, rows.__setitem__, rows.pop

    def __getitem__(self, id: str) -> T:
        row = self.get(id)
        if row is None:
            raise KeyError(id)
        return row

    def remove(self, id: str) -> bool:
        """Returns whether it was there."""
        return self._pop(id, None) is not None

    def all(self) -> list[T]:
        return self._read("ORDER BY id")

    def starting_with(self, prefix: str) -> list[T]:
        return self.where("id BETWEEN ?1 AND ?1 || char(0x10FFFF)", prefix)

    def where(self, condition: str, *values: str | int) -> list[T]:
        """The plus keeps SQLite from scanning by ID, for the order's sake, where an index has the few rows."""
        return self._read(f"WHERE {condition} ORDER BY +id", *values)

    def _read(self, clauses: str, *values: str | int) -> list[T]:
        rows = self.db.execute(f"SELECT CAST(value AS BLOB) FROM {self._name} {clauses}", values)
        return [_decoded(value, self._row, self._name) for (value,) in rows]


def _decoded(value: bytes, row: type[T], table: str) -> T:
    try:
        return msgspec.json.decode(value, type=row)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise LogUnusable(f"The table {table} has a damaged row ({error}).\n{how_to_refold(table)}") from None


def how_to_refold(table: str) -> str:
    return f'Drop it, and the next command folds it again: sqlite3 events.db "DROP TABLE {table}"'
