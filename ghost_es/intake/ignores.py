"""What a walk of the corpus leaves out: ghost-es's own output, second checkouts, and what git ignores."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from pathspec import GitIgnoreSpec

HOME_FOLDERS = {"ghosts", "gates", "retired", "digests"}
TOOL_FOLDERS = {".git", ".hg", ".venv", "node_modules"}
MAX_MARKER_BYTES = 8192

_WORKTREE = re.compile(rb"gitdir: .*[/\\]worktrees[/\\][^/\\]+$")


def is_ghost_output(real: Path, never: Sequence[Path]) -> bool:
    """Whether this very file or folder holds fiction. Ask of each folder on the way down."""
    return (
        (real.name.lower().startswith("ghost--") and real.suffix.lower() == ".md")
        or real in never
        or (real.name in HOME_FOLDERS and os.path.lexists(real.with_name("ghost.toml")))
    )


def is_worktree(folder: Path) -> bool:
    """A second checkout holds copies, often stale. A submodule has a .git file too, but documents of its own."""
    marker = folder / ".git"
    with suppress(OSError):
        if marker.is_file():
            with marker.open("rb") as file:
                return bool(_WORKTREE.match(file.readline(MAX_MARKER_BYTES)))
    return False


def patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """Like git, pass over a line that is no valid pattern."""
    spec = GitIgnoreSpec([])
    for line in lines:
        with suppress(ValueError):
            spec += GitIgnoreSpec.from_lines([line])
    return spec


class GitIgnores(NamedTuple):
    """The .gitignore files in force in a folder, innermost first."""

    rules: tuple[tuple[str, GitIgnoreSpec], ...] = ()

    @classmethod
    def above(cls, entry: Path) -> Self:
        """Those between an entry and the top of its repository, but for any that would hide the entry itself."""
        inherited = cls()
        if top := repository_of(entry):
            for folder in reversed(entry.parents):
                if folder.is_relative_to(top):
                    inherited = inherited.entering(folder)
        return cls(tuple(rule for rule in inherited.rules if not cls((rule,)).hide(f"{entry}/")))

    def entering(self, folder: Path) -> Self:
        try:
            lines = (folder / ".gitignore").read_text("utf-8-sig", errors="replace").splitlines()
        except OSError:
            return self
        return type(self)(((f"{folder}/", patterns(lines)), *self.rules))

    def hide(self, path: str) -> bool:
        """`path` is absolute, and ends with a slash if it is a folder."""
        for folder, spec in self.rules:
            if (ignored := spec.check_file(path.removeprefix(folder)).include) is not None:
                return ignored
        return False


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)
