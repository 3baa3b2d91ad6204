"""A confinement turns a command into one that can touch only what its access lists. runner.py puts one to work."""

import os
import sys
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from ghost_es.ports.sandbox import Network

LEAVE_ROOT = Path(__file__).with_name("leave_root.py")


class Access(Struct, frozen=True, kw_only=True):
    workdir: Path
    scratch: Path
    readable: tuple[Path, ...]
    network: Network = "none"


class Confinement(Protocol):
    name: str
    confines: bool
    allows_servers: bool  # a ghost can listen on a socket of its own

    def gaps(self) -> str:
        """What it does not cover, for status."""

    def wrap(self, argv: list[str], access: Access) -> list[str]: ...


def not_as_root(argv: list[str]) -> list[str]:
    return argv if os.geteuid() else [sys.executable, "-I", "-S", str(LEAVE_ROOT), *argv]
