"""New namespaces, in which nothing exists but what is bound in."""

import os
import shutil
from pathlib import Path

from ghost_es.sandbox import PYTHON, Door, Policy
from ghost_es.sandbox.leave_root import NOBODY

BRIDGE = Path(__file__).with_name("bridge.py")


class Bubblewrap:
    name = "bubblewrap"
    confines = True
    allows_servers = True

    def gaps(self) -> str:
        return "it limits each process and each file, not their number"

    def wrap(self, argv: list[str], policy: Policy) -> list[str]:
        command = [shutil.which("bwrap") or shutil.which("bwrap", path=os.defpath) or "bwrap"]
        command += ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        if os.geteuid() == 0:
            command += ["--unshare-user", "--uid", str(NOBODY), "--gid", str(NOBODY)]
        # Root keeps write access to /proc/sys even without capabilities.
        command += ["--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc"]
        for path in policy.readable:
            command += ["--ro-bind-try", str(path), str(path)]
        for path in (policy.workdir, policy.scratch):
            command += ["--bind", str(path), str(path)]
        if isinstance(door := policy.network, Door):
            command += ["--bind", str(door.socket), str(door.socket), "--ro-bind", str(BRIDGE), "/bridge.py"]
            argv = [str(PYTHON), "-I", "-S", "/bridge.py", str(door.port), str(door.socket), *argv]
        elif policy.network == "open":
            command += ["--share-net"]
        return [*command, "--remount-ro", "/", "--chdir", str(policy.workdir), "--", *argv]
