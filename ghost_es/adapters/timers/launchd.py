"""A launch agent, on macOS. Its plist is tested, but it has never been loaded on a Mac."""

import os
import plistlib
from pathlib import Path

from ghost_es.adapters.timers import Scheduler, TimerEntry, call
from ghost_es.storage.files import write_atomically
from ghost_es.storage.workspace import Workspace


class LaunchdTimer(Scheduler):
    def __init__(self, workspace: Workspace) -> None:
        self._entry = entry = TimerEntry(workspace.home, workspace.config)
        self._plist = Path.home() / "Library/LaunchAgents" / f"{entry.name}.plist"
        self._domain = f"gui/{os.getuid()}"

    def plist(self) -> str:
        # By the calendar, since launchd makes up for one of those that it slept through.
        hourly = {"StartCalendarInterval": {"Minute": 0}, "StandardErrorPath": str(self._entry.home.root / "tick.log")}
        return plistlib.dumps({"Label": self._entry.name, "ProgramArguments": self._entry.tick(), **hourly}).decode()

    def run_once(self, script: Path) -> None:
        trial = {"Label": f"{self._entry.name}-trial", "ProgramArguments": ["/bin/sh", str(script)], "RunAtLoad": True}
        script.with_suffix(".plist").write_bytes(plistlib.dumps(trial))
        call(["launchctl", "bootstrap", self._domain, str(script.with_suffix(".plist"))])

    def tidy_up(self) -> None:
        call(["launchctl", "bootout", f"{self._domain}/{self._entry.name}-trial"], check=False)

    def enable(self) -> None:
        is_loaded = not call(["launchctl", "print", f"{self._domain}/{self._entry.name}"], check=False)[0]
        if not (is_loaded and self._plist.exists() and self._plist.read_text() == self.plist()):
            self.disable()
            write_atomically(self._plist, self.plist())
            call(["launchctl", "bootstrap", self._domain, str(self._plist)])

    def disable(self) -> None:
        call(["launchctl", "bootout", f"{self._domain}/{self._entry.name}"], check=False)
        self._plist.unlink(missing_ok=True)

    def describe(self) -> str:
        return f"launchd runs it every hour, from {self._plist}"
