"""Each kind of sandbox confines a command to what its access lists. runner.py puts one to work."""

import os
import shutil
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from ghost_es.adapters.processes import Restraints
from ghost_es.adapters.processes.readable import PYTHON
from ghost_es.adapters.processes.supervisor import rights
from ghost_es.core.errors import Fault
from ghost_es.ports.sandbox import GatewayAddress, Network

BRIDGE = Path(__file__).with_name("bridge.py")
DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


class Access(Struct, frozen=True, kw_only=True):
    workdir: Path
    scratch: Path
    readable: tuple[Path, ...]
    network: Network = "none"

    @property
    def writable(self) -> list[str]:
        return [str(self.workdir), str(self.scratch)]


class Confinement(Protocol):
    name: str
    confines: bool = True
    ends_every_process: bool = True  # even one that has left its session
    allows_servers: bool = False  # a ghost can listen on a socket of its own

    def gaps(self) -> str:
        """What it does not cover, for status."""

    def restraints(self, access: Access) -> Restraints:
        """What the supervisor applies before it starts the wrapped command."""
        return {"leave_root": {}}

    def wrap(self, argv: list[str], access: Access) -> list[str]:
        return argv


def how_to_get_bubblewrap() -> str:
    advice = "Install bubblewrap (apt install bubblewrap)."
    if APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1":
        advice += (
            " AppArmor blocks it here until it has a profile. As root: apt install apparmor-profiles, copy "
            "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d/, "
            "and run apparmor_parser -r on it."
        )
    return advice


class Bubblewrap(Confinement):
    name = "bubblewrap"
    allows_servers = True

    def gaps(self) -> str:
        return "it limits each process and each file, not their number"

    def wrap(self, argv: list[str], access: Access) -> list[str]:
        command = [shutil.which("bwrap") or shutil.which("bwrap", path=os.defpath) or "bwrap"]
        command += ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        if os.geteuid() == 0:
            command += ["--unshare-user", "--uid", str(rights.NOBODY), "--gid", str(rights.NOBODY)]
        # Root keeps write access to /proc/sys even without capabilities.
        command += ["--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc"]
        for path in access.readable:
            command += ["--ro-bind-try", str(path), str(path)]
        for folder in access.writable:
            command += ["--bind", folder, folder]
        if isinstance(address := access.network, GatewayAddress):
            command += ["--bind", str(address.socket), str(address.socket), "--ro-bind", str(BRIDGE), "/bridge.py"]
            argv = [str(PYTHON), "-I", "-S", "/bridge.py", str(address.port), str(address.socket), *argv]
        elif access.network == "open":
            command += ["--share-net"]
        return [*command, "--remount-ro", "/", "--chdir", str(access.workdir), "--", *argv]

    def restraints(self, access: Access) -> Restraints:
        # The devices in /dev are the machine's own, and a ghost that root started owns them.
        return {"guard_attributes": {"folders": access.writable}} if os.geteuid() == 0 else {}


class Landlock(Confinement):
    name = "landlock"

    def gaps(self) -> str:
        gaps = "a ghost can see other processes and which paths exist"
        abi = rights.landlock_abi()
        if abi < rights.ABI_SCOPES:
            gaps += "; on this kernel it can signal your processes"
        if abi < rights.ABI_TRUNCATE:
            gaps += " and truncate your files"
        gaps += "; a seat with the gateway can reach that port number on any host"
        return f"{gaps}; it limits each process and each file, not their number"

    def restraints(self, access: Access) -> Restraints:
        if isinstance(access.network, GatewayAddress) and rights.landlock_abi() < rights.ABI_PORTS:
            raise Fault(f"Before Linux 6.7, Landlock cannot hold a seat to the gateway.\n{how_to_get_bubblewrap()}")
        network = access.network.port if isinstance(access.network, GatewayAddress) else access.network
        read = ["/proc", *map(str, access.readable)]
        return {
            "leave_root": {},
            "guard_attributes": {"folders": access.writable},
            "landlock": {"read": read, "write": [*access.writable, *DEVICES], "network": network},
        }


# Paths are parameters, so that none can be read as part of the profile.
PROFILE = """\
(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm file-read-metadata)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow file-read* file-write* (subpath (param "WORKDIR")) (subpath (param "SCRATCH")))
"""
# Codex will not start unless it can ask for its managed preferences. Only a seat, which has a network, gets this.
CODEX_PREFERENCES = """\
(allow mach-lookup (global-name "com.apple.cfprefsd.daemon") (global-name "com.apple.cfprefsd.agent"))
(allow mach-lookup (local-name "com.apple.cfprefsd.agent"))
(allow user-preference-read (preference-domain "com.openai.codex"))
"""
OPEN_NETWORK = """\
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow system-socket)
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd"))
"""


class Seatbelt(Confinement):
    name = "seatbelt"
    ends_every_process = False  # macOS has no subreaper

    def gaps(self) -> str:
        return "it is untried; a ghost can tell which paths exist, and a process that leaves its session outlives it"

    def wrap(self, argv: list[str], access: Access) -> list[str]:
        readable = {f"READ_{number}": path for number, path in enumerate(access.readable)}
        profile = PROFILE + "".join(f'(allow file-read* (subpath (param "{name}")))\n' for name in readable)
        if isinstance(access.network, GatewayAddress):
            profile += f'(allow network-outbound (remote tcp "localhost:{access.network.port}"))\n'
        elif access.network == "open":
            profile += OPEN_NETWORK
        if access.network != "none":
            profile += CODEX_PREFERENCES
        paths = {"WORKDIR": access.workdir, "SCRATCH": access.scratch, **readable}
        parameters = (f"-D{name}={path.resolve()}" for name, path in paths.items())
        return ["/usr/bin/sandbox-exec", "-p", profile, *parameters, *argv]


class NoSandbox(Confinement):
    name = "none"
    confines = False
    allows_servers = True

    def gaps(self) -> str:
        return "a ghost can read, write and reach whatever you can"


BY_NAME: dict[str, type[Confinement]] = {kind.name: kind for kind in (Bubblewrap, Landlock, Seatbelt, NoSandbox)}
