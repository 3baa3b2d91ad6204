"""qmd, with the sink as a collection of its own."""

import re
from pathlib import Path

from ghost_es.adapters.stores.tool import Tool, chunks_in
from ghost_es.ports.stores import Store
from ghost_es.storage.workspace import Workspace


class QmdStore(Store):
    filters_by_layer = True  # with -c, though a search that names no collection covers them all
    needs_ingest = True

    def __init__(self, workspace: Workspace) -> None:
        config = workspace.config.recall
        self._qmd = Tool(config, workspace.home, {"NO_COLOR": "1"})
        self._name, self._sink = config.name, workspace.sink

    def rules(self) -> dict[Path, str]:
        shown = {name: self._qmd("collection", "show", name) for name in self._collections()}
        paths = {name: re.search(r"^\s*Path: +(.+)$", text, re.MULTILINE) for name, text in shown.items()}
        ours_first = sorted(paths.items(), key=lambda item: item[0] != self._name)  # so that it hides no other's claim
        return {Path(path[1]): name for name, path in ours_first if path}

    def ingest(self) -> None:
        if self._name in self._collections():
            self._qmd("update")
        else:
            self._qmd("collection", "add", str(self._sink), "--name", self._name)

    def recall(self, word: str) -> list[str]:
        return chunks_in(self._qmd("search", word, "-c", self._name, "--json", "-n", "100"))

    def _collections(self) -> list[str]:
        return re.findall(r"^(\S.*?) \(qmd://", self._qmd("collection", "list"), re.MULTILINE)
