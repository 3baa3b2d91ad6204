"""What calls a tick every hour: cron, systemd, launchd, or a scheduler of the user's own."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
import time
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from ghost_es.adapters.processes import supervise
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.text import one_line
from ghost_es.ports import Timer
from ghost_es.ports.sandbox import Finished
from ghost_es.storage import clock
from ghost_es.storage.credentials import NETWORK_FILE, keep_secret, network_variables
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace

TOOL_TIMEOUT_S = 30
START_TIMEOUT_S = 130  # cron starts jobs on the minute
POLL_S = 0.25
MAX_NETWORK_CHARS = 300
MAX_CRONTAB_LINE_BYTES = 998
MAX_LOG_BYTES = 1 << 20
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
SYSTEMCTL = ("systemctl", "--user")
# Where the model's cache and the store's own state are.
PLACES = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "BASIC_MEMORY_CONFIG_DIR", "QMD_CONFIG_DIR")
# The folder is a lock: cron would start this every minute, and a trial that was given up must not start late.
TRIAL_SCRIPT = """\
cd {folder} && mkdir started 2>/dev/null || exit 0
{command} >runner.log 2>&1 </dev/null
echo $? >exit.partial && mv exit.partial exit
"""
SYSTEMD_SERVICE = """\
[Unit]
Description=ghost-es tick

[Service]
Type=oneshot
ExecStart={command}
Nice=10
# SIGTERM goes to ghost-es alone, which stops its seat and logs the run as aborted.
KillMode=mixed
"""
# Persistent= works only with OnCalendar=.
SYSTEMD_TIMER = """\
[Unit]
Description=ghost-es tick, every hour

[Timer]
OnCalendar=hourly
Persistent=true
RandomizedDelaySec=120

[Install]
WantedBy=timers.target
"""


def best_timer() -> str:
    if sys.platform == "darwin":
        return "launchd"
    if Path("/run/systemd/system").is_dir() and not _call([*SYSTEMCTL, "show-environment"], check=False)[0]:
        return "systemd"
    cron_is_running = any(Path("/run", name).exists() for name in ("crond.pid", "cron.pid"))
    return "cron" if cron_is_running and shutil.which("crontab") else "external"


class _Timer(Timer):
    """Knows the command that a scheduler is to run."""

    def __init__(self, workspace: Workspace) -> None:
        self._home, self._config = workspace.home.root, workspace.config
        self._name = f"ghost-es-{fingerprint(str(self._home))[:8]}"  # so that several homes can coexist
        self._trial_name = f"{self._name}-trial"

    def tick(self) -> list[str]:
        return self.unattended("ghost_es", "--home", str(self._home), "tick")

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
            path = keep_secret(f"{self._name}.network", "\n".join(variables))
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


class ExternalTimer(_Timer):
    def enable(self) -> None:
        pass

    def disable(self) -> None:
        pass

    def describe(self) -> str:
        return f"Have your scheduler run this every hour:\n  {shlex.join(self.tick())}"

    def run_unattended(self, module: str, arguments: Sequence[str], folder: Path, timeout_s: int) -> Finished:
        """The user's scheduler is unknown, so the nearest thing is a process with no terminal and no input."""
        argv = [sys.executable, "-P", "-m", module, *arguments]
        return supervise(argv, cwd=self._home, env=os.environ, timeout_s=timeout_s, max_output_bytes=MAX_LOG_BYTES)


class _Scheduler(_Timer):
    @abstractmethod
    def _start_trial(self, script: Path) -> None: ...

    @abstractmethod
    def _remove_trial(self) -> None: ...

    def run_unattended(self, module: str, arguments: Sequence[str], folder: Path, timeout_s: int) -> Finished:
        command = shlex.join(self.unattended(module, *arguments))
        script = folder / "trial.sh"
        script.write_text(TRIAL_SCRIPT.format(folder=shlex.quote(str(folder)), command=command))
        try:
            self._start_trial(script)
            if not _appears(folder / "started", START_TIMEOUT_S):
                raise Fault(
                    f"The scheduler did not start the test build in {START_TIMEOUT_S} s.\nCheck that it is running."
                )
            if not _appears(folder / "exit", timeout_s):
                return Finished(1, b"It did not finish in time.", "timeout")
        finally:
            (folder / "started").mkdir(exist_ok=True)
            self._remove_trial()
        return Finished(int((folder / "exit").read_text()), (folder / "runner.log").read_bytes(), None)


class CronTimer(_Scheduler):
    """One line in the user's crontab, known by the comment at its end. No other line is touched."""

    def _start_trial(self, script: Path) -> None:
        _set_line(self._trial_name, "* * * * *", ["/bin/sh", str(script)])

    def _remove_trial(self) -> None:
        _set_line(self._trial_name)

    def enable(self) -> None:
        ours = [line for line in _crontab() if line.endswith(f" # {self._name}\n")]
        next_minute = (clock.now() + 75) // 60 % 60  # the first tick comes soon, and homes do not all tick on the hour
        _set_line(self._name, f"{ours[0].split()[0] if ours else next_minute} * * * *", self.tick())

    def disable(self) -> None:
        self._remove_trial()
        _set_line(self._name)

    def describe(self) -> str:
        return f"cron runs this every hour, from the crontab line marked {self._name}:\n  {shlex.join(self.tick())}"


