"""What a scheduler is asked to run. It has no shell profile, so paths are absolute; nothing secret goes in."""

import os
import shutil
import sys
from pathlib import Path

from ghost_es.core.config import Config, fingerprint
from ghost_es.core.errors import UsageError
from ghost_es.storage import clock
from ghost_es.storage.credentials import NETWORK_FILE, keep_secret, network_variables
from ghost_es.storage.home import Home

# Where the model's cache and the store's own state are.
PLACES = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "BASIC_MEMORY_CONFIG_DIR", "QMD_CONFIG_DIR")
MAX_NETWORK_CHARS = 300
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


class TimerEntry:
    def __init__(self, home: Home, config: Config) -> None:
        self.name = f"ghost-es-{fingerprint(str(home.root))[:8]}"  # so that several homes can coexist
        self.home = home
        self._config = config

    def tick(self) -> list[str]:
        return self.unattended("ghost_es", "--home", str(self.home.root), "tick")

    def unattended(self, module: str, *arguments: str) -> list[str]:
        places = [f"{name}={os.environ[name]}" for name in PLACES if os.environ.get(name)]
        variables = [f"PATH={self._search_path()}", *places, *self._network()]
        argv = ["/usr/bin/env", *variables, sys.executable, "-P", "-m", module, *arguments]
        if awkward := next((word for word in argv if not word.isprintable() or "\\" in word), None):
            raise UsageError(f"A scheduler cannot be given {awkward!r}.\nUse a path with no backslash or line break.")
        return argv

    def _network(self) -> list[str]:
        """A proxy's password is a secret, and a crontab's line is short, so they may have to go by way of a file."""
        variables = [f"{name}={value}" for name, value in network_variables().items()]
        if "@" in "".join(variables) or sum(map(len, variables)) > MAX_NETWORK_CHARS:
            path = keep_secret(f"{self.name}.network", "\n".join(variables))
            return [f"{NETWORK_FILE}={path}"]
        return variables

    def _search_path(self) -> str:
        """The folders of the programs that the config names, and of the Node that some of them need."""
        config = self._config
        commands = [backend.command or (backend.kind,) for backend in config.backends.values()]
        commands += [config.recall.command or (config.recall.store,), config.recall.ingest, config.recall.recall]
        commands += [config.hooks.emitted, config.hooks.attention, ("node",), ("git",), ("bwrap",)]
        commands += [("npm",)] * ("npm" in config.build.packages)
        found = (shutil.which(command[0]) for command in commands if command and "/" not in command[0])
        needed = {str(Path(program).parent) for program in found if program}
        return ":".join(dict.fromkeys([*(folder for folder in os.get_exec_path() if folder in needed), *SYSTEM_PATH]))


def next_minute() -> int:
    """So that the first tick comes soon, and homes do not all tick on the hour."""
    return (clock.now() + 75) // 60 % 60
