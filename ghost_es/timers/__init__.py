"""A runner is whatever calls `tick` while nobody is there."""

from collections.abc import Sequence
from typing import Protocol

from ghost_es.sandbox.process import Finished


class Runner(Protocol):
    def run_once(self, argv: Sequence[str], timeout_s: int) -> Finished:
        """Runs a command the way that ticks will be run, for the executor gate."""

    def enable(self) -> None: ...

    def disable(self) -> None: ...

    def describe(self) -> str: ...
