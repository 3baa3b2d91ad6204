"""The kernel's own access rules, with nothing to install."""

import json
import sys

from ghost_es.adapters.sandbox import (
    Access,
    Confinement,
    guarding_attributes,
    how_to_get_bubblewrap,
    landlock_exec,
    not_as_root,
)
from ghost_es.core.errors import Fault
from ghost_es.ports.sandbox import GatewayAddress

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
