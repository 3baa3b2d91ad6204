"""Ghost code is untrusted. A sandbox turns its command into one that can touch only what the policy lists."""

from pathlib import Path
from typing import Protocol

from msgspec import Struct


class Policy(Struct, frozen=True, kw_only=True):
    workdir: Path
    scratch: Path
    readable: tuple[Path, ...]


class Sandbox(Protocol):
    name: str
    confines: bool

    def gaps(self) -> str:
        """What it does not cover, for status."""

    def wrap(self, argv: list[str], policy: Policy) -> list[str]: ...
