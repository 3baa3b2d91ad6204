"""The stores that are built in: our own index, a folder that people grep, qmd, Basic Memory and the user's commands."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ghost_es.core.config import SYNTHETIC
from ghost_es.core.errors import Fault, UsageError
from ghost_es.ports import Store
from ghost_es.storage.files import plain_files, user_path
from ghost_es.storage.workspace import Workspace

TEXT_FIELDS = ("text", "content", "snippet", "chunk", "matched_chunk", "page_content", "body", "document", "memory")


class _Store(Store):
    """Unless it says otherwise, it has no collections, and reads the sink afresh for each search."""

    filters_by_layer = False
    needs_ingest = False

    def __init__(self, workspace: Workspace) -> None:
        self._home, self._sink, self._config = workspace.home, workspace.sink, workspace.config.recall

    def rules(self) -> dict[Path, str]:
        return {}

    def ingest(self) -> None:
        pass

    def _run(self, argv: Sequence[str], env: Mapping[str, str], stdin: str = "") -> str:
        from ghost_es.adapters.processes.programs import UserCommands  # each tick asks whether to ingest

        return UserCommands(self._home).run(argv, "recall", timeout=self._config.timeout, stdin=stdin, env=env)


class BuiltinStore(_Store):
    filters_by_layer = True

    def recall(self, word: str) -> list[str]:
        from ghost_es.storage.search_index import Index, memory_files  # each tick asks whether to ingest

        with Index(self._home.cache / "gate.db") as index:
            index.follow(dict.fromkeys(memory_files(self._sink), SYNTHETIC))
            return [index.chunk(id).text for id in index.matching([word])]


class FilesStore(_Store):
    def recall(self, word: str) -> list[str]:
        texts = (path.read_text(encoding="utf-8", errors="replace") for path in plain_files(self._sink))
        return [line for text in texts for line in text.splitlines() if word in line]


class QmdStore(_Store):
    filters_by_layer = True  # with -c, though a search that names no collection covers them all
    needs_ingest = True

    def rules(self) -> dict[Path, str]:
        rules = {}
        # Ours is first, so that it hides no other's claim.
        for name in sorted(self._collections(), key=lambda name: name != self._config.name):
            if path := re.search(r"^\s*Path: +(.+)$", self._qmd("collection", "show", name), re.MULTILINE):
                rules[Path(path[1])] = name
        return rules

    def ingest(self) -> None:
        if self._config.name in self._collections():
            self._qmd("update")
        else:
            self._qmd("collection", "add", str(self._sink), "--name", self._config.name)

    def recall(self, word: str) -> list[str]:
        return chunks_in(self._qmd("search", word, "-c", self._config.name, "--json", "-n", "100"))

    def _collections(self) -> list[str]:
        return re.findall(r"^(\S.*?) \(qmd://", self._qmd("collection", "list"), re.MULTILINE)

    def _qmd(self, *arguments: str) -> str:
        return self._run([*(self._config.command or ["qmd"]), *arguments], {"NO_COLOR": "1"})


# Or it would update itself, and download a model, in the middle of a tick.
ENV = {"BASIC_MEMORY_NO_PROMOS": "1", "BASIC_MEMORY_AUTO_UPDATE": "false", "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text"}


class BasicMemoryStore(_Store):
    filters_by_layer = True  # each search is of one project
    needs_ingest = True
    _has_project = False

    def rules(self) -> dict[Path, str]:
        listed, ours = self._basic_memory("project", "list", "--json"), self._config.name
        try:
            projects = sorted(json.loads(listed)["projects"], key=lambda project: project["name"] != ours)
            self._has_project = any(project["name"] == ours for project in projects)
            return {user_path(p["local_path"]): p["name"] for p in projects if p["local_path"]}
        except (ValueError, LookupError, TypeError):
            raise Fault("basic-memory's list of projects cannot be read.\nVersion 0.24 is known to work.") from None

    def ingest(self) -> None:
        if not self._has_project and self._config.name not in self.rules().values():
            self._basic_memory("project", "add", self._config.name, str(self._sink), "--no-wait")
            self._has_project = True
        self._basic_memory("reindex", "--search", "-p", self._config.name)

    def recall(self, word: str) -> list[str]:
        return chunks_in(self._basic_memory("tool", "search-notes", word, "--project", self._config.name, "--json"))

    def _basic_memory(self, *arguments: str) -> str:
        return self._run([*(self._config.command or ["basic-memory"]), *arguments], ENV)


class CommandStore(_Store):
    needs_ingest = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        if not self._config.recall:
            raise UsageError(
                'store = "command" needs its commands.\nSet ingest = [...] and recall = [...] under [recall].'
            )
        self._env = {"GHOST_SINK": str(self._sink)}

    def ingest(self) -> None:
        if self._config.ingest:
            self._run(self._config.ingest, self._env)

    def recall(self, word: str) -> list[str]:
        return chunks_in(self._run([*self._config.recall, word], self._env, stdin=word))


BY_NAME: dict[str, type[_Store]] = {
    "builtin": BuiltinStore,
    "files": FilesStore,
    "qmd": QmdStore,
    "basic-memory": BasicMemoryStore,
    "command": CommandStore,
}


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
