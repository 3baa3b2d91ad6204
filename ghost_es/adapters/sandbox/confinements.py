"""How each kind of sandbox wraps a command. Seatbelt's profile is tested as text, but has never been run on a Mac."""

import json
import os
import shutil
import sys
from pathlib import Path

from ghost_es.adapters.processes.readable import PYTHON
from ghost_es.adapters.sandbox import (
    Access,
    Confinement,
    guarding_attributes,
    how_to_get_bubblewrap,
    landlock_exec,
    not_as_root,
)
from ghost_es.adapters.sandbox.leave_root import NOBODY
from ghost_es.core.errors import Fault
from ghost_es.ports.sandbox import GatewayAddress

BRIDGE = Path(__file__).with_name("bridge.py")


class Bubblewrap(Confinement):
    name = "bubblewrap"
    confines = True
    allows_servers = True

    def gaps(self) -> str:
        return "it limits each process and each file, not their number"

    def wrap(self, argv: list[str], access: Access) -> list[str]:
        command = [shutil.which("bwrap") or shutil.which("bwrap", path=os.defpath) or "bwrap"]
        command += ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        if os.geteuid() == 0:
            command += ["--unshare-user", "--uid", str(NOBODY), "--gid", str(NOBODY)]
        # Root keeps write access to /proc/sys even without capabilities.
        command += ["--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc"]
        for path in access.readable:
            command += ["--ro-bind-try", str(path), str(path)]
        for path in (access.workdir, access.scratch):
            command += ["--bind", str(path), str(path)]
        if isinstance(address := access.network, GatewayAddress):
            command += ["--bind", str(address.socket), str(address.socket), "--ro-bind", str(BRIDGE), "/bridge.py"]
            argv = [str(PYTHON), "-I", "-S", "/bridge.py", str(address.port), str(address.socket), *argv]
        elif access.network == "open":
            command += ["--share-net"]
        command += ["--remount-ro", "/", "--chdir", str(access.workdir), "--", *argv]
        # The devices in /dev are the machine's own, and a ghost that root started owns them.
        return guarding_attributes(command, access) if os.geteuid() == 0 else command


DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")


class Landlock(Confinement):
    name = "landlock"
    confines = True
    allows_servers = False

    def gaps(self) -> str:
        gaps = "a ghost can see other processes and which paths exist"
        abi = landlock_exec.abi_version()
        if abi < landlock_exec.ABI_SCOPES:
            gaps += "; on this kernel it can signal your processes"
        if abi < landlock_exec.ABI_TRUNCATE:
            gaps += " and truncate your files"
        gaps += "; a seat with the gateway can reach that port number on any host"
        return f"{gaps}; it limits each process and each file, not their number"

    def wrap(self, argv: list[str], access: Access) -> list[str]:
        if isinstance(access.network, GatewayAddress) and landlock_exec.abi_version() < landlock_exec.ABI_PORTS:
            raise Fault(f"Before Linux 6.7, Landlock cannot hold a seat to the gateway.\n{how_to_get_bubblewrap()}")
        rules = {
            "network": access.network.port if isinstance(access.network, GatewayAddress) else access.network,
            "read": ["/proc", *map(str, access.readable)],
            "write": [str(access.workdir), str(access.scratch), *DEVICES],
        }
        confined = [sys.executable, "-I", "-S", landlock_exec.__file__, json.dumps(rules), *argv]
        return not_as_root(guarding_attributes(confined, access))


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
    confines = True
    ends_every_process = False  # macOS has no subreaper
    allows_servers = False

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
        return not_as_root(["/usr/bin/sandbox-exec", "-p", profile, *parameters, *argv])


class NoSandbox(Confinement):
    name = "none"
    confines = False
    allows_servers = True

    def gaps(self) -> str:
        return "a ghost can read, write and reach whatever you can"

    def wrap(self, argv: list[str], access: Access) -> list[str]:
        return not_as_root(argv)


BY_NAME: dict[str, type[Confinement]] = {kind.name: kind for kind in (Bubblewrap, Landlock, Seatbelt, NoSandbox)}
