"""ghost-es's own index, which follows the sink by itself."""

from pathlib import Path

from ghost_es.config import SYNTHETIC, Recall
from ghost_es.home import Home


class BuiltinStore:
    filters_by_layer = True
    needs_ingest = False

    def __init__(self, config: Recall, home: Home, sink: Path) -> None:
        self._index = home.cache / "gate.db"
        self._sink = sink

    def rules(self) -> dict[Path, str]:
        return {}

    def ingest(self) -> None:
        pass

    def recall(self, word: str) -> list[str]:
        from ghost_es.memory.index import Index, memory_files  # an idle tick makes this store, and never searches it

        with Index(self._index) as index:
            index.follow(dict.fromkeys(memory_files(self._sink), SYNTHETIC))
            return [index.chunk(id).text for id in index.matching([word])]
