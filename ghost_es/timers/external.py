"""The user's own scheduler. Nothing is installed: enabling only lets `tick` go ahead."""

import shlex

from ghost_es.timers.job import Job


class ExternalRunner:
    def __init__(self, job: Job) -> None:
        self._job = job

    def enable(self) -> None:
        pass

    def disable(self) -> None:
        pass

    def describe(self) -> str:
        return f"Have your scheduler run this every hour:\n  {shlex.join(self._job.tick())}"
