"""New namespaces, in which nothing exists but what is bound in."""

import os
import shutil
from pathlib import Path

from ghost_es.adapters.processes.readable import PYTHON
from ghost_es.adapters.sandbox import Access, Confinement, guarding_attributes
from ghost_es.adapters.sandbox.leave_root import NOBODY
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
