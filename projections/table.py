"""A table of structs by ID, which is all the storage that most folds need."""

from typing import Generic, TypeVar

import apsw
import msgspec

T = TypeVar("T")
ONLY = "only"  # the ID in a table of one row


class Table(Generic[T]):
    def __init__(self, db: apsw.Connection, name: str, row: type[T]) -> None:
        self.db = db
        self._name = name
        self._decode = msgspec.json.Decoder(row).decode

    def get(self, id: str) -> T | None:
        value = self.db.execute(f"SELECT value FROM {self._name} WHERE id = ?", (id,)).get
        return None if value is None else self._decode(value)

    def __getitem__(self, id: str) -> T:
        row = self.get(id)
        if row is None:
            raise KeyError(id)
        return row

    def all(self) -> list[T]:
        return self._where("true")

    def starting_with(self, prefix: str) -> list[T]:
        return self._where("substr(id, 1, ?) = ?", len(prefix), prefix)

    def _where(self, condition: str, *values: str | int) -> list[T]:
        rows = self.db.execute(f"SELECT value FROM {self._name} WHERE {condition} ORDER BY id", values)
        return [self._decode(value) for (value,) in rows]

    def put(self, id: str, row: T) -> None:
        self.db.execute(f"REPLACE INTO {self._name} (id, value) VALUES (?, ?)", (id, msgspec.json.encode(row).decode()))

    def remove(self, id: str) -> None:
        self.db.execute(f"DELETE FROM {self._name} WHERE id = ?", (id,))
