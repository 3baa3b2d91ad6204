"""A folder of notes that people and agents search as grep does, so a chunk is a line."""

from pathlib import Path

from ghost_es.config import Recall
from ghost_es.files import plain_files
from ghost_es.home import Home


class FilesStore:
    filters_by_layer = False
    needs_ingest = False

    def __init__(self, config: Recall, home: Home, sink: Path) -> None:
        self._sink = sink

    def rules(self) -> dict[Path, str]:
        return {}

    def ingest(self) -> None:
        pass

    def recall(self, word: str) -> list[str]:
        texts = (path.read_text(encoding="utf-8", errors="replace") for path in plain_files(self._sink))
        return [line for text in texts for line in text.splitlines() if word in line]
