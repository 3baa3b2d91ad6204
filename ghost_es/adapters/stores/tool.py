"""A store's own command line."""

import json
from collections.abc import Iterator, Mapping, Sequence

from ghost_es.adapters.processes.user_command import UserCommands
from ghost_es.core.config import RecallConfig
from ghost_es.storage.home import Home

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
