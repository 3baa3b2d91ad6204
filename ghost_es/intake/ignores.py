"""What a walk of the corpus leaves out: ghost-es's own output, second checkouts, and what git ignores."""

import glob
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from ghost_es.core.errors import Fault
from ghost_es.storage import git
from ghost_es.storage.home import Home, repository_of

HOME_FOLDERS = {folder.name for folder in Home(Path()).own_folders}
TOOL_FOLDERS = {".git", ".hg", ".venv", "node_modules"}
MAX_MARKER_BYTES = 8192

_LIST_KEPT = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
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


class GitIgnores:
    """What git ignores, by any of its means. Naming a folder overrules only the rule that ignores that folder."""

    def __init__(self, named: Path) -> None:
        self._named = named
        self._kept: dict[Path, set[str] | None] = {}  # by folder; None if nothing in it is ignored

    def hide(self, path: Path) -> bool:
        """`path` is absolute, with no link above it."""
        kept = self._kept_in(path.parent)
        return kept is not None and _composed(str(path)) not in kept

    def _kept_in(self, folder: Path) -> set[str] | None:
        if folder not in self._kept:
            is_inside = self._named in folder.parents
            inherited = self._kept_in(folder.parent) if is_inside else None
            if os.path.lexists(folder / ".git") and not (is_inside and self.hide(folder)):
                inherited = None  # a nested repository has rules of its own
            try:
                self._kept[folder] = self._ask(folder) if inherited is None else inherited
            except git.GitFailed as said:
                raise Fault(
                    f"git could not say which files it ignores in {folder}, so none was read: {said}\n"
                    "See that `git status` works there."
                ) from None
        return self._kept[folder]

    def _ask(self, folder: Path) -> set[str] | None:
        repository = repository_of(folder)
        if repository and _is_sound(repository):
            return self._ask_in(repository, folder, git.whoever_owns(repository))
        if not (repository or os.path.lexists(folder / ".gitignore")):
            return None
        with tempfile.TemporaryDirectory() as empty:  # a copy without its history still has its .gitignore
            git.ask(Path(empty), "init", "--bare", "--template=")
            top = repository or folder
            return self._ask_in(top, folder, (f"--git-dir={empty}", f"--work-tree={top}"))

    def _ask_in(self, repository: Path, folder: Path, options: Sequence[str]) -> set[str] | None:
        inside = folder.relative_to(repository)
        is_named = folder.is_relative_to(self._named) and folder != repository
        way_down = (inside, *inside.parents[:-1]) if is_named else ()
        exceptions = [f"--exclude=!/{glob.escape(str(each))}/" for each in way_down]
        listed = git.ask(folder, *options, *_LIST_KEPT, *exceptions)
        if is_named and not listed:
            with suppress(git.GitFailed):  # which is how it says no
                git.ask(repository, *options, "check-ignore", "--quiet", f"./{inside}/")
                return None  # one rule, such as *, ignores the whole of what the config asks for
        return _with_their_folders(folder, listed)


def _is_sound(repository: Path) -> bool:
    """A copy of a submodule or a worktree has a .git that leads nowhere."""
    try:
        git.ask(repository, "rev-parse", "--resolve-git-dir", ".git")
    except git.GitFailed:
        if (repository / ".git/objects").exists():
            raise
        return False
    return True


def _with_their_folders(folder: Path, listed: bytes) -> set[str]:
    kept: set[str] = set()
    for name in _composed(os.fsdecode(listed)).split("\0"):
        while name and name not in kept:
            kept.add(name)
            name = name.rpartition("/")[0]
    start = _composed(str(folder)).rstrip("/")
    return {f"{start}/{name}" for name in kept}


def _composed(name: str) -> str:
    """On macOS, git and the file system may spell an accent differently."""
    return unicodedata.normalize("NFC", name)
