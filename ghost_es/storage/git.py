"""The one way to ask git. It never reaches the network, and never takes its repository from the environment."""

import getpass
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ghost_es.core.errors import Fault
from ghost_es.core.text import one_line
from ghost_es.storage.home import repository_of

TIMEOUT_S = 60
HERE = Path()
# A git hook sets these, and they would name its repository whichever one is asked about.
_NAMING_A_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")


class GitFailed(Fault):
    """Its text is what git said, which may be nothing."""


def checkouts_around(path: Path) -> list[Path]:
    """Each repository that holds the path, with its history and its other worktrees, wherever those are."""
    found = []
    while repository := repository_of(path):
        found += [repository, repository / ".git"]
        with suppress(GitFailed):
            history = ask(repository, *whoever_owns(repository), "rev-parse", "--git-common-dir")
            found.append(repository / os.fsdecode(history).removesuffix("\n"))
            listed = os.fsdecode(ask(repository, *whoever_owns(repository), "worktree", "list", "--porcelain"))
            found += map(Path, re.findall(r"(?m)^worktree (.*)", listed))
        if repository == repository.parent:
            break
        path = repository.parent
    return found


def cut_off_at(folder: Path) -> set[str]:
    """The commits at which a shallow clone's history stops."""
    with suppress(GitFailed, FileNotFoundError):
        listed = folder / os.fsdecode(ask(folder, "rev-parse", "--git-path", "shallow")).removesuffix("\n")
        return set(listed.read_text().split())
    return set()


def ever_added(folder: Path, *revisions: str) -> set[str]:
    """The names of the files that any of those commits, or one before them, added to a folder, which may be gone."""
    if repository := repository_of(folder):
        log = ("log", "--full-history", "--no-renames", "--diff-filter=A", "--name-only", "--format=", "-z")
        with suppress(GitFailed):
            listed = ask(repository, *whoever_owns(repository), *log, *revisions, "--", f":(literal){folder}")
            return {Path(name.strip()).name for name in os.fsdecode(listed).split("\0")}
    return set()


def whoever_owns(repository: Path) -> tuple[str, ...]:
    """Options for listing files in another user's repository, as in a container. Its config can then run nothing."""
    return "-c", f"safe.directory={repository}", "-c", "core.fsmonitor="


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
    if folder != HERE:
        env.pop("GIT_INDEX_FILE", None)  # what a hook's commit has staged
    env |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    argv = ["git", "-C", str(folder), *arguments]
    try:
        git = subprocess.Popen(argv, env=env, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except FileNotFoundError:
        raise GitFailed("git is not installed") from None
    with git:
        yield git


def who() -> str:
    """As git names them, else by their login."""
    with suppress(GitFailed):
        if name := one_line(ask(HERE, "config", "user.name").decode(errors="replace"), 100):
            return name
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"
