"""What the schedulers share: the entry that calls a tick, and running one of our modules through it."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from ghost_es.adapters.processes import supervise
from ghost_es.core.config import Config, fingerprint
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.text import one_line
from ghost_es.ports import Timer
from ghost_es.ports.sandbox import Finished
from ghost_es.storage import clock
from ghost_es.storage.credentials import NETWORK_FILE, keep_secret, network_variables
from ghost_es.storage.home import Home
from ghost_es.storage.workspace import Workspace

TOOL_TIMEOUT_S = 30


def best_timer() -> str:
    if sys.platform == "darwin":
        return "launchd"
    if Path("/run/systemd/system").is_dir() and not call(["systemctl", "--user", "show-environment"], check=False)[0]:
        return "systemd"
    cron_is_running = any(Path("/run", name).exists() for name in ("crond.pid", "cron.pid"))
    return "cron" if cron_is_running and shutil.which("crontab") else "external"


def call(argv: Sequence[str], *, stdin: str = "", check: bool = True) -> tuple[int, str, str]:
    """Runs the scheduler's own tool, for its exit code, output and errors."""
    advice = 'Mend that, or set another runner under [timer]; "external" works anywhere.'
    try:
        ran = subprocess.run(
            argv, input=stdin.encode(errors="surrogateescape"), capture_output=True, timeout=TOOL_TIMEOUT_S
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        if check:
            raise Fault(f"{argv[0]} cannot be run ({error}).\n{advice}") from None
        return 127, "", str(error)
    errors = ran.stderr.decode(errors="replace")
    if check and ran.returncode:
        raise Fault(f"{' '.join(argv[:3])} failed: {one_line(errors)}\n{advice}")
    return ran.returncode, ran.stdout.decode(errors="surrogateescape"), errors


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
        commands += [("go",), ("rustc",)] if config.build.source else []
        commands += [("npm",)] if "npm" in config.build.packages else []
        found = (shutil.which(command[0]) for command in commands if command and "/" not in command[0])
        needed = {str(Path(program).parent) for program in found if program}
        return ":".join(dict.fromkeys([*(folder for folder in os.get_exec_path() if folder in needed), *SYSTEM_PATH]))


def next_minute() -> int:
    """So that the first tick comes soon, and homes do not all tick on the hour."""
    return (clock.now() + 75) // 60 % 60


START_TIMEOUT_S = 130  # cron starts jobs on the minute
POLL_S = 0.25
# The folder is a lock: cron would start this every minute, and a trial that was given up must not start late.
SCRIPT = """\
cd {folder} && mkdir started 2>/dev/null || exit 0
{command} >runner.log 2>&1 </dev/null
echo $? >exit.partial && mv exit.partial exit
"""


class Scheduler(Timer):
    _entry: TimerEntry

    @abstractmethod
    def run_once(self, script: Path) -> None: ...

    @abstractmethod
    def tidy_up(self) -> None:
        """Removes whatever run_once installed."""

    def run_unattended(self, module: str, arguments: Sequence[str], folder: Path, timeout_s: int) -> Finished:
        argv = self._entry.unattended(module, *arguments)
        script = folder / "trial.sh"
        script.write_text(SCRIPT.format(folder=shlex.quote(str(folder)), command=shlex.join(argv)))
        try:
            self.run_once(script)
            if not _wait_until((folder / "started").exists, START_TIMEOUT_S):
                raise Fault(
                    f"The scheduler did not start the test build in {START_TIMEOUT_S} s.\nCheck that it is running."
                )
            if not _wait_until((folder / "exit").exists, timeout_s):
                return Finished(1, b"It did not finish in time.", "timeout")
        finally:
            (folder / "started").mkdir(exist_ok=True)
            self.tidy_up()
        return Finished(int((folder / "exit").read_text()), (folder / "runner.log").read_bytes(), None)


def _wait_until(happened: Callable[[], bool], timeout_s: float) -> bool:
    for _ in range(int(timeout_s / POLL_S)):
        if happened():
            return True
        time.sleep(POLL_S)
    return False


MAX_LOG_BYTES = 1 << 20


class ExternalTimer(Timer):
    def __init__(self, workspace: Workspace) -> None:
        self._entry = TimerEntry(workspace.home, workspace.config)

    def enable(self) -> None:
        pass

    def disable(self) -> None:
        pass

    def describe(self) -> str:
        return f"Have your scheduler run this every hour:\n  {shlex.join(self._entry.tick())}"

    def run_unattended(self, module: str, arguments: Sequence[str], folder: Path, timeout_s: int) -> Finished:
        """The user's scheduler is unknown, so the nearest thing is a process with no terminal and no input."""
        argv, home = [sys.executable, "-P", "-m", module, *arguments], self._entry.home.root
        return supervise(argv, cwd=home, env=os.environ, timeout_s=timeout_s, max_output_bytes=MAX_LOG_BYTES)
