"""basic-memory, with the sink as a project of its own."""

import json
from pathlib import Path

from ghost_es.adapters.stores.tool import Tool, chunks_in
from ghost_es.core.errors import Fault
from ghost_es.ports.stores import Store
from ghost_es.storage.paths import user_path
from ghost_es.storage.workspace import Workspace

# Or it would update itself, and download a model, in the middle of a tick.
ENV = {"BASIC_MEMORY_NO_PROMOS": "1", "BASIC_MEMORY_AUTO_UPDATE": "false", "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text"}


class BasicMemoryStore(Store):
    filters_by_layer = True  # each search is of one project
    needs_ingest = True

    def __init__(self, workspace: Workspace) -> None:
        config = workspace.config.recall
        self._tool = Tool(config, workspace.home, ENV)
        self._name, self._sink = config.name, workspace.sink
        self._has_project = False

    def rules(self) -> dict[Path, str]:
        listed = self._tool("project", "list", "--json")
        try:
            projects = sorted(json.loads(listed)["projects"], key=lambda project: project["name"] != self._name)
            self._has_project = any(project["name"] == self._name for project in projects)
            return {user_path(p["local_path"]): p["name"] for p in projects if p["local_path"]}
        except (ValueError, LookupError, TypeError):
            raise Fault("basic-memory's list of projects cannot be read.\nVersion 0.24 is known to work.") from None

    def ingest(self) -> None:
        if not self._has_project and self._name not in self.rules().values():
            self._tool("project", "add", self._name, str(self._sink), "--no-wait")
            self._has_project = True
        self._tool("reindex", "--search", "-p", self._name)

    def recall(self, word: str) -> list[str]:
        return chunks_in(self._tool("tool", "search-notes", word, "--project", self._name, "--json"))
