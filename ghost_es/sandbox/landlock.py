"""The kernel's own access rules, with nothing to install."""

import json
import sys

from ghost_es.errors import Fault
from ghost_es.sandbox import Door, Policy, landlock_exec, not_as_root

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")


class Landlock:
    name = "landlock"
    confines = True
    allows_servers = False

    def gaps(self) -> str:
        gaps = "a ghost can see other processes and which paths exist, and change the mode and times of your files"
        abi = landlock_exec.abi_version()
        if abi < landlock_exec.ABI_SCOPES:
            gaps += "; on this kernel it can signal your processes"
        if abi < landlock_exec.ABI_TRUNCATE:
            gaps += " and truncate your files"
        gaps += "; a seat with the gateway can reach that port number on any host"
        return f"{gaps}; it limits each process and each file, not their number"

    def wrap(self, argv: list[str], policy: Policy) -> list[str]:
        if isinstance(policy.network, Door) and landlock_exec.abi_version() < landlock_exec.ABI_PORTS:
            raise Fault("Before Linux 6.7, Landlock cannot hold a seat to the gateway.\nInstall bubblewrap.")
        rules = {
            "network": policy.network.port if isinstance(policy.network, Door) else policy.network,
            "read": ["/proc", *map(str, policy.readable)],
            "write": [str(policy.workdir), str(policy.scratch), *DEVICES],
        }
        return not_as_root([sys.executable, "-I", "-S", landlock_exec.__file__, json.dumps(rules), *argv])
