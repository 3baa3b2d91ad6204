"""A folder of notes that people and agents search as grep does, so a chunk is a line."""

from pathlib import Path

from ghost_es.ports.stores import Store
from ghost_es.storage.files import plain_files
from ghost_es.storage.workspace import Workspace


class FilesStore(Store):
    filters_by_layer = False
    needs_ingest = False

    def __init__(self, workspace: Workspace) -> None:
        self._sink = workspace.sink

    def rules(self) -> dict[Path, str]:
        return {}

    def ingest(self) -> None:
        pass

    def recall(self, word: str) -> list[str]:
        texts = (path.read_text(encoding="utf-8", errors="replace") for path in plain_files(self._sink))
        return [line for text in texts for line in text.splitlines() if word in line]
