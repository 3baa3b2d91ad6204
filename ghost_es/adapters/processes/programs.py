"""Finding and running the programs that a config names."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ghost_es.adapters.processes import readable, supervise
from ghost_es.core.config import seconds
from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line
from ghost_es.ports import Commands
from ghost_es.storage.home import Home

MAX_OUTPUT_BYTES = 4 << 20


def find_program(name: str, home: Home) -> Path:
    """A name with a slash is relative to the home; any other is looked up on PATH."""
    found = shutil.which(str(home.path(name)) if "/" in name else name)
    if found:
        return Path(os.path.abspath(found))  # noqa: PTH100  (resolving links would leave a virtual environment)
    if is_file(home.path(name)):
        fix = f"Run chmod +x on it, and name it as ./{name}" if "/" not in name else "Run chmod +x on it"
        raise Fault(f"The command {name} cannot be run.\n{fix}.")
    raise Fault(f"The command {name} was not found.\nInstall it, or give its full path as command in {home.config}.")


def resolve(command: Sequence[str], home: Home) -> list[str]:
    """The same command for a sandbox, which starts elsewhere and has a PATH of its own."""
    name, *arguments = command
    program = find_program(name, home)
    if program.parent.name == "shims":  # a version manager's, which needs the user's home to run
        program = Path(shutil.which(program.name, path=readable.search_path(Path(sys.executable).parent)) or program)
    argv = [str(program), *(str(home.path(a)) if is_file(home.path(a)) else a for a in arguments)]
    if _first_line(program).split() == [b"#!/usr/bin/env", b"node"]:
        beside = program.with_name("node")  # where nvm and its like keep it
        return [str(beside if beside.is_file() else find_program("node", home)), *argv]
    return argv


def files_of(argv: Sequence[str]) -> Iterator[Path]:
    for path in map(Path, argv):
        if path.is_absolute() and is_file(path):
            yield from readable.install_of(path)
    if interpreter := re.match(rb"#!\s*(/\S+)", _first_line(Path(argv[0]))):
        yield from readable.install_of(Path(os.fsdecode(interpreter[1])))


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path.is_file raises on an argument too long to be a name)


def _first_line(program: Path) -> bytes:
    with program.open("rb") as file:
        return file.readline(500)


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
