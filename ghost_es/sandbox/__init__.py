"""Ghost code is untrusted. A sandbox turns its command into one that can touch only what the policy lists."""

import os
import sys
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

# Outside any virtual environment, so that a ghost cannot import ghost-es's own dependencies.
PYTHON = Path(vars(sys)["_base_executable"]).resolve()
LEAVE_ROOT = Path(__file__).with_name("leave_root.py")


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


class Supplies(Struct, frozen=True, kw_only=True):
    """What a ghost is given beyond the system. All of it is read-only."""

    readable: tuple[Path, ...] = ()
    env: dict[str, str] = {}
    site_packages: tuple[Path, ...] = ()  # for its python3
    programs: tuple[Path, ...] = ()  # folders for its PATH


NO_SUPPLIES = Supplies()


class Sandbox(Protocol):
    name: str
    confines: bool
    allows_servers: bool  # a ghost can listen on a socket of its own

    def gaps(self) -> str:
        """What it does not cover, for status."""

    def wrap(self, argv: list[str], policy: Policy) -> list[str]: ...


def not_as_root(argv: list[str]) -> list[str]:
    return argv if os.geteuid() else [sys.executable, "-I", "-S", str(LEAVE_ROOT), *argv]
