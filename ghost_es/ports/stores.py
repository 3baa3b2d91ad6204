"""The user's memory store: it ingests the sink, and gives back chunks of it. Its failures are Faults."""

from pathlib import Path
from typing import Protocol


class Store(Protocol):
    filters_by_layer: bool
    needs_ingest: bool  # false if it reads the sink afresh for each search

    def rules(self) -> dict[Path, str]:
        """Its own map from folders to collections or projects, if it has one."""

    def ingest(self) -> None:
        """Adds the sink to the store if need be, and brings the store up to date with it."""

    def recall(self, word: str) -> list[str]:
        """Each chunk exactly as the store returned it."""
