"""Runs a command under the supervisor, with a deadline and a bound on its output."""

import json
import os
import select
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from ghost_es.ports.sandbox import Finished, Stop, Watcher

SUPERVISOR = Path(__file__).with_name("supervisor.py")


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
    pass_fds: Sequence[int] = (),
) -> Finished:
    their_end, lifeline = os.pipe()
    with os.fdopen(lifeline, "wb") as held, os.fdopen(their_end, "rb"):
        supervisor = subprocess.Popen(
            [sys.executable, "-I", "-S", str(SUPERVISOR), str(their_end), json.dumps(limits or {}), *argv],
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            pass_fds=[their_end, *pass_fds],
            start_new_session=True,
        )
        assert supervisor.stdout
        try:
            output, stopped = _read(supervisor.stdout.fileno(), timeout_s, max_output_bytes, watch)
        finally:
            held.close()
            supervisor.stdout.close()
            supervisor.wait()
    return Finished(supervisor.returncode, output, stopped)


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
