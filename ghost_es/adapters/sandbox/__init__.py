"""A confinement turns a command into one that can touch only what its access lists. runner.py puts one to work."""

import os
import sys
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from ghost_es.ports.sandbox import Network

LEAVE_ROOT = Path(__file__).with_name("leave_root.py")
ATTRIBUTES = Path(__file__).with_name("attributes.py")
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


class Access(Struct, frozen=True, kw_only=True):
    workdir: Path
    scratch: Path
    readable: tuple[Path, ...]
    network: Network = "none"


class Confinement(Protocol):
    name: str
    confines: bool
    ends_every_process: bool = True  # even one that has left its session
    allows_servers: bool  # a ghost can listen on a socket of its own

    def gaps(self) -> str:
        """What it does not cover, for status."""

    def wrap(self, argv: list[str], access: Access) -> list[str]: ...


def not_as_root(argv: list[str]) -> list[str]:
    return argv if os.geteuid() else [sys.executable, "-I", "-S", str(LEAVE_ROOT), *argv]


def guarding_attributes(argv: list[str], access: Access) -> list[str]:
    return [sys.executable, "-I", "-S", str(ATTRIBUTES), str(access.workdir), str(access.scratch), *argv]


def how_to_get_bubblewrap() -> str:
    advice = "Install bubblewrap (apt install bubblewrap)."
    if APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1":
        advice += (
            " AppArmor blocks it here until it has a profile. As root: apt install apparmor-profiles, copy "
            "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d/, "
            "and run apparmor_parser -r on it."
        )
    return advice
