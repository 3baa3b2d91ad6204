"""Runs a command that the user's config names: in the home, with their environment, and in no sandbox."""

import os
import tempfile
from collections.abc import Mapping, Sequence

from ghost_es.config import seconds
from ghost_es.errors import Fault
from ghost_es.home import Home
from ghost_es.programs import find_program
from ghost_es.sandbox.process import supervise
from ghost_es.text import one_line

MAX_OUTPUT_BYTES = 4 << 20


def run_trusted(
    argv: Sequence[str], home: Home, table: str, *, timeout: str, stdin: str, env: Mapping[str, str]
) -> str:
    """Returns what it printed. `table` is where ghost.toml names it."""
    name, *arguments = argv
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        finished = supervise(
            [str(find_program(name, home)), *arguments],
            cwd=home.root,
            env={**os.environ, **env},
            stdin=given,
            stderr=errors,
            timeout_s=seconds(timeout),
            max_output_bytes=MAX_OUTPUT_BYTES,
        )
        errors.seek(max(0, errors.seek(0, os.SEEK_END) - 2000))
        said = one_line(errors.read().decode(errors="replace").strip().rpartition("\n")[2])
    if finished.stopped == "timeout":
        raise Fault(
            f"The {table} command ({name}) gave no answer in {timeout}.\nCheck it, or raise timeout under [{table}]."
        )
    if finished.code and not finished.stopped:
        raise Fault(
            f"The {table} command ({name}) exited with code {finished.code}{f': {said}' if said else '.'}\n"
            f"Check it, under [{table}]."
        )
    return finished.text
