"""Runs a command under the warden, with a deadline and a bound on its output."""

import json
import os
import select
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Literal

from msgspec import Struct

from ghost_es.errors import Fault
from ghost_es.text import one_line

WARDEN = Path(__file__).with_name("warden.py")
LAUNCH_ERRORS = (b"warden: ", b"bwrap: ")

Stop = Literal["timeout", "output", "asked"]
Watcher = Callable[[bytes], bool]  # sees each piece of output; returns whether the command may go on


class Finished(Struct, frozen=True):
    code: int
    output: bytes
    stopped: Stop | None

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace")

    @property
    def last_line(self) -> str:
        return one_line(self.text.strip().rpartition("\n")[2])


def supervise(
    argv: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str],
    timeout_s: float,
    max_output_bytes: int,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stderr: IO[bytes] | int = subprocess.STDOUT,
    limits: Mapping[str, int] | None = None,
    watch: Watcher = lambda piece: True,
) -> Finished:
    their_end, lifeline = os.pipe()
    with os.fdopen(lifeline, "wb") as held, os.fdopen(their_end, "rb"):
        warden = subprocess.Popen(
            [sys.executable, "-I", "-S", str(WARDEN), str(their_end), json.dumps(limits or {}), *argv],
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            pass_fds=[their_end],
            start_new_session=True,
        )
        assert warden.stdout
        try:
            output, stopped = _read(warden.stdout.fileno(), timeout_s, max_output_bytes, watch)
        finally:
            held.close()
            warden.stdout.close()
            warden.wait()
    finished = Finished(warden.returncode, output, stopped)
    if finished.code and output.startswith(LAUNCH_ERRORS):
        raise Fault(f"A command could not be started ({one_line(finished.text)}).\nCheck that it is installed.")
    return finished


def _read(pipe: int, timeout_s: float, max_bytes: int, watch: Watcher) -> tuple[bytes, Stop | None]:
    deadline = time.monotonic() + timeout_s
    output = bytearray()
    while (left_s := deadline - time.monotonic()) > 0 and select.select([pipe], [], [], left_s)[0]:
        piece = os.read(pipe, 65_536)
        if not piece:
            return bytes(output), None
        output += piece
        if not watch(piece):
            return bytes(output), "asked"
        if len(output) > max_bytes:
            return bytes(output), "output"
    return bytes(output), "timeout"
