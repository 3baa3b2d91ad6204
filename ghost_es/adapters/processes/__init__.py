"""Runs a command under the supervisor, with a deadline and a bound on its output, so that nothing is left behind."""

import os
import select
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from ghost_es.ports.sandbox import MAX_OUTPUT_BYTES, Finished, Stop, Watcher

# By their names in supervisor.RESTRAINTS, and in the order in which to apply them, with plain values for arguments.
Restraints = dict[str, dict[str, str | int | list[str]]]
SUPERVISOR = "import sys; sys.path.append({here!a}); import supervisor; supervisor.main{arguments!a}"
KEPT_ERROR_BYTES = 100_000


def supervise(
    argv: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str],
    timeout_s: float,
    max_output_bytes: int,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stderr: IO[bytes] | int = subprocess.STDOUT,
    limits: dict[str, int] | None = None,
    restraints: Restraints | None = None,
    watch: Watcher = lambda piece: True,
    pass_fds: Sequence[int] = (),
) -> Finished:
    their_end, lifeline = os.pipe()
    code = SUPERVISOR.format(here=str(Path(__file__).parent), arguments=(their_end, limits or {}, restraints or {}))
    with os.fdopen(lifeline, "wb") as held, os.fdopen(their_end, "rb"):
        supervisor = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", code, *argv],
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            pass_fds=[their_end, *pass_fds],
            start_new_session=True,
        )
        assert supervisor.stdout
        pipes = [supervisor.stdout, *filter(None, [supervisor.stderr])]
        output, errors = bytearray(), bytearray()
        try:
            stopped = _read(pipes, output, errors, timeout_s, max_output_bytes, watch)
        finally:
            held.close()
            for pipe in pipes:
                pipe.close()
            supervisor.wait()
    return Finished(supervisor.returncode, bytes(output), stopped, bytes(errors[-KEPT_ERROR_BYTES:]))


def _read(
    pipes: list[IO[bytes]], output: bytearray, errors: bytearray, timeout_s: float, max_bytes: int, watch: Watcher
) -> Stop | None:
    deadline, still_open = time.monotonic() + timeout_s, list(pipes)
    while still_open:
        left_s = deadline - time.monotonic()
        if left_s <= 0 or not (ready := select.select(still_open, [], [], left_s)[0]):
            return "timeout"
        for pipe in ready:
            if not (piece := os.read(pipe.fileno(), 65_536)):
                still_open.remove(pipe)
            elif pipe is not pipes[0]:
                errors += piece
            else:
                output += piece
                if not watch(piece):
                    return "asked"
        if len(output) > max_bytes or len(errors) > MAX_OUTPUT_BYTES:
            return "output"
    return None
