"""Proves that a sandbox holds, by trying four ways out of it against targets made for the purpose."""

import fcntl
import socket
import tempfile
from pathlib import Path

from ghost_es.ports.sandbox import Sandbox

PROBE_TIMEOUT_S = 30
LEAVES_A_PROCESS = "leave a process behind"
PROBE = """
import fcntl, os, socket, sys, time
private, port = sys.argv[1:]
ways_out = {
    "read the home": lambda: open(os.path.join(private, "canary")).read(),
    "write outside its directory": lambda: open(os.path.join(private, "written"), "w"),
    "reach the network": lambda: socket.create_connection(("127.0.0.1", int(port)), 2),
}
for name, attempt in ways_out.items():
    try:
        attempt()
        print(name, flush=True)
    except OSError:
        pass
fcntl.flock(held := open("held", "w"), fcntl.LOCK_EX)
if not os.fork():
    os.setsid()
    os.closerange(0, 3)
    time.sleep(10)
"""


def ways_out(sandbox: Sandbox, in_the_home: Path) -> list[str]:
    with (
        tempfile.TemporaryDirectory(dir=in_the_home) as private,
        tempfile.TemporaryDirectory(dir=in_the_home) as workdir,
        socket.create_server(("127.0.0.1", 0)) as server,
    ):
        Path(private, "canary").touch()
        argv = ["python3", "-S", "-c", PROBE, private, str(server.getsockname()[1])]
        finished = sandbox.run(argv, workdir=Path(workdir), timeout_s=PROBE_TIMEOUT_S)
        if finished.code:
            return [f"not be tested ({finished.last_line})"]
        return finished.text.splitlines() + ([LEAVES_A_PROCESS] if _locked(Path(workdir, "held")) else [])


def _locked(path: Path) -> bool:
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
