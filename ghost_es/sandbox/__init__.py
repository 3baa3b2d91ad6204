"""Ghost code is untrusted. A sandbox turns its command into one that can touch only what the policy lists."""

from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct


class Door(NamedTuple):
    """The gateway, as a port on loopback and as a socket that can be bound into a sandbox."""

    port: int
    socket: Path


Network = Literal["none", "open"] | Door


class Policy(Struct, frozen=True, kw_only=True):
    workdir: Path
    scratch: Path
    readable: tuple[Path, ...]
    network: Network = "none"


class Sandbox(Protocol):
    name: str
    confines: bool

    def gaps(self) -> str:
        """What it does not cover, for status."""

    def wrap(self, argv: list[str], policy: Policy) -> list[str]: ...
