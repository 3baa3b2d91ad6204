"""One line in the user's crontab, known by the comment at its end. No other line is touched."""

import shlex
from pathlib import Path

from ghost_es.adapters.timers import Scheduler, TimerEntry, call, next_minute
from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line
from ghost_es.storage.workspace import Workspace

MAX_LINE_BYTES = 998


class CronTimer(Scheduler):
    def __init__(self, workspace: Workspace) -> None:
        self._entry = TimerEntry(workspace.home, workspace.config)

    def run_once(self, script: Path) -> None:
        _set(f"{self._entry.name}-trial", "* * * * *", ["/bin/sh", str(script)])

    def tidy_up(self) -> None:
        _set(f"{self._entry.name}-trial")

    def enable(self) -> None:
        ours = [line for line in _crontab() if line.endswith(f" # {self._entry.name}\n")]
        _set(self._entry.name, f"{ours[0].split()[0] if ours else next_minute()} * * * *", self._entry.tick())

    def disable(self) -> None:
        self.tidy_up()
        _set(self._entry.name)

    def describe(self) -> str:
        command = shlex.join(self._entry.tick())
        return f"cron runs this every hour, from the crontab line marked {self._entry.name}:\n  {command}"


def _crontab() -> list[str]:
    code, text, errors = call(["crontab", "-l"], check=False)
    if code and "no crontab" not in errors.lower():  # taking a failure for an empty crontab would wipe a full one
        raise Fault(f"Your crontab cannot be read: {one_line(errors)}\nMend that, or set another runner under [timer].")
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _set(mark: str, when: str = "", argv: list[str] | None = None) -> None:
    before = _crontab()
    command = shlex.join(argv or []).replace("%", r"\%")  # to cron, a bare % is a line break
    ours = [f"{when} {command} # {mark}\n"] if argv else []
    if len("".join(ours).encode()) > MAX_LINE_BYTES:
        raise Fault("The crontab line would be longer than cron allows.\nMove the home to a shorter path.")
    others = [line for line in before if not line.endswith(f" # {mark}\n")]
    if sorted(others + ours) != sorted(before):
        call(["crontab", "-"], stdin="".join(others + ours))
