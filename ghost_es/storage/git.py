"""The one way to ask git. It never reaches the network, and never takes its repository from the environment."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line

TIMEOUT_S = 60
# A git hook sets these, and they would name its repository whichever one is asked about.
_NAMING_A_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")


class GitFailed(Fault):
    """Its text is what git said, which may be nothing."""


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def ask(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    with started(folder, *arguments, stdin=subprocess.PIPE) as git:
        try:
            output, errors = git.communicate(stdin, timeout=TIMEOUT_S)
        except subprocess.TimeoutExpired:
            git.kill()
            raise GitFailed(f"git gave no answer in {TIMEOUT_S} s") from None
    if git.returncode:
        raise GitFailed(one_line(errors.decode(errors="replace"), 200))
    return output


@contextmanager
def started(folder: Path, *arguments: str, stdin: IO[bytes] | int) -> Iterator[subprocess.Popen[bytes]]:
    """For an answer that is too large to hold at once."""
    env = {name: value for name, value in os.environ.items() if name not in _NAMING_A_REPOSITORY}
    env |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    argv = ["git", "-C", str(folder), *arguments]
    try:
        git = subprocess.Popen(argv, env=env, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except FileNotFoundError:
        raise GitFailed("git is not installed") from None
    with git:
        yield git
