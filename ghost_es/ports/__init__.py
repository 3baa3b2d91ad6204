"""The Protocols that adapters meet. The layers above use these, and never import an adapter."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ghost_es.ports.models import Models
    from ghost_es.ports.sandbox import Sandbox
    from ghost_es.ports.seats import Seat
    from ghost_es.ports.stores import Store
    from ghost_es.ports.supplies import Supplier
    from ghost_es.ports.timers import Timer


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
