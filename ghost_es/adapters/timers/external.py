"""The user's own scheduler. Nothing is installed: enabling only lets `tick` go ahead."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from ghost_es.adapters.processes.supervise import supervise
from ghost_es.adapters.timers.scheduler import TimerEntry
from ghost_es.ports import Timer
from ghost_es.ports.sandbox import Finished
from ghost_es.storage.workspace import Workspace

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