class SystemdTimer(_Scheduler):
    """A service and a timer, as units of the user's own systemd."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd/user")
        self._service, self._timer = folder / f"{self._name}.service", folder / f"{self._name}.timer"

    def units(self) -> dict[Path, str]:
        words = (word.replace('"', '\\"').replace("%", "%%").replace("$", "$$") for word in self.tick())
        command = " ".join(f'"{word}"' for word in words)
        return {self._service: SYSTEMD_SERVICE.format(command=command), self._timer: SYSTEMD_TIMER}

    def _start_trial(self, script: Path) -> None:
        unit = f"--unit={self._trial_name}"
        _call(["systemd-run", "--user", "--quiet", "--collect", unit, "/bin/sh", str(script).replace("$", "$$")])

    def _remove_trial(self) -> None:
        _call([*SYSTEMCTL, "stop", f"{self._trial_name}.service"], check=False)

    def enable(self) -> None:
        for path, text in self.units().items():
            if not path.exists() or path.read_text() != text:
                write_atomically(path, text)
        _call([*SYSTEMCTL, "daemon-reload"])
        _call([*SYSTEMCTL, "enable", "--now", self._timer.name])

    def disable(self) -> None:
        if self._timer.exists():
            _call([*SYSTEMCTL, "disable", "--now", self._timer.name], check=False)
            for path in (self._timer, self._service):
                path.unlink(missing_ok=True)
            _call([*SYSTEMCTL, "daemon-reload"], check=False)

    def describe(self) -> str:
        return (
            f"systemd runs it every hour, from {self._timer}\n"
            f"  Its log:                     journalctl --user -u {self._service.name}\n"
            "  To tick while logged out:    loginctl enable-linger"
        )


class LaunchdTimer(_Scheduler):
    """A launch agent, on macOS. Its plist is tested, but it has never been loaded on a Mac."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._plist = Path.home() / "Library/LaunchAgents" / f"{self._name}.plist"
        self._domain = f"gui/{os.getuid()}"

    def _start_trial(self, script: Path) -> None:
        trial = {"Label": self._trial_name, "ProgramArguments": ["/bin/sh", str(script)], "RunAtLoad": True}
        script.with_suffix(".plist").write_bytes(plistlib.dumps(trial))
        _call(["launchctl", "bootstrap", self._domain, str(script.with_suffix(".plist"))])

    def _remove_trial(self) -> None:
        _call(["launchctl", "bootout", f"{self._domain}/{self._trial_name}"], check=False)

    def enable(self) -> None:
        # By the calendar, since launchd makes up for one of those that it slept through.
        hourly = {"StartCalendarInterval": {"Minute": 0}, "StandardErrorPath": str(self._home / "tick.log")}
        text = plistlib.dumps({"Label": self._name, "ProgramArguments": self.tick(), **hourly}).decode()
        is_loaded = not _call(["launchctl", "print", f"{self._domain}/{self._name}"], check=False)[0]
        if not (is_loaded and self._plist.exists() and self._plist.read_text() == text):
            self.disable()
            write_atomically(self._plist, text)
            _call(["launchctl", "bootstrap", self._domain, str(self._plist)])

    def disable(self) -> None:
        _call(["launchctl", "bootout", f"{self._domain}/{self._name}"], check=False)
        self._plist.unlink(missing_ok=True)

    def describe(self) -> str:
        return f"launchd runs it every hour, from {self._plist}"


BY_NAME: dict[str, type[_Timer]] = {"cron": CronTimer, "systemd": SystemdTimer, "launchd": LaunchdTimer}


def _crontab() -> list[str]:
    code, text, errors = _call(["crontab", "-l"], check=False)
    if code and "no crontab" not in errors.lower():  # taking a failure for an empty crontab would wipe a full one
        raise Fault(f"Your crontab cannot be read: {one_line(errors)}\nMend that, or set another runner under [timer].")
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _set_line(mark: str, when: str = "", argv: Sequence[str] = ()) -> None:
    before = _crontab()
    command = shlex.join(argv).replace("%", r"\%")  # to cron, a bare % is a line break
    ours = [f"{when} {command} # {mark}\n"] if argv else []
    if len("".join(ours).encode()) > MAX_CRONTAB_LINE_BYTES:
        raise Fault("The crontab line would be longer than cron allows.\nMove the home to a shorter path.")
    others = [line for line in before if not line.endswith(f" # {mark}\n")]
    if sorted(others + ours) != sorted(before):
        _call(["crontab", "-"], stdin="".join(others + ours))


def _call(argv: Sequence[str], *, stdin: str = "", check: bool = True) -> tuple[int, str, str]:
    """Runs the scheduler's own tool, for its exit code, output and errors."""
    advice = 'Mend that, or set another runner under [timer]; "external" works anywhere.'
    given = stdin.encode(errors="surrogateescape")
    try:
        ran = subprocess.run(argv, input=given, capture_output=True, timeout=TOOL_TIMEOUT_S)
    except (OSError, subprocess.TimeoutExpired) as error:
        if check:
            raise Fault(f"{argv[0]} cannot be run ({error}).\n{advice}") from None
        return 127, "", str(error)
    errors = ran.stderr.decode(errors="replace")
    if check and ran.returncode:
        raise Fault(f"{' '.join(argv[:3])} failed: {one_line(errors)}\n{advice}")
    return ran.returncode, ran.stdout.decode(errors="surrogateescape"), errors


def _appears(path: Path, timeout_s: float) -> bool:
    for _ in range(int(timeout_s / POLL_S)):
        if path.exists():
            return True
        time.sleep(POLL_S)
    return False
