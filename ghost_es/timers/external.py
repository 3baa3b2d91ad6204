"""The user's own scheduler. Nothing is installed: enabling only lets `tick` go ahead."""

import os
import shlex
import sys
from collections.abc import Sequence

from ghost_es.home import Home
from ghost_es.sandbox.process import Finished, supervise

MAX_LOG_BYTES = 1 << 20


class ExternalRunner:
    def __init__(self, home: Home) -> None:
        self._home = home

    def run_once(self, argv: Sequence[str], timeout_s: int) -> Finished:
        """In a session of its own, with no terminal and no input: as near to a scheduler as can be known."""
        return supervise(argv, cwd=self._home.root, env=os.environ, timeout_s=timeout_s, max_output_bytes=MAX_LOG_BYTES)

    def enable(self) -> None:
        pass

    def disable(self) -> None:
        pass

    def describe(self) -> str:
        command = shlex.join([sys.executable, "-P", "-m", "ghost_es", "--home", str(self._home.root), "tick"])
        return f"Have your scheduler run this every hour:\n  {command}"
