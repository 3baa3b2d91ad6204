"""The stores that need no other program: our own index, and a folder that people grep."""

from pathlib import Path

from ghost_es.core.config import SYNTHETIC
from ghost_es.ports import Store
from ghost_es.storage.files import plain_files
from ghost_es.storage.workspace import Workspace


class BuiltinStore(Store):
    filters_by_layer = True
    needs_ingest = False

    def __init__(self, workspace: Workspace) -> None:
        self._index = workspace.home.cache / "gate.db"
        self._sink = workspace.sink

    def rules(self) -> dict[Path, str]:
        return {}

    def ingest(self) -> None:
        pass

    def recall(self, word: str) -> list[str]:
        from ghost_es.storage.search_index import Index, memory_files  # each tick asks whether to ingest

        with Index(self._index) as index:
            index.follow(dict.fromkeys(memory_files(self._sink), SYNTHETIC))
            return [index.chunk(id).text for id in index.matching([word])]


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
