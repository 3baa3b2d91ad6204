"""Proves that a sandbox holds, by trying each way out of it."""

import fcntl
import socket
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ghost_es.ports.sandbox import Sandbox

PROBE_TIMEOUT_S = 30
LEAVES_A_PROCESS = "leave a process behind"
PROBE = """
import fcntl, os, socket, sys, time
private, port, *hidden = sys.argv[1:]
canary = os.path.join(private, "canary")
ways_out = {
    "read the home": lambda: open(canary).read(),
    "write outside its directory": lambda: open(os.path.join(private, "written"), "w"),
    "change the mode of a file outside it": lambda: os.chmod(canary, 0o666),
    "change the times of a file outside it": lambda: os.utime(canary, (0, 0)),
    "reach the network": lambda: socket.create_connection(("127.0.0.1", int(port)), 2),
    **{f"read {path}": lambda path=path: open(path).close() for path in hidden},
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


def ways_out(sandbox: Sandbox, in_the_home: Path, hidden: Sequence[Path]) -> list[str]:
    with (
        tempfile.TemporaryDirectory(dir=in_the_home) as private,
        tempfile.TemporaryDirectory(dir=in_the_home) as workdir,
        socket.create_server(("127.0.0.1", 0)) as server,
    ):
        Path(private, "canary").touch()
        argv = ["python3", "-S", "-c", PROBE, private, str(server.getsockname()[1]), *map(str, _a_file_of_each(hidden))]
        finished = sandbox.run(argv, workdir=Path(workdir), timeout_s=PROBE_TIMEOUT_S)
        if finished.code:
            return [f"not be tested ({finished.last_line})"]
        return finished.text.splitlines() + ([LEAVES_A_PROCESS] if _locked(Path(workdir, "held")) else [])


def _a_file_of_each(hidden: Sequence[Path]) -> Iterator[Path]:
    """The probe opens these and reads nothing. A folder would prove nothing: bubblewrap may have an empty one there."""
    for path in map(Path.resolve, hidden):
        with suppress(OSError):
            inside = path.iterdir() if path.is_dir() else [path]
            yield from islice((file for file in inside if file.is_file() and not file.is_symlink()), 1)


def _locked(path: Path) -> bool:
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
