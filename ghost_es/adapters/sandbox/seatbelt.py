"""macOS's own sandbox. Its profile's text is tested, but it has never been run on a Mac."""

from ghost_es.adapters.sandbox import Access, Confinement, not_as_root
from ghost_es.ports.sandbox import GatewayAddress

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
        profile += CODEX_PREFERENCES * (access.network != "none")
        paths = {"WORKDIR": access.workdir, "SCRATCH": access.scratch, **readable}
        parameters = (f"-D{name}={path.resolve()}" for name, path in paths.items())
        return not_as_root(["/usr/bin/sandbox-exec", "-p", profile, *parameters, *argv])
