"""A store ingests the sink and recalls chunks of it."""

from pathlib import Path
from typing import Protocol

from msgspec import Struct


class Chunk(Struct, frozen=True):
    path: Path
    title: str
    text: str  # exactly as the store returned it


class Store(Protocol):
    filters_by_layer: bool

    def ingest(self) -> None: ...

    def recall(self, query: str, limit: int) -> list[Chunk]: ...
