"""A service and a timer, as units of the user's own systemd."""

import os
from pathlib import Path

from ghost_es.adapters.timers import Scheduler, TimerEntry, call
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace

SERVICE = """\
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
TIMER = """\
[Unit]
Description=ghost-es tick, every hour

[Timer]
OnCalendar=hourly
Persistent=true
RandomizedDelaySec=120

[Install]
WantedBy=timers.target
"""
SYSTEMCTL = ("systemctl", "--user")


class SystemdTimer(Scheduler):
    def __init__(self, workspace: Workspace) -> None:
        self._entry = entry = TimerEntry(workspace.home, workspace.config)
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd/user")
        self._service, self._timer = folder / f"{entry.name}.service", folder / f"{entry.name}.timer"

    def units(self) -> dict[Path, str]:
        return {self._service: SERVICE.format(command=" ".join(map(_quoted, self._entry.tick()))), self._timer: TIMER}

    def run_once(self, script: Path) -> None:
        unit = f"--unit={self._entry.name}-trial"
        call(["systemd-run", "--user", "--quiet", "--collect", unit, "/bin/sh", str(script).replace("$", "$$")])

    def tidy_up(self) -> None:
        call([*SYSTEMCTL, "stop", f"{self._entry.name}-trial.service"], check=False)

    def enable(self) -> None:
        for path, text in self.units().items():
            if not path.exists() or path.read_text() != text:
                write_atomically(path, text)
        call([*SYSTEMCTL, "daemon-reload"])
        call([*SYSTEMCTL, "enable", "--now", self._timer.name])

    def disable(self) -> None:
        if self._timer.exists():
            call([*SYSTEMCTL, "disable", "--now", self._timer.name], check=False)
            for path in (self._timer, self._service):
                path.unlink(missing_ok=True)
            call([*SYSTEMCTL, "daemon-reload"], check=False)

    def describe(self) -> str:
        return (
            f"systemd runs it every hour, from {self._timer}\n"
            f"  Its log:                     journalctl --user -u {self._service.name}\n"
            "  To tick while logged out:    loginctl enable-linger"
        )


def _quoted(word: str) -> str:
    return '"' + word.replace('"', '\\"').replace("%", "%%").replace("$", "$$") + '"'
