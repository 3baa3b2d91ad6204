"""The stores that are other programs: qmd, Basic Memory, and the user's own commands."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ghost_es.adapters.processes.programs import UserCommands
from ghost_es.core.config import RecallConfig
from ghost_es.core.errors import Fault, UsageError
from ghost_es.ports import Store
from ghost_es.storage.files import user_path
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

TEXT_FIELDS = ("text", "content", "snippet", "chunk", "matched_chunk", "page_content", "body", "document", "memory")


class Tool:
    def __init__(self, config: RecallConfig, home: Home, env: Mapping[str, str]) -> None:
        self._config, self._home, self._env = config, home, env

    def __call__(self, *arguments: str) -> str:
        return self.run([*(self._config.command or [self._config.store]), *arguments])

    def run(self, argv: Sequence[str], stdin: str = "") -> str:
        return UserCommands(self._home).run(argv, "recall", timeout=self._config.timeout, stdin=stdin, env=self._env)


def chunks_in(output: str) -> list[str]:
    """From JSON, the text of each result. From anything else, each line."""
    try:
        return list(_texts(json.loads(output)))
    except ValueError:
        return output.splitlines()


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        yield from (text for item in value for text in _texts(item))
    elif isinstance(value, dict):
        inner = (item for name, item in value.items() if name in TEXT_FIELDS or isinstance(item, list))
        yield from (text for item in inner for text in _texts(item))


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
