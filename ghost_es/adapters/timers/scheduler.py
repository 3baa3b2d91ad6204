"""What the real schedulers share: running one command now, and waiting for its exit code and its output."""

import shlex
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from ghost_es.adapters.timers.entry import TimerEntry
from ghost_es.core.errors import Fault
from ghost_es.ports.sandbox import Finished
from ghost_es.ports.timers import Timer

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
