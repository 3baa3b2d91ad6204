"""The Protocols that adapters meet. The layers above use these, and never import an adapter."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ghost_es.ports.models import Models
    from ghost_es.ports.sandbox import Finished, Sandbox, Supplier
    from ghost_es.ports.seats import Seat


class Commands(Protocol):
    def run(self, argv: Sequence[str], table: str, *, timeout: str, stdin: str, env: Mapping[str, str]) -> str:
        """Runs a command that the config names under `table`, and returns what it printed. Raises Fault."""


class Adapters(Protocol):
    """All of them, for the few functions that hand them out. Each is made when it is first asked for."""

    @property
    def seat(self) -> "Seat": ...
    @property
    def sandbox(self) -> "Sandbox": ...
    @property
    def supplier(self) -> "Supplier": ...
    @property
    def models(self) -> "Models": ...
    @property
    def store(self) -> "Store": ...
    @property
    def commands(self) -> Commands: ...
    def timer(self, name: str) -> "Timer": ...


class Store(Protocol):
    filters_by_layer: bool
    needs_ingest: bool  # false if it reads the sink afresh for each search

    def rules(self) -> dict[Path, str]:
        """Its own map from folders to collections or projects, if it has one."""

    def ingest(self) -> None:
        """Adds the sink to the store if need be, and brings the store up to date with it."""

    def recall(self, word: str) -> list[str]:
        """Each chunk exactly as the store returned it."""


class Timer(Protocol):
    def enable(self) -> None: ...

    def disable(self) -> None: ...

    def describe(self) -> str: ...

    def run_unattended(self, module: str, arguments: Sequence[str], folder: Path, timeout_s: int) -> "Finished":
        """Runs one of our modules now, just as it would run a tick. It may keep files in `folder`."""
