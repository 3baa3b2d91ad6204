"""A timer is whatever calls `tick` while nobody is there."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ghost_es.ports.sandbox import Finished


class Timer(Protocol):
    def enable(self) -> None: ...

    def disable(self) -> None: ...

    def describe(self) -> str: ...

    def run_unattended(self, module: str, arguments: Sequence[str], folder: Path, timeout_s: int) -> Finished:
        """Runs one of our modules now, just as it would run a tick. It may keep files in `folder`."""
