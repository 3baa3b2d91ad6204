"""The user's own commands. Both find the sink in GHOST_SINK; recall gets its query as an argument and on stdin."""

from pathlib import Path

from ghost_es.adapters.stores.tool import Tool, chunks_in
from ghost_es.core.errors import UsageError
from ghost_es.ports.stores import Store
from ghost_es.storage.workspace import Workspace


class CommandStore(Store):
    filters_by_layer = False  # as far as can be known
    needs_ingest = True

    def __init__(self, workspace: Workspace) -> None:
        config = workspace.config.recall
        if not config.recall:
            raise UsageError(
                'store = "command" needs its commands.\nSet ingest = [...] and recall = [...] under [recall].'
            )
        self._config = config
        self._tool = Tool(config, workspace.home, {"GHOST_SINK": str(workspace.sink)})

    def rules(self) -> dict[Path, str]:
        return {}

    def ingest(self) -> None:
        if self._config.ingest:
            self._tool.run(self._config.ingest)

    def recall(self, word: str) -> list[str]:
        return chunks_in(self._tool.run([*self._config.recall, word], stdin=word))
