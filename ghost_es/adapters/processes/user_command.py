"""Runs a command that the user's config names: in the home, with their environment, and in no sandbox."""

import os
import tempfile
from collections.abc import Mapping, Sequence

from ghost_es.adapters.processes.programs import find_program
from ghost_es.adapters.processes.supervise import supervise
from ghost_es.core.config import seconds
from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line
from ghost_es.ports import Commands
from ghost_es.storage.home import Home

MAX_OUTPUT_BYTES = 4 << 20


class UserCommands(Commands):
    def __init__(self, home: Home) -> None:
        self._home = home

    def run(self, argv: Sequence[str], table: str, *, timeout: str, stdin: str, env: Mapping[str, str]) -> str:
        name, *arguments = argv
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
            given.write(stdin.encode(errors="replace"))
            given.seek(0)
            finished = supervise(
                [str(find_program(name, self._home)), *arguments],
                cwd=self._home.root,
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
                f"The {table} command ({name}) gave no answer in {timeout}.\n"
                f"Check it, or raise timeout under [{table}]."
            )
        if finished.code and not finished.stopped:
            raise Fault(
                f"The {table} command ({name}) exited with code {finished.code}{f': {said}' if said else '.'}\n"
                f"Check it, under [{table}]."
            )
        return finished.text
